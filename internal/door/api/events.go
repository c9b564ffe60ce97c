package api

import (
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/base/limit"
	"github.com/groundplan/groundplan/internal/plan"
)

const (
	heartbeatEvery = 15 * time.Second
	// slowestReader is how long a reader may leave a write untaken before it is dropped. It can resume.
	slowestReader = 30 * time.Second
	// guestPause is the least time between two writes to someone who is not the owner, since each takes a request to GitHub.
	guestPause = 500 * time.Millisecond
)

// StreamEvents checks the credential again before each write, so a revoked one gets nothing more.
func (s *server) StreamEvents(c echo.Context, id api.PlanID, params api.StreamEventsParams) error {
	caller, after := callerOf(c), max(params.LastEventID, params.After)
	release, free := s.Streams.Try(caller.Account.String())
	if !free {
		return limit.Streams.Refuse(ctx(c), fault.Busy("This account has too many event streams open."))
	}
	defer release()
	changed, stop := s.Plans.Listener.Listen(id)
	defer stop()
	events, pause, err := s.eventsAfter(c, id, after)
	if err != nil {
		return err
	}
	c.Response().Header().Set(echo.HeaderContentType, "text/event-stream")
	c.Response().Header().Set("X-Accel-Buffering", "no")
	control := http.NewResponseController(c.Response().Writer)
	_ = control.SetReadDeadline(time.Time{})
	for heartbeat, text := time.Tick(heartbeatEvery), "retry: 1000\n\n"; err == nil; {
		var batch strings.Builder
		batch.WriteString(text)
		for _, event := range events {
			fmt.Fprintf(&batch, "id: %d\nevent: %s\ndata: %s\n\n", event.ID, event.Type, event.Data)
			after = event.ID
		}
		_ = control.SetWriteDeadline(time.Now().Add(slowestReader))
		if _, err = c.Response().Write([]byte(batch.String())); err != nil || control.Flush() != nil {
			break
		}
		text = ""
		rested := time.After(pause)
		if len(events) < plan.EventsPerRead {
			select {
			case <-changed:
			case <-heartbeat:
				text = ": heartbeat\n\n"
			case <-s.Draining:
				return nil
			case <-ctx(c).Done():
				return nil
			}
		}
		<-rested
		if events, pause, err = s.eventsAfter(c, id, after); err == nil {
			_, err = s.Gate.Caller(c.Request())
		}
	}
	return nil // the stream has begun; its reader learns why when it connects again
}

// eventsAfter opens the plan anew, since a stream outlasts any one decision about it. It also says how long to pause before the next.
func (s *server) eventsAfter(c echo.Context, id api.PlanID, after int64) (events []plan.Event, pause time.Duration, err error) {
	h, err := s.open(c, id, plan.Reading)
	if err != nil {
		return nil, 0, err
	}
	if h.Role != plan.Owner {
		pause = guestPause
	}
	events, err = h.Events(ctx(c), after)
	return events, pause, err
}
