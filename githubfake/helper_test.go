package githubfake_test

import (
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-github/v66/github"

	"github.com/groundplan/groundplan/githubfake"
)

const (
	recordings = "../testdata/github-mcp/"
	shopFiles  = "-- README.md --\n# Shop\n-- src/main.go --\npackage main\n"
	shopPath   = "repos/acme/shop"
)

// world is a fake on which ada can read the private repository acme/shop.
type world struct {
	*githubfake.Fake
	t     testing.TB
	ada   *githubfake.User
	token string
	shop  *githubfake.Repo
}

func newWorld(t testing.TB, opts githubfake.Options) *world {
	t.Helper()
	w := &world{Fake: githubfake.Start(t, opts), t: t}
	w.ada = w.AddUser("ada")
	w.token = w.ada.NewToken(githubfake.Classic)
	w.shop = w.add("acme/shop", githubfake.Txtar(shopFiles))
	return w
}

func (w *world) add(name string, source githubfake.Source) *githubfake.Repo {
	return w.MustAddRepo(githubfake.RepoOptions{Name: name, Source: source, Private: true, Members: []*githubfake.User{w.ada}})
}

// client returns a new client, which remembers no rate limit.
func (w *world) client() *github.Client {
	client := github.NewClient(nil).WithAuthToken(w.token)
	base, err := url.Parse(w.RESTURL())
	check(w.t, err)
	client.BaseURL = base
	return client
}

type answer struct {
	status int
	header http.Header
	body   string
}

// request builds an authorized request. Headers come as name, value, …
func (w *world) request(method, url, body string, headers ...string) *http.Request {
	w.t.Helper()
	req, err := http.NewRequestWithContext(w.t.Context(), method, url, strings.NewReader(body))
	check(w.t, err)
	if w.token != "" {
		req.Header.Set("Authorization", "Bearer "+w.token)
	}
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	return req
}

// send follows no redirect.
func (w *world) send(req *http.Request) answer {
	w.t.Helper()
	resp, err := http.DefaultTransport.RoundTrip(req)
	check(w.t, err)
	defer func() { check(w.t, resp.Body.Close()) }()
	body, err := io.ReadAll(resp.Body)
	check(w.t, err)
	return answer{resp.StatusCode, resp.Header, string(body)}
}

// expect fails unless a GET has this status and a body that contains text.
func (w *world) expect(path string, status int, text string, headers ...string) answer {
	w.t.Helper()
	got := w.send(w.request(http.MethodGet, w.RESTURL()+path, "", headers...))
	if got.status != status || !strings.Contains(got.body, text) {
		w.t.Errorf("GET %s = %d %.300s; want %d with %q", path, got.status, got.body, status, text)
	}
	return got
}

// expectFile reads a file's raw bytes through the contents API.
func (w *world) expectFile(repo, pathAndQuery, want string) {
	w.t.Helper()
	got := w.expect("repos/"+repo+"/contents/"+pathAndQuery, 200, "", "Accept", "application/vnd.github.raw+json")
	equal(w.t, got.body, want)
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func git(t *testing.T, dir string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "git", append([]string{"-c", "user.name=Ada", "-c", "user.email=ada@example.com"}, args...)...)
	cmd.Dir = dir
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_DEFAULT_HASH=sha1"}
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}
