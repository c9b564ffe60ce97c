// Package export gathers what an account has made: docs/security.md lists it. Plans and their long lists are loaded as they
// are consumed, so the size of an export does not matter.
package export

import (
	"context"
	"iter"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/account/connection"
	"github.com/groundplan/groundplan/internal/account/oauth"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/inbox"
	"github.com/groundplan/groundplan/internal/plan/planning"
	"github.com/groundplan/groundplan/internal/plan/review"
	"github.com/groundplan/groundplan/internal/plan/step"
	"github.com/groundplan/groundplan/internal/plan/turn"
	"github.com/groundplan/groundplan/internal/plan/webhook"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// Service reads through the other services, so it has no access that the caller lacks.
type Service struct {
	planning.Planning
	Accounts    *account.Service
	Connections *connection.Service
	OAuth       *oauth.Service
	Turns       *turn.Service
	Webhooks    *webhook.Service
}

// Export is an account's data. Each sequence, here and in Plan, ends with its first error.
type Export struct {
	Account    account.Account
	Identity   account.Identity
	Connection connection.Status
	Keys       []account.Key
	Sessions   []account.Session
	Grants     []oauth.Grant
	Usage      []turn.DayUsage
	Webhooks   []webhook.Webhook
	Plans      iter.Seq2[Plan, error]
	// Contributions are to other people's plans.
	Contributions iter.Seq2[review.Contribution, error]
	Notifications iter.Seq2[inbox.Notification, error]
}

// Plan is one plan's data.
type Plan struct {
	Summary   plan.Summary
	Revisions iter.Seq2[plan.Revision, error] // oldest first
	Served    []source.Excerpt
	Reads     iter.Seq2[plan.Read, error]
	Turns     iter.Seq2[turn.Turn, error]
	Steps     []step.WithPaths
	Shares    plan.Shares
	Threads   iter.Seq2[review.Thread, error]
	Reviews   iter.Seq2[review.Review, error]
}

// Open begins the export of the caller's account. A plan that is deleted before its end is a fault.Conflict.
func (s *Service) Open(ctx context.Context, caller account.Caller) (Export, error) {
	var export Export
	var plans []plan.Summary
	err := caller.Require(account.ReadPlans)
	if err == nil {
		export.Account, err = s.Accounts.Get(ctx, caller)
	}
	if err == nil {
		export.Identity, err = s.Accounts.Identity(ctx, caller)
	}
	if err == nil {
		export.Connection, err = s.Connections.Status(ctx, caller)
	}
	if err == nil {
		export.Keys, err = s.Accounts.Keys(ctx, caller)
	}
	if err == nil {
		export.Sessions, err = s.Accounts.Sessions(ctx, caller)
	}
	if err == nil {
		export.Grants, err = s.OAuth.Grants(ctx, caller)
	}
	if err == nil {
		export.Usage, err = s.Turns.Usage(ctx, caller)
	}
	if err == nil {
		export.Webhooks, err = s.Webhooks.List(ctx, caller)
	}
	if err == nil {
		plans, err = s.Plans.All(ctx, caller)
	}
	var others []plan.ID
	if err == nil {
		others, err = s.Reviews.PlansContributedTo(ctx, caller)
	}
	export.Contributions = loadEach(len(others), func(i int) (review.Contribution, error) { return s.Reviews.Contribution(ctx, caller, others[i]) })
	export.Notifications = loadPages(func(after string) ([]inbox.Notification, string, error) {
		page, err := s.Inbox.List(ctx, caller, after)
		return page.Notifications, page.Next, err
	})
	export.Plans = loadEach(len(plans), func(i int) (Plan, error) { return s.openPlan(ctx, caller, plans[i]) })
	return export, deletionAsConflict(err)
}

func (s *Service) openPlan(ctx context.Context, caller account.Caller, summary plan.Summary) (Plan, error) {
	handle, err := s.Plans.Open(ctx, caller, summary.ID, plan.Reading)
	if err != nil {
		return Plan{}, err
	}
	shares, err := handle.Shares(ctx)
	if err != nil {
		return Plan{}, err
	}
	steps, err := s.Steps.Stored(ctx, handle)
	if err != nil {
		return Plan{}, err
	}
	served, err := handle.Served(ctx)
	return Plan{
		Summary: summary, Served: served, Shares: shares, Steps: steps,
		Threads: loadPages(func(after string) ([]review.Thread, string, error) {
			return s.Reviews.Threads(ctx, handle, after, true)
		}),
		Reviews:   loadPages(func(after string) ([]review.Review, string, error) { return s.Reviews.List(ctx, handle, after) }),
		Revisions: loadEach(summary.Revision, func(i int) (plan.Revision, error) { return handle.RevisionAt(ctx, i+1) }),
		Reads:     loadPages(func(after string) ([]plan.Read, string, error) { return handle.Reads(ctx, plan.Everyone, after) }),
		Turns:     loadPages(func(after string) ([]turn.Turn, string, error) { return s.Turns.List(ctx, handle, after) }),
	}, err
}

// loadEach yields the items from 0 to count-1.
func loadEach[Item any](count int, load func(index int) (Item, error)) iter.Seq2[Item, error] {
	return func(yield func(Item, error) bool) {
		for i := range count {
			item, err := load(i)
			if !yield(item, deletionAsConflict(err)) || err != nil {
				return
			}
		}
	}
}

// loadPages yields every item of a paged list.
func loadPages[Item any](load func(after string) (items []Item, next string, err error)) iter.Seq2[Item, error] {
	return func(yield func(Item, error) bool) {
		for after, more := "", true; more; more = after != "" {
			items, next, err := load(after)
			if err != nil {
				yield(*new(Item), deletionAsConflict(err))
				return
			}
			for _, item := range items {
				if !yield(item, nil) {
					return
				}
			}
			after = next
		}
	}
}

func deletionAsConflict(err error) error {
	if fault.Is(err, fault.NotFound) {
		return fault.New(fault.Conflict, "A plan was deleted during the export. Try again.")
	}
	return err
}
