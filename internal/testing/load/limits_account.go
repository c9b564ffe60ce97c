//go:build linux

package load

import (
	"context"
	"net/http"
	"sync"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/testing/modelfake"
)

const (
	rateLimited = "429 rate-limited"
	// ratePerMinute is low enough that no allowance comes back while a try spends it.
	ratePerMinute = 20
)

// lastOf makes a request so many times, and returns the last answer.
func (l limitsRig) lastOf(n int, q request) answer {
	for range n - 1 {
		l.ask(q)
	}
	return l.ask(q)
}

// accountBounds are the limits on what an account has, or has under way. Each try is a new account's.
func (l limitsRig) accountBounds() []bound {
	// atOnce returns the first answer to n requests. Past the limit, GitHub holds those that it gets until then.
	atOnce := func(name string, usual, limit int, q func(planner) request) bound {
		return bound{name, usual, limit, succeeded, "rate-limited", func(n int) answer {
			ask, release := q(l.newPlanners(1)[0]), func() {}
			if n > limit {
				release = l.rig.github.Hold(githubfake.Match{}).Release
			}
			var first answer
			var once sync.Once
			l.rig.each(n, n, func(int) {
				got := l.ask(ask)
				once.Do(func() { first = got })
				if n <= limit && !got.ok() {
					l.rig.Errorf("one of %d %s got %s", n, name, got.outcome())
				}
				release()
			})
			return first
		}}
	}
	return []bound{
		{"API keys", 5, 100, succeeded, conflict, func(n int) answer {
			return l.lastOf(n-1, l.newTenant().request(http.MethodPost, "/api/keys", encode(api.KeyRequest{
				Name: "a key", Scopes: []api.Scope{"plans:read"},
			})))
		}},
		{"plans", 100, 10_000, succeeded, rateLimited, func(n int) answer {
			p := l.newPlanners(1)[0]
			l.db.exec(`INSERT INTO plans (account_id, id, name, repository_id, repository_owner, repository_name, branch, commit_id)
				SELECT account_id, gen_random_uuid(), name, repository_id, repository_owner, repository_name, branch, commit_id
				FROM plans, generate_series(1, $2::integer) WHERE account_id = $1`, p.id, n-2)
			return l.ask(p.start(sampleOwner, sampleName))
		}},
		{"event streams", 5, streamsEach, succeeded, "429", func(n int) (last answer) {
			ctx, hangUp := context.WithCancel(l.rig.ctx)
			defer hangUp()
			p := l.newPlanners(1)[0]
			for range n {
				_, last = l.openStream(ctx, p)
			}
			return last
		}},
		{"turns at once", 1, 10, succeeded, rateLimited, func(n int) (last answer) {
			paused, t := make(chan struct{}), l.newTenant()
			defer close(paused)
			l.rig.model.Script(func(modelfake.Request) modelfake.Step { return modelfake.Step{Text: "Done.", Pause: paused} })
			for range n {
				last = l.ask(t.post(l.startPlan(t, sampleName).plan, "Plan it."))
			}
			return last
		}},
		{"tokens of a day", 1_000_000, 50_000_000, succeeded, rateLimited, func(n int) answer {
			p := l.newPlanners(1)[0]
			l.db.exec("INSERT INTO token_usage VALUES ($1, (now() AT TIME ZONE 'UTC')::date, $2)", p.id, n-1)
			return l.ask(p.post(p.plan, "Plan it."))
		}},
		atOnce("searches at once", 1, 16, func(p planner) request { return p.call(p.plan, "search_code", arguments{Query: "price"}) }),
		atOnce("GitHub calls at once", 8, 48+200, func(p planner) request { return p.read(p.plan, filePath(0)) }),
	}
}

// rateBounds are the limits on requests a minute.
func (l limitsRig) rateBounds() []bound {
	return []bound{
		{"account's requests a minute", 2, ratePerMinute, succeeded, rateLimited, func(n int) answer {
			return l.lastOf(n-1, l.newTenant().get("/api/me")) // connecting was the first
		}},
		{"address's requests a minute", 2, ratePerMinute, "401 invalid-token", rateLimited, func(n int) answer {
			return l.lastOf(n, request{method: http.MethodGet, path: "/api/me", key: "gpk_unknown", headers: forwardedFor(l.rig.next())})
		}},
	}
}
