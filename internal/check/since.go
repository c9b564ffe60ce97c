package check

import (
	"context"
	"maps"
	"slices"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/rule"
	"github.com/groundplan/groundplan/internal/check/verify"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// HasFindings reports whether any rule has spoken.
func (r Result) HasFindings() bool {
	return len(r.Remarks) > 0 || slices.ContainsFunc(r.Outcomes, func(o rule.Outcome) bool { return o.Finding != nil })
}

// Since returns today's result in the light of that at the commit which the plan was written against. What held then, and does not
// today, is no mistake of the plan's: it is the plan's own progress if the work since explains it, and otherwise drift.
func (r Result) Since(
	ctx context.Context, then Result, commit source.ObjectID, verifier verify.Verifier, plan verify.Plan, since verify.Work,
) (Result, error) {
	var changed []int
	var places []citation.Citation
	for i, outcome := range r.Outcomes {
		if held, isCited := then.citationOf(i); outcome.Finding != nil && !outcome.Finding.IsIgnored && isCited && !held.State.IsWrong() &&
			held.Rule != outcome.Finding.Rule.ID && held.State != citation.Unchecked {
			changed, places = append(changed, i), append(places, held)
		}
	}
	progress, err := verifier.Progress(ctx, plan, since, places)
	if err != nil {
		return r, err
	}
	pass := *r.Pass
	r.Pass, r.Changes, r.fixes, r.own = &pass, then.Changes, maps.Clone(r.fixes), map[int]citation.Citation{}
	r.Outcomes = slices.Clone(r.Outcomes)
	for n, i := range changed {
		switch finding := *r.Outcomes[i].Finding; {
		case progress.Own[n].Move:
			places[n].State, places[n].Problem, places[n].Rule = citation.Own, "", ""
			r.own[i], r.Outcomes[i].Finding = places[n], nil
			delete(r.fixes, i)
		case finding.Rule.Severity == citation.Error:
			r.Outcomes[i].Finding = rule.AsDrift(finding, commit)
		}
	}
	wasUnknown := map[string]bool{}
	for _, remark := range then.Remarks {
		if remark.Name != nil {
			wasUnknown[remark.Name.Name] = true
		}
	}
	r.Remarks = slices.DeleteFunc(slices.Clone(r.Remarks), func(remark rule.Remark) bool {
		return remark.Name != nil && !wasUnknown[remark.Name.Name] && progress.Lost[remark.Name.Name]
	})
	return r, nil
}
