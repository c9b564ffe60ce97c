package claim

import (
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/groundplan/groundplan/internal/check/doc"
)

var (
	diffHeader = regexp.MustCompile(`^(?:---|\+\+\+|\*\*\* Update File:) (?:[ab]/)?(\S+)`)
	diffRemark = regexp.MustCompile(`^(?:diff |index |\\ No|new file|deleted file|\*\*\* )`)
	// makesPath is a command that makes the paths after it, or shows that they will be there.
	makesPath = regexp.MustCompile(`^\s*(?:\$ )?(?:git add|git mv \S+|mv \S+|cp (?:-\w+ )?\S+|mkdir|touch|cat >>?)\s+([^&;]*)`)
	drawnPath = regexp.MustCompile(`^[\s│├└─|+` + "`" + `-]*([\w@.$\[\]()/-]+)(?:\s\s.*|\s(?:#|//|←|<-|\(|（|—|-|\[).*)?\s*$`)
)

// diff quotes the context and the removed lines of each file that a diff changes.
func (r *reader) diff(block *ast.FencedCodeBlock, lead *passage, within setting) {
	var places []int
	var old, added strings.Builder
	finishFile := func() {
		if places == nil && lead != nil {
			places = lead.onlyPlace()
		}
		if places == nil {
			places = r.guessedPlace(lead, within, block)
		}
		if places != nil && strings.Trim(old.String(), ".\r\n ") != "" {
			r.quote(places, Quote{Text: old.String(), At: doc.Extent(block).Start, Asserted: true, Verbatim: true})
		}
		r.listing(block, added.String(), "diff", places, lead, within)
		old.Reset()
		added.Reset()
	}
	intent := Edit
	for _, segment := range block.Lines().Sliced(0, block.Lines().Len()) {
		line := r.text[segment.Start:segment.Stop]
		switch header := diffHeader.FindStringSubmatchIndex(line); {
		case header != nil && strings.Contains(line, "/dev/null") && line[0] == '-':
			intent = New
		case header != nil && strings.Contains(line, "/dev/null") && places != nil:
			r.plan.Mentions[places[0]].Intent = Delete
		case header != nil && (line[0] != '+' || intent == New):
			if old.Len()+added.Len() > 0 {
				finishFile()
			}
			var ref reference
			if place := doc.Between(segment.Start+header[2], segment.Start+header[3]); ref.setPath(place.In(r.text), place.Start) {
				m := Mention{Form: InBlock, Place: place, PathAt: ref.pathAt, Purpose: Purpose{intent, Stated}, Context: Context{IsDoubted: within.isDoubted}}
				places, intent = r.add(m, ref.paths, nil), Edit
			}
		case header != nil || diffRemark.MatchString(line):
		case strings.HasPrefix(line, "@@"):
			old.WriteString("...\n")
		case strings.HasPrefix(line, "+"):
			r.introduce(line)
			added.WriteString(line[len("+"):])
		default:
			old.WriteString(strings.TrimPrefix(line, "-"))
		}
	}
	finishFile()
}

// proposedCode notes the words of code that is not in the repository yet, and the paths that it makes or draws.
func (r *reader) proposedCode(block *ast.FencedCodeBlock, code, language string, within setting) {
	r.introduce(code)
	isDrawing := strings.Contains(code, "── ") || slices.Contains([]string{"", "text", "txt"}, language)
	if !isDrawing && !shells[language] && language != "console" {
		return
	}
	if isDrawing {
		r.drawing(block, within)
	}
	for line := range strings.Lines(strings.NewReplacer("\\\n", " ", "\\\r\n", " ").Replace(code)) {
		r.noteMade(line)
		if isDrawing && len(line) < maxReferenceBytes {
			if match := drawnPath.FindStringSubmatch(line); match != nil && strings.ContainsAny(match[1], "./") {
				r.plan.Drawn[strings.Trim(match[1], "/")] = true
			}
		}
	}
}

// noteMade notes the paths that a command makes.
func (r *reader) noteMade(command string) {
	if match := makesPath.FindStringSubmatch(command); match != nil {
		for word := range strings.FieldsSeq(match[1]) {
			r.plan.Drawn[strings.Trim(strings.TrimPrefix(word, "./"), `/"'`)] = true
		}
	}
}
