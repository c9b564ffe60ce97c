package review_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/review"
	"github.com/groundplan/groundplan/internal/testing/servicetest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func TestAReviewIsOfTheRevisionUnderTheLock(t *testing.T) {
	p := servicetest.NewPlanning(t, shop)
	h := p.Open(p.Owner, plan.Reviewing) // before the saves, so that the handle's row is old
	submit := func(revision int, key string) (review.Review, error) {
		return p.Reviews.Submit(t.Context(), h, review.Input{Verdict: plan.Approve, Revision: revision, IdempotencyKey: key})
	}
	_, err := submit(0, "")
	testkit.Contains(t, fmt.Sprint(err), "nothing to review")
	p.Save(p.Owner, "One")
	first, err := submit(1, "k")
	p.Must(err)
	p.Save(p.Owner, "Two")

	_, err = submit(1, "")
	stale, _ := errors.AsType[*plan.StaleError](err)
	testkit.Equal(t, "the revision that a late one is told of", stale.Current, 2)
	testkit.Contains(t, err.Error(), "review that revision")
	again, err := submit(1, "k")
	p.Must(err)
	testkit.Equal(t, "a repeat after the save", again, first)
	testkit.Equal(t, "the plan", p.Now().State, plan.State{Status: plan.StatusDraft, Approval: plan.Unapproved, ApprovedRevision: 1})
}

func TestOneAccountsReviewsAreLimited(t *testing.T) {
	p := servicetest.NewPlanning(t, shop)
	p.Save(p.Owner, "One")
	for range review.MaxReviewsEach {
		p.Judge(p.Owner, plan.Approve)
	}
	_, err := p.Reviews.Submit(t.Context(), p.Open(p.Owner, plan.Reviewing), review.Input{Verdict: plan.Approve, Revision: 1})
	testkit.Contains(t, fmt.Sprint(err), "100 times")
}

func TestOnlyATrustedColleaguesReviewCounts(t *testing.T) {
	p := servicetest.NewPlanning(t, shop)
	writer, named, reader := p.NewTeammate("grace", p.Repo.Grant), p.NewTeammate("linus", p.Repo.GrantRead), p.NewTeammate("eve", p.Repo.GrantRead)
	ownerElsewhere := p.NewAccount("ada-at-home")
	p.Connect(ownerElsewhere, p.User)
	p.Save(p.Owner, "One")
	testkit.Equal(t, "the owner's, alone", p.Judge(p.Owner, plan.Approve), plan.Self)
	p.Share(plan.Readers, plan.Commenter, "linus")
	var weights []plan.Weight
	for _, reviewer := range []account.Caller{writer.Caller, named.Caller, reader.Caller, p.Owner, ownerElsewhere} {
		weights = append(weights, p.Judge(reviewer, plan.Approve))
	}
	testkit.Equal(t, "weights", weights, []plan.Weight{plan.Counts, plan.Counts, plan.Advisory, plan.Advisory, plan.Advisory})
}

func TestAWritersWordsStayHersWhoeverCopiesThem(t *testing.T) {
	const hers = "Change `src/order.go:3-5`.\nThat is all.\n"
	p := servicetest.NewPlanning(t, shop)
	grace, linus := p.NewTeammate("grace", p.Repo.Grant).Caller, p.NewTeammate("linus", p.Repo.Grant).Caller
	p.Share(plan.Writers, plan.Editor)
	want := func(when string, in servicetest.Planning, graces plan.Weight) {
		t.Helper()
		testkit.Equal(t, when, []plan.Weight{in.Judge(grace, plan.Approve), in.Judge(linus, plan.Approve)}, []plan.Weight{graces, plan.Counts})
	}
	succeed := func(from servicetest.Planning, linesAdded int) servicetest.Planning {
		p.Repo.MustPush("main", githubfake.Text("src/order.go", strings.Repeat("// more\n", linesAdded)+order))
		return from.Succeed(p.Owner)
	}
	p.Save(linus, "An earlier try")
	p.Save(grace, hers)
	p.Save(p.Owner, "The owner's words")
	want("of another's text", p, plan.Counts)
	_, err := p.Open(p.Owner, plan.Writing).Restore(t.Context(), nil, 2)
	p.Must(err)
	want("restored", p, plan.Advisory)
	p.Save(p.Owner, "The owner's words")
	p.Save(p.Owner, strings.ReplaceAll(hers, "\n", "\r\n"))
	want("pasted", p, plan.Advisory)
	p.Save(p.Owner, hers+"\n")
	want("with an empty line after it", p, plan.Advisory)

	second := succeed(p, 2)
	carried := second.Now().Document.Body
	second.Save(p.Owner, hers)
	want("pasted into a successor", second, plan.Advisory)
	second.Save(p.Owner, carried)
	want("in a successor", second, plan.Advisory)
	third := succeed(second, 4)
	p.Must(second.Open(p.Owner, plan.Deleting).Delete(t.Context()))
	want("in the successor of a deleted successor", third, plan.Advisory)
	third.Save(p.Owner, "Written anew")
	want("once it is rewritten", third, plan.Counts)
}
