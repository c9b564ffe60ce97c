package turn

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/base/task"
	"github.com/groundplan/groundplan/internal/base/telemetry"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/repo/source"
)

const (
	// maxClaims ends a turn that keeps taking its replica down.
	maxClaims = 12
	// maxEntries is how much of a conversation is loaded. No context holds more.
	maxEntries = 600
)

// run is one worker's stretch of a turn.
type run struct {
	*Service
	lease  Lease
	turn   Turn
	caller account.Caller
	plan   *plan.Handle // as the last step found it
	// hidden are the earlier turns that the model is not sent, because colleagues would see what it says of them.
	// Unless hidesOwners is set, they are only those of former owners.
	hidden      []uuid.UUID
	hidesOwners bool

	entries     []Entry
	steps       int
	tokens      int
	tokensToday int64
	window      Window
	credited    int
	// withheld is what stood in for source in the last request, if anything did.
	withheld    string
	contextRoom int // characters
	failedFor   Reason
	// allowed is set while GitHub's yes to a read is newer than the last request to the model.
	allowed bool
}

// failure ends a turn as failed.
type failure Reason

func (f failure) Error() string { return string(f) }

// Work runs a queued turn until it ends, its lease is lost, or ctx ends. In the last case, and when the
// database fails, the turn is left for another worker.
func (s *Service) Work(ctx context.Context, job Job) {
	caller := account.Caller{
		Account: job.Account, Actor: account.Actor{Kind: account.Model, Name: s.Model.Name()},
		Scopes: []account.Scope{account.ReadPlans, account.WritePlans}, Plans: []plan.ID{job.Plan}, InTurn: true,
	}
	h, err := s.Plans.Open(ctx, caller, job.Plan, plan.Conversing)
	if isAccessLost(err) { // or it would stay queued, and keep the plan from having another
		s.abandon(ctx, job)
	}
	if err != nil {
		return
	}
	onPlan, _ := h.For(plan.Conversing) // which it was opened for
	ref := Ref{onPlan, job.Turn}
	lease, claimed, err := s.Store.ClaimTurn(ctx, ref, s.Limits.Lease)
	if err != nil {
		return
	}
	s.working.Add(1)
	defer s.working.Add(-1)
	ctx, op := telemetry.Start(ctx, telemetry.Turn, "work")
	r := &run{
		Service: s, lease: lease, turn: claimed, caller: caller, plan: h,
		tokens: claimed.Usage.Total(), contextRoom: s.Limits.ContextTokens * charsPerToken,
	}
	held, release := context.WithCancel(ctx)
	renewing := task.Start(func() error {
		defer release()
		r.keepLease(held)
		return nil
	})
	timed, cancel := context.WithDeadlineCause(held, claimed.StartedAt.Add(s.Limits.Time), failure(TimeLimit))
	defer cancel()
	err = task.Do(func() error { return r.converse(timed) })
	if err != nil && timed.Err() != nil {
		err = context.Cause(timed)
	}
	release()
	if caught, panicked := errors.AsType[*task.PanicError](errors.Join(err, <-renewing)); panicked {
		s.Log.ErrorContext(ctx, "turn panicked", "turn", ref.Turn, "error", caught)
		err = failure(Interrupted) // another worker would only panic again
	}

	stopping := ctx.Err() != nil
	ctx = context.WithoutCancel(ctx)
	if reason, failed := errors.AsType[failure](err); failed {
		err = r.write(ctx, Write{End: Failed, Reason: Reason(reason)})
	}
	switch {
	case err == nil:
		op.End(cmp.Or(string(r.failedFor), string(Completed)), r.failedFor != "")
	case errors.Is(err, plan.ErrFenced) || fault.Is(err, fault.NotFound) || !stopping && errors.Is(err, context.Canceled):
		op.End("lease-lost", false)
	case stopping:
		if s.Store.RenewLease(ctx, lease, 0) == nil {
			_ = s.Store.RequeueTurns(ctx, s.Limits.Lease) // otherwise the next replica to look does it
		}
		op.End("handed-on", false)
	default:
		s.Log.ErrorContext(ctx, "turn interrupted", "turn", ref.Turn, "error", err)
		op.End("store-unavailable", true)
	}
}

// abandon ends the turn of someone who may no longer run it. If that fails, the turn is queued again.
func (s *Service) abandon(ctx context.Context, job Job) {
	if h, err := s.Plans.Open(ctx, account.System(job.Owner), job.Plan, plan.Reading); err == nil {
		_, _ = h.Upkeep(ctx, s.stopping(job.Turn, Failed, AccessLost))
	}
}

// keepLease renews the lease until ctx ends or it is lost. The plan's events prompt it too, so that a
// cancellation stops the model at once.
func (r *run) keepLease(ctx context.Context) {
	const atMostEvery = 250 * time.Millisecond
	changed, stop := r.Plans.Listener.Listen(r.lease.Plan())
	defer stop()
	for tick := time.Tick(r.Limits.Lease / 5); ; {
		select {
		case <-tick:
		case <-changed:
			_ = task.Sleep(ctx, atMostEvery)
		case <-ctx.Done():
		}
		if ctx.Err() != nil || errors.Is(r.Store.RenewLease(ctx, r.lease, r.Limits.Lease), plan.ErrFenced) {
			return
		}
	}
}

// write stores a Write, and adds its entry to the conversation.
func (r *run) write(ctx context.Context, write Write) error {
	news := plan.Tell(write.Events...)
	if write.End != "" {
		// The end takes the lease with it. keepLease may notice that before the commit is answered, which must not make it a failure.
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), r.Limits.Lease)
		defer cancel()
		r.failedFor = write.Reason
		notices := plan.Notices{Subject: &r.lease.Turn}
		notices.Add(plan.NoticeOfTurnEnd, account.Member{Account: r.caller.Account})
		news = plan.Tell(append(write.Events, endedEvent(r.lease.Turn, write.End, write.Reason))...).AndNotify(notices)
	}
	if write.Entry != nil {
		write.Entry.Turn, write.Entry.Seq, write.Entry.Window = r.lease.Turn, r.last().Seq+1, r.window
		write.Entry.Credited = r.credited
	}
	_, err := r.plan.Change(ctx, plan.Conversing, func(ctx context.Context, tx *plan.Tx) (*plan.News, error) {
		return news, r.Store.WriteTurn(ctx, tx, r.lease, write)
	})
	if err == nil && write.Entry != nil {
		r.entries = append(r.entries, *write.Entry)
	}
	return err
}

func (r *run) last() Entry {
	if len(r.entries) == 0 {
		return Entry{}
	}
	return r.entries[len(r.entries)-1]
}

// converse goes on from the last stored entry to the turn's end.
func (r *run) converse(ctx context.Context) error {
	if r.lease.Epoch > maxClaims {
		return failure(Interrupted)
	}
	if err := r.resume(ctx); err != nil {
		return err
	}
	for {
		if last := r.last(); len(last.Message.Calls) > 0 {
			if err := r.callTools(ctx, last); err != nil {
				return err
			}
		}
		if r.steps >= r.Limits.Steps {
			return failure(StepLimit)
		}
		if err := r.checkTokens(); err != nil {
			return err
		}
		if err := r.reopen(ctx); err != nil {
			return err
		}
		if ended, err := r.step(ctx); ended || err != nil {
			return err
		}
	}
}

// reopen decides anew, before each step, whether the starter may go on and what the plan's colleagues may be shown. While
// GitHub is down the last decision stands, since each tool and each reader of the answer asks for itself.
func (r *run) reopen(ctx context.Context) error {
	isActive, err := r.Accounts.IsActive(ctx, r.caller.Account)
	if err != nil {
		return err
	}
	if !isActive {
		return failure(AccessLost)
	}
	h, err := r.Plans.Open(ctx, r.caller, r.lease.Plan(), plan.Conversing)
	switch {
	case isAccessLost(err):
		return failure(AccessLost)
	case source.FromGitHub(err):
		return nil
	case err != nil:
		return err
	}
	r.plan = h
	return r.hidePrivateTurns(ctx)
}

func (r *run) hidePrivateTurns(ctx context.Context) error {
	if r.hidden != nil && (r.hidesOwners || !r.plan.IsShared) {
		return nil
	}
	r.hidesOwners = r.plan.IsShared
	private, err := r.Store.TurnsThatUsedCheckout(ctx, r.lease.Ref.Ref, r.hidesOwners)
	r.hidden = append([]uuid.UUID{}, slices.DeleteFunc(private, func(turn uuid.UUID) bool { return turn == r.lease.Turn })...)
	return err
}

func (r *run) isHidden(entry Entry) bool { return slices.Contains(r.hidden, entry.Turn) }

func isAccessLost(err error) bool {
	return fault.Is(err, fault.NotFound) || fault.Is(err, fault.Forbidden)
}
