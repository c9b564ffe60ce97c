package plan

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/base/fault"
)

// MaxPeople is how many people a plan can be shared with by name.
const MaxPeople = 100

// Person is someone with whom a plan is shared by name.
type Person struct {
	// GitHubID is who they are. Login is how GitHub spelled them when they were named.
	GitHubID int64
	Login    string
	Role     Role
	// Asked says that they have been asked for a review, and have not given it yet.
	Asked bool
}

func (p Person) member() account.Member { return account.Member{GitHubID: p.GitHubID, Login: p.Login} }

// Shares say who besides its owner has a plan.
type Shares struct {
	Reach
	People []Person
}

// Any reports whether the plan is shared at all.
func (s Shares) Any() bool { return s.Audience != Private || len(s.People) > 0 }

// LoginsAmong returns the logins of those people whom some typed names mean.
func (s Shares) LoginsAmong(typed []string) (logins []string) {
	for _, person := range s.People {
		isMeant := func(name string) bool {
			login, _ := account.ParseLogin(name)
			return strings.EqualFold(login, person.Login)
		}
		if slices.ContainsFunc(typed, isMeant) {
			logins = append(logins, person.Login)
		}
	}
	return logins
}

// Shares returns who has the plan.
func (h *Handle) Shares(ctx context.Context) (Shares, error) {
	if !h.May(Sharing) {
		if err := h.Require(Reading); err != nil {
			return Shares{}, err
		}
	}
	if !h.IsShared {
		return Shares{Reach: h.Reach}, nil
	}
	people, err := h.service.Store.People(ctx, h.ref)
	return Shares{h.Reach, people}, err
}

// SetShares replaces who has the plan. Of the people it takes the logins and the roles. It asks GitHub only about those who
// are new, so access can be taken away while GitHub is down.
func (h *Handle) SetShares(ctx context.Context, wanted Shares) (Shares, error) {
	if err := h.Require(Sharing); err != nil {
		return Shares{}, err
	}
	wanted.Role = cmp.Or(wanted.Role, Viewer)
	if err := wanted.check(); err != nil {
		return Shares{}, err
	}
	people, err := h.identify(ctx, wanted.People, "people.#.login")
	if err != nil {
		return Shares{}, err
	}
	reach, err := h.reachOf(ctx, wanted.Audience)
	if err != nil {
		return Shares{}, err
	}
	reach.Role = wanted.Role
	return h.changeShares(ctx, Notices{}, func(shares *Shares) error {
		for i, person := range people {
			at := indexOfUser(shares.People, person.GitHubID)
			people[i].Asked = at >= 0 && shares.People[at].Asked && person.Role.Includes(Commenter)
		}
		*shares = Shares{reach, people}
		return nil
	})
}

// changeShares stores what change makes of the plan's shares as they are under its lock. The notices are of requests for a review.
func (h *Handle) changeShares(ctx context.Context, notices Notices, change func(*Shares) error) (shares Shares, err error) {
	_, err = h.Change(ctx, Sharing, func(ctx context.Context, tx *Tx) (_ *News, err error) {
		shares.Reach = tx.Before().Reach
		if shares.People, err = h.service.Store.People(ctx, tx); err != nil {
			return nil, err
		}
		if err := change(&shares); err != nil {
			return nil, err
		}
		slices.SortFunc(shares.People, func(a, b Person) int { return strings.Compare(strings.ToLower(a.Login), strings.ToLower(b.Login)) })
		events := []Event{NewEvent(SharingChanged, struct{}{})}
		if len(notices.All) > 0 {
			events = append(events, requestEvent(notices.All))
		}
		return Tell(events...).AndNotify(notices), h.service.Store.PutShares(ctx, tx, h.ownerIn(tx), shares)
	})
	return shares, err
}

// ownerIn returns the owner as guests are to know them. One who has disconnected is still the same person.
func (h *Handle) ownerIn(tx *Tx) account.Member {
	if stored := tx.Before().Owner; h.Owner.GitHubID == 0 && stored.GitHubID != 0 {
		return stored
	}
	return h.Owner
}

func (s Shares) check() error {
	switch {
	case len(s.People) > MaxPeople:
		return errTooManyPeople()
	case s.Audience != Private && s.Audience != Writers && s.Audience != Readers:
		return fault.Invalid("audience", `The audience must be "private", "writers" or "readers".`)
	case !s.Role.canBeGiven():
		return fault.Invalid("role", `The role must be "viewer", "commenter" or "editor".`)
	case s.Audience == Readers && s.Role == Editor:
		return fault.Invalid("role", "Everyone who can read a repository cannot be made an editor. Choose its writers, or name people.")
	}
	for i, person := range s.People {
		if !person.Role.canBeGiven() {
			return fault.Invalid(fmt.Sprintf("people.%d.role", i), `A person's role must be "viewer", "commenter" or "editor".`)
		}
	}
	return nil
}

func (r Role) canBeGiven() bool { return r.Includes(Viewer) && r != Owner }

// RequestReview asks people for a review, and shares the plan with them as commenters at least.
func (h *Handle) RequestReview(ctx context.Context, logins []string) (Shares, error) {
	if len(logins) == 0 {
		return Shares{}, cmp.Or[error](h.Require(Sharing), fault.Invalid("logins", "Name at least one reviewer, by their GitHub login."))
	}
	return h.AmendShares(ctx, Amendment{Reviewers: logins})
}

// reviewersNamed returns the people who have some logins, and what tells them that their review is asked for.
func (h *Handle) reviewersNamed(ctx context.Context, logins []string) (reviewers []Person, notices Notices, err error) {
	for _, login := range logins {
		reviewers = append(reviewers, Person{Login: login, Role: Commenter, Asked: true})
	}
	if reviewers, err = h.identify(ctx, reviewers, "logins.#"); err != nil {
		return nil, notices, err
	}
	notices.By = h.Owner
	for _, reviewer := range reviewers {
		if reviewer.member().Is(h.Owner) {
			return nil, notices, fault.Invalid("logins", "%s owns the plan, so their review would not count. Ask someone else.", reviewer.Login)
		}
		notices.Add(NoticeOfRequest, reviewer.member())
	}
	return reviewers, notices, nil
}

func (s *Shares) ask(reviewers []Person) {
	for _, reviewer := range reviewers {
		if at := indexOfUser(s.People, reviewer.GitHubID); at < 0 {
			s.People = append(s.People, reviewer)
		} else {
			s.People[at].Role, s.People[at].Asked = greater(s.People[at].Role, Commenter), true
		}
	}
}

func errTooManyPeople() error {
	return fault.Invalid("people", "A plan can name %d people. For more, share it with the repository's writers or readers.", MaxPeople)
}

func indexOfUser(people []Person, id int64) int {
	return slices.IndexFunc(people, func(person Person) bool { return person.GitHubID == id })
}
