package app_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/testing/apptest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// teammate is another user, and the scene's plan as they reach it with their key.
type teammate struct {
	*apptest.User
	plan apptest.Plan
}

// newTeammate makes a connected user, and lets grant give them the repository.
func (s scene) newTeammate(login string, grant func(*githubfake.User)) teammate {
	user := s.NewUser(login)
	if grant != nil {
		grant(user.GitHub)
	}
	return teammate{user, s.plan.By(user.Client)}
}

// trySharing sets a plan's audience and its role, and names people as "login:role".
func trySharing(plan apptest.Plan, audience, role string, people ...string) apptest.Response {
	named := []args{}
	for _, person := range people {
		at := strings.LastIndex(person, ":")
		named = append(named, args{"login": person[:at], "role": person[at+1:]})
	}
	return plan.Do(http.MethodPut, plan.Path("/sharing"), args{"audience": audience, "role": role, "people": named})
}

func share(plan apptest.Plan, audience, role string, people ...string) api.Sharing {
	return apptest.Decode[api.Sharing](trySharing(plan, audience, role, people...), http.StatusOK)
}

// roles says what each teammate has of the plan: their role or the refusal's status, with a * if it is listed for them.
func roles(teammates ...teammate) string {
	var words []string
	for _, mate := range teammates {
		answer := mate.Do(http.MethodGet, mate.plan.Path(""), nil)
		word := fmt.Sprint(answer.Status)
		if answer.Status == http.StatusOK {
			word = string(apptest.Decode[api.PlanAnswer](answer, http.StatusOK).Plan.Role)
		}
		if strings.Contains(string(mate.Do(http.MethodGet, "/api/plans?view=shared", nil).Body), mate.plan.ID.String()) {
			word += "*"
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

func TestAudiencesFollowGitHub(t *testing.T) {
	s := newScene(t, shop)
	writer, reader, outsider := s.newTeammate("grace", s.repo.Grant), s.newTeammate("linus", s.repo.GrantRead), s.newTeammate("eve", nil)
	want := func(when, expected string) {
		t.Helper()
		testkit.Equal(t, when, roles(writer, reader, outsider), expected)
	}
	want("private", "404 404 404")
	share(s.plan, "writers", "editor")
	want("writers", "editor* 404 404")
	share(s.plan, "readers", "commenter", "grace:viewer", "linus:editor", "eve:editor")
	want("readers, and by name", "commenter* editor* 404")
	testkit.Equal(t, "readers as editors", trySharing(s.plan, "readers", "editor").Failure(http.StatusBadRequest).Field, "role")

	s.repo.SetPrivate(false)
	testkit.Equal(t, "saved again once public", share(s.plan, "readers", "viewer").Public, false)
	dialog := s.SignedIn(s.user).Do(http.MethodGet, "/plans/"+s.plan.ID.String()+"/sharing", nil).Want(http.StatusOK)
	testkit.Contains(t, string(dialog.Body), "the plan does not open up")
	want("shared while private, now public", "viewer 404 404")
	share(s.plan, "private", "viewer")
	testkit.Equal(t, "shared while public", share(s.plan, "readers", "viewer").Public, true)
	want("public, by link alone", "viewer viewer viewer")
	s.repo.SetPrivate(true)
	s.repo.Withdraw(writer.GitHub)
	want("private again, and withdrawn from one", "404 viewer* 404")

	restore := s.GitHub.Inject(githubfake.Fault{Surface: outside, Status: http.StatusBadGateway})
	want("an outage", "502 502 502")
	reader.Do(http.MethodGet, "/api/plans?view=shared", nil).Want(http.StatusBadGateway)
	share(s.plan, "private", "viewer")
	want("unshared during it", "404 404 404")
	restore()
	share(s.plan, "readers", "viewer")
	s.GitHub.Revoke(reader.Token)
	want("a revoked token", "404 404 404")
}

func TestANameIsKeptAsGitHubsID(t *testing.T) {
	s := newScene(t, shop)
	grace := s.GitHub.AddUser("Grace") // who has no account yet
	s.repo.Grant(grace)
	for typed, message := range map[string]string{"nobody": "no person", "acme": "organisation", "a b": "not a GitHub login"} {
		testkit.Contains(t, trySharing(s.plan, "private", "viewer", typed+":viewer").Failure(http.StatusBadRequest).Message, message)
	}
	testkit.Contains(t, trySharing(s.plan, "private", "viewer", "grace:viewer", "@GRACE:editor").Failure(http.StatusBadRequest).Message, "twice")
	named := share(s.plan, "private", "viewer", " @grace:commenter", "https://github.com/grace:commenter").People
	testkit.Equal(t, "people", named, []api.NamedPerson{{Login: "Grace", Role: "commenter"}})

	grace.Rename("hopper")
	renamed, successor := s.newTeammate("hopper", nil), s.newTeammate("grace", s.repo.Grant)
	s.plan.Do(http.MethodPut, s.plan.Path("/sharing"), apptest.Get[api.Sharing](s.plan.Client, s.plan.Path("/sharing"))).Want(http.StatusOK)
	testkit.Equal(t, "the person, and who took her login", roles(renamed, successor), "commenter* 404")
}

func TestASharedPlanCostsOneConditionalRequest(t *testing.T) {
	s := newScene(t, shop)
	mate := s.newTeammate("grace", s.repo.Grant)
	save(s.plan, "See `README.md:3`.")
	share(s.plan, "writers", "viewer")
	mate.plan.Now()
	statuses := func(do func()) (sent []int) {
		before := len(s.GitHub.Requests(outside))
		do()
		for _, request := range s.GitHub.Requests(outside)[before:] {
			sent = append(sent, request.Status)
		}
		return sent
	}
	testkit.Equal(t, "the owner's", statuses(func() { s.plan.Now() }), nil)
	testkit.Equal(t, "a colleague's", statuses(func() { mate.plan.Now() }), []int{http.StatusNotModified})

	before := len(s.GitHub.Requests(outside))
	mate.plan.WantRead("file", "README.md")
	for _, request := range s.GitHub.Requests(outside)[before:] {
		testkit.Contains(t, request.Header.Get("Authorization"), mate.Token)
	}
	testkit.Equal(t, "a viewer's read verifies nothing", s.plan.Now().Citations[0].State, "unread")
	testkit.Equal(t, "the reader", apptest.Get[api.ReadList](s.plan.Client, s.plan.Path("/reads")).Reads[0].Actor.Login, "grace")
}

func TestAStreamEndsWhenThePlanIsLost(t *testing.T) {
	s := newScene(t, shop)
	unshared, withdrawn := s.newTeammate("grace", s.repo.Grant), s.newTeammate("linus", s.repo.Grant)
	share(s.plan, "private", "viewer", "grace:viewer", "linus:viewer")
	first, second := unshared.plan.Events(1), withdrawn.plan.Events(1)
	save(s.plan, "One")
	first.Until("plan.saved")
	second.Until("plan.saved")
	s.repo.Withdraw(withdrawn.GitHub)
	share(s.plan, "private", "viewer", "linus:viewer")
	for _, stream := range []*apptest.Stream{first, second} {
		event, isOpen := stream.Next()
		testkit.Equal(t, "open after "+event.Type, isOpen, false)
	}
}

func TestATurnIsItsStarters(t *testing.T) {
	checkout := t.TempDir()
	testkit.Git(t, checkout, "init", "--quiet")
	writeFile(t, checkout, "notes.txt", "only on my disk")
	s := newTurnScene(t, "anthropic", shop)
	s.Stop()
	s.Replica = s.Start(append(s.env, fmt.Sprintf("GROUNDPLAN_CHECKOUTS=%s:acme/shop=%s", s.user.Account, checkout))...)
	s.plan = s.plan.On(s.Replica)
	editor, readDisk := s.newTeammate("grace", s.repo.Grant), calls("get_working_file", `{"path": "notes.txt"}`)
	s.play(readDisk, step{Text: "It says: only on my disk"})
	private := s.plan.Say("Read my notes")
	s.play(step{Text: "A clean answer"})
	s.plan.Say("Hello")
	share(s.plan, "writers", "editor")

	s.play(readDisk)
	testkit.Equal(t, "the owner's turn, once shared", s.plan.Say("Again").Steps[0].Calls[0].Reason, "invalid-arguments")
	before := len(s.GitHub.Requests(outside))
	s.play(readOrder, calls("update_plan", `{"body": "Mine", "assumptions": [{"text": "A", "confirmed": true}]}`))
	stream, turn := editor.plan.Events(0), editor.plan.Say("Go on")
	testkit.Equal(t, "the turn", outcome(turn)+" "+turn.StartedBy.Login, "completed grace")
	testkit.Contains(t, s.sent(), "A clean answer", "From @grace")
	testkit.Lacks(t, s.sent(), "only on my disk", "Read my notes")
	for _, request := range s.GitHub.Requests(outside)[before:] {
		testkit.Contains(t, request.Header.Get("Authorization"), editor.Token)
	}
	testkit.Equal(t, "tokens charged to her", apptest.Get[api.AccountUsage](editor.Client, "/api/me/usage").Days[0].Tokens,
		int64(turn.Usage.Input+turn.Usage.Output+turn.Usage.CacheRead+turn.Usage.CacheWrite))
	revision := apptest.Get[api.RevisionAnswer](s.plan.Client, s.plan.Path("/revisions/1")).Revision
	testkit.Equal(t, "who", revision.Author.Login+" "+revision.Document.Assumptions[0].ConfirmedByLogin, "grace grace")

	stream.Until("plan.saved")
	editor.Do(http.MethodGet, s.plan.Path("/turns/"+private.ID.String()), nil).Want(http.StatusNotFound)
	shown := fmt.Sprint(stream.Seen) + string(editor.Do(http.MethodGet, s.plan.Path("/turns"), nil).Body)
	testkit.Lacks(t, shown, private.ID.String(), "only on my disk")
	testkit.Lacks(t, string(editor.Do(http.MethodGet, s.plan.Path("/reads"), nil).Body), "notes.txt")
	testkit.Contains(t, string(s.plan.Do(http.MethodGet, s.plan.Path("/turns"), nil).Body), "only on my disk")

	pause := make(chan struct{})
	paused := readOrder
	paused.Text, paused.Pause = "Looking", pause
	s.play(paused)
	running := editor.plan.Post("Once more")
	s.plan.Events(running.AfterEvent).Until("text.delta")
	share(s.plan, "writers", "viewer")
	close(pause)
	testkit.Equal(t, "once she may no longer edit", outcome(s.plan.Await(running)), "failed access-lost")
}

func TestListsAreFiltered(t *testing.T) {
	s := newScene(t, shop)
	mate := s.newTeammate("grace", s.repo.Grant)
	mate.AddRepo("acme/docs", shop)
	own := mate.StartPlan("acme/docs")
	save(own, "Reword the REFUND page, 100% of it")
	save(s.plan, "Add a refund route")
	s.plan.Do(http.MethodPost, s.plan.Path("/review-requests"), args{"logins": []string{"grace"}}).Want(http.StatusCreated)
	for query, want := range map[string]string{
		"": "grace", "view=shared": "ada", "view=all": "ada grace", "view=all&q=refund+plan": "ada grace", "view=all&q=route": "ada",
		"view=all&q=%25": "grace", "view=all&repository=Acme/Docs": "grace", "view=all&status=in-review": "ada", "status=approved": "",
	} {
		var owners []string
		for _, p := range apptest.Get[api.PlanList](mate.Client, "/api/plans?"+query).Plans {
			owners = append(owners, p.Owner.Login)
		}
		testkit.Equal(t, query, strings.Join(owners, " "), want)
	}
	for _, field := range []string{"view", "status", "repository"} {
		testkit.Equal(t, field, mate.Do(http.MethodGet, "/api/plans?"+field+"=x", nil).Failure(http.StatusBadRequest).Field, field)
	}
}

func TestADisabledAccountHasNoWayIn(t *testing.T) {
	s := newScene(t, shop)
	session, client := s.SignedIn(s.user), s.Client("").Register(nil)
	agent := s.Client(client.Exchange(client.Approve(session)).AccessToken)
	statuses := func() []int {
		return []int{
			s.user.Do(http.MethodGet, "/api/me", nil).Status, session.Do(http.MethodGet, "/api/me", nil).Status,
			agent.Do(http.MethodPost, "/mcp", mcpMessage("tools/list", args{}),
				"Content-Type", "application/json", "Accept", "application/json, text/event-stream").Status,
		}
	}
	_, err := s.Accounts.SetDisabled(t.Context(), "@ADA", true)
	s.Must(err)
	testkit.Equal(t, "disabled", statuses(), []int{401, 401, 401})
	_, err = s.Accounts.SetDisabled(t.Context(), s.user.Account.String(), false)
	s.Must(err)
	testkit.Equal(t, "enabled", statuses(), []int{200, 200, 200})
}

func TestASuccessorThatIsNotSharedIsNotNamed(t *testing.T) {
	s := newScene(t, shop)
	mate := s.newTeammate("grace", s.repo.Grant)
	save(s.plan, "See `README.md:3`.")
	share(s.plan, "writers", "viewer")
	s.repo.MustPush("main", githubfake.Text("new.txt", "new"))
	successor, browser := succeed(s.plan), s.SignedIn(mate.User)
	wantNamed := func(want bool) {
		t.Helper()
		page := "/plans/" + s.plan.ID.String()
		for _, path := range []string{page, page + "/drift", s.plan.Path("")} {
			body := string(browser.Do(http.MethodGet, path, nil).Want(http.StatusOK).Body)
			testkit.Equal(t, "named in "+path, strings.Contains(body, successor.ID.String()), want)
		}
	}
	wantNamed(true)
	share(successor, "private", "viewer")
	wantNamed(false)
}
