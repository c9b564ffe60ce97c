package githubfake_test

import (
	"errors"
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-github/v66/github"

	"github.com/groundplan/groundplan/githubfake"
)

func (w *world) create(title, head, base string) (*github.PullRequest, *github.Response, error) {
	return w.client().PullRequests.Create(w.t.Context(), "acme", "shop", &github.NewPullRequest{Title: &title, Head: &head, Base: &base})
}

// edit changes the first pull request.
func (w *world) edit(change github.PullRequest) error {
	_, _, err := w.client().PullRequests.Edit(w.t.Context(), "acme", "shop", 1, &change)
	return err
}

func (w *world) merge(number int, options github.PullRequestOptions) error {
	_, _, err := w.client().PullRequests.Merge(w.t.Context(), "acme", "shop", number, "", &options)
	return err
}

func answered(t *testing.T, err error, status int, text string) {
	t.Helper()
	refusal, ok := errors.AsType[*github.ErrorResponse](err)
	if !ok || refusal.Response.StatusCode != status || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want %d with %q", err, status, text)
	}
}

func TestPullThroughREST(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubfake.Options{})
	var told []string
	w.OnMerge(func(m githubfake.Merged) { told = append(told, m.Branch, m.Commit, m.Repo.Head()) })
	first := w.commit("work", "First", "a", "a")
	opened, resp, err := w.create("Add a", "acme:work", "main")
	check(t, err)
	equal(t, []int{resp.StatusCode, opened.GetNumber()}, []int{201, 1})
	equal(t, []string{opened.GetState(), opened.User.GetLogin(), opened.Head.GetRef()}, []string{"open", "ada", "work"})

	check(t, w.edit(github.PullRequest{Title: new("Add b"), Body: new("Step 1"), State: new("closed")}))
	answered(t, w.merge(1, github.PullRequestOptions{}), 405, "not mergeable")
	head := w.commit("work", "Second", "b", "b")
	check(t, w.edit(github.PullRequest{State: new("open")}))
	got := w.pull(1)
	equal(t, []string{got.GetTitle(), got.GetBody(), got.Head.GetSHA()}, []string{"Add b", "Step 1", head})

	answered(t, w.merge(1, github.PullRequestOptions{SHA: first}), 409, "Head branch was modified")
	answered(t, w.merge(1, github.PullRequestOptions{MergeMethod: "octopus"}), 422, "merge_method")
	answered(t, w.merge(w.shop.AddIssue(githubfake.Issue{}), github.PullRequestOptions{}), 404, "Not Found")
	check(t, w.shop.Rename("acme/store"))
	result, _, err := w.client().PullRequests.Merge(t.Context(), "acme", "shop", 1, "Why.",
		&github.PullRequestOptions{SHA: head, MergeMethod: "squash", CommitTitle: "Land it"})
	check(t, err)
	equal(t, result.GetMerged(), true)
	equal(t, told, []string{"main", result.GetSHA(), result.GetSHA()})
	w.expect("repos/acme/store/commits/main", 200, `"message":"Land it\n\nWhy."`)
	w.expect("repos/acme/store/issues/1", 200, `"merged_at":"`)
	answered(t, w.edit(github.PullRequest{Title: new("Lost"), State: new("open")}), 422, "has been merged")
	equal(t, w.pull(1).GetTitle(), "Add b")
}

func TestBadPullRequests(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubfake.Options{})
	w.commit("work", "First", "a", "a")
	w.openPull("work")
	_, err := w.shop.ForcePush("orphan", githubfake.Text("a", "a"))
	check(t, err)
	for _, bad := range []struct{ title, head, base, want string }{
		{" ", "work", "main", "Field:title Code:missing_field"},
		{"T", "absent", "main", "Field:head Code:invalid"},
		{"T", "other:work", "main", "Field:head Code:invalid"},
		{"T", "work", "main~1", "Field:base Code:invalid"},
		{"T", "work", "", `"base" wasn't supplied`},
		{"T", "main", "work", "No commits between work and main"},
		{"T", "orphan", "main", "no history in common"},
		{"T", "work", "main", "A pull request already exists for acme:work."},
	} {
		_, _, err := w.create(bad.title, bad.head, bad.base)
		answered(t, err, 422, bad.want)
	}
	for body, status := range map[string]int{`{`: 400, `{"title":1}`: 422, `{"state":"merged"}`: 422, `{"base":"orphan"}`: 501} {
		equal(t, w.send(w.request(http.MethodPatch, w.RESTURL()+shopPath+"/pulls/1", body)).status, status)
	}

	check(t, errors.Join(w.shop.ClosePull(1), w.shop.DeleteBranch("work")))
	w.commit("work", "Anew", "b", "b")
	answered(t, w.edit(github.PullRequest{State: new("open")}), 422, "force-pushed or recreated")
}

func TestWritesNeedPermission(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubfake.Options{})
	w.commit("work", "First", "a", "a")
	w.commit("more", "Second", "b", "b")
	w.openPull("work")
	w.shop.SetPrivate(false)
	reader, unscoped, writer, before := w.AddUser("grace"), w.ada.NewToken(githubfake.Classic), w.token, w.shop.Head()
	w.shop.GrantRead(reader)
	w.SetScopes(unscoped)
	for token, want := range map[string][3]int{
		reader.NewToken(githubfake.Classic): {422, 404, 404},
		w.ada.NewToken(githubfake.AppUser):  {403, 403, 403},
		unscoped:                            {404, 404, 404},
	} {
		w.token = token
		_, _, err := w.create("T", "more", "main")
		answered(t, err, want[0], "")
		answered(t, w.edit(github.PullRequest{State: new("closed")}), want[1], "")
		answered(t, w.merge(1, github.PullRequestOptions{}), want[2], "")
	}
	w.token = ""
	equal(t, w.send(w.request(http.MethodPut, w.RESTURL()+shopPath+"/pulls/1/merge", "")).status, 401)

	w.token = writer
	for _, path := range []string{"user", shopPath, shopPath + "/contents/a", shopPath + "/issues/1/labels", shopPath + "/git/refs/heads/work"} {
		for _, method := range []string{http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete} {
			equal(t, w.send(w.request(method, w.RESTURL()+path, "{}")).status, 404)
		}
	}
	equal(t, []string{w.shop.Head(), w.pull(1).GetState()}, []string{before, "open"})

	w.shop.Delete()
	w.MustAddRepo(githubfake.RepoOptions{Name: "acme/shop", Archived: true, Members: []*githubfake.User{w.ada}})
	_, _, err := w.create("T", "more", "main")
	answered(t, err, 403, "archived")
}
