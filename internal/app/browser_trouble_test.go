//go:build browser

package app_test

import (
	"net/http"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/groundplan/groundplan/githubfake"
)

func TestBrowserSaysWhyAPlanIsUnchecked(t *testing.T) {
	s := newScene(t, ledger, withSnapshots)
	save(s.plan, ledgerPlan)
	b, link := signedInTab(s), s.URL+"/plans/"+s.plan.ID.String()

	endOutage := s.GitHub.Outage()
	act(b, chromedp.Navigate(link))
	b.reads("#unchecked", "GitHub gave no usable answer")
	b.lacks("Mend the connection")
	endOutage()
	b.reads("#legend", "2 problems in")
	b.shows("Up to date")
	b.lacks("could not be checked")

	s.GitHub.Revoke(s.user.Token)
	for _, page := range []string{"/edit", "/handoff", ""} {
		act(b, chromedp.Navigate(link+page))
		b.reads("#unchecked", "Connect GitHub again")
		b.sees("#unchecked a")
		if page == "/handoff" {
			b.until(`/could not be checked just now.*had errors then \(2\)/s.test(document.querySelector("#handoff").value)`)
		}
	}
	b.shows("An earlier check found 2 errors")
	b.audit("unchecked")
	b.press("#unchecked a", kb.Enter)
	b.press("[name=token]", s.user.GitHub.NewToken(githubfake.Classic)+kb.Enter)
	b.reads("#legend", "2 problems in")
}

func TestBrowserTellsOfASlowModel(t *testing.T) {
	s := newTurnScene(t, "anthropic", shop)
	s.play(step{Status: http.StatusServiceUnavailable}, step{Stall: true}, step{Status: http.StatusTooManyRequests, RetryAfter: "300"})
	b := openPlan(s.scene, s.user, "")
	b.press("#composer textarea", "Go"+kb.Enter)
	b.reads(".pace", "Working… This is attempt 2.")
	s.Exec("UPDATE turns SET created_at = created_at - interval '4 minutes'")
	s.Exec("UPDATE events SET created_at = created_at - interval '190 seconds'")
	act(b, chromedp.Reload())
	b.reads(".pace", "The model has sent nothing for 3 min")
	b.reads(".pace", "After 10 min it is asked again. This is attempt 2. 4 min")
	b.audit("slow")
	b.press("#stop", kb.Enter)
	b.shows("Stopped.")

	// The page of another plan takes the stream, so this one never gets the event.
	other := b.another()
	act(other, chromedp.Navigate(s.URL+"/plans/"+s.user.StartPlan("acme/shop").ID.String()))
	b.use("html", `Object.defineProperty(document, "hidden", {value: false}); document.dispatchEvent(new Event("visibilitychange"))`)
	act(other, chromedp.Reload())
	s.plan.Post("Again")
	b.until(`/Rate-limited, trying again in [45] min/.test(document.querySelector(".pace")?.textContent)`)
}
