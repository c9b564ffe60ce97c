package search

import (
	"context"
	"slices"

	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/repo/symbol"
	"github.com/groundplan/groundplan/internal/repo/syntax"
)

const (
	maxImplementers = 200
	methodsCompared = 8
)

// implementers returns the types that have the methods which the first Go interface among the definitions declares itself.
// Methods are compared by name and number of parameters, and those that a type gets by embedding are not seen.
func (r Reader) implementers(ctx context.Context, q NameQuery, definitions []Definition) ([]Landmark, error) {
	at := slices.IndexFunc(definitions, isGoInterface)
	if at < 0 {
		return nil, nil
	}
	parsed, err := r.Parsers.Parse(ctx, r.Share, r.Snapshot.Parsable(definitions[at].file), r.Patience)
	if err != nil || parsed[0].File == nil {
		return nil, err
	}
	type typeName struct{ folder, name string }
	var (
		types   []Landmark
		methods = map[typeName]int{}
		wanted  int
	)
	for _, method := range parsed[0].Symbols {
		if method.Container != definitions[at].Qualified() || wanted == methodsCompared {
			continue
		}
		found, _, err := r.namesakes(ctx, symbol.Name{Last: method.Name}, q.Scope)
		if err != nil {
			return nil, err
		}
		for _, d := range found {
			owner := typeName{source.Parent(d.Path), d.Container}
			if !isGoMethodLike(d, method) || methods[owner] != wanted {
				continue
			}
			if methods[owner]++; wanted == 0 {
				types = append(types, Landmark{Name: d.Container, Path: d.Path, Line: d.StartLine})
			}
		}
		wanted++
	}
	types = slices.DeleteFunc(types, func(t Landmark) bool { return methods[typeName{source.Parent(t.Path), t.Name}] < wanted })
	return types[:min(len(types), maxImplementers)], nil
}

func isGoInterface(d Definition) bool {
	return d.Kind == syntax.Interface && syntax.LanguageOf(d.Path) == syntax.Go
}

func isGoMethodLike(d Definition, method syntax.Symbol) bool {
	if d.Kind != syntax.Method || d.Parent >= 0 || syntax.LanguageOf(d.Path) != syntax.Go { // an interface's has a parent
		return false
	}
	theirs, known := syntax.Parameters(d.Signature, d.Name)
	ours, alsoKnown := syntax.Parameters(method.Signature, method.Name)
	return !known || !alsoKnown || len(theirs) == len(ours)
}
