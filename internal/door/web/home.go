package web

import (
	"net/http"
	"net/url"
	"strings"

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

// IsConnected reports whether GitHub can be read.
func (c connecting) IsConnected() bool { return c.Connection.Connected && !c.Connection.NeedsReconnect }

type homePage struct {
	connecting
	// Filter is as the address gives it. Without a status, the page leaves archived plans out.
	Filter   plan.Filter
	Statuses []plan.Status
	Plans    []plan.Listed
	// HasOnlyArchived says that the list is empty because those are left out.
	HasOnlyArchived bool
	IsTruncated     bool
	// ListProblem says why there is no list.
	ListProblem string
	Paging      paging
	// Query is that of the page, to which a change of one of its plans comes back.
	Query                           string
	Name, Repository, Base, Problem string
}

// tabLink is one of some links, of which one is to the page itself.
type tabLink struct {
	Label, Address string
	IsCurrent      bool
}

// Views lead to each one's whole list.
func (page homePage) Views() []tabLink {
	view := page.Filter.View
	return []tabLink{
		{"Mine", "/", view == "" || view == plan.Mine},
		{"Shared with me", "/?view=shared", view == plan.SharedWithMe},
		{"To review", "/?view=to-review", view == plan.ToReview},
		{"All", "/?view=all", view == plan.AllPlans},
	}
}

// Shelves lead to the same list of the plans that are in use, and of the archived ones. No archived plan awaits a review.
func (page homePage) Shelves() []tabLink {
	if page.Filter.View == plan.ToReview {
		return nil
	}
	isArchive := page.Filter.Status == plan.StatusArchived
	return []tabLink{{"Active", page.WithStatus(""), !isArchive}, {"Archived", page.WithStatus(plan.StatusArchived), isArchive}}
}

// WithStatus returns the address of the same list for another status.
func (page homePage) WithStatus(status plan.Status) string {
	query, f := url.Values{}, page.Filter
	for name, value := range map[string]string{"view": string(f.View), "q": f.Search, "repository": f.Repository, "status": string(status)} {
		if value != "" {
			query.Set(name, value)
		}
	}
	return strings.TrimSuffix("/?"+query.Encode(), "?")
}

// OffersStart reports whether the form that starts a plan is shown unfolded.
func (page homePage) OffersStart() bool {
	return page.Problem != "" || len(page.Plans) == 0 && !page.Filter.IsNarrowed()
}

// WhyEmpty is said in the place of a list without plans.
func (page homePage) WhyEmpty() string {
	f := page.Filter
	switch {
	case page.HasOnlyArchived && (f.Search != "" || f.Repository != ""):
		return "Only archived plans match."
	case page.HasOnlyArchived:
		return "All of these plans are archived."
	case f.Status == plan.StatusArchived && f.Search == "" && f.Repository == "":
		return "No plan here is archived."
	case f.Search != "" || f.Repository != "" || f.Status != "":
		return "No plan matches."
	case f.View == plan.SharedWithMe:
		return "Nothing is shared with you yet."
	case f.View == plan.ToReview:
		return "No plan awaits your review."
	case page.Paging.Back != "":
		return "There are no older plans."
	}
	return "No plans yet. Each one that you start is pinned to today's commit of its repository."
}

func home(v visit) error { return showHome(v, homePage{}) }

func showHome(v visit, page homePage) (err error) {
	if page.connecting, err = v.connecting(); err != nil {
		return err
	}
	asked := v.r.URL.Query() // not the form's fields, which have a repository of their own
	page.Statuses, page.Query, page.Filter = plan.Statuses(), asked.Encode(), plan.Filter{
		View: plan.View(asked.Get("view")), Search: asked.Get("q"), Repository: asked.Get("repository"), Status: plan.Status(asked.Get("status")),
	}
	if err := page.list(v); err != nil {
		v, page.ListProblem = v.problem(err)
	}
	return render(v, http.StatusOK, "home", page)
}

func (page *homePage) list(v visit) error {
	filter, cursor := page.Filter, v.text("cursor")
	filter.WithoutArchived, filter.SearchesRepository = filter.Status == "", true
	listed, err := v.Plans.ListWithRelatives(v.r.Context(), v.caller, filter, cursor)
	page.Plans, page.Paging, page.IsTruncated = listed.Plans, v.paging(listed.Next), listed.Truncated
	if err != nil || len(page.Plans) > 0 || !filter.WithoutArchived || cursor != "" || filter.View == plan.ToReview {
		return err
	}
	filter.WithoutArchived = false
	archived, err := v.Plans.List(v.r.Context(), v.caller, filter, "")
	page.HasOnlyArchived = len(archived.Plans) > 0
	return err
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
