package app_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/plan/chat"
	"github.com/groundplan/groundplan/internal/testing/apptest"
	"github.com/groundplan/groundplan/internal/testing/modelfake"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

type (
	step      = modelfake.Step
	turnScene struct {
		scene
		model *modelfake.Server
		env   []string
	}
)

func newTurnScene(t testing.TB, provider string, content githubfake.Source, env ...string) turnScene {
	model := modelfake.Start(t)
	env = append(model.Env(provider), env...)
	return turnScene{newScene(t, content, env...), model, env}
}

func eachProvider(t *testing.T, test func(*testing.T, turnScene), env ...string) {
	t.Parallel()
	for _, provider := range []string{"anthropic", "openai", "responses"} {
		t.Run(provider, func(t *testing.T) { test(t, newTurnScene(t, provider, shop, env...)) })
	}
}

func calls(pairs ...string) (s step) {
	for pair := range slices.Chunk(pairs, 2) {
		s.Calls = append(s.Calls, modelfake.Call{Name: pair[0], Arguments: pair[1]})
	}
	return s
}

var readOrder = calls("get_file_contents", `{"path": "src/order.go"}`)

// play has the model take the steps in order, and then say that it is done.
func (s turnScene) play(steps ...step) {
	var next atomic.Int32
	s.model.Script(func(modelfake.Request) step {
		if i := int(next.Add(1)) - 1; i < len(steps) {
			return steps[i]
		}
		return step{Text: "Done."}
	})
}

// sent is the conversation as the model last got it.
func (s turnScene) sent() string {
	requests := s.model.Requests()
	return fmt.Sprint(requests[len(requests)-1].Messages)
}

func outcome(turn api.Turn) string {
	return strings.TrimSpace(string(turn.Status) + " " + string(turn.Reason))
}

func TestTurnReadsAndSavesAtThePinnedCommit(t *testing.T) {
	eachProvider(t, func(t *testing.T, s turnScene) {
		s.repo.MustPush("main", githubfake.Text("src/order.go", "moved on"))
		first := calls("get_file_contents", `{"path": "src/order.go"}`, "get_file_contents", `{"path": "README.md", "sha": "abc"}`)
		first.Text, first.Thinking = "Let me look.", "I should read first."
		s.play(first, calls("update_plan", `{"body": "Change `+"`src/order.go:3-5`"+`.", "assumptions": []}`))
		stream := s.plan.On(s.Start()).Events(0)
		turn := s.plan.Say("Add refunds")
		testkit.Equal(t, "turn", fmt.Sprint(outcome(turn), len(turn.Steps), turn.Usage.Input > 0, turn.Steps[0].Calls[1].Reason), "completed3 trueinvalid-arguments")
		testkit.Equal(t, "citations", states(s.plan.Now().Citations), []string{"src/order.go 3 5 verified"})
		requests := s.model.Requests()
		testkit.Contains(t, apptest.JSON(requests[0].Tools), `"get_file_contents"`, `"update_plan"`)
		testkit.Contains(t, s.sent(), "<repository_data>", "Sells things.", "3\tfunc Total()", `"sha" is not accepted`)
		for i, request := range requests[1:] {
			testkit.Equal(t, "prefix", request.Messages[:len(requests[i].Messages)], requests[i].Messages)
			testkit.Equal(t, "system and tools", fmt.Sprint(request.System, request.Tools), fmt.Sprint(requests[i].System, requests[i].Tools))
		}

		stream.Until("turn.ended")
		var kinds []string
		text := ""
		for i, event := range stream.Seen {
			kinds, text = append(kinds, event.Type), text+event.Text
			testkit.Equal(t, "id", event.ID, int64(i+1))
		}
		testkit.Equal(t, "events", strings.Join(slices.Compact(kinds), " "), "turn.started text.delta tool.called tool.finished tool.called plan.saved tool.finished text.delta turn.ended")
		testkit.Equal(t, "text", text, "Let me look.Done.")
		resumed := s.plan.Events(3)
		resumed.Until("turn.ended")
		testkit.Equal(t, "resumed", resumed.Seen, stream.Seen[3:])
		testkit.Lacks(t, fmt.Sprint(stream.Seen)+string(s.plan.Visit("/api/me/export").Want(200).Body), "func Total")

		s.Stop()
		plan := s.plan.On(s.Start(s.env...))
		plan.Say("And the next day?")
		testkit.Contains(t, s.sent(), "Add refunds", "func Total", "at revision 1", "And the next day?")
		s.repo.Withdraw(s.user.GitHub)
		plan.Say("And now?")
		testkit.Lacks(t, s.sent(), "func Total", "Sells things")
		plan.Do(http.MethodDelete, "/api/github/connection", nil).Want(200)
		s.play(readOrder)
		plan.Say("And now?")
		testkit.Contains(t, s.sent(), "not-read (not-connected): Nothing was read.")
	}, withSnapshots)
}

func TestTroubledTurnsEndWell(t *testing.T) {
	eachProvider(t, func(t *testing.T, s turnScene) {
		cutOff := calls("update_plan", `{"body": "half`)
		cutOff.Stop = chat.CutOff
		for _, trouble := range []struct {
			steps       []step
			ends, shown string
		}{
			{[]step{{Overlong: true}, {Overlong: true}}, "failed context-too-long", ""},
			{[]step{calls("rm_rf", `{}`)}, "completed", `No tool named "rm_rf"`},
			{[]step{calls("get_file_contents", `{"path": `)}, "completed", "The JSON is broken"},
			{[]step{cutOff}, "completed", "was cut off"},
			{[]step{{Text: "half", Stop: chat.CutOff}}, "failed output-too-long", ""},
			{[]step{{Stop: chat.Refused}}, "failed model-refused", ""},
			{[]step{{}}, "completed", ""},
			{[]step{{}, {Text: "half", Stop: "bored"}, {Thinking: "Hmm."}}, "failed model-silent", ""},
			{[]step{{Status: 400, Message: "Invalid `signature` in `thinking` block"}}, "completed", ""},
			{[]step{{Status: 429, RetryAfter: "1"}, {Status: 529}}, "completed", ""},
			{[]step{{Status: 429, RetryAfter: "3600"}}, "failed model-unavailable", ""},
			{[]step{{Status: 401}}, "failed model-rejected", ""},
			{[]step{{Text: "broken", Break: true}, {Text: "stalled", Stall: true}}, "completed", ""},
			{slices.Repeat([]step{readOrder}, 99), "failed step-limit", ""},
			{[]step{{Overlong: true}}, "completed", "dropped to make room"},
			{[]step{{Calls: readOrder.Calls, Tokens: 60_000}}, "failed token-limit", ""},
		} {
			s.play(trouble.steps...)
			testkit.Equal(t, fmt.Sprint(trouble.steps[0]), outcome(s.plan.Say("Go on")), trouble.ends)
			testkit.Contains(t, s.sent(), trouble.shown)
			s.play()
			testkit.Equal(t, "the next turn", outcome(s.plan.Say("Again")), "completed")
		}
		testkit.Equal(t, "revision", s.plan.Now().Revision, 0)
		testkit.Equal(t, "resets", apptest.Column[int](s.World, "SELECT count(*)::int FROM events WHERE type = 'text.reset'"), []int{3})

		s.play(step{Calls: readOrder.Calls, Tokens: 40_000})
		testkit.Equal(t, "turn", outcome(s.plan.Say("Go on")), "failed daily-limit")
		s.plan.Do(http.MethodPost, s.plan.Path("/turns"), args{"message": "more"}).Failure(429)
	}, "GROUNDPLAN_TURN_STEPS=6", "GROUNDPLAN_MODEL_STALL=2s", "GROUNDPLAN_TURN_TOKENS=50000", "GROUNDPLAN_DAILY_TOKENS=100000")
}

func TestModelCannotOverwriteAPersonsEditUnseen(t *testing.T) {
	s := newTurnScene(t, "anthropic", shop)
	pause := make(chan struct{})
	blind := calls("update_plan", `{"body": "blind", "assumptions": [], "baseRevision": 1}`, "update_plan", `{"body": "still blind", "assumptions": []}`)
	blind.Text, blind.Pause = "Saving.", pause
	s.play(blind, calls("edit_plan", `{"edits": [{"old": "words", "new": "words, one"}]}`, "edit_plan", `{"edits": [{"old": "one", "new": "one, two"}]}`))
	turn := s.plan.Post("Plan it")
	s.plan.Events(0).Until("text.delta")
	s.plan.Do(http.MethodPut, s.plan.Path("/document"), args{"body": "a person's words", "assumptions": []args{}, "baseRevision": 0}).Want(200)
	close(pause)
	s.plan.Await(turn)
	testkit.Contains(t, s.sent(), "a person's words")
	testkit.Equal(t, "body", s.plan.Now().Document.Body, "a person's words, one, two")
}

func TestOneTurnAtATimeAndCancelFromAnyReplica(t *testing.T) {
	s := newTurnScene(t, "openai", shop)
	other := s.plan.On(s.Start())
	post := func(plan apptest.Plan, message, key string) apptest.Response {
		return plan.Do(http.MethodPost, plan.Path("/turns"), args{"message": message}, "Idempotency-Key", key)
	}
	testkit.Contains(t, post(other, "Hello", "").Failure(409).Message, "GROUNDPLAN_MODEL")
	s.play(readOrder)
	gate := s.GitHub.Hold(githubfake.Match{MCPMethod: "tools/call"})
	turn := apptest.Decode[api.TurnAnswer](post(s.plan, "Hello", "k"), 202).Turn
	<-gate.Arrived()
	testkit.Equal(t, "a repeat", apptest.Decode[api.TurnAnswer](post(s.plan, "Hello", "k"), 202).Turn.ID, turn.ID)
	post(s.plan, "Other", "k").Failure(409)
	post(s.plan, "Other", "").Failure(409)
	cancel := func(turn api.Turn) {
		testkit.Equal(t, "status", apptest.Decode[api.TurnAnswer](other.Do(http.MethodPost, other.Path("/turns/"+turn.ID.String()+"/cancel"), nil), 200).Turn.Status, "cancelled")
	}
	cancel(turn)
	gate.Release()

	asked := make(chan modelfake.Request, 1)
	s.model.Script(func(request modelfake.Request) step {
		asked <- request
		return step{Stall: true}
	})
	turn = s.plan.Post("Again")
	request := <-asked
	cancel(turn)
	<-request.Context.Done()

	s.play(step{Stall: true})
	late := s.plan.On(s.Start(append(s.env, "GROUNDPLAN_TURN_TIME=300ms")...))
	s.Stop()
	testkit.Equal(t, "turn", outcome(late.Say("Slowly")), "failed time-limit")
}

func TestCancelledCallsAreAnsweredAndStoppingHandsATurnOn(t *testing.T) {
	s := newTurnScene(t, "anthropic", shop, "GROUNDPLAN_TURN_LEASE=1h")
	s.play()
	s.plan.Say("First")
	s.play(readOrder, step{Text: "half", Stall: true})
	gate := s.GitHub.Hold(githubfake.Match{MCPMethod: "tools/call"})
	turn := s.plan.Post("Second")
	<-gate.Arrived()
	s.plan.Do(http.MethodPost, s.plan.Path("/turns/"+turn.ID.String()+"/cancel"), nil).Want(200)
	gate.Release()

	turn = s.plan.Post("Third")
	s.plan.Events(turn.AfterEvent).Until("text.delta")
	testkit.Contains(t, s.sent(), "The turn ended before")
	next := s.plan.On(s.Start(s.env...))
	s.Stop()
	testkit.Equal(t, "steps", next.Await(turn).Steps, []api.Step{{Text: "Done."}})
}

func TestStreamEndsWhenItsCredentialIsRevoked(t *testing.T) {
	s := newScene(t, shop)
	stream := s.plan.By(s.user.NewKey("plans:read")).Events(0)
	save(s.plan, "one")
	stream.Until("plan.saved")
	s.Exec("DELETE FROM api_keys WHERE name = 'a key'")
	save(s.plan, "two")
	_, open := stream.Next()
	testkit.Equal(t, "open", open, false)
}
