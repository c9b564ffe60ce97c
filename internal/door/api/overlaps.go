package api

import (
	"github.com/labstack/echo/v4"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/overlap"
)

func (s *server) ListOverlaps(c echo.Context, id api.PlanID) error {
	return onPlan(s, c, id, plan.Reading, func(h *plan.Handle) (api.OverlapList, error) {
		p, err := h.GetAuthorized(ctx(c))
		if err != nil {
			return api.OverlapList{}, err
		}
		found, err := overlap.Find(ctx(c), h, p.Changes)
		return api.OverlapList{Overlaps: mapSlice(found.Overlaps, toOverlap), Truncated: found.Truncated}, err
	})
}

func toOverlap(o overlap.Overlap) api.Overlap {
	return api.Overlap{PlanID: o.PlanID, Name: o.Name, Owner: o.Owner, Paths: o.Paths, Reason: o.Reason}
}

func toOmission(o citation.Omission) api.Omission {
	return api.Omission{Path: o.Path, Line: o.Line, Symbol: o.Symbol, Certain: o.Certain, Reason: o.Reason, PlanLine: o.PlanLine}
}
