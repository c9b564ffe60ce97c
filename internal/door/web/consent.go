package web

import (
	"net/http"
	"net/url"
	"slices"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/account/oauth"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/repo/source"
)

type consentPage struct {
	oauth.Request
	Account string
	// Publisher is the host of a client's metadata document, which unlike its name cannot be made up.
	Publisher string
	choices
	Problem string
}

// choices are the plans that a consent offers.
type choices struct {
	// Ticked come first, and are not among Plans.
	Ticked, Plans []plan.Summary
	HasMore       bool
}

// authorize asks for consent every time. Nothing is fetched or redirected for a browser that is not signed in.
func authorize(v visit) error {
	request, err := v.OAuth.ParseRequest(v.r.Context(), v.r.URL.Query())
	switch {
	case err != nil:
		return err
	case request.Refusal != "":
		return v.goTo("%s", request.Refusal)
	case v.r.Method != http.MethodPost:
		return askConsent(v, consentPage{Request: request})
	}
	onward, err := decide(v, request)
	if fault.Is(err, fault.InvalidRequest) {
		v, problem := v.problem(err)
		return askConsent(v, consentPage{Request: request, Problem: problem})
	} else if err != nil {
		return err
	}
	return v.goTo("%s", onward)
}

func askConsent(v visit, page consentPage) (err error) {
	page.Account = v.caller.Actor.Name
	if document, err := url.Parse(page.Client.ID); err == nil {
		page.Publisher = document.Host
	}
	if page.choices, err = v.choices(""); err != nil {
		return err
	}
	if ticked := v.tickedPlans(); len(ticked) > 0 {
		page.Ticked, err = v.plansAmong(ticked)
		page.Plans = slices.DeleteFunc(page.Plans, func(p plan.Summary) bool { return slices.Contains(ticked, p.ID) })
	}
	if err != nil {
		return err
	}
	if page.Problem != "" {
		return render(v, http.StatusBadRequest, "consent", page)
	}
	return render(v, http.StatusOK, "consent", page)
}

func (v visit) choices(search string) (choices, error) {
	plans, next, err := v.openablePlans(v.caller, search, "")
	return choices{Plans: plans, HasMore: next != ""}, err
}

// openablePlans lists one's own and shared plans, or only one's own while GitHub is down.
func (v visit) openablePlans(caller account.Caller, search, cursor string) ([]plan.Summary, string, error) {
	page, err := v.Plans.List(v.r.Context(), caller, plan.Filter{View: plan.AllPlans, Search: search, SearchesRepository: true}, cursor)
	if source.FromGitHub(err) {
		page, err = v.Plans.List(v.r.Context(), caller, plan.Filter{Search: search, SearchesRepository: true}, cursor)
	}
	return page.Plans, page.Next, err
}

// plansAmong returns those of some plans that the visitor can open.
func (v visit) plansAmong(ids []plan.ID) (found []plan.Summary, err error) {
	caller := v.caller
	caller.Plans = ids
	for cursor := ""; ; {
		var plans []plan.Summary
		plans, cursor, err = v.openablePlans(caller, "", cursor)
		if found = append(found, plans...); err != nil || cursor == "" {
			return found, err
		}
	}
}

// choicesPart answers the consent's search.
func choicesPart(v visit) error {
	found, err := v.choices(v.text("q"))
	if err != nil {
		return err
	}
	return renderPart(v, http.StatusOK, "consent", "choices", found)
}

func (v visit) tickedPlans() []plan.ID {
	ticked := []plan.ID{}
	for _, text := range v.r.PostForm["plan"] {
		ticked = append(ticked, parseID(text))
	}
	return ticked
}

func decide(v visit, request oauth.Request) (string, error) {
	form := v.r.PostForm
	if form.Get("decision") != "approve" {
		return request.Denial(), nil
	}
	consent := oauth.Consent{Write: form.Get("access") == "read-write", Shared: form.Get("shared") == "on"}
	if form.Get("plans") != "all" {
		if consent.Plans = v.tickedPlans(); len(consent.Plans) == 0 {
			return "", fault.Invalid("plan", "Tick at least one plan, or choose all of them.")
		}
	}
	return v.OAuth.Approve(v.r.Context(), v.caller, request, consent)
}
