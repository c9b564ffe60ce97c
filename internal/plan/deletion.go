package plan

import (
	"context"

	"github.com/groundplan/groundplan/internal/account"
)

// Delete removes a plan with all that is kept for it.
func (h *Handle) Delete(ctx context.Context) error {
	ref, err := h.For(Deleting)
	if err != nil {
		return err
	}
	if err := h.service.Store.DeletePlan(ctx, ref); err != nil {
		return err
	}
	h.service.Deleted()
	return nil
}

// EraseAccount deletes an account with its plans, and what it left on other people's. Their status follows, since its
// approvals go with it. It is for account.Service, which has checked the caller.
func (s *Service) EraseAccount(ctx context.Context, id account.ID) error {
	return s.Store.DeleteAccount(ctx, id, func(ctx context.Context, visited Lock, guest account.Member) error {
		_, err := apply(ctx, visited, account.System(visited.Plan().Owner.Account), func(ctx context.Context, tx *Tx) (*News, error) {
			if err := s.Store.EraseGuest(ctx, tx, guest); err != nil {
				return nil, err
			}
			return NoNews(), s.Steps.ForgetGuest(ctx, tx, guest.Account)
		})
		return err
	})
}
