package check

import (
	"cmp"
	"slices"

	"github.com/groundplan/groundplan/internal/check/change"
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/evidence"
	"github.com/groundplan/groundplan/internal/check/omission"
	"github.com/groundplan/groundplan/internal/check/resolve"
	"github.com/groundplan/groundplan/internal/check/rule"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// Result is all that one check learnt.
type Result struct {
	*rule.Pass
	// fixes has the certain corrections, by subject.
	fixes   map[int]*citation.Target
	isFinal bool
	// own has the citations that the plan's own work has changed, as they were before it, by subject.
	own map[int]citation.Citation
}

// Report returns the report of a plan whose text 0 is its body, and whose others are its assumptions.
func (r Result) Report() citation.Report { return r.report(0, true) }

// ReportOf returns the report of just one of a plan's texts, as for a file of a folder.
func (r Result) ReportOf(text int) citation.Report { return r.report(text, false) }

func (r Result) report(body int, hasOthers bool) citation.Report {
	c := newCollector(body)
	for i, s := range r.Subjects {
		if cited, isCited := r.citationOf(i); isCited && (hasOthers || s.Text == body) {
			c.add(s.Mention, cited, r.Outcomes[i].Finding, r.fixes[i])
		}
	}
	for _, remark := range r.Remarks {
		if !hasOthers && remark.Text != body && remark.Line > 0 {
			continue
		}
		d := c.diagnostic(remark.Rule, remark.Text, remark.Line, remark.Message)
		c.Diagnostics = append(c.Diagnostics, d)
		if d.Severity == citation.Error {
			c.Mistakes = append(c.Mistakes, d)
		}
		if remark.Name != nil {
			c.UnknownNames = append(c.UnknownNames, citation.UnknownName{Name: remark.Name.Name, Line: d.Line, Suggestions: remark.Name.Suggestions})
		}
	}
	for _, planned := range r.Changes {
		if planned.Text == body {
			c.Changes = append(c.Changes, planned)
		}
	}
	for _, left := range r.Omissions {
		if left.At.Text == body {
			left.PlanLine = left.At.Line
		}
		if hasOthers || left.At.Text == body {
			c.Omissions = append(c.Omissions, left.Omission)
		}
	}
	c.OmissionsTruncated = slices.ContainsFunc(r.Cuts, func(cut omission.Cut) bool { return hasOthers || cut.At.Text == body })
	if _, unsought := change.Sought(r.Plan); unsought != nil {
		c.OmissionsTruncated = true
	}
	c.ChangesTruncated = r.ChangesCut != nil
	c.WithoutHistory, c.Final = r.WithoutHistory, r.isFinal
	return c.finish()
}

// Unasked returns the report of a plan for when the commit cannot be had. Form alone decides what is a citation.
func Unasked(plan *claim.Plan) citation.Report {
	c := newCollector(0)
	for _, m := range plan.Mentions {
		if m.Path != "" && !m.Absolute && !m.IsGuess() && resolve.LooksLikePath(m) {
			cited := citation.Citation{Target: citation.At(m.Path, m.Lines), Intent: m.Intent, State: citation.Unchecked, Checked: []citation.Aspect{}}
			c.add(m, cited, nil, nil)
		}
	}
	c.Diagnostics = append(c.Diagnostics, c.diagnostic(rule.Unchecked, 0, 0, "The commit could not be read, so nothing is checked yet."))
	c.Final = false
	return c.finish()
}

// citationOf returns what the subject at an index comes to, unless it is no citation.
func (r Result) citationOf(i int) (c citation.Citation, isCited bool) {
	if own, isOwn := r.own[i]; isOwn {
		return own, true
	}
	s, outcome := r.Subjects[i], r.Outcomes[i]
	finding, facts, standing := outcome.Finding, s.Facts, s.Meant.Standing
	isIdleGuess := s.IsGuess() && (standing != resolve.Present || !s.HasLines() && facts.Code.Verdict == 0)
	if outcome.IsDisowned() || finding == nil && (standing == resolve.Absent || isIdleGuess) {
		return c, false
	}
	c = citation.Citation{Target: facts.Target, Commit: s.Commit, State: citation.Unread, Checked: []citation.Aspect{}}
	c.Intent = r.intentOf(s, finding != nil && finding.Rule.State.IsWrong())
	c.Glob, c.Folder = s.Meant.IsGlob, r.Paths.IsFolder(c.Path)
	if len(s.Alike) > 0 { // all that is known is that some files have the name
		c.Path, c.Glob, c.Folder = s.Path, finding == nil, false
	}
	if source.Composed(c.Path) != source.Composed(s.Path) {
		c.Written = s.Path
	}
	isOfName := facts.Name.Verdict >= evidence.Near || facts.Name.Verdict.IsWrong() && finding != nil && (s.Symbol.Asserted || facts.HasLostName(s.Mention))
	// A citation that holds must not list what was not found.
	counts := func(fact evidence.Fact) bool {
		return !fact.Verdict.IsWrong() || finding != nil && finding.Rule.State.IsWrong()
	}
	isOfCode := facts.Code.Verdict != 0 && counts(facts.Code)
	for aspect, isChecked := range []bool{s.Commit == "", facts.Range != 0, isOfName && counts(facts.Name), isOfCode, s.Commit != ""} {
		if isChecked {
			c.Checked = append(c.Checked, citation.Aspects[aspect])
		}
	}
	if isOfName {
		c.Symbol = s.Symbol.String()
	}
	if standing == resolve.Planned {
		c.State = citation.New
	} else if s.Commit != "" {
		c.State = citation.Verified
	}
	if finding == nil {
		return c, true
	}
	c.Rule, c.State, c.Ignored = finding.Rule.ID, cmp.Or(finding.Rule.State, c.State), finding.IsIgnored
	if finding.IsIgnored && finding.Rule.State != "" {
		c.State = citation.Unchecked
	} else if !finding.IsIgnored {
		c.Problem, c.Found, c.Suggestions, c.TotalLines = c.Label()+" "+finding.Message, finding.Found, finding.Suggestions, facts.TotalLines
	}
	if c.State == citation.Unchecked {
		c.Checked = []citation.Aspect{}
	}
	return c, true
}

// intentOf returns a subject's intent, as far as the tree allows it: what is there is not new, unless the plan says outright that it is.
func (r Result) intentOf(s rule.Subject, isWrong bool) claim.Intent {
	isThere, isFolder := s.Meant.Standing == resolve.Present, r.Paths.IsFolder(s.Meant.Path)
	switch {
	case s.Meant.Standing == resolve.Planned:
		return claim.New
	case s.Intent != claim.New || !isThere && !isWrong || s.Basis == claim.Stated && !isFolder && !s.HasLines() && !s.Meant.IsShort && !s.Meant.IsGlob:
		return s.Intent
	case isThere && !isFolder && s.Form != claim.InBlock && s.Stance == claim.Proposed:
		return claim.Edit
	}
	return claim.Evidence
}

// collector merges the citations that say the same.
type collector struct {
	citation.Report
	body     int
	same     map[sameness]int
	atTarget map[citation.Target]int
	// said has the diagnostics so far, each with its citation.
	said []said
}

type sameness struct {
	citation.Target
	commit, symbol, problem string
}

type said struct {
	citation.Diagnostic
	citation int
}

func newCollector(body int) *collector {
	return &collector{Report: citation.EmptyReport(), body: body, same: map[sameness]int{}, atTarget: map[citation.Target]int{}}
}

func (c *collector) diagnostic(by *rule.Rule, text, line int, message string) citation.Diagnostic {
	if text != c.body && line > 0 {
		return citation.Diagnostic{Rule: by.ID, Severity: by.Severity, Assumption: text, Message: message}
	}
	return citation.Diagnostic{Rule: by.ID, Severity: by.Severity, Line: line, Message: message}
}

func (c *collector) add(m claim.Mention, cited citation.Citation, finding *rule.Finding, fix *citation.Target) {
	if m.Text == c.body {
		cited.Line = m.Line
	}
	key := sameness{Target: cited.Target, commit: cited.Commit, symbol: cited.Symbol}
	if cited.State == citation.Mismatch || m.Gone || cited.Ignored {
		key.problem = cited.Rule + cited.Problem
	}
	index, isKnown := c.same[key]
	// A place that is cited with a name and without is one citation, unless the name is wrong.
	if other, exists := c.atTarget[cited.Target]; !isKnown && exists && key.commit == "" {
		earlier := c.Citations[other]
		isPlain := key.problem == "" && earlier.State != citation.Mismatch && earlier.State == cited.State && !earlier.Ignored
		isTargetOfLabel := key.symbol == "" && m.Form == claim.LinkTarget && earlier.Line == cited.Line
		index, isKnown = other, isPlain && (key.symbol == "" || earlier.Symbol == "") || isTargetOfLabel
	}
	if isKnown {
		absorb(&c.Citations[index], cited)
	} else {
		index, c.Citations = len(c.Citations), append(c.Citations, cited)
		c.atTarget[cited.Target] = index
	}
	if !isKnown || key.symbol != "" {
		c.same[key] = index
	}
	c.Places = append(c.Places, citation.Place{Text: m.Text, Offset: m.Offset(), Citation: index, Fix: fix})
	if cited.Problem != "" {
		c.said = append(c.said, said{c.diagnostic(finding.Rule, m.Text, m.Line, cited.Problem), index})
	}
}

// absorb takes into a citation what another mention of the same place adds.
func absorb(c *citation.Citation, other citation.Citation) {
	if other.State.IsWrong() && !c.State.IsWrong() || c.Problem == "" && other.Problem != "" && c.State == other.State {
		c.State, c.Rule, c.Problem, c.Suggestions, c.Line = other.State, other.Rule, other.Problem, other.Suggestions, other.Line
	}
	if slices.Index(claim.Intents, other.Intent) > slices.Index(claim.Intents, c.Intent) {
		c.Intent = other.Intent
	}
	c.Symbol = cmp.Or(c.Symbol, other.Symbol)
	c.Checked = slices.DeleteFunc(slices.Clone(citation.Aspects), func(aspect citation.Aspect) bool {
		return !slices.Contains(c.Checked, aspect) && !slices.Contains(other.Checked, aspect)
	})
}

// finish keeps an error once for each line that has it, since every one must be mended. Anything less is said once of a citation,
// and not at all of one that is wrong.
func (c *collector) finish() citation.Report {
	remarks, isSaid := c.Diagnostics, map[said]bool{}
	c.Diagnostics = []citation.Diagnostic{}
	for _, s := range c.said {
		once := said{citation.Diagnostic{Rule: s.Rule}, s.citation}
		if s.Severity == citation.Error {
			once.Line, once.Assumption = s.Line, s.Assumption
		}
		if !isSaid[once] && (s.Severity == citation.Error || !c.Citations[s.citation].State.IsWrong()) {
			c.Diagnostics, isSaid[once] = append(c.Diagnostics, s.Diagnostic), true
		}
	}
	c.Diagnostics = append(c.Diagnostics, remarks...)
	byPlace := func(a, b citation.Diagnostic) int { return cmp.Or(a.Assumption-b.Assumption, a.Line-b.Line) }
	slices.SortStableFunc(c.Diagnostics, byPlace)
	slices.SortStableFunc(c.Mistakes, byPlace)
	slices.SortStableFunc(c.Places, citation.ComparePlaces)
	return c.Report
}
