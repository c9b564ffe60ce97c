package web

import (
	"net/http"

	"github.com/groundplan/groundplan/internal/plan"
)

type handoverPage struct {
	// People are suggested. Anyone else can be typed.
	People         []plan.Person
	Login, Problem string
}

func showHandover(v visit) error { return v.renderHandover(handoverPage{}) }

func (v visit) renderHandover(page handoverPage) error {
	if err := v.plan.Require(plan.HandingOver); err != nil {
		return err
	}
	shares, err := v.plan.Shares(v.r.Context())
	if err != nil {
		return err
	}
	page.People = shares.People
	return render(v, http.StatusOK, "handover", page)
}

func handOver(v visit) error {
	if _, err := v.plan.HandOver(v.r.Context(), v.text("login")); err != nil {
		v, problem := v.problem(err)
		return v.renderHandover(handoverPage{Login: v.text("login"), Problem: problem})
	}
	return v.goTo("/plans/%s", v.plan.ID)
}
