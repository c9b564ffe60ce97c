package limit

import (
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"

	"github.com/groundplan/groundplan/internal/fault"
)

// rememberedKeys bounds a Rate's memory. A key that is forgotten starts afresh.
const rememberedKeys = 100_000

// Rate bounds how often each key may do something. A minute's worth may come at once.
type Rate struct {
	perMinute int
	keys      *lru.Cache[string, *rate.Limiter]
}

// NewRate returns a limit of that many a minute, where 0 is none.
func NewRate(perMinute int) *Rate {
	keys, _ := lru.New[string, *rate.Limiter](rememberedKeys)
	return &Rate{perMinute, keys}
}

// Take counts one for key, or reports fault.RateLimited. what names the things counted.
func (r *Rate) Take(key, what string) error {
	if r.perMinute == 0 {
		return nil
	}
	limiter, known := r.keys.Get(key)
	if !known {
		limiter = rate.NewLimiter(rate.Limit(r.perMinute)/60, r.perMinute)
		if earlier, raced, _ := r.keys.PeekOrAdd(key, limiter); raced {
			limiter = earlier
		}
	}
	if limiter.Allow() {
		return nil
	}
	refusal := fault.New(fault.RateLimited, "The limit is %d %s a minute. Try again shortly.", r.perMinute, what)
	refusal.RetryAfter = max(time.Second, time.Minute/time.Duration(r.perMinute))
	return refusal
}
