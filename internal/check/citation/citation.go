// Package citation is what a check reports: each place that a plan cites with its state, and the diagnostics of the rules.
package citation

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/groundplan/groundplan/internal/check/change"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// MaxChecked is how many distinct citations of a document are checked. Any more stay unchecked.
const MaxChecked = 5000

// Version names the rules of the checker. A report that was stored under other rules is made again.
const Version = 7

// State is what is known of a citation.
type State string

// The states.
const (
	Verified   State = "verified" // nothing that is claimed of the place is wrong, and its lines were served to the plan
	Unread     State = "unread"   // the same, but they were not served
	Missing    State = "missing"
	OutOfRange State = "out-of-range"
	Mismatch   State = "mismatch"  // the place exists, but the symbol or the quote is not there
	Exists     State = "exists"    // it is marked as new, but is there already
	Ambiguous  State = "ambiguous" // a short name that nothing in the plan settles
	New        State = "new"
	Unchecked  State = "unchecked"
	// Own is only in a clone: it held when the plan was committed, and the plan's own work has changed it.
	Own State = "own"
)

// IsWrong reports whether the commit contradicts the plan.
func (s State) IsWrong() bool { return s == Missing || s == OutOfRange || s == Mismatch || s == Exists }

// Aspect is a part of a citation that can be held against a commit.
type Aspect string

// The aspects.
const (
	OfPath   Aspect = "path"
	OfLines  Aspect = "lines"
	OfSymbol Aspect = "symbol"
	OfQuote  Aspect = "quote"
	OfCommit Aspect = "commit"
)

// Aspects are in the order in which a citation lists them.
var Aspects = []Aspect{OfPath, OfLines, OfSymbol, OfQuote, OfCommit}

// Target is what is cited: a path, and some of its lines or else all of it.
type Target struct {
	Path      string `json:"path"`
	StartLine int    `json:"startLine,omitempty"`
	EndLine   int    `json:"endLine,omitempty"`
}

// At returns the target of some lines of a file.
func At(path string, lines source.LineRange) Target { return Target{path, lines.Start, lines.End} }

// HasLines reports whether the target is only part of a file.
func (t Target) HasLines() bool { return t.StartLine != 0 || t.EndLine != 0 }

// Lines returns the target's range, which is zero for a whole file.
func (t Target) Lines() source.LineRange { return source.LineRange{Start: t.StartLine, End: t.EndLine} }

// Citation is a target, what is claimed of it, and its state.
type Citation struct {
	Target
	// Written is the name that the plan used, if that is not the path.
	Written string `json:"written,omitempty"`
	// Commit is set, and the path is empty, where a commit is cited.
	Commit  string       `json:"commit,omitempty"`
	Symbol  string       `json:"symbol,omitempty"`
	Intent  claim.Intent `json:"intent"`
	State   State        `json:"state"`
	Checked []Aspect     `json:"checked"`
	// Problem is one sentence on what is wrong or could not be settled, with the correction if one is known.
	Problem string `json:"problem,omitempty"`
	// Rule is the one that raised the problem, or would have: Ignored says that a comment in the plan silenced it.
	Rule    string `json:"rule,omitempty"`
	Ignored bool   `json:"ignored,omitempty"`
	// Found is where the symbol or the quote really is.
	Found       *Target  `json:"found,omitempty"`
	Suggestions []string `json:"suggestions,omitempty"`
	TotalLines  int      `json:"totalLines,omitempty"` // for OutOfRange
	Folder      bool     `json:"folder,omitempty"`
	// Glob says that the path is a pattern.
	Glob bool `json:"glob,omitempty"`
	// Line is where the plan's body has the citation. One that is only in an assumption has none.
	Line int `json:"line,omitempty"`
}

// Holds reports whether the commit is known to have the target, and all that is claimed of it.
func (c Citation) Holds() bool { return c.State == Verified || c.State == Unread }

// IsPlace reports whether the commit has the citation's one file or folder, and its lines.
func (c Citation) IsPlace() bool {
	return c.Path != "" && !c.Glob && (c.Holds() || c.State == Mismatch || c.State == Exists)
}

// Label is the citation as a message names it.
func (c Citation) Label() string {
	if c.Commit != "" {
		return Code(c.Commit)
	}
	if c.Written != "" {
		c.Path = c.Written
	}
	return Code(c.String())
}

// Attention says in a sentence why a citation needs attention, and is "" if it needs none.
func (c Citation) Attention() string {
	switch {
	case c.Problem != "" || c.Ignored:
		return c.Problem
	case c.State == Unread:
		return c.Label() + " exists, but was never read for this plan."
	case c.State == Unchecked:
		return c.Label() + " could not be checked."
	}
	return ""
}

// UnknownName is an identifier that the commit has nowhere, and that the plan does not introduce.
type UnknownName struct {
	Name        string   `json:"name"`
	Line        int      `json:"line,omitempty"`
	Suggestions []string `json:"suggestions,omitempty"`
}

// Severity says how much a diagnostic matters.
type Severity string

// The severities.
const (
	Error   Severity = "error"   // it would mislead whoever carries the plan out
	Warning Severity = "warning" // it may
	Note    Severity = "note"    // it is nearly right, or could not be checked
)

// Diagnostic is what one rule says of one line.
type Diagnostic struct {
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	// Line is 0 for what is said of the whole plan, or of an assumption. Those count from 1.
	Line       int    `json:"line"`
	Assumption int    `json:"assumption,omitempty"`
	Message    string `json:"message"`
}

// Where names the diagnostic's line or assumption.
func (d Diagnostic) Where() string {
	if d.Assumption > 0 {
		return fmt.Sprint("assumption ", d.Assumption)
	}
	return fmt.Sprint("line ", d.Line)
}

// Sentence is the message, with where the plan has it and its rule.
func (d Diagnostic) Sentence() string { return d.Message + " (" + d.Where() + ") [" + d.Rule + "]" }

// Report is the outcome of a check. Its citations are at best Unread; see Verify.
type Report struct {
	Version      int           `json:"version"`
	Citations    []Citation    `json:"citations"`
	UnknownNames []UnknownName `json:"unknownNames"`
	Diagnostics  []Diagnostic  `json:"diagnostics"`
	// Changes are what the plan will do.
	Changes          []change.Planned `json:"changes"`
	ChangesTruncated bool             `json:"changesTruncated,omitempty"`
	LeftOut
	// Mistakes are those of the diagnostics that are errors, and are of no citation: a command that cannot run, or a wrong value.
	Mistakes []Diagnostic `json:"mistakes,omitempty"`
	// Places lead from mentions to their citations, in the order of the texts.
	Places []Place `json:"places"`
	// Final is set when checking again would tell no more.
	Final bool `json:"-"`
}

// EmptyReport is that of a plan which claims nothing.
func EmptyReport() Report {
	return Report{
		Version: Version, Citations: []Citation{}, UnknownNames: []UnknownName{}, Diagnostics: []Diagnostic{}, Changes: []change.Planned{},
		LeftOut: LeftOut{Omissions: []Omission{}}, Final: true,
	}
}

// Place says that the mention at an offset of a text became a citation.
type Place struct {
	Text     int `json:"t,omitempty"`
	Offset   int `json:"o"`
	Citation int `json:"c"`
	// Fix is the one certain correction of the mention, if it has one.
	Fix *Target `json:"f,omitempty"`
}

// PlacesOf returns the places of a mention. There are several where it has several names, or paths in braces, and none
// where it is no citation.
func (r Report) PlacesOf(m claim.Mention) []Place {
	key := Place{Text: m.Text, Offset: m.Offset()}
	first, _ := slices.BinarySearchFunc(r.Places, key, ComparePlaces)
	end := first
	for end < len(r.Places) && ComparePlaces(r.Places[end], key) == 0 {
		end++
	}
	return r.Places[first:end]
}

// ComparePlaces gives the order of the texts.
func ComparePlaces(a, b Place) int { return cmp.Or(a.Text-b.Text, a.Offset-b.Offset) }

// Of returns the citation that a mention became. Of several it returns one that is wrong, or one with a remark, or else the first.
func (r Report) Of(m claim.Mention) (found Citation, isCited bool) {
	for _, place := range r.PlacesOf(m) {
		if c := r.Citations[place.Citation]; !isCited || !found.State.IsWrong() && (c.State.IsWrong() || c.Problem != "" && found.Problem == "") {
			found, isCited = c, true
		}
	}
	return found, isCited
}

// Verify returns the citations with those verified whose lines were served. A whole file counts once
// any of it was, a folder once it was listed or something in it was served, and a glob once a file that it matches was.
func Verify(citations []Citation, served []source.Excerpt) []Citation {
	lines, folders := map[string][]source.LineRange{}, map[string]bool{}
	for _, excerpt := range served {
		lines[excerpt.Path], folders[excerpt.Path] = excerpt.Lines, true
		for dir := source.Parent(excerpt.Path); dir != "" && len(excerpt.Lines) > 0; dir = source.Parent(dir) {
			folders[dir] = true
		}
	}
	verified := append([]Citation{}, citations...)
	for i, c := range verified {
		if c.State != Unread {
			continue
		}
		covered := slices.ContainsFunc(lines[c.Path], func(r source.LineRange) bool {
			return !c.HasLines() || r.Start <= c.StartLine && c.EndLine <= r.End
		})
		matches := func(e source.Excerpt) bool { return len(e.Lines) > 0 && c.Matches(e.Path) }
		if covered || c.Folder && folders[c.Path] || c.Glob && slices.ContainsFunc(served, matches) {
			verified[i].State = Verified
		}
	}
	return verified
}

// Matches reports whether the citation's glob matches a path.
func (c Citation) Matches(path string) bool { return GlobMatches(c.Path, path) }

// GlobMatches reports whether a pattern matches a path. It may start in any folder, as a short name may.
func GlobMatches(pattern, path string) bool { return doublestar.MatchUnvalidated("**/"+pattern, path) }
