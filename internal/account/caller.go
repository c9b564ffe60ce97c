package account

import (
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/base/secret"
)

// Scope is something that a credential may do.
type Scope string

// The scopes.
const (
	ReadPlans  Scope = "plans:read"  // plans and their source
	WritePlans Scope = "plans:write" // starting, changing and deleting plans
	SharePlans Scope = "plans:share" // sharing one's own, and asking for reviews
	Manage     Scope = "manage"      // keys, the connection, grants, handing over, export and deletion, and all of SharePlans
)

// AllScopes returns the scopes that together allow everything.
func AllScopes() []Scope { return []Scope{ReadPlans, WritePlans, Manage} }

// ActorKind says who acts for an account.
type ActorKind string

// The kinds of actor.
const (
	Person ActorKind = "person"
	Model  ActorKind = "model"
	Client ActorKind = "client" // an MCP client, or the command groundplan once it is signed in
	// Groundplan is the service itself; see System. Nothing that is stored or shown has it.
	Groundplan ActorKind = "system"
)

// Member is a person as their colleagues know them: by the GitHub user that their account has connected.
type Member struct {
	Account  ID
	GitHubID int64
	Login    string
}

// Ghost is the login that stands for a deleted account, as it does on GitHub.
const Ghost = "ghost"

// Is reports whether two members are one person, who may have two accounts.
func (m Member) Is(other Member) bool {
	return m.Account != uuid.Nil && m.Account == other.Account || m.GitHubID != 0 && m.GitHubID == other.GitHubID
}

// Actor is who did something, as revisions, comments and the read log show it.
type Actor struct {
	Kind ActorKind
	Name string
	// For is the person for whom it acts. Opening a plan sets it.
	For Member
}

// Fence makes a turn's write depend on its worker's lease, and happen once.
type Fence struct {
	Turn  uuid.UUID
	Epoch int
	// Origin names the tool call, and is the same when its step is redone.
	Origin string
}

// Caller is the authority behind a request. Doors establish it; services enforce it.
type Caller struct {
	Account ID
	Actor   Actor
	Scopes  []Scope
	// Plans are the only plans that the caller may see. Nil means all that the account may.
	Plans []uuid.UUID
	// OwnPlansOnly leaves out the plans that others share with the account. A grant has it if its owner agreed to no more.
	OwnPlansOnly bool
	// InPerson is set for a session or a host app's JWT, behind which there is a person and not a program of theirs.
	InPerson bool
	// InTurn is set for the model of a turn.
	InTurn bool
	// Fence is set for a write by a turn.
	Fence *Fence
	// InBrowser is set for a signed-in browser.
	InBrowser bool
	// Submission is set for a form. It is a secret that is the same only when the same browser sends the same
	// form again, so that a service can do the work once.
	Submission string
	// KeyExpiry is when the API key in use ends, if it does.
	KeyExpiry *time.Time
}

// System returns the caller of the service's own work on an account's plans, such as comparing them after a push. No door
// gives it to anyone. It reads with that account's credential, and reaches no plan of another's.
func System(owner ID) Caller {
	return Caller{Account: owner, Actor: Actor{Kind: Groundplan}, Scopes: []Scope{ReadPlans}, OwnPlansOnly: true}
}

// As returns the caller acting as another kind of actor.
func (c Caller) As(kind ActorKind) Caller {
	c.Actor.Kind = kind
	return c
}

// Origin names the tool call or the form behind a write that must happen once. It is "" for any other, and may be stored.
func (c Caller) Origin() string {
	switch {
	case c.Fence != nil:
		return c.Fence.Origin
	case c.Submission != "":
		return "form:" + secret.HashOf(c.Submission).String()
	}
	return ""
}

// Can reports whether the caller has scope.
func (c Caller) Can(scope Scope) bool {
	return slices.Contains(c.Scopes, scope) || scope == SharePlans && c.Can(Manage)
}

// Require returns fault.Forbidden unless the caller has scope.
func (c Caller) Require(scope Scope) error {
	if !c.Can(scope) {
		return fault.New(fault.Forbidden, "This needs the %s scope, which the credential does not have.", scope)
	}
	return nil
}

// RequireUnlimited is Require for work that reaches beyond any one plan.
func (c Caller) RequireUnlimited(scope Scope) error {
	if c.Plans != nil {
		return fault.New(fault.Forbidden, "The credential is limited to chosen plans, so it cannot do this.")
	}
	return c.Require(scope)
}

// Sees reports whether the plan is within the caller's limit.
func (c Caller) Sees(plan uuid.UUID) bool { return c.Plans == nil || slices.Contains(c.Plans, plan) }
