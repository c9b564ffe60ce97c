//go:build browser

package app_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func TestBrowserCommentsOnAnySelection(t *testing.T) {
	s := newScene(t, shop)
	const body = "## Steps\n\n- [x] Read `README.md:99`\n- [ ] See ![a chart](a.png) and [notes](notes)[^1]\n\n## Risks\n\n> [!WARNING]\n> Money<br>moves.\n\n[^1]: Mine.\n\n"
	save(s.plan, "Dropped for good.\n\n"+body+strings.Repeat("Long. ", 1000))
	b := openPlan(s, s.user, "")
	save(s.plan, body+strings.Repeat("Long. ", 1000))
	b.sees("#body .is-removed")
	for i, selection := range [][2]string{
		{"#body li", "#body li + li"}, {"#section-steps", "#body li"}, {"#section-risks", "#body .alert"}, {"#section-risks", "#assumed"},
		{"#body del", "#body del"},
	} {
		b.selects(selection[0], selection[1])
		b.tap("#comment-on")
		b.keys(fmt.Sprint("Remark ", i, "\t", kb.Enter))
		b.until(fmt.Sprintf(`document.querySelectorAll(".thread").length === %d && !document.querySelector("#new-body").value`, i+1))
	}
	var found []string
	for _, thread := range threads(s.plan) {
		found = append(found, fmt.Sprint(thread.Line, thread.Outdated, " ", thread.Comments[0].Body))
	}
	testkit.Equal(t, "threads", found, []string{
		"3 false Remark 0", "1 false Remark 1", "6 false Remark 2", "6 false Remark 3", "0 false > Dropped for good.\n\nRemark 4",
	})
}

func TestBrowserGoesASecondRound(t *testing.T) {
	s := newTurnScene(t, "anthropic", shop)
	grace, linus := s.newTeammate("grace", s.repo.Grant), s.newTeammate("linus", s.repo.Grant)
	s.newTeammate("eve", nil)
	save(s.plan, refundPlan)
	ada := openPlan(s.scene, s.user, "")
	ada.press("#share", kb.Enter)
	ada.press("dialog [name=add]", "grace linus eve"+kb.Enter)
	ada.reads("#trouble", "eve will not hear of this until GitHub lets them read acme/shop")
	ada.audit("warned")
	ada.press("#tab-comments", kb.Enter)
	ada.press("#new-body", "And @ken?\t"+kb.Enter)
	ada.reads("#trouble", "ken will not hear of this, because the plan is not shared with them")
	ada.holds("#new-body", "")
	ada.press("#threads [value=resolve]", kb.Enter)
	ada.shows("resolved")

	s.judge(grace.User, "request-changes")
	s.judge(linus.User, "approve")
	act(ada, chromedp.Navigate(s.URL+"/inbox"))
	ada.reads("#unread", "2")
	ada.shows("grace asked for changes to A plan")
	ada.shows("linus approved A plan")
	ada.press("main li a", kb.Enter)
	ada.reads("#threads .verdict", "linus approved revision 1")
	ada.until(`!document.querySelector("#unread").innerText`)

	save(s.plan, strings.Replace(refundPlan, "Cover both", "Cover all", 1))
	reviewer := openPlan(s.scene, grace.User, "/reads")
	reviewer.reads("#unread", "2")
	ada.press(`[aria-label="Ask again: grace"]`, kb.Enter)
	ada.shows("Waiting for eve, grace")
	reviewer.press(`[href="/inbox"]`, kb.Enter)
	reviewer.shows("ada changed the text since you reviewed A plan")
	reviewer.press("main li a", kb.Enter)
	reviewer.reads("#marked", "What changed since you reviewed revision 1 is marked")
	reviewer.press("#verdict summary", kb.Enter+"\tNot yet.\t"+kb.Enter)
	reviewer.until(`!document.querySelector("#marked") && document.querySelector(".status.changes-requested")`)

	s.judge(linus.User, "approve")
	share(s.plan, "private", "viewer", "linus:commenter")
	ada.until(`document.querySelectorAll(".reviewers li").length === 2 && !document.querySelector("[value=ask-again]")`)
	ada.press(".reviewers summary", kb.Enter)
	ada.audit("dismiss")
	ada.press("[value=dismiss]", kb.Enter)
	ada.sees(".status.approved")
	ada.shows("dismissed by the owner")

	s.play(step{Text: "Heard."})
	s.plan.Say("Hello")
	act(ada, chromedp.Navigate(s.URL+"/inbox"))
	ada.press("main li a", kb.Enter)
	ada.reads("#log .prose", "Heard.")

	s.plan.Do(http.MethodPatch, s.plan.Path(""), args{"archived": true}).Want(http.StatusOK)
	ada.until(`document.querySelector(".status.archived") && !document.querySelector("#verdict")`)
}

func TestBrowserHasEveryThread(t *testing.T) {
	s := newScene(t, shop)
	save(s.plan, refundPlan)
	oldest := comment(s.plan, args{"body": "The oldest", "resolve": true})
	for i := range 99 {
		comment(s.plan, args{"body": fmt.Sprint("Settled ", i), "resolve": i > 0})
	}
	last := comment(s.plan, args{"body": "The 101st", "quote": "Cover both"})
	b, lastThread := openPlan(s, s.user, ""), "#thread-"+last.ID.String()
	b.reads("#open-threads", "2")
	b.reads(lastThread+" .prose", "The 101st")
	b.reads("mark.passage", "Cover both")
	b.shows("Show 49 earlier resolved threads")
	b.use("html", `location.hash = "thread-`+oldest.ID.String()+`"`)
	b.reads(".thread .prose", "The oldest")

	reply := "#reply-" + last.ID.String()
	b.press(reply, "Half a")
	s.plan.Do(http.MethodPatch, s.plan.Path("/comments/"+last.ID.String()), args{"resolved": true}).Want(http.StatusOK)
	b.reads("#open-threads", "1")
	b.sees(reply)
	b.keys(" thought")
	b.holds(reply, "Half a thought")
	s.plan.Do(http.MethodDelete, s.plan.Path("/comments/"+last.ID.String()), nil).Want(http.StatusOK)
	b.reads("#trouble", "has been deleted or closed")
	b.holds("#new-body", "Half a thought")
}

func TestBrowserReviewsWhileThePlanChanges(t *testing.T) {
	s := newScene(t, shop)
	grace := s.newTeammate("grace", s.repo.Grant)
	share(s.plan, "writers", "commenter")
	body := "Refund in whole.\n\n```\nfirst()\nsecond()\n```\n\n" + filler("Middle") + "Tell the customer.\n"
	save(s.plan, body)
	var earlier []string
	for _, quote := range []string{"first()", "second()", "Middle 1:", "Middle 2:", "Middle 3:"} {
		earlier = append(earlier, comment(s.plan, args{"body": "Why?", "quote": quote}).ID.String())
	}
	b := openPlan(s, grace.User, "")
	b.press("#reply-"+earlier[1], "Because.")
	b.reads("mark.is-chosen", "second()")
	b.press("#settle-"+earlier[0], kb.Enter)
	b.until(`document.querySelector("[data-resolved]") && document.activeElement.matches("#thread-` + earlier[1] + ` > summary")`)

	b.scrollTo("#body > p:last-child")
	b.selects("#body > p:last-child", "#body > p:last-child")
	b.tap("#comment-on")
	b.keys("By post?")
	save(s.plan, strings.NewReplacer("whole", "part", "Tell the customer", "Say nothing").Replace(body))
	b.shows("Revision 2")
	b.keys("\t" + kb.Enter)
	b.reads(".thread:has(.edited) .prose", "By post?")

	b.press("#verdict summary", kb.Enter)
	b.reads("#changed-meanwhile", "The text changed while you were reading")
	b.audit("changed-meanwhile")
	b.press("#changed-meanwhile a", kb.Enter)
	b.reads(".sheet ins", "part")

	// Her reply's thread is deleted while she is on another page.
	s.plan.Do(http.MethodDelete, s.plan.Path("/comments/"+earlier[1]), nil).Want(http.StatusOK)
	s.judge(grace.User, "approve")
	save(s.plan, "Third.")
	save(s.plan, "Fourth.")
	act(b, chromedp.Navigate(s.URL+"/plans/"+s.plan.ID.String()+"?since=3"))
	b.holds("#new-body", "Because.")
	b.reads("#since", "changed since you reviewed revision 2")
	b.until(`location.search === ""`)
}
