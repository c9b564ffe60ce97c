//go:build linux

package load

import (
	"fmt"
	"net/http"
	"os/exec"
	"regexp"
	"slices"
	"sync/atomic"
	"time"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/githubfake"
)

// teamPatience is how long a team tries one thing. It outlasts any fault, and the recovery from it.
const teamPatience = 2 * time.Minute

var firstNumber = regexp.MustCompile(`\d+`)

// team is an author and a reviewer, who take one feature after another from its branch to its merge. Where a user lets a failed
// request go, they ask again as a client would, so each answer has one right value however the faults fell.
type team struct {
	*cluster
	author, reviewer person
	repo             *githubfake.Repo
	// folder is the author's clone.
	folder   string
	requests int
	finished []*feature
}

// person is a tenant with a browser that is signed in.
type person struct {
	*tenant
	session string
}

// inBrowser is the request as the person's browser makes it.
func (p person) inBrowser(q request) request { return q.withSession(p.session) }

func (c *cluster) newTeam() *team {
	signedIn := func() person {
		t := c.replicas[0].newTenant()
		return person{t, c.db.startSession(t)}
	}
	t := &team{cluster: c, author: signedIn(), reviewer: signedIn(), folder: c.newFolder("team")}
	t.repo = c.github.MustAddRepo(githubfake.RepoOptions{
		Name: t.author.name + "/" + sampleName, Private: true,
		Source: githubfake.Files(githubfake.Text("go.mod", "module example.test/shop\n")),
	})
	t.repo.Grant(t.reviewer.user)
	origin, err := t.repo.GitDir()
	c.must(err)
	c.must(exec.CommandContext(c.ctx, "git", "clone", "--quiet", origin, t.folder).Run())
	return t
}

// run finishes the feature that it has begun when it is stopped.
func (t *team) run(stopped *atomic.Bool) {
	for !stopped.Load() {
		f := t.newFeature()
		for _, stage := range []func(){f.start, f.save, f.overlap, f.review, f.handOver, f.push, f.verify, f.merge, f.succeed} {
			stage()
		}
		t.finished = append(t.finished, f)
	}
}

// nextReplica has the team use the replicas in turn, at about a person's pace.
func (t *team) nextReplica() *replica {
	t.sleep(10 * time.Millisecond)
	t.requests++
	return t.replicas[t.requests%len(t.replicas)]
}

// insist makes a request until it succeeds. afterLoss are the refusals that it may get once an earlier try has taken effect unseen.
// They end it too, but are wrong as a first answer.
func (t *team) insist(q request, afterLoss ...string) (got answer) {
	var expected []string
	if !t.within(teamPatience, func() bool {
		var outcome string
		got, outcome = t.expect(t.nextReplica(), q, expected...)
		t.requireOnly(got, t.author.name, t.reviewer.name)
		isOver := outcome == succeeded || slices.Contains(expected, outcome)
		if !isOver && outcome != noResponse && !slices.Contains(documented, outcome) {
			t.Fatalf("a team cannot go on after %s %s: %s: %.300s", q.method, q.path, outcome, got.body)
		}
		expected = afterLoss
		return isOver
	}) {
		t.Fatalf("%s %s still fails after %s: %.300s", q.method, q.path, teamPatience, got.body)
	}
	return got
}

// once gives the request an Idempotency-Key, so that it takes effect once however often it is made.
func (t *team) once(q request) request {
	q.headers = append(slices.Clone(q.headers), "Idempotency-Key", fmt.Sprint("key-", t.next()))
	return q
}

// require notes a broken promise unless an answer is right.
func (t *team) require(isRight bool, what string, got answer) {
	if !isRight {
		t.Errorf("wrong answer for %s: %.1500s", what, got.body)
	}
	t.tally.add("(answers to teams that were held to the right one)")
}

func (t *team) planOf(id api.PlanID, as person) (api.Plan, answer) {
	got := t.insist(as.get(planPath(id, "")))
	return decode[api.PlanAnswer](got).Plan, got
}

// requireUnread holds a person's unread notifications to some kinds, the latest first, and then has them read.
func (t *team) requireUnread(of person, kinds ...api.NotificationKind) {
	got := t.insist(of.get("/api/inbox"))
	inbox := decode[api.Inbox](got)
	var unread []api.NotificationKind
	for _, notification := range inbox.Notifications {
		if !notification.Read {
			unread = append(unread, notification.Kind)
		}
	}
	t.require(inbox.Unread == len(kinds) && slices.Equal(unread, kinds), fmt.Sprint("an inbox with ", kinds), got)

	got = t.insist(of.inBrowser(of.get("/inbox/unread")))
	t.require(firstNumber.FindString(string(got.body)) == fmt.Sprint(len(kinds)), fmt.Sprint("the unread count of ", kinds), got)

	// The ids are named, since a try that was given up may still take effect after the next notification.
	var read api.InboxReadRequest
	for _, notification := range inbox.Notifications[:min(len(kinds), len(inbox.Notifications))] {
		read.Ids = append(read.Ids, notification.ID)
	}
	t.insist(of.request(http.MethodPost, "/api/inbox/read", encode(read)))
}

// audit looks for all that was acknowledged to the team, and returns how many writes that is.
func (t *team) audit() (writes int) {
	for _, f := range t.finished {
		writes += f.audit()
	}
	// Each feature has its plan and the successor, and a rival that the reviewer now owns. A start that took effect twice would add one.
	const plans = "SELECT count(*) FROM plans WHERE account_id = $1"
	own, handed := t.db.count(plans, t.author.id), t.db.count(plans, t.reviewer.id)
	if own != 2*len(t.finished) || handed != len(t.finished) {
		t.Errorf("after %d features their author has %d plans, and their reviewer %d", len(t.finished), own, handed)
	}
	return writes
}
