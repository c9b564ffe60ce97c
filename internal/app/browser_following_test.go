//go:build browser

package app_test

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/githubfake"
)

func TestBrowserFollowsAPlanThrough(t *testing.T) {
	s := newWatchedScene(t, shop)
	receiver := s.user.NewReceiver(api.WebhookRequest{})
	save(s.plan, steppedPlan)
	s.judge(s.user, "approve")
	b, link := signedInTab(s.scene), s.URL+"/plans/"+s.plan.ID.String()
	act(b, chromedp.Navigate(link))
	b.click("#tab-steps")
	b.shows("1 of 3 steps")
	connectMCP(t, s.user.Client, newestMCP).answer("update_step", args{"planId": s.plan.ID, "step": "next", "status": "doing", "note": "On it."})
	b.shows("On it.")
	b.click("#s3-done")
	b.shows("2 of 3 steps")
	b.audit("steps")
	b.click("#s2-todo")
	b.until(`document.querySelector("#s2-doing")`)

	pull := s.repo.AddPull(s.repo.MustPush("work", githubfake.Text("src/refund.go", "package order\n"), githubfake.Text("stray.txt", "x")), "main")
	s.push(githubfake.Text("README.md", "# Shop\n\nA colleague describes it otherwise.\n"))
	b.shows("main has moved on")
	act(b, chromedp.Navigate(fmt.Sprint(link, "/change?against=%23", pull)))
	b.shows("is marked done, but none of its files changed")
	act(b, chromedp.Navigate(s.URL))
	b.until(`document.querySelector(".status.stale")`)
	b.audit("stale")

	receiver.Until("plan.stale")
	act(b, chromedp.Navigate(s.URL+"/settings#webhooks"))
	b.shows("answered 204")
	b.audit("webhooks")
}

func TestBrowserMapsTheChange(t *testing.T) {
	s := newPageScene(t, webApp)
	other := s.user.StartPlan("acme/shop")
	save(other, "Delete `app.py`.")
	save(s.plan, hastyPlan)
	s.play(step{Text: "I will add it."})
	b := signedInTab(s.scene)
	act(b, chromedp.Navigate(s.URL+s.path))
	b.shows("This overlaps with 1 open plan")
	b.shows("has no target")
	b.audit("map")
	b.click(".left-out a.cite")
	b.shows("class Quiet(App):")
	b.click("#raise-omission-1")
	b.until(`document.querySelector(".thread")?.innerText.includes("does not account for this: views.py:4 calls")`)
	b.click("#send-omission-0")
	b.shows("I will add it.")
	b.shows("Add it to the plan, or say there why it stays as it is.")
}
