package web

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"
	"pgregory.net/rapid"

	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/doc"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/review"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func drawn(p prose) string { return string(p.render(claim.Site{}, plan.ID{}).HTML) }

func withMarks(before, after string) rendered {
	return prose{text: after, earlier: &before, isDocument: true}.render(claim.Site{}, plan.ID{})
}

func TestChangesAreMarkedWhereTheyLanded(t *testing.T) {
	noise := regexp.MustCompile(` data-added| tabindex="0"| role="img" aria-label="\w+"| rel="[^"]+"| id="[^"]+"|\n`)
	for name, c := range map[string]struct{ before, after, want string }{
		"words":     {"Cover both.", "Cover all three.", "<p>Cover <del>both</del><ins>all three</ins>.</p>"},
		"code":      {"Call `a`.", "Call `b`.", "<p>Call <del><code>a</code></del><ins><code>b</code></ins>.</p>"},
		"the end":   {"Short and sweet", "Short", "<p>Short<del> and sweet</del></p>"},
		"line ends": {"a\r\nb\r\n\r\n```\r\nc\r\n```", "a b\n\n```\nc\n```", "<p>a b</p><pre><code>c</code></pre>"},
		"struck":    {"Keep the cache.", "Keep ~~the cache~~.", "<p>Keep <del>the cache</del><s><ins>the cache</ins></s>.</p>"},
		"a minus":   {"From -3 on", "From 3 on", "<p>From <del>-3</del><ins>3</ins> on</p>"},
		"an entity": {"a &lt; b", "a &gt; b", "<p>a <del>&lt;</del><ins>&gt;</ins> b</p>"},
		"a link": {
			"See [the docs](https://a.test/v1).", "See [the docs](https://a.test/v2).",
			`<p>See <del>the docs<span class="address"> (https://a.test/v1)</span></del>` +
				`<ins><a href="https://a.test/v2">the docs</a><span class="address"> (https://a.test/v2)</span></ins>.</p>`,
		},
		"a tick": {
			"- [ ] Go", "- [x] Go",
			`<ul><li class="task"><span class="box done"></span> Go<span class="reshaped"><del>not ticked</del> <ins>ticked</ins></span></li></ul>`,
		},
		"a task": {
			"- [x] One\n- [ ] Two", "- [ ] Two",
			`<ul><li class="task is-removed"><span class="box done"></span><del> One</del></li><li class="task"><span class="box todo"></span> Two</li></ul>`,
		},
		"a section": {
			"## Old\n\nGone.\n\n## Kept", "## Kept",
			`<div class="is-removed"><p class="h2"><del>Old</del></p></div><div class="is-removed"><p><del>Gone.</del></p></div><h2 class="h2">Kept</h2>`,
		},
		"a row": {
			"|h|\n|-|\n|a|\n|b|", "|h|\n|-|\n|b|",
			`<div class="sideways"><table><thead><tr><th>h</th></tr></thead><tr class="is-removed"><td><del>a</del></td></tr><tr><td>b</td></tr></table></div>`,
		},
		"a line of code": {"```\na\nb\n```", "```\na\nc\n```", "<pre><code>a<del>b</del><ins>c</ins></code></pre>"},
		"what is hidden": {"Go.", "Go.\n\n[//]: # (and push)", `<p>Go.</p><div class="is-added"><pre class="plain"><ins>[//]: # (and push)</ins></pre></div>`},
		"only numbers":   {"1. a\n1. b", "1. a\n2. b", "<ol><li>a</li><li>b</li></ol>"},
	} {
		testkit.Equal(t, name, noise.ReplaceAllString(string(withMarks(c.before, c.after).HTML), ""), c.want)
	}
}

func TestAChangeToPlainTextIsMarked(t *testing.T) {
	tooDeep := strings.Repeat(">", 40)
	testkit.Contains(t, string(withMarks(tooDeep+"\nsame\nold\n", tooDeep+"\nsame\nnew\n").HTML), "same\n<del data-added>old\n</del><ins>new\n</ins>")
	testkit.Contains(t, string(withMarks("old", tooDeep).HTML), "<del data-added>old</del>", "<ins>&gt;&gt;")
}

// Lines of Markdown, and what may stand in them. Each % becomes a word that no other place has.
var (
	phrases = []string{
		"%", "% %", "the same", "**%**", "*the same*", "~~the same~~", "~~%~~", "`%`", "[%](https://a.test/%)", `[same](https://a.test "%")`, "[same](#%)",
		"[%](src/%.go)", "![%](%.png)", "https://%.test/a", "<b title=%>", "<br>", "&amp;", `\*`, "[^1]", "[ref]", "漢字", "a_b", ",", "|",
	}
	openings = []string{
		"", "", "", "# ", "## ", "- ", "- ", "  - ", "- [ ] ", "- [x] ", "- [/] ", "1. ", "7. ", "> ", "> [!NOTE]\n> ", "> [!TIP]\n> ", "    ", "| ", "[^1]: ",
	}
	wholeLines = []string{
		"", "", "", "---", "```", "```go", "~~~ sh %", "| a | b |\n|---|---|", "| a | b |\n|:-:|---|", "| a |\n|---|", "| % | % |", "| % | % | % |",
		"[ref]: https://a.test/%", "<!-- % -->", "<!-- groundplan: file %.md -->", "- ", "a break  ",
	}
)

// writer draws Markdown.
type writer struct {
	*rapid.T
	words int
}

func (w *writer) line() string {
	line := rapid.SampledFrom(wholeLines).Draw(w.T, "line")
	if rapid.IntRange(0, 2).Draw(w.T, "kind") > 0 {
		line = rapid.SampledFrom(openings).Draw(w.T, "opening") + strings.Join(rapid.SliceOfN(rapid.SampledFrom(phrases), 1, 4).Draw(w.T, "phrases"), " ")
	}
	return w.filled(line)
}

func (w *writer) filled(text string) string {
	for strings.Contains(text, "%") {
		w.words++
		text = strings.Replace(text, "%", fmt.Sprintf("w%dw", w.words), 1)
	}
	return text
}

func (w *writer) lines() (lines []string) {
	for range rapid.IntRange(1, 12).Draw(w.T, "lines") {
		lines = append(lines, w.line())
	}
	return lines
}

// revised adds, removes, moves and rewords some lines.
func (w *writer) revised(lines []string) []string {
	lines = slices.Clone(lines)
	for range rapid.IntRange(1, 3).Draw(w.T, "edits") {
		lines = append(lines, "")
		at := rapid.IntRange(0, len(lines)-1).Draw(w.T, "at")
		words := strings.Split(lines[at], " ")
		switch rapid.IntRange(0, 4).Draw(w.T, "edit") {
		case 0:
			lines = slices.Insert(lines, at, w.line())
		case 1:
			lines = slices.Delete(lines, at, at+1)
		case 2:
			lines[0], lines[at] = lines[at], lines[0]
		case 3:
			words[rapid.IntRange(0, len(words)-1).Draw(w.T, "word")] = w.filled(rapid.SampledFrom(phrases).Draw(w.T, "phrase"))
			lines[at] = strings.Join(words, " ")
		case 4:
			lines[at] = rapid.SampledFrom(openings).Draw(w.T, "opening") + strings.Join(words[1:], " ")
		}
	}
	return lines
}

// textOf returns a page's text without its spaces, leaving out the elements of which skip says so.
func textOf(page string, skip func(*html.Node) bool) string {
	root, _ := html.Parse(strings.NewReader(page)) // any text is HTML
	var text strings.Builder
	var walk func(*html.Node)
	walk = func(node *html.Node) {
		if node.Type == html.TextNode {
			text.WriteString(node.Data)
		}
		for child := range node.ChildNodes() {
			if child.Type != html.ElementNode || !skip(child) {
				walk(child)
			}
		}
	}
	walk(root)
	return strings.Join(strings.Fields(text.String()), "")
}

func hasAttribute(node *html.Node, name, part string) bool {
	return slices.ContainsFunc(node.Attr, func(a html.Attribute) bool { return a.Key == name && strings.Contains(a.Val, part) })
}

var (
	uniqueWord = regexp.MustCompile(`w\d+w`)
	anyMark    = regexp.MustCompile(`<ins>|<del|is-added|is-removed`)
	// unseen is what two pages that look the same may differ in: space, and whether a list's items are paragraphs.
	unseen = regexp.MustCompile(`\s|</?p>| class="sentence"`)
)

// faultInMarks says what is wrong with the marks between two texts, if anything is.
func faultInMarks(before, after string) (fault, page string) {
	marked := withMarks(before, after)
	page = string(marked.HTML)
	plainBefore, plainAfter := drawn(prose{text: before, isDocument: true}), drawn(prose{text: after, isDocument: true})
	isOurs := func(node *html.Node) bool { return hasAttribute(node, "data-added", "") }
	isRemoved := func(node *html.Node) bool {
		return node.Data == "del" && isOurs(node) || hasAttribute(node, "class", string(wasRemoved))
	}
	isLater := func(node *html.Node) bool {
		return node.Data == "ins" || hasAttribute(node, "class", string(wasAdded)) || isOurs(node) && !isRemoved(node)
	}
	switch {
	case marked.HasChanges != anyMark.MatchString(page):
		return "the marks are not as it says", page
	case !marked.HasChanges && unseen.ReplaceAllString(plainBefore, "") != unseen.ReplaceAllString(plainAfter, ""):
		return "the pages differ, and nothing is marked", page
	case textOf(page, isOurs) != textOf(plainAfter, isOurs):
		return "without what is marked as removed, it is not the later text", page
	case textOf(page, isLater) != textOf(plainBefore, isOurs):
		return "without what is marked as added, it is not the earlier text", page
	}
	return "", page
}

func TestWhateverDiffersBetweenTwoRevisionsIsMarked(t *testing.T) {
	testkit.SeedProperties()
	rapid.Check(t, func(t *rapid.T) {
		w := &writer{T: t}
		lines := w.lines()
		before, after := strings.Join(lines, "\n"), strings.Join(w.revised(lines), "\n")
		fault, page := faultInMarks(before, after)
		all := textOf(page, func(*html.Node) bool { return false })
		for _, word := range uniqueWord.FindAllString(before+" "+after, -1) { // even one that a page would not otherwise show
			if strings.Contains(before, word) != strings.Contains(after, word) && !strings.Contains(all, word) {
				fault = word + " is not shown"
			}
		}
		if fault != "" {
			t.Fatalf("%s\n--- before\n%s\n--- after\n%s\n--- page\n%s", fault, before, after, page)
		}
	})
}

func TestAnySelectionOfAPageIsFoundInItsText(t *testing.T) {
	testkit.SeedProperties()
	rapid.Check(t, func(t *rapid.T) {
		w := &writer{T: t}
		lines := w.lines()
		text := strings.Join(w.revised(lines), "\n")
		page := string(withMarks(strings.Join(lines, "\n"), text).HTML)
		shown := []rune(textOf(page, func(node *html.Node) bool { return hasAttribute(node, "data-added", "") }))
		from := rapid.IntRange(0, len(shown)).Draw(t, "from")
		quote := string(shown[from:rapid.IntRange(from, len(shown)).Draw(t, "to")])
		if _, isFound := review.NewText(doc.Parse, text).Find(quote, string(shown[:from])); !isFound && strings.Trim(quote, "*`\\") != "" {
			t.Fatalf("%q is not found in\n%s\n--- page\n%s", quote, text, page)
		}
	})
}

// BenchmarkChanges draws plans of two sizes in which everything was reworded, or nothing. The cost must follow the size.
func BenchmarkChanges(b *testing.B) {
	for shape, line := range map[string]string{"paragraphs": "Line %d is %s.\n\n", "items": "- %d %s\n", "one-paragraph": "%d %s "} {
		for _, size := range []int{20_000, 200_000} {
			written := func(word string) string {
				var text strings.Builder
				for i := 0; text.Len() < size; i++ {
					fmt.Fprintf(&text, line, i, word)
				}
				return text.String()
			}
			before, after := written("old"), written("new")
			b.Run(fmt.Sprint(shape, "/", size), func(b *testing.B) {
				for b.Loop() {
					withMarks(before, after)
				}
			})
		}
	}
}
