package drift

import (
	"context"
	"slices"
	"time"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/repo/symbol"
	"github.com/groundplan/groundplan/internal/repo/syntax"
)

// outline is a version of a file, with its definitions.
type outline struct {
	path    string
	text    versionLines
	symbols []syntax.Symbol
}

// namedPlace is a stale citation of a definition, which is then followed by its name.
type namedPlace struct {
	index      int
	in         *outline
	definition syntax.Symbol
}

// followSymbols follows each stale citation of a definition to where that is now: in its own file, or else in the one changed
// file that has gained it.
func (f *follower) followSymbols(ctx context.Context, citations []citation.Citation, all []Drifted) error {
	defer func() {
		for i, c := range citations {
			all[i].Symbol = c.Symbol
		}
	}()
	outlines := map[source.Entry]*outline{}
	places, err := f.namedPlaces(ctx, citations, all, outlines)
	if err != nil {
		return err
	}
	var gone []namedPlace
	from := map[string]bool{}
	for _, place := range places {
		drifted := &all[place.index]
		now, err := f.outline(ctx, f.changed[drifted.Path].New, outlines)
		if err != nil {
			return err
		}
		if same := now.definitionsLike(place.definition); len(same) == 0 {
			gone, from[drifted.Path] = append(gone, place), true
		} else if drifted.HasLines() {
			place.moveTo(drifted, now, same)
		}
	}
	changes, err := f.destinations(ctx, from)
	if err != nil {
		return err
	}
	for _, place := range gone {
		var gainers []*outline
		for _, change := range changes {
			if !symbol.Occurs(f.blobs[change.New.ID], place.definition.Name) {
				continue
			}
			before, err := f.outline(ctx, change.Old, outlines)
			if err != nil {
				return err
			}
			after, err := f.outline(ctx, change.New, outlines)
			if err != nil {
				return err
			}
			if len(before.definitionsLike(place.definition)) == 0 && len(after.definitionsLike(place.definition)) > 0 {
				gainers = append(gainers, after)
			}
		}
		if len(gainers) == 1 {
			place.moveTo(&all[place.index], gainers[0], gainers[0].definitionsLike(place.definition))
		}
	}
	return nil
}

// namedPlaces returns the stale citations whose symbol is defined in their file, and starts within their lines if they have any.
func (f *follower) namedPlaces(
	ctx context.Context, citations []citation.Citation, all []Drifted, outlines map[source.Entry]*outline,
) (places []namedPlace, err error) {
	var stale []int
	paths := map[string]bool{}
	for i, c := range citations {
		if c.Symbol != "" && !c.Folder && all[i].Stale() && all[i].Withheld == "" {
			stale, paths[c.Path] = append(stale, i), true
		}
	}
	if err := f.fetchMore(ctx, nil, paths); err != nil {
		return nil, err
	}
	for _, i := range stale {
		c := citations[i]
		old, err := f.outline(ctx, f.changed[c.Path].Old, outlines)
		if err != nil {
			return nil, err
		}
		name, _ := symbol.ParseName(c.Symbol)
		at := slices.IndexFunc(old.symbols, func(s syntax.Symbol) bool {
			return name.Means(c.Path, s) && (!c.HasLines() || c.StartLine <= s.StartLine && s.StartLine <= c.EndLine)
		})
		if at >= 0 && c.EndLine <= len(old.text.actual) {
			places = append(places, namedPlace{i, old, old.symbols[at]})
		}
	}
	return places, nil
}

// outline parses an entry, once. One that was not fetched, or has no parser, has no definitions.
func (f *follower) outline(ctx context.Context, entry source.Entry, known map[source.Entry]*outline) (*outline, error) {
	if known[entry] != nil {
		return known[entry], nil
	}
	found := &outline{path: entry.Path}
	known[entry] = found
	var text version
	err := f.share.Run(ctx, func() error {
		text, _ = f.fetchedVersion(entry)
		return nil
	})
	if err != nil || len(text.shown) == 0 {
		return found, err
	}
	// The line ends may have been changed, so the text has an id of its own.
	parsed, err := f.Parsers.Parse(ctx, f.share, []symbol.File{symbol.NewFile(entry.Path, source.BlobID(text.shown), text.shown)}, time.Minute)
	if err == nil && parsed[0].File != nil {
		found.text, found.symbols = text.lines(), parsed[0].Symbols
	}
	return found, err
}

func (o *outline) definitionsLike(definition syntax.Symbol) (same []syntax.Symbol) {
	for _, s := range o.symbols {
		isNamesake := s.Name == definition.Name && s.Container == definition.Container
		if isNamesake && (s.Kind == syntax.Prototype) == (definition.Kind == syntax.Prototype) && s.EndLine <= len(o.text.actual) {
			same = append(same, s)
		}
	}
	return same
}

// moveTo sends a citation to one of the definitions in a file that have its name.
func (p namedPlace) moveTo(drifted *Drifted, in *outline, same []syntax.Symbol) {
	target, now := drifted.Target, same[0]
	isFollowed := func(s syntax.Symbol) bool {
		return drifted.Now != nil && drifted.Now.Path == in.path && drifted.Now.StartLine <= s.StartLine && s.StartLine <= drifted.Now.EndLine
	}
	if len(same) > 1 { // of overloads, the one that the lines led to, or else the one with the same signature
		at := slices.IndexFunc(same, isFollowed)
		if at < 0 {
			at = slices.IndexFunc(same, func(s syntax.Symbol) bool { return s.Signature == p.definition.Signature })
		}
		if at < 0 {
			return
		}
		now = same[at]
	}
	whole := citation.Target{Path: in.path, StartLine: now.StartLine, EndLine: now.EndLine}
	switch {
	case !target.HasLines():
		last := min(p.definition.EndLine, len(p.in.text.actual))
		ofFile, before := *drifted, citation.Target{Path: target.Path, StartLine: p.definition.StartLine, EndLine: last}
		*drifted = across(p.in.text, before, in.text, whole)
		drifted.Target, drifted.Now, drifted.OfFile = target, &citation.Target{Path: in.path}, &ofFile
	case target.Lines() == (source.LineRange{Start: p.definition.StartLine, End: p.definition.EndLine}):
		if drifted.Now == nil || *drifted.Now != whole {
			*drifted = across(p.in.text, target, in.text, whole)
		}
	case !isFollowed(now):
		shift := now.StartLine - p.definition.StartLine
		shifted := citation.Target{Path: in.path, StartLine: max(1, target.StartLine+shift), EndLine: min(now.EndLine, target.EndLine+shift)}
		*drifted = across(p.in.text, target, in.text, shifted)
	}
}
