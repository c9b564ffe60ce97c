//go:build browser

package app_test

import (
	"fmt"

	"github.com/chromedp/chromedp"

	"github.com/groundplan/groundplan/internal/testing/apptest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// inView is a script's function that says whether a reader has an element before them: the middle of its first line is in the window,
// and nothing covers it.
const inView = `(e => {
	const box = e?.getClientRects()[0];
	return box && e.contains(document.elementFromPoint(box.left + box.width / 2, box.top + Math.min(box.height / 2, 12)));
})`

// sees waits until an element is in view.
func (b tab) sees(selector string) {
	b.t.Helper()
	b.until(inView + "(document.querySelector(" + apptest.JSON(selector) + "))")
}

// reads waits until one of the elements that a selector finds is in view, and has some text.
func (b tab) reads(selector, text string) {
	b.t.Helper()
	b.until(fmt.Sprintf("[...document.querySelectorAll(%s)].some(e => e.innerText.replace(/\\s+/g, ' ').includes(%s) && %s(e))",
		apptest.JSON(selector), apptest.JSON(text), inView))
}

func (b tab) resize(width, height int64) { act(b, chromedp.EmulateViewport(width, height)) }

func (b tab) measure(script string) float64 { return act(b, chromedp.Evaluate[float64](script)) }

// tap presses the mouse on an element, which must be in view.
func (b tab) tap(selector string) {
	b.t.Helper()
	b.sees(selector)
	box := "document.querySelector(" + apptest.JSON(selector) + ").getClientRects()[0]"
	act(b, chromedp.MouseClickXY(b.measure(box+".left + "+box+".width / 2"), b.measure(box+".top + Math.min("+box+".height / 2, 12)")))
}

// scrollTo brings an element to the middle of the window.
func (b tab) scrollTo(selector string) { b.use(selector, `e.scrollIntoView({block: "center"})`) }

// staysPut holds that an element is where it was in the window after something is done.
func (b tab) staysPut(selector string, do func()) {
	b.t.Helper()
	top := "Math.round(document.querySelector(" + apptest.JSON(selector) + ").getBoundingClientRect().top / 3)"
	before := b.measure(top)
	do()
	b.until(fmt.Sprintf("Math.abs(%s - %v) <= 1", top, before))
}

// selects selects from the start of one element to the end of another.
func (b tab) selects(from, to string) {
	b.t.Helper()
	b.use(from, "const to = document.querySelector("+apptest.JSON(to)+"); getSelection().setBaseAndExtent(e, 0, to, to.childNodes.length)")
}

// lacks holds that the page does not show any of some texts.
func (b tab) lacks(texts ...string) {
	b.t.Helper()
	testkit.Lacks(b.t, b.text(), texts...)
}

// openPlan returns a tab on the scene's plan, for its user or another.
func openPlan(s scene, user *apptest.User, rest string) tab {
	s.user = user
	b := signedInTab(s)
	act(b, chromedp.Navigate(s.URL+"/plans/"+s.plan.ID.String()+rest))
	return b
}
