package review_test

import (
	"testing"

	"github.com/google/uuid"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/review"
	"github.com/groundplan/groundplan/internal/testing/servicetest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func TestAReviewerHearsOnceThatTheTextHasChanged(t *testing.T) {
	p := servicetest.NewPlanning(t, shop)
	grace, linus := p.NewTeammate("grace", p.Repo.Grant), p.NewTeammate("linus", p.Repo.Grant)
	p.Share(plan.Writers, plan.Commenter, "linus")
	p.Save(p.Owner, "- [ ] One")
	p.Judge(grace.Caller, plan.RequestChanges)
	p.Judge(linus.Caller, plan.Approve)
	inboxes := func() []string { return []string{p.Notified(grace.Caller), p.Notified(linus.Caller)} }

	p.Succeed(p.Owner)
	p.Save(p.Owner, "- [x] One")
	testkit.Equal(t, "after a successor and a tick", inboxes(), []string{"", ""})
	p.Save(linus.Caller, "- [x] Two")
	p.Save(p.Owner, "- [x] Three")
	testkit.Equal(t, "after two edits", inboxes(), []string{"revised*", ""})
}

func TestADismissedRequestNoLongerHoldsThePlanBack(t *testing.T) {
	p := servicetest.NewPlanning(t, shop)
	grace, linus := p.NewTeammate("grace", p.Repo.Grant), p.NewTeammate("linus", p.Repo.Grant)
	p.Share(plan.Writers, plan.Editor)
	p.Save(p.Owner, "One")
	latest := func() uuid.UUID {
		reviews, _, err := p.Reviews.List(t.Context(), p.Open(p.Owner, plan.Reading), "")
		p.Must(err)
		return reviews[0].ID
	}
	dismiss := func(by account.Caller, id uuid.UUID) fault.Code {
		_, err := p.Reviews.Dismiss(t.Context(), p.Open(by, plan.Reading), id)
		return servicetest.Code(err)
	}
	p.Judge(grace.Caller, plan.Approve)
	approval := latest()
	testkit.Equal(t, "an approval", dismiss(p.Owner, approval), fault.Conflict)
	p.Judge(grace.Caller, plan.RequestChanges)
	request, ownersAgent := latest(), p.Owner
	ownersAgent.InPerson = false

	testkit.Equal(t, "outcomes", []fault.Code{
		dismiss(linus.Caller, request), dismiss(ownersAgent, request), dismiss(p.Owner, uuid.New()), dismiss(p.Owner, request), dismiss(p.Owner, request),
	}, []fault.Code{fault.Forbidden, fault.Forbidden, fault.NotFound, "", ""})
	testkit.Equal(t, "her earlier approval is not revived", p.Now().Status, plan.StatusInReview)
	testkit.Equal(t, "her inbox", p.Notified(grace.Caller), "dismissed*")
	testkit.Equal(t, "a successor", p.Succeed(p.Owner).Now().Status, plan.StatusDraft)
	p.Judge(linus.Caller, plan.Approve)
	testkit.Equal(t, "with another's approval", p.Now().Status, plan.StatusApproved)
}

func TestAnArchivedPlanTakesNoReview(t *testing.T) {
	p := servicetest.NewPlanning(t, shop)
	p.Save(p.Owner, "One")
	_, err := p.Open(p.Owner, plan.Writing).Archive(t.Context(), true)
	p.Must(err)
	_, err = p.Reviews.Submit(t.Context(), p.Open(p.Owner, plan.Reviewing), review.Input{Verdict: plan.Approve, Revision: 1})
	testkit.Equal(t, "outcome", servicetest.Code(err), fault.Conflict)
}

func TestOnlyThoseKnownToBeOutsideAreWarnedOf(t *testing.T) {
	p := servicetest.NewPlanning(t, shop)
	p.NewTeammate("writer", p.Repo.Grant)
	reader := p.NewTeammate("reader", p.Repo.GrantRead)
	p.NewTeammate("stranger", nil)
	everyone := []string{"ada", "writer", "reader", "stranger", "nobody"}
	warnings := func(by account.Caller) []string {
		return p.Open(by, plan.Reading).WarnOfOutsiders(t.Context(), everyone)
	}
	notShared := func(login string) string {
		return login + " will not hear of this, because the plan is not shared with them."
	}
	const cannotRead = "stranger will not hear of this until GitHub lets them read acme/shop."

	p.Share(plan.Private, plan.Viewer, "writer", "stranger")
	testkit.Equal(t, "private", warnings(p.Owner), []string{notShared("reader"), cannotRead, notShared("nobody")})
	p.Share(plan.Writers, plan.Commenter)
	testkit.Equal(t, "for writers", warnings(p.Owner), []string{notShared("reader"), cannotRead})
	p.Share(plan.Readers, plan.Commenter)
	testkit.Equal(t, "for readers", warnings(p.Owner), []string{cannotRead})
	testkit.Equal(t, "to someone whom GitHub does not tell", len(warnings(reader.Caller)), 0)
	p.Repo.SetInternal()
	p.Share(plan.Private, plan.Viewer, "writer", "reader", "stranger")
	testkit.Equal(t, "in an enterprise", warnings(p.Owner), []string{notShared("nobody")})
}
