package web

import (
	"html/template"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/review"
)

// reviewView is the review bar, and the reviews beside the plan.
type reviewView struct {
	plan.State
	Revision  int
	Reviewers []reviewerView
	// Awaited are the logins of those whose review is still to come.
	Awaited []string
	Reviews []givenReview // newest first
	// Weight is what the visitor's review would weigh. It is "" if they cannot give one.
	Weight plan.Weight
	// Since is an earlier revision that the visitor last reviewed or, unless Reviewed is set, saw. It is 0 if there is none.
	Since    int
	Reviewed bool
	Shares   plan.Shares
}

// reviewerView is a colleague's last word on the plan.
type reviewerView struct {
	plan.Decision
	// Stands says that it is of the present text, and was not dismissed.
	Stands                  bool
	CanAskAgain, CanDismiss bool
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
	if v.plan.May(plan.Reviewing) && p.Revision > 0 && p.Status != plan.StatusArchived {
		if view.Weight, err = v.Reviews.Weight(ctx, v.plan, p.Revision); err != nil {
			return view, err
		}
	}
	lastWords, err := v.Reviews.LastWords(ctx, v.plan)
	if err != nil {
		return view, err
	}
	view.Reviewers = v.reviewers(p, lastWords, view.Shares)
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
	if view.Since >= p.Revision {
		view.Since = 0
	}
	return view, err
}

// reviewers returns the reviews that stand, and those that have ended and whose authors can be asked again.
func (v visit) reviewers(p plan.Plan, lastWords []plan.Decision, shares plan.Shares) (reviewers []reviewerView) {
	for _, last := range lastWords {
		named := slices.IndexFunc(shares.People, func(person plan.Person) bool { return person.GitHubID == last.Author.GitHubID })
		mayHavePlan := named >= 0 || shares.Audience != plan.Private
		reviewer := reviewerView{Decision: last, Stands: last.StandsAt(p.ContentRevision)}
		approves := reviewer.Stands && last.Verdict == plan.Approve
		isAsked := named >= 0 && shares.People[named].Asked
		reviewer.CanAskAgain = v.plan.May(plan.Sharing) && p.Status != plan.StatusArchived && mayHavePlan && !approves && !isAsked
		reviewer.CanDismiss = v.plan.May(plan.Dismissing) && reviewer.Stands && !approves
		if last.Weight == plan.Counts && (reviewer.Stands || reviewer.CanAskAgain) {
			reviewers = append(reviewers, reviewer)
		}
	}
	return reviewers
}
