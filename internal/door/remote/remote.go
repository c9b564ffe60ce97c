// Package remote is the commands' side of a running service. It keeps a plan on disk in step with its plan there, through the API alone.
package remote

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"syscall"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/internal/base/inert"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// Service is one that is running, as one account reaches it.
type Service struct {
	*api.ClientWithResponses
	URL string
	// HasKey says that the credential is an API key, and no login.
	HasKey bool
}

// PageOf returns the address of a plan's page.
func (s Service) PageOf(id api.PlanID) string { return s.URL + "/plans/" + id.String() }

// Answer is any of the API's.
type Answer interface {
	Status() string
	StatusCode() int
	GetJSONDefault() *api.Error
}

// Failure describes a call that failed with err, or else with an unexpected status.
func Failure(doing string, answer Answer, err error) error {
	if err != nil {
		return fmt.Errorf("%s: %w", doing, err)
	}
	if failure := answer.GetJSONDefault(); failure != nil && failure.Message != "" { // a proxy's JSON has none
		return fmt.Errorf("%s: %s", doing, failure.Message)
	}
	return fmt.Errorf("%s: %s", doing, answer.Status())
}

// Explain is Failure for the first call of a command, with what the user can do about it.
func (s Service) Explain(ctx context.Context, doing string, answer Answer, err error) error {
	failure := Failure(doing, answer, err)
	switch {
	case errors.Is(err, syscall.ECONNREFUSED):
		return fmt.Errorf("%s: nothing answers at %s. Name the service in GROUNDPLAN_URL, or run `groundplan login URL`", doing, s.URL)
	case err != nil || answer.GetJSONDefault() == nil:
	case answer.StatusCode() == http.StatusUnauthorized && !s.HasKey:
		return fmt.Errorf("%w Run `groundplan login %s` again, or ask the operator whether the account is disabled", failure, s.URL)
	case answer.StatusCode() == http.StatusNotFound && answer.GetJSONDefault().Reason == "":
		return &NoSuchPlanError{fmt.Sprintf("%s %s", failure, s.whatToCheck(ctx))}
	}
	return failure
}

// NoSuchPlanError is the service's answer for a plan that is unknown, or not the account's to know of.
type NoSuchPlanError struct{ message string }

func (e *NoSuchPlanError) Error() string { return e.message }

// whatToCheck is the same whether or not the plan exists, since the service does not say.
func (s Service) whatToCheck(ctx context.Context) string {
	who, subject := "the account", "This login"
	if s.HasKey {
		subject = "The key in GROUNDPLAN_KEY"
	}
	connected := "that account has connected GitHub, under Settings"
	if me, err := s.GetMeWithResponse(ctx); err == nil && me.JSON200 != nil {
		who = fmt.Sprintf("the account %q", inert.Line(me.JSON200.Account.Name))
		if connection := me.JSON200.Connection; connection != nil && (!connection.Connected || connection.NeedsReconnect) {
			connected += " (it has no working connection now)"
		}
	}
	return fmt.Sprintf(`The answer is the same for a plan that is not shared with you.
%s belongs to %s. Check that:
  - the plan is on %s, and is not deleted
  - %s
  - its GitHub user can read the plan's repository
  - the plan is shared with that user by name, or with the repository's readers. "Everyone who can push" leaves out one who cannot`,
		subject, who, s.URL, connected)
}

// Plan returns one, with its document.
func (s Service) Plan(ctx context.Context, id api.PlanID) (api.Plan, error) {
	found, err := s.GetPlanWithResponse(ctx, id)
	if err != nil || found.JSON200 == nil {
		return api.Plan{}, s.Explain(ctx, "get the plan", found, err)
	}
	return found.JSON200.Plan, nil
}

func repositoryOf(p api.Plan) source.Repository {
	return source.Repository{Owner: p.Repository.Owner, Name: p.Repository.Name}
}

func baseOf(p api.Plan) source.BaseRef {
	return source.BaseRef{Branch: p.Base.Branch, Pull: p.Base.Pull}
}

// IsOn reports whether a plan is on the repository OWNER/NAME.
func IsOn(p api.Plan, repository string) bool {
	return strings.EqualFold(repositoryOf(p).String(), repository)
}

// Place says where a plan is pinned.
func Place(p api.Plan) string {
	return fmt.Sprintf("%s · %s @ %s", repositoryOf(p), p.Repository.Branch, source.ObjectID(p.Repository.Commit).Short())
}
