package signin

import (
	"context"
	"time"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/base/secret"
)

// TicketLifetime is how long one step of a trip may take. It is that of GitHub's codes.
const TicketLifetime = 10 * time.Minute

const linkLifetime = time.Hour

// TicketKind keeps a ticket from being used for another step.
type TicketKind string

const (
	stateTicket   TicketKind = "state"   // held by a browser that is at GitHub
	connectTicket TicketKind = "connect" // the link that starts a connection
	returnTicket  TicketKind = "return"  // held by the account that may redeem a pending connection
	linkTicket    TicketKind = "link"
)

// TicketKey finds a ticket. With the wrong Holder it finds nothing, and so uses nothing up.
type TicketKey struct {
	Kind   TicketKind
	Hash   secret.Hash
	Holder []byte
}

// Ticket is what one step of a trip hands to the next.
type Ticket struct {
	Account  *account.ID // nil while signing in
	ReturnTo string
	ViaHost  bool   // a host app sent the person, who has no session here
	Pending  []byte // a sealed Authorization
}

// Store keeps tickets and listings.
type Store interface {
	ListingStore
	PutTicket(ctx context.Context, key TicketKey, ticket Ticket, lifetime time.Duration) error
	// TakeTicket deletes and returns an unexpired ticket, or reports fault.NotFound.
	TakeTicket(ctx context.Context, key TicketKey) (Ticket, error)
	// TakeAbandoned deletes and returns the pending connections whose tickets have expired. No other sweep deletes those.
	TakeAbandoned(ctx context.Context) ([]Abandoned, error)
	// TakePending deletes and returns an account's pending connections, expired or not.
	TakePending(ctx context.Context, owner account.ID) ([][]byte, error)
}

// Abandoned is a connection that nobody redeemed.
type Abandoned struct {
	Account account.ID
	Pending []byte
}

func (s *Service) issue(ctx context.Context, kind TicketKind, holder []byte, ticket Ticket) (string, error) {
	token, lifetime := secret.NewToken(""), TicketLifetime
	if kind == linkTicket {
		lifetime = linkLifetime
	}
	return token, s.Store.PutTicket(ctx, TicketKey{kind, secret.HashOf(token), holder}, ticket, lifetime)
}

func (s *Service) take(ctx context.Context, kind TicketKind, holder []byte, token string, ifAbsent error) (Ticket, error) {
	ticket, err := s.Store.TakeTicket(ctx, TicketKey{kind, secret.HashOf(token), holder})
	if fault.Is(err, fault.NotFound) {
		return ticket, ifAbsent
	}
	return ticket, err
}
