package githubfake

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// Issue is what people wrote in an issue, or in the conversation of a pull request.
type Issue struct {
	Title, Body string
	// Author is a login. An empty one is an account that was deleted.
	Author   string
	Closed   bool
	Comments []Comment
}

// Comment is one comment on an issue or a pull request.
type Comment struct {
	Author, Body string
}

// thread is an issue or a pull request. They share one series of numbers.
type thread struct {
	Issue
	created time.Time
	pull    *pull  // nil for an issue; replaced, never changed
	deleted bool   // it answers 410
	movedTo string // the API path that it was transferred to
}

// AddIssue opens an issue and returns its number.
func (r *Repo) AddIssue(issue Issue) int { return r.addThread(thread{Issue: issue}) }

// SetIssue replaces the text and state of an issue or a pull request. An unknown number fails as in [Fake.MustAddRepo].
func (r *Repo) SetIssue(number int, issue Issue) {
	r.changeThread(number, func(t *thread) { t.Issue = issue })
}

// DeleteIssue has an issue answer 410.
func (r *Repo) DeleteIssue(number int) { r.changeThread(number, func(t *thread) { t.deleted = true }) }

// TransferIssue moves an issue to another repository. Its old address redirects there, and that of its comments does not.
func (r *Repo) TransferIssue(number int, to *Repo) {
	var moved Issue
	r.changeThread(number, func(t *thread) { moved = t.Issue })
	newNumber := to.AddIssue(moved)
	r.changeThread(number, func(t *thread) { t.movedTo = fmt.Sprintf("/repositories/%d/issues/%d", to.state.id, newNumber) })
}

func (r *Repo) addThread(t thread) (number int) {
	t.created = time.Now().UTC().Truncate(time.Second)
	r.fake.locked(func() {
		r.threads = append(r.threads, t)
		number = len(r.threads)
	})
	return number
}

func (r *Repo) changeThread(number int, change func(*thread)) {
	err := fmt.Errorf("githubfake: no issue or pull request %d", number)
	r.fake.locked(func() {
		if number >= 1 && number <= len(r.threads) {
			change(&r.threads[number-1])
			err = nil
		}
	})
	r.fake.must(err)
}

// thread returns a copy of the thread that a path's segment names.
func (c *repoCall) thread(digits string) (t thread, number int, found bool) {
	number, err := strconv.Atoi(digits)
	c.fake.locked(func() {
		if found = err == nil && number >= 1 && number <= len(c.repo.threads); found {
			t = c.repo.threads[number-1]
		}
	})
	return t, number, found
}

type authorJSON struct {
	Login string `json:"login"`
}

// postJSON is what an issue, a pull request and a comment all have.
type postJSON struct {
	User      *authorJSON `json:"user"`
	Body      *string     `json:"body"` // null when it is empty
	CreatedAt time.Time   `json:"created_at"`
}

func describePost(author, body string, created time.Time) postJSON {
	post := postJSON{CreatedAt: created}
	if author != "" {
		post.User = &authorJSON{author}
	}
	if body != "" {
		post.Body = &body
	}
	return post
}

type threadJSON struct {
	postJSON
	Number   int    `json:"number"`
	Title    string `json:"title"`
	State    string `json:"state"`
	Comments int    `json:"comments"`
}

func (t thread) describe(number int) threadJSON {
	return threadJSON{describePost(t.Author, t.Body, t.created), number, t.Title, t.state(), len(t.Comments)}
}

func (t thread) state() string {
	if t.Closed || t.pull != nil && t.pull.merged() {
		return stateClosed
	}
	return stateOpen
}

type pullLinkJSON struct {
	URL      string     `json:"url"`
	MergedAt *time.Time `json:"merged_at"`
}

// getIssue answers issues/{number} and issues/{number}/comments, for pull requests too.
func (c *repoCall) getIssue(path string) response {
	digits, rest, _ := strings.Cut(path, "/")
	t, number, found := c.thread(digits)
	// The permission for pull requests opens their comments, but not issues/{number} (readthedocs/readthedocs.org#12816).
	if c.state.policy == NoIssuesPermission && (t.pull == nil || rest == "") {
		return c.lacks("issues=read")
	}
	switch {
	case !found, rest != "" && (rest != "comments" || t.movedTo != ""):
		return notFound()
	case t.deleted:
		return failure(http.StatusGone, "This issue was deleted")
	case t.movedTo != "":
		return failure(http.StatusMovedPermanently, "Moved Permanently").with("Location", c.origin+RESTPath+t.movedTo)
	case rest == "comments":
		from, to, link := c.page(len(t.Comments))
		comments := []commentJSON{}
		for index := from; index < to; index++ {
			comments = append(comments, t.describeComment(number, index))
		}
		return jsonResponse(comments).with("Link", link)
	}
	var link *pullLinkJSON
	if t.pull != nil {
		link = &pullLinkJSON{URL: c.apiURL("pulls/" + digits), MergedAt: t.pull.mergedAtJSON()}
	}
	return jsonResponse(struct {
		threadJSON
		PullRequest *pullLinkJSON `json:"pull_request,omitempty"`
	}{t.describe(number), link})
}
