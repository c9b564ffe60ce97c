package app_test

import (
	"net/http"
	"testing"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/internal/testing/apptest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func TestAListNamesOnlyTheRelativesThatOneMayOpen(t *testing.T) {
	s := newScene(t, shop)
	grace := s.newTeammate("grace", s.repo.Grant)
	share(s.plan, "private", "viewer", "grace:viewer")
	successor, browser := succeed(s.plan), s.SignedIn(grace.User)
	list := func() string { return string(browser.Visit("/?view=shared&q=acme/sho").Want(http.StatusOK).Body) }
	testkit.Contains(t, list(), ">superseded</a>", ">successor</a>")

	share(successor, "private", "viewer")
	testkit.Contains(t, list(), s.plan.ID.String())
	testkit.Lacks(t, list(), "superseded", successor.ID.String())

	share(successor, "private", "viewer", "grace:viewer")
	share(s.plan, "private", "viewer")
	testkit.Contains(t, list(), successor.ID.String())
	testkit.Lacks(t, list(), "successor", s.plan.ID.String())

	successor.Do(http.MethodPatch, successor.Path(""), args{"archived": true}).Want(http.StatusOK)
	testkit.Contains(t, list(), "Only archived plans match")
	testkit.Equal(t, "the API's list", len(apptest.Get[api.PlanList](s.user.Client, "/api/plans").Plans), 2)
}
