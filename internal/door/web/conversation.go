package web

import (
	"html/template"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/tool"
	"github.com/groundplan/groundplan/internal/plan/turn"
)

type conversationView struct {
	Turns  []turnView // oldest first
	Paging paging
	// After is the event from which the page goes on. A running turn is replayed from its start.
	After int64
}

type turnView struct {
	turn.Turn
	Parts    []turnPart
	CanRetry bool
	// Pace is set while it runs.
	Pace *paceView
}

// paceView is a turn.Pace for the page's script, which keeps it ticking.
type paceView struct {
	turn.Pace
	// Stall is how long the model may be silent, or 0 if the turn is not waiting for the model.
	Stall time.Duration
}

// turnPart is something that the model said, or else a run of its calls.
type turnPart struct {
	Reply template.HTML
	callRun
	// Saved is the revision that its one call saved, if it did.
	Saved int
}

func (v visit) conversation() (conversationView, error) {
	turns, older, err := v.Turns.List(v.r.Context(), v.plan, v.text("cursor"))
	if err != nil {
		return conversationView{}, err
	}
	slices.Reverse(turns)
	view := conversationView{Paging: v.paging(older), After: v.plan.LastEvent}
	if view.Turns, err = v.turnViews(turns); err != nil || len(turns) == 0 {
		return view, err
	}
	last := &view.Turns[len(turns)-1]
	if last.EndedAt == nil {
		view.After = last.AfterEvent
	}
	last.CanRetry = last.Status == turn.Failed && view.Paging.Back == "" && v.Turns.Model != nil && v.plan.May(plan.Conversing)
	return view, nil
}

// turnViews renders turns. The citations of a running one are checked once it has ended, since it is drawn again and again.
func (v visit) turnViews(turns []turn.Turn) (views []turnView, err error) {
	var replies []string
	for _, t := range turns {
		for _, step := range t.Steps {
			if t.EndedAt != nil {
				replies = append(replies, step.Text)
			}
		}
	}
	report, err := v.plan.CheckReplies(v.r.Context(), replies)
	if err != nil {
		return nil, err
	}
	number := 0
	for _, t := range turns {
		if t, err = v.Turns.WithTextSoFar(v.r.Context(), v.plan, t); err != nil {
			return nil, err
		}
		view := turnView{Turn: t}
		if t.Message == tool.ReviewTask { // which is worded for the model
			view.Message = "Review the plan's claims against the code."
		}
		if view.Pace, err = v.paceOf(t); err != nil {
			return nil, err
		}
		for _, step := range t.Steps {
			reply := prose{text: step.Text}
			if t.EndedAt != nil {
				number++
				reply.number, reply.report = number, report
			}
			if strings.TrimSpace(step.Text) != "" {
				view.Parts = append(view.Parts, turnPart{Reply: v.markdown(reply).HTML})
			}
			for _, call := range step.Calls {
				view.addCall(describe(call, v.plan.ID))
				view.Parts[len(view.Parts)-1].Saved = call.Revision
			}
		}
		views = append(views, view)
	}
	return views, nil
}

// paceOf returns nil for a turn that has ended.
func (v visit) paceOf(t turn.Turn) (*paceView, error) {
	if t.EndedAt != nil {
		return nil, nil
	}
	pace, err := v.Turns.Pace(v.r.Context(), v.plan, t)
	view := &paceView{Pace: pace}
	if t.Status == turn.Running && !pace.AwaitsTool {
		view.Stall = v.Turns.Limits.Stall
	}
	return view, err
}

// addCall puts a call in the last run, unless one of them changes something.
func (t *turnView) addCall(call describedCall) {
	if last := len(t.Parts) - 1; last < 0 || t.Parts[last].Calls == nil || call.kind == writing || t.Parts[last].Calls[0].kind == writing {
		t.Parts = append(t.Parts, turnPart{})
	}
	run := &t.Parts[len(t.Parts)-1]
	run.Calls = append(run.Calls, call)
}

// conversationPart is the whole conversation or, if "turn" is given, that turn alone.
func conversationPart(v visit) (err error) {
	var view conversationView
	part := "conversation"
	if v.text("turn") == "" {
		view, err = v.conversation()
	} else {
		var one turn.Turn
		if one, err = v.Turns.Get(v.r.Context(), v.plan, parseID(v.text("turn"))); err == nil {
			view.Turns, err = v.turnViews([]turn.Turn{one})
		}
		part = "turns"
	}
	if err != nil {
		return err
	}
	return renderPart(v, http.StatusOK, "plan", part, planPage{Conversation: view})
}

// converse acts on the conversation's forms.
func converse(v visit) (err error) {
	ctx, id := v.r.Context(), parseID(v.text("turn"))
	switch v.text("do") {
	case "send":
		_, err = v.Turns.Start(ctx, v.plan, v.text("message"), v.caller.Origin())
	case "stop":
		_, err = v.Turns.Cancel(ctx, v.plan, id)
	case "retry":
		var failed turn.Turn
		if failed, err = v.Turns.Get(ctx, v.plan, id); err == nil {
			_, err = v.Turns.Start(ctx, v.plan, failed.Message, "retry "+id.String())
		}
	}
	if err != nil {
		return err
	}
	return v.goTo("/plans/%s", v.plan.ID)
}
