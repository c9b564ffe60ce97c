package app_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/internal/testing/apptest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func tryHandover(plan apptest.Plan, login string) apptest.Response {
	return plan.Do(http.MethodPost, plan.Path("/handover"), args{"login": login})
}

func authorsOf(plan apptest.Plan) (logins []string) {
	for _, revision := range apptest.Get[api.RevisionList](plan.Client, plan.Path("/revisions")).Revisions {
		logins = append(logins, revision.Author.Login)
	}
	return logins
}

func TestAPlanIsHandedOverWhole(t *testing.T) {
	s := newTurnScene(t, "openai", shop, withPrivateWebhooks)
	grace, linus := s.newTeammate("grace", s.repo.Grant), s.newTeammate("linus", s.repo.Grant)
	s.user.NewReceiver(api.WebhookRequest{})
	share(s.plan, "private", "viewer", "grace:editor", "linus:commenter")
	save(grace.plan, "Hers.")
	save(s.plan, "- [ ] See `README.md:3`.")
	s.plan.WantRead("file", "README.md")
	s.plan.Say("Hello")
	comment(linus.plan, args{"body": "Why?"})
	s.judge(linus.User, "approve")
	before := handoff(s.plan)
	successor := successorOf(s.plan, args{})

	handed := apptest.Decode[api.Handover](tryHandover(s.plan, "@Grace"), http.StatusOK)
	testkit.Equal(t, "handed over", fmt.Sprint(handed.Owner.Login, len(handed.PlanIds)), "grace2")
	testkit.Equal(t, "roles", roles(teammate{s.user, s.plan}, grace, linus), "editor* owner commenter*")
	testkit.Equal(t, "the successor's", successor.By(grace.Client).Now().Role, "owner")
	testkit.Equal(t, "the inbox", inbox(grace.Client), "handed-over*")
	testkit.Equal(t, "standing", standing(grace.plan), "approved colleague 2")
	testkit.Contains(t, handoff(grace.plan), before)
	testkit.Equal(t, "turns", len(apptest.Get[api.TurnList](grace.Client, s.plan.Path("/turns")).Turns), 1)
	testkit.Equal(t, "the former owner's review of her own text", s.judge(s.user, "approve"), "advisory")
	tryHandover(s.plan, "linus").Want(http.StatusForbidden)
	const cascades = "SELECT conname::text FROM pg_constraint WHERE confrelid IN ('plans'::regclass, 'threads'::regclass) AND confupdtype <> 'c'"
	testkit.Equal(t, "keys that would not follow a plan", apptest.Column[string](s.World, cascades), nil)

	s.user.Do(http.MethodDelete, "/api/me", nil).Want(http.StatusOK)
	testkit.Equal(t, "authors, once the former owner's account is gone", authorsOf(grace.plan), []string{"ghost", "grace"})
	testkit.Equal(t, "threads", len(threads(grace.plan)), 1)
}

func TestOnlyAColleagueWhoCanReadTakesAPlan(t *testing.T) {
	s := newScene(t, shop, "GROUNDPLAN_PLANS_PER_ACCOUNT=1")
	outsider, full := s.newTeammate("outsider", nil), s.newTeammate("full", s.repo.Grant)
	full.StartPlan("acme/shop")
	s.repo.Grant(s.GitHub.AddUser("absent"))
	for login, why := range map[string]string{
		"outsider": "cannot take the plan yet", "absent": "cannot take the plan yet", "ada": "owns the plan already", "nobody": "no person",
	} {
		testkit.Contains(t, tryHandover(s.plan, login).Failure(http.StatusBadRequest).Message, why)
	}
	testkit.Contains(t, tryHandover(s.plan, "full").Failure(http.StatusConflict).Message, "no room")
	testkit.Equal(t, "people, after a handover that failed", len(apptest.Get[api.Sharing](s.user.Client, s.plan.Path("/sharing")).People), 0)

	s.repo.SetPrivate(false)
	share(s.plan, "private", "viewer", "outsider:viewer")
	tryHandover(s.plan, "outsider").Want(http.StatusBadRequest)
	outsider.plan.Now()
	tryHandover(s.plan, "outsider").Want(http.StatusOK)
}

func TestAWorkingTreeIsNotHandedOver(t *testing.T) {
	s := newTurnScene(t, "openai", shop)
	grace := s.newTeammate("grace", s.repo.Grant)
	turn := s.plan.Say("About my working tree")
	s.Exec("UPDATE turns SET used_checkout = true")
	tryHandover(s.plan, "grace").Want(http.StatusOK)
	share(grace.plan, "private", "viewer")
	grace.Do(http.MethodGet, s.plan.Path("/turns/"+turn.ID.String()), nil).Want(http.StatusNotFound)
	grace.plan.Say("Hers")
	testkit.Equal(t, "turns", len(apptest.Get[api.TurnList](grace.Client, s.plan.Path("/turns")).Turns), 1)
	requests := s.model.Requests()
	testkit.Lacks(t, apptest.JSON(requests[len(requests)-1])+string(grace.Visit("/api/me/export").Body), "About my working tree")
}
