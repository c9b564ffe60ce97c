package check

import (
	"context"
	"maps"
	"slices"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/rule"
	"github.com/groundplan/groundplan/internal/check/verify"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// History is what has happened since the commit that a plan was written against.
type History struct {
	Commit source.ObjectID
	// Then is the result of the same claims at that commit, and Plan what they promise there.
	Then Result
	Plan verify.Plan
	// Work leads from there to today.
	Work     verify.Work
	Verifier verify.Verifier
	// WasWritten reports whether the plan had a mention from the start. Lines that were cited later may be of a later commit.
	WasWritten func(claim.Mention) bool
}

// With returns today's result in the light of a history. What held at first, and does not today, is no mistake of the plan's: it is the
// plan's own progress if its work explains it, and otherwise drift.
func (r Result) With(ctx context.Context, history History) (Result, error) {
	var subjects []int
	var places []citation.Citation
	for i, outcome := range r.Outcomes {
		held, isCited := history.Then.citationOf(i)
		isNewFinding := outcome.Finding != nil && !outcome.Finding.IsIgnored && held.Rule != outcome.Finding.Rule.ID
		if isCited && !held.State.IsWrong() && held.State != citation.Unchecked && (isNewFinding || outcome.Finding == nil && held.HasLines()) {
			subjects, places = append(subjects, i), append(places, held)
		}
	}
	progress, err := history.Verifier.Progress(ctx, history.Plan, history.Work, places)
	if err != nil {
		return r, err
	}
	r.Pass, r.fixes, r.own = new(*r.Pass), maps.Clone(r.fixes), map[int]citation.Citation{}
	r.Outcomes, r.Changes = slices.Clone(r.Outcomes), history.Then.Changes
	for n, i := range subjects {
		finding, fate, s := r.Outcomes[i].Finding, progress.Fates[n], r.Subjects[i]
		switch {
		case finding == nil:
			isDrift := fate.OthersEdited || fate.OthersMoved && !fate.OwnEdited && places[n].Symbol == "" && s.Quote == nil
			if isDrift && !s.IsGuess() && history.WasWritten(s.Mention) {
				r.Outcomes[i].Finding = r.DriftOf(s, fate.OthersEdited, history.Commit)
			}
		case fate.IsOwn && (fate.OwnEdited || !fate.OthersMoved):
			places[n].State, places[n].Problem, places[n].Rule = citation.Own, "", ""
			r.own[i], r.Outcomes[i].Finding = places[n], nil
			delete(r.fixes, i)
		case finding.Rule.Severity != citation.Note:
			r.Outcomes[i].Finding = rule.AsDrift(*finding, history.Commit)
		}
	}
	r.Remarks = withoutLostNames(r.Remarks, history.Then.Remarks, progress.Lost)
	r.KeepWhatStands(history.Then.Pass, history.Work.Files)
	return r, nil
}

// withoutLostNames drops the remarks on names that were there at first, and that the plan's own work has taken out.
func withoutLostNames(today, then []rule.Remark, lost map[string]bool) []rule.Remark {
	wasUnknown := map[string]bool{}
	for _, remark := range then {
		if remark.Name != nil {
			wasUnknown[remark.Name.Name] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(today), func(remark rule.Remark) bool {
		return remark.Name != nil && !wasUnknown[remark.Name.Name] && lost[remark.Name.Name]
	})
}
