package offline

import (
	"sort"
	"strings"

	"github.com/groundplan/groundplan/internal/base/linediff"
	"github.com/groundplan/groundplan/internal/check/doc"
)

// Places finds the lines of a body on the service in a copy that has the same content.
type Places struct {
	copy  Copy
	parts []placedPart
}

type placedPart struct {
	path string
	// first is its line in the body, and edits lead from its text there to the file's.
	first int
	edits []linediff.Edit
}

// PlacesOf returns those of a body.
func (c Copy) PlacesOf(body string) Places {
	places := Places{copy: c}
	_, parts := doc.PartsOf(body)
	if parts == nil {
		parts = []doc.Part{{Name: c.anchorAmong(c.Content.Files), Span: doc.Span{End: len(body)}}}
	}
	first, counted := 1, 0
	for _, part := range parts {
		first, counted = first+strings.Count(body[counted:part.Start], "\n"), part.Start
		there, here := lineEnd.ReplaceAllString(body[part.Start:part.End], "\n"), c.files[part.Name].Body()
		edits := linediff.Compare([]byte(doc.WithLastLineEnded(there)), []byte(doc.WithLastLineEnded(here))).Edits
		places.parts = append(places.parts, placedPart{c.pathOf(part.Name), first, edits})
	}
	return places
}

// Name returns PATH:LINE for a line of the body. Line 0 is the plan as a whole.
func (p Places) Name(line int) string {
	if line == 0 {
		return p.copy.Name
	}
	part, inFile := p.find(line)
	return placeOf(p.parts[part].path, inFile)
}

func (p Places) find(line int) (part, inFile int) {
	if line == 0 {
		return 0, 0
	}
	part = max(0, sort.Search(len(p.parts), func(i int) bool { return p.parts[i].first > line })-1)
	index, edits := max(0, line-p.parts[part].first), p.parts[part].edits
	if passed := sort.Search(len(edits), func(i int) bool { return edits[i].OldEnd > index }); passed > 0 {
		index += edits[passed-1].NewEnd - edits[passed-1].OldEnd
	}
	return part, index + 1
}

// Split makes the result of a check of the body one for each file, as far as the text form prints it.
func (p Places) Split(whole Result) []Result {
	results := make([]Result, len(p.parts))
	for i, part := range p.parts {
		results[i].File = part.path
	}
	results[0].Citations, results[0].LeftOut = whole.Citations, whole.LeftOut
	for _, d := range whole.Diagnostics {
		part, line := p.find(d.Line)
		d.Line = line
		results[part].Diagnostics = append(results[part].Diagnostics, d)
	}
	for _, planned := range whole.Changes {
		part, _ := p.find(planned.Line)
		results[part].Changes = append(results[part].Changes, planned)
	}
	return results
}
