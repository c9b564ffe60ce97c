package web

import (
	"html/template"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"

	"github.com/groundplan/groundplan/internal/repo/source"
)

// colourPatch adds the colours of a file's language to its diff, one hunk at a time.
func colourPatch(path string, lines []patchLine, deadline time.Time) {
	if len(lines) == 0 || time.Now().After(deadline) {
		return
	}
	lexer := lexers.Match(source.Base(path))
	for lexer != nil && len(lines) > 0 {
		end := slices.IndexFunc(lines, func(line patchLine) bool { return line.Sign == "" }) // the next hunk's heading
		if end < 0 {
			end = len(lines)
		}
		colourSide(lexer, lines[:end], "-", deadline)
		colourSide(lexer, lines[:end], "+ ", deadline)
		lines = lines[min(end+1, len(lines)):]
	}
}

// colourSide colours those of a hunk's lines that have one of some signs. It reads them with the lines that stay, as one text.
func colourSide(lexer chroma.Lexer, hunk []patchLine, signs string, deadline time.Time) {
	isWanted := func(line patchLine) bool { return strings.Contains(signs, line.Sign) }
	if !slices.ContainsFunc(hunk, isWanted) {
		return
	}
	var side []*patchLine
	var text strings.Builder
	for i, line := range hunk {
		if isWanted(line) || line.Sign == " " {
			side = append(side, &hunk[i])
			text.WriteString(line.text + "\n")
		}
	}
	for i, html := range coloured(lexer, text.String(), deadline) {
		if isWanted(*side[i]) {
			side[i].HTML = overlaid(side[i].HTML, html)
		}
	}
}

// overlaid puts the colours of one version of a line inside the marks of another. Each has the same escaped text, and tags that are
// not nested. If their texts differ after all, the marked one is returned.
func overlaid(marked, colours template.HTML) template.HTML {
	var html strings.Builder
	outer, inner, opening := string(marked), string(colours), ""
	for outer != "" {
		switch {
		case outer[0] == '<':
			tag, rest, _ := strings.Cut(outer, ">")
			html.WriteString(tag + ">")
			outer = rest
		case strings.HasPrefix(inner, "</i>"):
			opening, inner = "", inner[len("</i>"):]
		case strings.HasPrefix(inner, "<"):
			opening, inner, _ = strings.Cut(inner, ">")
		default:
			length := min(untilTag(outer), untilTag(inner))
			if length == 0 || outer[:length] != inner[:length] {
				return marked
			}
			if opening == "" {
				html.WriteString(outer[:length])
			} else {
				html.WriteString(opening + ">" + outer[:length] + "</i>")
			}
			outer, inner = outer[length:], inner[length:]
		}
	}
	return template.HTML(html.String()) //nolint:gosec // pieces of what was escaped
}

func untilTag(html string) int {
	text, _, _ := strings.Cut(html, "<")
	return len(text)
}
