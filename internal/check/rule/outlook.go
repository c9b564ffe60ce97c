package rule

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/groundplan/groundplan/internal/check/change"
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/omission"
	"github.com/groundplan/groundplan/internal/check/setting"
	"github.com/groundplan/groundplan/internal/check/uses"
	"github.com/groundplan/groundplan/internal/repo/gitdata"
	"github.com/groundplan/groundplan/internal/repo/past"
)

// Outlook is what the rules of changes are given, beside all that the rules of citations are.
type Outlook struct {
	// Changes are what the plan will do, in all of its texts.
	Changes    []change.Planned
	ChangesCut *change.Cut
	Code       *uses.Finder
	// Text returns a file as it may be shown, or "", and Load reads several for it at once. Past returns the commit's history, or nil.
	Load func(paths ...string)
	Text func(path string) string
	Past func() past.Log

	// Omissions are those that no comment silences, and Cuts says of which changes there may be more.
	Omissions      []omission.Omission
	Cuts           []omission.Cut
	WithoutHistory bool

	// meant has the path that each mention means, by its text and offset.
	meant  map[[2]int]string
	search *omission.Search
	// The rest is worked out when a rule first asks for it.
	wholeText func() string
	needed    []need
	borrowed  []borrowing
	unchecked []pastLimit
	skipped   []skippedClaim
	keys      map[string][]setting.Key
}

// RunOnChanges runs the rules of changes.
func (p *Pass) RunOnChanges(outlook Outlook) {
	p.Outlook = outlook
	p.meant, p.keys = map[[2]int]string{}, map[string][]setting.Key{}
	for _, s := range p.Subjects {
		if !s.IsGuess() && s.Commit == "" {
			p.meant[[2]int{s.Text, s.Place.Start}] = cmp.Or(s.Facts.Path, s.Meant.Path)
		}
	}
	p.wholeText = sync.OnceValue(func() string { return strings.Join(slices.Collect(maps.Values(p.Plan.Sources)), "\n") })
	p.search = omission.NewSearch(omission.NewPlan(p.Plan, p.Changes, p.meant), p.Paths.Tree, p.Code)
	var words []string
	for _, rule := range ofChanges() {
		if rule.Seeks != nil {
			words = append(words, rule.Seeks(p)...)
		}
	}
	p.Code.Seek(words...)
	for _, p.rule = range ofChanges() {
		p.rule.Run(p)
	}
}

// sayAt says something of a place in the plan, and reports whether no comment silences that.
func (p *Pass) sayAt(at claim.At, format string, args ...any) bool {
	if p.isSilenced(at.Text, at.Offset) {
		return false
	}
	p.Remark(Remark{Text: at.Text, Line: at.Line, Message: fmt.Sprintf(format, args...)})
	return true
}

// leftOut says that the plan does not account for a file.
func (p *Pass) leftOut(left omission.Omission) {
	if p.sayAt(left.At, "%s", left.Sentence()) {
		p.Omissions = append(p.Omissions, left)
	}
}

// filesAt returns the paths that some mentions of one text mean.
func (p *Pass) filesAt(text int, offsets []int) []string { return p.search.FilesAt(text, offsets) }

// isSaid reports whether a rule has spoken of a line.
func (p *Pass) isSaid(at claim.At) bool {
	return slices.ContainsFunc(p.Remarks, func(r Remark) bool {
		return r.Text == at.Text && r.Line == at.Line && r.Rule.Severity == citation.Error
	})
}

// KeepWhatStands is for a plan whose work may have begun. It drops the errors of the rules of changes that were none when the plan was
// written, and the hints at files that have changed since, or that were no hints then.
func (p *Pass) KeepWhatStands(then *Pass, changed []gitdata.Change) {
	type said struct {
		rule       *Rule
		text, line int
	}
	wasSaid, wasLikely, isDropped := map[said]bool{}, map[string]bool{}, map[string]bool{}
	for _, remark := range then.Remarks {
		wasSaid[said{remark.Rule, remark.Text, remark.Line}] = true
	}
	for _, left := range then.Omissions {
		wasLikely[left.Path] = true
	}
	for _, file := range changed {
		delete(wasLikely, file.Path())
	}
	p.Omissions = slices.DeleteFunc(slices.Clone(p.Omissions), func(left omission.Omission) bool {
		isDropped[left.Sentence()] = !left.Certain && !wasLikely[left.Path]
		return isDropped[left.Sentence()]
	})
	p.Remarks = slices.DeleteFunc(slices.Clone(p.Remarks), func(r Remark) bool {
		return isDropped[r.Message] || r.Rule.Severity == citation.Error && !wasSaid[said{r.Rule, r.Text, r.Line}]
	})
}
