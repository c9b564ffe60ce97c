package web

import (
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// ourTags is every tag that rendering may write.
var ourTags = regexp.MustCompile(`</?(?:p|h[1-6]|em|strong|s|sup|del|ins|code|pre|blockquote|[uo]l|li|hr|w?br|table|thead|t[rhd])>|</(?:a|span|div|i)>` +
	`|<(?:p|pre|li|span|div|blockquote|del|h[2-6]|a|t[rhd]|wbr)(?: (?:class|role|aria-label|title|tabindex|data-state|data-claim)="[^"<>]*"` +
	`| (?:id="|href="#)(?:section|part|noted?)-[^"<>]*"| data-added| hidden| align="(?:left|right|center)"` +
	`| href="/plans/[0-]+/source\?path=a\.go&amp;from=1&amp;to=2#L1")+>|<i class=[a-z]+>|<ol start="\d+">` +
	`|<a rel="noreferrer nofollow" href="(?i:https?):[^"<>]*">`)

// FuzzMarkdown holds that no tag, attribute or script address of the text reaches the page.
func FuzzMarkdown(f *testing.F) {
	for _, seed := range []string{
		"# A `a.go:1-2` <b x=\"y\">c</b> `b.go` <groundplan-citation:1>\n\n<script>\nd\n</script>",
		"[a](javascript:b) ![c](https://d.test/e \"f\") [g][h] <mailto:i@j.test> www.k.test\n\n[h]: HTTP://l.test/\"m",
		"| a | b |\n|:-|-:|\n| ~~c~~ | *d* &lt; |\n\n3. e  \n   f\n\n> ```go\"><i>\n> g",
		strings.Repeat(">", 40) + "<b>",
		"# <a>\n\n[b](#a \"<c>\") d[^<e>]\n\n[^<e>]: f\n\n|g|\n|-|\n|h|<i>|\n\n[j]: <k> '<l>'",
		"> [!NOTE]\n> a<br>b<br x>\n\n- [x] c src/a.go:1\n- [ ]\n\n## \"<d>\"",
	} {
		f.Add(seed)
	}
	citations := []citation.Citation{
		{Target: citation.Target{Path: "a.go", StartLine: 1, EndLine: 2}, State: citation.Verified},
		{Target: citation.Target{Path: "<b>.go"}, State: citation.New, Problem: "`<i>` is <b>"},
	}
	f.Fuzz(func(t *testing.T, text string) {
		site, report := claim.Site{Host: "github.com"}, citation.Report{Citations: citations}
		for i, m := range claim.MentionsIn(0, text, site) {
			report.Places = append(report.Places, citation.Place{Offset: m.Offset(), Citation: i % len(citations)})
		}
		page := string(prose{text: text, report: report, isDocument: true, earlier: new("<b>" + text[len(text)/2:])}.render(site, plan.ID{}).HTML)
		if strings.ContainsAny(ourTags.ReplaceAllString(page, ""), `<>"`) {
			t.Fatalf("%q is rendered as %q", text, page)
		}
	})
}

var colours = regexp.MustCompile(`<i class=[a-z]+>|</i>`)

// FuzzHighlight holds that the coloured lines are the file's lines, escaped.
func FuzzHighlight(f *testing.F) {
	names := []string{"a.go", "a.html", "a.py", "a.ts", "a.md", "a.yaml", "a.sh", "a"}
	f.Add(uint8(0), "package a // <b>\r\n\nvar c = `d\n&e`")
	f.Add(uint8(7), "+a\n-b\n\n@@")
	f.Fuzz(func(t *testing.T, name uint8, text string) {
		text = strings.ReplaceAll(strings.ToValidUTF8(text, "?"), "\x00", "?") // as decoding leaves it
		lines := slices.Concat(highlight(names[int(name)%len(names)], text, 1, source.LineRange{})...)
		want := slices.Collect(strings.Lines(text))
		if len(lines) != len(want) || len(patchLines(text)) > len(want) {
			t.Fatalf("%q has %d lines", text, len(lines))
		}
		for i, line := range lines {
			escaped := colours.ReplaceAllString(string(line.HTML), "")
			testkit.Lacks(t, escaped, "<", ">")
			testkit.Equal(t, "number", line.Number, i+1)
			testkit.Equal(t, "line", strings.ReplaceAll(html.UnescapeString(escaped), "\r", ""), strings.NewReplacer("\r", "", "\n", "").Replace(want[i]))
		}
	})
}
