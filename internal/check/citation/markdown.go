package citation

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/groundplan/groundplan/internal/repo/source"
)

// String is the target as a document writes it, without backticks.
func (t Target) String() string {
	switch {
	case !t.HasLines():
		return t.Path
	case t.StartLine == t.EndLine:
		return fmt.Sprintf("%s:%d", t.Path, t.StartLine)
	}
	return fmt.Sprintf("%s:%d-%d", t.Path, t.StartLine, t.EndLine)
}

// Code returns text as a Markdown code span, whatever it holds.
func Code(text string) string {
	text, fence := source.Printable(text, len(text)), "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	// Markdown drops one space from each end if both have one.
	if len(fence) > 1 || strings.HasPrefix(text, " ") && strings.HasSuffix(text, " ") {
		text = " " + text + " "
	}
	return fence + text + fence
}

// CodeList returns some texts as code spans, with commas between them.
func CodeList(texts []string) string {
	spans := make([]string, len(texts))
	for i, text := range texts {
		spans[i] = Code(text)
	}
	return strings.Join(spans, ", ")
}

// Permalink returns the address of a target at a commit, on the GitHub at web.
func Permalink(web *url.URL, pin source.Pin, target Target) string {
	link := fmt.Sprintf("%s/%s/blob/%s/%s", web, pin.Repository, pin.Commit, strings.ReplaceAll(url.PathEscape(target.Path), "%2F", "/"))
	if !target.HasLines() {
		return link
	}
	if strings.HasSuffix(strings.ToLower(target.Path), ".md") { // its rendered form has no lines
		link += "?plain=1"
	}
	link += fmt.Sprintf("#L%d", target.StartLine)
	if target.EndLine != target.StartLine {
		link += fmt.Sprintf("-L%d", target.EndLine)
	}
	return link
}
