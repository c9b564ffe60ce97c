package githubfake

import (
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// repoCall is a call on a repository that the caller can see.
type repoCall struct {
	*call
	repo  *Repo
	state *repoState
	store *store // set for the endpoints that read Git
}

// gitRoutes are the endpoints under a repository. Each is given the rest of the path.
var gitRoutes = []struct {
	prefix string
	get    func(*repoCall, string) response
	// whenEmpty is the status for a repository with no commits.
	whenEmpty int
}{
	{"contents/", (*repoCall).getContents, http.StatusNotFound},
	{"commits/", (*repoCall).getCommit, http.StatusConflict},
	{"compare/", (*repoCall).compare, http.StatusNotFound},
	{"pulls/", (*repoCall).getPull, http.StatusNotFound},
	{"issues/", (*repoCall).getIssue, http.StatusOK},
	{"collaborators/", (*repoCall).getPermission, http.StatusOK},
	{"branches/", (*repoCall).getBranches, http.StatusOK},
	{"tags/", (*repoCall).listTags, http.StatusOK},
	{"git/ref/", (*repoCall).getRef, http.StatusConflict},
	{"git/refs/", (*repoCall).getRef, http.StatusConflict},
	{"git/commits/", (*repoCall).getGitCommit, http.StatusConflict},
	{"git/trees/", (*repoCall).getTree, http.StatusConflict},
	{"git/blobs/", (*repoCall).getBlob, http.StatusConflict},
}

func (c *call) routeByName(path string) response {
	owner, rest, _ := strings.Cut(path, "/")
	name, rest, _ := strings.Cut(rest, "/")
	rc, ok := c.open(c.fake.Repo(owner + "/" + name))
	if !ok {
		return notFound()
	}
	if strings.EqualFold(rc.state.fullName(), owner+"/"+name) {
		return rc.route(rest)
	}
	moved := url.URL{
		Path:     strings.TrimSuffix(fmt.Sprintf("%s/repositories/%d/%s", RESTPath, rc.state.id, rest), "/"),
		RawQuery: c.request.URL.RawQuery,
	}
	location := c.origin + moved.String()
	status := http.StatusMovedPermanently
	if !c.isRead() { // after a 301 a client would ask again with GET
		status = http.StatusTemporaryRedirect
	}
	return errorResponse(status, errorJSON{Message: "Moved Permanently", URL: location}).with("Location", location)
}

func (c *call) routeByID(path string) response {
	digits, rest, _ := strings.Cut(path, "/")
	id, err := strconv.ParseInt(digits, 10, 64)
	if err != nil {
		return notFound()
	}
	var repo *Repo
	c.fake.locked(func() { repo = c.fake.repos[id] })
	rc, ok := c.open(repo)
	if !ok {
		return notFound()
	}
	return rc.route(rest)
}

// open reports false alike for a nil repository and for a hidden one.
func (c *call) open(repo *Repo) (*repoCall, bool) {
	c.fake.mu.Lock()
	defer c.fake.mu.Unlock()
	if repo == nil || !repo.visibleTo(c.credential) {
		return nil, false
	}
	state := repo.state
	return &repoCall{call: c, repo: repo, state: &state}, true
}

func (c *repoCall) route(path string) response {
	if refusal, refused := c.refusal(path); refused {
		return refusal
	}
	if !c.isRead() {
		return c.routeWrite(path)
	}
	if path == "" {
		return jsonResponse(c.describeRepo(c.state))
	}
	for _, route := range gitRoutes {
		rest, ok := strings.CutPrefix(path+"/", route.prefix)
		if !ok {
			continue
		}
		var err error
		switch c.store, err = c.repo.currentStore(); {
		case err != nil:
			return storeFailure(err, notFound())
		case route.whenEmpty == http.StatusOK, !c.store.empty():
			return route.get(c, strings.TrimSuffix(rest, "/"))
		case route.whenEmpty == http.StatusNotFound:
			return failure(route.whenEmpty, "This repository is empty.")
		default:
			return failure(route.whenEmpty, "Git Repository is empty.")
		}
	}
	return notFound()
}

// resolve is store.resolve, with HEAD and "" meaning the default branch.
func (c *repoCall) resolve(rev string) (*commit, error) {
	if rev == "" || rev == "HEAD" {
		rev = branchRef(c.state.defaultBranch)
	}
	return c.store.resolve(rev)
}

// apiURL and webURL link to something under the repository.
func (c *repoCall) apiURL(path string) string {
	return c.origin + RESTPath + "/repos/" + c.state.fullName() + "/" + escapePath(path)
}

func (c *repoCall) webURL(path string) string {
	return c.origin + "/" + c.state.fullName() + "/" + escapePath(path)
}

// escapePath escapes colons too, as the recorded listings do.
func escapePath(path string) string {
	return strings.ReplaceAll((&url.URL{Path: path}).EscapedPath(), ":", "%3A")
}

type repoJSON struct {
	ID            int64     `json:"id"`
	Name          string    `json:"name"`
	FullName      string    `json:"full_name"`
	Owner         userJSON  `json:"owner"`
	Private       bool      `json:"private"`
	Visibility    string    `json:"visibility"`
	Description   *string   `json:"description"`
	Fork          bool      `json:"fork"`
	Archived      bool      `json:"archived"`
	DefaultBranch string    `json:"default_branch"`
	URL           string    `json:"url"`
	HTMLURL       string    `json:"html_url"`
	CloneURL      string    `json:"clone_url"`
	CreatedAt     time.Time `json:"created_at"`
	UpdatedAt     time.Time `json:"updated_at"`
	PushedAt      time.Time `json:"pushed_at"`
	// Permissions are the caller's, and are absent without a credential.
	Permissions *permissionsJSON `json:"permissions,omitempty"`
}

type permissionsJSON struct {
	Admin bool `json:"admin"`
	Push  bool `json:"push"`
	Pull  bool `json:"pull"`
}

func (c *call) describeRepo(s *repoState) repoJSON {
	name, pushed := s.fullName(), s.pushed.UTC().Truncate(time.Second)
	repo := repoJSON{
		ID: s.id, Name: s.name, FullName: name, Owner: c.describeUser(s.owner),
		Private: s.private, Visibility: "public", Fork: s.fork, Archived: s.archived,
		DefaultBranch: s.defaultBranch,
		URL:           c.origin + RESTPath + "/repos/" + name,
		HTMLURL:       c.origin + "/" + name,
		CloneURL:      c.origin + "/" + name + ".git",
		CreatedAt:     s.created.UTC().Truncate(time.Second), UpdatedAt: pushed, PushedAt: pushed,
	}
	c.fake.locked(func() {
		if r := c.fake.repos[s.id]; r != nil && c.user != c.fake.anonymous {
			canPush := r.canPush(c.user)
			repo.Permissions = &permissionsJSON{Admin: canPush && s.owner == c.user, Push: canPush, Pull: true}
		}
	})
	if s.internal {
		repo.Visibility = "internal"
	} else if s.private {
		repo.Visibility = "private"
	}
	if s.description != "" {
		repo.Description = &s.description
	}
	return repo
}
