package main

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/google/go-github/v66/github"
)

func run(ctx context.Context, out io.Writer, args ...string) error {
	var opts options
	if _, err := kong.Must(&opts).Parse(args); err != nil {
		return err
	}
	return serve(ctx, opts, out)
}

// banner receives what serve prints, which is one write.
type banner chan string

func (b banner) Write(p []byte) (int, error) {
	b <- string(p)
	return len(p), nil
}

func TestServesUntilStopped(t *testing.T) {
	archive := filepath.Join(t.TempDir(), "a,b.txtar")
	if err := os.WriteFile(archive, []byte("-- README.md --\n# Shop\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	out, done := make(banner), make(chan error, 1)
	go func() {
		done <- run(ctx, out, "--repo", "acme/shop="+archive, "--token", "ghp_fixed", "--mcp-version", "1.0")
	}()
	var printed string
	select {
	case printed = <-out:
	case err := <-done:
		t.Fatal(err)
	}

	host := regexp.MustCompile(`GROUNDPLAN_GITHUB_URL=(\S+)`).FindStringSubmatch(printed)[1]
	client, err := github.NewClient(nil).WithAuthToken("ghp_fixed").WithEnterpriseURLs(host, host)
	if err != nil {
		t.Fatal(err)
	}
	if _, _, _, err := client.Repositories.GetContents(ctx, "acme", "shop", "README.md", nil); err != nil {
		t.Error(err)
	}
	stop()
	if err := <-done; err != nil {
		t.Error(err)
	}
}

func TestBadArguments(t *testing.T) {
	for args, want := range map[string]string{
		"":                             "--repo",
		"--repo acme/shop":             "OWNER/NAME=DIR",
		"--repo acme/shop=absent":      "no such file",
		"--repo a/b=. --token plain":   "ghp_",
		"--repo a/b=. --latency=-1s":   "negative",
		"--repo a/b=. --mcp-version 2": "want 1.10 or 1.0",
	} {
		if err := run(t.Context(), io.Discard, strings.Fields(args)...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("githubfake %s: got %v, want an error with %q", args, err, want)
		}
	}
}
