package api

import (
	"github.com/labstack/echo/v4"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/internal/plan"
)

func (s *server) GetSharing(c echo.Context, id api.PlanID) error {
	return onPlan(s, c, id, plan.Reading, func(h *plan.Handle) (api.Sharing, error) {
		shares, err := h.Shares(ctx(c))
		return toSharing(shares), err
	})
}

func (s *server) PutSharing(c echo.Context, id api.PlanID) error {
	return onPlanWith(s, c, id, plan.Sharing, func(h *plan.Handle, request api.SharingRequest) (api.Sharing, error) {
		shares, err := h.SetShares(ctx(c), plan.Shares{
			Reach:  plan.Reach{Audience: plan.Audience(request.Audience), Role: plan.Role(request.Role)},
			People: mapSlice(request.People, func(p api.NamedPerson) plan.Person { return plan.Person{Login: p.Login, Role: plan.Role(p.Role)} }),
		})
		return toSharing(shares), err
	})
}

func (s *server) RequestReview(c echo.Context, id api.PlanID) error {
	return onPlanWith(s, c, id, plan.Sharing, func(h *plan.Handle, request api.ReviewersRequest) (api.Sharing, error) {
		shares, err := h.RequestReview(ctx(c), request.Logins)
		if err != nil {
			return api.Sharing{}, err
		}
		asked := toSharing(shares)
		asked.Warnings = h.WarnOfOutsiders(ctx(c), shares.LoginsAmong(request.Logins))
		return asked, nil
	})
}

func toSharing(shares plan.Shares) api.Sharing {
	return api.Sharing{
		Audience: api.Audience(shares.Audience), Role: api.Role(shares.Role), Public: shares.IsPublic,
		People: mapSlice(shares.People, func(p plan.Person) api.NamedPerson {
			return api.NamedPerson{Login: p.Login, Role: api.Role(p.Role), ReviewRequested: p.Asked}
		}),
	}
}

func (s *server) HandOverPlan(c echo.Context, id api.PlanID) error {
	return onPlanWith(s, c, id, plan.HandingOver, func(h *plan.Handle, request api.HandoverRequest) (api.Handover, error) {
		handed, err := h.HandOver(ctx(c), request.Login)
		return api.Handover{Owner: api.Member{Login: handed.Heir.Login}, PlanIds: handed.Plans}, err
	})
}
