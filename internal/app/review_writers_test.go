package app_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/testing/apptest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// succeed moves the cited lines down, and returns the scene of the plan's successor.
func (s scene) succeed(linesAdded int) scene {
	s.repo.MustPush("main", githubfake.Text("src/order.go", strings.Repeat("// more\n", linesAdded)+"package order\n\nfunc Total() int {\n\treturn 0\n}\n"))
	s.plan.Plan = apptest.Decode[api.PlanAnswer](s.plan.Do(http.MethodPost, s.plan.Path("/successor"), nil), http.StatusCreated).Plan
	return s
}

func TestAWritersWordsStayHersWhoeverCopiesThem(t *testing.T) {
	const hers = "Change `src/order.go:3-5`.\nThat is all.\n"
	s := newScene(t, shop)
	grace, linus := s.newTeammate("grace", s.repo.Grant), s.newTeammate("linus", s.repo.Grant)
	share(s.plan, "writers", "editor")
	want := func(when string, in scene, expected ...api.PlanReviewWeight) {
		t.Helper()
		testkit.Equal(t, when, []api.PlanReviewWeight{in.judge(grace.User, "approve"), in.judge(linus.User, "approve")}, expected)
	}
	save(linus.plan, "An earlier try")
	save(grace.plan, hers)
	save(s.plan, "The owner's words")
	want("of another's text", s, "counts", "counts")
	s.plan.Do(http.MethodPost, s.plan.Path("/revisions/2/restore"), args{"baseRevision": 3}).Want(http.StatusOK)
	want("restored", s, "advisory", "counts")
	save(s.plan, "The owner's words")
	save(s.plan, strings.ReplaceAll(hers, "\n", "\r\n"))
	want("pasted", s, "advisory", "counts")
	save(s.plan, hers+"\n")
	want("with an empty line after it", s, "advisory", "counts")

	second := s.succeed(2)
	carried := second.plan.Now().Document.Body
	save(second.plan, hers)
	want("pasted into a successor", second, "advisory", "counts")
	save(second.plan, carried)
	want("in a successor", second, "advisory", "counts")
	s.Exec("UPDATE guests SET wrote_first = NULL WHERE guest_account = $1", grace.Account)
	want("in one from before writers were noted", second, "advisory", "counts")
	third := second.succeed(4)
	second.plan.Do(http.MethodDelete, second.plan.Path(""), nil).Want(http.StatusOK)
	want("in the successor of a deleted successor", third, "advisory", "counts")
	save(third.plan, "Written anew")
	want("once it is rewritten", third, "counts", "counts")
}

func TestARequestForChangesOutlastsTheStartOfWork(t *testing.T) {
	s := newTurnScene(t, "openai", shop)
	grace := s.newTeammate("grace", s.repo.Grant)
	save(s.plan, "- [ ] Retry twice\n- [ ] Log it\n")
	share(s.plan, "writers", "commenter")
	verdict := args{"verdict": "request-changes", "revision": 1, "body": "Use a queue."}
	s.SignedIn(grace.User).Do(http.MethodPost, s.plan.Path("/reviews"), verdict).Want(http.StatusCreated)
	s.Exec(`INSERT INTO reviews (account_id, plan_id, id, author_account, author_user, author_login, verdict, revision, weight, body)
		SELECT $1, $2, gen_random_uuid(), $1, 0, 'ada', 'approve', 1, 'advisory', '' FROM generate_series(1, 100)`, s.user.Account, s.plan.ID)

	agent := connectMCP(t, s.user.Client, newestMCP)
	brief := agent.answer("update_step", args{"planId": s.plan.ID, "step": "next", "status": "doing"})
	s.play(step{Text: "I will"})
	s.plan.Say("Go on")
	for _, shown := range []string{brief, handoff(s.plan), agent.answer("get_plan", args{"planId": s.plan.ID}), s.sent()} {
		testkit.Contains(t, shown, "Use a queue.")
	}
	testkit.Contains(t, handoff(s.succeed(1).plan), "@grace asked for changes to revision 1", "Use a queue.")
}
