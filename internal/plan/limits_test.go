package plan_test

import (
	"fmt"
	"testing"

	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/overlap"
	"github.com/groundplan/groundplan/internal/plan/review"
	"github.com/groundplan/groundplan/internal/testing/servicetest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

var oneFile = githubfake.Files(githubfake.Text("cart.go", "package cart\n"))

// startOn returns the same people with another plan.
func startOn(p servicetest.Planning, repository string) servicetest.Planning {
	started, err := p.Plans.Start(p.T.Context(), p.Owner, plan.Start{Name: "Another", Owner: "acme", Repository: repository})
	p.Must(err)
	p.Plan = started.ID
	return p
}

func TestPlansOnVeryManyRepositoriesAreListedOrSaidToBeLeftOut(t *testing.T) {
	const count = 201
	p := servicetest.NewPlanning(t, oneFile)
	p.Plans.PerAccount = 1000
	member, stranger := p.NewTeammate("grace", nil), p.NewTeammate("linus", nil)
	for i := range count {
		name := fmt.Sprint("tool", i)
		p.GitHub.MustAddRepo(githubfake.RepoOptions{Name: "acme/" + name, Members: []*githubfake.User{p.User, member.User}, Source: oneFile})
		other := startOn(p, name)
		other.Share(plan.Private, plan.Viewer, "grace", "linus")
		other.Comment(p.Owner, review.CommentInput{Body: "Look, @grace and @linus"})
	}
	for reader, want := range map[*servicetest.Teammate]string{&member: "201 false false", &stranger: "200 true true"} {
		inbox, err := p.Inbox.List(t.Context(), reader.Caller, "")
		p.Must(err)
		list, err := p.Plans.List(t.Context(), reader.Caller, plan.Filter{View: plan.SharedWithMe}, "")
		p.Must(err)
		testkit.Equal(t, "plans with news, and whether the inbox and the list are cut", fmt.Sprint(inbox.Unread, inbox.Truncated, list.Truncated), want)
	}
}

func TestOverlapsSayWhenNotAllPlansWereCompared(t *testing.T) {
	p := servicetest.NewPlanning(t, oneFile)
	p.Plans.PerAccount = 1000
	saved := p.Save(p.Owner, "- Delete: `cart.go`")
	find := func() string {
		found, err := overlap.Find(t.Context(), p.Open(p.Owner, plan.Reading), saved.Changes)
		p.Must(err)
		return fmt.Sprint(len(found.Overlaps), found.Truncated)
	}
	startOn(p, "shop").Save(p.Owner, "- Modify: `cart.go`")
	for range plan.MaxNeighbours - 2 {
		startOn(p, "shop")
	}
	testkit.Equal(t, "at the limit", find(), "1 false")
	startOn(p, "shop")
	startOn(p, "shop")
	testkit.Equal(t, "past it", find(), "0 true")
}
