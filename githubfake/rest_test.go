package githubfake_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/google/go-github/v66/github"

	"github.com/groundplan/groundplan/githubfake"
)

func TestTokens(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubfake.Options{})
	for kind, scopes := range map[githubfake.TokenKind]string{
		githubfake.Classic: "repo", githubfake.OAuth: "repo", githubfake.FineGrained: "", githubfake.AppUser: "",
	} {
		w.token = w.ada.NewToken(kind)
		user, resp, err := w.client().Users.Get(t.Context(), "")
		check(t, err)
		equal(t, user.GetID(), w.ada.ID())
		equal(t, resp.Header.Get("X-OAuth-Scopes"), scopes)
		w.Revoke(w.token)
		w.expect("user", 401, "Bad credentials")
	}
	w.token = "ghp_chosen"
	w.ada.AddToken(w.token)
	w.expect(shopPath, 200, `"private":true`)
	w.SetScopes(w.token, "gist")
	w.expect(shopPath, 404, "Not Found")

	w.token = ""
	w.expect("user", 401, "Requires authentication")
	w.expect("meta", 200, "installed_version")
	w.expect("meta", 400, "not supported", "X-GitHub-Api-Version", "1999-01-01")
	w.expect("meta", 403, "User-Agent", "User-Agent", "")
	w.expect(shopPath, 404, "Not Found")
	w.shop.SetPrivate(false)
	w.expect(shopPath, 200, `"private":false`)
}

func TestWithdrawRenameAndDelete(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubfake.Options{})
	byID := fmt.Sprint("repositories/", w.shop.ID())
	w.expect("repos/ACME/Shop", 200, `"full_name":"acme/shop"`)

	check(t, w.shop.Rename("globex/store"))
	moved := w.expect(shopPath+"/contents/C%23?ref=main", 301, "Moved Permanently")
	equal(t, moved.header.Get("Location"), w.RESTURL()+byID+"/contents/C%23?ref=main")
	repo, _, err := w.client().Repositories.Get(t.Context(), "acme", "shop")
	check(t, err)
	equal(t, repo.GetFullName(), "globex/store")

	w.shop.Withdraw(w.ada)
	w.expect(shopPath, 404, "Not Found")
	w.expect(byID+"/contents/README.md", 404, "Not Found")
	w.shop.Grant(w.ada)

	successor := w.add("acme/shop", nil)
	w.expect(shopPath, 200, fmt.Sprintf(`"id":%d`, successor.ID()))
	w.expect(byID+"/contents/README.md", 200, "base64")
	if err := successor.Rename("Globex/Store"); err == nil {
		t.Error("renamed onto a name in use")
	}
	w.shop.Delete()
	w.expect(byID, 404, "Not Found")
	w.expect("repos/globex/store", 404, "Not Found")
	w.expect(shopPath, 200, "")
}

func TestListOfThousands(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubfake.Options{})
	for i := range 2999 {
		w.add(fmt.Sprintf("acme/r%04d", i), githubfake.Txtar(shopFiles))
	}
	w.MustAddRepo(githubfake.RepoOptions{Name: "other/public"})
	w.Repo("acme/r0007").MustPush("main")
	list := func(page int) ([]*github.Repository, *github.Response) {
		repos, resp, err := w.client().Repositories.ListByAuthenticatedUser(t.Context(), &github.RepositoryListByAuthenticatedUserOptions{
			Sort: "pushed", ListOptions: github.ListOptions{Page: page, PerPage: 500},
		})
		check(t, err)
		return repos, resp
	}
	repos, resp := list(1)
	equal(t, []int{len(repos), resp.NextPage, resp.LastPage}, []int{100, 2, 30})
	equal(t, []string{repos[0].GetName(), repos[1].GetName()}, []string{"r0007", "r2998"})
	repos, resp = list(30)
	equal(t, []int{resp.PrevPage, resp.NextPage}, []int{29, 0})
	equal(t, repos[99].GetName(), "shop")
	repos, _ = list(31)
	equal(t, len(repos), 0)
	w.expect("user/repos?type=all&visibility=all", 422, "cannot specify type")
}

func TestBranchNames(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubfake.Options{})
	for i, branch := range []string{"release/1.x", "fix#1", "größe"} {
		name := fmt.Sprint("r", i)
		repo := w.MustAddRepo(githubfake.RepoOptions{Name: "ada/" + name, Private: true, DefaultBranch: branch, Source: githubfake.Txtar(shopFiles)})
		ref, _, err := w.client().Git.GetRef(t.Context(), "ada", name, "heads/"+branch)
		check(t, err)
		equal(t, ref.GetObject().GetSHA(), repo.Head())
		for _, rev := range []string{"HEAD", branch, "heads/" + branch, repo.Head(), repo.Head()[:8]} {
			id, _, err := w.client().Repositories.GetCommitSHA1(t.Context(), "ada", name, rev, "")
			check(t, err)
			equal(t, id, repo.Head())
		}
	}
	w.expect("repos/ada/r0/git/ref/heads/release%2F1.x", 200, `"refs/heads/release/1.x"`)
	w.expect("repos/ada/r0/git/ref/heads/main", 404, "Not Found")
}

func TestEmptyRepositoryAndUnknownCommit(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubfake.Options{})
	empty, unknown := w.add("acme/empty", nil), strings.Repeat("1", 40)
	equal(t, empty.Head(), "")
	w.expect("repos/acme/empty", 200, `"default_branch":"main"`)
	w.expect("repos/acme/empty/contents/", 404, "This repository is empty.")
	for _, path := range []string{"git/ref/heads/", "git/trees/", "git/blobs/", "git/commits/"} {
		w.expect("repos/acme/empty/"+path+unknown, 409, "Git Repository is empty.")
		w.expect(shopPath+"/"+path+unknown, 404, "Not Found")
	}
	w.expect(shopPath+"/commits/"+unknown, 422, "No commit found for SHA")
	w.expect(shopPath+"/contents/?ref="+unknown, 404, "No commit found for the ref")
	empty.MustPush("main", githubfake.Text("a", "b"))
	w.expectFile("acme/empty", "a", "b")
}

func TestGitData(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubfake.Options{})
	ctx, client, first := t.Context(), w.client(), w.shop.Head()
	head := w.shop.MustPush("main",
		githubfake.File{Path: "run", Content: "#!/bin/sh\n", Mode: githubfake.Executable},
		githubfake.File{Path: "lib", Content: first, Mode: githubfake.Submodule},
		githubfake.Text(".gitmodules", "[submodule \"x\"]\n\tpath = lib\n\turl = ../lib.git\n"),
		githubfake.Link("link", "run"))

	commit, _, err := client.Git.GetCommit(ctx, "acme", "shop", head)
	check(t, err)
	equal(t, commit.Parents[0].GetSHA(), first)
	outer, _, err := client.Repositories.GetCommit(ctx, "acme", "shop", "main", nil)
	check(t, err)
	equal(t, outer.GetCommit().GetTree().GetSHA(), commit.GetTree().GetSHA())

	tree, _, err := client.Git.GetTree(ctx, "acme", "shop", commit.GetTree().GetSHA(), true)
	check(t, err)
	var listed []string
	for _, e := range tree.Entries[1:] {
		listed = append(listed, fmt.Sprint(e.GetMode(), " ", e.GetType(), " ", e.GetPath(), " ", e.GetSize()))
	}
	equal(t, listed, []string{
		"100644 blob README.md 7", "160000 commit lib 0", "120000 blob link 3",
		"100755 blob run 10", "040000 tree src 0", "100644 blob src/main.go 13",
	})
	readme := tree.Entries[1].GetSHA()
	raw, _, err := client.Git.GetBlobRaw(ctx, "acme", "shop", readme)
	check(t, err)
	equal(t, string(raw), "# Shop\n")
	w.expect(shopPath+"/git/blobs/"+readme, 200, `"content":"IyBTaG9wCg==\n"`)
	w.expect(shopPath+"/git/blobs/"+head, 404, "Not Found")
	w.expect(shopPath+"/git/trees/"+readme, 404, "Not Found")
	w.expect(shopPath+"/contents/lib", 200, `"submodule_git_url":"../lib.git"`)
	w.expect(shopPath+"/contents", 200, `"type":"submodule"`, "X-GitHub-Api-Version", "2026-03-10")
	w.expectFile("acme/shop", "link", "#!/bin/sh\n")

	w.expect(shopPath+"/git/trees/"+head+"?recursive=0", 200, "src/main.go")
	w.SetTreeLimit(3)
	w.expect(shopPath+"/git/trees/"+head+"?recursive=1", 200, `"truncated":true`)
	w.expect(shopPath+"/git/trees/"+head, 200, `"truncated":false`)
}

func TestETagsAndQuota(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubfake.Options{RateLimit: 3})
	const path = shopPath + "/commits/HEAD"
	etag := w.expect(path, 200, "").header.Get("ETag")
	equal(t, w.expect(path, 304, "", "If-None-Match", etag).header.Get("X-RateLimit-Remaining"), "2")
	w.expect("rate_limit", 200, `"remaining":2`)

	w.token = w.ada.NewToken(githubfake.OAuth)
	etag = w.expect(path, 200, "", "If-None-Match", etag).header.Get("ETag")
	w.shop.MustPush("main")
	w.expect(path, 200, "", "If-None-Match", etag)
	equal(t, w.ada.QuotaUsed(), 3)

	_, _, err := w.client().Users.Get(t.Context(), "")
	if !errors.As(err, new(*github.RateLimitError)) {
		t.Errorf("over the quota: %v", err)
	}
	w.SetRateLimit(githubfake.Unlimited)
	w.ada.SecondaryLimit(time.Hour)
	_, _, err = w.client().Users.Get(t.Context(), "")
	if !errors.As(err, new(*github.AbuseRateLimitError)) {
		t.Errorf("under a secondary limit: %v", err)
	}
	w.ada.ClearLimits()
	w.expect("user", 200, "ada")
}

func TestPolicies(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubfake.Options{})
	for _, tc := range []struct {
		policy githubfake.Policy
		status int
		text   string
	}{
		{githubfake.IPAllowList, 403, "IP allow list enabled"},
		{githubfake.OAuthAppRestriction, 403, "OAuth App access restrictions"},
		{githubfake.Takedown, 451, `"reason":"dmca"`},
		{githubfake.TermsViolation, 403, `"reason":"tos"`},
		{githubfake.NoContentsPermission, 403, "not accessible by integration"},
		{githubfake.SAML, 403, "SAML enforcement"},
	} {
		w.shop.SetPolicy(tc.policy)
		w.expect(shopPath+"/commits/HEAD", tc.status, tc.text)
	}
	if sso := w.expect("user/repos", 200, "[]").header.Get("X-GitHub-SSO"); !strings.HasPrefix(sso, "partial-results; organizations=") {
		t.Errorf("X-GitHub-SSO = %q", sso)
	}
	w.shop.SetPolicy(githubfake.NoContentsPermission)
	w.expect(shopPath, 200, "shop")
}

func BenchmarkConditionalCommit(b *testing.B) {
	w := newWorld(b, githubfake.Options{})
	path := shopPath + "/commits/" + w.shop.Head()
	etag := w.expect(path, 200, "").header.Get("ETag")
	for b.Loop() {
		w.expect(path, http.StatusNotModified, "", "If-None-Match", etag)
	}
}
