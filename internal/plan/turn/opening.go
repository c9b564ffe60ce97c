package turn

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/chat"
	"github.com/groundplan/groundplan/internal/plan/tool"
	"github.com/groundplan/groundplan/internal/repo/issue"
	"github.com/groundplan/groundplan/internal/repo/source"
)

const (
	// briefingPatience is how long a first turn waits for the snapshot.
	briefingPatience = 3 * time.Second
	maxNamedIssues   = 3
)

// resume loads the conversation, and opens the turn in it unless an earlier worker did.
func (r *run) resume(ctx context.Context) (err error) {
	if r.entries, err = r.Store.Conversation(ctx, r.lease.Ref.Ref, maxEntries); err != nil {
		return err
	}
	if err := r.hidePrivateTurns(ctx); err != nil {
		return err
	}
	r.window, r.credited = r.last().Window, r.last().Credited
	opening := slices.IndexFunc(r.entries, func(entry Entry) bool { return entry.Turn == r.lease.Turn })
	if opening < 0 {
		r.keepWithinLoaded()
		entry := Entry{Opens: true, Message: chat.Message{Role: chat.User, Text: r.turn.Message}, Seen: r.plan.Revision}
		if r.plan.IsShared {
			entry.Message.Text = fmt.Sprintf("From @%s, the plan's %s:\n%s", r.plan.Caller().Actor.For.Login, r.plan.Role, r.turn.Message)
		}
		if err := cmp.Or(r.attachDocument(ctx, &entry), r.attachComments(ctx, &entry)); err != nil {
			return err
		}
		if !slices.ContainsFunc(r.entries, func(earlier Entry) bool { return !r.isHidden(earlier) }) {
			entry.Briefing, entry.Serves = r.briefing(ctx)
		}
		entry.Briefing += r.namedIssues(ctx)
		return r.write(ctx, Write{Entry: &entry, Events: []plan.Event{plan.NewEvent(plan.TurnStarted, turnData{Turn: r.lease.Turn})}})
	}
	for _, entry := range r.entries[opening:] {
		if entry.Message.Role == chat.Assistant {
			r.steps++
		}
	}
	if len(r.last().Message.Calls) > 0 {
		return nil
	}
	return r.write(ctx, Write{Events: []plan.Event{r.resetEvent()}})
}

// attachDocument gives a turn's opening a copy of the revision that it found, unless the window has one.
func (r *run) attachDocument(ctx context.Context, opening *Entry) error {
	if opening.Seen == 0 || r.newestDocument().Seen == opening.Seen {
		return nil
	}
	revision, err := r.plan.RevisionAt(ctx, opening.Seen)
	opening.Document = describeDocument(revision.Number, revision.Document)
	return err
}

// noOpenComments follows a copy of comments that have all been settled since, which the model would otherwise take for open.
const noOpenComments = "None is open now."

// attachComments gives a turn's opening the open comments, unless the window's last copy of them is the same.
func (r *run) attachComments(ctx context.Context, opening *Entry) (err error) {
	opening.Comments, err = r.Reviews.OpenComments(ctx, r.plan, r.budget().Chars)
	for _, earlier := range slices.Backward(r.entries) {
		if earlier.Comments != "" && earlier.Seq >= max(r.window.First, r.window.Output) && !r.isHidden(earlier) {
			opening.Comments = cmp.Or(opening.Comments, noOpenComments)
			if earlier.Comments == opening.Comments {
				opening.Comments = ""
			}
			break
		}
	}
	return err
}

// briefing is a first look at the repository: its overview or, if that takes too long, its root and
// its instructions for agents.
func (r *run) briefing(ctx context.Context) (text string, serves []source.Excerpt) {
	read := func(ctx context.Context, name string, arguments []byte) (string, bool) {
		result, err := r.Tools.Run(ctx, r.caller, tool.Request{
			Plan: r.plan.ID, Tool: name, Arguments: arguments, Budget: r.budget(), Undelivered: true,
		})
		if err != nil {
			return "", false
		}
		serves = append(serves, result.Outcome().Served...)
		return result.Text(), result.Outcome().Reason == ""
	}
	brief, cancel := context.WithTimeout(ctx, briefingPatience)
	defer cancel()
	if overview, ok := read(brief, "get_overview", nil); ok {
		r.allowed = true
		return overview, serves
	}
	text, ok := read(ctx, "get_file_contents", tool.Arguments(tool.FileArguments{}))
	for _, name := range []string{"AGENTS.md", "CLAUDE.md"} {
		if ok && strings.Contains(text, "\n"+name+"\t") {
			instructions, _ := read(ctx, "get_file_contents", []byte(`{"path": "`+name+`", "endLine": 200}`))
			text += instructions
		}
	}
	r.allowed = ok
	return text, serves
}

// namedIssues reads the issues that the turn's message names. They join the briefing, and so are withheld as source is.
func (r *run) namedIssues(ctx context.Context) string {
	numbers, others := issue.NumbersIn(r.turn.Message, r.plan.Site().Host, r.plan.Repository.String(), maxNamedIssues)
	var text strings.Builder
	budget := r.budget()
	budget.Chars /= max(1, len(numbers))
	for _, number := range numbers {
		arguments := tool.Arguments(tool.IssueArguments{Number: number})
		result := r.call(ctx, r.caller, tool.Request{
			Plan: r.plan.ID, Tool: tool.GetIssue, Arguments: arguments, Budget: budget, Undelivered: true,
		})
		r.allowed = result.Outcome().Reason == ""
		fmt.Fprintf(&text, "\nThe message names #%d. %s answers:\n%s", number, tool.GetIssue, result.Text())
	}
	if others {
		fmt.Fprintf(&text, "\nThe message names issues that were not read: only %d, of the plan's repository, can be.\n", maxNamedIssues)
	}
	return text.String()
}
