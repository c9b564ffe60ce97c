//go:build linux

package load

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

const (
	costlyProcessor = 2 * time.Second
	costlyMegabytes = 300
	// costlySenders is how many connections an account sends costly input on.
	costlySenders = 16
)

// costlyInput is legal input of a shape that makes simple code spend the square of its size.
type costlyInput struct {
	name string
	size int
	// prepare sets the input up at a size, and returns what sends it.
	prepare func(p planner, size int) (send func())
	// timeLimited marks work that takes as long as it is allowed to.
	timeLimited bool
}

func (p *replica) costlyInputs() []costlyInput {
	repeated := func(piece string) costlyInput {
		return p.costlyDocument(fmt.Sprintf("%q repeated", piece), 200_000, func(n int) string { return strings.Repeat(piece, n/len(piece)) })
	}
	return append([]costlyInput{
		p.costlyDocument("a padded table", 6000, func(n int) string {
			return strings.Repeat("|a", n) + "|\n" + strings.Repeat("|-", n) + "|\n" + strings.Repeat("x\n", n)
		}),
		repeated("- "), repeated(">"), repeated("[a]("), repeated("*a_ "),
		p.costlyDocument("uses of a long link", 3750, func(n int) string {
			return "[a]: https://a.test/" + letters(4*n) + "\n\n" + strings.Repeat("[a] ", n)
		}),
		{name: "tokens on one line", size: 20_000, prepare: p.tokensIn(",")},
		{name: "tokens, one a line", size: 20_000, prepare: p.tokensIn(",\n")},
		{name: "drift to CRLF, lines", size: 20_000, prepare: p.driftAfter("\n", "\r\n")},
		{name: "drift to spaces, lines", size: 20_000, prepare: p.driftAfter("\t", "  ")},
		{name: "a whole diff, lines", size: 50_000, prepare: p.wholeDiff},
		{name: "a search of one line, bytes", size: 10 << 20, prepare: p.slowSearch, timeLimited: true},
	}, p.costlyChanges()...)
}

// costlyDocument saves a body, gets the plan, and opens its page.
func (p *replica) costlyDocument(name string, size int, body func(size int) string) costlyInput {
	return costlyInput{name: name, size: size, prepare: func(user planner, size int) func() {
		text, id := body(size), p.startPlan(user.tenant, sampleName).plan
		session := p.db.startSession(user.tenant)
		save := fmt.Appendf(nil, `{"body": %q, "assumptions": []}`, text)
		return func() {
			p.askPatiently(user.request(http.MethodPost, planPath(id, "/tools/update_plan"), save))
			if decode[api.PlanAnswer](p.askPatiently(user.get(planPath(id, "")))).Plan.Document.Body != text {
				p.rig.Errorf("%s was not kept whole", name)
			}
			page := p.askPatiently(user.get("/plans/" + id.String()).withSession(session))
			if len(page.body) > 100_000+20*len(text) {
				p.rig.Errorf("%s of %d bytes makes a page of %d", name, len(text), len(page.body))
			}
		}
	}}
}

// planOn starts a plan on a new repository, and waits for its snapshot.
func (p *replica) planOn(user planner, files ...githubfake.File) (*githubfake.Repo, api.PlanID) {
	name := fmt.Sprint("costly", p.rig.next())
	repo := p.rig.addPublic(name, files...)
	id := decode[api.PlanAnswer](p.askPatiently(user.start(sampleOwner, name))).Plan.ID
	p.askPatiently(user.call(id, "search_code", arguments{Query: "0"}))
	return repo, id
}

func (p *replica) tokensIn(separator string) func(planner, int) func() {
	return func(user planner, count int) func() {
		var tokens strings.Builder
		for i := range uint64(count) {
			fmt.Fprintf(&tokens, "%q%s", testkit.GitHubToken(i), separator)
		}
		name := fmt.Sprint("costly", p.rig.next())
		p.rig.addPublic(name, githubfake.Text("tokens.json", fmt.Sprintf("[%s%q]\n", &tokens, name))).Head()
		return func() {
			id := decode[api.PlanAnswer](p.askPatiently(user.start(sampleOwner, name))).Plan.ID
			for _, q := range []request{user.read(id, "tokens.json"), user.call(id, "search_code", arguments{Query: "ghp"})} {
				if got := p.askPatiently(q); bytes.Contains(got.body, []byte("ghp_")) {
					p.rig.Errorf("a token among %d was shown", count)
				}
			}
		}
	}
}

func (p *replica) driftAfter(old, replacement string) func(planner, int) func() {
	return func(user planner, lines int) func() {
		var body strings.Builder
		for line := 1; line < lines; line += 40 {
			fmt.Fprintf(&body, "- `a.go:%d-%d`\n", line, line+5)
		}
		text := numberedLines(p.rig.next(), lines)
		repo, id := p.planOn(user, githubfake.Text("a.go", text))
		p.want(user.save(id, 0, body.String()))
		repo.MustPush(repo.DefaultBranch(), githubfake.Text("a.go", strings.ReplaceAll(text, old, replacement)))
		return func() { p.everyPage(user, id, "check_drift", arguments{}) }
	}
}

func (p *replica) wholeDiff(user planner, lines int) func() {
	repo, id := p.planOn(user, githubfake.Text("a.go", numberedLines(p.rig.next(), lines)))
	repo.MustPush(repo.DefaultBranch(), githubfake.Text("a.go", numberedLines(p.rig.next(), lines)))
	return func() { p.everyPage(user, id, "get_diff", arguments{Ref: "HEAD"}) }
}

func (p *replica) slowSearch(user planner, size int) func() {
	_, id := p.planOn(user, githubfake.Text("line.txt", testkit.Noise(p.rig.Seed, "abcdefghijklmnopqrstuvwxyz", size)))
	return func() {
		p.askPatiently(user.call(id, "search_code", arguments{Query: `[a-m].{900}[a-m].{900}[a-m].{900}[0-4]{30}`, Regex: true}))
	}
}

func numberedLines(label, count int) string {
	var text strings.Builder
	for line := range count {
		fmt.Fprintf(&text, "\ttotal%d := price(cart, %d)\n", line, label)
	}
	return text.String()
}

// askPatiently is want, but asks again while a snapshot is being prepared or a limit says to wait.
func (p *replica) askPatiently(q request) answer {
	for {
		switch got := p.ask(q); got.outcome() {
		case succeeded:
			return got
		case "preparing", "rate-limited", "429", "429 rate-limited":
			p.rig.sleep(100 * time.Millisecond)
		default:
			p.rig.Fatalf("%s: %s: %.300s", q.path, got.outcome(), got.body)
		}
	}
}

func (p *replica) everyPage(user planner, id api.PlanID, tool string, with arguments) {
	for next := json.RawMessage(encode(with)); next != nil; {
		got := p.askPatiently(user.request(http.MethodPost, planPath(id, "/tools/"+tool), next))
		next = decode[struct{ Next json.RawMessage }](got).Next
	}
}

// measureCostlyInputs sends each at a tenth of its size and at its size, and reports what the replica spent.
func (l limitsRig) measureCostlyInputs() {
	l.rig.say("%-30s %9s   processor ms at: a tenth     size   peak MB", "", "size")
	for _, input := range l.costlyInputs() {
		if input.timeLimited && l.rig.Short {
			input.size /= 1000
		}
		cost := func(size int) time.Duration {
			send, before := input.prepare(l.planner, size), l.cpu()
			send()
			return l.cpu() - before
		}
		tenth, whole := cost(input.size/10), cost(input.size)
		const tick = 10 * time.Millisecond // in which the system counts processor time
		inTime := input.timeLimited || whole < costlyProcessor && float64(whole) <= float64(tenth+tick)*10*linearSlack
		l.rig.say("%-30s %9d %26.0f %8.0f %9.0f  %s", input.name, input.size, milliseconds(tenth), milliseconds(whole),
			l.peakMegabytes(), verdict(inTime && l.peakMegabytes() < costlyMegabytes))
	}
}
