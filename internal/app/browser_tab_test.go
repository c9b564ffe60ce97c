//go:build browser

package app_test

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/groundplan/groundplan/internal/testing/apptest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// consoleProbe is logged by each tab, to show that the console is being heard.
const consoleProbe = "console probe"

// tab is a page in headless Chromium. The test fails if it logs an error.
type tab struct {
	t   testing.TB
	ctx context.Context
	// front is set for a tab that reaches the service through one.
	front *front
}

func act[T any](b tab, action chromedp.Action[T]) T {
	b.t.Helper()
	result, err := chromedp.Run(b.ctx, action)
	if err != nil {
		b.t.Fatal(err)
	}
	return result
}

func openTab(t testing.TB) tab {
	log := &apptest.Log{}
	flags := []chromedp.ExecAllocatorOption{
		chromedp.Flag("enable-logging", "stderr"), chromedp.Flag("disable-component-update", true), chromedp.CombinedOutput(log),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.WindowSize(1280, 800),
	}
	ctx, stop := context.WithTimeout(context.Background(), 3*time.Minute)
	ctx, quit := chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:], flags...)...)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(func() {
		closeTab()
		quit()
		stop()
		logged := string(log.Bytes())
		testkit.Contains(t, logged, consoleProbe)
		for line := range strings.Lines(logged) {
			if strings.Contains(line, ":CONSOLE") && !strings.Contains(line, consoleProbe) {
				t.Errorf("the console has: %s", line)
			}
		}
	})
	b := tab{t: t, ctx: ctx}
	act(b, chromedp.Evaluate[bool](`console.error("`+consoleProbe+`"); true`))
	return b
}

// until waits for a script to be true, across page loads.
func (b tab) until(script string) {
	b.t.Helper()
	for deadline, poll := time.After(20*time.Second), time.Tick(20*time.Millisecond); ; {
		if holds, _ := chromedp.Run(b.ctx, chromedp.Evaluate[bool]("document.readyState === 'complete' && !!("+script+")")); holds {
			return
		}
		select {
		case <-poll:
		case <-deadline:
			picker := act(b, chromedp.Evaluate[string](`document.querySelector("groundplan-picker")?.shadowRoot?.textContent ?? ""`))
			b.t.Fatalf("never true: %s\n%s\n%s", script, b.text(), picker)
		}
	}
}

func (b tab) text() string { return act(b, chromedp.Evaluate[string]("document.body.innerText")) }

func (b tab) shows(text string) {
	b.t.Helper()
	b.until("document.body.innerText.includes(" + apptest.JSON(text) + ")")
}

// use runs a script on the element that a selector finds, as e.
func (b tab) use(selector, script string) {
	b.t.Helper()
	b.until("document.querySelector(" + apptest.JSON(selector) + ")")
	act(b, chromedp.Evaluate[bool]("(e => {"+script+"; return true})(document.querySelector("+apptest.JSON(selector)+"))"))
}

func (b tab) click(selector string) { b.use(selector, "e.click()") }

func (b tab) press(selector, keys string) {
	b.use(selector, "e.focus()")
	b.keys(keys)
}

// keys types wherever the focus is.
func (b tab) keys(keys string) { act(b, chromedp.KeyEvent(keys)) }

func (b tab) visit(path string) { act(b, chromedp.Navigate(b.front.URL+path)) }

// another opens a second tab of the same browser.
func (b tab) another() tab {
	ctx, closeTab := chromedp.NewContext(b.ctx)
	b.t.Cleanup(closeTab)
	b.ctx = ctx
	return b
}

// front is a proxy before the service, which delays each request, and can fail.
type front struct {
	*httptest.Server
	latency time.Duration
	isDown  atomic.Bool
	// losesAnswers passes each POST on, and then answers it as a proxy does whose upstream has hung up.
	losesAnswers atomic.Bool
}

func newFront(s scene, latency time.Duration) *front {
	f, proxy := &front{latency: latency}, &httputil.ReverseProxy{
		ErrorLog: slog.NewLogLogger(slog.DiscardHandler, slog.LevelError),
		Rewrite: func(r *httputil.ProxyRequest) {
			r.Out.URL.Scheme, r.Out.URL.Host = "http", strings.TrimPrefix(s.URL, "http://")
		},
	}
	f.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		<-time.After(latency)
		if f.isDown.Load() {
			panic(http.ErrAbortHandler)
		}
		if r.Method == http.MethodPost && f.losesAnswers.Load() {
			proxy.ServeHTTP(httptest.NewRecorder(), r)
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		proxy.ServeHTTP(w, r)
	}))
	s.T.Cleanup(func() {
		f.goDown()
		f.Close()
	})
	return f
}

func (f *front) goDown() {
	f.isDown.Store(true)
	f.CloseClientConnections()
}

func (f *front) comeBack() { f.isDown.Store(false) }

// atEachLatency runs a test on a quick connection and on a slow one. open gives a tab with a session of the scene's user.
func atEachLatency(t *testing.T, test func(t *testing.T, open func(scene) tab)) {
	t.Parallel()
	for _, latency := range []time.Duration{0, 300 * time.Millisecond} {
		t.Run(latency.String(), func(t *testing.T) {
			test(t, func(s scene) tab {
				before := newFront(s, latency)
				b := signedInTab(s) // a cookie holds for every port of its host
				b.front = before
				return b
			})
		})
	}
}

// audit holds the page to axe-core, wide and light, and narrow and dark. With SCREENSHOTS set, it saves all four looks there.
func (b tab) audit(name string) {
	b.t.Helper()
	if b.front != nil && b.front.latency > 0 { // the same pages are audited without it
		return
	}
	axe, err := os.ReadFile(os.Getenv("AXE_CORE"))
	if err != nil {
		b.t.Fatal("AXE_CORE must name axe-core's axe.min.js: ", err)
	}
	act(b, chromedp.Evaluate[bool](string(axe)+";true"))
	type look struct {
		scheme string
		width  int64
	}
	looks := []look{{"light", 1280}, {"dark", 390}}
	if os.Getenv("SCREENSHOTS") != "" {
		looks = append(looks, look{"dark", 1280}, look{"light", 390})
	}
	for _, each := range looks {
		scheme, width := each.scheme, each.width
		act(b, chromedp.EmulateViewport(width, 800))
		b.use("html", `e.style.colorScheme = "`+scheme+`"; window.problems = null; axe.run({preload: false}).then(({violations}) => window.problems =
			violations.map(v => v.id + " " + v.nodes[0].html).concat(e.scrollWidth > innerWidth ? ["too wide"] : []))`)
		b.until("window.problems")
		testkit.Equal(b.t, name+" "+scheme, act(b, chromedp.Evaluate[[]string]("problems")), nil)
		if dir := os.Getenv("SCREENSHOTS"); dir != "" {
			_ = os.WriteFile(filepath.Join(dir, fmt.Sprintf("%s-%d-%s.png", scheme, width, name)), act(b, chromedp.CaptureScreenshot()), 0o600)
		}
	}
	act(b, chromedp.EmulateViewport(1280, 800))
}
