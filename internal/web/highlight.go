package web

import (
	"html/template"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"

	"github.com/groundplan/groundplan/internal/source"
)

const (
	// highlightTime is how long a file is coloured for. The rest is shown plain.
	highlightTime = time.Second
	// A browser lays out only the blocks that are in view.
	linesPerBlock = 100
)

type sourceLine struct {
	Number int
	Marked bool
	HTML   template.HTML
}

var tokenClasses = map[chroma.TokenType]string{chroma.Keyword: "k", chroma.Comment: "c", chroma.Literal: "s"}

// highlight returns text as coloured lines. The lexer only says how long each piece is, so what is
// shown is always the text itself.
func highlight(path, text string, number int, marked source.LineRange) [][]sourceLine {
	next := chroma.Literator()
	if lexer := lexers.Match(source.Base(path)); lexer != nil {
		if tokens, err := chroma.Coalesce(lexer).Tokenise(&chroma.TokeniseOptions{State: "root"}, text); err == nil {
			next = tokens
		}
	}
	var lines []sourceLine
	var line strings.Builder
	for deadline := time.Now().Add(highlightTime); text != ""; {
		piece, class := text, ""
		if token := next(); token.Value != "" && strings.HasPrefix(text, token.Value) && time.Now().Before(deadline) {
			piece, class = token.Value, tokenClasses[token.Type.Category()]
		}
		for part := range strings.Lines(piece) {
			escaped := template.HTMLEscapeString(strings.TrimRight(part, "\r\n"))
			if class != "" {
				escaped = `<i class="` + class + `">` + escaped + "</i>"
			}
			line.WriteString(escaped)
			if text = text[len(part):]; strings.HasSuffix(part, "\n") || text == "" {
				lines = append(lines, sourceLine{number, marked.Start <= number && number <= marked.End, template.HTML(line.String())}) //nolint:gosec // escaped above
				number++
				line.Reset()
			}
		}
	}
	return slices.Collect(slices.Chunk(lines, linesPerBlock))
}

type patchLine struct{ Class, Text string }

func patchLines(patch string) (lines []patchLine) {
	for line := range strings.Lines(patch) {
		lines = append(lines, patchLine{map[byte]string{'+': "added", '-': "removed", '@': "muted"}[line[0]], strings.TrimRight(line, "\r\n")})
	}
	return lines
}
