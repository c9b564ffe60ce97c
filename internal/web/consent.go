package web

import (
	"net/http"
	"net/url"

	"github.com/google/uuid"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/fault"
	"github.com/groundplan/groundplan/internal/oauth"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/signin"
)

type signInPage struct {
	// GitHub starts signing in. It is "" if the service has no GitHub app.
	GitHub string
}

type consentPage struct {
	oauth.Request
	Account string
	// Publisher is the host of a client's metadata document, which unlike its name cannot be made up.
	Publisher string
	Plans     []plan.Summary
}

// authorize asks for consent every time. Nothing is fetched or redirected for a browser that is not signed in.
func (s *server) authorize(w http.ResponseWriter, r *http.Request) error {
	caller, err := s.Gate.Session(r)
	if fault.Is(err, fault.InvalidToken) {
		var page signInPage
		if s.SignIn.Enabled {
			page.GitHub = signin.StartPath + "?returnTo=" + url.QueryEscape(r.URL.RequestURI())
		}
		return render(s, w, http.StatusOK, "signin", page)
	}
	if err != nil {
		return err
	}
	request, err := s.OAuth.ParseRequest(r.Context(), r.URL.Query())
	if err != nil {
		return err
	}
	onward := request.Refusal
	if onward == "" && r.Method != http.MethodPost {
		page := consentPage{Request: request, Account: caller.Actor.Name}
		if document, err := url.Parse(request.Client.ID); err == nil {
			page.Publisher = document.Host
		}
		if page.Plans, _, err = s.Plans.List(r.Context(), caller, ""); err != nil {
			return err
		}
		return render(s, w, http.StatusOK, "consent", page)
	}
	if onward == "" {
		if onward, err = s.decide(r, caller, request); err != nil {
			return err
		}
	}
	return s.Gate.Arrive(w, r, signin.Arrival{Location: onward})
}

func (s *server) decide(r *http.Request, caller account.Caller, request oauth.Request) (string, error) {
	if r.PostFormValue("decision") != "approve" {
		return request.Denial(), nil
	}
	consent := oauth.Consent{Write: r.PostForm.Get("access") == "read-write"}
	// A ticked plan narrows the grant even if the choice above it was left at "all".
	if r.PostForm.Get("plans") != "all" || r.PostForm.Has("plan") {
		consent.Plans = []plan.ID{}
		for _, text := range r.PostForm["plan"] {
			id, err := uuid.Parse(text)
			if err != nil {
				return "", plan.ErrNotFound
			}
			consent.Plans = append(consent.Plans, id)
		}
	}
	return s.OAuth.Approve(r.Context(), caller, request, consent)
}
