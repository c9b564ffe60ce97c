package web

import (
	"cmp"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/overlap"
	"github.com/groundplan/groundplan/internal/plan/step"
	"github.com/groundplan/groundplan/internal/plan/tool"
	"github.com/groundplan/groundplan/internal/repo/branch"
	"github.com/groundplan/groundplan/internal/repo/source"
)

type planPage struct {
	Document     documentView
	Review       reviewView
	Threads      threadsView
	Steps        []step.WithPaths
	Progress     plan.Progress
	Successors   []plan.ID
	Conversation conversationView
	HasModel     bool
	// Tab is the id of the panel that is shown first.
	Tab      string
	Overlaps []overlap.Overlap
	// OverlapsUnknown says that they could not be looked for.
	OverlapsUnknown   bool
	OverlapsTruncated bool
	// MCP is where a coding agent connects, and Service where the commands do.
	MCP, Service string
}

// HasUnmarkedChanges reports whether the marks leave out some of what has changed since the visitor's review.
func (page planPage) HasUnmarkedChanges() bool {
	reviewed, marked := page.Review.Since, page.Document.Since
	return page.Review.Reviewed && reviewed > 0 && (marked == 0 || marked > reviewed)
}

// planParts returns all of the plan's page but its conversation.
func (v visit) planParts() (page planPage, err error) {
	ctx := v.r.Context()
	p, err := v.plan.Get(ctx)
	if err != nil {
		return page, err
	}
	if page.Steps, err = v.Steps.List(ctx, v.plan, &p); err != nil {
		return page, err
	}
	threads, err := v.Reviews.AllThreads(ctx, v.plan)
	if err != nil {
		return page, err
	}
	if page.Review, err = v.review(p); err != nil {
		return page, err
	}
	since, earlier, err := v.earlierDocument(p, page.Review.Since)
	if err != nil {
		return page, err
	}
	v.plan.ContentRevision = p.ContentRevision // the plan may have been saved since it was opened
	v.plan.Predecessor = p.Predecessor         // which the frame shows, now that it is known whether the visitor may know of it
	page.Document = v.document(p, marks{threads: threads, steps: page.Steps, earlier: earlier, canEdit: v.plan.May(plan.Writing)})
	page.Threads = v.threads(threads)
	if page.Document.HasChanges || since > 0 && since < p.ContentRevision {
		page.Document.Since = since
	}
	if page.Review.Since >= p.ContentRevision && page.Document.Since == 0 { // at most a box was ticked since
		page.Review.Since = 0
	}
	page.Successors, page.Progress = p.Successors, p.Progress
	page.HasModel, page.MCP, page.Service = v.Turns.Model != nil, v.OAuth.Resource(), v.SignIn.PublicURL
	page.Document.CanReview = page.HasModel && v.plan.May(plan.Conversing) && slices.ContainsFunc(p.Citations, citation.Citation.HasLines)
	page.Document.Promise.CanSend, page.Document.Promise.CanComment = page.HasModel && v.plan.May(plan.Conversing), v.plan.May(plan.Commenting)
	if p.Status.IsOpen() && len(p.Successors) == 0 {
		found, err := overlap.Find(ctx, v.plan, p.Changes)
		page.Overlaps, page.OverlapsTruncated, page.OverlapsUnknown = found.Overlaps, found.Truncated, err != nil
	}
	return page, nil
}

// earlierDocument returns the revision that "since" names, or else the one that the visitor knows, unless that is the present one.
func (v visit) earlierDocument(p plan.Plan, known int) (number int, _ *plan.Document, _ error) {
	if number = known; v.r.Form.Has("since") {
		number = v.number("since")
	}
	if number < 1 || number >= p.Revision {
		return 0, nil, nil
	}
	revision, err := v.plan.RevisionAt(v.r.Context(), number)
	return number, &revision.Document, err
}

func showPlan(v visit) error {
	if err := v.Inbox.NotePageView(v.r.Context(), v.plan); err != nil {
		return err
	}
	conversation, err := v.conversation() // first, so that the page goes on from an event that is older than all it shows
	if err != nil {
		return err
	}
	page, err := v.planParts()
	if err != nil {
		return err
	}
	page.Conversation, page.Tab = conversation, "comments"
	hasNothingToRead := page.Threads.Open == 0 && len(page.Review.Reviews) == 0 && v.text("tab") != "comments"
	if conversation.Paging.Back != "" || page.HasModel && v.plan.May(plan.Conversing) && hasNothingToRead {
		page.Tab = "talk"
	}
	return render(v, http.StatusOK, "plan", page)
}

func documentPart(v visit) error {
	if v.text("since") == "0" { // they have watched the first draft arrive, and later changes are marked from it
		if err := v.Inbox.NotePageView(v.r.Context(), v.plan); err != nil {
			return err
		}
	}
	page, err := v.planParts()
	if err != nil {
		return err
	}
	return renderPart(v, http.StatusOK, "plan", "parts", page)
}

// pulsePart is the id of the plan's last event, for a page that holds no stream.
func pulsePart(v visit) error { return renderPart(v, http.StatusOK, "plan", "pulse", v.plan.LastEvent) }

type freshnessView struct {
	plan.Freshness
	Branch string
	// Ending says how the plan's base has ended, if it has.
	Ending string
	// Problem says why the plan could not be compared.
	Problem string
}

// freshnessPart compares the plan with its branch, which takes too long for the page to wait for.
func freshnessPart(v visit) error {
	drift, err := v.Watch.Drift(v.r.Context(), v.plan, source.Head{})
	view := freshnessView{Freshness: drift.Freshness(), Branch: drift.Head.Branch, Ending: drift.Head.Ended.Sentence(v.plan.Branch, citation.Code)}
	if err != nil {
		v, view.Problem = v.problem(err)
	}
	return renderPart(v, http.StatusOK, "plan", "fresh", view)
}

func changePlan(v visit) (err error) {
	ctx, base := v.r.Context(), v.number("base")
	changed := plan.Plan{Summary: v.plan.Summary}
	switch v.text("do") {
	case "confirm":
		err = v.plan.ToggleConfirmation(ctx, base, v.number("index"))
	case "assume":
		err = v.plan.AddAssumption(ctx, strings.TrimSpace(v.text("assumption")))
	case "unassume":
		err = v.plan.RemoveAssumption(ctx, base, v.number("index"))
	case "correct":
		err = v.plan.Correct(ctx, plan.Correction{Base: base, Text: v.number("text"), Offset: v.number("offset"), To: v.text("to")})
	case "catch-up":
		err = v.Inbox.NoteCaughtUp(ctx, v.plan, base)
	case "review":
		_, err = v.Turns.Start(ctx, v.plan, tool.ReviewTask, v.caller.Origin())
	case "restore":
		changed, err = v.plan.Restore(ctx, &base, v.number("number"))
	case "rename":
		changed, err = v.plan.Rename(ctx, v.text("name"))
	case "step":
		_, _, err = v.Steps.Update(ctx, v.plan, v.text("step"), step.Input{Status: step.Status(v.text("status"))})
	case "archive", "unarchive":
		_, err = v.plan.Archive(ctx, v.text("do") == "archive")
	case "succeed":
		changed, err = v.Successors.Start(ctx, v.plan, v.caller.Origin(), branch.Choice{})
	case "succeed-elsewhere":
		changed, err = v.Successors.Start(ctx, v.plan, v.caller.Origin(), branch.Choice{Branch: cmp.Or(strings.TrimSpace(v.text("branch")), "HEAD")})
	case "delete":
		err = okIfGone(v.plan.Delete(ctx))
	}
	if _, stale := errors.AsType[*plan.StaleError](err); stale {
		return fault.New(fault.Conflict, "The plan has changed since you loaded the page, so this was not done. Go back, reload, and try again.")
	} else if err != nil {
		return err
	}
	if v.r.Form.Has("list") || v.text("do") == "delete" {
		return v.backToList()
	}
	return v.goTo("/plans/%s", changed.ID)
}
