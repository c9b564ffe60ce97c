package signin

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/account/connection"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/base/secret"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// The query parameters with which a host app gets its user back.
const (
	CodeParameter  = "groundplan_code"
	ErrorParameter = "groundplan_error"
)

const repositoryScope = "repo" // an OAuth App needs it; a GitHub App ignores it

// ConnectLink returns the address at which a browser connects GitHub to the caller's account.
//
// Whoever follows a link authorises their own GitHub, so a forwarded link must attach nothing. For a
// caller in a browser, the link works only in that account's session. For any other, the connection
// stays pending until the same account redeems the code that the browser brings back.
func (s *Service) ConnectLink(ctx context.Context, caller account.Caller, returnTo string) (string, error) {
	if err := caller.Require(account.Manage); err != nil {
		return "", err
	}
	if !s.Enabled {
		return "", errDisabled
	}
	if returnTo == "" && !caller.InBrowser {
		return "", fault.Invalid("returnTo", `"returnTo" is required: it is where your app receives the code to redeem.`)
	}
	returnTo, err := s.checkReturn(returnTo)
	if err != nil {
		return "", err
	}
	var holder []byte
	if caller.InBrowser {
		holder = caller.Account[:]
	}
	token, err := s.issue(ctx, connectTicket, holder, Ticket{Account: &caller.Account, ReturnTo: returnTo, ViaHost: !caller.InBrowser})
	return s.PublicURL + ConnectPath + "?ticket=" + token, err
}

var errOtherSession = fault.New(fault.Forbidden,
	"This browser is not signed in to the account that asked to connect GitHub. Nothing has changed.")

// BeginConnect uses a ConnectLink, and returns the page at GitHub where the browser goes on.
func (s *Service) BeginConnect(ctx context.Context, browser Browser, token string) (string, error) {
	unusable := fault.Invalid("ticket",
		"The link is used, expired, or for a browser that is signed in to another account. Start connecting again.")
	ticket, err := s.take(ctx, connectTicket, browser.Caller.Account[:], token, unusable)
	if errors.Is(err, unusable) {
		ticket, err = s.take(ctx, connectTicket, nil, token, unusable)
	}
	if err != nil {
		return "", err
	}
	page, err := s.depart(ctx, browser, ticket, []string{repositoryScope})
	return page, ticket.broken(err)
}

func (s *Service) finishConnect(ctx context.Context, browser Browser, ticket Ticket, authorization Authorization) (Arrival, error) {
	code, err := s.keep(ctx, browser, ticket, authorization)
	switch {
	case err != nil:
		s.Connections.Discard(ctx, authorization.Kind, authorization.Grant)
		return failConnect(ticket, err)
	case ticket.ViaHost:
		return Arrival{Location: withParameter(ticket.ReturnTo, CodeParameter, code)}, nil
	}
	return Arrival{Location: ticket.ReturnTo}, nil
}

// failConnect tells a host app of a failure in its return address. Our own pages show the error.
func failConnect(ticket Ticket, cause error) (Arrival, error) {
	switch {
	case !ticket.ViaHost:
		return Arrival{Location: ticket.ReturnTo}, cause
	case fault.Is(cause, fault.Forbidden):
		return Arrival{Location: withParameter(ticket.ReturnTo, ErrorParameter, "access-denied")}, nil
	}
	return Arrival{Location: withParameter(ticket.ReturnTo, ErrorParameter, "failed")}, nil
}

// keep connects the browser's account, or holds the authorisation for a host app and returns its code.
func (s *Service) keep(ctx context.Context, browser Browser, ticket Ticket, authorization Authorization) (code string, err error) {
	switch {
	case authorization.Kind == connection.OAuthApp && !slices.Contains(authorization.Scopes, repositoryScope):
		return "", fault.New(fault.Forbidden,
			"The authorisation lacks the repo scope, without which no private repository can be read. Connect again, and grant it.")
	case ticket.ViaHost:
		pending := secret.SealJSON(s.Keyring, authorization, pendingBinding(*ticket.Account))
		return s.issue(ctx, returnTicket, ticket.Account[:], Ticket{Account: ticket.Account, Pending: pending})
	case browser.Caller.Account != *ticket.Account:
		return "", errOtherSession
	}
	_, err = s.Connections.Adopt(ctx, browser.Caller, authorization.Kind, authorization.Grant)
	return "", err
}

// Redeem makes a pending connection the caller's, if it was begun for the caller's account.
func (s *Service) Redeem(ctx context.Context, caller account.Caller, code string) (connection.Status, error) {
	if err := caller.Require(account.Manage); err != nil {
		return connection.Status{}, err
	}
	invalid := fault.Invalid("code", "The code is unknown, used, expired, or not this account's. Start connecting again.")
	ticket, err := s.take(ctx, returnTicket, caller.Account[:], code, invalid)
	if err != nil {
		return connection.Status{}, err
	}
	authorization, isReadable := s.openPending(caller.Account, ticket.Pending)
	if !isReadable {
		return connection.Status{}, invalid
	}
	status, err := s.Connections.Adopt(ctx, caller, authorization.Kind, authorization.Grant)
	if err != nil && !source.IsDeadToken(err) { // after an outage the same code may be tried again
		key := TicketKey{returnTicket, secret.HashOf(code), caller.Account[:]}
		if s.Store.PutTicket(context.WithoutCancel(ctx), key, ticket, TicketLifetime) != nil {
			s.Connections.Discard(ctx, authorization.Kind, authorization.Grant)
		}
	}
	return status, err
}

// DiscardAbandoned has the tokens revoked of the connections that were not redeemed in time.
func (s *Service) DiscardAbandoned(ctx context.Context) error {
	all, err := s.Store.TakeAbandoned(ctx)
	for _, abandoned := range all {
		if authorization, isReadable := s.openPending(abandoned.Account, abandoned.Pending); isReadable {
			err = errors.Join(err, s.Connections.DiscardLater(ctx, authorization.Grant))
		}
	}
	return err
}

// DiscardPending revokes the tokens of the connections that await an account, which is about to be deleted.
func (s *Service) DiscardPending(ctx context.Context, caller account.Caller) error {
	all, err := s.Store.TakePending(ctx, caller.Account)
	for _, pending := range all {
		if authorization, isReadable := s.openPending(caller.Account, pending); isReadable {
			s.Connections.Discard(ctx, authorization.Kind, authorization.Grant)
		}
	}
	return err
}

func (s *Service) openPending(owner account.ID, pending []byte) (authorization Authorization, isReadable bool) {
	plain, err := s.Keyring.Open(pending, pendingBinding(owner))
	isReadable = err == nil && json.Unmarshal(plain, &authorization) == nil
	return authorization, isReadable
}

func pendingBinding(owner account.ID) string { return "pending-connection/" + owner.String() }

// withParameter puts a trip's outcome into an address, in place of an earlier one, and leaves the rest as it is.
func withParameter(address, name, value string) string {
	address, fragment, hasFragment := strings.Cut(address, "#")
	address, query, _ := strings.Cut(address, "?")
	pairs := slices.DeleteFunc(strings.Split(query, "&"), func(pair string) bool {
		return pair == "" || strings.HasPrefix(pair, CodeParameter+"=") || strings.HasPrefix(pair, ErrorParameter+"=")
	})
	address += "?" + strings.Join(append(pairs, name+"="+value), "&")
	if hasFragment {
		address += "#" + fragment
	}
	return address
}
