package plan

import (
	"context"
	"time"

	"github.com/groundplan/groundplan/internal/account"
)

// Revision is one save of a plan's document. They are numbered from 1, without gaps.
type Revision struct {
	Number    int
	Author    account.Actor
	CreatedAt time.Time
	Document  Document
}

// Revision returns one revision.
func (s *Service) Revision(ctx context.Context, caller account.Caller, id ID, number int) (Revision, error) {
	if _, err := s.Bind(ctx, caller, id, account.ReadPlans); err != nil {
		return Revision{}, err
	}
	return s.Store.Revision(ctx, Ref{caller.Account, id}, number)
}
