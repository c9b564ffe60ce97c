// Package check holds what a plan claims against a commit. It knows of no account, database or stored plan, so the service and the
// commands give the same answer on the same tree.
//
// The work goes through the packages below it in turn: doc parses the text, claim finds what it says, resolve finds the paths that it
// means, evidence reads the files, and each rule says what is wrong. This package only drives them, and knows no rule.
package check

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/base/limit"
	"github.com/groundplan/groundplan/internal/check/change"
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/evidence"
	"github.com/groundplan/groundplan/internal/check/fix"
	"github.com/groundplan/groundplan/internal/check/resolve"
	"github.com/groundplan/groundplan/internal/check/rule"
	"github.com/groundplan/groundplan/internal/check/uses"
	"github.com/groundplan/groundplan/internal/repo/past"
	"github.com/groundplan/groundplan/internal/repo/redact"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/repo/symbol"
)

const (
	// MaxNamesSought is how many names one check looks for in the whole commit, and maxLocated how many lost names and quotes.
	MaxNamesSought, maxLocated = 500, 25
	maxCommitsChecked          = 10
)

// Checker holds plans against one commit. It knows nothing of what was served to a plan.
type Checker struct {
	Commit   evidence.Commit
	Parsers  *symbol.Parsers
	Share    limit.Share
	Redactor *redact.Redactor
	// Repository is the name of the repository, without its owner, by which absolute paths are recognised.
	Repository string
	// Clone is nil on the service.
	Clone Clone
}

// Clone is what only a local clone can say.
type Clone interface {
	// SubmoduleTree returns the paths in a submodule, if they are at hand.
	SubmoduleTree(ctx context.Context, submodule source.Entry) (tree source.Tree, isKnown bool)
	// UnfetchedFiles counts those that a partial clone lacks.
	UnfetchedFiles() int
}

// Check runs every rule on a plan.
func (c Checker) Check(ctx context.Context, plan *claim.Plan) (Result, error) {
	reader := &evidence.Reader{Commit: c.Commit, Parsers: c.Parsers, Share: c.Share}
	tree, gitignore := c.Commit.Tree(), ""
	isAbsent := func(m claim.Mention) bool {
		_, exists := tree.Resolve(m.Path)
		return !exists && m.Naming == claim.Named && m.Path != ""
	}
	if slices.ContainsFunc(plan.Mentions, isAbsent) {
		gitignore = reader.Text(ctx, ".gitignore")
	}
	pass := &rule.Pass{Plan: plan, Paths: resolve.New(tree, plan, c.Repository, gitignore)}
	c.place(ctx, pass, reader)
	meter, commits := c.Share.Meter(), map[string]resolve.Standing{}
	for i := range pass.Subjects {
		switch s := &pass.Subjects[i]; {
		case reader.Err != nil || !meter.Proceed(ctx):
			return Result{}, cmp.Or(reader.Err, ctx.Err())
		case s.Commit != "":
			s.Meant.Standing = standingOf(ctx, s.Commit, reader, commits)
		case s.Meant.Standing == resolve.Present && !s.Meant.IsGlob:
			examine(ctx, s, reader)
		}
	}
	sightings := lookElsewhere(ctx, pass, reader)
	c.lookInSubmodules(ctx, pass)
	isUnread := func(s rule.Subject) bool { return s.Facts.IsUnread }
	if c.Clone != nil && (len(plan.Names) > 0 || slices.ContainsFunc(pass.Subjects, isUnread)) {
		pass.Unfetched = c.Clone.UnfetchedFiles()
	}
	pass.Run()
	fixes := fix.Certain(ctx, pass, reader)
	result := Result{Pass: pass, fixes: fixes}
	asRead := &commitAsRead{ctx: ctx, reader: reader, paths: pass.Paths, meter: meter, sightings: sightings}
	changes, cut := change.Read(plan, result.places(), asRead)
	pass.RunOnChanges(rule.Outlook{
		Changes: changes, ChangesCut: cut, Code: uses.NewFinder(asRead), Load: func(paths ...string) { reader.Load(ctx, paths...) },
		Text: func(path string) string { return reader.Text(ctx, path) }, Past: func() past.Log { return c.Commit.Past(ctx) },
	})
	result.isFinal = !reader.IsPartial
	return result, cmp.Or(reader.Err, ctx.Err())
}

// place makes a subject of each mention, and loads the files of which more than the path is claimed.
func (c Checker) place(ctx context.Context, pass *rule.Pass, reader *evidence.Reader) {
	var meant, rivals []string
	seen, examined := map[citation.Target]bool{}, 0
	for i, place := range pass.Paths.Places() {
		m := pass.Plan.Mentions[i]
		target := citation.At(place.Path, m.Lines)
		if m.Naming != claim.Word && len(seen) < citation.MaxChecked {
			seen[target] = true
		}
		switch {
		case m.Naming != claim.Word && m.Commit == "" && (!seen[target] || examined == 4*citation.MaxChecked) && place.Path != "":
			place.Standing = resolve.Untried
		case place.Standing == resolve.Present && m.ClaimsText():
			meant, rivals, examined = append(meant, place.Path), append(rivals, place.Rivals...), examined+1
			// Messages repeat a quote's lines. What is hidden counts as left out, so the quote still matches its file.
			if m.Quote != nil && (m.Quote.Asserted || m.Quote.Likely) {
				m.Quote = new(*m.Quote)
				m.Quote.Text = c.Redactor.Redact(m.Quote.Text)
			}
		}
		pass.Subjects = append(pass.Subjects, rule.Subject{Mention: m, Meant: place, Facts: evidence.Facts{Target: target}})
	}
	reader.Load(ctx, append(meant, rivals...)...)
}

func standingOf(ctx context.Context, commit string, reader *evidence.Reader, known map[string]resolve.Standing) resolve.Standing {
	if standing, isAsked := known[commit]; isAsked {
		return standing
	} else if len(known) == maxCommitsChecked {
		return resolve.Untried
	}
	var exists bool
	exists, reader.Err = reader.Commit.HasCommit(ctx, commit)
	known[commit] = resolve.Absent
	if exists {
		known[commit] = resolve.Present
	}
	return known[commit]
}

// examine tries a subject on each file that it may mean. One that the plan prefers is given up only for one that has the name or
// the code, or if it has too few lines.
func examine(ctx context.Context, s *rule.Subject, reader *evidence.Reader) {
	isOpen, best := s.Meant.IsOpen || s.Naming == claim.AnyOf, -1
	for i, path := range s.Meant.Rivals {
		facts := reader.Examine(ctx, s.Mention, path)
		switch fit := facts.Fit(s.Mention); {
		case fit > best && (i == 0 || isOpen || fit == evidence.FitsClaim || best == evidence.FitsNothing):
			s.Facts, s.Alike, best = facts, []string{path}, fit
		case fit == best && isOpen && !slices.Contains(s.Alike, path):
			s.Alike = append(s.Alike, path)
		}
		if !isOpen && (best == evidence.FitsClaim || best == evidence.FitsPlace && !s.IsGuess()) {
			break
		}
	}
	if len(s.Alike) < 2 || best < evidence.FitsPlace {
		s.Alike = nil
	}
}

// lookElsewhere searches the whole commit once, for what is not in the file that it was claimed of, and for the plan's other names.
// It returns all that it saw, which includes the names that are to go.
func lookElsewhere(ctx context.Context, pass *rule.Pass, reader *evidence.Reader) map[string]symbol.Sighting {
	var sought []symbol.Sought
	var lost []*rule.Subject
	held := map[string]bool{} // most names are borne out by their citations
	for i, s := range pass.Subjects {
		if word := s.Facts.LostWord(s.Mention); word != "" && len(lost) < maxLocated && (s.AssertsText() || !pass.Plan.MayBringIn(word)) {
			lost, sought = append(lost, &pass.Subjects[i]), append(sought, symbol.Sought{Word: word, Files: evidence.FilesTried})
		} else if s.Facts.Name.Verdict > evidence.Lost {
			held[s.Symbol.Word()] = true
		}
	}
	for _, name := range pass.Plan.Names {
		if !held[name.Word] && !pass.Plan.MayBringIn(name.Word) && len(sought) < len(lost)+MaxNamesSought && !pass.Paths.Has(name.Word) {
			sought = append(sought, symbol.Sought{Word: name.Word, Files: 1})
		}
	}
	toGo, _ := change.Sought(pass.Plan)
	all := slices.Concat(toGo, sought) // of a word that both have, the first asks for more files
	if len(all) == 0 || reader.Err != nil {
		return nil
	}
	sightings, err := reader.Commit.Sightings(ctx, all)
	reader.Err, pass.Nowhere = err, map[string][]string{}
	for i, word := range sought {
		switch sighting := sightings[word.Word]; {
		case sightings == nil:
		case i < len(lost):
			sighting.Files = sighting.Files[:min(len(sighting.Files), word.Files)]
			lost[i].Facts = reader.Locate(ctx, lost[i].Mention, lost[i].Facts, sighting)
		case len(sighting.Files) == 0:
			pass.Nowhere[word.Word] = sighting.Near
		}
	}
	return sightings
}

// lookInSubmodules says of each absent path which submodule or link it is in. Where a submodule's files are not at hand, a path may
// be in it unless it resembles one of the commit's own, starts in one of its folders, or is of a kind that it has and is to be worked on.
func (c Checker) lookInSubmodules(ctx context.Context, pass *rule.Pass) {
	holders, unlisted, wanted := map[string]string{}, "", map[string]bool{}
	for _, s := range pass.Subjects {
		wanted[s.Meant.Path] = wanted[s.Meant.Path] || s.Meant.Standing == resolve.Absent && s.Naming == claim.Named && s.Commit == ""
	}
	for _, entry := range pass.Paths.Tree {
		if entry.Type != source.TypeSubmodule && entry.Type != source.TypeSymlink {
			continue
		}
		holder, inner, isKnown := "the "+string(entry.Type)+" "+citation.Code(entry.Path), source.Tree(nil), entry.Type == source.TypeSymlink
		if c.Clone != nil && !isKnown {
			inner, isKnown = c.Clone.SubmoduleTree(ctx, entry)
		}
		for _, file := range inner {
			for ending := entry.Path + "/" + file.Path; ending != ""; _, ending, _ = strings.Cut(ending, "/") {
				if wanted[ending] {
					holders[ending] = holder
				}
			}
		}
		holders[entry.Path], pass.HasSubmodules = holder, pass.HasSubmodules || !isKnown || len(inner) > 0
		if !isKnown && unlisted == "" {
			unlisted = holder
		}
	}
	for i := range pass.Subjects {
		s := &pass.Subjects[i]
		for file := s.Meant.Path; file != "" && s.Submodule == "" && wanted[s.Meant.Path]; file = source.Parent(file) {
			if file == s.Meant.Path || pass.Paths.Has(file) {
				s.Submodule = holders[file]
			}
		}
		if file := s.Meant.Path; s.Submodule == "" && unlisted != "" && wanted[file] && !s.Absolute && !s.FromRoot && !s.Meant.IsGlob &&
			(s.Stance != claim.Proposed || !pass.Paths.IsOurKind(file)) && !pass.Paths.Has(resolve.Top(file)) && len(pass.Paths.Suggest(file)) == 0 {
			s.Submodule, s.IsSubmoduleGuessed = unlisted, true
		}
	}
}
