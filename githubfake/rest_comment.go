package githubfake

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// commentsPerThread spaces the ids of comments, each of which is made of its thread's number and its place there.
const commentsPerThread = 1_000_000

type commentJSON struct {
	ID int64 `json:"id"`
	postJSON
}

func (t thread) describeComment(number, index int) commentJSON {
	comment := t.Comments[index]
	return commentJSON{int64(number)*commentsPerThread + int64(index), describePost(comment.Author, comment.Body, t.created)}
}

// Comments returns those of an issue or a pull request, the oldest first.
func (r *Repo) Comments(number int) (comments []Comment) {
	r.changeThread(number, func(t *thread) { comments = slices.Clone(t.Comments) })
	return comments
}

// AddComment adds one to an issue or a pull request.
func (r *Repo) AddComment(number int, comment Comment) {
	r.changeThread(number, func(t *thread) { t.Comments = append(slices.Clone(t.Comments), comment) })
}

// writeComment answers POST issues/{number}/comments and PATCH issues/comments/{id}, given what follows "issues/".
func (c *repoCall) writeComment(path string) response {
	first, second, _ := strings.Cut(path, "/")
	switch {
	case c.request.Method == http.MethodPost && second == "comments":
		return c.createComment(first)
	case c.request.Method == http.MethodPatch && first == "comments":
		return c.updateComment(second)
	}
	return notFound()
}

// createComment lets anyone comment who can read the repository.
func (c *repoCall) createComment(digits string) response {
	t, number, found := c.thread(digits)
	if !found || t.deleted || t.movedTo != "" {
		return notFound()
	}
	body, refusal, isRefused := c.readComment(true)
	if isRefused {
		return refusal
	}
	var created commentJSON
	c.repo.changeThread(number, func(t *thread) {
		t.Comments = append(slices.Clone(t.Comments), Comment{Author: c.user.login, Body: body})
		created = t.describeComment(number, len(t.Comments)-1)
	})
	return jsonResponse(created).withStatus(http.StatusCreated)
}

// updateComment lets its author edit a comment, and also whoever can write to the repository.
func (c *repoCall) updateComment(digits string) response {
	id, _ := strconv.Atoi(digits)
	t, number, found := c.thread(strconv.Itoa(id / commentsPerThread))
	index := id % commentsPerThread
	if !found || t.deleted || index >= len(t.Comments) {
		return notFound()
	}
	body, refusal, isRefused := c.readComment(t.Comments[index].Author == c.user.login)
	if isRefused {
		return refusal
	}
	var updated commentJSON
	c.repo.changeThread(number, func(t *thread) {
		t.Comments = slices.Clone(t.Comments)
		t.Comments[index].Body = body
		updated = t.describeComment(number, index)
	})
	return jsonResponse(updated)
}

// readComment returns the text that a request gives a comment, or the answer that refuses it.
func (c *repoCall) readComment(isCallersOwn bool) (body string, refusal response, isRefused bool) {
	const permission = "issues=write; pull_requests=write"
	if c.workflow != nil && (c.workflow.repo != c.repo || c.workflow.access != WorkflowWrites) {
		return "", c.lacks(permission), true
	}
	if c.workflow == nil {
		toReader := failure(http.StatusForbidden, "Must have admin rights to Repository.")
		if refusal, isRefused := c.refusesToken(permission); isRefused {
			return "", refusal, true
		} else if refusal, isRefused := c.refusesWrite(permission, toReader); isRefused && !isCallersOwn {
			return "", refusal, true
		}
	}
	asked, err := readJSON[struct{ Body string }](c.request)
	invalid := func(message string) error {
		detail := errorDetailJSON{Resource: "IssueComment", Field: "data", Code: "unprocessable", Message: message}
		return refuse(http.StatusUnprocessableEntity, "Validation Failed", detail)
	}
	switch {
	case err != nil:
	case c.state.archived:
		err = errArchived
	case strings.TrimSpace(asked.Body) == "":
		err = invalid("Body cannot be blank")
	case utf8.RuneCountInString(asked.Body) > maxCommentChars:
		err = invalid("Body is too long (maximum is 65536 characters)")
	default:
		return asked.Body, response{}, false
	}
	return "", writeFailure(err), true
}
