//go:build linux

package load

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/api"
)

const (
	maxBodyBytes     = 8 << 20
	webhookSecret    = "load"
	invalidRequest   = "400 invalid-request"
	invalidArguments = "invalid-arguments"
	tooLarge         = "413 request-too-large"
)

// pastTheLimit is the outcome of an answer that only its words show to be past a limit.
const pastTheLimit = "400 past-the-limit"

func (a answer) past() answer {
	a.status, a.body = http.StatusBadRequest, []byte(`{"error": "past-the-limit"}`)
	return a
}

func (a answer) pastIfItSays(word string) answer {
	if bytes.Contains(a.body, []byte(word)) {
		return a.past()
	}
	return a
}

func letters(n int) string { return strings.Repeat("a", n) }

// padded returns the request with spaces after its body, up to size bytes.
func padded(q request, size int) request {
	q.body = slices.Concat(q.body, bytes.Repeat([]byte(" "), size-len(q.body)))
	return q
}

// citing returns that many characters of a plan, with a citation on each line.
func citing(size int) string {
	var body strings.Builder
	for line := 0; body.Len() < size; line++ {
		fmt.Fprintf(&body, "- Step %d changes `%s:%d`.\n", line, filePath(line%200), 1+line/200)
	}
	return body.String()[:size]
}

// inputBounds are the limits on what one request holds.
func (l limitsRig) inputBounds() []bound {
	rename := func(name string) request {
		return l.request(http.MethodPatch, planPath(l.plan, ""), encode(api.RenameRequest{Name: name}))
	}
	freshPlan := func() api.PlanID { return l.startPlan(l.tenant, sampleName).plan }
	assume := func(count, size int) answer {
		document := api.DocumentRequest{Assumptions: slices.Repeat([]api.AssumptionInput{{Text: citing(size)}}, count)}
		return l.ask(l.request(http.MethodPut, planPath(freshPlan(), "/document"), encode(document)))
	}
	argument := func(name string, usual, limit int, within, tool string, with func(size int) arguments) bound {
		return bound{name, usual, limit, within, invalidArguments, func(size int) answer { return l.ask(l.call(l.plan, tool, with(size))) }}
	}
	// lowered is for a number that is taken as its maximum when it is over that.
	lowered := func(name string, usual, limit int, tool string, with func(size int) arguments) bound {
		b := argument(name, usual, limit, succeeded, tool, with)
		b.past = succeeded
		return b
	}
	// refusedAnyway is for input that is no good at any size. A word of the refusal tells that it was for the limit.
	refusedAnyway := func(name string, usual, limit int, word string, q func(size int) request) bound {
		return bound{name, usual, limit, invalidRequest, pastTheLimit, func(size int) answer { return l.ask(q(size)).pastIfItSays(word) }}
	}
	l.want(l.call(l.plan, "find_files", arguments{Query: "price"})) // the snapshot and its indexes are built once
	return []bound{
		{"API body, bytes", 20_000, maxBodyBytes, succeeded, tooLarge, func(n int) answer { return l.ask(padded(rename("a"), n)) }},
		{
			"MCP body, bytes", 20_000, 4 << 20, succeeded, "413", func(n int) answer { return l.ask(padded(l.readOverMCP(l.plan, filePath(0)), n)) },
		},
		{"webhook, bytes", 20_000, 25 << 20, succeeded, tooLarge, func(n int) answer {
			q := padded(request{method: http.MethodPost, path: "/webhooks/github", body: []byte("{}")}, n)
			mac := hmac.New(sha256.New, []byte(webhookSecret))
			mac.Write(q.body)
			q.headers = []string{"X-GitHub-Event", "installation", "X-Hub-Signature-256", "sha256=" + hex.EncodeToString(mac.Sum(nil))}
			return l.ask(q)
		}},
		{"headers, in 8 KiB", 1, 8, succeeded, "431", func(n int) answer {
			q := l.get("/api/me")
			q.headers = []string{"X-Padding", letters(n << 13)}
			return l.ask(q)
		}},
		{"plan name", 20, 200, succeeded, invalidRequest, func(n int) answer { return l.ask(rename(letters(n))) }},
		{"document", 10_000, 200_000, succeeded, invalidRequest, func(n int) answer { return l.ask(l.save(freshPlan(), 0, citing(n))) }},
		{"assumptions", 10, 200, succeeded, invalidRequest, func(n int) answer { return assume(n, 2000) }},
		{"assumption", 100, 2000, succeeded, invalidRequest, func(n int) answer { return assume(200, n) }},
		{"edits", 5, 200, succeeded, invalidArguments, func(n int) answer {
			id := freshPlan()
			l.want(l.save(id, 0, citing(100_000)))
			edits := make([]string, n)
			for i := range edits {
				edits[i] = fmt.Sprintf(`{"old": "Step %d changes", "new": "Part %[1]d changes"}`, i)
			}
			return l.ask(l.request(http.MethodPost, planPath(id, "/tools/edit_plan"), []byte(`{"edits": [`+strings.Join(edits, ",")+`]}`)))
		}},
		{"message", 1000, 100_000, succeeded, invalidRequest, func(n int) answer {
			p := l.newPlanners(1)[0]
			return l.ask(p.post(p.plan, citing(n)))
		}},
		{"Idempotency-Key", 20, 255, succeeded, invalidRequest, func(n int) answer {
			q := l.tenant.start(sampleOwner, sampleName)
			q.headers = []string{"Idempotency-Key", fmt.Sprintf("%0*d", n, l.rig.next())}
			return l.ask(q)
		}},
		{"repository query", 20, 500, succeeded, invalidRequest,
			func(n int) answer { return l.ask(l.get("/api/github/repositories?q=" + letters(n))) }},
		{"GitHub token", 40, 2000, "409 access-denied", invalidRequest, func(n int) answer {
			return l.ask(l.request(http.MethodPut, "/api/github/connection", encode(api.TokenRequest{Token: letters(n)})))
		}},
		refusedAnyway("JSON values", 100, 20_000, "values", func(n int) request {
			return l.request(http.MethodPatch, planPath(l.plan, ""), []byte(`{"name": [0`+strings.Repeat(",0", n-3)+"]}"))
		}),
		refusedAnyway("JSON depth", 3, 32, "deep", func(n int) request {
			return l.request(http.MethodPatch, planPath(l.plan, ""), []byte(`{"name": `+strings.Repeat("[", n)+strings.Repeat("]", n)+"}"))
		}),
		refusedAnyway("cursor", 100, 8192, "longer", func(n int) request { return l.get("/api/plans?cursor=" + letters(n)) }),
		{"citations", 100, 5000, succeeded, pastTheLimit, func(n int) answer {
			var body strings.Builder
			for i := range n {
				fmt.Fprintf(&body, "`%s:%d` ", filePath(i%200), 1+i/200)
			}
			return l.ask(l.save(freshPlan(), 0, body.String())).pastIfItSays(`"unchecked"`)
		}},
		argument("path", 40, 1000, "not-found", "get_file_contents", func(n int) arguments { return arguments{Path: letters(n)} }),
		argument("ref", 20, 500, "not-found", "get_history", func(n int) arguments { return arguments{Ref: strings.Repeat("z", n)} }),
		lowered("commits on a page", 10, 100, "get_history", func(n int) arguments { return arguments{Limit: n} }),
		argument("search query", 20, 1000, succeeded, "search_code", func(n int) arguments { return arguments{Query: letters(n)} }),
		argument("search pattern", 20, 1000, succeeded, "search_code", func(n int) arguments {
			return arguments{Query: strings.Repeat(`\w.`, n/3) + letters(n%3), Regex: true}
		}),
		argument("glob", 20, 500, succeeded, "search_code", func(n int) arguments {
			return arguments{Query: "price", Glob: "**/*" + letters(n-4)}
		}),
		argument("instructions, in thousands", 1, 4, succeeded, "search_code", func(n int) arguments {
			return arguments{Query: strings.Repeat(`\w{1000}`, n), Regex: true}
		}),
		argument("groups of a glob", 1, 4, succeeded, "search_code", func(n int) arguments {
			return arguments{Query: "price", Glob: strings.Repeat("{a,b}", n)}
		}),
		argument("stars of a glob", 1, 12, succeeded, "search_code", func(n int) arguments {
			return arguments{Query: "price", Glob: strings.Repeat("*f", n)}
		}),
		lowered("matches on a page", 50, 1000, "search_code", func(n int) arguments { return arguments{Query: "price", Limit: n} }),
		lowered("lines of context", 2, 20, "search_code", func(n int) arguments { return arguments{Query: "price", Context: n} }),
		argument("find_files query", 60, 20000, succeeded, "find_files", func(n int) arguments { return arguments{Query: sourceText("", n)} }),
		lowered("files found", 10, 100, "find_files", func(n int) arguments { return arguments{Query: "price", Limit: n} }),
	}
}
