package githubfake_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-github/v66/github"

	"github.com/groundplan/groundplan/githubfake"
)

func (w *world) commit(branch, message, path, content string) string {
	w.t.Helper()
	id, err := w.shop.Commit(branch, message, githubfake.Text(path, content))
	check(w.t, err)
	return id
}

func (w *world) openPull(head string) int {
	w.t.Helper()
	number, err := w.shop.OpenPull(githubfake.PullRequest{Title: "Add refunds", Body: "Step 1", Head: head})
	check(w.t, err)
	return number
}

func (w *world) pull(number int) *github.PullRequest {
	w.t.Helper()
	pull, _, err := w.client().PullRequests.Get(w.t.Context(), "acme", "shop", number)
	check(w.t, err)
	return pull
}

func (w *world) cloneURL() string {
	return strings.Replace(w.URL(), "://", "://x:"+w.token+"@", 1) + "/acme/shop.git"
}

func refused(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("got %v, want %v", err, want)
	}
}

func TestMergeMethods(t *testing.T) {
	t.Parallel()
	for method, want := range map[githubfake.MergeMethod]string{
		githubfake.Merge:  "Merge pull request #1 from acme/work\n\nAdd refunds\n",
		githubfake.Squash: "Add refunds (#1)\n\n* First\n\n* Second\n\nWhy.\n\n* Empty\n",
		githubfake.Rebase: "Second\n\nWhy.\n\nFirst\n",
	} {
		t.Run(string(method), func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, githubfake.Options{})
			base := w.commit("main", "List", "list", "a\nb\nc\nd\ne\n")
			w.commit("work", "First", "list", "A\nb\nc\nd\ne\n")
			number := w.openPull("work")
			w.commit("work", "Second\n\nWhy.", "src/refund.go", "package main\n")
			head := w.commit("work", "Empty", "src/refund.go", "package main\n")
			before, err := w.shop.Commit("main", "Move", githubfake.Remove("list"), githubfake.Text("moved", "a\nb\nc\nd\nE\n"))
			check(t, err)
			open := w.pull(number)
			equal(t, []bool{open.GetMergeable(), open.GetMerged()}, []bool{true, false})
			w.expectFile("acme/shop", "moved?ref="+open.GetMergeCommitSHA(), "A\nb\nc\nd\nE\n")

			commit, err := w.shop.MergePull(number, method)
			check(t, err)
			equal(t, w.shop.Head(), commit)
			w.expectFile("acme/shop", "moved", "A\nb\nc\nd\nE\n")
			w.expectFile("acme/shop", "src/refund.go", "package main\n")
			dir := t.TempDir()
			git(t, dir, "clone", w.cloneURL(), ".")
			git(t, dir, "fsck", "--strict")
			equal(t, git(t, dir, "log", "--first-parent", "--format=%B", before+"..")+"\n", want)
			equal(t, strings.Contains(git(t, dir, "rev-list", "HEAD"), head), method == githubfake.Merge)

			w.commit("work", "Late", "late", "")
			check(t, w.shop.SetPullBody(number, "Step 2"))
			got := w.pull(number)
			equal(t, []string{got.GetState(), got.GetMergeCommitSHA(), got.Base.GetSHA(), got.Head.GetSHA(), got.GetBody()},
				[]string{"closed", commit, base, head, "Step 2"})
			equal(t, []bool{got.GetMerged(), got.MergedAt != nil}, []bool{true, true})
			_, err = w.shop.MergePull(number, method)
			refused(t, err, githubfake.ErrNotOpen)
		})
	}
}

func TestSquashOfOneCommitKeepsItsMessage(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubfake.Options{})
	commit, err := w.shop.MergePull(w.shop.AddPull(w.commit("work", "Only\n\nWhy.", "a", "a"), "main"), githubfake.Squash)
	check(t, err)
	w.expect(shopPath+"/commits/"+commit, 200, `"message":"Only (#1)\n\nWhy."`)
}

func TestConflicts(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubfake.Options{})
	w.commit("work", "Ours", "README.md", "# Ours\n")
	before := w.commit("main", "Theirs", "README.md", "# Theirs\n")
	number := w.openPull("work")
	equal(t, w.pull(number).Mergeable, new(false))
	for _, method := range []githubfake.MergeMethod{githubfake.Merge, githubfake.Squash, githubfake.Rebase} {
		_, err := w.shop.MergePull(number, method)
		refused(t, err, githubfake.ErrConflict)
	}
	w.commit("work", "Undo", "README.md", "# Shop\n")
	_, err := w.shop.MergePull(number, githubfake.Rebase)
	refused(t, err, githubfake.ErrCannotRebase)
	equal(t, w.shop.Head(), before)
	_, err = w.shop.MergePull(number, githubfake.Merge)
	check(t, err)
}

func TestPullFollowsItsBranches(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubfake.Options{})
	first := w.shop.Head()
	for _, branch := range []string{"work", "deleted", "reset", "closed"} {
		w.commit(branch, branch, branch, "")
		w.openPull(branch)
	}
	base := w.commit("main", "Other", "other", "")
	equal(t, w.pull(1).Base.GetSHA(), first)
	head := w.commit("work", "More", "more", "")
	got := w.pull(1)
	equal(t, []string{got.Base.GetSHA(), got.Head.GetSHA(), got.Head.GetLabel()}, []string{base, head, "acme:work"})
	equal(t, []int{got.GetCommits(), got.GetChangedFiles()}, []int{2, 2})
	w.expect(shopPath+"/git/ref/pull/1/head", 200, head)

	check(t, errors.Join(w.shop.DeleteBranch("deleted"), w.shop.SetBranch("reset", first), w.shop.ClosePull(4)))
	late := w.commit("closed", "Late", "late", "")
	for number := 2; number <= 4; number++ {
		got := w.pull(number)
		equal(t, []bool{got.GetState() == "closed", got.GetMerged(), got.Head.GetSHA() == late}, []bool{true, false, false})
	}

	check(t, w.shop.SetBranch("main", head))
	equal(t, w.pull(1).GetMerged(), true)
	equal(t, w.pull(1).GetMergeCommitSHA(), head)
}

// listing has the name, size and time of everything under dir.
func listing(t *testing.T, dir string) (lines []string) {
	t.Helper()
	check(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			lines = append(lines, fmt.Sprint(path, info.Size(), info.ModTime()))
		}
		return err
	}))
	return lines
}

func TestMergeOverAFolder(t *testing.T) {
	t.Parallel()
	w, dir := newWorld(t, githubfake.Options{}), t.TempDir()
	commit := func(name string) string {
		check(t, os.WriteFile(filepath.Join(dir, name), []byte(name), 0o600))
		git(t, dir, "add", name)
		git(t, dir, "commit", "-m", name)
		return git(t, dir, "rev-parse", "HEAD")
	}
	git(t, dir, "init", "-b", "main")
	commit("first")
	w.shop.Delete()
	w.shop = w.add("acme/shop", githubfake.Folder(dir))
	git(t, dir, "switch", "-c", "work")
	commit("one")
	number := w.openPull("work")
	head := commit("two")
	equal(t, git(t, dir, "ls-remote", w.cloneURL(), "refs/pull/1/head"), head+"\trefs/pull/1/head")
	git(t, dir, "switch", "main")
	commit("other")
	// With this, the folder has the very tree that the merge will write.
	git(t, dir, "merge-tree", "--write-tree", "main", "work")

	before := listing(t, dir)
	merge, err := w.shop.MergePull(number, githubfake.Squash)
	check(t, err)
	equal(t, listing(t, dir), before)

	commit("unpulled")
	equal(t, w.shop.Head(), merge)
	git(t, dir, "pull", "--rebase", w.cloneURL(), "main")
	equal(t, git(t, dir, "rev-parse", "HEAD^"), merge)
	pushed := commit("pulled")
	w.expect(shopPath+"/git/ref/heads/main", 200, pushed)
	equal(t, git(t, dir, "ls-remote", w.cloneURL(), "main"), pushed+"\trefs/heads/main")

	git(t, dir, "switch", "-c", "local")
	commit("three")
	number = w.openPull("local")
	git(t, dir, "switch", "main")
	git(t, dir, "merge", "--no-ff", "--no-edit", "local")
	merge = git(t, dir, "rev-parse", "HEAD")
	commit("after")
	equal(t, w.pull(number).GetMergeCommitSHA(), merge)
}
