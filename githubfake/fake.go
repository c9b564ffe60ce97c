package githubfake

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"net"
	"net/http"
	"os"
	"sync"
	"time"
)

// Where the two APIs live under [Fake.URL].
const (
	RESTPath = "/api/v3"
	MCPPath  = "/mcp/x/repos/readonly"
)

var errClosed = errors.New("githubfake: closed")

// Options configures a [Fake]. The zero value behaves as GitHub does, and each
// field has a setter that changes it while the fake runs.
type Options struct {
	// MCP is the github-mcp-server release to act as.
	MCP MCPVersion
	// Latency is added to every request from outside, but not to [Inner] ones.
	Latency time.Duration
	// RateLimit is each user's hourly quota: 5,000 if zero. See [Unlimited].
	RateLimit int
	// PointsPerMinute is each user's secondary limit, of which a REST request costs one point. Zero
	// means 900, or no limit if RateLimit is [Unlimited].
	PointsPerMinute int
	// TreeLimit is the most entries in a recursive tree: 100,000 if zero.
	TreeLimit int
}

// Fake is one GitHub host. Close it to release its processes and files.
type Fake struct {
	t             TB // nil outside tests
	closed        chan struct{}
	mcpHandlers   map[MCPVersion]http.Handler
	etagSeed      maphash.Seed
	downloadToken string
	log           requestLog

	mu        sync.Mutex // guards what follows, and every User and Repo
	opts      Options
	server    *http.Server
	url       string
	tempDir   string
	stores    []*store
	lastID    int64
	anonymous *User
	users     map[string]*User // by lower-case login; organizations too
	tokens    map[string]credential
	apps      map[string]*App // by client id
	repos     map[int64]*Repo
	names     map[string]*Repo // by lower-case full name, former ones included
	faults    []*Fault
	hooks     []*Hook
	onMerge   func(Merged)
	corrupt   Surface
}

// New returns a fake with no users or repositories. Mount it as a handler, or
// call [Fake.Listen].
func New(opts Options) *Fake {
	f := &Fake{
		closed:        make(chan struct{}),
		etagSeed:      maphash.MakeSeed(),
		downloadToken: randomText(24),
		opts:          opts,
		lastID:        1000,
		users:         map[string]*User{},
		apps:          map[string]*App{},
		tokens:        map[string]credential{},
		repos:         map[int64]*Repo{},
		names:         map[string]*Repo{},
	}
	f.anonymous = &User{fake: f}
	f.mcpHandlers = map[MCPVersion]http.Handler{V1_10: f.newMCPHandler(V1_10), V1_0: f.newMCPHandler(V1_0)}
	return f
}

// TB is the part of testing.TB that [Start] needs.
type TB interface {
	Helper()
	Cleanup(func())
	Fatalf(format string, args ...any)
}

// Start returns a fake that listens on a free loopback port until the test ends.
func Start(t TB, opts Options) *Fake {
	t.Helper()
	f := New(opts)
	f.t = t
	t.Cleanup(func() { f.must(f.Close()) })
	f.must(f.Listen("127.0.0.1:0"))
	return f
}

// must fails the test that started the fake, or panics if there is none.
func (f *Fake) must(err error) {
	if err == nil {
		return
	}
	if f.t == nil {
		panic(err)
	}
	f.t.Helper()
	f.t.Fatalf("%v", err)
}

// Listen serves the fake on a TCP address, in the background, until Close.
func (f *Fake) Listen(addr string) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.isClosed() {
		return errClosed
	}
	if f.server != nil {
		return fmt.Errorf("githubfake: already listening at %s", f.url)
	}
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", addr)
	if err != nil {
		return fmt.Errorf("githubfake: %w", err)
	}
	server := &http.Server{Handler: f, ReadHeaderTimeout: time.Minute}
	f.server, f.url = server, "http://"+listener.Addr().String()
	go func() { _ = server.Serve(listener) }() // returns once Close closes the listener
	return nil
}

// URL is the host's address, such as http://127.0.0.1:4321, once it listens.
func (f *Fake) URL() string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.url
}

// RESTURL is the REST API's base, with the trailing slash that go-github wants.
func (f *Fake) RESTURL() string { return f.URL() + RESTPath + "/" }

// MCPURL is the address of the MCP endpoint.
func (f *Fake) MCPURL() string { return f.URL() + MCPPath }

// DownloadToken is the secret in the download_url of every private file, for
// tests that check it does not leak.
func (f *Fake) DownloadToken() string { return f.downloadToken }

// Close drops every connection, stops the Git processes and removes the fake's
// files. Later calls do nothing.
func (f *Fake) Close() error {
	f.mu.Lock()
	if f.isClosed() {
		f.mu.Unlock()
		return nil
	}
	close(f.closed)
	server, stores, dir := f.server, f.stores, f.tempDir
	f.mu.Unlock()

	var err error
	if server != nil {
		err = server.Close()
	}
	for _, s := range stores {
		s.close()
	}
	return errors.Join(err, os.RemoveAll(dir))
}

func (f *Fake) isClosed() bool {
	select {
	case <-f.closed:
		return true
	default:
		return false
	}
}

// SetMCP changes [Options.MCP].
func (f *Fake) SetMCP(v MCPVersion) { f.locked(func() { f.opts.MCP = v }) }

// SetLatency changes [Options.Latency].
func (f *Fake) SetLatency(d time.Duration) { f.locked(func() { f.opts.Latency = d }) }

// SetRateLimit changes [Options.RateLimit].
func (f *Fake) SetRateLimit(perHour int) { f.locked(func() { f.opts.RateLimit = perHour }) }

// SetPointsPerMinute changes [Options.PointsPerMinute].
func (f *Fake) SetPointsPerMinute(points int) { f.locked(func() { f.opts.PointsPerMinute = points }) }

// SetTreeLimit changes [Options.TreeLimit].
func (f *Fake) SetTreeLimit(entries int) { f.locked(func() { f.opts.TreeLimit = entries }) }

// options returns the current settings with their defaults filled in.
func (f *Fake) options() Options {
	f.mu.Lock()
	defer f.mu.Unlock()
	opts := f.opts
	opts.RateLimit = cmp.Or(opts.RateLimit, defaultRateLimit)
	if opts.PointsPerMinute == 0 && opts.RateLimit < Unlimited {
		opts.PointsPerMinute = defaultPoints
	}
	opts.TreeLimit = cmp.Or(opts.TreeLimit, maxTreeEntries)
	return opts
}

func (f *Fake) locked(do func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	do()
}
