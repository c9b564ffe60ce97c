package main

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/google/go-github/v66/github"
)

func run(ctx context.Context, out io.Writer, args ...string) error {
	parsed, err := newParser(ctx, console{out: out, notes: io.Discard}).Parse(args)
	if err != nil {
		return err
	}
	return parsed.Run()
}

// banner receives what serve prints, which is one write.
type banner chan string

func (b banner) Write(p []byte) (int, error) {
	b <- string(p)
	return len(p), nil
}

// serve runs the command until the test ends, and returns the fake's address.
func serve(t *testing.T, args ...string) string {
	t.Helper()
	out, done := make(banner), make(chan error, 1)
	go func() { done <- run(t.Context(), out, args...) }()
	var printed string
	select {
	case printed = <-out:
	case err := <-done:
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := <-done; err != nil {
			t.Error(err)
		}
	})
	return regexp.MustCompile(`GROUNDPLAN_GITHUB_URL=(\S+)`).FindStringSubmatch(printed)[1]
}

func TestServesUntilStopped(t *testing.T) {
	archive := filepath.Join(t.TempDir(), "a,b.txtar")
	if err := os.WriteFile(archive, []byte("-- README.md --\n# Shop\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	host := serve(t, "--repo", "acme/shop="+archive, "--token", "ghp_fixed", "--mcp-version", "1.0")
	client, err := github.NewClient(nil).WithAuthToken("ghp_fixed").WithEnterpriseURLs(host, host)
	if err != nil {
		t.Fatal(err)
	}
	if _, _, _, err := client.Repositories.GetContents(t.Context(), "acme", "shop", "README.md", nil); err != nil {
		t.Error(err)
	}
}

func TestBadArguments(t *testing.T) {
	for args, want := range map[string]string{
		"":                                "--repo",
		"--repo acme/shop":                "OWNER/NAME=DIR",
		"--repo acme/shop=absent":         "no such file",
		"--repo a/b=. --token plain":      "ghp_",
		"--repo a/b=. --latency=-1s":      "negative",
		"--repo a/b=. --mcp-version 2":    "want 1.10 or 1.0",
		"--repo a/b=. --webhook hooks":    "http or https",
		"--repo a/b=. --webhook-secret s": "needs --webhook",
	} {
		mustFail(t, args, want)
	}
}
