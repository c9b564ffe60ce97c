package search

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/base/cursor"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/repo/symbol"
	"github.com/groundplan/groundplan/internal/repo/syntax"
)

// Roles are those of a reference. A line with several has the first of them.
var Roles = []syntax.Role{syntax.Extends, syntax.Call, syntax.Import, syntax.Other}

// Reference is a line of code that uses a name.
type Reference struct {
	Match
	Role syntax.Role `json:"role"`
}

// References is a page of the uses of a name.
type References struct {
	Total      int         `json:"total"`
	References []Reference `json:"references"`
	// Implementers are for a Go interface, when role is Extends: the types that have its methods, though they never name it.
	Implementers []Landmark `json:"implementers,omitempty"`
	// ImplementersIncomplete says that they were looked for, which misses any type that has a method by embedding.
	ImplementersIncomplete bool `json:"implementersIncomplete,omitempty"`
	Coverage

	// Defined are the first few definitions of the name, of Definitions in all.
	Defined     []Definition `json:"-"`
	Definitions int          `json:"-"`
	// ImportsLeftOut counts the imports that a model was spared.
	ImportsLeftOut int              `json:"-"`
	Cursor         string           `json:"-"`
	Excerpts       []source.Excerpt `json:"-"`
}

// use is a reference before it is shown.
type use struct {
	fileHit
	role   syntax.Role
	parsed *syntax.File
}

// FindReferences returns the lines on which a name's last part stands in code, a project's own first. It goes by the
// name alone, and knows no types. If role is set, it returns only references of that role.
func (r Reader) FindReferences(ctx context.Context, q NameQuery, role syntax.Role) (References, error) {
	const definitionsNamed = 3
	digest, in, word := q.digest(r.Commit, "references "+string(role)), r.Snapshot, q.Name.Word()
	if err := q.resume(digest); err != nil {
		return References{}, err
	}
	files, err := r.holders(ctx, word, q.Scope, func(file int, _ []byte,
		_ int) bool {
		return syntax.LanguageOf(in.Path(file)) != syntax.Markdown
	})
	if err != nil {
		return References{}, err
	}
	page := References{References: []Reference{}}
	var uses []use
	page.Coverage, err = r.eachParsed(ctx, files, q.Scope, func(file int, parsed *syntax.File) bool {
		for _, s := range parsed.Symbols {
			if q.Name.Means(in.Path(file), s) {
				if page.Definitions++; page.Definitions <= definitionsNamed {
					page.Defined = append(page.Defined, Definition{Path: in.Path(file), Symbol: s, file: file})
				}
			}
		}
		uses = appendUses(uses, file, in.Text(file), parsed, word, role, q.skip+MaxCounted)
		return len(uses) < q.skip+MaxCounted
	})
	if err != nil {
		return References{}, err
	}
	if role == syntax.Extends && q.skip == 0 {
		page.ImplementersIncomplete = slices.ContainsFunc(page.Defined, isGoInterface)
		if page.Implementers, err = r.implementers(ctx, q, page.Defined); err != nil {
			return References{}, err
		}
	}
	page.Total = len(uses)
	isImport := func(u use) bool { return u.role == syntax.Import }
	if r.ForModel && slices.ContainsFunc(uses, func(u use) bool { return !isImport(u) }) {
		uses = slices.DeleteFunc(uses, isImport)
		page.ImportsLeftOut = page.Total - len(uses)
	}
	rest := uses[min(q.skip, len(uses)):]
	r.showUses(&page, rest[:min(len(rest), q.Limit)])
	if len(page.References) < len(rest) || page.TimedOut {
		page.Cursor = cursor.Encode(namePosition{digest, uint32(q.skip + len(page.References))})
	}
	return page, nil
}

// appendUses adds one use for each line of a file on which the word has a wanted role, until there are that many in all.
func appendUses(uses []use, file int, text []byte, parsed *syntax.File, word string, wanted syntax.Role, most int) []use {
	first := len(uses)
	for start := range wholeWords(text, newLiteral([]byte(word))) {
		end := start + len(word)
		role := roleOf(parsed, text, end)
		if !slices.Contains(Roles, role) || wanted != "" && role != wanted {
			continue
		}
		if last := len(uses) - 1; last >= first && start < uses[last].end {
			uses[last].role = Roles[min(slices.Index(Roles, role), slices.Index(Roles, uses[last].role))]
			continue
		}
		if len(uses) == most {
			break
		}
		line := hit{start: bytes.LastIndexByte(text[:start], '\n') + 1, end: len(text), match: end}
		if length := bytes.IndexByte(text[end:], '\n'); length >= 0 {
			line.end = end + length
		}
		uses = append(uses, use{fileHit{file, line}, role, parsed})
	}
	return uses
}

// roleOf allows for Ruby, in which a name may go on with one of these marks.
func roleOf(parsed *syntax.File, text []byte, end int) syntax.Role {
	role := parsed.RoleAt(end)
	if role == syntax.Other && end < len(text) && strings.IndexByte("!?=", text[end]) >= 0 {
		return parsed.RoleAt(end + 1)
	}
	return role
}

func (r Reader) showUses(page *References, uses []use) {
	hits := make([]fileHit, len(uses))
	for i, u := range uses {
		hits[i] = u.fileHit
	}
	var lines Page
	lines.show(r.Snapshot, hits, 0, r.Budget)
	for i, match := range lines.Matches {
		match.placeIn(symbol.Parsed{File: uses[i].parsed})
		page.References = append(page.References, Reference{match, uses[i].role})
	}
	page.Excerpts = lines.Excerpts
}
