package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-github/v66/github"

	"github.com/groundplan/groundplan/githubfake"
)

// shell runs a script in dir, and returns what it printed.
func shell(t *testing.T, dir, script string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "sh", "-ec", script)
	cmd.Dir = dir
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + filepath.Join(dir, "absent")}
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

func mustRun(t *testing.T, args string) (out, notes string) {
	t.Helper()
	var printed, noted strings.Builder
	parsed, err := newParser(t.Context(), console{out: &printed, notes: &noted}).Parse(strings.Fields(args))
	if err == nil {
		err = parsed.Run()
	}
	if err != nil {
		t.Fatalf("githubfake %s: %v", args, err)
	}
	return strings.TrimSpace(printed.String()), noted.String()
}

func mustFail(t *testing.T, args, want string) {
	t.Helper()
	if err := run(t.Context(), io.Discard, strings.Fields(args)...); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("githubfake %s: got %v, want an error with %q", args, err, want)
	}
}

func TestOpenMergeAndPull(t *testing.T) {
	pushes := make(chan string, 1)
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, err := github.ValidatePayload(r, []byte("secret"))
		if err != nil {
			t.Error(err)
		}
		pushes <- github.WebHookType(r) + " " + string(body)
	}))
	defer receiver.Close()
	dir := t.TempDir()
	shell(t, dir, `git init -b trunk; git config user.name Ada; git config user.email ada@example.com; git commit --allow-empty -m First`)
	t.Setenv(addressVariable, serve(t, "--repo", "acme/shop="+dir, "--token", "ghp_fixed", "--webhook", receiver.URL, "--webhook-secret", "secret"))
	t.Setenv("GITHUB_TOKEN", "ghp_fixed")
	shell(t, dir, `git switch -c work; touch a; git add a; git commit -m "Add a"`)

	if number, _ := mustRun(t, "pull open acme/shop --head work"); number != "1" {
		t.Errorf("printed %q, want 1", number)
	}
	commit, notes := mustRun(t, "pull merge acme/shop 1 --method squash")
	if push := <-pushes; !strings.HasPrefix(push, `push {"ref":"refs/heads/trunk","after":"`+commit) {
		t.Errorf("delivered %s", push)
	}
	_, advice, _ := strings.Cut(notes, "\n\n")
	shell(t, dir, advice)
	if got, want := shell(t, dir, `git log -1 --format="%H %s" trunk`), commit+" Add a (#1)"; got != want {
		t.Errorf("pulled %q, want %q", got, want)
	}
	mustFail(t, "pull merge acme/shop 1", "already merged")
}

func TestPullErrors(t *testing.T) {
	fake := githubfake.Start(t, githubfake.Options{})
	repo := fake.MustAddRepo(githubfake.RepoOptions{Name: "ada/shop", Source: githubfake.Files(githubfake.Text("a", "a"))})
	repo.MustPush("work", githubfake.Text("a", "b"))
	repo.MustPush("main", githubfake.Text("a", "c"))
	reader := " --token " + fake.AddUser("grace").NewToken(githubfake.Classic)
	t.Setenv(addressVariable, fake.URL()+"/")
	t.Setenv("GITHUB_TOKEN", fake.AddUser("ada").NewToken(githubfake.Classic))
	mustRun(t, "pull open ada/shop --head work")
	for args, want := range map[string]string{
		"open shop --head work":               "not OWNER/NAME",
		"open ada/shop":                       "--head",
		"open ada/absent --head work":         "no such repository",
		"open ada/shop --head absent":         "--head is not a branch",
		"open ada/shop --head work --base no": "--base is not a branch",
		"open ada/shop --head work":           "already exists",
		"merge ada/shop 1":                    "merge conflicts",
		"merge ada/shop 2":                    "no such pull request",
		"merge ada/shop 1 --method octopus":   "must be one of",
		"merge ada/shop 1 --token ghp_other":  "does not know the token",
		"merge ada/shop 1 --token=":           "set GITHUB_TOKEN",
		"merge ada/shop 1" + reader:           "cannot push",
	} {
		mustFail(t, "pull "+args, want)
	}
}

func TestTokenGoesOnlyToTheFake(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" || r.URL.Path == "/elsewhere" {
			t.Errorf("%s was sent the token, or a redirect was followed", r.URL)
		}
		http.Redirect(w, r, "/elsewhere", http.StatusFound)
	}))
	defer other.Close()
	t.Setenv(addressVariable, other.URL)
	mustFail(t, "pull merge acme/shop 1 --token ghp_fixed", "did not answer as githubfake")
}

func TestLoopbackAddress(t *testing.T) {
	for text, want := range map[string]string{
		"http://127.0.0.1:4321":          "",
		"http://localhost:4321/":         "",
		"http://[::1]:4321":              "",
		"":                               "set GROUNDPLAN_GITHUB_URL",
		"127.0.0.1:4321":                 "not an address",
		"https://git.invalid":            "not a loopback address",
		"http://127.0.0.1.invalid":       "not a loopback address",
		"http://127.0.0.1:1@git.invalid": "not a loopback address",
	} {
		_, err := loopbackAddress(text)
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
