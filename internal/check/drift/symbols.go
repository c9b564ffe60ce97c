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
// file that has gained it, or else under another name where its lines have led.
func (f *follower) followSymbols(ctx context.Context, citations []citation.Citation, all []Drifted) error {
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
		same := now.definitionsLike(place.definition)
		if len(same) == 0 {
			gone, from[drifted.Path] = append(gone, place), true
			same = place.renamedIn(now, drifted)
		}
		if len(same) > 0 && drifted.HasLines() {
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

// namedPlaces returns the stale citations whose symbol is defined in their file. A name means code rather than its stubs.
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
		cited := old.definitionsCited(c.Symbol, c.Target)
		if len(cited) > 0 && c.EndLine <= len(old.text.actual) {
			implementation := slices.IndexFunc(cited, func(s syntax.Symbol) bool { return !isDeclaration(s) })
			places = append(places, namedPlace{i, old, cited[max(implementation, 0)]})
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

func (o *outline) where(holds func(syntax.Symbol) bool) []syntax.Symbol {
	var found []syntax.Symbol
	for _, s := range o.symbols {
		if s.EndLine <= len(o.text.actual) && holds(s) {
			found = append(found, s)
		}
	}
	return found
}

// definitionsCited returns the definitions of a name that start within a target's lines, or anywhere if it has none.
func (o *outline) definitionsCited(written string, target citation.Target) []syntax.Symbol {
	name, _ := symbol.ParseName(written)
	return o.where(func(s syntax.Symbol) bool {
		return name.Means(target.Path, s) && (!target.HasLines() || target.StartLine <= s.StartLine && s.StartLine <= target.EndLine)
	})
}

func (o *outline) definitionsLike(definition syntax.Symbol) []syntax.Symbol {
	return o.where(func(s syntax.Symbol) bool {
		return s.Name == definition.Name && s.Container == definition.Container && isDeclaration(s) == isDeclaration(definition)
	})
}

// sharedLines counts the lines of one of the file's definitions that a target has. The target may be nil.
func (o *outline) sharedLines(s syntax.Symbol, target *citation.Target) int {
	if target == nil || target.Path != o.path {
		return 0
	}
	return max(0, min(s.EndLine, target.EndLine)-max(s.StartLine, target.StartLine)+1)
}

func isDeclaration(s syntax.Symbol) bool { return s.Kind == syntax.Prototype || s.IsStub }

func (p namedPlace) isWhole(target citation.Target) bool {
	return target.StartLine == p.definition.StartLine && target.EndLine == p.definition.EndLine
}

// renamedIn returns the definitions at a citation's new lines that may be the cited one, with another container or name.
func (p namedPlace) renamedIn(in *outline, drifted *Drifted) []syntax.Symbol {
	return in.where(func(s syntax.Symbol) bool {
		shared, old := in.sharedLines(s, drifted.Now), p.definition
		isRenamed := p.isWhole(drifted.Target) && s.Container == old.Container && s.Kind == old.Kind && 2*shared > s.EndLine-s.StartLine
		return shared > 0 && (s.Name == old.Name || isRenamed) && isDeclaration(s) == isDeclaration(old)
	})
}

// moveTo sends a citation to one of some definitions in a file: the one that its lines led to, or else the one with the
// same signature. There must be at least one.
func (p namedPlace) moveTo(drifted *Drifted, in *outline, same []syntax.Symbol) {
	target, led := drifted.Target, drifted.Now
	now := slices.MaxFunc(same, func(a, b syntax.Symbol) int { return in.sharedLines(a, led) - in.sharedLines(b, led) })
	if len(same) > 1 && in.sharedLines(now, led) == 0 {
		at := slices.IndexFunc(same, func(s syntax.Symbol) bool { return s.Signature == p.definition.Signature })
		if at < 0 {
			return
		}
		now = same[at]
	}
	whole := citation.Target{Path: in.path, StartLine: now.StartLine, EndLine: now.EndLine}
	switch {
	case !target.HasLines():
		ofFile, before := *drifted, citation.Target{Path: target.Path, StartLine: p.definition.StartLine, EndLine: p.definition.EndLine}
		*drifted = across(p.in.text, before, in.text, whole)
		drifted.Target, drifted.Now, drifted.OfFile = target, &citation.Target{Path: in.path}, &ofFile
	case p.isWhole(target):
		if led == nil || *led != whole {
			*drifted = across(p.in.text, target, in.text, whole)
		}
	case in.sharedLines(now, led) == 0 || led.StartLine > now.StartLine:
		shift := now.StartLine - p.definition.StartLine
		shifted := citation.Target{Path: in.path, StartLine: max(1, target.StartLine+shift), EndLine: min(now.EndLine, target.EndLine+shift)}
		*drifted = across(p.in.text, target, in.text, shifted)
	case target.StartLine == p.definition.StartLine && led.StartLine < now.StartLine:
		*drifted = across(p.in.text, target, in.text, citation.Target{Path: in.path, StartLine: now.StartLine, EndLine: led.EndLine})
	}
}
