package githubfake_test

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"os"
	"testing"
	"time"

	"github.com/groundplan/groundplan/githubfake"
)

func TestFaultsMatchAndRunOut(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubfake.Options{})
	w.Inject(githubfake.Fault{Path: "/commits/", Times: 2, Status: 429, Header: http.Header{"Retry-After": {"7"}}})
	w.expect(shopPath, 200, "")
	for range 2 {
		equal(t, w.expect(shopPath+"/commits/HEAD", 429, "Too Many Requests").header.Get("Retry-After"), "7")
	}
	w.expect(shopPath+"/commits/HEAD", 200, "")

	var statuses []int
	for _, req := range w.Requests(githubfake.REST) {
		statuses = append(statuses, req.Status)
	}
	equal(t, statuses, []int{200, 429, 429, 200})

	end := w.ContentsOutage()
	w.expect(shopPath+"/contents/README.md", 502, "Server Error")
	w.expect(shopPath+"/git/trees/HEAD", 200, "README.md")
	end()
	w.CorruptBlobs(githubfake.REST)
	w.expectFile("acme/shop", "README.md", "\" Shop\n")
	w.ClearFaults()
	w.expectFile("acme/shop", "README.md", "# Shop\n")
}

func TestBrokenBodies(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubfake.Options{})
	w.Inject(githubfake.Fault{Kind: githubfake.Garbled, Times: 1})
	if _, _, err := w.client().Users.Get(t.Context(), ""); err == nil {
		t.Error("a garbled body parsed")
	}
	w.Inject(githubfake.Fault{Kind: githubfake.Endless})
	resp, err := http.DefaultClient.Do(w.request(http.MethodGet, w.RESTURL()+"user", ""))
	check(t, err)
	_, err = io.CopyN(io.Discard, resp.Body, 8<<20)
	check(t, errors.Join(err, resp.Body.Close()))
}

// getUser makes a request in the background.
func (w *world) getUser(ctx context.Context) <-chan error {
	done, client := make(chan error, 1), w.client()
	go func() {
		_, _, err := client.Users.Get(ctx, "")
		done <- err
	}()
	return done
}

func TestHangLastsUntilTheClientLeaves(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubfake.Options{})
	w.Inject(githubfake.Fault{Kind: githubfake.Hang})
	gate := w.Hold(githubfake.Match{})
	ctx, cancel := context.WithCancel(t.Context())
	done := w.getUser(ctx)
	<-gate.Arrived()
	gate.Release()
	cancel()
	if err := <-done; !errors.Is(err, context.Canceled) {
		t.Errorf("hung request ended with %v", err)
	}
}

func TestHeldRequestSeesLaterState(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubfake.Options{})
	gate := w.Hold(githubfake.Match{Path: "/user"})
	done := w.getUser(t.Context())
	equal(t, (<-gate.Arrived()).Path, "/api/v3/user")
	w.expect(shopPath, 200, "")
	w.Revoke(w.token)
	gate.Release()
	if err := <-done; err == nil {
		t.Error("the held request missed the revocation")
	}

	remove := w.Intercept(func(w http.ResponseWriter, _ *http.Request, _ githubfake.Request) bool {
		w.WriteHeader(http.StatusTeapot)
		return true
	})
	w.expect("user", http.StatusTeapot, "")
	remove()
	w.expect("user", 401, "")
}

func TestLatencySparesInnerRequests(t *testing.T) {
	t.Parallel()
	const latency = 5 * time.Millisecond
	w := newWorld(t, githubfake.Options{Latency: latency})
	start := time.Now()
	w.expect("user", 200, "")
	if took := time.Since(start); took < latency {
		t.Errorf("answered in %v", took)
	}

	// Were the inner request delayed, the read would take an hour.
	w.SetMCP(githubfake.V1_0)
	w.Intercept(func(_ http.ResponseWriter, _ *http.Request, req githubfake.Request) bool {
		if req.MCPMethod == "tools/call" {
			w.SetLatency(time.Hour)
		}
		return false
	})
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	_, err := w.callTool(ctx, w.readme())
	check(t, err)
}

func TestCloseEndsRequestsAndRemovesStorage(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubfake.Options{})
	dir, err := w.shop.GitDir()
	check(t, err)
	gate := w.Hold(githubfake.Match{})
	done := w.getUser(t.Context())
	<-gate.Arrived()
	check(t, w.Close())
	if err := <-done; err == nil {
		t.Error("a held request succeeded after Close")
	}
	if _, err := w.shop.Push("main"); err == nil {
		t.Error("pushed after Close")
	}
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("storage is left behind: %v", err)
	}
}
