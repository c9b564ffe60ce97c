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

// resource names an hourly quota, as X-RateLimit-Resource does.
type resource string

const (
	coreQuota    resource = "core"
	graphQLQuota resource = "graphql"
)

// quota is shared by all of a user's tokens.
type quota struct {
	total         int // since the user was added
	core, graphQL window
	points        []time.Time // when each point of the last minute was spent
	throttled     time.Time   // when the secondary limit ends
}

// window is one hour of a quota.
type window struct {
	used      int
	reset     time.Time
	exhausted bool // until reset, whatever was used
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

// SpendQuota charges the user for requests, as if another of their apps had made them.
func (u *User) SpendQuota(requests int) { u.spend(coreQuota, requests) }

// PrimaryLimit uses up the user's quota, which resets after d. Until then GraphQL
// is refused too, with the error type RATE_LIMITED.
func (u *User) PrimaryLimit(d time.Duration) {
	u.fake.locked(func() { u.quota.core.exhausted, u.quota.core.reset = true, time.Now().Add(d) })
}

// GraphQLLimit uses up the user's GraphQL quota alone, which resets after d. The
// error type is RATE_LIMIT (yanyongyu/githubkit#271).
func (u *User) GraphQLLimit(d time.Duration) {
	u.fake.locked(func() { u.quota.graphQL.exhausted, u.quota.graphQL.reset = true, time.Now().Add(d) })
}

// SecondaryLimit refuses the user's requests for d, with Retry-After.
func (u *User) SecondaryLimit(d time.Duration) {
	u.fake.locked(func() { u.quota.throttled = time.Now().Add(d) })
}

// ClearLimits ends every limit and starts a new hour's quota.
func (u *User) ClearLimits() {
	u.fake.locked(func() { u.quota = quota{total: u.quota.total} })
}

// spend charges n requests, which may be none, and returns what is left.
func (u *User) spend(of resource, n int) rate {
	limit := u.fake.options().RateLimit
	u.fake.mu.Lock()
	defer u.fake.mu.Unlock()
	q := &u.quota.core
	if of == graphQLQuota {
		q = &u.quota.graphQL
	}
	if now := time.Now(); !now.Before(q.reset) {
		q.used, q.exhausted, q.reset = 0, false, now.Add(time.Hour)
	}
	q.used += n
	u.quota.total += n
	used := min(q.used, limit)
	if q.exhausted {
		used = limit
	}
	return rate{Limit: limit, Used: used, Remaining: limit - used, Reset: q.reset.Unix()}
}

// limited spends a point on a REST request, and returns the refusal that a rate
// limit calls for, if one does.
func (u *User) limited() (response, bool) {
	if allowed := u.fake.options().PointsPerMinute; allowed > 0 {
		u.fake.locked(func() { u.quota.spendPoint(allowed, time.Now()) })
	}
	return u.refusal()
}

// spendPoint starts a minute's wait if the last minute's points are all spent.
func (q *quota) spendPoint(allowed int, now time.Time) {
	for len(q.points) > 0 && now.Sub(q.points[0]) >= time.Minute {
		q.points = q.points[1:]
	}
	switch {
	case now.Before(q.throttled):
	case len(q.points) >= allowed:
		q.throttled = now.Add(time.Minute)
	default:
		q.points = append(q.points, now)
	}
}

// limitedOnGraphQL is limited for a GraphQL query, whose refusals have status 200.
func (u *User) limitedOnGraphQL() (response, bool) {
	if u.spend(graphQLQuota, 0).Remaining == 0 {
		return jsonResponse(graphQLAnswer{Errors: []graphQLError{{
			Type: "RATE_LIMIT", Code: "graphql_rate_limit", Message: fmt.Sprintf("API rate limit already exceeded for user ID %d.", u.id),
		}}}), true
	}
	var imposed bool // REST requests that merely use up the core quota leave GraphQL alone
	u.fake.locked(func() { imposed = u.quota.core.exhausted || time.Now().Before(u.quota.throttled) })
	if refusal, limited := u.refusal(); limited && imposed {
		return asGraphQLFailure(refusal, nil, "RATE_LIMITED"), true
	}
	return response{}, false
}

// refusal is REST's answer under the primary or the secondary limit.
func (u *User) refusal() (response, bool) {
	const docs = "https://docs.github.com/rest/overview/rate-limits-for-the-rest-api"
	var wait time.Duration
	u.fake.locked(func() { wait = time.Until(u.quota.throttled) })
	switch {
	case u.spend(coreQuota, 0).Remaining == 0:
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

func (r rate) setHeaders(h http.Header, of resource) {
	h.Set("X-RateLimit-Limit", strconv.Itoa(r.Limit))
	h.Set("X-RateLimit-Used", strconv.Itoa(r.Used))
	h.Set("X-RateLimit-Remaining", strconv.Itoa(r.Remaining))
	h.Set("X-RateLimit-Reset", strconv.FormatInt(r.Reset, 10))
	h.Set("X-RateLimit-Resource", string(of))
}
