package limit

import (
	"context"
	"sync/atomic"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"

	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/base/task"
)

const (
	// rememberedKeys bounds a Rate's memory. A key that is forgotten starts afresh.
	rememberedKeys = 100_000

	// A key that spends its minute's worth all at once must leave the machine to the others. After the
	// first unpaced, it is held to paceFactor times its limit's rate, or slowestPace a second if that is
	// more, while it has over alongside requests under way. So one that waits for its answers never is.
	unpaced     = 4
	alongside   = 4
	paceFactor  = 5
	slowestPace = 100
	longestPace = 5 * time.Second // of one wait
	// Likewise, a key that ignores Retry-After has unpausedRefusals at once, and then each takes refusalPause.
	unpausedRefusals = 25
	refusalPause     = 100 * time.Millisecond
)

// Rate bounds how often each key may do something. A minute's worth may come at once.
type Rate struct {
	name      Name
	what      string
	perMinute int
	keys      *lru.Cache[string, *allowance]
}

type allowance struct {
	quota, pace, refusals *rate.Limiter
	hurried               atomic.Int64 // requests under way that came faster than the pace
}

func (a *allowance) keepPace(ctx context.Context) {
	if a.pace.Allow() {
		return
	}
	context.AfterFunc(ctx, func() { a.hurried.Add(-1) })
	if a.hurried.Add(1) <= alongside {
		return
	}
	reserved := a.pace.Reserve()
	if reserved.Delay() > longestPace {
		reserved.Cancel()
	}
	pause(ctx, min(reserved.Delay(), longestPace))
}

// NewRate returns a limit of that many a minute, where 0 is none. what words the things counted.
func NewRate(name Name, perMinute int, what string) *Rate {
	keys, _ := lru.New[string, *allowance](rememberedKeys)
	return &Rate{name, what, perMinute, keys}
}

// Take counts one for key, or reports fault.RateLimited. ctx must end with the request.
func (r *Rate) Take(ctx context.Context, key string) error {
	if r.perMinute == 0 {
		return nil
	}
	allowed := r.allowanceOf(key)
	if allowed.quota.Allow() {
		allowed.keepPace(ctx)
		return nil
	}
	if !allowed.refusals.Allow() {
		pause(ctx, refusalPause)
	}
	refusal := fault.New(fault.RateLimited, "The limit is %d %s a minute. Try again shortly.", r.perMinute, r.what)
	refusal.RetryAfter = max(time.Second, time.Minute/time.Duration(r.perMinute))
	return r.name.Refuse(ctx, refusal)
}

// Spent reports whether Take would refuse key now.
func (r *Rate) Spent(key string) bool {
	allowed, known := r.keys.Peek(key)
	return known && allowed.quota.Tokens() < 1
}

func (r *Rate) allowanceOf(key string) *allowance {
	if known, ok := r.keys.Get(key); ok {
		return known
	}
	perSecond := rate.Limit(r.perMinute) / 60
	fresh := &allowance{
		quota:    rate.NewLimiter(perSecond, r.perMinute),
		pace:     rate.NewLimiter(max(paceFactor*perSecond, slowestPace), unpaced),
		refusals: rate.NewLimiter(rate.Every(refusalPause), unpausedRefusals),
	}
	if earlier, raced, _ := r.keys.PeekOrAdd(key, fresh); raced {
		return earlier
	}
	return fresh
}

func pause(ctx context.Context, d time.Duration) {
	if d > 0 {
		_ = task.Sleep(ctx, d)
	}
}
