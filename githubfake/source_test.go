package githubfake_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/groundplan/groundplan/githubfake"
)

func commitFile(t *testing.T, dir, content string) string {
	t.Helper()
	check(t, os.WriteFile(filepath.Join(dir, "file"), []byte(content), 0o600))
	git(t, dir, "add", ".")
	git(t, dir, "commit", "-m", content)
	return git(t, dir, "rev-parse", "HEAD")
}

// modTimes changes if anything under dir is written.
func modTimes(t *testing.T, dir string) map[string]int64 {
	t.Helper()
	times := map[string]int64{}
	check(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			times[path] = info.ModTime().UnixNano()
		}
		return err
	}))
	return times
}

func TestFolderFollowsARepositoryWithoutWritingToIt(t *testing.T) {
	t.Parallel()
	w, dir := newWorld(t, githubfake.Options{}), t.TempDir()
	git(t, dir, "init", "-b", "release/1.x")
	repo := w.add("acme/live", githubfake.Path(dir))
	equal(t, repo.DefaultBranch(), "release/1.x")
	w.expect("repos/acme/live/commits/HEAD", 409, "empty")

	first := commitFile(t, dir, "one")
	w.expectFile("acme/live", "file", "one")
	git(t, dir, "tag", "-a", "v1", "-m", "v1")
	commitFile(t, dir, "two")
	git(t, dir, "gc", "--quiet")
	w.expectFile("acme/live", "file", "two")
	w.expectFile("acme/live", "file?ref=v1", "one")
	w.expect("repos/acme/live/git/ref/tags/v1", 200, `"type":"tag"`)
	w.expect("repos/acme/live/commits/release/1.x~1", 422, "No commit")

	before := modTimes(t, dir)
	repo.MustPush("release/1.x", githubfake.Text("file", "three"))
	w.expectFile("acme/live", "file", "three")
	w.expectFile("acme/live", "file?ref="+first, "one")
	equal(t, modTimes(t, dir), before)
}

func TestOtherLayoutsOfARepository(t *testing.T) {
	t.Parallel()
	w, dir, others := newWorld(t, githubfake.Options{}), t.TempDir(), t.TempDir()
	git(t, dir, "init", "-b", "trunk")
	commitFile(t, dir, "one")
	head := commitFile(t, dir, "two")
	git(t, others, "clone", "--bare", dir, "bare")
	git(t, others, "clone", "--depth=1", "file://"+dir, "shallow")
	git(t, dir, "worktree", "add", "--detach", filepath.Join(others, "detached"))
	git(t, dir, "bundle", "create", filepath.Join(others, "bundle"), "--all")

	for name, branch := range map[string]string{"bare": "trunk", "shallow": "trunk", "detached": "main", "bundle": "trunk"} {
		source := githubfake.Path(filepath.Join(others, name))
		repo := w.add("acme/"+name, source)
		equal(t, []string{repo.DefaultBranch(), repo.Head()}, []string{branch, head})
		w.expectFile("acme/"+name, "file", "two")
		equal(t, w.MustAddRepo(githubfake.RepoOptions{Name: "alias/" + name, Source: source, DefaultBranch: "fix#1"}).Head(), head)
	}
}

func TestPlainFolderIsTheCommitGitWouldMake(t *testing.T) {
	t.Parallel()
	w, dir := newWorld(t, githubfake.Options{}), t.TempDir()
	check(t, os.Mkdir(filepath.Join(dir, "a"), 0o700))
	for name, mode := range map[string]fs.FileMode{"a/b": 0o600, "a.go": 0o600, "a0": 0o700} {
		check(t, os.WriteFile(filepath.Join(dir, name), []byte(name), mode))
	}
	check(t, os.Symlink("a/b", filepath.Join(dir, "link")))
	w.add("acme/plain", githubfake.Folder(dir))

	git(t, dir, "init")
	git(t, dir, "add", ".")
	w.expect("repos/acme/plain/commits/HEAD", 200, git(t, dir, "write-tree"))
}

func TestPushes(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubfake.Options{})
	first := w.shop.Head()
	var pushes sync.WaitGroup
	for i := range 8 {
		pushes.Go(func() {
			if _, err := w.shop.Push("main", githubfake.Text(fmt.Sprint("new/", i), "x")); err != nil {
				t.Error(err)
			}
		})
	}
	pushes.Wait()
	w.shop.MustPush("next", githubfake.Remove("src/main.go"), githubfake.Text("README.md/now", "a folder"))
	check(t, w.shop.SetDefaultBranch("next"))
	w.expect(shopPath+"/contents/src", 404, "Not Found")
	w.expectFile("acme/shop", "README.md/now", "a folder")

	dir, err := w.shop.GitDir()
	check(t, err)
	equal(t, git(t, dir, "fsck", "--strict", "--no-dangling"), "")
	equal(t, git(t, dir, "rev-list", "--count", "HEAD"), "10")

	old := w.shop.Head()
	_, err = w.shop.ForcePush("next", githubfake.Text("only", "this"))
	check(t, err)
	w.expect(shopPath+"/commits/HEAD", 200, `"parents":[]`)
	w.expect(shopPath+"/commits/"+old, 200, old)
	check(t, w.shop.DropCommit(old))
	w.expect(shopPath+"/commits/"+old, 422, "No commit")
	w.expect(shopPath+"/git/trees/"+old, 404, "Not Found")
	check(t, w.shop.SetBranch("next", first))
	equal(t, w.shop.Head(), first)
}

func TestBadInputIsRefused(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubfake.Options{})
	for _, opts := range []githubfake.RepoOptions{
		{Name: "no-owner"},
		{Name: "ACME/shop"},
		{Name: "a/b", DefaultBranch: "two..dots"},
		{Name: "a/b", Source: githubfake.Files(githubfake.Text("../up", ""))},
		{Name: "a/b", Source: githubfake.Files(githubfake.File{Path: "lib", Mode: githubfake.Submodule})},
		{Name: "a/b", Source: githubfake.Folder(filepath.Join(t.TempDir(), "absent"))},
		{Name: "a/b", Source: githubfake.Bundle("doc.go")},
		{Name: "a/b", Source: githubfake.Path("doc.go")},
	} {
		if _, err := w.AddRepo(opts); err == nil {
			t.Errorf("AddRepo(%+v) succeeded", opts)
		}
	}
	_, pushErr := w.shop.Push("with space")
	for i, err := range []error{pushErr, w.shop.SetDefaultBranch("absent"), w.shop.SetBranch("x", strings.Repeat("1", 40))} {
		if err == nil {
			t.Errorf("bad update %d succeeded", i)
		}
	}
}
