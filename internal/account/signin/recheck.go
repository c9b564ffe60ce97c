package signin

import (
	"bytes"
	"context"
	"slices"
	"time"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/account/connection"
	"github.com/groundplan/groundplan/internal/base/task"
	"github.com/groundplan/groundplan/internal/repo/source"
)

const (
	// recheckEvery leaves an hour of each day for a backlog.
	recheckEvery = 23 * time.Hour
	// retryEvery is for an account about which GitHub could not be asked. It is also how long a claim lasts.
	retryEvery     = 10 * time.Minute
	claimedAtOnce  = 20
	rechecksAtOnce = 4
)

// Listing is what is known of an account's place on the Lists.
type Listing struct {
	Account account.ID
	User    connection.User // with the login that GitHub last gave
	// ListedAt is when the account was last found on the lists.
	ListedAt   time.Time
	IsUnlisted bool
}

// Standing is what a check found.
type Standing int

// The standings.
const (
	Unsettled Standing = iota // the account stays as it is
	Listed
	Unlisted // its credentials and the work that is done for it stop, until it is Listed again
)

// Verdict is the outcome of a check, and when to make the next.
type Verdict struct {
	Standing Standing
	NextIn   time.Duration
}

// Claim asks for the accounts of an issuer whose check is due, or that were last held to other lists.
type Claim struct {
	Issuer string
	Lists  string // their digest
	// The accounts are the Most first, by id, after this one.
	After account.ID
	Most  int
	// Lease is when they are due again if no verdict comes.
	Lease time.Duration
}

// ListingStore keeps listings.
type ListingStore interface {
	// Listing reports fault.NotFound for an identity that has no account.
	Listing(ctx context.Context, identity account.Identity) (Listing, error)
	ClaimListings(ctx context.Context, claim Claim) ([]Listing, error)
	// SettleListing stores a verdict under the lists of that digest. Any but Listed is dropped if ListedAt has moved on.
	SettleListing(ctx context.Context, listing Listing, lists string, verdict Verdict) error
}

func (s *Service) settle(ctx context.Context, listing Listing, verdict Verdict) error {
	return s.Store.SettleListing(ctx, listing, s.Lists.digest(), verdict)
}

// Recheck holds the accounts that are due to the lists again, beside any other replicas, and returns how many those were.
// Accounts that the operator or a host app made are not subject to the lists.
func (s *Service) Recheck(ctx context.Context) (checked int, err error) {
	if s.Lists.AreEmpty() {
		return 0, nil
	}
	claim := Claim{Issuer: s.issuer(), Lists: s.Lists.digest(), Most: claimedAtOnce, Lease: retryEvery}
	for {
		due, err := s.Store.ClaimListings(ctx, claim)
		if err != nil || len(due) == 0 {
			return checked, err
		}
		var group task.Group
		group.SetLimit(rechecksAtOnce)
		for _, listing := range due {
			group.Go(func() error {
				verdict := s.judge(ctx, &listing)
				return s.settle(ctx, listing, verdict)
			})
		}
		if err := group.Wait(); err != nil {
			return checked, err
		}
		checked += len(due)
		// A round takes each account once, or replicas with different lists would take them from each other without end.
		claim.After = slices.MaxFunc(due, func(a, b Listing) int { return bytes.Compare(a.Account[:], b.Account[:]) }).Account
	}
}

// judge decides where an account stands, and brings its login up to date.
func (s *Service) judge(ctx context.Context, listing *Listing) Verdict {
	if s.Lists.nameID(listing.User) {
		return Verdict{Listed, recheckEvery}
	}
	isMember, err := s.askThroughConnection(ctx, listing)
	sinceListed := time.Since(listing.ListedAt)
	// A person can spend their own quota, so that counts as an outage for one more day only.
	mayPass := isOutage(err) || source.ReasonOf(err) == source.RateLimited && sinceListed < 2*recheckEvery
	switch {
	case isMember || s.Lists.name(listing.User):
		return Verdict{Listed, recheckEvery}
	case len(s.Lists.Organizations) == 0 && mayPass: // GitHub may yet give a new login that is on the list
		return Verdict{Unlisted, retryEvery}
	case len(s.Lists.Organizations) == 0 || err == nil:
		return Verdict{Unlisted, recheckEvery}
	case mayPass:
		return Verdict{Unsettled, retryEvery}
	// From here on the account has no connection that can tell. If that kept it in, whoever left would only have to disconnect.
	case sinceListed < recheckEvery:
		return Verdict{Unsettled, recheckEvery - sinceListed}
	case !listing.IsUnlisted && s.GitHub.Ping(ctx) != nil: // they could not sign in again
		return Verdict{Unsettled, retryEvery}
	}
	return Verdict{Unlisted, recheckEvery}
}

// askThroughConnection reports whether the account's user is in a listed organisation. Signing in keeps no token to ask with.
func (s *Service) askThroughConnection(ctx context.Context, listing *Listing) (isMember bool, err error) {
	found, err := s.Connections.MembershipOf(ctx, listing.Account, s.Lists.Organizations)
	switch found.User.ID {
	case 0:
		return false, err
	case listing.User.ID:
		listing.User = found.User
		return found.IsMember, err
	}
	return false, source.Refuse(source.NotConnected, "The account's connection is another GitHub user's.")
}

// isOutage reports whether an error is a failure of GitHub or of the database, and so says nothing about the person.
func isOutage(err error) bool {
	reason := source.ReasonOf(err)
	return err != nil && (reason == "" || reason == source.Failed)
}
