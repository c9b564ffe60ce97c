// Package plan owns who may use a plan, its pinned commit, its document and revisions, and the record of what was read for it.
// Open is the one way to a plan, and Handle.Change the one way to write to it. Reviews, steps and the rest are services in the
// packages above this one, which take a *Handle.
package plan

import (
	"context"
	"net/url"
	"slices"
	"time"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/account/connection"
	"github.com/groundplan/groundplan/internal/base/limit"
	"github.com/groundplan/groundplan/internal/check/change"
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/drift"
	"github.com/groundplan/groundplan/internal/check/hosted"
	"github.com/groundplan/groundplan/internal/repo/branch"
	"github.com/groundplan/groundplan/internal/repo/snapshot"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// PageSize is the length of a page of plans, revisions or reads.
const PageSize = 100

// Summary is a plan without its document. Its Pin never changes.
type Summary struct {
	ID   ID
	Name string
	source.Pin
	// Branch is what its Base was called when it was started.
	Branch      string
	Base        source.BaseRef
	Revision    int
	Predecessor *ID
	// IsPort says that it is on another line of work than its predecessor, which goes on and does not count it as a successor.
	IsPort    bool
	LastEvent int64 // 0 in a list
	CreatedAt time.Time
	UpdatedAt time.Time

	Owner account.Member
	// Role is the caller's.
	Role Role
	// CanPush says that the caller is a guest who can push to the repository.
	CanPush  bool
	IsShared bool
	Reach    Reach
	State
	// ContentRevision is the last one that changed the body or an assumption's text.
	ContentRevision int
	Progress        Progress
	Freshness       Freshness
	// ToldStaleAt is the approved revision at which the owner was last told that the plan is stale, or 0.
	ToldStaleAt int
}

// Plan is a plan with its current document.
type Plan struct {
	Summary
	Document   Document
	Successors []ID
	// Report is the zero one from a store that has none for this revision, and never from the service.
	citation.Report
	// ShownChanges are the report's changes as users see them. Only a plan that is to be shown has them.
	ShownChanges []change.Change
	// PlainText says which part of the document is past a limit of Markdown, and why. It is "" if none is.
	PlainText string
	// CheckFailure says why the citations are all unchecked, if the commit could not be read. It is nil otherwise.
	CheckFailure error
	// HiddenErrors counts those of an earlier check, which cannot be shown until GitHub has said yes again.
	HiddenErrors int
	// Withheld says that the document and citations are left empty, because the caller may not read them.
	Withheld bool
}

// Freshness counts what had become of a plan's citations when they were last held against its base.
type Freshness struct {
	// Head is "" if they never were.
	Head      source.ObjectID
	CheckedAt time.Time
	// Edited takes in the files that the plan would create, and that somebody else has, and the new uses of what it takes away.
	// Own is those that the plan's work has changed.
	Moved, Edited, Deleted, Own int
	// Ended is set if the base had by then, so that Head is that of another branch.
	Ended source.Ending
}

// Started is what following the plan's base begins with.
func (p Summary) Started() branch.Started {
	return branch.Started{Base: p.Base, Commit: p.Commit, At: p.CreatedAt}
}

// MayTakeSteps reports whether the caller is someone who may: an editor, or anyone who can push the work.
func (p Summary) MayTakeSteps() bool { return p.Role.Includes(Editor) || p.CanPush }

// Stale counts the citations whose text is no longer there.
func (f Freshness) Stale() int { return f.Edited + f.Deleted }

// StepKeeper keeps a plan's steps, which follow its text and its guests.
type StepKeeper interface {
	// FollowSave is called once a save has committed, so that no plan is parsed under its lock. It updates the plan's state.
	FollowSave(ctx context.Context, h *Handle, saved *Plan) error
	// IDs returns those of a body's steps. Unless it is the stored revision of that number, they are those that a save would give.
	IDs(ctx context.Context, h *Handle, revision int, body string) ([]string, error)
	ForgetGuest(ctx context.Context, tx *Tx, guest account.ID) error
}

// Service manages plans.
type Service struct {
	Store  Store
	GitHub GitHub
	Bases  *branch.Service
	Tokens connection.Tokens
	// Repositories returns those of which an account's GitHub user is a member.
	Repositories func(context.Context, account.ID) ([]connection.Repository, error)
	Citations    *hosted.Service
	Drifts       *drift.Service
	Steps        StepKeeper
	Listener     Listener
	Processor    *limit.Processor
	// GitHubWeb is where permalinks lead.
	GitHubWeb *url.URL
	// Snapshots is nil when they are off.
	Snapshots *snapshot.Store
	// PerAccount is how many plans an account may keep.
	PerAccount int
	// StoragePerAccount is how many bytes they may hold.
	StoragePerAccount int64
	// Deleted is called after a plan is deleted.
	Deleted func()
}

// Get returns the plan with its document.
func (h *Handle) Get(ctx context.Context) (Plan, error) {
	if err := h.Require(Reading); err != nil {
		return Plan{}, err
	}
	return h.load(ctx)
}

// Current returns the plan's document as it is now, and its revision. Unlike Get, it checks nothing against the commit.
func (h *Handle) Current(ctx context.Context) (Document, int, error) {
	ref, err := h.For(Reading)
	if err != nil {
		return Document{}, 0, err
	}
	p, err := h.service.Store.Plan(ctx, ref)
	return p.Document, p.Revision, err
}

func (h *Handle) load(ctx context.Context) (Plan, error) {
	p, err := h.service.Store.Plan(ctx, h.ref)
	if err != nil {
		return Plan{}, err
	}
	return h.shown(ctx, p), nil
}

// shown returns a plan with its citations as they stand or, for a caller who may only write, with its content withheld.
func (h *Handle) shown(ctx context.Context, p Plan) Plan {
	p = h.withRelatives(ctx, p)
	if !h.May(Reading) {
		return Plan{
			Summary: p.Summary, Document: Document{Assumptions: []Assumption{}}, Report: citation.EmptyReport(),
			ShownChanges: []change.Change{}, Withheld: true,
		}
	}
	p = h.withReport(ctx, p)
	p.ShownChanges = h.shownChanges(ctx, p.Revision, p.Document.Body, p.Changes)
	return p
}

// shownChanges gives each change the id of its step. If those cannot be had, it goes without.
func (h *Handle) shownChanges(ctx context.Context, revision int, body string, planned []change.Planned) []change.Change {
	ids := []string{}
	if slices.ContainsFunc(planned, func(c change.Planned) bool { return c.Position > 0 }) {
		if known, err := h.service.Steps.IDs(ctx, h, revision, body); err == nil && known != nil {
			ids = known
		}
	}
	return change.Shown(planned, ids)
}

// Rename changes a plan's name.
func (h *Handle) Rename(ctx context.Context, name string) (Plan, error) {
	_, err := h.Change(ctx, Writing, func(ctx context.Context, tx *Tx) (*News, error) {
		name, err := account.CleanName("name", name)
		if err != nil {
			return nil, err
		}
		return NoNews(), h.service.Store.RenamePlan(ctx, tx, name)
	})
	if err != nil {
		return Plan{}, err
	}
	return h.load(ctx)
}

// Archive puts a plan aside, or takes it out again. An archived plan can be read as before, but is not watched.
func (h *Handle) Archive(ctx context.Context, archived bool) (Plan, error) {
	_, err := h.Change(ctx, Writing, func(ctx context.Context, tx *Tx) (*News, error) {
		return NoNews(), h.service.Store.SetArchived(ctx, tx, archived)
	})
	if err != nil {
		return Plan{}, err
	}
	return h.load(ctx)
}
