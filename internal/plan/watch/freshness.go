// Package watch tells what has become of a plan's citations on its base: when someone asks, and after a push.
package watch

import (
	"context"
	"slices"
	"time"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/check/drift"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/step"
	"github.com/groundplan/groundplan/internal/repo/history"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// Store keeps freshness.
type Store interface {
	PutComparison(ctx context.Context, tx *plan.Tx, comparison Comparison, toldStaleAt int) error
	// WatchingAccounts returns those that have open plans which a push may concern.
	WatchingAccounts(ctx context.Context, push source.Push) ([]account.ID, error)
	// WatchedPlans returns an account's open plans on a repository that have no successor, and those that are done on a base which
	// may still be merged. A disabled account has none.
	WatchedPlans(ctx context.Context, owner account.ID, repository int64) ([]Watched, error)
	// MarkUnaffected moves plans' freshness on to a head at which it is no different, unless they were saved or compared since.
	MarkUnaffected(ctx context.Context, owner account.ID, plans []Watched, head source.ObjectID, askedAt time.Time) error
}

// GitHub says where the default branch is. Its errors are *source.Refusal.
type GitHub interface {
	Head(ctx context.Context, credential source.Credential, repository source.Repository) (source.Head, error)
	// QuotaLeft returns the share of the credential's hourly quota that is unspent. Asking again costs none.
	QuotaLeft(ctx context.Context, credential source.Credential) (float64, error)
}

// Service compares plans with their branch.
type Service struct {
	Store   Store
	Plans   *plan.Service
	GitHub  GitHub
	History *history.Service
	Steps   *step.Service
}

// Comparison is what came of holding one revision against the plan's base.
type Comparison struct {
	plan.Freshness
	Revision int
	// Paths are all on which the outcome depends: those that are cited or planned, and those that cited lines have gone to.
	Paths []string
	// Merged has the ids of the steps whose work the branch has.
	Merged []string
}

// isSupersededIn reports whether the plan has been saved, or compared with a later head, since the comparison began.
func (c Comparison) isSupersededIn(now plan.Summary) bool {
	return now.Revision != c.Revision || now.Freshness.CheckedAt.After(c.CheckedAt) && now.Freshness.Head != c.Head
}

// Freshness counts the drift's citations. It has no time.
func (d Drift) Freshness() plan.Freshness {
	counts := map[drift.Change]int{}
	for _, drifted := range d.Citations {
		counts[drifted.Change]++
	}
	return plan.Freshness{
		Head: d.Head.Commit, Moved: counts[drift.Moved], Deleted: counts[drift.Deleted], Own: counts[drift.Own],
		Edited: counts[drift.Edited] + counts[drift.Created] + counts[drift.Used], Ended: d.Head.Ended,
	}
}

func (d Drift) comparison(askedAt time.Time) Comparison {
	paths := slices.Clone(d.watched)
	for _, drifted := range d.Citations {
		if drifted.Now != nil {
			paths = append(paths, drifted.Now.Path)
		}
	}
	slices.Sort(paths)
	comparison := Comparison{Freshness: d.Freshness(), Revision: d.Plan.Revision, Paths: slices.Compact(paths), Merged: d.MergedSteps()}
	comparison.CheckedAt = askedAt
	return comparison
}

// keep stores a comparison for lists to show, and closes the steps that are merged. An open plan that goes stale has an event, and its owner is notified once for
// each approval.
func (s *Service) keep(ctx context.Context, h *plan.Handle, comparison Comparison) error {
	_, err := h.Upkeep(ctx, func(ctx context.Context, tx *plan.Tx) (*plan.News, error) {
		before := tx.Before()
		if comparison.isSupersededIn(before) {
			return plan.NoNews(), nil
		}
		events, err := s.Steps.NoteMerged(ctx, tx, step.Merged{Revision: comparison.Revision, Steps: comparison.Merged, Head: comparison.Head})
		if err != nil {
			return nil, err
		}
		news, toldAt := plan.Tell(events...), before.ToldStaleAt
		switch events = append(events, staleEvent(comparison.Freshness)); {
		case comparison.Stale() == 0 || !before.Status.IsOpen():
		case before.Approval != plan.Unapproved && toldAt != before.ApprovedRevision:
			var notices plan.Notices
			notices.Add(plan.NoticeOfStaleness, account.Member{Account: before.Owner.Account})
			news, toldAt = plan.Tell(events...).AndNotify(notices), before.ApprovedRevision
		case before.Freshness.Stale() == 0:
			news = plan.Tell(events...)
		}
		return news, s.Store.PutComparison(ctx, tx, comparison, toldAt)
	})
	return err
}

func staleEvent(now plan.Freshness) plan.Event {
	return plan.NewEvent(plan.WentStale, struct {
		Head    source.ObjectID `json:"head"`
		Edited  int             `json:"edited"`
		Deleted int             `json:"deleted"`
	}{now.Head, now.Edited, now.Deleted})
}
