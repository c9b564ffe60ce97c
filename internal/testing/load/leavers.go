//go:build linux

package load

import (
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/uuid"

	"github.com/groundplan/groundplan/api"
)

const leaverWriters = 4

// leaver is an account that is deleted during the load. It has a shared plan, and has written on that of the next leaver.
type leaver struct {
	planner
	thread uuid.UUID
}

// leavers are deleted one after another, while a colleague writes on the plans that the next deletion must lock.
type leavers struct {
	*cluster
	all       []leaver
	colleague *tenant
	deleted   atomic.Int64
}

func (c *cluster) newLeavers() *leavers {
	p, repo := c.replicas[0], c.addSample(1)
	l := &leavers{cluster: c, all: make([]leaver, sized(c.rig, 12, 300)), colleague: p.newTenant()}
	repo.Grant(l.colleague.user)
	for i, owner := range p.newPlanners(len(l.all)) {
		repo.Grant(owner.user)
		p.want(owner.request(http.MethodPut, planPath(owner.plan, "/sharing"), encode(api.SharingRequest{Audience: api.AudienceWriters, Role: api.RoleEditor})))
		l.all[i].planner = owner
		l.all[i].thread = decode[api.CommentAnswer](p.want(l.all[i].reply(owner.tenant, nil))).Comment.ID
		if i > 0 {
			p.want(l.all[i].reply(l.all[i-1].tenant, &l.all[i].thread))
		}
	}
	return l
}

func (owner leaver) reply(by *tenant, to *uuid.UUID) request {
	return by.request(http.MethodPost, planPath(owner.plan, "/comments"), encode(api.CommentRequest{Body: "Noted", ParentID: to}))
}

// run deletes and writes until it is stopped.
func (l *leavers) run(stopped *atomic.Bool) {
	goesOn := func() bool { return !stopped.Load() && int(l.deleted.Load()) < len(l.all)-1 }
	var writers sync.WaitGroup
	defer writers.Wait()
	for writer := range leaverWriters {
		writers.Go(func() {
			for round := writer; goesOn(); round++ {
				owner := l.all[min(int(l.deleted.Load())+writer%2, len(l.all)-1)]
				writes := []request{
					owner.reply(l.colleague, &owner.thread), l.colleague.read(owner.plan, filePath(0)),
					l.colleague.request(http.MethodPost, planPath(owner.plan, "/tools/update_plan"), []byte(`{"body": "- [ ] One", "assumptions": []}`)),
				}
				l.expect(l.replicas[round%2], writes[round%len(writes)], "404 not-found", conflict)
				l.sleep(40 * time.Millisecond)
			}
		})
	}
	for attempt := 0; goesOn(); attempt++ {
		l.sleep(time.Second)
		// A deletion whose answer was lost has taken the key with it.
		const isGone = "401 invalid-token"
		_, outcome := l.expect(l.replicas[attempt%2], l.all[l.deleted.Load()].request(http.MethodDelete, "/api/me", nil), isGone)
		if outcome == succeeded || outcome == isGone {
			l.deleted.Add(1)
		}
	}
}

// audit looks for what is left of the deleted accounts, and for any deadlock.
func (l *leavers) audit() {
	for _, gone := range l.all[:l.deleted.Load()] {
		const left = "SELECT (SELECT count(*) FROM accounts WHERE id = $1) + (SELECT count(*) FROM comments WHERE author_login = $2)"
		if l.db.count(left, gone.id, gone.name) != 0 {
			l.Errorf("the deletion of %s was acknowledged, and something of it is left", gone.name)
		}
	}
	if l.deleted.Load() == 0 {
		l.Errorf("no account could be deleted")
	}
	deadlocks := l.postgres.deadlocks()
	if deadlocks > 0 {
		l.Errorf("PostgreSQL broke %d deadlocks", deadlocks)
	}
	l.say("%d accounts were deleted beside %d writers on their plans, with %d deadlocks", l.deleted.Load(), leaverWriters, deadlocks)
}
