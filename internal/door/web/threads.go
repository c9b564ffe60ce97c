package web

import (
	"cmp"
	"html/template"
	"net/http"
	"slices"

	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/review"
)

// resolvedShown is how many resolved threads a page has, the latest, until all are asked for.
const resolvedShown = 50

type threadsView struct {
	// Threads are all the open ones in the order of their passages, and then resolved ones.
	Threads []threadView
	// Open counts the first, and Left the resolved ones that are not shown.
	Open, Left int
}

type threadView struct {
	review.Thread
	Shown []commentView
}

type commentView struct {
	review.Comment
	HTML               template.HTML
	CanEdit, CanDelete bool
}

// threads takes all of a plan's, oldest first.
func (v visit) threads(threads []review.Thread) (view threadsView) {
	var open, resolved []review.Thread
	for _, thread := range threads {
		if thread.Resolved {
			resolved = append(resolved, thread)
		} else {
			open = append(open, thread)
		}
	}
	if view.Open = len(open); !v.r.Form.Has("all-threads") {
		view.Left = max(0, len(resolved)-resolvedShown)
	}
	slices.SortStableFunc(open, func(a, b review.Thread) int { return cmp.Compare(a.At.Start, b.At.Start) })
	for _, thread := range slices.Concat(open, resolved[view.Left:]) {
		shown := threadView{Thread: thread}
		for _, comment := range thread.Comments {
			isOwn := comment.Author.For.Account == v.caller.Account
			shown.Shown = append(shown.Shown, commentView{
				Comment: comment, HTML: v.remark(comment.Body),
				CanEdit: isOwn && v.plan.May(plan.Commenting), CanDelete: isOwn || v.plan.Role == plan.Owner,
			})
		}
		view.Threads = append(view.Threads, shown)
	}
	return view
}

// discuss acts on the forms of the review bar and of the threads.
func discuss(v visit) (err error) {
	ctx, id := v.r.Context(), parseID(v.text("comment"))
	// With its own key, a reply is the same one whether it is sent again by Reply or by Resolve.
	reply := review.CommentInput{Body: v.text("body"), Parent: &id, IdempotencyKey: v.text(keyField)}
	addressed := review.Mentions(v.text("body"))
	switch v.text("do") {
	case "comment":
		_, err = v.Reviews.AddComment(ctx, v.plan, review.CommentInput{
			Body: v.text("body"), Quote: v.text("quote"), Before: v.text("before"), Revision: v.number("revision"),
		})
	case "reply":
		_, err = v.Reviews.AddComment(ctx, v.plan, reply)
	case "resolve", "reopen":
		resolved := v.text("do") == "resolve"
		if v.text("body") != "" { // what was typed into the same form is a last reply
			_, err = v.Reviews.AddComment(ctx, v.plan, reply)
		}
		if err == nil {
			_, err = v.Reviews.ChangeComment(ctx, v.plan, id, review.CommentChange{Resolved: &resolved})
		}
	case "edit":
		_, err = v.Reviews.ChangeComment(ctx, v.plan, id, review.CommentChange{Body: new(v.text("body"))})
	case "remove":
		err, addressed = okIfGone(v.Reviews.DeleteComment(ctx, v.plan, id)), nil
	case "approve", "request-changes":
		_, err = v.Reviews.Submit(ctx, v.plan, review.Input{Verdict: plan.Verdict(v.text("do")), Revision: v.number("revision"), Body: v.text("body")})
	case "dismiss":
		_, err = v.Reviews.Dismiss(ctx, v.plan, parseID(v.text("review")))
	case "ask-again":
		addressed = []string{v.text("login")}
		_, err = v.plan.RequestReview(ctx, addressed)
	default:
		addressed = nil
	}
	if err != nil {
		return err
	}
	return v.backToPlan(addressed)
}

// backToPlan answers a form that was taken. If some of those whom it addressed cannot open the plan, it says so on the way.
func (v visit) backToPlan(addressed []string) error {
	if warnings := v.plan.WarnOfOutsiders(v.r.Context(), addressed); len(warnings) > 0 {
		return render(v, http.StatusOK, "warned", warnings)
	}
	return v.goTo("/plans/%s", v.plan.ID)
}
