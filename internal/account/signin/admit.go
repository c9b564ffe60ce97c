package signin

import (
	"cmp"
	"context"
	"strconv"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/account/connection"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// issuer is that of the accounts that signing in makes.
func (s *Service) issuer() string { return "github:" + s.GitHubHost }

func (s *Service) identityOf(user connection.User) account.Identity {
	return account.Identity{Issuer: s.issuer(), Subject: strconv.FormatInt(user.ID, 10)}
}

// Owner returns the owner of a GitHub user's account, which is keyed on the numeric id. It does not ask the lists.
func (s *Service) Owner(ctx context.Context, user connection.User) (account.Caller, error) {
	return s.Accounts.Owner(ctx, s.identityOf(user), user.Login)
}

// admit returns the owner of the account of a user who is signing in, if the operator lets them in. The answer holds for the
// account's other sessions, its keys and its grants as well.
func (s *Service) admit(ctx context.Context, credential source.Credential, user connection.User) (account.Caller, error) {
	known, err := s.Store.Listing(ctx, s.identityOf(user))
	if err != nil && !fault.Is(err, fault.NotFound) {
		return account.Caller{}, err
	}
	hasAccount := err == nil
	if s.Lists.AreEmpty() {
		if !hasAccount || known.IsUnlisted {
			return account.Caller{}, fault.New(fault.Forbidden, "The operator has not said who may use this service. They can name %s in "+
				"GROUNDPLAN_ALLOWED_USERS, name an organisation in GROUNDPLAN_ALLOWED_ORGS, or set GROUNDPLAN_ALLOWED_USERS=* for anyone.", user.Login)
		}
		return s.Owner(ctx, user)
	}
	isListed := s.Lists.name(user)
	if !isListed {
		isListed, err = s.Connections.IsMemberOfAny(ctx, credential, s.Lists.Organizations)
		if err != nil {
			return account.Caller{}, err
		}
	}
	if !isListed {
		if hasAccount {
			known.User = user
			err = s.settle(ctx, known, Verdict{Unlisted, recheckEvery})
		}
		return account.Caller{}, cmp.Or[error](err,
			fault.New(fault.Forbidden, "The GitHub user %s may not use this service. Ask its operator for access.", user.Login))
	}
	owner, err := s.Owner(ctx, user)
	if err != nil {
		return account.Caller{}, err
	}
	return owner, s.settle(ctx, Listing{Account: owner.Account, User: user}, Verdict{Listed, recheckEvery})
}
