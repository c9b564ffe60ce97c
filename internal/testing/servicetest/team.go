package servicetest

import (
	"strings"

	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/review"
	"github.com/groundplan/groundplan/internal/repo/branch"
)

// Teammate is another connected account.
type Teammate struct {
	account.Caller
	User *githubfake.User
}

// NewTeammate makes one, and lets grant, unless it is nil, give them the repository.
func (p Planning) NewTeammate(login string, grant func(*githubfake.User)) Teammate {
	p.T.Helper()
	mate := Teammate{p.NewAccount(login), p.GitHub.AddUser(login)}
	if grant != nil {
		grant(mate.User)
	}
	p.Connect(mate.Caller, mate.User)
	return mate
}

// Connect connects an account to a GitHub user.
func (p Planning) Connect(owner account.Caller, user *githubfake.User) {
	p.T.Helper()
	_, err := p.connections.Connect(p.T.Context(), owner, user.NewToken(githubfake.Classic))
	p.Must(err)
}

// Share gives the plan an audience, and names people as editors.
func (p Planning) Share(audience plan.Audience, role plan.Role, editors ...string) {
	p.T.Helper()
	shares := plan.Shares{Reach: plan.Reach{Audience: audience, Role: role}}
	for _, login := range editors {
		shares.People = append(shares.People, plan.Person{Login: login, Role: plan.Editor})
	}
	_, err := p.Open(p.Owner, plan.Sharing).SetShares(p.T.Context(), shares)
	p.Must(err)
}

// Save saves a revision.
func (p Planning) Save(by account.Caller, body string, assumptions ...plan.AssumptionInput) plan.Plan {
	p.T.Helper()
	saved, err := p.Open(by, plan.Writing).Save(p.T.Context(), nil, plan.DocumentInput{Body: body, Assumptions: assumptions})
	p.Must(err)
	return saved
}

// Comment adds one.
func (p Planning) Comment(by account.Caller, input review.CommentInput) review.Comment {
	p.T.Helper()
	added, err := p.Reviews.AddComment(p.T.Context(), p.Open(by, plan.Commenting), input)
	p.Must(err)
	return added
}

// Judge reviews the present revision, and returns the review's weight.
func (p Planning) Judge(by account.Caller, verdict plan.Verdict) plan.Weight {
	p.T.Helper()
	h := p.Open(by, plan.Reviewing)
	given, err := p.Reviews.Submit(p.T.Context(), h, review.Input{Verdict: verdict, Revision: h.Revision})
	p.Must(err)
	return given.Weight
}

// Succeed starts the plan's successor, and returns the same scene on that.
func (p Planning) Succeed(by account.Caller) Planning {
	p.T.Helper()
	started, err := p.Successors.Start(p.T.Context(), p.Open(by, plan.Succeeding), "", branch.Choice{})
	p.Must(err)
	p.Plan = started.ID
	return p
}

// Notified returns the kinds of someone's notifications, oldest first, with a * on those that are unread.
func (p Planning) Notified(reader account.Caller) (kinds string) {
	p.T.Helper()
	page, err := p.Inbox.List(p.T.Context(), reader, "")
	p.Must(err)
	for _, n := range page.Notifications {
		kinds = strings.TrimSpace(string(n.Kind) + map[bool]string{false: "*"}[n.Read] + " " + kinds)
	}
	return kinds
}

// EventTypes returns those of the plan's events, in order.
func (p Planning) EventTypes() (types []plan.EventType) {
	p.T.Helper()
	events, err := p.Open(p.Owner, plan.Reading).Events(p.T.Context(), 0)
	p.Must(err)
	for _, event := range events {
		types = append(types, event.Type)
	}
	return types
}
