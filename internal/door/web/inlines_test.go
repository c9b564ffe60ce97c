package web

import (
	"regexp"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// linksIn returns where each link of a page leads, without the plan's own address.
func linksIn(page string) (links []string) {
	for _, link := range regexp.MustCompile(`href="(?:/plans/[0-]+/source)?([^"]*)"`).FindAllStringSubmatch(page, -1) {
		links = append(links, link[1])
	}
	return links
}

func TestLinksLeadWithinThePlan(t *testing.T) {
	const folder = "<!-- groundplan: file plan.md -->\n\n[a](tasks.md) [b](./tasks.md#later)\n\n<!-- groundplan: file tasks.md -->\n\n## Later\n"
	for text, want := range map[string][]string{
		"## Goal\n[a](#goal) [b](#Goal)":                        {"#section-goal", "#section-goal"},
		"## v1.2: `API` & more\n[a](#v12-api--more)":            {"#section-v1-2-api-more"},
		"## Test\n## Test\n[a](#test-1)":                        {"#section-test--2"},
		"## 目标\n[a](#%E7%9B%AE%E6%A0%87)":                       {"#section-目标"},
		"## Goal\n[a](#nowhere) [b](other.md#goal) [c](//x.io)": nil,
		folder: {"#part-1", "#section-later"},
	} {
		testkit.Equal(t, text, linksIn(drawn(prose{text: text, isDocument: true})), want)
	}
	testkit.Lacks(t, drawn(prose{text: "## Goal\n[Goal](#goal)", isDocument: true}), "(#goal)")
}

func TestLinksInAFileLeadToOtherFiles(t *testing.T) {
	text := "[a](b.md#Get-going) [b](../src/a%20b.go#L3-L5) [c](/README.md) [d](..) [e](../../out) [f](javascript:x) [g](img/)"
	testkit.Equal(t, "links", linksIn(drawn(prose{text: text, isDocument: true, path: "docs/a.md"})), []string{
		"?path=docs%2Fb.md#section-get-going", "?path=src%2Fa+b.go#L3-L5", "?path=README.md", "?path=", "?path=docs%2Fimg",
	})
}

func TestFootnotesAreTiedToTheirMarks(t *testing.T) {
	page := drawn(prose{text: "One[^1], two[^why] and[^none] `[^1]`, again[^1].\n\n[^1]: word\n[^why]: Because.", isDocument: true})
	testkit.Equal(t, "links", linksIn(page), []string{"#note-1", "#note-2", "#note-1", "#noted-1", "#noted-2"})
	testkit.Equal(t, "ids", strings.Count(page, `id="noted-1"`), 1)
	shown := regexp.MustCompile(`<span hidden>[^<]*</span>|<[^>]+>`).ReplaceAllString(page, "")
	testkit.Equal(t, "shown", shown, "One1, twowhy and[^none] [^1], again1.\n1 word\nwhy Because.\n")
}
