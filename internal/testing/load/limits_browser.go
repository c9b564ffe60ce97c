//go:build linux

package load

import (
	"bytes"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// forwardedFor is the header with which a proxy speaks for the nth made-up address.
func forwardedFor(n int) []string {
	return []string{"X-Forwarded-For", fmt.Sprintf("2001:db8:%x::1", n)}
}

// registration is that of an OAuth client at an address of its own.
func (l limitsRig) registration(redirects int) request {
	addresses := encode(slices.Repeat([]string{"http://127.0.0.1/back"}, redirects))
	return request{method: http.MethodPost, path: "/oauth/register", body: fmt.Appendf(nil, `{"redirect_uris": %s}`, addresses),
		headers: forwardedFor(l.rig.next())}
}

// form is a form that the tenant's browser sends.
func (l limitsRig) form(t *tenant, path, fields string) request {
	q := request{method: http.MethodPost, path: path, body: []byte(fields), headers: []string{"Content-Type", "application/x-www-form-urlencoded"}}
	return q.withSession(l.db.startSession(t))
}

// browserBounds are the limits of the pages, of signing in and of OAuth.
func (l limitsRig) browserBounds() []bound {
	const badClient, busy = "400 invalid_client_metadata", "429 temporarily_unavailable"
	client := decode[struct {
		ID string `json:"client_id"`
	}](l.want(l.registration(1)))
	consent := "/oauth/authorize?" + url.Values{
		"client_id": {client.ID}, "response_type": {"code"}, "code_challenge_method": {"S256"}, "code_challenge": {letters(43)},
	}.Encode()
	return []bound{
		{"form, bytes", 20_000, maxBodyBytes, succeeded, "400", func(n int) answer {
			const fields = "do=rename&name=a&padding="
			return l.ask(l.form(l.tenant, "/plans/"+l.plan.String(), fields+letters(n-len(fields))))
		}},
		{"return address", 40, 4000, conflict, invalidRequest, func(n int) answer { // the replica has no GitHub app
			return l.ask(request{method: http.MethodGet, path: "/auth/github?returnTo=/" + letters(n-1)})
		}},
		{"OAuth body, bytes", 500, 64 << 10, succeeded, badClient, func(n int) answer {
			q := l.registration(1)
			q.body = slices.Concat(bytes.Repeat([]byte(" "), n-len(q.body)), q.body)
			return l.ask(q)
		}},
		{"redirect addresses", 2, 20, succeeded, "400 invalid_redirect_uri", func(n int) answer { return l.ask(l.registration(n)) }},
		{"grants", 5, 200, succeeded, "409", func(n int) answer {
			return l.lastOf(n, l.form(l.newTenant(), consent, "decision=approve&plans=all"))
		}},
		{"plans of a grant", 5, 500, succeeded, "400", func(n int) answer {
			return l.ask(l.form(l.tenant, consent, "decision=approve"+strings.Repeat("&plan="+l.plan.String(), n)))
		}},
		{"registrations a minute", 2, 60, succeeded, busy, func(n int) answer {
			q := l.registration(1)
			got := l.lastOf(n, q)
			for more := 60; n > 60 && got.ok() && more > 0; more-- { // one comes back each second
				got = l.ask(q)
			}
			return got
		}},
		{"unapproved clients", 1000, 100_000, succeeded, busy, func(n int) answer {
			const forget = "DELETE FROM oauth_clients WHERE keep_until < now() + interval '2 days'"
			l.db.exec(forget)
			defer l.db.exec(forget)
			l.db.exec("INSERT INTO oauth_clients (id, name, redirect_uris) SELECT n, '', '{}' FROM generate_series(2, $1::integer) n", n)
			return l.ask(l.registration(1))
		}},
	}
}
