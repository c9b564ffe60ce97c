package githubfake_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/groundplan/groundplan/githubfake"
)

func TestHistory(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubfake.Options{})
	first := w.shop.Head()
	second, err := w.shop.Commit("main", "Move", githubfake.Remove("src"), githubfake.Text("z.go", "package main\n"),
		githubfake.Link("README.md", "z.go"), githubfake.Text("bin", "\x00"), githubfake.Text("c", "c\n"))
	check(t, err)
	for _, want := range []string{`"previous_filename":"src/main.go"`, `"changes":0},{`, `"patch":"@@ -0,0 +1 @@\n+c"`} {
		w.expect(shopPath+"/commits/"+second, 200, want)
	}
	equal(t, strings.Contains(w.expect(shopPath+"/commits?per_page=1", 200, `"Move"`).header.Get("Link"), `rel="next"`), true)
	equal(t, w.expect(shopPath+"/commits?path=*.go", 200, "").body, "[]")
	w.expect(shopPath+"/commits?path=src&per_page=1&page=2", 200, "Initial commit")

	var many []githubfake.File
	for i := range 301 {
		many = append(many, githubfake.Text(fmt.Sprintf("f%03d", i), ""))
	}
	fork, err := w.shop.PushFork(many...)
	check(t, err)
	w.expect(shopPath+"/commits/"+fork+"?page=2", 200, `"f300"`)
	equal(t, strings.Count(w.expect(shopPath+"/compare/main..."+fork, 200, `"ahead"`).body, `"filename"`), 300)
	w.expect(shopPath+"/compare/main..."+first, 200, `"behind"`)
	w.expect(fmt.Sprint(shopPath, "/pulls/", w.shop.AddPull(fork, "main")), 200, `"changed_files":301`)
	_, err = w.shop.ForcePush("other", githubfake.Text("a", "a"))
	check(t, err)
	w.expect(shopPath+"/compare/main...other", 404, "No common ancestor")
}

func TestRefsOfAShallowFolder(t *testing.T) {
	t.Parallel()
	w, origin, dir := newWorld(t, githubfake.Options{}), t.TempDir(), t.TempDir()
	git(t, origin, "init", "-b", "main")
	commitFile(t, origin, "one")
	head := commitFile(t, origin, "two")
	git(t, dir, "clone", "--depth=1", "file://"+origin, ".")
	git(t, dir, "branch", "old")
	repo := w.add("acme/dir", githubfake.Folder(dir))
	check(t, repo.Tag("v1", head, true))
	w.expect("repos/acme/dir/git/ref/tags/v1", 200, `"type":"tag"`)
	for _, path := range []string{"tags", "commits", "commits/tags/v1", "branches?per_page=1&page=2"} {
		w.expect("repos/acme/dir/"+path, 200, head)
	}
	check(t, repo.DeleteBranch("old"))
	equal(t, w.expect("repos/acme/dir/branches?per_page=1&page=2", 200, "").body, "[]")
	w.expect("repos/acme/dir/commits/heads/old", 422, "")
}

func TestBlame(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubfake.Options{})
	head := w.shop.MustPush("main", githubfake.Text("README.md", "# Shop\na\nb\n"))
	check(t, w.shop.Rename("acme/store"))
	expect := func(path, want string) {
		t.Helper()
		query := fmt.Sprintf(`{"query":"blame","variables":{"owner":"acme","name":"shop","commit":%q,"path":%q}}`, head, path)
		if got := w.send(w.request(http.MethodPost, w.URL()+githubfake.GraphQLPath, query)); got.status != 200 || !strings.Contains(got.body, want) {
			t.Errorf("blame %s = %d %s; want %s", path, got.status, got.body, want)
		}
	}
	expect("README.md", `"startingLine":2,"endingLine":3,"commit":{"oid":"`+head)
	expect("src", "NOT_FOUND")
	w.shop.SetPolicy(githubfake.SAML)
	expect("README.md", "FORBIDDEN")
	w.ada.PrimaryLimit(time.Hour)
	expect("README.md", "RATE_LIMITED")
}
