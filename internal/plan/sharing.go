package plan

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/account/connection"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/base/task"
	"github.com/groundplan/groundplan/internal/plan/review"
	"github.com/groundplan/groundplan/internal/repo/source"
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

// SharingStore keeps who has a plan.
type SharingStore interface {
	// Connection returns an account's own, or fault.NotFound.
	Connection(ctx context.Context, owner account.ID) (connection.Stored, error)
	// SharedPlans returns those of some plans, whoever's they are, that name the guest or have an audience.
	SharedPlans(ctx context.Context, guest account.Member, ids []ID) ([]SharedPlan, error)
	RepositoriesNaming(ctx context.Context, guest account.Member) ([]int64, error)
	// ListSharedPlans is ListPlans for other people's.
	ListSharedPlans(ctx context.Context, guest account.Member, reach Reachable, query Query) ([]SharedPlan, error)
	People(ctx context.Context, ref Ref) ([]Person, error)
	// ChangeShares stores what change makes of a plan's shares, one writer at a time, and the notices with it.
	ChangeShares(ctx context.Context, ref Ref, owner account.Member, notices review.Notices, change func(*Shares) error) (Shares, error)
	// PutGuest notes that an account has opened another's plan, so that deleting the account can find what it left there.
	PutGuest(ctx context.Context, ref Ref, guest account.Member) error
	NoteLook(ctx context.Context, ref Ref, guest account.ID, revision int) error
	Looks(ctx context.Context, ref Ref, guest account.ID) (seen, seenBefore int, err error)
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
	ref, err := h.For(Sharing)
	if err != nil {
		return Shares{}, err
	}
	wanted.Role = cmp.Or(wanted.Role, Viewer)
	if err := wanted.check(); err != nil {
		return Shares{}, err
	}
	people, err := h.identify(ctx, wanted.People, "people.%d.login")
	if err != nil {
		return Shares{}, err
	}
	reach, err := h.reachOf(ctx, wanted.Audience)
	if err != nil {
		return Shares{}, err
	}
	reach.Role = wanted.Role
	return h.service.Store.ChangeShares(ctx, ref, h.Owner, review.Notices{}, func(shares *Shares) error {
		for i, person := range people {
			at := indexOfUser(shares.People, person.GitHubID)
			people[i].Asked = at >= 0 && shares.People[at].Asked && person.Role.Includes(Commenter)
		}
		*shares = Shares{reach, people}
		return nil
	})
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
	ref, err := h.For(Sharing)
	if err != nil {
		return Shares{}, err
	}
	if len(logins) == 0 {
		return Shares{}, fault.Invalid("logins", "Name at least one reviewer, by their GitHub login.")
	}
	reviewers, notices, err := h.reviewersNamed(ctx, logins)
	if err != nil {
		return Shares{}, err
	}
	return h.service.Store.ChangeShares(ctx, ref, h.Owner, notices, func(shares *Shares) error {
		shares.ask(reviewers)
		return shares.check()
	})
}

// reviewersNamed returns the people who have some logins, and what tells them that their review is asked for.
func (h *Handle) reviewersNamed(ctx context.Context, logins []string) (reviewers []Person, notices review.Notices, err error) {
	for _, login := range logins {
		reviewers = append(reviewers, Person{Login: login, Role: Commenter, Asked: true})
	}
	if reviewers, err = h.identify(ctx, reviewers, "logins.%d"); err != nil {
		return nil, notices, err
	}
	notices.By = h.Owner
	for _, reviewer := range reviewers {
		if reviewer.member().Is(h.Owner) {
			return nil, notices, fault.Invalid("logins", "%s owns the plan, so their review would not count. Ask someone else.", reviewer.Login)
		}
		notices.Add(review.ReviewRequested, reviewer.member())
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

// identify gives people their GitHub ids, and returns each once. field is the format of a login's place in the request.
func (h *Handle) identify(ctx context.Context, people []Person, field string) (identified []Person, err error) {
	if len(people) > MaxPeople {
		return nil, errTooManyPeople()
	}
	logins := make([]string, len(people))
	for i, person := range people {
		var isLogin bool
		if logins[i], isLogin = review.ParseLogin(person.Login); !isLogin {
			return nil, fault.Invalid(fmt.Sprintf(field, i), "%q is not a GitHub login.", source.Printable(person.Login, 100))
		}
	}
	members, err := h.lookUp(ctx, logins, true)
	if err != nil {
		return nil, err
	}
	for i, person := range people {
		person.GitHubID, person.Login = members[i].GitHubID, members[i].Login
		switch at := indexOfUser(identified, person.GitHubID); {
		case person.GitHubID == 0:
			return nil, fault.Invalid(fmt.Sprintf(field, i), "GitHub has no person with the login %s. An organisation or a team cannot be named.",
				logins[i])
		case at < 0:
			identified = append(identified, person)
		case identified[at].Role != person.Role:
			return nil, fault.Invalid(fmt.Sprintf(field, i), "%s is named twice, as %s and as %s.", person.Login, identified[at].Role, person.Role)
		}
	}
	return identified, nil
}

// lookUp returns who has each login, or the zero Member. One that the plan has already keeps its meaning, even if GitHub has
// since given it to someone else. GitHub is asked about the others if askGitHub is set.
func (h *Handle) lookUp(ctx context.Context, logins []string, askGitHub bool) ([]account.Member, error) {
	if len(logins) == 0 {
		return nil, nil
	}
	shares, err := h.Shares(ctx)
	if err != nil {
		return nil, err
	}
	known := []account.Member{}
	for _, person := range shares.People {
		known = append(known, person.member())
	}
	if h.Owner.GitHubID != 0 {
		known = append(known, h.Owner)
	}
	members := make([]account.Member, len(logins))
	group, ctx := task.WithContext(ctx)
	group.SetLimit(askedAtOnce)
	for i, login := range logins {
		if at := slices.IndexFunc(known, func(m account.Member) bool { return strings.EqualFold(m.Login, login) }); at >= 0 {
			members[i] = known[at]
		} else if askGitHub {
			group.Go(func() error {
				user, err := asCaller(ctx, h.caller, h.tokens, func(credential source.Credential) (connection.User, error) {
					return h.service.GitHub.PersonNamed(ctx, credential, login)
				})
				members[i] = account.Member{GitHubID: user.ID, Login: user.Login}
				return err
			})
		}
	}
	return members, group.Wait()
}

// mentionedIn returns the people whom a text mentions, and who may have the plan.
func (h *Handle) mentionedIn(ctx context.Context, text string) ([]account.Member, error) {
	return h.mentionedAs(ctx, review.Mentions(text))
}

// mentionedAs is mentionedIn for some of a text's logins.
func (h *Handle) mentionedAs(ctx context.Context, logins []string) ([]account.Member, error) {
	members, err := h.lookUp(ctx, logins, h.Reach.Audience != Private)
	return slices.DeleteFunc(members, func(m account.Member) bool { return m.GitHubID == 0 }), unlessDenied(err)
}
