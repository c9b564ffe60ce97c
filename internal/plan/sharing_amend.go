package plan

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/account/connection"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// Amendment is what someone changed of the sharing that they were shown. All else stays as it is now, whatever it was then.
type Amendment struct {
	// Audience and Role are "" to keep the plan's.
	Audience Audience
	Role     Role
	// Changed are people who were shown, by login, each with another role or with none to remove them.
	Changed []Person
	// Added are given their roles whether or not they have the plan.
	Added []Person
	// Reviewers are the logins of those to ask for a review, as RequestReview does.
	Reviewers []string
}

// AmendShares changes some of who has the plan, or nothing if it reports an error. Like SetShares, it needs GitHub only to give access.
func (h *Handle) AmendShares(ctx context.Context, amendment Amendment) (Shares, error) {
	if err := h.Require(Sharing); err != nil {
		return Shares{}, err
	}
	added, err := h.identify(ctx, amendment.Added, "add.#")
	if err != nil {
		return Shares{}, err
	}
	reviewers, notices, err := h.reviewersNamed(ctx, amendment.Reviewers)
	if err != nil {
		return Shares{}, err
	}
	var asChosen Reach
	if amendment.Audience != "" {
		if asChosen, err = h.reachOf(ctx, amendment.Audience); err != nil {
			return Shares{}, err
		}
	}
	return h.changeShares(ctx, notices, func(shares *Shares) error {
		role := cmp.Or(amendment.Role, shares.Role)
		shares.Reach = cmp.Or(asChosen, shares.Reach)
		shares.Role = role
		for _, person := range amendment.Changed {
			if err := shares.change(person); err != nil {
				return err
			}
		}
		for _, person := range added {
			if at := indexOfUser(shares.People, person.GitHubID); at >= 0 {
				shares.People[at].setRole(person.Role)
			} else {
				shares.People = append(shares.People, person)
			}
		}
		shares.ask(reviewers)
		return shares.check()
	})
}

// change gives someone who has the plan another role, or removes them.
func (s *Shares) change(person Person) error {
	switch at := slices.IndexFunc(s.People, func(named Person) bool { return strings.EqualFold(named.Login, person.Login) }); {
	case at >= 0 && person.Role == "":
		s.People = slices.Delete(s.People, at, at+1)
	case at >= 0:
		s.People[at].setRole(person.Role)
	case person.Role != "":
		return fault.New(fault.Conflict, "%s has been removed from the plan meanwhile, so nothing was saved. Add them again if they should have it.",
			source.Printable(person.Login, 100))
	}
	return nil
}

// setRole also withdraws a request for a review that the role could not give.
func (p *Person) setRole(role Role) { p.Role, p.Asked = role, p.Asked && role.Includes(Commenter) }

// reachOf returns an audience with whom the owner means by it. Saving "readers" again, as adding a person does, must not open a
// plan up whose repository has been opened up since.
func (h *Handle) reachOf(ctx context.Context, audience Audience) (Reach, error) {
	switch {
	case audience != Readers:
		return Reach{Audience: audience}, nil
	case h.Reach.Audience == Readers:
		return h.Reach, nil
	}
	rights, err := h.Rights(ctx)
	return Reach{Audience: Readers, IsPublic: !rights.IsPrivate, IsInternal: rights.IsInternal || !rights.IsPrivate}, err
}

// Rights asks GitHub what the caller may do in the plan's repository, and who else can read it.
func (h *Handle) Rights(ctx context.Context) (connection.Rights, error) {
	return asCaller(ctx, h.caller, h.tokens, func(credential source.Credential) (connection.Rights, error) {
		return h.service.GitHub.Rights(ctx, credential, h.Repository.ID)
	})
}
