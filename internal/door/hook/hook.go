// Package hook is what Groundplan does inside a coding agent: it checks the plans that the agent writes, and holds the agent to what it
// says it has done. The behaviour is the same for every agent. Package event translates what each sends, and answer.go what each takes.
//
// People uninstall hooks that nag. So a finding is told once, a note never, and a failure of ours never holds the agent up.
package hook

import (
	"context"
	"fmt"
	"time"

	"github.com/groundplan/groundplan/internal/base/inert"
	"github.com/groundplan/groundplan/internal/base/task"
	"github.com/groundplan/groundplan/internal/door/hook/early"
	"github.com/groundplan/groundplan/internal/door/hook/event"
	"github.com/groundplan/groundplan/internal/door/hook/session"
)

// Patience is how long a hook works before it gives up.
const Patience = 20 * time.Second

// reply is what a hook has to say, whichever the agent. A word to the model holds back a plan or a stop, and never a write.
type reply struct{ toModel, toUser string }

// call is one run of a hook.
type call struct {
	event.Event
	session session.Session
}

// Respond does what an event asks for, and cannot fail.
func Respond(ctx context.Context, e event.Event) Answer {
	if early.Settle(e) {
		return Answer{}
	}
	ctx, cancel := context.WithTimeout(ctx, Patience)
	defer cancel()
	c := call{e, session.Of(string(e.Agent), e.Session)}
	var said reply
	group, working := task.WithContext(ctx) // a panic would exit with 2, which agents take for a denial
	group.Go(func() (err error) {
		said, err = c.respond(working)
		return err
	})
	if err := group.Wait(); err != nil {
		if ctx.Err() != nil {
			err = fmt.Errorf("it was interrupted, or took over %s", Patience)
		}
		if e.Kind == event.LeavesPlanMode || c.session.Named("failures").Claim(err.Error()) {
			said.toUser = NotChecked(err).ToUser
		}
	}
	return answerTo(e, said)
}

// NotChecked tells the user why a hook could do nothing.
func NotChecked(cause error) Answer {
	return Answer{ToUser: "Groundplan did not check this plan: " + inert.Line(cause.Error())}
}

func (c call) respond(ctx context.Context) (reply, error) {
	switch c.Kind {
	case event.LeavesPlanMode:
		return c.checkProposal(ctx)
	case event.Stops:
		return c.verifyWork(ctx)
	}
	plans, err := c.Plans()
	if err != nil {
		return reply{}, err
	}
	if c.Kind == event.HasWritten {
		return c.checkWritten(ctx, plans)
	}
	for _, plan := range plans {
		c.follow(ctx, followed{Plan: plan})
	}
	if c.Kind == event.WillWrite {
		return reply{}, c.keepEarlierTexts()
	}
	return reply{}, nil
}
