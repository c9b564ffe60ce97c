// Package early ends `groundplan hook AGENT` at once if its event is not about a plan, as nearly all are.
//
// A hook runs on every write, and the libraries that the server needs take several times longer to set themselves up than it takes to
// read an event. Go initialises a package as soon as its imports are ready. So this one does its work in init, and it and all that it
// imports keep to the standard library's lowest packages. A test of the command holds them to that.
package early

import (
	"os"

	"github.com/groundplan/groundplan/internal/door/hook/event"
	"github.com/groundplan/groundplan/internal/door/hook/session"
	"github.com/groundplan/groundplan/internal/door/planfile"
)

var (
	read   event.Event
	unread error
)

func init() {
	if len(os.Args) != 3 || os.Args[1] != "hook" || !event.Agent(os.Args[2]).IsKnown() {
		return
	}
	read, unread = event.Read(event.Agent(os.Args[2]), os.Stdin)
	if unread == nil && Settle(read) {
		os.Exit(0)
	}
}

// Event returns the one on standard input, which init may have read already.
func Event(agent event.Agent) (event.Event, error) {
	if read.Agent == "" {
		return event.Read(agent, os.Stdin)
	}
	return read, unread
}

// Settle does the little that an event needs if it is not about a plan, and reports whether that was all.
func Settle(e event.Event) bool {
	remembered := session.Of(string(e.Agent), e.Session)
	switch e.Kind {
	case event.Other:
		return true
	case event.LeavesPlanMode:
		return false
	case event.Stops:
		return e.WasSentBack || remembered.Plans().IsEmpty()
	}
	plans, err := e.Plans()
	for _, file := range e.Files {
		if e.Kind == event.HasWritten && !planfile.IsMarkdown(file) && !remembered.Plans().IsEmpty() {
			_ = remembered.Work().Put(file, []byte(file)) // without it, less is said at a stop
		}
	}
	return err == nil && len(plans) == 0
}
