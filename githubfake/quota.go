package githubfake

import (
	"fmt"
	"math"
	"net/http"
	"strconv"
	"time"
)

// Unlimited is a rate limit too high to reach. Quota is still counted.
const Unlimited = 1_000_000_000

// quota is shared by all of a user's tokens.
type quota struct {
	total     int // since the user was added
	used      int // in the window that ends at reset
	reset     time.Time
	exhausted bool      // until reset, whatever was used
	throttled time.Time // when the secondary limit ends
}

// rate is the primary limit as GitHub reports it.
type rate struct {
	Limit     int   `json:"limit"`
	Used      int   `json:"used"`
	Remaining int   `json:"remaining"`
	Reset     int64 `json:"reset"`
}

// QuotaUsed is how many requests the user has been charged for, the MCP server's
// included. A 304, a rate-limit refusal and /rate_limit are free.
func (u *User) QuotaUsed() int {
	u.fake.mu.Lock()
	defer u.fake.mu.Unlock()
	return u.quota.total
}

// PrimaryLimit uses up the user's quota, which resets after d.
func (u *User) PrimaryLimit(d time.Duration) {
	u.fake.locked(func() { u.quota.exhausted, u.quota.reset = true, time.Now().Add(d) })
}

// SecondaryLimit refuses the user's requests for d, with Retry-After.
func (u *User) SecondaryLimit(d time.Duration) {
	u.fake.locked(func() { u.quota.throttled = time.Now().Add(d) })
}

// ClearLimits ends both limits and starts a new hour's quota.
func (u *User) ClearLimits() {
	u.fake.locked(func() { u.quota = quota{total: u.quota.total} })
}

// spend charges n requests, which may be none, and returns what is left.
func (u *User) spend(n int) rate {
	limit := u.fake.options().RateLimit
	u.fake.mu.Lock()
	defer u.fake.mu.Unlock()
	q := &u.quota
	if now := time.Now(); !now.Before(q.reset) {
		q.used, q.exhausted, q.reset = 0, false, now.Add(time.Hour)
	}
	q.used += n
	q.total += n
	used := min(q.used, limit)
	if q.exhausted {
		used = limit
	}
	return rate{Limit: limit, Used: used, Remaining: limit - used, Reset: q.reset.Unix()}
}

// limited returns the refusal that a rate limit calls for, if one does.
func (u *User) limited() (response, bool) {
	const docs = "https://docs.github.com/rest/overview/rate-limits-for-the-rest-api"
	var wait time.Duration
	u.fake.locked(func() { wait = time.Until(u.quota.throttled) })
	switch {
	case u.spend(0).Remaining == 0:
		return errorResponse(http.StatusForbidden, errorJSON{
			Message: fmt.Sprintf("API rate limit exceeded for user ID %d.", u.id),
			Docs:    docs,
		}), true
	case wait > 0:
		return errorResponse(http.StatusForbidden, errorJSON{
			Message: "You have exceeded a secondary rate limit. Please wait a few minutes before you try again.",
			Docs:    docs + "#about-secondary-rate-limits",
		}).with("Retry-After", strconv.Itoa(int(math.Ceil(wait.Seconds())))), true
	}
	return response{}, false
}

func (r rate) setHeaders(h http.Header) {
	h.Set("X-RateLimit-Limit", strconv.Itoa(r.Limit))
	h.Set("X-RateLimit-Used", strconv.Itoa(r.Used))
	h.Set("X-RateLimit-Remaining", strconv.Itoa(r.Remaining))
	h.Set("X-RateLimit-Reset", strconv.FormatInt(r.Reset, 10))
	h.Set("X-RateLimit-Resource", "core")
}
