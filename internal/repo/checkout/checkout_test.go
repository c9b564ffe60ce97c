package checkout

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func git(t *testing.T, dir string, args ...string) string {
	t.Helper()
	return strings.TrimSpace(testkit.Git(t, dir, append([]string{"-c", "user.name=T", "-c", "user.email=t@example.com"}, args...)...))
}

// write makes files, each given as its path or as path=text.
func write(t *testing.T, dir string, files ...string) {
	t.Helper()
	for _, file := range files {
		name, text, _ := strings.Cut(file, "=")
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
}

func commit(t *testing.T, dir string, files ...string) {
	t.Helper()
	write(t, dir, files...)
	git(t, dir, "init", "-q", "-b", "main")
	git(t, dir, "add", "-f", ".")
	git(t, dir, "commit", "-qm", "commit")
}

func open(t *testing.T, dir string) *Checkout {
	t.Helper()
	c, err := Open(t.Context(), dir)
	must(t, err)
	return c
}

func fresh(t *testing.T, files ...string) (*Checkout, string) {
	t.Helper()
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("GIT_CONFIG_GLOBAL", inHome(".gitconfig"))
	dir := t.TempDir()
	commit(t, dir, files...)
	return open(t, dir), dir
}

// answer is the text of a file, or the reason for its refusal.
func answer(t *testing.T, c *Checkout, path string) string {
	t.Helper()
	item, err := c.File(t.Context(), path)
	if err != nil {
		return string(source.ReasonOf(err))
	}
	testkit.Equal(t, "blob", item.Blob, source.BlobID(item.Data))
	return string(item.Data)
}

func wantChanges(t *testing.T, c *Checkout, want ...Change) source.ObjectID {
	t.Helper()
	head, got, err := c.Changes(t.Context())
	must(t, err)
	testkit.Equal(t, "changes", got, want)
	return head
}

func TestOpenAndOrigin(t *testing.T) {
	c, dir := fresh(t, "sub/a")
	testkit.Equal(t, "top", open(t, dir+"/sub").dir, c.dir)
	for _, other := range []string{t.TempDir(), dir + "/.git/refs", dir + "/absent"} {
		if _, err := Open(t.Context(), other); err == nil {
			t.Errorf("opened %s", other)
		}
	}
	for _, url := range []string{"git@github.com:o/n.git", "https://u:hidden@github.com/o/n", "ssh://git@github.com/o/n.git"} {
		git(t, dir, "config", "remote.origin.url", url)
		got, err := c.Origin(t.Context())
		must(t, err)
		testkit.Equal(t, url, got.String(), "o/n")
	}
	git(t, dir, "config", "remote.origin.url", "https://u:hidden@example.com/")
	_, err := c.Origin(t.Context())
	testkit.Contains(t, fmt.Sprint(err), "origin")
	testkit.Lacks(t, fmt.Sprint(err), "hidden", "example.com")
}

func TestFile(t *testing.T) {
	c, dir := fresh(t, "a=old", "gone", "kept.log=kept", ".gitignore=*.log\nbuild/", "d/.gitignore=local", "d/b=b")
	git(t, dir, "update-index", "--add", "--cacheinfo", "160000,"+git(t, dir, "rev-parse", "HEAD")+",module")
	write(t, dir, "a=new", ":(top)x=odd", ".env", "*.log", "build/x", "d/local", "inner/.git/HEAD", "inner/x", "module/x",
		".git/info/exclude=excluded", "excluded", "global", "big")
	write(t, inHome(""), ".config/git/ignore=global")
	must(t, os.Remove(dir+"/gone"))
	must(t, os.Truncate(dir+"/big", source.MaxTextBytes+1))
	must(t, os.Symlink(".env", dir+"/link"))
	must(t, os.Symlink("d", dir+"/via"))
	must(t, syscall.Mkfifo(dir+"/pipe", 0o600))
	for want, paths := range map[string][]string{
		"new": {"a"}, "kept": {"kept.log"}, "b": {"d/b"}, "odd": {":(top)x"},
		"not-found":         {"gone", "no/x", "a/x", "pipe/x"},
		"too-large":         {"big"},
		"symlink":           {"link", "via/b"},
		"submodule":         {"inner/x", "module", "module/x"},
		"secret-path":       {".env", ".git/config", "d/.GIT/x", "*.log", "build/x", "d/local", "excluded", "global"},
		"invalid-arguments": {"", "d", "pipe", "../x"},
	} {
		for _, path := range paths {
			testkit.Equal(t, path, answer(t, c, path), want)
		}
	}
}

func TestChanges(t *testing.T) {
	c, dir := fresh(t, "edited", "staged", "gone", "dropped", "same", ".gitignore=*.log")
	testkit.Equal(t, "head", string(wantChanges(t, c)), git(t, dir, "rev-parse", "HEAD"))
	write(t, dir, "edited=1", "staged=1", "added", "brief", "intended=1", "new/é b", "x.log")
	git(t, dir, "add", "staged", "added", "brief")
	git(t, dir, "add", "-N", "intended")
	git(t, dir, "rm", "-q", "--cached", "dropped")
	must(t, os.Remove(dir+"/gone"))
	must(t, os.Remove(dir+"/brief"))
	wantChanges(t, c, Change{"added", Added}, Change{"dropped", Untracked}, Change{"edited", Modified}, Change{"gone", Deleted},
		Change{"intended", Added}, Change{"new/é b", Untracked}, Change{"staged", Modified})

	err := c.status(t.Context(), &status{limit: 6, kinds: map[string]Kind{}})
	testkit.Equal(t, "over the limit", source.ReasonOf(err), source.TooLarge)
	write(t, dir, ".git/refs/heads/main=broken")
	_, _, err = c.Changes(t.Context())
	testkit.Equal(t, "broken branch", source.ReasonOf(err), source.Failed)
}

func TestLinkedWorktreeAndUnbornBranch(t *testing.T) {
	_, dir := fresh(t, "a=main")
	linked := t.TempDir() + "/linked"
	git(t, dir, "worktree", "add", "-q", linked)
	write(t, linked, "a=linked")
	git(t, linked, "commit", "-qam", "linked")
	git(t, dir, "pack-refs", "--all")
	c := open(t, linked)
	testkit.Equal(t, "head", string(wantChanges(t, c)), git(t, linked, "rev-parse", "HEAD"))
	testkit.Equal(t, "file", answer(t, c, "a"), "linked")
	git(t, linked, "checkout", "-q", "--orphan", "unborn")
	testkit.Equal(t, "unborn head", wantChanges(t, c, Change{"a", Added}), "")
}

func fingerprint(t *testing.T, dir string) map[string]string {
	t.Helper()
	all := map[string]string{}
	must(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			data, _ := os.ReadFile(path) // a folder has none
			all[path] = fmt.Sprint(info.Mode(), info.ModTime(), source.BlobID(data))
		}
		return err
	}))
	return all
}

func TestNothingIsRunOrWritten(t *testing.T) {
	c, dir := fresh(t, "a=old", "b=same", ".gitattributes=a filter=x diff=x\nb filter=y")
	commit(t, dir+"/module", "a=old", ".gitattributes=* filter=x")
	commit(t, dir)
	git(t, dir, "update-index", "--split-index")
	outside := t.TempDir()
	script, marker := outside+"/script", outside+"/marker"
	must(t, os.WriteFile(script, []byte("#!/bin/sh\ntouch '"+marker+"'\nexit 1\n"), 0o755))
	must(t, os.Symlink(script, outside+"/post-index-change"))
	write(t, outside, "all=*", "included=[core]\nexcludesFile = "+outside+"/all")
	write(t, dir, "a=new", "module/a=new", "new=new")
	must(t, os.Chtimes(dir+"/b", time.Unix(1, 0), time.Unix(1, 0)))
	for _, repo := range []string{dir + "/module", dir} {
		for _, key := range []string{"core.fsmonitor", "filter.x.clean", "filter.y.process", "diff.external", "diff.x.textconv"} {
			git(t, repo, "config", key, script)
		}
	}
	git(t, dir, "config", "core.hooksPath", outside)
	git(t, dir, "config", "include.path", outside+"/included")
	git(t, dir, "config", "core.worktree", outside)

	before := fingerprint(t, dir)
	testkit.Equal(t, "top", open(t, dir).dir, c.dir)
	wantChanges(t, c, Change{"a", Modified}, Change{"new", Untracked})
	testkit.Equal(t, "files", answer(t, c, "a")+answer(t, c, "new"), "newnew")
	testkit.Equal(t, "folder", fingerprint(t, dir), before)
	if _, err := os.Stat(marker); err == nil {
		t.Fatal("a configured program ran")
	}
	git(t, dir+"/module", "status")
	_, err := os.Stat(marker) // plain Git does run it
	must(t, err)
}

func TestSwappedLinkIsNeverFollowed(t *testing.T) {
	c, dir := fresh(t, "d/a=plain", ".env=hidden", "private/a=hidden")
	must(t, os.Symlink("private", dir+"/d.link"))
	must(t, os.Symlink("../.env", dir+"/d/a.link"))
	var swapper sync.WaitGroup
	done := make(chan struct{})
	defer swapper.Wait()
	defer close(done)
	swapper.Go(func() {
		for {
			for _, path := range []string{dir + "/d", dir + "/d/a"} {
				for _, move := range [][2]string{{"", ".real"}, {".link", ""}, {"", ".link"}, {".real", ""}} {
					if err := os.Rename(path+move[0], path+move[1]); err != nil {
						t.Error(err)
						return
					}
				}
			}
			select {
			case <-done:
				return
			default:
			}
		}
	})
	for range 100 {
		if got := answer(t, c, "d/a"); got != "plain" && got != "symlink" && got != "not-found" {
			t.Fatalf("got %q", got)
		}
	}
}

func TestSparseCheckoutIsNotWritten(t *testing.T) {
	c, dir := fresh(t, "in/a=old", "out/deep/b=b")
	git(t, dir, "sparse-checkout", "set", "--cone", "--sparse-index", "in")
	write(t, dir, "in/a=new")
	before := fingerprint(t, dir)
	wantChanges(t, c, Change{"in/a", Modified})
	testkit.Equal(t, "present", answer(t, c, "in/a"), "new")
	testkit.Equal(t, "left out", answer(t, c, "out/deep/b"), "not-found")
	testkit.Equal(t, "folder", fingerprint(t, dir), before)
}
