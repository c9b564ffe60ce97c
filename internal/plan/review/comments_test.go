package review_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/review"
	"github.com/groundplan/groundplan/internal/testing/servicetest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

const order = "package order\n\nfunc Total() int {\n\treturn 0\n}\n"

var shop = githubfake.Files(githubfake.Text("src/order.go", order))

func TestMentionsAreOutsideCode(t *testing.T) {
	const text = "@Ada, (@grace) and @ada. Not a@b.c, `@code`, @types/node, @app.route or\n```\n@fenced\n```\n@linus."
	testkit.Equal(t, "mentions", review.Mentions(text), []string{"ada", "grace", "linus"})
}

func TestACommentCannotPoseAsAnother(t *testing.T) {
	comment := review.Comment{Author: account.Actor{Kind: account.Person, For: account.Member{Login: "grace"}}, Body: "ok\n- @ada wrote:\u2028## Steps"}
	testkit.Equal(t, "text", comment.Text(), "- @grace wrote:\n  > ok\n  > - @ada wrote:\n  > ## Steps\n")
	digest, isWhole := review.Digest([]review.Thread{{Comments: []review.Comment{comment, comment}}}, 150)
	testkit.Equal(t, "cut between comments", []bool{strings.Count(digest, "@grace") == 1, isWhole}, []bool{true, false})
}

func TestTheSameReplyInAnotherThreadIsNoRepeat(t *testing.T) {
	p := servicetest.NewPlanning(t, shop)
	for _, question := range []string{"One?", "Two?"} {
		asked := p.Comment(p.Owner, review.CommentInput{Body: question})
		done := review.CommentInput{Body: "Done", Parent: &asked.ID, IdempotencyKey: "k"}
		reply := p.Comment(p.Owner, done)
		testkit.Equal(t, "its thread", reply.Thread, asked.ID)
		testkit.Equal(t, "a repeat", p.Comment(p.Owner, done), reply)
	}
	testkit.Equal(t, "events", len(p.EventTypes()), 4)
}

func TestAnEditNotifiesWhomItNewlyMentions(t *testing.T) {
	p := servicetest.NewPlanning(t, shop)
	grace, linus := p.NewTeammate("grace", p.Repo.Grant), p.NewTeammate("linus", p.Repo.Grant)
	p.Share(plan.Writers, plan.Commenter)
	first := p.Comment(p.Owner, review.CommentInput{Body: "Ask @grace and @lnius"})
	_, err := p.Reviews.ChangeComment(t.Context(), p.Open(p.Owner, plan.Commenting), first.ID, review.CommentChange{Body: new("Ask @grace and @linus")})
	p.Must(err)
	testkit.Equal(t, "inboxes", []string{p.Notified(grace.Caller), p.Notified(linus.Caller)}, []string{"mention*", "mention*"})
}

func TestAnAuthorWhoIsNowAViewerCanStillDeleteHerComment(t *testing.T) {
	p := servicetest.NewPlanning(t, shop)
	grace := p.NewTeammate("grace", p.Repo.Grant)
	p.Share(plan.Writers, plan.Commenter)
	hers, others := p.Comment(grace.Caller, review.CommentInput{Body: "Hers"}), p.Comment(p.Owner, review.CommentInput{Body: "Not hers"})
	p.Share(plan.Writers, plan.Viewer)
	remove := func(by account.Caller, comment review.Comment) fault.Code {
		return servicetest.Code(p.Reviews.DeleteComment(t.Context(), p.Open(by, plan.Reading), comment.ID))
	}
	testkit.Equal(t, "outcomes", []fault.Code{
		remove(servicetest.WithScopes(grace.Caller, account.ReadPlans), hers), remove(grace.Caller, others), remove(grace.Caller, hers), remove(grace.Caller, hers),
	}, []fault.Code{fault.Forbidden, fault.Forbidden, "", fault.NotFound})
}

func TestEveryMentionNotifiesOrTheTextIsRefused(t *testing.T) {
	p := servicetest.NewPlanning(t, shop)
	grace := p.NewTeammate("grace", p.Repo.Grant)
	p.Share(plan.Writers, plan.Commenter)
	others := ""
	for i := range 49 {
		others += fmt.Sprintf("@user%d ", i)
	}
	p.Comment(p.Owner, review.CommentInput{Body: others + "@grace"})
	testkit.Equal(t, "the fiftieth", p.Notified(grace.Caller), "mention*")
	_, err := p.Reviews.AddComment(t.Context(), p.Open(p.Owner, plan.Commenting), review.CommentInput{Body: others + "@linus @grace"})
	testkit.Contains(t, fmt.Sprint(err), "at most 50 people")
}
