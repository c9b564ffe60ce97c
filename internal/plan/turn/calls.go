package turn

import (
	"cmp"
	"context"
	"fmt"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/base/task"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/chat"
	"github.com/groundplan/groundplan/internal/plan/tool"
	"github.com/groundplan/groundplan/internal/repo/source"
)

const (
	readsAtOnce     = 8
	maxCallsPerStep = 32
)

// budget keeps one result to a part of the model's context.
func (r *run) budget() source.Budget {
	return source.Budget{Chars: min(max(r.contextRoom/8, 2000), source.MaxWindowChars), PerLine: 6, ElideBase64: true}
}

// callTools runs the calls of a step: neighbouring reads side by side, and each write alone and in order.
func (r *run) callTools(ctx context.Context, step Entry) error {
	calls := step.Message.Calls
	results := make([]tool.Result, len(calls))
	base := step.Seen
	var reads task.Group
	reads.SetLimit(readsAtOnce)
	for i, call := range calls {
		request := tool.Request{Plan: r.plan.ID, Tool: call.Name, Arguments: []byte(call.Arguments), Budget: r.budget(), Undelivered: true}
		switch {
		case i >= maxCallsPerStep:
			results[i] = tool.Decline(call.Name, "One step may make %d calls. Make this one in the next.", maxCallsPerStep)
		case step.Stop == chat.CutOff && i == len(calls)-1:
			results[i] = tool.Decline(call.Name,
				"The call was cut off by the limit on output. Save a shorter document, and add to it with edit_plan.")
		case !tool.Writes(call.Name):
			reads.Go(func() error {
				results[i] = r.call(ctx, r.caller, request)
				return nil
			})
		default:
			if err := reads.Wait(); err != nil {
				return err
			}
			writer := r.caller
			writer.Fence = &account.Fence{Turn: r.lease.Turn, Epoch: r.lease.Epoch, Origin: fmt.Sprintf("%d/%d", step.Seq, i)}
			request.BaseRevision = &base
			results[i] = r.call(ctx, writer, request)
			if results[i].Outcome().Reason == source.StoreUnavailable {
				return fmt.Errorf("a save of turn %s has no known outcome", r.lease.Turn) // redoing the step settles it
			}
			base = max(base, results[i].Outcome().Revision)
		}
	}
	if err := cmp.Or(reads.Wait(), ctx.Err()); err != nil {
		return err
	}

	write := Write{Entry: &Entry{Message: chat.Message{Role: chat.User}, Seen: base}}
	for i, result := range results {
		outcome, text := result.Outcome(), result.Text()
		if outcome.Reason == tool.Conflict && tool.Saves(calls[i].Name) && write.Entry.Seen == base {
			current, err := r.plan.Get(ctx)
			if err != nil {
				return err
			}
			text += "Someone else has saved the plan. Keep their change.\n" + describeDocument(current.Revision, current.Document)
			write.Entry.Seen = current.Revision
		}
		hasSource := !tool.Writes(calls[i].Name) && outcome.Reason == "" || outcome.QuotesSource
		r.allowed = r.allowed || hasSource && outcome.Commit != "" || outcome.QuotesSource
		write.Entry.Message.Results = append(write.Entry.Message.Results, chat.Result{
			CallID: calls[i].ID, Text: text, IsError: outcome.Reason != "",
		})
		write.Entry.HasSource = append(write.Entry.HasSource, hasSource)
		write.Entry.Serves = append(write.Entry.Serves, outcome.Served...)
		write.UsedCheckout = write.UsedCheckout || tool.ReadsCheckout(calls[i].Name) && outcome.Reason != source.InvalidArguments
		shown := ShownCall{
			Call: calls[i].ID, Tool: calls[i].Name, Status: outcome.Status, Reason: string(outcome.Reason), Unread: outcome.Unread, Revision: outcome.Revision,
		}
		write.Shown.Finished = append(write.Shown.Finished, shown)
		write.Events = append(write.Events, plan.NewEvent(plan.ToolFinished, callData{r.lease.Turn, r.steps, shown}))
	}
	for _, result := range results { // a refusal by GitHub outweighs an earlier yes
		if reason := result.Outcome().Reason; reason == source.AccessDenied ||
			reason == source.RepositoryUnavailable || reason == source.NotConnected {
			r.allowed = false
		}
	}
	return r.write(ctx, write)
}

func (r *run) call(ctx context.Context, caller account.Caller, request tool.Request) tool.Result {
	result, err := r.Tools.Run(ctx, caller, request)
	if err != nil { // if the plan, the lease or the starter's role is lost, the next write or step says so
		return tool.Decline(request.Tool, "No tool named %q is offered. Use one of those that you were given.",
			source.Printable(request.Tool, 100))
	}
	return result
}
