package connection

import (
	"context"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// Membership is who a credential's user is now, and whether they are an active member of any of some organisations.
type Membership struct {
	User     User
	IsMember bool
}

// MembershipOf asks GitHub through an account's connection. User is set as soon as it is known, even with an error.
func (s *Service) MembershipOf(ctx context.Context, owner account.ID, organizations []string) (Membership, error) {
	return WithCredential(ctx, s, owner, func(credential source.Credential) (Membership, error) {
		user, err := s.github.User(ctx, credential)
		if err != nil {
			return Membership{}, err
		}
		isMember, err := s.IsMemberOfAny(ctx, credential, organizations)
		return Membership{user, isMember}, err
	})
}

// IsMemberOfAny asks GitHub about a credential's user. Only a false without an error is a definite no. Of several
// errors it returns an outage, since asking again may then give a yes.
func (s *Service) IsMemberOfAny(ctx context.Context, credential source.Credential, organizations []string) (_ bool, unsettled error) {
	for _, organization := range organizations {
		isMember, err := s.github.IsMember(ctx, credential, organization)
		if isMember {
			return true, nil
		}
		if err != nil && source.ReasonOf(unsettled) != source.Failed {
			unsettled = err
		}
	}
	return false, unsettled
}
