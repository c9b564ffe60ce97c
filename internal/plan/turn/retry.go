package turn

import (
	"context"
	"math/rand/v2"
	"time"

	"github.com/groundplan/groundplan/internal/base/task"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/chat"
)

const (
	firstBackoff   = 250 * time.Millisecond
	longestBackoff = time.Minute
	// How often one step is tried when the model says nothing, and when the request is changed after each refusal.
	maxSilentAttempts  = 3
	maxChangedAttempts = 8
)

// prepareRetry does what may make the next request succeed, after one of size characters has failed in this way
// so many times. If nothing can, it returns the turn's failure.
func (r *run) prepareRetry(ctx context.Context, problem *chat.Error, times, size int) error {
	if err := r.checkTokens(); err != nil { // answers that break off are paid for too
		return err
	}
	before := r.window
	switch problem.Failure {
	case chat.Transient, chat.RateLimited:
		return r.backOff(ctx, problem, times)
	case chat.NoAnswer:
		if times == maxSilentAttempts {
			return failure(ModelSilent)
		}
		return nil
	case chat.Overlong:
		r.contextRoom = size * 2 / 3
		if r.narrow(); r.window == before {
			r.dropReasoning()
		}
		if r.window == before || times == maxChangedAttempts {
			return failure(ContextTooLong)
		}
		return nil
	case chat.StaleReasoning:
		if r.dropReasoning(); r.window != before {
			return nil
		}
	case chat.Adjusted:
		if times < maxChangedAttempts {
			return nil
		}
	}
	return failure(ModelRejected)
}

// backOff waits as long as the provider asks, and longer each time, unless the turn's time would end first.
func (r *run) backOff(ctx context.Context, problem *chat.Error, times int) error {
	backoff := min(firstBackoff<<min(times-1, 10), longestBackoff/2)
	wait := max(problem.RetryAfter, backoff+rand.N(backoff)) //nolint:gosec // jitter
	if deadline, _ := ctx.Deadline(); time.Until(deadline) < wait {
		if problem.Failure == chat.RateLimited {
			return failure(ModelRateLimited)
		}
		return failure(ModelUnavailable)
	}
	if err := r.write(ctx, Write{Events: []plan.Event{r.waitingEvent(problem.Failure, wait)}}); err != nil {
		return err
	}
	return task.Sleep(ctx, wait)
}

// checkTokens fails a turn that has used its own tokens, or its account's for the day.
func (r *run) checkTokens() error {
	switch {
	case r.tokens >= r.Limits.Tokens:
		return failure(TokenLimit)
	case r.tokensToday >= r.Limits.DailyTokens:
		return failure(DailyLimit)
	}
	return nil
}
