//go:build linux

package load

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/door/download"
)

// repeatLine returns so many lines of a format, which has each one's number as its first argument.
func repeatLine(count int, format string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format+"\n", i)
	}
	return text.String()
}

// filesOf returns so many files, whose paths and texts have their number as the first argument of a format.
func filesOf(count int, path, text string) []githubfake.File {
	files := make([]githubfake.File, count)
	for i := range files {
		files[i] = githubfake.Text(fmt.Sprintf(path, i), fmt.Sprintf(text, i))
	}
	return files
}

// feeAndCallers are a function, and so many files that each call it so many times.
func feeAndCallers(name string, callers, calls int) []githubfake.File {
	caller := "package till\n\nfunc Total%d(cents int) int {\n" + strings.Repeat("\tcents += "+name+"(cents)\n", calls) + "\treturn cents\n}\n"
	return append(filesOf(callers, "till/caller%d.go", caller),
		githubfake.Text("till/fee.go", "package till\n\nfunc "+name+"(cents int) int { return cents / 10 }\n"))
}

const renamingPlan = "1. Rename `ServiceFee` to `ServiceCharge` in `till/fee.go`.\n"

// pastIfFewer marks an answer that has less of something than was asked of it.
func (a answer) pastIfFewer(has, asked int) answer {
	if a.ok() && has < asked {
		return a.past()
	}
	return a
}

// changeBounds are the limits on what is read from a plan as a change, and on what is held against it.
func (l limitsRig) changeBounds() []bound {
	const cutShort = `"cut-short"`
	saveOn := func(body string, files ...githubfake.File) answer {
		user := l.newPlanners(1)[0] // who has all of their share of the processor
		_, id := l.planOn(user, files...)
		return l.ask(user.save(id, 0, body))
	}
	one := githubfake.Text("Makefile", "test:\n\ttrue\n")
	repo, withWork := l.planOn(l.planner, one)
	repo.MustPush("work", githubfake.Text("new0.go", "package till\n"))
	l.want(l.save(withWork, 0, "- [ ] Create `new0.go`.\n"))
	return []bound{
		{"a base's name", 20, 2000, invalidRequest, pastTheLimit, func(n int) answer { // there is no such branch
			return l.ask(l.startAt(sampleOwner, sampleName, api.BaseRequest{Branch: letters(n)})).pastIfItSays("2000")
		}},
		{"a list of steps", 5, 4000, succeeded, invalidRequest, func(n int) answer {
			steps := strings.Repeat("1,", (n-1)/2) + []string{"s1", "1"}[n%2]
			return l.ask(l.get(planPath(withWork, "/coverage?ref=work&steps="+url.QueryEscape(steps))))
		}},
		{"changes of a plan", 30, 3000, succeeded, pastTheLimit, func(n int) answer {
			got := saveOn(repeatLine(n, "- Create: `new%d.go`"), one)
			return got.pastIfFewer(len(decode[api.PlanAnswer](got).Plan.Changes), n)
		}},
		{"files that a plan breaks", 5, 100, succeeded, pastTheLimit, func(n int) answer {
			got := saveOn(renamingPlan, feeAndCallers("ServiceFee", n, 1)...)
			certain := slices.DeleteFunc(decode[api.PlanAnswer](got).Plan.Omissions, func(o api.Omission) bool { return !o.Certain })
			if len(certain) != min(n, 100) {
				l.rig.Errorf("of %d callers of a renamed function, %d are listed", n, len(certain))
			}
			return got.pastIfItSays(cutShort)
		}},
		{"names that are to go", 5, 100, succeeded, pastTheLimit, func(n int) answer {
			defined := githubfake.Text("fees.go", "package till\n\n"+repeatLine(n, "func OldFee%d() {}"))
			return saveOn(repeatLine(n, "1. Remove `OldFee%d`."), defined).pastIfItSays(cutShort)
		}},
		{"commands of a plan", 5, 300, succeeded, pastTheLimit, func(n int) answer {
			targets := githubfake.Text("Makefile", repeatLine(n, "test%d:"))
			return saveOn(repeatLine(n, "- Run `make test%d`."), targets).pastIfItSays(cutShort)
		}},
		{"values of a plan", 5, 100, succeeded, pastTheLimit, func(n int) answer {
			constants := githubfake.Text("most.go", "package till\n\n"+repeatLine(n, "const MaxItems%d = 20"))
			return saveOn(repeatLine(n, "1. Raise `MaxItems%d` from 20 to 100 in `most.go`."), constants).pastIfItSays(cutShort)
		}},
		{"plans held against one", 5, 100, succeeded, pastTheLimit, func(n int) answer {
			t, last := l.newTenant(), api.PlanID{}
			for range n + 1 {
				last = l.startPlan(t, sampleName).plan
				l.want(t.save(last, 0, "1. Create `refund.go`.\n"))
			}
			got := l.ask(t.get(planPath(last, "/overlaps")))
			return got.pastIfFewer(len(decode[api.OverlapList](got).Overlaps), n)
		}},
	}
}

// commandBounds are the limits on getting the command, and on signing it in.
func (l limitsRig) commandBounds() []bound {
	return []bound{
		{"downloads of an address", 1, 8, succeeded, "429", func(n int) (last answer) {
			ctx, hangUp := context.WithCancel(l.rig.ctx)
			defer hangUp()
			q := request{method: http.MethodGet, path: "/download/" + download.OwnName(), headers: forwardedFor(l.rig.next())}
			for range n { // each stays under way, since nothing reads it
				_, last = l.begin(ctx, q)
			}
			return last
		}},
		{"logins that wait", 100, 10_000, succeeded, "429 temporarily_unavailable", func(n int) answer {
			defer l.db.exec("DELETE FROM oauth_logins")
			l.db.exec(`INSERT INTO oauth_logins (user_code, hash, expires_at)
				SELECT n, int4send(n), now() + interval '1 hour' FROM generate_series(2, $1::integer) n`, n)
			return l.ask(request{
				method: http.MethodPost, path: "/oauth/device", body: []byte("client_id=groundplan-command"),
				headers: append(forwardedFor(l.rig.next()), "Content-Type", "application/x-www-form-urlencoded"),
			})
		}},
	}
}
