package search

import (
	"slices"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func TestGlobsAsPeopleAndModelsWriteThem(t *testing.T) {
	paths := []string{".github/ci.yml", "My Docs/a.md", "a.go", "app/(shop)/[id]/page.tsx", "src/b.ts", "src/deep/c.go", "src/deep/c_test.go"}
	for _, c := range []struct{ include, exclude, want string }{
		{"*.go", "", "a.go src/deep/c.go src/deep/c_test.go"},
		{".go", "", "a.go src/deep/c.go src/deep/c_test.go"},
		{".github", "", ".github/ci.yml"},
		{"src/**.go", "", "src/deep/c.go src/deep/c_test.go"},
		{`src\deep\*.go`, "", "src/deep/c.go src/deep/c_test.go"},
		{"*.go,!*_test.go", "", "a.go src/deep/c.go"},
		{"*.go !src", "", "a.go"},
		{"!src, !app, !.github", "", "My Docs/a.md a.go"},
		{"*.go", "!*_test.go", "a.go src/deep/c.go"},
		{"*.ts *.tsx", "", "app/(shop)/[id]/page.tsx src/b.ts"},
		{"*.ts|*.tsx", "", "app/(shop)/[id]/page.tsx src/b.ts"},
		{"'*.ts'; '*.tsx'", "", "app/(shop)/[id]/page.tsx src/b.ts"},
		{"*.{ts, tsx}", "", "app/(shop)/[id]/page.tsx src/b.ts"},
		{"**/*.(ts|tsx)", "", "app/(shop)/[id]/page.tsx src/b.ts"},
		{"app/(shop)/[id]", "", "app/(shop)/[id]/page.tsx"},
		{"My Docs/*.md", "", "My Docs/a.md"},
		{"./", "src,app,*.{md,yml}", "a.go"},
	} {
		scope, err := NewScope(c.include, c.exclude)
		testkit.Equal(t, c.include, err, nil)
		selected := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !scope.Has(path) })
		testkit.Equal(t, c.include+" without "+c.exclude, strings.Join(selected, " "), c.want)
	}
}
