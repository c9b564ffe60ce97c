package citation_test

import (
	"net/url"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/util"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// FuzzMarkdown holds that code spans and permalinks read back as they were meant.
func FuzzMarkdown(f *testing.F) {
	web := &url.URL{Scheme: "https", Host: "github.com"}
	site := claim.Site{Host: web.Host, Pin: source.Pin{Repository: source.Repository{Owner: "acme", Name: "shop"}, Commit: source.EmptyBlob}}
	f.Add("See `a.go:1,3-4` and https://github.com/acme/shop/blob/e69de29/b.go#L2.", uint8(0))
	f.Add("docs/(a) `b`%.md", uint8(3))
	f.Add(" a ", uint8(0))
	f.Fuzz(func(t *testing.T, text string, line uint8) {
		if shown := source.Printable(text, len(text)); strings.TrimSpace(shown) != "" {
			var html strings.Builder
			_ = goldmark.Convert([]byte(citation.Code(text)), &html)
			testkit.Equal(t, "code span", html.String(), "<p><code>"+string(util.EscapeHTML([]byte(shown)))+"</code></p>\n")
		}
		if path, err := source.LiteralPath(text); err == nil && path != "" {
			target := citation.Target{Path: path, StartLine: int(line), EndLine: 2 * int(line)}
			link := "[here](" + citation.Permalink(web, site.Pin, target) + ")"
			if found := claim.MentionsIn(0, link, site); len(found) != 1 || found[0].Path != path || found[0].Lines != target.Lines() {
				t.Fatalf("%s was read as %+v", link, found)
			}
		}
	})
}
