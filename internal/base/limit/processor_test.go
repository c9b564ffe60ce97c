package limit_test

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/groundplan/groundplan/internal/base/limit"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// The clock is synctest's, so sleeping stands for work and takes no time.
func TestHeavyWorkIsSlowedOnlyWhileOthersAreActive(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	synctest.Test(t, func(t *testing.T) {
		processor := limit.NewProcessor()
		tenSecondsOfWork := func(account string, active ...string) time.Duration {
			return testkit.Timed(func() {
				for range 100 {
					for _, other := range active {
						processor.NoteRequest(other)
					}
					_ = processor.For(account).Run(t.Context(), func() error { time.Sleep(100 * time.Millisecond); return nil })
				}
			}).Round(time.Second)
		}
		testkit.Equal(t, "alone", tenSecondsOfWork("ada", "ada"), 10*time.Second)
		testkit.Equal(t, "beside another", tenSecondsOfWork("ada", "bob", "ada"), 20*time.Second)
		testkit.Equal(t, "the other's wait", testkit.Timed(func() { _ = processor.For("bob").Run(t.Context(), func() error { return nil }) }), 0)

		gone, leave := context.WithCancel(t.Context())
		leave()
		err := processor.For("ada").Run(gone, func() error { return errors.New("work was done for a caller who had left") })
		testkit.Equal(t, "not begun", errors.Is(err, context.Canceled), true)
	})
}

func TestLongStepsTakeTurnsOnlyWhileOthersAreActive(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	synctest.Test(t, func(t *testing.T) {
		processor := limit.NewProcessor()
		twoLongSteps := func() time.Duration {
			return testkit.Timed(func() {
				var steps sync.WaitGroup
				for range 2 {
					steps.Go(func() {
						_ = processor.For("ada").Meter().Step(t.Context(), true, func() { time.Sleep(100 * time.Millisecond) })
					})
				}
				steps.Wait()
			})
		}
		testkit.Equal(t, "alone", twoLongSteps(), 100*time.Millisecond)
		processor.NoteRequest("bob")
		testkit.Equal(t, "beside another", twoLongSteps(), 200*time.Millisecond)
	})
}

func TestABodyIsPaidForBeforeItIsRead(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	synctest.Test(t, func(t *testing.T) {
		processor := limit.NewProcessor()
		processor.NoteRequest("bob")
		wait := func(bytes int64) time.Duration {
			return testkit.Timed(func() { processor.For("ada").Admit(t.Context(), bytes) }).Round(time.Millisecond)
		}
		testkit.Equal(t, "a small one", wait(0), 0)
		testkit.Equal(t, "one beyond the burst", wait(600_000), 100*time.Millisecond)
	})
}
