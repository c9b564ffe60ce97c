package api

import (
	"github.com/labstack/echo/v4"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/repo/branch"
	"github.com/groundplan/groundplan/internal/repo/history"
)

func (s *server) ListBases(c echo.Context, params api.ListBasesParams) error {
	offer, err := s.Plans.OfferBases(ctx(c), callerOf(c), params.Repository)
	if err != nil {
		return err
	}
	return answer(c, api.BaseList{
		DefaultBranch: offer.Default, Branches: offer.Branches,
		Pulls: mapSlice(offer.Pulls, func(pull history.PullRequest) api.OpenPull {
			return api.OpenPull{Number: pull.Number, Branch: pull.Label()}
		}),
	})
}

func toChoice(base api.BaseRequest) branch.Choice {
	return branch.Choice{Branch: base.Branch, Pull: base.Pull}
}

func toBase(p plan.Summary) api.PlanBase {
	base := api.PlanBase{Branch: p.Base.Branch, Pull: p.Base.Pull}
	if ended := p.Freshness.Ended; ended.How != "" {
		base.Ended = api.BaseEnding{How: api.BaseEndingHow(ended.How), WentTo: ended.WentTo, Message: ended.Sentence(p.Branch, citation.Code)}
	}
	return base
}
