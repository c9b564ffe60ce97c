package inbox_test

import (
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/inbox"
	"github.com/groundplan/groundplan/internal/plan/review"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/testing/servicetest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

var shop = githubfake.Files(githubfake.Text("README.md", "A shop.\n"))

func TestOnlyTheLatestAboutAPlanAreKept(t *testing.T) {
	p := servicetest.NewPlanning(t, shop)
	grace := p.NewTeammate("grace", p.Repo.Grant)
	p.Share(plan.Writers, plan.Commenter)
	p.Comment(grace.Caller, review.CommentInput{Body: "The oldest, @ada"})
	for range inbox.MaxEach {
		p.Comment(grace.Caller, review.CommentInput{Body: "Another"})
	}
	testkit.Equal(t, "kinds", p.Notified(p.Owner), strings.TrimSpace(strings.Repeat("comment* ", inbox.MaxEach)))
}

func TestACredentialSeesOnlyWhatItMayOpen(t *testing.T) {
	p := servicetest.NewPlanning(t, shop)
	grace := p.NewTeammate("grace", p.Repo.Grant)
	p.Share(plan.Writers, plan.Commenter)
	first := p.Comment(grace.Caller, review.CommentInput{Body: "Why?"})
	p.Comment(p.Owner, review.CommentInput{Body: "Because", Parent: &first.ID})
	limited, ownOnly := grace.Caller, grace.Caller
	limited.Plans, ownOnly.OwnPlansOnly = []plan.ID{uuid.New()}, true
	testkit.Equal(t, "inboxes", []string{p.Notified(grace.Caller), p.Notified(limited), p.Notified(ownOnly)}, []string{"reply*", "", ""})

	defer p.GitHub.Outage()()
	_, err := p.Inbox.List(t.Context(), grace.Caller, "")
	testkit.Equal(t, "an outage is no empty inbox", source.ReasonOf(err), source.Failed)
}

func TestAPageViewMarksWhatWasSeen(t *testing.T) {
	p := servicetest.NewPlanning(t, shop)
	grace := p.NewTeammate("grace", p.Repo.Grant).Caller
	p.Share(plan.Writers, plan.Commenter)
	view := func(by account.Caller) int {
		h := p.Open(by, plan.Reading)
		p.Must(p.Inbox.NotePageView(t.Context(), h))
		seen, err := p.Inbox.LastSeen(t.Context(), h)
		p.Must(err)
		return seen
	}
	p.Save(p.Owner, "One")
	p.Comment(p.Owner, review.CommentInput{Body: "Look, @grace"})
	testkit.Equal(t, "at first", view(grace), 0)
	testkit.Equal(t, "her inbox", p.Notified(grace), "mention")
	p.Save(p.Owner, "Two")
	p.Save(p.Owner, "Three")
	testkit.Equal(t, "later, on a reload, and for the owner", []int{view(grace), view(grace), view(p.Owner)}, []int{1, 1, 0})
}
