package search

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/base/cursor"
	"github.com/groundplan/groundplan/internal/repo/filekind"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/repo/symbol"
	"github.com/groundplan/groundplan/internal/repo/syntax"
)

const maxSuggestions = 5

// Definition is a symbol and its file.
type Definition struct {
	Path string `json:"path"`
	syntax.Symbol
	*Body

	file int
}

// Body is the text of a definition.
type Body struct {
	Content string `json:"content"`
	// ContentEndLine is the last line of Content, if there was no room for all of the definition.
	ContentEndLine int             `json:"contentEndLine,omitempty"`
	Encoding       source.Encoding `json:"encoding,omitempty"`
	Redactions     int             `json:"redactions,omitempty"`
	Skips          []source.Skip   `json:"-"`
}

// Definitions is a page of the places where a name is defined.
type Definitions struct {
	Total   int          `json:"total"`
	Symbols []Definition `json:"symbols"`
	// Suggestions are names that are defined, and may have been meant.
	Suggestions []string `json:"suggestions,omitempty"`
	Coverage

	Cursor   string           `json:"-"`
	Excerpts []source.Excerpt `json:"-"`
}

// FindSymbol returns the definitions of a name: a project's own code first, and fields only if nothing else has the name.
func (r Reader) FindSymbol(ctx context.Context, q NameQuery, withBodies bool) (Definitions, error) {
	digest := q.digest(r.Commit, "symbol")
	if err := q.resume(digest); err != nil {
		return Definitions{}, err
	}
	namesakes, coverage, err := r.namesakes(ctx, q.Name, q.Scope)
	if err != nil {
		return Definitions{}, err
	}
	meant := slices.DeleteFunc(slices.Clone(namesakes), func(d Definition) bool { return !q.Name.Means(d.Path, d.Symbol) })
	isField := func(d Definition) bool { return d.Kind == syntax.Field }
	if slices.ContainsFunc(meant, func(d Definition) bool { return !isField(d) && r.Snapshot.Files[d.file].Kind == filekind.Code }) {
		meant = slices.DeleteFunc(meant, isField)
	}
	page := Definitions{Total: len(meant), Symbols: []Definition{}, Coverage: coverage}
	if len(meant) == 0 && !coverage.TimedOut {
		page.Suggestions, err = r.suggest(ctx, q, namesakes)
		return page, err
	}
	room := newRoom(r.Budget)
	rest := meant[min(q.skip, len(meant)):]
	for _, definition := range rest[:min(len(rest), q.Limit)] {
		if !room.take(definition.Path, definition.Container, definition.Signature) {
			break
		}
		var lines source.Excerpt
		if withBodies {
			if definition.Body, lines = r.body(definition, room, len(page.Symbols) == 0); definition.Body == nil {
				break
			}
		}
		lines.Path, lines.Blob = definition.Path, r.Snapshot.Tree[definition.file].ID
		page.Symbols, page.Excerpts = append(page.Symbols, definition), append(page.Excerpts, lines)
	}
	if len(page.Symbols) < len(rest) || coverage.TimedOut {
		page.Cursor = cursor.Encode(namePosition{digest, uint32(q.skip + len(page.Symbols))})
	}
	return page, nil
}

// OnlyDefinition returns the one definition that a name means, in a file if one is given. A project's own code goes before
// its tests, and of overloads the longest counts. Its error says what else could be meant.
func (r Reader) OnlyDefinition(ctx context.Context, q NameQuery, path string) (Definition, error) {
	namesakes, coverage, err := r.namesakes(ctx, q.Name, q.Scope)
	if err != nil {
		return Definition{}, err
	}
	meant := slices.DeleteFunc(namesakes, func(d Definition) bool { return !q.Name.Means(d.Path, d.Symbol) || path != "" && d.Path != path })
	if len(meant) == 0 || coverage.TimedOut {
		return Definition{}, source.BadArgument("name", "No definition of that name was found.").Because(source.UnknownDefinition)
	}
	best, rivals := meant[0], []string{}
	for _, d := range meant[1:] {
		switch {
		case d.Path == best.Path && d.Container == best.Container:
			if d.EndLine-d.StartLine > best.EndLine-best.StartLine {
				best = d
			}
		case r.Snapshot.Files[d.file].Kind == r.Snapshot.Files[best.file].Kind && d.Kind != syntax.Field && d.Kind != syntax.Prototype:
			rivals = append(rivals, d.Qualified()+" in "+d.Path)
		}
	}
	if len(rivals) > 0 {
		refusal := source.BadArgument("name", "Several definitions have that name. Give its container too, or its path.")
		refusal.Suggestions = append([]string{best.Qualified() + " in " + best.Path}, rivals[:min(len(rivals), maxSuggestions)]...)
		return Definition{}, refusal
	}
	return best, nil
}

// namesakes returns the definitions of a name's last part, whatever their containers.
func (r Reader) namesakes(ctx context.Context, name symbol.Name, scope Scope) (found []Definition, coverage Coverage, err error) {
	in, word := r.Snapshot, name.Word()
	files, err := r.holders(ctx, word, scope, func(file int, text []byte, start int) bool {
		return in.Files[file].Kind != filekind.Prose && mayDefine(syntax.LanguageOf(in.Path(file)), text, start, start+len(word))
	})
	if err != nil {
		return nil, Coverage{}, err
	}
	coverage, err = r.eachParsed(ctx, files, scope, func(file int, parsed *syntax.File) bool {
		for _, s := range parsed.Symbols {
			if s.Kind != syntax.Heading && name.IsLastOf(s) && len(found) < MaxCounted {
				found = append(found, Definition{Path: in.Path(file), Symbol: s, file: file})
			}
		}
		return len(found) < MaxCounted
	})
	if !coverage.TimedOut {
		rank := func(d Definition) int { // the files are in order already, but a body comes before its prototypes
			if d.Kind == syntax.Prototype {
				return 2*int(in.Files[d.file].Kind) + 1
			}
			return 2 * int(in.Files[d.file].Kind)
		}
		slices.SortStableFunc(found, func(a, b Definition) int { return rank(a) - rank(b) })
	}
	return found, coverage, err
}

// mayDefine reports whether a name's place could be its definition. It spares the parsers most files that only use it.
func mayDefine(language syntax.Language, text []byte, start, end int) bool {
	before := bytes.TrimRight(syntax.LineBefore(text, start), " \t")
	endsIn := func(endings ...string) bool {
		return slices.ContainsFunc(endings, func(ending string) bool { return bytes.HasSuffix(before, []byte(ending)) })
	}
	switch language {
	case syntax.Go:
		return len(before) == 0 || endsIn("func", "type", "var", "const", ")", "{", ";", ",", "var (", "const (", "type (", "*/")
	case syntax.Python:
		return len(before) == 0 || endsIn("def", "class", "type", ",", ";", ":", "\\") || bytes.HasPrefix(text[end:], []byte(" = "))
	case syntax.Java, syntax.Rust, syntax.PHP, syntax.PlainC, syntax.CPP:
		return !endsIn(".", "->", "new") && !bytes.HasPrefix(before, []byte("//"))
	}
	return !bytes.HasPrefix(before, []byte("//"))
}

// body returns a definition's lines, or nil if they do not fit. The first on a page is cut to fit.
func (r Reader) body(d Definition, room *room, isFirst bool) (*Body, source.Excerpt) {
	file := r.Snapshot.Files[d.file]
	text := source.NewText(r.Snapshot.Tree[d.file].ID, source.Decoded{Text: r.Snapshot.Checked(d.file)}, nil)
	window, err := text.Window(source.Selection{StartLine: d.StartLine, EndLine: d.EndLine}, room.rest())
	if err != nil || window.Rest != nil && !isFirst {
		return nil, source.Excerpt{}
	}
	room.spend(window.Content)
	body := &Body{Content: window.Content, Encoding: file.Encoding, Skips: window.Skips}
	served := source.Excerpt{Lines: []source.LineRange{{Start: window.StartLine, End: window.EndLine}}, Glimpsed: window.Unseen()}
	if window.Rest != nil {
		body.ContentEndLine = window.EndLine
	}
	if file.Redactions > 0 {
		body.Redactions = strings.Count(window.Content, source.Marker)
	}
	return body, served
}

// suggest returns the same name in other containers, or else the defined names that are spelled nearly the same.
func (r Reader) suggest(ctx context.Context, q NameQuery, namesakes []Definition) ([]string, error) {
	if len(namesakes) == 0 {
		r.Patience = hintTime
		for _, word := range r.NearWords(ctx, q.Name.Word(), q.Scope) {
			found, _, err := r.namesakes(ctx, symbol.Name{Last: word}, q.Scope)
			if err != nil {
				return nil, err
			}
			// One that is in the right container is the likelier.
			meant := symbol.Name{Qualifiers: q.Name.Qualifiers, Last: word}
			if i := slices.IndexFunc(found, func(d Definition) bool { return meant.Means(d.Path, d.Symbol) }); len(found) > 0 {
				namesakes = append(namesakes, found[max(i, 0)])
			}
		}
	}
	var names []string
	for _, d := range namesakes {
		if len(names) < maxSuggestions && !slices.Contains(names, d.Qualified()) {
			names = append(names, d.Qualified())
		}
	}
	return names, nil
}
