package web

import (
	"net/http"
)

type handoffPage struct{ Markdown string }

func showHandoff(v visit) (err error) {
	if v.r.Form.Has("against") { // links to a comparison had this address
		return v.goTo("/plans/%s/change?%s", v.plan.ID, v.r.Form.Encode())
	}
	var page handoffPage
	p, err := v.plan.Get(v.r.Context())
	if err != nil {
		return err
	}
	if page.Markdown, err = v.Handoffs.Linked(v.r.Context(), v.plan, p); err != nil {
		return err
	}
	page.Markdown = v.Handoffs.StalenessNote(v.r.Context(), v.plan) + page.Markdown
	return render(v, http.StatusOK, "handoff", page)
}
