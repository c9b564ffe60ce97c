package task_test

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/groundplan/groundplan/internal/base/task"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func TestPanicIsTheGroupsErrorAndEndsItsOtherWork(t *testing.T) {
	group, ctx := task.WithContext(t.Context())
	group.Go(func() error { <-ctx.Done(); return ctx.Err() })
	group.Go(func() error { panic("broken") })
	caught, ok := errors.AsType[*task.PanicError](group.Wait())
	testkit.Equal(t, "a panic", ok, true)
	testkit.Contains(t, caught.Error(), "panic: broken", "task_test.go")
}

func TestStartReportsAPanic(t *testing.T) {
	testkit.Contains(t, (<-task.Start(func() error { panic("broken") })).Error(), "panic: broken")
}

func TestLoopThatPanicsStartsAgain(t *testing.T) {
	var (
		group task.Group
		log   strings.Builder
		runs  int
	)
	group.Keep(t.Context(), slog.New(slog.NewTextHandler(&log, nil)), "sweep", func(context.Context) {
		if runs++; runs == 1 {
			panic("broken")
		}
	})
	testkit.Equal(t, "error", group.Wait(), nil)
	testkit.Equal(t, "runs", runs, 2)
	testkit.Contains(t, log.String(), "work=sweep", "panic: broken")
}

func TestSleepEndsWithItsTimeOrItsContext(t *testing.T) {
	testkit.Equal(t, "after its time", task.Sleep(t.Context(), 0), nil)
	ended, end := context.WithCancel(t.Context())
	end()
	testkit.Equal(t, "after its context", errors.Is(task.Sleep(ended, time.Hour), context.Canceled), true)
}
