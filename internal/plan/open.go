package plan

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/google/uuid"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/account/connection"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/base/limit"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// ErrNotFound is the answer for an unknown plan, and for one that is not the caller's to know of.
var ErrNotFound = fault.New(fault.NotFound, "There is no such plan.")

// Action is a kind of thing that is done to a plan.
type Action int

// The actions.
const (
	// Reading is of the plan, its history, its comments and its source.
	Reading Action = iota
	// Writing changes it, without seeing it.
	Writing
	// Conversing runs a turn, which does both.
	Conversing
	// Succeeding starts another plan from it.
	Succeeding
	// Working changes the state of its steps. Below an editor, that takes the right to push.
	Working
	Commenting
	// Retracting deletes a comment, which its author may do whatever their role is now.
	Retracting
	Reviewing
	// Dismissing sets a request for changes aside.
	Dismissing
	Sharing
	HandingOver
	Deleting
)

// requirement is what an action takes.
type requirement struct {
	scopes []account.Scope
	role   Role
	// doing ends the sentence that refuses a lesser role.
	doing string
}

var (
	readAndWrite = []account.Scope{account.ReadPlans, account.WritePlans}
	requirements = map[Action]requirement{
		Reading:     {[]account.Scope{account.ReadPlans}, Viewer, "read it"},
		Commenting:  {readAndWrite, Commenter, "comment on it"},
		Retracting:  {readAndWrite, Viewer, "delete a comment"},
		Reviewing:   {readAndWrite, Commenter, "review it"},
		Dismissing:  {readAndWrite, Owner, "dismiss a review"},
		Writing:     {[]account.Scope{account.WritePlans}, Editor, "change it"},
		Conversing:  {readAndWrite, Editor, "run a turn on it"},
		Working:     {readAndWrite, Viewer, "change its steps"},
		Succeeding:  {readAndWrite, Editor, "start its successor"},
		Sharing:     {[]account.Scope{account.SharePlans}, Owner, "share it"},
		HandingOver: {[]account.Scope{account.Manage}, Owner, "hand it over"},
		Deleting:    {[]account.Scope{account.WritePlans}, Owner, "delete it"},
	}
)

// Tenant is the account under which a plan is stored. It is not who acts; that is the Caller's Account.
type Tenant struct{ id uuid.UUID }

// ID is for queries.
func (t Tenant) ID() uuid.UUID { return t.id }

// Ref names a plan together with its tenant, as every query must. Only this file makes one.
type Ref struct {
	tenant Tenant
	plan   ID
}

// Tenant is whose plan it is.
func (r Ref) Tenant() Tenant { return r.tenant }

// Plan is the plan's id.
func (r Ref) Plan() ID { return r.plan }

// ownRef names a plan of the caller's own, which may not exist yet.
func ownRef(caller account.Caller, id ID) Ref { return Ref{Tenant{caller.Account}, id} }

// sibling names another plan of the same owner's, which may not exist yet.
func (r Ref) sibling(id ID) Ref { return Ref{r.tenant, id} }

// listedRefs name the plans of a list that was made for a caller, who may therefore read them.
func listedRefs(plans []Summary) (refs []Ref) {
	for _, p := range plans {
		refs = append(refs, Ref{Tenant{p.Owner.Account}, p.ID})
	}
	return refs
}

// lockedRef names the plan that a store has locked.
func lockedRef(lock Lock) Ref { return Ref{Tenant{lock.Plan().Owner.Account}, lock.Plan().ID} }

// Handle is a plan as one caller may use it, for one call. Everything that is done to a plan is done through one.
type Handle struct {
	// Summary is the plan's row as Open found it.
	Summary

	service *Service
	caller  account.Caller
	ref     Ref
	tokens  connection.Tokens
	// guest is set for a caller who is not the owner.
	guest *guest
	// isNamed says that the plan is shared with the caller by name.
	isNamed bool
	parsed  atomic.Pointer[parsedText]
}

// Open is the one place that decides who may do what to a plan. It reads the plan's row every time, and for the owner their
// credential in the same query. For anyone else it asks GitHub, with their own credential, every time.
func (s *Service) Open(ctx context.Context, caller account.Caller, id ID, action Action) (*Handle, error) {
	if err := requireOfCredential(caller, id, action); err != nil {
		return nil, err
	}
	summary, stored, err := s.Store.PlanWithConnection(ctx, ownRef(caller, id))
	if fault.Is(err, fault.NotFound) {
		return s.openShared(ctx, caller, id, action)
	}
	if err != nil {
		return nil, err
	}
	h := s.ownersHandle(caller, summary)
	h.tokens = s.Tokens.Loaded(stored)
	return h, nil
}

func (s *Service) openShared(ctx context.Context, caller account.Caller, id ID, action Action) (*Handle, error) {
	g, err := s.guestOf(ctx, caller)
	if err != nil {
		return nil, err
	}
	found, err := g.admit(ctx, id)
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return nil, ErrNotFound
	}
	h := g.handle(found[0])
	if err := h.Require(action); err != nil {
		return nil, err
	}
	if found[0].KnownAs != g.Login {
		if err := s.Store.PutGuest(ctx, h.ref, g.Member); err != nil {
			return nil, err
		}
	}
	return h, nil
}

// OpenMany is Open for a list: it returns the rows of those of some plans that Open would give the caller. It asks GitHub once
// for each repository, and isTruncated says that those were too many.
func (s *Service) OpenMany(ctx context.Context, caller account.Caller, ids []ID, action Action) (opened map[ID]Summary, isTruncated bool, err error) {
	own, err := s.Store.ListPlans(ctx, caller.Account, Query{Only: ids, Limit: len(ids)})
	if err != nil {
		return nil, false, err
	}
	g, err := s.guestOf(ctx, caller)
	if err != nil {
		return nil, false, err
	}
	var handles []*Handle
	isOwn := map[ID]bool{}
	for _, p := range own {
		handles, isOwn[p.ID] = append(handles, s.ownersHandle(caller, p)), true
	}
	shared, err := g.admit(ctx, slices.DeleteFunc(slices.Clone(ids), func(id ID) bool { return isOwn[id] })...)
	for _, p := range shared {
		handles = append(handles, g.handle(p))
	}
	opened = map[ID]Summary{}
	for _, h := range handles {
		if h.May(action) {
			opened[h.ID] = h.Summary
		}
	}
	return opened, g.isTruncated, err
}

func (s *Service) ownersHandle(caller account.Caller, own Summary) *Handle {
	caller.Actor.For = own.Owner
	return &Handle{Summary: own, service: s, caller: caller, ref: ownRef(caller, own.ID), tokens: s.Tokens}
}

// handle is for a plan that admit returned.
func (g *guest) handle(shared SharedPlan) *Handle {
	caller := g.caller
	caller.Actor.For = g.Member
	return &Handle{
		Summary: shared.Summary, service: g.service, caller: caller, ref: Ref{Tenant{shared.Owner.Account}, shared.ID}, tokens: g.tokens,
		guest: g, isNamed: shared.Named != "",
	}
}

// requireOfCredential refuses what the caller's credential may not do, whether or not there is such a plan.
func requireOfCredential(caller account.Caller, id ID, action Action) error {
	for _, scope := range requirements[action].scopes {
		if err := caller.Require(scope); err != nil {
			return err
		}
	}
	switch {
	case (action == Reviewing || action == Dismissing) && !caller.InPerson:
		return fault.New(fault.Forbidden,
			"Only a person who is signed in can review a plan, or dismiss a review. An API key, a model or an MCP client cannot.")
	case !caller.Sees(id):
		return ErrNotFound
	case action == Succeeding:
		return caller.RequireUnlimited(account.ReadPlans)
	}
	return nil
}

// Require returns fault.Forbidden unless the caller may take the action, whichever the plan was opened for.
func (h *Handle) Require(action Action) error {
	if err := requireOfCredential(h.caller, h.ref.plan, action); err != nil {
		return err
	}
	if action == Working && !h.MayTakeSteps() {
		return fault.New(fault.Forbidden, "Your role on this plan is %s and you cannot push to %s, so you cannot change its steps. Ask its owner, %s.",
			h.Role, h.Repository, h.Owner.Login)
	}
	if needed := requirements[action]; !h.Role.Includes(needed.role) {
		return fault.New(fault.Forbidden, "Your role on this plan is %s, so you cannot %s. Ask its owner, %s.",
			h.Role, needed.doing, h.Owner.Login)
	}
	return nil
}

// May reports whether Require would pass.
func (h *Handle) May(action Action) bool { return h.Require(action) == nil }

// For returns what queries take, to a caller who may take the action.
func (h *Handle) For(action Action) (Ref, error) {
	if err := h.Require(action); err != nil {
		return Ref{}, err
	}
	return h.ref, nil
}

// Caller is who opened the plan. Its Actor says for whom it acts.
func (h *Handle) Caller() account.Caller { return h.caller }

// Share is the caller's share of the processor.
func (h *Handle) Share() limit.Share { return h.service.Processor.For(h.caller.Account.String()) }

// Repo is the plan's commit as the caller may read it, with their own credential.
func (h *Handle) Repo() source.Repo {
	return source.Repo{Pin: h.Pin, Authorize: h.service.GitHub.Authorize, WithCredential: h.withCredential}
}

func (h *Handle) withCredential(ctx context.Context, use func(source.Credential) error) error {
	if err := h.Require(Reading); err != nil {
		return err
	}
	_, err := connection.WithCredential(ctx, h.tokens, h.caller.Account, func(credential source.Credential) (struct{}, error) {
		return struct{}{}, use(credential)
	})
	return err
}

// OwnKey makes an idempotency key the caller's own, so that colleagues cannot meet each other's.
func (h *Handle) OwnKey(key string) string {
	if key == "" || h.Role == Owner {
		return key
	}
	return h.caller.Account.String() + " " + key
}

// Origin names a write that must happen once: a turn's call, a form, or a request with an idempotency key and these parts. It is
// "" for any other.
func (h *Handle) Origin(idempotencyKey string, parts ...string) string {
	if idempotencyKey == "" {
		return h.caller.Origin()
	}
	return "key:" + NewRequest("", append(parts, h.caller.Account.String(), idempotencyKey)...).String()
}

// Named returns a stored actor as the caller may see them. The name of someone's key is theirs alone.
func (h *Handle) Named(actor account.Actor) account.Actor {
	if actor.Name == "" || actor.Kind == account.Person && actor.For.Account != h.caller.Account {
		actor.Name = actor.For.Login
	}
	return actor
}

// asCaller asks GitHub something that is not source, with the caller's own credential.
func asCaller[Answer any](
	ctx context.Context, caller account.Caller, tokens connection.Tokens, ask func(source.Credential) (Answer, error),
) (Answer, error) {
	return connection.WithCredential(ctx, tokens, caller.Account, ask)
}
