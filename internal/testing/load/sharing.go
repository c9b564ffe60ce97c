//go:build linux

package load

import (
	"fmt"
	"net/http"
	"slices"

	"github.com/google/uuid"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/internal/plan/inbox"
)

// colleague is the one account with which a user shares their first plan. The user acts for both, one request at a time, and
// so knows what the colleague may see.
type colleague struct {
	*tenant
	// isNamed is what the last acknowledged change of sharing said. isUnsure is set while a later one has gone unanswered.
	isNamed, isUnsure bool
	canRead           bool // on GitHub
	comments          []uuid.UUID
}

// changeAccess shares or unshares the plan, or has GitHub grant or withdraw the repository.
func (u *user) changeAccess(p *replica) {
	c, gives := u.colleague, u.random.IntN(3) > 0
	if u.random.IntN(2) == 0 {
		if c.canRead = gives; gives {
			u.repo.Grant(c.user)
		} else {
			u.repo.Withdraw(c.user)
		}
		return
	}
	if c.isUnsure { // the lost request may yet be committed, and after this one
		gives = c.isNamed
	}
	u.share(p, gives)
}

func (u *user) share(p *replica, withColleague bool) {
	wanted := api.SharingRequest{Audience: api.AudiencePrivate}
	if withColleague {
		wanted.People = []api.NamedPerson{{Login: u.colleague.name, Role: api.RoleCommenter}}
	}
	_, ok := u.try(p, u.request(http.MethodPut, planPath(u.first, "/sharing"), encode(wanted)))
	u.colleague.isNamed, u.colleague.isUnsure = withColleague, !ok
}

// visit has the colleague ask for something of the plan, and holds the answer to what they may see.
func (u *user) visit(p *replica) {
	c := u.colleague
	mayOpen, mustOpen := c.canRead && (c.isNamed || c.isUnsure), c.canRead && c.isNamed && !c.isUnsure
	asks := []request{
		c.get(planPath(u.first, "")), c.read(u.first, filePath(0)), c.get(planPath(u.first, "/comments")),
		c.get("/api/plans?view=shared"), c.get("/api/inbox"),
	}
	if len(c.comments) < inbox.MaxEach/2 { // so that every notification is kept
		comment := api.CommentRequest{Body: fmt.Sprint("Comment ", u.cluster.next())}
		asks = append(asks, c.request(http.MethodPost, planPath(u.first, "/comments"), encode(comment)))
	}
	ask := asks[u.random.IntN(len(asks))]
	var expected []string
	if !mustOpen {
		expected = []string{"404 not-found"}
	}
	got, _ := u.try(p, ask, expected...)
	if !mayOpen && (slices.Contains(tenantName.FindAllString(string(got.body), -1), u.name) || got.status == http.StatusCreated) {
		u.cluster.Errorf("%s reached a plan that they may not open: %s %s: %.300s", c.name, ask.method, ask.path, got.body)
	}
	if got.status == http.StatusCreated {
		c.comments = append(c.comments, decode[api.CommentAnswer](got).Comment.ID)
	}
}

// auditComments looks for each acknowledged comment, and for the owner's notification of it.
func (u *user) auditComments(p *replica) (writes int) {
	threads := decode[api.ThreadList](p.want(u.get(planPath(u.first, "/comments")))).Threads
	var notifications []api.Notification
	for cursor, more := "", true; more; more = cursor != "" {
		inbox := decode[api.Inbox](p.want(u.get("/api/inbox?cursor=" + cursor)))
		notifications, cursor = append(notifications, inbox.Notifications...), inbox.Cursor
	}
	for _, id := range u.colleague.comments {
		if !slices.ContainsFunc(threads, func(t api.Thread) bool { return t.ID == id }) {
			u.cluster.Errorf("comment %s was acknowledged, and is gone", id)
		}
		if !slices.ContainsFunc(notifications, func(n api.Notification) bool { return n.SubjectID != nil && *n.SubjectID == id }) {
			u.cluster.Errorf("the owner was not notified of comment %s", id)
		}
		u.cluster.tally.add("(notifications that were looked for)")
	}
	return len(u.colleague.comments)
}
