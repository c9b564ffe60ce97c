//go:build linux

package load

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/githubfake"
)

const userFiles = 8

// user is an account of the mixed load. Everything that it stores bears its name, and it knows what
// every answer should be.
type user struct {
	*tenant
	cluster   *cluster
	random    *rand.Rand
	repo      *githubfake.Repo
	pushes    int
	first     api.PlanID // which others may look at, since it never changes
	plans     []*knownPlan
	colleague *colleague
	worklist  worklist
}

// knownPlan is what the service has acknowledged of a plan.
type knownPlan struct {
	api.Plan
	push      int
	revisions map[int]string
	turns     []api.Turn
}

func (c *cluster) newUser() *user {
	u := &user{tenant: c.replicas[0].newTenant(), cluster: c, random: c.newRandom(len(c.users) + 1)}
	u.repo = c.github.MustAddRepo(githubfake.RepoOptions{
		Name: u.name + "/" + sampleName, Private: true, Source: githubfake.Files(u.files(0)...),
	})
	if !u.startPlan(c.replicas[0]) {
		c.Fatalf("a first plan could not be started")
	}
	u.first, u.colleague = u.newest().ID, &colleague{tenant: c.replicas[0].newTenant(), canRead: true}
	u.repo.Grant(u.colleague.user)
	u.share(c.replicas[0], true)
	u.startWorklist(c.replicas[0])
	c.replicas[0].want(u.request(http.MethodPost, "/api/webhooks", encode(api.WebhookRequest{URL: c.receiver.url})))
	return u
}

func (u *user) files(push int) []githubfake.File {
	return sourceFiles(fmt.Sprint(u.name, " push ", push), userFiles, fileBytes)
}

func (u *user) newest() *knownPlan { return u.plans[len(u.plans)-1] }

// act does one thing, on either replica.
func (u *user) act() {
	p, plan := u.cluster.replicas[u.random.IntN(2)], u.plans[max(0, len(u.plans)-1-u.random.IntN(3))]
	switch roll := u.random.IntN(100); {
	case roll < 4:
		u.changeAccess(p)
	case roll < 16:
		u.visit(p)
	case roll < 21:
		u.doStep(p)
	case roll < 35:
		u.readFile(p, plan)
	case roll < 45:
		u.readFileOverMCP(p, plan)
	case roll < 60:
		u.search(p, plan)
	case roll < 80:
		u.saveDocument(p, plan)
	case roll < 87:
		u.try(p, u.get("/api/plans"))
	case roll < 94:
		u.pry(p)
	case roll < 99:
		u.startTurn(p, plan)
	default:
		u.startPlan(p)
	}
}

// tally counts outcomes.
type tally struct {
	mu     sync.Mutex
	counts map[string]int
}

func (t *tally) add(outcome string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.counts[outcome]++
}

// documented are the failures that docs/api.md and docs/tools.md give for a fault. A fault may never
// look like absence, or like a refusal of the account.
var documented = []string{"503 unavailable", "502 failed", "502 rate-limited", "failed", "rate-limited", "store-unavailable", "preparing"}

var tenantName = regexp.MustCompile(`tenant\d+x`)

// expect makes a request, and holds its outcome to the documented ones. expected are further outcomes that are in order.
func (c *cluster) expect(p *replica, q request, expected ...string) (got answer, outcome string) {
	epoch := p.epoch.Load()
	got = p.ask(q)
	outcome = got.outcome()
	if q.path == "/mcp" {
		outcome = mcpOutcome(got)
	}
	c.tally.add(outcome)
	wasDown := epoch%2 == 1 || epoch != p.epoch.Load()
	if outcome != succeeded && !slices.Contains(documented, outcome) &&
		!slices.Contains(expected, outcome) && (outcome != noResponse || !wasDown) {
		c.Errorf("%s %s failed in an undocumented way: %s: %.300s", q.method, q.path, outcome, got.body)
	}
	return got, outcome
}

// try is expect for a request of the user's, whose answer may name no other account.
func (u *user) try(p *replica, q request, expected ...string) (answer, bool) {
	got, outcome := u.cluster.expect(p, q, expected...)
	known := []string{u.name}
	if u.colleague != nil {
		known = append(known, u.colleague.name)
	}
	u.cluster.requireOnly(got, known...)
	return got, outcome == succeeded
}

// requireOnly notes a broken promise if an answer names an account other than these, of which the first asked.
func (c *cluster) requireOnly(got answer, accounts ...string) {
	for _, name := range tenantName.FindAllString(string(got.body), -1) {
		if !slices.Contains(accounts, name) {
			c.Errorf("%s was answered with something of %s: %.300s", accounts[0], name, got.body)
		}
	}
}

type mcpAnswer struct {
	Result struct{ Content []struct{ Text string } }
}

var mcpRefusal = regexp.MustCompile(`^not-read \(([a-z-]+)\)`)

func mcpText(got answer) string {
	if content := decode[mcpAnswer](got).Result.Content; len(content) == 1 {
		return content[0].Text
	}
	return ""
}

func mcpOutcome(got answer) string {
	if refusal := mcpRefusal.FindStringSubmatch(mcpText(got)); refusal != nil {
		return refusal[1]
	}
	if got.outcome() == "503" { // JSON-RPC has no word for it
		return "503 unavailable"
	}
	return got.outcome()
}

// startPlan moves the branch, so that the plans' commits all differ, and starts a plan on it.
func (u *user) startPlan(p *replica) bool {
	u.pushes++
	commit := u.repo.MustPush("main", u.files(u.pushes)...)
	got, ok := u.try(p, u.start(u.name, sampleName))
	if ok {
		plan := decode[api.PlanAnswer](got).Plan
		if plan.Repository.Commit != commit {
			u.cluster.Errorf("a plan was pinned to %s, not %s", plan.Repository.Commit, commit)
		}
		u.plans = append(u.plans, &knownPlan{Plan: plan, push: u.pushes, revisions: map[int]string{}})
	}
	return ok
}

func (u *user) anyFile(plan *knownPlan) githubfake.File {
	return u.files(plan.push)[u.random.IntN(userFiles)]
}

func (u *user) readFile(p *replica, plan *knownPlan) bool {
	file := u.anyFile(plan)
	got, ok := u.try(p, u.read(plan.ID, file.Path))
	if result := decode[api.FileResult](got); ok && (result.Content != file.Content || result.Commit != plan.Repository.Commit) {
		u.cluster.Errorf("wrong bytes were served for %s: %.300s", file.Path, got.body)
	}
	return ok
}

func (u *user) readFileOverMCP(p *replica, plan *knownPlan) {
	file := u.anyFile(plan)
	got, ok := u.try(p, u.readOverMCP(plan.ID, file.Path))
	var numbered strings.Builder
	for i, line := range slices.Collect(strings.Lines(file.Content)) {
		fmt.Fprintf(&numbered, "%d\t%s", i+1, line)
	}
	if _, text, _ := strings.Cut(mcpText(got), "\n"); ok && text != numbered.String() {
		u.cluster.Errorf("wrong bytes were served over MCP for %s: %.300s", file.Path, got.body)
	}
}

func (u *user) search(p *replica, plan *knownPlan) bool {
	got, ok := u.try(p, u.call(plan.ID, "search_code", arguments{Query: "// Label: "}))
	if ok && !slices.EqualFunc(decode[struct{ Matches []api.Match }](got).Matches, u.files(plan.push),
		func(match api.Match, file githubfake.File) bool {
			return match.Path == file.Path && match.Line == 1 && strings.HasPrefix(file.Content, match.Text+"\n")
		}) {
		u.cluster.Errorf("a search found the wrong lines: %.300s", got.body)
	}
	return ok
}

// saveDocument is refused as stale after a turn's save, or after a save whose answer was lost.
func (u *user) saveDocument(p *replica, plan *knownPlan) bool {
	body := fmt.Sprintf("Save %d by %s changes `%s:1`.", u.cluster.next(), u.name, filePath(0))
	got, ok := u.try(p, u.save(plan.ID, plan.Revision, body), conflict)
	if ok {
		plan.Revision = decode[api.PlanAnswer](got).Plan.Revision
		if _, taken := plan.revisions[plan.Revision]; taken {
			u.cluster.Errorf("revision %d was acknowledged twice", plan.Revision)
		}
		plan.revisions[plan.Revision] = body
	} else {
		plan.Revision = max(plan.Revision, decode[api.Error](got).Revision)
	}
	return ok
}

func (u *user) startTurn(p *replica, plan *knownPlan) bool {
	got, ok := u.try(p, u.post(plan.ID, fmt.Sprintf("task-%d-%s", u.cluster.next(), u.name)), conflict)
	if ok {
		plan.turns = append(plan.turns, decode[api.TurnAnswer](got).Turn)
	}
	return ok
}

// pry asks for another account's plan.
func (u *user) pry(p *replica) {
	other := u.cluster.users[u.random.IntN(len(u.cluster.users))]
	if other == u {
		return
	}
	asks := []request{u.get(planPath(other.first, "")), u.read(other.first, filePath(0)), u.save(other.first, 0, u.name)}
	if got, ok := u.try(p, asks[u.random.IntN(len(asks))], "404 not-found"); ok {
		u.cluster.Errorf("%s reached a plan of %s: %.300s", u.name, other.name, got.body)
	}
}
