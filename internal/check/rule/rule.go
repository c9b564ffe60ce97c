// Package rule has the checker's rules, one in each file, and the one table of reasons for which they keep quiet. A rule returns
// findings and changes nothing. docs/rules.md is generated from this package.
package rule

//go:generate go run ./page ../../../docs/rules.md

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check/doc"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/evidence"
	"github.com/groundplan/groundplan/internal/check/resolve"
)

// Rule is one thing that can be wrong with a plan.
type Rule struct {
	ID       string
	Severity citation.Severity
	// State is the one that it gives a citation. Without one the citation keeps its own.
	State citation.State
	// Doc is Markdown. Its first sentence says what is wrong.
	Doc string
	// Seeks returns the words that Run will ask Pass.Code for, so that one search serves all rules. It may be nil.
	Seeks func(*Pass) []string
	Run   func(*Pass)
}

// Summary returns the first sentence of the rule's Doc.
func (r *Rule) Summary() string { return strings.TrimSpace(strings.SplitAfter(r.Doc, ". ")[0]) }

// All returns the rules in the order in which they run. Of each mention only the first that speaks is heard.
func All() []*Rule { return slices.Concat(ofCitations(), ofChanges()) }

// ofChanges are the rules that need to know what the plan will do, which is read from what the others make of its citations.
func ofChanges() []*Rule {
	return []*Rule{
		noTarget, unknownTests, wrongValue, wrongVersion, wrongKey, badImport, badCall, stepOrder, otherUsers, Breaks, cutShort, goesWith,
	}
}

func ofCitations() []*Rule {
	return []*Rule{
		Unchecked, language, missing, unmarked, exists, newFolder, ambiguous, outOfRange, mismatch, signatureMismatch, quoteMismatch,
		unconfirmed, nearly, Drift, unknownName, partialClone, BadIgnore,
	}
}

// Subject is a mention, with what it means in the tree and what its file says of it.
type Subject struct {
	claim.Mention
	Meant resolve.Place
	Facts evidence.Facts
	// Alike are the files that fit equally well, if nothing settles which one is meant.
	Alike []string
	// Submodule is the submodule or link that the path is in or, if IsSubmoduleGuessed, may be in.
	Submodule          string
	IsSubmoduleGuessed bool
}

// Finding is what a rule says of a subject.
type Finding struct {
	Rule *Rule
	// Message follows the citation's name in a sentence.
	Message     string
	Suggestions []string
	// Found is where the thing is instead. Fix is a correction, if no other can be meant.
	Found, Fix *citation.Target
	// IsIgnored says that a comment in the plan silences the rule there.
	IsIgnored bool
}

// Outcome is what the rules made of a subject.
type Outcome struct {
	Finding *Finding
	// Quiet says which rules kept quiet before that, and why.
	Quiet []Quiet
}

// Quiet is a rule that would have spoken but for a reason.
type Quiet struct {
	Rule   *Rule
	Reason *Reason
}

// IsDisowned reports whether the subject turned out to be no citation of this repository.
func (o Outcome) IsDisowned() bool { return len(o.Quiet) > 0 && o.Quiet[len(o.Quiet)-1].Reason.Disowns }

// Remark is what a rule says of a line, where no citation is its subject.
type Remark struct {
	Rule       *Rule
	Text, Line int
	Message    string
	// Name is set for an unknown one.
	Name *citation.UnknownName
}

// Pass is what a rule is given: one plan, and one tree.
type Pass struct {
	Plan     *claim.Plan
	Paths    *resolve.Resolver
	Subjects []Subject
	// Nowhere has the plan's names that no file has, each with the words that may be meant.
	Nowhere map[string][]string
	// Unfetched is how many files a partial clone lacks, if that kept the check from something.
	Unfetched int
	// HasSubmodules says that some of the code is in repositories that are not searched.
	HasSubmodules bool

	// Outcomes has one for each subject.
	Outcomes []Outcome
	Remarks  []Remark

	Outlook

	rule     *Rule
	known    []string // the ids of all rules
	silences silences
	// absent is how many of the plan's paths are not there, and strangers how many of those are in no folder that is.
	absent, strangers int
	// isReadOften has the names of the absent files of which several ranges are cited.
	isReadOften map[string]bool
	// firstDeleted has, by path, the first subject that deletes it.
	firstDeleted map[string]*Subject
}

// Run runs the rules of citations.
func (p *Pass) Run() {
	p.Outcomes, p.silences = make([]Outcome, len(p.Subjects)), silencesOf(p.Plan)
	p.survey()
	for _, rule := range All() {
		p.known = append(p.known, rule.ID)
	}
	for _, p.rule = range ofCitations() {
		p.rule.Run(p)
	}
}

// Where yields the subjects that meet a condition, unless a rule has spoken of them or the present one has a reason to keep quiet.
// What the rule says of each goes into the finding.
func (p *Pass) Where(isMet func(*Subject) bool) iter.Seq2[*Subject, *Finding] {
	return func(yield func(*Subject, *Finding) bool) {
		for i := range p.Subjects {
			s, outcome := &p.Subjects[i], &p.Outcomes[i]
			if outcome.Finding != nil || outcome.IsDisowned() || !isMet(s) {
				continue
			}
			if reason := p.reasonFor(s); reason != nil {
				outcome.Quiet = append(outcome.Quiet, Quiet{p.rule, reason})
				continue
			}
			isIgnored := p.isSilenced(s.Text, s.Place.Start) || s.Quote != nil && p.isSilenced(s.Text, s.Quote.At)
			outcome.Finding = &Finding{Rule: p.rule, IsIgnored: isIgnored}
			if !yield(s, outcome.Finding) {
				return
			}
		}
	}
}

// Say gives a finding its message.
func (f *Finding) Say(format string, args ...any) { f.Message += fmt.Sprintf(format, args...) }

// Remark says something of a line.
func (p *Pass) Remark(remark Remark) {
	remark.Rule = p.rule
	p.Remarks = append(p.Remarks, remark)
}

// silences has the blocks in which each rule is silenced, in order and without overlaps.
type silences map[silenced][]doc.Span

type silenced struct {
	rule string
	text int
}

func silencesOf(plan *claim.Plan) silences {
	all := silences{}
	for _, silence := range plan.Silences {
		for _, rule := range silence.Rules {
			key := silenced{rule, silence.Text}
			if blocks := all[key]; len(blocks) == 0 || !blocks[len(blocks)-1].Holds(silence.Block) {
				all[key] = append(blocks, silence.Block)
			}
		}
	}
	return all
}

func (p *Pass) isSilenced(text, offset int) bool { return p.silences.has(p.rule.ID, text, offset) }

func (s silences) has(rule string, text, offset int) bool {
	blocks := s[silenced{rule, text}]
	at, _ := slices.BinarySearchFunc(blocks, offset, func(block doc.Span, offset int) int { return block.End - 1 - offset })
	return at < len(blocks) && blocks[at].Start <= offset
}
