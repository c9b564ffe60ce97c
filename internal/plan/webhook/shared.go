package webhook

import (
	"context"
	"errors"
	"time"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/repo/source"
)

const (
	// MaxFollowers is how many accounts besides its owner's are told of one plan's event.
	MaxFollowers = 200
	// A follower's repositories are listed again once they are repositoriesKept old, for followersAtOnce accounts in a sweep.
	repositoriesKept = time.Hour
	followersAtOnce  = 20
	// While GitHub cannot say whether an account has a plan, it is asked again every admissionPause, for admissionPatience.
	admissionPause    = time.Minute
	admissionPatience = 24 * time.Hour
)

// admit asks whether the account may know of the plan that a delivery is about, now. If not, the delivery has been dropped or put off.
func (s *Service) admit(ctx context.Context, delivery Delivery) (bool, error) {
	if !delivery.IsOfOthersPlan {
		return true, nil
	}
	isOpen, err := s.Plans.IsSharedWith(ctx, delivery.Account, delivery.Plan)
	switch {
	case isOpen:
		return true, nil
	case err != nil && !source.FromGitHub(err):
		return false, err
	case err != nil && time.Since(delivery.CreatedAt) < admissionPatience:
		return false, s.Store.SettleDelivery(ctx, delivery, admissionPause, Hold{})
	}
	return false, s.Store.DropDelivery(ctx, delivery)
}

// ListRepositoriesDue notes, for some of the accounts that follow shared plans, in which repositories an audience may take them in.
func (s *Service) ListRepositoriesDue(ctx context.Context) error {
	followers, err := s.Store.FollowersDue(ctx, repositoriesKept, followersAtOnce)
	for _, follower := range followers {
		err = errors.Join(err, s.listRepositories(ctx, follower))
	}
	return err
}

// listRepositories keeps the last list if the account is not active, or GitHub gives none.
func (s *Service) listRepositories(ctx context.Context, follower account.ID) error {
	isActive, err := s.Accounts.IsActive(ctx, follower)
	if err != nil {
		return err
	}
	var ids []int64
	if isActive {
		repositories, _ := s.Plans.Repositories(ctx, follower)
		for _, repository := range repositories {
			if repository.CanPush || repository.Private { // a public repository's readers come by link
				ids = append(ids, repository.ID)
			}
		}
	}
	return s.Store.PutFollowedRepositories(ctx, follower, ids)
}
