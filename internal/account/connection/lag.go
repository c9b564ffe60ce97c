package connection

import (
	"context"
	"time"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/base/task"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// usualTokenLag is how long a new token takes to reach all of GitHub, at worst. GitHub's own client,
// Octokit, retries a 401 for as long.
const usualTokenLag = 5 * time.Second

// Identify calls ask, which looks up the user of a pair that may have been issued a moment ago. It
// asks again for as long as a 401 may only mean that the token is new.
func (s *Service) Identify(ctx context.Context, pair TokenPair, ask func() (User, error)) (User, error) {
	return s.askUntil(ctx, pair.Issued.Add(s.TokenLag), ask)
}

// outwaitRefusal returns once GitHub accepts a token that it has refused, or once the refusal is to be
// believed. Refreshing a token that is merely new would replace it with one that is newer still. A token
// that cannot be refreshed is given a moment too, since its refusal ends the connection.
func (s *Service) outwaitRefusal(ctx context.Context, owner account.ID, refused string) (pair TokenPair, accepted bool) {
	stored, err := s.store.Connection(ctx, owner)
	if err != nil || stored.NeedsReconnect {
		return TokenPair{}, false
	}
	if pair, err = s.open(owner, stored); err != nil || pair.Access != refused {
		return TokenPair{}, false
	}
	until := pair.Issued.Add(s.TokenLag)
	if soon := time.Now().Add(s.TokenLag / 5); pair.Refresh == "" && until.Before(soon) {
		until = soon
	}
	if !time.Now().Before(until) || pair.expiresWithin(refreshMargin) {
		return TokenPair{}, false
	}
	_, err = s.askUntil(ctx, until, func() (User, error) { return s.github.User(ctx, credentialOf(owner, pair)) })
	return pair, err == nil
}

// askUntil repeats ask, at growing intervals, while GitHub refuses the token and the time has not come.
func (s *Service) askUntil(ctx context.Context, until time.Time, ask func() (User, error)) (User, error) {
	end := time.Now().Add(min(max(time.Until(until), 0), s.TokenLag)) // another replica's clock may be ahead
	for wait := s.TokenLag / 20; ; wait *= 2 {
		user, err := ask()
		left := time.Until(end)
		if !source.IsDeadToken(err) || left <= 0 {
			return user, err
		}
		if err := task.Sleep(ctx, min(wait, left)); err != nil {
			return User{}, err
		}
	}
}
