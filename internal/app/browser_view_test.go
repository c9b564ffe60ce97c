//go:build browser

package app_test

import (
	"github.com/chromedp/chromedp"

	"github.com/groundplan/groundplan/internal/testing/apptest"
)

// sees waits until an element is in the viewport, with nothing over it.
func (b tab) sees(selector string) {
	b.t.Helper()
	b.until(`(e => {
		const box = e?.getClientRects()[0];
		return box && e.contains(document.elementFromPoint(box.left + Math.min(box.width / 2, 40), box.top + Math.min(box.height / 2, 12)));
	})(document.querySelector(` + apptest.JSON(selector) + `))`)
}

func (b tab) resize(width, height int64) { act(b, chromedp.EmulateViewport(width, height)) }
