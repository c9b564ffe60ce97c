package plan

import (
	"context"
	"slices"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/account/connection"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/base/task"
	"github.com/groundplan/groundplan/internal/repo/source"
)

const (
	// maxRepositoriesAsked is how many repositories GitHub is asked about one by one, for a list. With more, it is truncated.
	maxRepositoriesAsked = 200
	askedAtOnce          = 16
)

// SharedPlan is another account's plan, as the lookup finds it. Until GitHub has said yes, nothing of it may be shown.
type SharedPlan struct {
	Summary
	// Named is the role that the caller's GitHub user has by name, or "".
	Named Role
	// KnownAs is the login under which the caller last opened it, or "".
	KnownAs string
}

// guest is a caller as other people's plans know them, for one call.
type guest struct {
	account.Member
	service *Service
	caller  account.Caller
	tokens  connection.Tokens
	// rights are GitHub's answers during this call, by repository. The zero Rights are a no.
	rights map[int64]connection.Rights
	// isTruncated says that there were too many repositories to ask about, so that plans on some are left out.
	isTruncated bool
}

// guestOf loads the caller's connection. Without one, or with a grant for their own plans only, they have no GitHubID and reach nothing.
func (s *Service) guestOf(ctx context.Context, caller account.Caller) (*guest, error) {
	g := &guest{Member: account.Member{Account: caller.Account}, service: s, caller: caller, rights: map[int64]connection.Rights{}}
	if caller.OwnPlansOnly {
		return g, nil
	}
	stored, err := s.Store.Connection(ctx, caller.Account)
	if fault.Is(err, fault.NotFound) {
		return g, nil
	}
	g.GitHubID, g.Login, g.tokens = stored.User.ID, stored.User.Login, s.Tokens.Loaded(stored)
	return g, err
}

// Member returns the caller as other people's plans know them. It has no GitHubID if none of those can be open to them.
func (s *Service) Member(ctx context.Context, caller account.Caller) (account.Member, error) {
	g, err := s.guestOf(ctx, caller)
	return g.Member, err
}

// IsSharedWith reports whether an account could open another's plan now. It is for the service's own work, and notes no visit.
func (s *Service) IsSharedWith(ctx context.Context, id account.ID, plan ID) (bool, error) {
	g, err := s.guestOf(ctx, account.Caller{Account: id})
	if err != nil {
		return false, err
	}
	admitted, err := g.admit(ctx, plan)
	return len(admitted) > 0, err
}

// admit returns those of some plans that are shared with the guest, each with the guest's role.
func (g *guest) admit(ctx context.Context, ids ...ID) ([]SharedPlan, error) {
	if g.GitHubID == 0 || len(ids) == 0 {
		return nil, nil
	}
	found, err := g.service.Store.SharedPlans(ctx, g.Member, ids)
	if err != nil {
		return nil, err
	}
	repositories := make([]int64, len(found))
	for i, p := range found {
		repositories[i] = p.Repository.ID
	}
	if len(g.unknownAmong(repositories)) > maxRepositoriesAsked {
		if err := g.listOwn(ctx); unlessDenied(err) != nil {
			return nil, err
		}
	}
	if err := g.ask(ctx, repositories); err != nil {
		return nil, err
	}
	return g.withRoles(found), nil
}

// withRoles keeps the plans in which the guest has a role, given what GitHub has said.
func (g *guest) withRoles(found []SharedPlan) (admitted []SharedPlan) {
	for _, p := range found {
		rights := g.rights[p.Repository.ID]
		p.Role, p.CanPush = p.Reach.roleOf(p.Named, rights), rights.CanPush
		if p.Role != "" && p.Owner.Account != g.Account && g.caller.Sees(p.ID) {
			p.Predecessor = nil // which may not be shared; see withRelatives
			admitted = append(admitted, p)
		}
	}
	return admitted
}

// unknownAmong returns the repositories that GitHub has not spoken of in this call.
func (g *guest) unknownAmong(repositories []int64) []int64 {
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(repositories))), func(id int64) bool {
		_, isKnown := g.rights[id]
		return isKnown
	})
}

// ask learns the guest's rights in the repositories that are unknown, with a conditional request each.
func (g *guest) ask(ctx context.Context, repositories []int64) error {
	unknown := g.unknownAmong(repositories)
	if len(unknown) > maxRepositoriesAsked {
		unknown, g.isTruncated = unknown[:maxRepositoriesAsked], true
	}
	answers := make([]connection.Rights, len(unknown))
	group, ctx := task.WithContext(ctx)
	group.SetLimit(askedAtOnce)
	for i, id := range unknown {
		group.Go(func() (err error) {
			answers[i], err = asCaller(ctx, g.caller, g.tokens, func(credential source.Credential) (connection.Rights, error) {
				return g.service.GitHub.Rights(ctx, credential, id)
			})
			return unlessDenied(err)
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for i, id := range unknown {
		g.rights[id] = answers[i]
	}
	return nil
}

// unlessDenied drops GitHub's no, which hides a plan, and keeps an outage, which must not.
func unlessDenied(err error) error {
	if reason := source.ReasonOf(err); reason == source.AccessDenied || reason == source.RepositoryUnavailable || reason == source.NotConnected {
		return nil
	}
	return err
}

// Reachable is the repositories in which someone's plans may be listed for a guest.
type Reachable struct {
	// Readable are for plans that name the guest, and the others for plans with that audience.
	Readable, AsWriter, AsReader []int64
}

// reachable starts from the guest's own repositories and from the plans that name them, so other people's plans cost it nothing.
func (g *guest) reachable(ctx context.Context) (reach Reachable, err error) {
	if err := g.listOwn(ctx); err != nil {
		return reach, unlessDenied(err)
	}
	named, err := g.service.Store.RepositoriesNaming(ctx, g.Member)
	if err == nil {
		err = g.ask(ctx, named)
	}
	return g.reach(), err
}

// listOwn learns the guest's rights in all of their own repositories at once.
func (g *guest) listOwn(ctx context.Context) error {
	own, err := g.service.Repositories(ctx, g.Account)
	if err != nil {
		return err
	}
	for _, repository := range own {
		g.rights[repository.ID] = connection.Rights{
			CanRead: true, CanPush: repository.CanPush, IsPrivate: repository.Private, IsInternal: repository.Internal,
		}
	}
	return nil
}

// reach is of the repositories that GitHub has spoken of in this call.
func (g *guest) reach() (reach Reachable) {
	for id, rights := range g.rights {
		if rights.CanRead {
			reach.Readable = append(reach.Readable, id)
		}
		if rights.CanPush {
			reach.AsWriter = append(reach.AsWriter, id)
		}
		if rights.CanRead && rights.IsPrivate { // a public repository's readers are everyone, who come by link
			reach.AsReader = append(reach.AsReader, id)
		}
	}
	return reach
}

// withRelatives gives a plan its owner, and the predecessor and the successors that the caller may know of.
func (h *Handle) withRelatives(ctx context.Context, p Plan) Plan {
	p.Owner, p.Role, p.CanPush = h.Owner, h.Role, h.CanPush
	p.Successors = slices.DeleteFunc(p.Successors, func(id ID) bool { return !h.caller.Sees(id) })
	if h.guest == nil {
		return p
	}
	relatives := slices.Clone(p.Successors)
	if p.Predecessor != nil {
		relatives = append(relatives, *p.Predecessor)
	}
	admitted, _ := h.guest.admit(ctx, relatives...) // on the same repository, so GitHub is not asked again; a failure shows none
	isHidden := func(id ID) bool {
		return !slices.ContainsFunc(admitted, func(other SharedPlan) bool { return other.ID == id })
	}
	p.Successors = slices.DeleteFunc(p.Successors, isHidden)
	if p.Predecessor != nil && isHidden(*p.Predecessor) {
		p.Predecessor = nil
	}
	return p
}

// IsTrusted reports whether the caller is a guest who is named on the plan or can push to its repository.
func (h *Handle) IsTrusted() bool {
	return h.guest != nil && (h.isNamed || h.CanPush)
}
