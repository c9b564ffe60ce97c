package citation

import (
	"context"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/repo/symbol"
	"github.com/groundplan/groundplan/internal/repo/syntax"
)

const (
	// MaxNamesSought is how many names one check looks for in the whole commit.
	MaxNamesSought = 500
	// maxLocated is how many lost names and quotes are looked for in other files, and filesTried in how many each.
	maxLocated = 25
	filesTried = 6
)

// lookElsewhere searches the whole commit once, for what is not in the file that it was claimed of, and for the plan's
// other names. It returns those that are nowhere.
func (c *check) lookElsewhere(ctx context.Context, findings []*finding) ([]UnknownName, error) {
	var sought []symbol.Sought
	lost := slices.DeleteFunc(slices.Clone(findings), func(f *finding) bool { return f.dropped || f.lostWord() == "" })
	lost = lost[:min(len(lost), maxLocated)]
	for _, f := range lost {
		sought = append(sought, symbol.Sought{Word: f.lostWord(), Files: filesTried})
	}
	// Most names are borne out by the citations, or stand in the files that are at hand.
	held := map[string]bool{}
	for _, f := range findings {
		if f.Mention.Symbol != nil && f.lostName == nil && f.Citation.Symbol != "" {
			held[f.Mention.Symbol.Word()] = true
		}
	}
	unknown := []UnknownName{}
	for _, name := range c.claims.Names {
		if !held[name.Word] && !c.claims.Introduced[name.Word] && len(unknown) < MaxNamesSought && !c.isInTree(name.Word) {
			unknown, sought = append(unknown, UnknownName{Name: name.Word}), append(sought, symbol.Sought{Word: name.Word, Files: 1})
			if name.Text == 0 {
				unknown[len(unknown)-1].Line = name.Line
			}
		}
	}
	if len(sought) == 0 {
		return unknown, nil
	}
	sightings, err := c.Commit.Sightings(ctx, sought)
	if err != nil || sightings == nil {
		for _, f := range lost { // it cannot be told whether another file was meant
			f.dropped = f.PathImplied && f.lostName != nil
		}
		return []UnknownName{}, err
	}
	for _, f := range lost {
		if err := c.locate(ctx, f, sightings[f.lostWord()]); err != nil {
			return nil, err
		}
	}
	unknown = slices.DeleteFunc(unknown, func(name UnknownName) bool { return len(sightings[name.Name].Files) > 0 })
	for i, name := range unknown {
		unknown[i].Suggestions = sightings[name.Name].Near
	}
	return unknown, nil
}

// isInTree reports whether a word is the name of a file or folder at the top.
func (c *check) isInTree(word string) bool {
	_, exists := c.tree.Find(word)
	return exists
}

func (f *finding) lostWord() string {
	switch {
	case f.lostName != nil:
		return f.lostName.Word()
	case f.lostQuote != nil:
		return f.lostQuote.longestWord()
	}
	return ""
}

// locate says where a lost name or quote really is.
func (c *check) locate(ctx context.Context, f *finding, sighting symbol.Sighting) error {
	if err := c.load(ctx, sighting.Files); err != nil {
		return err
	}
	var places []Target
	for _, path := range sighting.Files {
		if in := c.files[path]; in != nil {
			lines, err := c.placesIn(ctx, f, in)
			if err != nil {
				return err
			}
			for _, r := range lines {
				places = append(places, Target{path, r.Start, r.End})
			}
		}
	}
	sentence := strings.TrimSuffix(f.Problem, ".")
	// A short name may mean a file that was not among the first that were tried.
	meant := slices.IndexFunc(places, func(t Target) bool {
		return t.Path != f.Citation.Path &&
			strings.HasSuffix(t.Path, "/"+f.pathAsWritten())
	})
	switch {
	case meant >= 0:
		*f = *newFinding(f.Mention, places[meant].Path, Unread)
		f.Checked = []Aspect{OfPath}
		return c.judgeIn(ctx, f)
	case len(places) > 0 && f.Apart && f.lostName != nil && overlap(places[0].Lines(), f.Lines):
		f.dropped = true // the lines are right, and of the file that has the name
	case f.PathImplied && (len(places) > 0 || f.lostName != nil && len(sighting.Files) > 0):
		f.dropped = true // the guess of its file was wrong
	case len(places) > 0 && isProse(places[0].Path) && !isProse(f.Citation.Path): // a document only quotes the code
	case len(places) > 0:
		f.Found = &places[0]
		// Definitions are tried first, but a quote may be in any of the files that were not tried.
		if len(places) == 1 && (f.lostName != nil || len(sighting.Files) < filesTried) {
			f.fix = f.Found
		}
		what, verb := "the code that is shown", "is"
		if f.lostName != nil {
			what = Code(f.lostName.String())
		}
		if f.lostName != nil && f.lostName.Role == claim.Use {
			verb = "is defined"
		}
		f.wrong(Mismatch, "does not have %s, which %s at %s.", what, verb, Code(f.Found.String()))
	case f.lostName == nil:
	case len(sighting.Files) > 0 && isProse(sighting.Files[0]):
	case len(sighting.Files) > 0:
		f.Problem = sentence + ", which is used in " + Code(sighting.Files[0]) + "."
		if len(f.lostName.Qualifiers) > 0 { // only its last part was sought
			f.Problem = sentence + ". The word " + Code(f.lostWord()) + " is in " + Code(sighting.Files[0]) + "."
		}
		if in := c.files[sighting.Files[0]]; in != nil && len(in.linesWith(f.lostWord())) > 0 {
			line := in.linesWith(f.lostWord())[0]
			f.Found = &Target{in.Path, line, line}
		}
	case len(sighting.Near) > 0:
		f.Suggestions, f.Problem = sighting.Near, sentence+", nor has any other file. Similar: "+codeList(sighting.Near)+"."
	default:
		f.Problem = sentence + ", nor has any other file."
	}
	return nil
}

func (c *check) placesIn(ctx context.Context, f *finding, in *file) (places []source.LineRange, err error) {
	if f.lostQuote != nil {
		places, _ = f.lostQuote.places(in, 1)
		return places, nil
	}
	parsed, err := c.parse(ctx, in)
	if parsed == nil {
		return nil, err
	}
	meant, others := definitionsOf(f.lostName.Name, in, parsed)
	if qualifiers := f.lostName.Qualifiers; len(meant) == 0 { // it may be written with a variable, as s.save is for Store.save
		meant = slices.DeleteFunc(others, func(s syntax.Symbol) bool {
			return startsWithCapital(qualifiers) || !strings.Contains(strings.ToLower(s.Container), strings.ToLower(qualifiers[len(qualifiers)-1]))
		})
	}
	for _, s := range meant {
		if s.Kind != syntax.Prototype && s.Kind != syntax.Heading {
			places = append(places, linesOf(s))
		}
	}
	return places, nil
}

// startsWithCapital reports whether the last qualifier is written as a type's name is.
func startsWithCapital(qualifiers []string) bool {
	return len(qualifiers) > 0 && 'A' <= qualifiers[len(qualifiers)-1][0] && qualifiers[len(qualifiers)-1][0] <= 'Z'
}
