package citation

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/groundplan/groundplan/internal/base/limit"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/repo/symbol"
)

// Commit is what claims are held against: a commit on GitHub, its snapshot, or a local clone.
type Commit interface {
	// Tree has at least the paths that the plan names, and their folders.
	Tree() source.Tree
	// Texts returns files as they may be shown. One that is not text has no bytes. One that is left out can be had
	// in a later check.
	Texts(ctx context.Context, files []source.Entry) (map[string][]byte, error)
	// Sightings looks for whole words in every file. It returns nil if this commit cannot be searched.
	Sightings(ctx context.Context, words []symbol.Sought) (map[string]symbol.Sighting, error)
	// HasCommit reports whether the repository has a commit whose id starts so.
	HasCommit(ctx context.Context, id string) (bool, error)
}

// Checker holds claims against a commit. It knows nothing of what was served to a plan.
type Checker struct {
	Commit  Commit
	Parsers *symbol.Parsers
	Share   limit.Share
	// Repository is the name of the repository, without its owner, by which absolute paths are recognised.
	Repository string
	// Submodules is nil where they cannot be listed.
	Submodules Submodules
}

const (
	maxCommitsChecked = 10
	// maxScannedBytes bounds the text that one check looks through for names and quotes. What is left stays unchecked.
	maxScannedBytes = 1 << 30
)

// finding is a mention that is a citation, and what has been learnt of it.
type finding struct {
	Citation
	claim.Mention
	// rivals are the files that a short name may mean, the likeliest first.
	rivals []string
	// fix is a correction that is proposed, until keepCertainFixes has judged it.
	fix *Target
	// lost is the name or the quote that is not in the file, and may be in another.
	lostName  *claim.Symbol
	lostQuote *quote
	dropped   bool
}

// check is one use of a Checker.
type check struct {
	Checker
	claims   claim.Claims
	tree     source.Tree
	files    map[string]*file
	scanned  int
	meter    *limit.Meter
	findings []*finding
	// partial is set when another check may get further.
	partial bool
}

// Check returns the citations among some claims, each once, and the names that are unknown.
func (checker Checker) Check(ctx context.Context, claims claim.Claims) (Report, error) {
	c := &check{Checker: checker, claims: claims, tree: checker.Commit.Tree(), files: map[string]*file{}, meter: checker.Share.Meter()}
	ignored, err := c.ignoreRules(ctx)
	if err != nil {
		return Report{}, err
	}
	paths := newResolver(c.tree, claims, checker.Repository, ignored)
	c.findings = paths.findings()
	c.excuseSubmodules(ctx)
	paths.excuseStrangers(c.findings)
	checked := c.withinLimit()
	if err := c.loadFor(ctx, checked); err != nil {
		return Report{}, err
	}
	commits := map[string]bool{}
	for _, f := range checked {
		if f.Mention.Commit != "" {
			err = c.judgeCommit(ctx, f, commits)
		} else {
			err = c.judge(ctx, f)
		}
		if err != nil || !c.meter.Proceed(ctx) {
			return Report{}, cmp.Or(err, ctx.Err())
		}
	}
	unknown, err := c.lookElsewhere(ctx, checked)
	if err == nil {
		err = c.keepCertainFixes(ctx)
	}
	report := collect(c.findings)
	report.UnknownNames, report.Final = unknown, !c.partial
	return report, err
}

// Unasked returns the citations among some claims for when the commit cannot be had. Form alone decides what they are.
func Unasked(claims claim.Claims) Report {
	var findings []*finding
	for _, m := range claims.Mentions {
		if m.Path != "" && !m.IsWord && !m.Absolute && !m.PathImplied && looksLikePath(m) {
			findings = append(findings, newFinding(m, m.Path, Unchecked))
		}
	}
	report := collect(findings)
	report.Final = false
	return report
}

func newFinding(m claim.Mention, path string, state State) *finding {
	f := &finding{Mention: m, Citation: Citation{
		Target: Target{path, m.Lines.Start, m.Lines.End}, Commit: m.Commit, Intent: m.Intent, State: state, Checked: []Aspect{},
	}}
	if m.Text == 0 {
		f.Citation.Line = m.Line
	}
	f.setPath(path)
	return f
}

// pathAsWritten and citesLines are of the mention. The citation has the path in full, and may have the lines of a definition.
func (f *finding) pathAsWritten() string { return f.Path }

func (f *finding) citesLines() bool { return f.HasLines() }

// claimsText reports whether the mention says anything of its file's text.
func (f *finding) claimsText() bool {
	return f.citesLines() || f.Mention.Symbol != nil || f.Quote != nil
}

func (f *finding) setPath(path string) {
	f.Citation.Path, f.Written = path, ""
	if source.Composed(path) != source.Composed(f.pathAsWritten()) {
		f.Written = f.pathAsWritten()
	}
}

// wrong gives a finding a state, and a sentence that starts with the citation.
func (f *finding) wrong(state State, format string, args ...any) {
	f.State, f.Problem = state, f.Label()+" "+fmt.Sprintf(format, args...)
}

// withinLimit returns the findings that are still to be judged, and leaves those past MaxChecked unchecked.
func (c *check) withinLimit() (checked []*finding) {
	seen := map[Target]bool{}
	for _, f := range c.findings {
		if len(seen) < MaxChecked {
			seen[f.Target] = true
		}
		if !seen[f.Target] || len(checked) == 4*MaxChecked {
			f.State, f.Problem, f.Suggestions, f.Checked, f.fix = Unchecked, "", nil, []Aspect{}, nil
		} else if f.State == Unread {
			checked = append(checked, f)
		}
	}
	return checked
}

func (c *check) judgeCommit(ctx context.Context, f *finding, known map[string]bool) (err error) {
	id := f.Mention.Commit
	exists, asked := known[id]
	if !asked && len(known) == maxCommitsChecked {
		f.State, f.dropped = Unchecked, f.Hedged
		return nil
	}
	if !asked {
		if exists, err = c.Commit.HasCommit(ctx, id); err != nil {
			return err
		}
		known[id] = exists
	}
	f.State, f.Checked, f.dropped = Verified, []Aspect{OfCommit}, !exists && f.Hedged // it may be a hash of anything
	if !exists {                                                                      // which is no evidence that it never was one
		f.Checked = []Aspect{}
		f.wrong(Unchecked, "is no commit that a branch or tag here reaches. It may have been squashed, or be of another repository.")
	}
	return nil
}

// intents are in the order of their strength.
var intents = []claim.Intent{claim.Evidence, claim.Edit, claim.Delete, claim.New}

// collect merges the findings that say the same.
func collect(findings []*finding) Report {
	type key struct {
		Target
		commit, symbol, problem string
	}
	report := EmptyReport()
	same, atTarget := map[key]int{}, map[Target]int{}
	for _, f := range findings {
		if f.dropped {
			continue
		}
		own := key{Target: f.Target, commit: f.Citation.Commit, symbol: f.Citation.Symbol}
		if f.State == Mismatch || f.Gone {
			own.problem = f.Problem
		}
		index, isKnown := same[own]
		// A place that is cited with a name and without is one citation, unless the name is wrong.
		if other, exists := atTarget[f.Target]; !isKnown && exists && own.commit == "" {
			earlier := report.Citations[other]
			isPlain := own.problem == "" && earlier.State != Mismatch && earlier.State == f.State
			if isPlain && (own.symbol == "" || earlier.Symbol == "") || own.symbol == "" && f.Form == claim.LinkTarget &&
				earlier.Line == f.Citation.Line {
				index, isKnown = other, true
			}
		}
		if isKnown {
			report.Citations[index].absorb(f.Citation)
		} else {
			index, report.Citations = len(report.Citations), append(report.Citations, f.Citation)
			same[own], atTarget[f.Target] = index, index
		}
		if own.symbol != "" {
			same[own] = index
		}
		report.Places = append(report.Places, Place{f.Text, f.Offset(), index, f.fix})
	}
	slices.SortStableFunc(report.Places, comparePlaces)
	return report
}

// absorb takes in what another mention of the same place adds.
func (c *Citation) absorb(other Citation) {
	if other.State == Exists && c.State != Exists {
		c.State, c.Problem, c.Line = Exists, other.Problem, other.Line
	}
	if slices.Index(intents, other.Intent) > slices.Index(intents, c.Intent) {
		c.Intent = other.Intent
	}
	c.Symbol = cmp.Or(c.Symbol, other.Symbol)
	if len(c.Suggestions) == 0 && c.State == other.State {
		c.Suggestions, c.Problem = other.Suggestions, cmp.Or(c.Problem, other.Problem)
	}
	for _, aspect := range other.Checked {
		if !slices.Contains(c.Checked, aspect) {
			c.Checked = append(slices.Clip(c.Checked), aspect)
		}
	}
}
