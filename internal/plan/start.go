package plan

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/account/connection"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/base/limit"
	"github.com/groundplan/groundplan/internal/repo/branch"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// GitHub says who may read what a plan is pinned to. Its errors are *source.Refusal.
type GitHub interface {
	// Authorize asks whether the account may read the commit now.
	Authorize(ctx context.Context, access source.Access) error
	// Rights asks what the credential's user may do in a repository now. Asking again costs no quota.
	Rights(ctx context.Context, credential source.Credential, repository int64) (connection.Rights, error)
	// RightsOf asks whether someone else has been let read a repository or push to it. GitHub tells only a user who can push.
	RightsOf(ctx context.Context, credential source.Credential, repository int64, login string) (connection.Rights, error)
	// PersonNamed returns the zero user for a login that nobody has, or that is not a person's.
	PersonNamed(ctx context.Context, credential source.Credential, login string) (connection.User, error)
}

// Request identifies a request that may be sent again. A zero Key means that it cannot be.
type Request struct {
	Key    string
	Digest []byte
}

// NewRequest pairs an idempotency key with the parts of the request that a repeat must match.
func NewRequest(key string, parts ...string) Request {
	digest := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return Request{Key: key, Digest: digest[:]}
}

// String is the digest in hex.
func (r Request) String() string { return hex.EncodeToString(r.Digest) }

// Matches returns fault.Conflict unless digest is this request's.
func (r Request) Matches(digest []byte) error {
	if !bytes.Equal(digest, r.Digest) {
		return fault.New(fault.Conflict, "This Idempotency-Key was used for a different request. Use a new key.")
	}
	return nil
}

// Start is a request for a new plan.
type Start struct {
	Name           string
	Owner          string
	Repository     string
	IdempotencyKey string
	Base           branch.Choice
}

// Start pins the present commit of a base, by default the repository's default branch, and stores a plan on it.
func (s *Service) Start(ctx context.Context, caller account.Caller, start Start) (Plan, error) {
	if err := caller.RequireUnlimited(account.WritePlans); err != nil {
		return Plan{}, err
	}
	name, err := account.CleanName("name", start.Name)
	if err != nil {
		return Plan{}, err
	}
	repository, err := source.NameRepository(start.Owner, start.Repository)
	if err != nil {
		return Plan{}, err
	}
	base, err := start.Base.Read(repository, s.GitHubWeb.Host)
	if err != nil {
		return Plan{}, err
	}
	request := NewRequest(start.IdempotencyKey, append([]string{name, strings.ToLower(repository.String())}, base.Key()...)...)
	ref := ownRef(caller, uuid.New())
	if earlier, err := s.repeat(ctx, caller, ref.tenant, request); !fault.Is(err, fault.NotFound) {
		return earlier, err
	}
	head, err := asCaller(ctx, caller, s.Tokens, func(credential source.Credential) (source.Head, error) {
		return s.Bases.Find(ctx, credential, repository, base)
	})
	if err != nil {
		return Plan{}, err
	}
	return s.create(ctx, caller, ref, startedAt(head, ref.plan, name), request, nil)
}

// startedAt is the row of a new plan.
func startedAt(head source.Head, id ID, name string) Summary {
	return Summary{ID: id, Name: name, Pin: head.Pin, Branch: head.Branch, Base: head.Base, Freshness: Freshness{Ended: head.Ended}}
}

// OfferBases returns some of those from which the caller could start a plan on a repository.
func (s *Service) OfferBases(ctx context.Context, caller account.Caller, address string) (branch.Offer, error) {
	if err := caller.RequireUnlimited(account.ReadPlans); err != nil {
		return branch.Offer{}, err
	}
	repository, err := source.ParseRepository(address)
	if err != nil {
		return branch.Offer{}, err
	}
	return asCaller(ctx, caller, s.Tokens, func(credential source.Credential) (branch.Offer, error) {
		return s.Bases.Offer(ctx, credential, repository)
	})
}

// create stores a plan, and begins its snapshot.
func (s *Service) create(ctx context.Context, caller account.Caller, ref Ref, created Summary, request Request, inherit Inherit) (Plan, error) {
	err := s.Store.CreatePlan(ctx, ref, created, request, s.PerAccount, inherit)
	if errors.Is(err, ErrRepeated) {
		return s.repeat(ctx, caller, ref.tenant, request)
	}
	if errors.Is(err, ErrTooMany) {
		refusal := fault.New(fault.RateLimited, "The account is at its limit of plans, which is %d. Delete one first.", s.PerAccount)
		refusal.RetryAfter = time.Minute
		return Plan{}, limit.Plans.Refuse(ctx, refusal)
	}
	if err != nil {
		return Plan{}, err
	}
	h, err := s.Open(ctx, caller, created.ID, Writing)
	if err != nil {
		return Plan{}, err
	}
	if s.Snapshots != nil {
		_ = h.withCredential(ctx, func(credential source.Credential) error { // otherwise the first search begins it
			s.Snapshots.Begin(source.Access{Pin: h.Pin, Credential: credential})
			return nil
		})
	}
	if inherit != nil {
		return h.load(ctx)
	}
	return h.shown(ctx, Plan{Summary: h.Summary, Document: Document{Assumptions: []Assumption{}}}), nil
}

// repeat returns the plan that an earlier request with the same key started, or fault.NotFound.
func (s *Service) repeat(ctx context.Context, caller account.Caller, owner Tenant, request Request) (Plan, error) {
	if request.Key == "" {
		return Plan{}, ErrNotFound
	}
	id, digest, err := s.Store.PlanByRequest(ctx, owner, request.Key)
	if err != nil {
		return Plan{}, err
	}
	if err := request.Matches(digest); err != nil {
		return Plan{}, err
	}
	h, err := s.Open(ctx, caller, id, Writing)
	if err != nil {
		return Plan{}, err
	}
	return h.load(ctx)
}
