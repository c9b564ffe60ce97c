package web

import (
	"cmp"
	"html/template"
	"net/http"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/inbox"
	"github.com/groundplan/groundplan/internal/plan/review"
)

// reviewView is the review bar, and the reviews beside the plan.
type reviewView struct {
	plan.State
	Revision int
	// Standing are the reviews that decide the status, and Awaited the logins of those whose review is still to come.
	Standing []plan.Decision
	Awaited  []string
	Reviews  []givenReview // newest first
	// Weight is what the visitor's review would weigh. It is "" if they cannot give one.
	Weight plan.Weight
	// Since is an earlier revision that the visitor last reviewed or, unless Reviewed is set, saw. It is 0 if there is none.
	Since    int
	Reviewed bool
	Shares   plan.Shares
}

type givenReview struct {
	review.Review
	HTML template.HTML
}

func (v visit) review(p plan.Plan) (view reviewView, err error) {
	ctx := v.r.Context()
	view = reviewView{State: p.State, Revision: p.Revision}
	if view.Shares, err = v.plan.Shares(ctx); err != nil {
		return view, err
	}
	for _, person := range view.Shares.People {
		if person.Asked && strings.EqualFold(person.Login, v.plan.Caller().Actor.For.Login) {
			view.Awaited = slices.Insert(view.Awaited, 0, "you")
		} else if person.Asked {
			view.Awaited = append(view.Awaited, person.Login)
		}
	}
	if view.Standing, err = v.Reviews.Standing(ctx, v.plan, p.Summary); err != nil {
		return view, err
	}
	if v.plan.May(plan.Reviewing) && p.Revision > 0 {
		if view.Weight, err = v.Reviews.Weight(ctx, v.plan, p.Revision); err != nil {
			return view, err
		}
	}
	reviews, _, err := v.Reviews.List(ctx, v.plan, "")
	if err != nil {
		return view, err
	}
	for _, given := range reviews {
		view.Reviews = append(view.Reviews, givenReview{given, v.remark(given.Body)})
	}
	if at := slices.IndexFunc(reviews, func(r review.Review) bool { return r.Author.Account == v.caller.Account }); at >= 0 {
		view.Since, view.Reviewed = reviews[at].Revision, true
	} else {
		view.Since, err = v.Inbox.LastSeen(ctx, v.plan)
	}
	if view.Since >= p.ContentRevision {
		view.Since = 0
	}
	return view, err
}

type threadsView struct {
	// Threads are the open ones in the order of their passages, and then the resolved ones.
	Threads []threadView
	Open    int
	Next    string
}

type threadView struct {
	review.Thread
	Shown []commentView
}

type commentView struct {
	review.Comment
	HTML  template.HTML
	IsOwn bool
}

func (v visit) threads(threads []review.Thread, next string) threadsView {
	view := threadsView{Next: next}
	for _, thread := range threads {
		shown := threadView{Thread: thread}
		for _, comment := range thread.Comments {
			shown.Shown = append(shown.Shown, commentView{comment, v.remark(comment.Body), comment.Author.For.Account == v.caller.Account})
		}
		if view.Threads = append(view.Threads, shown); !thread.Resolved {
			view.Open++
		}
	}
	rank := map[bool]int{true: 1}
	slices.SortStableFunc(view.Threads, func(a, b threadView) int { return cmp.Or(rank[a.Resolved]-rank[b.Resolved], a.At.Start-b.At.Start) })
	return view
}

// discuss acts on the forms of the review bar and of the threads.
func discuss(v visit) (err error) {
	ctx, id := v.r.Context(), parseID(v.text("comment"))
	// With its own key, a reply is the same one whether it is sent again by Reply or by Resolve.
	reply := review.CommentInput{Body: v.text("body"), Parent: &id, IdempotencyKey: v.text(keyField)}
	switch v.text("do") {
	case "comment":
		_, err = v.Reviews.AddComment(ctx, v.plan, review.CommentInput{Body: v.text("body"), Quote: v.text("quote"), Before: v.text("before")})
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
		err = okIfGone(v.Reviews.DeleteComment(ctx, v.plan, id))
	case "approve", "request-changes":
		_, err = v.Reviews.Submit(ctx, v.plan, review.Input{Verdict: plan.Verdict(v.text("do")), Revision: v.number("revision"), Body: v.text("body")})
	}
	if err != nil {
		return err
	}
	return v.goTo("/plans/%s", v.plan.ID)
}

type inboxPage struct {
	inbox.Page
	Paging paging
}

func showInbox(v visit) error {
	page, err := v.Inbox.List(v.r.Context(), v.caller, v.text("cursor"))
	if err != nil {
		return err
	}
	return render(v, http.StatusOK, "inbox", inboxPage{page, v.paging(page.Next)})
}

func markInboxRead(v visit) error {
	if err := v.Inbox.MarkRead(v.r.Context(), v.caller, nil); err != nil {
		return err
	}
	return v.goTo("/inbox")
}
