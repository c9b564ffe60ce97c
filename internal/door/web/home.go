package web

import (
	"net/http"
	"net/url"

	"github.com/groundplan/groundplan/internal/account/connection"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/repo/branch"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// connecting is what the form that connects GitHub needs.
type connecting struct {
	Connection connection.Status
	HasApp     bool
	// Plan is the id of the one to go to once connected, if any.
	Plan string
}

func (v visit) connecting() (connecting, error) {
	status, err := v.Connections.Status(v.r.Context(), v.caller)
	return connecting{Connection: status, HasApp: v.SignIn.Enabled, Plan: v.text("plan")}, err
}

type homePage struct {
	connecting
	Filter   plan.Filter
	Statuses []plan.Status
	Plans    []plan.Summary
	// ListProblem says why there is no list.
	ListProblem string
	Paging      paging
	// Query is that of the page, to which a change of one of its plans comes back.
	Query                           string
	Name, Repository, Base, Problem string
}

func home(v visit) error { return showHome(v, homePage{}) }

func showHome(v visit, page homePage) (err error) {
	if page.connecting, err = v.connecting(); err != nil {
		return err
	}
	asked := v.r.URL.Query() // not the form's fields, which have a repository of their own
	page.Statuses, page.Filter = plan.Statuses(), plan.Filter{
		View: plan.View(asked.Get("view")), Search: asked.Get("q"), Repository: asked.Get("repository"), Status: plan.Status(asked.Get("status")),
	}
	plans, next, err := v.Plans.List(v.r.Context(), v.caller, page.Filter, v.text("cursor"))
	if err != nil {
		v, page.ListProblem = v.problem(err)
	}
	page.Plans, page.Paging, page.Query = plans, v.paging(next), asked.Encode()
	return render(v, http.StatusOK, "home", page)
}

// backToList leads to the page of the list that a form was on.
func (v visit) backToList() error {
	if query, _ := url.ParseQuery(v.text("list")); len(query) > 0 {
		return v.goTo("/?%s", query.Encode())
	}
	return v.goTo("/")
}

func startPlan(v visit) error {
	var started plan.Plan
	repository, err := source.ParseRepository(v.text("repository"))
	if err == nil {
		started, err = v.Plans.Start(v.r.Context(), v.caller, plan.Start{
			Name: v.text("name"), Owner: repository.Owner, Repository: repository.Name, IdempotencyKey: v.caller.Origin(),
			Base: branch.Choice{Branch: v.text("branch"), Address: source.Address(v.text("repository"))},
		})
	}
	if err != nil {
		v, problem := v.problem(err)
		return showHome(v, homePage{Name: v.text("name"), Repository: v.text("repository"), Base: v.text("branch"), Problem: problem})
	}
	return v.goTo("/plans/%s", started.ID)
}
