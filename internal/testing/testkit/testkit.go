// Package testkit holds the small things that tests of several packages need.
package testkit

import (
	"flag"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// Equal reports a difference. An empty slice equals a nil one.
func Equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%.3000s", what, diff)
	}
}

// Contains reports each part that text lacks.
func Contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%.3000s", part, text)
		}
	}
}

// Lacks reports each part that text has.
func Lacks(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q must not be in:\n%.3000s", part, text)
		}
	}
}

// Eventually waits for something that sends no event, such as a file that another process removes.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	deadline, poll := time.After(time.Minute), time.Tick(10*time.Millisecond)
	for !holds() {
		select {
		case <-poll:
		case <-deadline:
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// Golden compares got with a file, or rewrites that when UPDATE_GOLDEN is set.
func Golden(t testing.TB, path string, got []byte) {
	t.Helper()
	if os.Getenv("UPDATE_GOLDEN") != "" {
		_ = os.MkdirAll(filepath.Dir(path), 0o750)
		if err := os.WriteFile(path, got, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	Equal(t, path+" (set UPDATE_GOLDEN=1 to rewrite it)", string(got), string(want))
}

// SeedProperties makes rapid's property tests repeatable. -rapid.seed still chooses another seed.
func SeedProperties() { _ = flag.Set("rapid.seed", "1") }

// Git runs git in dir, apart from the user's configuration, and returns what it printed. A new repository has GitHub's hash.
func Git(t testing.TB, dir string, args ...string) string {
	t.Helper()
	command := exec.Command("git", append([]string{"-C", dir, "-c", "user.name=Test", "-c", "user.email=test@example.com",
		"-c", "core.quotePath=false", "-c", "safe.directory=*", "-c", "init.defaultBranch=main", "-c", "gc.auto=0"}, args...)...)
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "LC_ALL=C.UTF-8", "GIT_DEFAULT_HASH=sha1"}
	var complaint strings.Builder
	command.Stderr = &complaint
	out, err := command.Output()
	if err != nil && complaint.Len() > 0 { // grep and diff report their findings by status alone
		t.Fatalf("git %s: %v: %s", strings.Join(args, " "), err, &complaint)
	}
	return string(out)
}

// CommitFolder returns a new bare repository whose one commit holds the folder's files.
func CommitFolder(t testing.TB, folder string) string {
	t.Helper()
	dir := t.TempDir()
	Git(t, dir, "init", "--quiet", "--bare")
	Git(t, dir, "--work-tree", folder, "add", "--all")
	Git(t, dir, "--work-tree", folder, "commit", "--quiet", "--message", "Import")
	return dir
}

// GoSource returns a folder of the Go distribution's source.
func GoSource(t testing.TB, below string) string {
	t.Helper()
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		t.Fatal(err)
	}
	return filepath.Join(strings.TrimSpace(string(root)), "src", below)
}

// Median returns the middle of the times, in milliseconds.
func Median(times []time.Duration) float64 {
	return float64(slices.Sorted(slices.Values(times))[len(times)/2].Microseconds()) / 1000
}

// Timed returns how long fn takes.
func Timed(fn func()) time.Duration {
	started := time.Now()
	fn()
	return time.Since(started)
}

const alphanumeric = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"

// Noise returns n characters of alphabet, the same ones for the same seed. Credentials in tests are
// made of it, so that no file of this repository holds anything like one.
func Noise(seed uint64, alphabet string, n int) string {
	random, text := rand.New(rand.NewPCG(seed, 1)), make([]byte, n) //nolint:gosec // must be repeatable
	for i := range text {
		text[i] = alphabet[random.IntN(len(alphabet))]
	}
	return string(text)
}

// GitHubToken returns a made-up token of GitHub's form.
func GitHubToken(seed uint64) string { return "ghp_" + Noise(seed, alphanumeric, 36) }

// AWSKeyPair returns a made-up access key and its secret.
func AWSKeyPair(seed uint64) (id, secret string) {
	return "AKIA" + Noise(seed, "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567", 16), Noise(seed+1, alphanumeric, 40)
}

// PrivateKey returns the lines of a made-up private key.
func PrivateKey(seed uint64) []string {
	lines := []string{"-----BEGIN RSA PRIVATE KEY-----"}
	for i := range uint64(12) {
		lines = append(lines, Noise(seed+i, alphanumeric, 64))
	}
	return append(lines, "-----END RSA PRIVATE KEY-----")
}
