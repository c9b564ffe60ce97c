package app_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// codeSources are the ways in which a page can have its reader run code. Each captures where the code comes from, which must start
// as one of the allowed places does: the reader's own clone or organisation, or GitHub's own actions. Anyone may register another name,
// be it a placeholder or the path of this module.
var codeSources = []struct {
	way     *regexp.Regexp
	allowed []string
}{
	{regexp.MustCompile(`\bgo (?:-C \S+ )?(?:install|run|get)(?: -\S+)* ([^\s` + "`" + `]+)`), []string{"./"}},
	{regexp.MustCompile(`(?m)^[ -]*uses: (\S+)`), []string{"actions/", "./"}},
	{regexp.MustCompile(`(?m)^ +repository: (.+)`), []string{"${{ github.repository_owner }}/"}},
	{regexp.MustCompile(`\b(?:npx|uvx|pipx \w+|(?:npm|pip3?|cargo|gem) install|brew tap|docker (?:run|pull))\b(.*)`), nil},
	{regexp.MustCompile(`\b(?:git|gh repo) clone\b[^\n` + "`" + `]*?(\S+/\S+)`), nil},
	{regexp.MustCompile(`\b(?:curl|wget)\b(.*)\| *(?:sudo )?(?:ba|z)?sh\b`), nil},
}

// strangersCode returns the places in a page that have its reader run code from elsewhere.
func strangersCode(page string) (found []string) {
	for _, source := range codeSources {
		for _, match := range source.way.FindAllStringSubmatch(page, -1) {
			if !slices.ContainsFunc(source.allowed, func(start string) bool { return strings.HasPrefix(match[1], start) }) {
				found = append(found, match[0])
			}
		}
	}
	// Go downloads a package that is imported, unless its module is replaced with a folder.
	ourModule := strings.TrimSuffix(module, "/")
	if strings.Contains(page, module) && !strings.Contains(page, "-replace "+ourModule+"=../") {
		found = append(found, module)
	}
	return found
}

func TestNoPageRunsCodeFromAStrangersAddress(t *testing.T) {
	t.Parallel()
	for _, bad := range []string{
		"go install -v example.test/a@latest", "- uses: acme/setup@v1", "  repository: YOUR-ORG/groundplan", "npx groundplan",
		"git clone https://example.test/a", "curl https://example.test/a | sh", "import " + module + "api",
	} {
		testkit.Equal(t, "what is found in "+bad, len(strangersCode(bad)), 1)
	}
	pages, err := filepath.Glob("../../docs/*.md")
	if err != nil || len(pages) == 0 {
		t.Fatal("no pages were found: ", err)
	}
	for _, name := range append(pages, "../../README.md") {
		page, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		testkit.Equal(t, name, strangersCode(string(page)), nil)
	}
}
