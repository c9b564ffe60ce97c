package web

import (
	"net/http"
)

type handoffPage struct {
	Markdown  string
	Unchecked *uncheckedView
}

func showHandoff(v visit) error {
	p, err := v.plan.Get(v.r.Context())
	if err != nil {
		return err
	}
	page := handoffPage{Unchecked: v.unchecked(p)}
	if page.Markdown, err = v.Handoffs.Linked(v.r.Context(), v.plan, p); err != nil {
		return err
	}
	page.Markdown = v.Handoffs.StalenessNote(v.r.Context(), v.plan) + page.Markdown
	return render(v, http.StatusOK, "handoff", page)
}
