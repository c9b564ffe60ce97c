// Package branch finds the base that someone has named for a plan, and later tells where that stands: on its branch or, once it
// was merged or deleted, where the work went. No commit comes from a client.
package branch

import (
	"context"

	"github.com/groundplan/groundplan/internal/repo/history"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// GitHub is what this package asks of GitHub. Its errors are *source.Refusal.
type GitHub interface {
	// Head finds a repository, by its id if that is set, and the commit of its default branch.
	Head(ctx context.Context, credential source.Credential, repository source.Repository) (source.Head, error)
	// These four are as in history.GitHub.
	RefCommit(ctx context.Context, access source.Access, kind history.RefKind, name string) (source.ObjectID, error)
	RefPage(ctx context.Context, access source.Access, kind history.RefKind, page int) (refs []history.Ref, more bool, err error)
	MergeBase(ctx context.Context, access source.Access, a, b source.ObjectID) (source.ObjectID, error)
	Pull(ctx context.Context, access source.Access, number int) (history.PullRequest, error)
	// BranchNow returns a branch under the name that it has now. It has no name if there is none.
	BranchNow(ctx context.Context, access source.Access, name string) (now string, tip source.ObjectID, err error)
	// PullsFrom returns the latest pull requests from one of the repository's own branches, and OpenPulls the latest that are open.
	PullsFrom(ctx context.Context, access source.Access, branch string) ([]history.PullRequest, error)
	OpenPulls(ctx context.Context, access source.Access) ([]history.PullRequest, error)
}

// Service finds and follows bases.
type Service struct{ GitHub GitHub }

// Offer is some of the bases that a repository has.
type Offer struct {
	Default  string
	Branches []string
	Pulls    []history.PullRequest
}

// Offer returns the first page of a repository's branches, and its latest open pull requests.
func (s *Service) Offer(ctx context.Context, credential source.Credential, repository source.Repository) (Offer, error) {
	byDefault, err := s.GitHub.Head(ctx, credential, repository)
	if err != nil {
		return Offer{}, err
	}
	offer, access := Offer{Default: byDefault.Branch}, source.Access{Pin: byDefault.Pin, Credential: credential}
	refs, _, err := s.GitHub.RefPage(ctx, access, history.Branch, 1)
	if err != nil {
		return Offer{}, err
	}
	for _, ref := range refs {
		offer.Branches = append(offer.Branches, ref.Name)
	}
	offer.Pulls, err = s.GitHub.OpenPulls(ctx, access)
	return offer, unlessNotPermitted(err)
}

// unlessNotPermitted drops the refusal of a connection that may read the code, but no pull requests.
func unlessNotPermitted(err error) error {
	if source.ReasonOf(err) == source.AccessDenied && !source.IsDeadToken(err) {
		return nil
	}
	return err
}

// has reports whether a commit is in the history of a head.
func (s *Service) has(ctx context.Context, access source.Access, head, commit source.ObjectID) (bool, error) {
	if head == commit {
		return true, nil
	}
	common, err := s.GitHub.MergeBase(ctx, access, commit, head)
	return common == commit, err
}
