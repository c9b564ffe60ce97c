//go:build browser

package app_test

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func TestBrowserPlansOnABranchAndFollowsItsMerge(t *testing.T) {
	s := newScene(t, shop)
	s.branchOff("main", "feature/fees", fees)
	pull, b := s.openPull("feature/fees", "main"), signedInTab(s)
	act(b, chromedp.Navigate(s.URL))
	b.click("#start summary")
	b.press("#start [name=name]", "Fees")
	b.keys("\tacme/shop")
	b.press("#base", "#1")
	b.until(`[...document.querySelectorAll("#bases option")].map(o => o.value).join() === "main,#1,feature/fees"`)
	b.audit("start-on-a-branch")
	b.press("#base", kb.Enter)
	b.shows("feature/fees (#1)")

	b.click(`a[href$="/edit"]`)
	b.use("#editor [name=body]", `e.value = "<!-- groundplan: folder specs/fees -->\n<!-- groundplan: file plan.md -->\n\n# Fees\n\nSee src/fees.go:3.\n\n" +
		"<!-- groundplan: file tasks.md -->\n\n- [ ] Modify src/fees.go\n"`)
	b.click("#save")
	b.shows("0 of 1 step")
	s.mergePull(pull, githubfake.Squash)
	act(b, chromedp.Reload())
	b.shows("feature/fees was merged: go on from main")
	testkit.Lacks(t, b.text(), "<!--")
	b.audit("branch-merged")
	b.click("#freshness a")
	b.shows("its work is now on main")
	b.click("#elsewhere summary")
	b.audit("branch-merged-drift")
	b.click("[value=succeed]")
	b.shows("main @ " + s.repo.Head()[:7])
}

func TestBrowserSignsACommandInAndHandsAPlanOver(t *testing.T) {
	s := newScene(t, shop)
	grace, command, b := s.newTeammate("grace", s.repo.Grant), s.Client("").Command(), signedInTab(s)
	login := command.BeginLogin()
	act(b, chromedp.Navigate(login.Page))
	b.audit("login")
	b.press("[name=code]", login.UserCode+kb.Enter)
	b.shows("The command is signed in")
	testkit.Equal(t, "whose", s.Client(command.Poll(login).AccessToken).Me().Account.ID, s.user.Account)

	act(b, chromedp.Navigate(s.URL+"/plans/"+s.plan.ID.String()))
	b.click("a[data-dialog=sharing]")
	b.click("#hand-over")
	b.shows("Hand this plan over")
	b.audit("handover")
	b.press("[name=login]", "grace"+kb.Enter)
	b.shows("grace's plan, and you are an editor")
	testkit.Equal(t, "her role", grace.plan.Now().Role, "owner")
}
