package plan

import (
	"bytes"
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/base/cursor"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/repo/source"
)

const (
	maxSearchChars = 500
	maxSearchWords = 20
	// maxChanged is how many plans that change during a walk through the pages it makes up for.
	maxChanged = 20_000
)

// View is whose plans a list has.
type View string

// The views. The empty one is Mine.
const (
	Mine         View = "mine"
	SharedWithMe View = "shared"
	AllPlans     View = "all"
	// ToReview is those on which the caller has been asked for a review, and has not given it.
	ToReview View = "to-review"
)

// Filter chooses the plans of a list. Its zero value is all of the caller's own.
type Filter struct {
	View View
	// Search is words, each of which the name or the body must hold, in any case.
	Search string
	// Repository is OWNER/NAME or an address.
	Repository string
	Status     Status
	// WithoutArchived leaves archived plans out. SearchesRepository lets the repository's name hold a word of Search too.
	WithoutArchived, SearchesRepository bool
}

// IsNarrowed reports whether the filter chooses anything but all of the caller's own plans.
func (f Filter) IsNarrowed() bool { return f != Filter{} && f != Filter{View: Mine} }

// Position is a place in a list that goes back in time. The zero value is its start.
type Position struct {
	At time.Time `json:"t"`
	ID ID        `json:"i"`
}

// Query is a Filter as a store takes it, with a stretch of the list. Each field that is set narrows it.
type Query struct {
	Words      []string
	Repository string // OWNER/NAME, in lower case
	Status     Status
	Only       []ID
	// These two are as in a Filter.
	WithoutArchived, SearchesRepository bool
	// Following chooses the successors of some plans.
	Following []ID
	// AskedOnly chooses the plans that await the guest's review.
	AskedOnly bool
	// OpenOn is a repository's id. It chooses the open plans on that, which have no successor.
	OpenOn int64
	// The plans were last changed before the one, and after the other.
	Before Position
	After  time.Time
	Limit  int
}

func (f Filter) query() (Query, error) {
	if err := CheckText("q", f.Search, maxSearchChars); err != nil {
		return Query{}, err
	}
	query := Query{
		Words: strings.Fields(f.Search), Status: f.Status, AskedOnly: f.View == ToReview,
		WithoutArchived: f.WithoutArchived, SearchesRepository: f.SearchesRepository,
	}
	switch {
	case len(query.Words) > maxSearchWords:
		return query, fault.Invalid("q", "A search has at most %d words.", maxSearchWords)
	case !slices.Contains([]View{"", Mine, SharedWithMe, AllPlans, ToReview}, f.View):
		return query, fault.Invalid("view", `The view must be "mine", "shared", "all" or "to-review".`)
	case f.Status != "" && !slices.Contains(Statuses(), f.Status):
		return query, fault.Invalid("status", "The status must be one of %v.", Statuses())
	case strings.TrimSpace(f.Repository) == "":
		return query, nil
	}
	repository, err := source.ParseRepository(f.Repository)
	if err != nil {
		return query, fault.Invalid("repository", "Give the repository as OWNER/NAME.")
	}
	query.Repository = strings.ToLower(repository.String())
	return query, nil
}

// listCursor is how far a walk through the pages has come.
type listCursor struct {
	Position
	// Began is the last change that the first page showed.
	Began time.Time `json:"b,omitzero"`
}

// Page is a part of a list of plans.
type Page[P any] struct {
	Plans []P
	// Next is the cursor of the next page, if there is one.
	Next string
	// Truncated says that the list leaves out some shared plans, since they are on too many repositories.
	Truncated bool
}

// List returns a page of plans, last changed first.
//
// A plan that changes during a walk through the pages moves to the front, which the walk has passed. So
// the walk ends with those plans, in the order of their ids: one may come twice, but none is missed.
func (s *Service) List(ctx context.Context, caller account.Caller, filter Filter, after string) (Page[Summary], error) {
	l, err := s.lister(ctx, caller, filter)
	if err != nil {
		return Page[Summary]{}, err
	}
	plans, next, err := l.page(ctx, after)
	return Page[Summary]{plans, next, l.isTruncated()}, err
}

func (l lister) isTruncated() bool { return l.guest != nil && l.guest.isTruncated }

func (l lister) page(ctx context.Context, after string) ([]Summary, string, error) {
	at, err := cursor.Decode[listCursor](after)
	if err != nil {
		return nil, "", err
	}
	var plans []Summary
	var lastChanged ID
	if !at.Began.IsZero() && at.At.After(at.Began) { // the walk has reached the plans that changed
		lastChanged = at.ID
	} else if plans, err = l.find(ctx, at.Position, time.Time{}, PageSize+1); err != nil {
		return nil, "", err
	}
	if len(plans) <= PageSize && !at.Began.IsZero() {
		changed, err := l.find(ctx, Position{}, at.Began, maxChanged)
		if err != nil {
			return nil, "", err
		}
		changed = slices.DeleteFunc(changed, func(p Summary) bool { return p.CreatedAt.After(at.Began) || compareIDs(p.ID, lastChanged) <= 0 })
		slices.SortFunc(changed, func(a, b Summary) int { return compareIDs(a.ID, b.ID) })
		plans = append(plans, changed...)
	}
	if len(plans) <= PageSize {
		return plans, "", nil
	}
	return plans[:PageSize], CursorAfter(after, plans[:PageSize]), nil
}

func compareIDs(a, b ID) int { return bytes.Compare(a[:], b[:]) }

// lister loads the stretches of one list, during one call.
type lister struct {
	store  Store
	caller account.Caller
	query  Query
	hasOwn bool
	// guest is nil for a list of the caller's own plans.
	guest *guest
	reach Reachable
}

// lister checks a filter and, for other people's plans, asks GitHub.
func (s *Service) lister(ctx context.Context, caller account.Caller, filter Filter) (l lister, err error) {
	if err := caller.Require(account.ReadPlans); err != nil {
		return l, err
	}
	l = lister{store: s.Store, caller: caller, hasOwn: filter.View != SharedWithMe && filter.View != ToReview}
	if l.query, err = filter.query(); err != nil || l.hasOwn && filter.View != AllPlans {
		return l, err
	}
	if l.guest, err = s.guestOf(ctx, caller); err == nil && l.guest.GitHubID != 0 {
		l.reach, err = l.guest.reachable(ctx)
	}
	return l, err
}

func (l lister) find(ctx context.Context, before Position, after time.Time, limit int) (plans []Summary, err error) {
	query := l.query
	query.Only, query.Before, query.After, query.Limit = l.caller.Plans, before, after, limit
	if l.hasOwn {
		plans, err = l.store.ListPlans(ctx, l.caller.Account, query)
	}
	if err != nil || len(l.reach.Readable) == 0 {
		return plans, err
	}
	shared, err := l.store.ListSharedPlans(ctx, l.guest.Member, l.reach, query)
	for _, p := range l.guest.withRoles(shared) {
		plans = append(plans, p.Summary)
	}
	slices.SortFunc(plans, func(a, b Summary) int { return cmp.Or(b.UpdatedAt.Compare(a.UpdatedAt), compareIDs(b.ID, a.ID)) })
	return plans[:min(len(plans), limit)], err
}

// CursorAfter returns the cursor that goes on after shown: one or more plans from the start of the page
// that List returned for the cursor after.
func CursorAfter(after string, shown []Summary) string {
	at, _ := cursor.Decode[listCursor](after) // List has accepted it
	if after == "" {
		at.Began = shown[0].UpdatedAt
	}
	last := shown[len(shown)-1]
	return cursor.Encode(listCursor{Position{last.UpdatedAt, last.ID}, at.Began})
}

// All returns each of the caller's own plans once, as they all stood at one moment, last changed first. PerAccount bounds
// their number.
func (s *Service) All(ctx context.Context, caller account.Caller) ([]Summary, error) {
	if err := caller.Require(account.ReadPlans); err != nil {
		return nil, err
	}
	return s.Store.ListPlans(ctx, caller.Account, Query{Only: caller.Plans, Limit: math.MaxInt32})
}
