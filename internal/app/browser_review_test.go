//go:build browser

package app_test

import (
	"net/http"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/testing/apptest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// arrive follows a link as someone who has never been here: they sign in and connect GitHub.
func arrive(t *testing.T, link, login string, onTheWay func(tab)) tab {
	b := openTab(t)
	act(b, chromedp.Navigate(link))
	b.click(".primary")
	b.click("[value=" + login + "]")
	b.shows("Connect GitHub to open")
	onTheWay(b)
	b.click("[value=connect]")
	b.click("[value=" + login + "]")
	b.until("location.href === " + apptest.JSON(link))
	return b
}

func TestBrowserThreePeopleAndAnAgentReviewAPlan(t *testing.T) {
	t.Parallel()
	w := apptest.NewWorld(t)
	w.UseApp(githubfake.AppOptions{}).Install("acme")
	s := scene{Replica: w.Start()}
	s.user = s.NewUser("ada")
	s.plan, s.repo = s.user.NewPlan(shop)
	s.repo.GrantRead(w.GitHub.AddUser("grace"))
	w.GitHub.AddUser("eve")
	s.plan.Do(http.MethodPatch, s.plan.Path(""), args{"name": "Add refunds"}).Want(http.StatusOK)
	save(s.plan, refundPlan, args{"text": "A refund goes back to the card that paid."})
	link, agent := s.URL+"/plans/"+s.plan.ID.String(), connectMCP(t, s.user.Client, newestMCP)

	eve := arrive(t, link, "eve", func(b tab) { b.audit("connect") })
	eveSeesNothing := func() {
		t.Helper()
		for _, page := range []string{s.URL + "/inbox", s.URL + "/?view=all", link + "/revisions", link} {
			act(eve, chromedp.Navigate(page))
			testkit.Lacks(t, eve.text(), "efund", "acme/shop")
		}
		eve.shows("no such plan")
	}
	eveSeesNothing()

	ada := openTab(t)
	signIn, err := s.SignIn.Link(t.Context(), s.user.Account, link)
	s.Must(err)
	act(ada, chromedp.Navigate(signIn))
	ada.click("#share")
	ada.press("dialog [name=add]", "@grace, eve, nobody")
	ada.click("#save-sharing")
	ada.shows("no person with the login nobody")
	ada.use("dialog [name=add]", `e.value = e.value.replace(", nobody", "")`)
	ada.click("#save-sharing")
	ada.shows("Waiting for eve, grace")
	ada.click("#share")
	ada.shows("its conversation are shared too")
	ada.audit("sharing")
	ada.click("[data-close]")
	eveSeesNothing()

	grace := arrive(t, link, "grace", func(tab) {})
	grace.shows("you are a commenter")
	grace.use("[data-text] li", `getSelection().setBaseAndExtent(e.firstChild, 0, e.lastChild, e.lastChild.length - 1)`)
	grace.until(`!document.querySelector("#comment-on").hidden`)
	grace.click("#comment-on")
	grace.press("#new-body", "What about a second refund, @eve?")
	grace.click("[value=comment]")
	grace.until(`document.querySelector("mark.passage") && !document.querySelector("#new-body").value`)
	ada.click("#tab-comments")
	ada.shows("What about a second refund")
	grace.press("#new-body", "Half a thought")
	grace.audit("comment")
	eveSeesNothing()

	thread := threads(s.plan)[0]
	testkit.Contains(t, agent.answer("get_plan", args{"planId": s.plan.ID}), "What about a second refund", thread.ID.String())
	edit := func(base int, old, new string) {
		agent.answer("edit_plan", args{"planId": s.plan.ID, "baseRevision": base, "edits": []args{{"old": old, "new": new}}})
	}
	edit(1, "the total.", "what is left of the total.")
	agent.answer("add_comment", args{"planId": s.plan.ID, "parentId": thread.ID, "body": "It now counts earlier refunds."})
	grace.shows("It now counts earlier refunds")
	grace.shows("outdated")
	grace.shows("changed since you saw revision 1")
	grace.until(`document.querySelector("#new-body").value === "Half a thought"`)
	grace.click("[value=resolve]")
	grace.shows("resolved")
	grace.click("#verdict summary")
	grace.press("#verdict-body", "Good now.")
	grace.audit("review")
	grace.click("[value=approve]")
	ada.shows("grace approved revision 2")
	ada.until(`document.querySelector(".status.approved")`)
	eveSeesNothing()

	edit(2, "Cover both", "Cover all three")
	ada.shows("The approval of revision 2 has ended")
	grace.shows("changed since you reviewed revision 2")
	grace.click("#compare")
	grace.shows("+3. Cover all three")
	act(grace, chromedp.Navigate(s.URL+"/inbox"))
	grace.shows("ada replied on Add refunds")
	grace.audit("inbox")
	act(grace, chromedp.Navigate(s.URL+"/?view=shared&q=refund"))
	grace.shows("Add refunds")
	grace.audit("shared")
	eveSeesNothing()
}
