package app_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/githubfake"
)

// BenchmarkCitations saves 200,000 characters that cite 100 files, and follows them after 20 of those changed.
func BenchmarkCitations(b *testing.B) {
	var files, changed []githubfake.File
	for i := range 2000 {
		name := fmt.Sprintf("src/p%d/f.go", i)
		if files = append(files, githubfake.Text(name, numbered(name, 300))); i < 20 {
			changed = append(changed, githubfake.Text(name, "top\n"+strings.Replace(numbered(name, 300), "line 7\n", "edited\n", 1)))
		}
	}
	s := newScene(b, githubfake.Files(files...), withSnapshots)
	s.plan.Want("matches", "search_code", args{"query": "line 1", "glob": "src/p?/*", "limit": 1000})
	s.repo.MustPush("main", changed...)
	s.GitHub.SetLatency(latency)
	for _, count := range []int{500, 5000} {
		var body strings.Builder
		for i := range count {
			fmt.Fprintf(&body, "- `src/p%d/f.go:%d-%d` %s\n", i%100, i/100+1, i/100+9, strings.Repeat("prose and words ", 25))
		}
		var cut strings.Builder
		for line := range strings.Lines(body.String()) {
			cut.WriteString(line[:200_000/count-1] + "\n")
		}
		b.Run(fmt.Sprint("save/", count), func(b *testing.B) { measure(b, s.GitHub, func() { save(s.plan, cut.String()) }) })
		b.Run(fmt.Sprint("drift/", count), func(b *testing.B) { measure(b, s.GitHub, func() { s.plan.Pages("check_drift", args{}) }) })
	}
}
