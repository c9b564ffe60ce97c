package limit

import (
	"context"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"

	"github.com/groundplan/groundplan/internal/fault"
)

const (
	// rememberedKeys bounds a Rate's memory. A key that is forgotten starts afresh.
	rememberedKeys = 100_000

	// A key that spends its minute's worth all at once gets the first hundred at once, and the rest at
	// a pace that leaves the machine to the others: no slower than paceFactor times its limit.
	unpaced    = 100
	paceFactor = 5
	// longestPace bounds the wait for that pace.
	longestPace = 5 * time.Second
	// Likewise, a key that ignores Retry-After has a hundred refusals at once, and then each takes this long.
	refusalPause = 100 * time.Millisecond
)

// Rate bounds how often each key may do something. A minute's worth may come at once.
type Rate struct {
	name      Name
	what      string
	perMinute int
	keys      *lru.Cache[string, *allowance]
}

type allowance struct{ quota, pace, refusals *rate.Limiter }

// NewRate returns a limit of that many a minute, where 0 is none. what words the things counted.
func NewRate(name Name, perMinute int, what string) *Rate {
	keys, _ := lru.New[string, *allowance](rememberedKeys)
	return &Rate{name, what, perMinute, keys}
}

// Take counts one for key, or reports fault.RateLimited.
func (r *Rate) Take(ctx context.Context, key string) error {
	if r.perMinute == 0 {
		return nil
	}
	allowed := r.allowanceOf(key)
	if allowed.quota.Allow() {
		pause(ctx, min(allowed.pace.Reserve().Delay(), longestPace))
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
		pace:     rate.NewLimiter(max(paceFactor*perSecond, unpaced), unpaced),
		refusals: rate.NewLimiter(rate.Every(refusalPause), unpaced),
	}
	if earlier, raced, _ := r.keys.PeekOrAdd(key, fresh); raced {
		return earlier
	}
	return fresh
}

func pause(ctx context.Context, d time.Duration) {
	if d > 0 {
		select {
		case <-time.After(d):
		case <-ctx.Done():
		}
	}
}
