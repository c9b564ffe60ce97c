package connection

import (
	"context"
	"encoding/json"

	"github.com/groundplan/groundplan/internal/base/secret"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// discardedBinding names no account, since a discarded pair may outlast its account.
const discardedBinding = "discarded-github-token"

// Discard revokes a pair that is no longer kept: now or, if GitHub fails, later. A pasted token is its owner's to revoke.
func (s *Service) Discard(ctx context.Context, kind Kind, pair TokenPair) {
	if kind == PastedToken {
		return
	}
	ctx = context.WithoutCancel(ctx)
	live, err := s.revoke(ctx, pair)
	if err != nil {
		err = s.DiscardLater(ctx, live)
	}
	if err != nil {
		s.log.WarnContext(ctx, "a discarded GitHub token could not be revoked", "error", err)
	}
}

// DiscardLater leaves the revocation of a pair that the app issued to the job queue.
func (s *Service) DiscardLater(ctx context.Context, pair TokenPair) error {
	return s.store.QueueRevocation(context.WithoutCancel(ctx), secret.SealJSON(s.keyring, pair, discardedBinding))
}

// Revoke revokes a pair that was queued. It fails if it is to be called again.
func (s *Service) Revoke(ctx context.Context, sealed []byte) error {
	var pair TokenPair
	plain, err := s.keyring.Open(sealed, discardedBinding)
	if err != nil || json.Unmarshal(plain, &pair) != nil {
		return secret.ErrUnreadable // another replica may have the key
	}
	live, err := s.revoke(context.WithoutCancel(ctx), pair) // the answer to a refresh must not be lost
	if err != nil && live.Access != pair.Access {
		return s.DiscardLater(ctx, live)
	}
	return err
}

// revoke returns, with any failure, the pair that is still live. That is another one if it had to be refreshed.
func (s *Service) revoke(ctx context.Context, pair TokenPair) (live TokenPair, err error) {
	if pair.expiresWithin(refreshMargin) { // only a live token can be revoked, and its refresh token with it
		next, err := s.github.Refresh(ctx, pair.Refresh)
		if err != nil {
			return pair, unlessDead(err)
		}
		pair = next
	}
	return pair, unlessDead(s.github.RevokeToken(ctx, pair.Access))
}

func unlessDead(err error) error {
	if source.IsDeadToken(err) {
		return nil
	}
	return err
}
