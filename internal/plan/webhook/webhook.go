// Package webhook tells other systems what happens to an account's plans, and to those that are shared with it. A delivery is written in the transaction of its
// cause, and sent from there until it is taken. It carries names and links, and never source or a plan's text.
package webhook

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/base/secret"
	"github.com/groundplan/groundplan/internal/plan"
)

// The bounds.
const (
	MaxWebhooks     = 10 // of one account
	MaxAddressBytes = 2000
	// DeliveriesShown is how many of its latest a webhook lists, and DeliveriesKept for how long any is stored.
	DeliveriesShown = 10
	DeliveriesKept  = 7 * 24 * time.Hour
)

// Events returns those that can be sent.
func Events() []plan.EventType {
	return []plan.EventType{plan.TurnEnded, plan.CommentCreated, plan.ReviewRequested, plan.ReviewSubmitted, plan.StatusChanged, plan.WentStale}
}

// Format is the shape of what is sent.
type Format string

// The formats.
const (
	JSON  Format = "json" // as Standard Webhooks has it
	Slack Format = "slack"
)

// Webhook is an address that is told of events.
type Webhook struct {
	ID        uuid.UUID
	Events    []plan.EventType
	Format    Format
	CreatedAt time.Time
	// Shared says that it is also told of other people's plans. A request for its account's own review comes without that.
	Shared bool
	// Disabled is set once the receiver has answered 410. Before PausedUntil, it has asked to be sent nothing.
	Disabled    bool
	PausedUntil time.Time
	// Sealed is the address and the secret, encrypted.
	Sealed []byte
	// URL is the address, as far as it may be shown.
	URL        string
	Deliveries []Delivery // the latest, newest first
}

// State is how far a delivery has come.
type State string

// The states.
const (
	Pending   State = "pending"
	Delivered State = "delivered"
	Failed    State = "failed"
)

// Delivery is one event for one webhook.
type Delivery struct {
	ID, Webhook, Plan uuid.UUID
	Account           account.ID
	// IsOfOthersPlan says that it may be sent only if the account can open the plan then.
	IsOfOthersPlan bool
	Event          plan.EventType
	// Data is the event's own. By is the login of who caused it, if that is known.
	Data                     json.RawMessage
	PlanName, Repository, By string
	State                    State
	Attempts                 int
	// Status is that of the last answer, or 0 if there was none.
	Status                   int
	CreatedAt, NextAttemptAt time.Time
}

// Store keeps webhooks and their deliveries.
type Store interface {
	// CreateWebhook reports fault.Conflict past MaxWebhooks. If the id exists, it returns that one.
	CreateWebhook(ctx context.Context, owner account.ID, hook Webhook) (Webhook, error)
	Webhooks(ctx context.Context, owner account.ID) ([]Webhook, error)
	Deliveries(ctx context.Context, owner account.ID, webhook uuid.UUID, most int) ([]Delivery, error)
	DeleteWebhook(ctx context.Context, owner account.ID, id uuid.UUID) error
	WebhookOwners(ctx context.Context) ([]account.ID, error)
	ResealWebhook(ctx context.Context, owner account.ID, id uuid.UUID, sealed []byte) error
	// DueDelivery returns the pending one of an account's that has been due for longest, if any is.
	DueDelivery(ctx context.Context, owner account.ID) (delivery Delivery, isDue bool, err error)
	// SettleDelivery stores a delivery's State, Status and Attempts, and what its receiver asked for. A hold never shortens an
	// earlier one. The delivery is due again after retryIn, or after its webhook's pause if that ends later.
	SettleDelivery(ctx context.Context, delivery Delivery, retryIn time.Duration, hold Hold) error
	DropDelivery(ctx context.Context, delivery Delivery) error
	// FollowersDue returns accounts that follow shared plans, and whose repositories were listed longer ago than age.
	FollowersDue(ctx context.Context, age time.Duration, most int) ([]account.ID, error)
	// PutFollowedRepositories keeps the last list if ids is nil.
	PutFollowedRepositories(ctx context.Context, follower account.ID, ids []int64) error
}

// Poster reaches the addresses that accounts name.
type Poster interface {
	// Admit says why an address is never posted to, as the end of a sentence.
	Admit(ctx context.Context, address *url.URL) error
	// Post returns the answer's status and header. It reads none of its body.
	Post(ctx context.Context, address string, header http.Header, body []byte) (status int, answer http.Header, err error)
}

// Service manages webhooks, and sends their deliveries.
type Service struct {
	Store     Store
	Accounts  *account.Service
	Plans     *plan.Service
	Poster    Poster
	Keyring   *secret.Keyring
	PublicURL string
}

// target is what is sealed.
type target struct {
	URL    string `json:"url"`
	Secret string `json:"secret"`
}

func binding(owner account.ID, id uuid.UUID) string {
	return "webhook/" + owner.String() + "/" + id.String()
}

func (s *Service) open(owner account.ID, hook Webhook) (to target, err error) {
	plain, err := s.Keyring.Open(hook.Sealed, binding(owner, hook.ID))
	if err != nil {
		return to, err
	}
	return to, json.Unmarshal(plain, &to)
}

// Create adds a webhook with the URL, Events, Format and Shared of the wanted one, and returns it with the one showing of its secret.
// Without events, it gets them all.
func (s *Service) Create(ctx context.Context, caller account.Caller, wanted Webhook) (Webhook, string, error) {
	address, events, format := wanted.URL, wanted.Events, wanted.Format
	if err := caller.RequireUnlimited(account.Manage); err != nil {
		return Webhook{}, "", err
	}
	hook := Webhook{ID: uuid.New(), Format: format, Events: Events(), Shared: wanted.Shared}
	if origin := caller.Origin(); origin != "" { // a form that is sent again
		hook.ID = uuid.NewSHA1(caller.Account, []byte(origin))
	}
	switch {
	case format == "":
		hook.Format = JSON
	case format != JSON && format != Slack:
		return hook, "", fault.Invalid("format", `The format must be "json" or "slack".`)
	}
	if slices.ContainsFunc(events, func(event plan.EventType) bool { return !slices.Contains(hook.Events, event) }) {
		return hook, "", fault.Invalid("events", "The events that can be sent are %v.", Events())
	}
	if len(events) > 0 {
		hook.Events = slices.DeleteFunc(hook.Events, func(event plan.EventType) bool { return !slices.Contains(events, event) })
	}
	to := target{URL: strings.TrimSpace(address), Secret: "whsec_" + secret.NewKey()}
	if err := s.checkAddress(ctx, to.URL); err != nil {
		return hook, "", err
	}
	hook.Sealed = secret.SealJSON(s.Keyring, to, binding(caller.Account, hook.ID))
	hook, err := s.Store.CreateWebhook(ctx, caller.Account, hook)
	if err == nil {
		to, err = s.open(caller.Account, hook)
	}
	if err == nil && hook.Shared {
		_ = s.listRepositories(ctx, caller.Account) // otherwise the next sweep does
	}
	hook.URL = to.shown(hook.Format)
	return hook, to.Secret, err
}

func (s *Service) checkAddress(ctx context.Context, address string) error {
	parsed, err := url.Parse(address)
	switch {
	case len(address) > MaxAddressBytes:
		return fault.Invalid("url", "The address is longer than %d bytes.", MaxAddressBytes)
	case err != nil || parsed.Hostname() == "" || parsed.Scheme != "https" && parsed.Scheme != "http":
		return fault.Invalid("url", "The address must start with https:// and name a host.")
	case parsed.User != nil:
		return fault.Invalid("url", "The address must not hold a user or a password. A receiver checks the signature instead.")
	}
	if err := s.Poster.Admit(ctx, parsed); err != nil {
		return fault.Invalid("url", "Nothing can be sent there, because %s.", err)
	}
	return nil
}

// shown leaves out the parts of an address that are credentials: a query, and for Slack the path.
func (t target) shown(format Format) string {
	parsed, err := url.Parse(t.URL)
	switch {
	case err != nil || t.URL == "":
		return ""
	case format == Slack:
		return parsed.Scheme + "://" + parsed.Host + "/…"
	case parsed.RawQuery != "":
		before, _, _ := strings.Cut(t.URL, "?")
		return before + "?…"
	}
	return t.URL
}

// List returns the account's webhooks, oldest first, each with its latest deliveries.
func (s *Service) List(ctx context.Context, caller account.Caller) ([]Webhook, error) {
	if err := caller.RequireUnlimited(account.Manage); err != nil {
		return nil, err
	}
	hooks, err := s.Store.Webhooks(ctx, caller.Account)
	for i := 0; i < len(hooks) && err == nil; i++ {
		to, _ := s.open(caller.Account, hooks[i]) // one that no key opens is shown without its address
		hooks[i].URL = to.shown(hooks[i].Format)
		hooks[i].Deliveries, err = s.Store.Deliveries(ctx, caller.Account, hooks[i].ID, DeliveriesShown)
	}
	return hooks, err
}

// Delete removes a webhook, with what is still to be sent to it.
func (s *Service) Delete(ctx context.Context, caller account.Caller, id uuid.UUID) error {
	if err := caller.RequireUnlimited(account.Manage); err != nil {
		return err
	}
	return s.Store.DeleteWebhook(ctx, caller.Account, id)
}

// Rotate encrypts every webhook under the first key. It returns how many it changed, and the accounts of those that no key opens.
func (s *Service) Rotate(ctx context.Context) (rotated int, unreadable []account.ID, err error) {
	owners, err := s.Store.WebhookOwners(ctx)
	if err != nil {
		return 0, nil, err
	}
	for _, owner := range owners {
		hooks, err := s.Store.Webhooks(ctx, owner)
		for i := 0; i < len(hooks) && err == nil; i++ {
			if to, openErr := s.open(owner, hooks[i]); openErr != nil {
				unreadable = append(unreadable, owner)
			} else if !s.Keyring.Current(hooks[i].Sealed) {
				err = s.Store.ResealWebhook(ctx, owner, hooks[i].ID, secret.SealJSON(s.Keyring, to, binding(owner, hooks[i].ID)))
				rotated++
			}
		}
		if err != nil {
			return rotated, unreadable, err
		}
	}
	return rotated, unreadable, nil
}
