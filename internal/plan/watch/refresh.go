package watch

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/base/task"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/repo/source"
)

const (
	ownersAtOnce = 4
	// quotaLeftAlone is the share of an account's hourly quota that watching never dips into. It is asked for again after every
	// few pieces of work that may cost requests.
	quotaLeftAlone   = 0.75
	worksPerQuotaAsk = 10
)

// Watched is as much of a plan as says whether a push can have touched it.
type Watched struct {
	plan.Summary
	// Since is the commit at which its freshness is known: the head of its last comparison, or else its own.
	Since source.ObjectID
	// Paths are those on which its freshness depends, unless IsUnchecked says that they are not known. They are not for a
	// plan that takes something away, since any file may gain a use of that.
	Paths       []string
	IsUnchecked bool
}

// Refreshed counts the plans of one refresh.
type Refreshed struct {
	// Compared had their drift worked out. Unaffected cite nothing that changed. Left were not reached, to spare a quota.
	Compared, Unaffected, Left int
}

// Refresh brings the freshness of the open plans that a push may concern up to date, each with its owner's credential. It is the service's
// own work after a push, as account.System. An error means that it is worth trying again.
func (s *Service) Refresh(ctx context.Context, push source.Push) (total Refreshed, failures error) {
	owners, err := s.Store.WatchingAccounts(ctx, push)
	if err != nil {
		return total, err
	}
	var mu sync.Mutex
	var group task.Group
	group.SetLimit(ownersAtOnce)
	for _, owner := range owners {
		group.Go(func() error {
			r := refresh{Service: s, caller: account.System(owner)}
			err := r.run(ctx, push)
			mu.Lock()
			defer mu.Unlock()
			total = Refreshed{total.Compared + r.Compared, total.Unaffected + r.Unaffected, total.Left + r.Left}
			if failures == nil && isPassing(err) {
				failures = err
			}
			return nil
		})
	}
	err = group.Wait()
	return total, errors.Join(err, failures)
}

// isPassing reports whether an error may be gone at the next try. GitHub's no, or a plan's deletion, will not be.
func isPassing(err error) bool {
	reason := source.ReasonOf(err)
	return err != nil && !fault.Is(err, fault.NotFound) && (reason == "" || reason == source.Failed || reason == source.RateLimited)
}

// refresh is one owner's part of a Refresh.
type refresh struct {
	*Service
	Refreshed
	caller  account.Caller
	askedAt time.Time
	// comparable says of each commit that was tried whether it can be compared with a head. One that is gone cannot.
	comparable map[span]bool
	works      int
}

type span struct{ since, head source.ObjectID }

var errQuotaLow = errors.New("the account's quota is to be left alone")

func (r *refresh) run(ctx context.Context, push source.Push) error {
	plans, err := r.Store.WatchedPlans(ctx, r.caller.Account, push.Repository)
	plans = slices.DeleteFunc(plans, func(p Watched) bool {
		return p.Base.IsDefault() && !push.IsToDefault || p.Base.IsLasting() && !p.Status.IsOpen()
	})
	if err != nil || len(plans) == 0 {
		return err
	}
	r.Left, r.comparable = len(plans), map[span]bool{}
	h, err := r.Plans.Open(ctx, r.caller, plans[0].ID, plan.Reading)
	if err != nil {
		return err
	}
	_, err = source.Read(ctx, h.Repo(), func(ctx context.Context, access source.Access) (_ struct{}, err error) {
		return struct{}{}, r.refreshAll(ctx, access, plans)
	})
	if errors.Is(err, errQuotaLow) {
		return nil
	}
	return err
}

func (r *refresh) refreshAll(ctx context.Context, access source.Access, plans []Watched) (err error) {
	if err := r.spend(ctx, access); err != nil {
		return err
	}
	r.askedAt = time.Now()
	byDefault, err := r.GitHub.Head(ctx, access.Credential, access.Repository)
	if err != nil {
		return err
	}
	var affected []Watched
	heads, unaffected := map[plan.ID]source.Head{}, map[source.ObjectID][]Watched{}
	for _, p := range plans {
		var isAffected bool
		if heads[p.ID], isAffected, err = r.look(ctx, access, byDefault, p); err != nil {
			break
		}
		if head := heads[p.ID].Commit; isAffected {
			affected = append(affected, p)
		} else if head != "" {
			unaffected[head] = append(unaffected[head], p)
		}
	}
	for head, some := range unaffected {
		if err := r.Store.MarkUnaffected(ctx, r.caller.Account, some, head, r.askedAt); err != nil {
			return err
		}
		r.Unaffected, r.Left = r.Unaffected+len(some), r.Left-len(some)
	}
	for i := 0; i < len(affected) && err == nil; i++ {
		err = r.compare(ctx, access, affected[i].ID, heads[affected[i].ID])
	}
	return err
}

// look returns where a plan's base stands, and whether its freshness may be different there. A base that GitHub will not tell of has
// the zero head, and holds up no other plan.
func (r *refresh) look(ctx context.Context, access source.Access, byDefault source.Head, p Watched) (source.Head, bool, error) {
	if !p.Base.IsDefault() {
		if err := r.spend(ctx, access); err != nil {
			return source.Head{}, false, err
		}
	}
	head, err := r.Plans.Bases.Follow(ctx, access, byDefault, p.Started())
	switch {
	case isPassing(err):
		return source.Head{}, false, err
	case err != nil:
		return source.Head{}, false, nil //nolint:nilerr // opening the plan gives the reason
	case head.Ended != p.Freshness.Ended:
		return head, true, nil
	}
	isAffected, err := r.affects(ctx, access, p, head.Commit)
	return head, isAffected, err
}

// affects reports whether anything that a plan depends on differs at a head. Plans at the same commit share their requests.
func (r *refresh) affects(ctx context.Context, access source.Access, p Watched, head source.ObjectID) (bool, error) {
	if p.IsUnchecked || p.Since == head {
		return p.Since != head, nil
	}
	isComparable, wasTried := r.comparable[span{p.Since, head}]
	if wasTried && !isComparable {
		return true, nil
	}
	if !wasTried {
		if err := r.spend(ctx, access); err != nil {
			return false, err
		}
	}
	differs, err := r.History.DiffersAt(ctx, access.At(head), p.Since, p.Paths)
	if isPassing(err) {
		return false, err
	}
	r.comparable[span{p.Since, head}] = err == nil
	return differs || err != nil, nil
}

func (r *refresh) compare(ctx context.Context, access source.Access, id plan.ID, head source.Head) error {
	if err := r.spend(ctx, access); err != nil {
		return err
	}
	h, err := r.Plans.Open(ctx, r.caller, id, plan.Reading)
	var d Drift
	if err == nil {
		d, err = r.Compare(ctx, h, head, nil)
	}
	if err == nil {
		err = r.keep(ctx, h, d.comparison(r.askedAt))
	}
	if err == nil {
		r.Compared, r.Left = r.Compared+1, r.Left-1
	}
	if !isPassing(err) { // one plan that cannot be compared does not hold up the others
		return nil
	}
	return err
}

// spend comes before work that may cost requests, and reports errQuotaLow if it must not be done.
func (r *refresh) spend(ctx context.Context, access source.Access) error {
	r.works++
	if r.works%worksPerQuotaAsk != 1 {
		return nil
	}
	left, err := r.GitHub.QuotaLeft(ctx, access.Credential)
	if err == nil && left < quotaLeftAlone {
		return errQuotaLow
	}
	return err
}
