package githubfake

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// routeWrite answers the only requests that change a repository: those that open, edit and merge a pull request, and that
// write a comment.
func (c *repoCall) routeWrite(path string) response {
	method := c.request.Method
	if method == http.MethodPost && path == "pulls" {
		return c.createPull()
	}
	if rest, isIssue := strings.CutPrefix(path, "issues/"); isIssue {
		return c.writeComment(rest)
	}
	rest, isPull := strings.CutPrefix(path, "pulls/")
	digits, action, _ := strings.Cut(rest, "/")
	number, err := strconv.Atoi(digits)
	switch {
	case !isPull, err != nil:
		return notFound()
	case method == http.MethodPatch && action == "":
		return c.updatePull(number)
	case method == http.MethodPut && action == "merge":
		return c.mergePull(number)
	}
	return notFound()
}

// refusesWrite returns the answer for a caller who may not write, if this is one. A user who cannot push is given toReader.
func (c *repoCall) refusesWrite(permission string, toReader response) (response, bool) {
	if refusal, isRefused := c.refusesToken(permission); isRefused {
		return refusal, true
	}
	var canPush bool
	c.fake.locked(func() { canPush = c.repo.canPush(c.user) })
	return toReader, !canPush
}

// refusesToken returns the answer for a token with which no user may write. An app's is one, as the fake's apps have only
// read permissions.
func (c *repoCall) refusesToken(permission string) (response, bool) {
	switch {
	case c.user == c.fake.anonymous:
		return failure(http.StatusUnauthorized, "Requires authentication"), true
	case strings.HasPrefix(bearerToken(c.request.Header), string(AppUser)):
		return c.lacks(permission), true
	case !c.readsPrivate() && !slices.Contains(c.scopes, "public_repo"):
		return notFound(), true
	}
	return response{}, false
}

// readJSON reads a request's body, which may be empty.
func readJSON[T any](r *http.Request) (body T, err error) {
	err = json.NewDecoder(r.Body).Decode(&body)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return body, refuse(http.StatusUnprocessableEntity, fmt.Sprintf("Invalid request.\n\nFor 'properties/%s', the type is wrong.", wrong.Field))
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return body, refuse(http.StatusBadRequest, "Problems parsing JSON")
	}
	return body, nil
}

// writeFailure answers a refusal as GitHub would, and broken storage with 500.
func writeFailure(err error) response {
	if refused, ok := errors.AsType[*refusedError](err); ok {
		return errorResponse(refused.status, refused.body)
	}
	return storeFailure(err, notFound())
}

// createPull answers POST pulls.
func (c *repoCall) createPull() response {
	if refusal, refused := c.refusesWrite("pull_requests=write", writeFailure(invalidPull("must be a collaborator"))); refused {
		return refusal
	}
	body, err := readJSON[struct{ Title, Body, Head, Base string }](c.request)
	switch {
	case err != nil:
		return writeFailure(err)
	case body.Base == "":
		return failure(http.StatusUnprocessableEntity, "Invalid request.\n\n\"base\" wasn't supplied.")
	case body.Head == "":
		return failure(http.StatusUnprocessableEntity, "Invalid request.\n\n\"head\" wasn't supplied.")
	}
	if owner, branch, ok := strings.Cut(body.Head, ":"); ok && strings.EqualFold(owner, c.state.owner.login) {
		body.Head = branch
	}
	number, err := c.repo.OpenPull(PullRequest{Title: body.Title, Body: body.Body, Head: body.Head, Base: body.Base, Author: c.user.login})
	if err != nil {
		return writeFailure(err)
	}
	return c.changedPull(number, http.StatusCreated).with("Location", c.apiURL(fmt.Sprint("pulls/", number)))
}

// updatePull answers PATCH pulls/{number}.
func (c *repoCall) updatePull(number int) response {
	if refusal, refused := c.refusesWrite("pull_requests=write", notFound()); refused {
		return refusal
	}
	body, err := readJSON[struct {
		pullEdit
		Base string
	}](c.request)
	if err != nil {
		return writeFailure(err)
	}
	if t, err := c.repo.pullThread(number); err == nil && cmp.Or(body.Base, t.pull.base.branch) != t.pull.base.branch {
		return failure(http.StatusNotImplemented, "githubfake cannot change the base of a pull request")
	}
	if err := c.repo.editPull(number, body.pullEdit); err != nil {
		return writeFailure(err)
	}
	return c.changedPull(number, http.StatusOK)
}

// changedPull answers with a pull request that was just written. As on GitHub, whether it is mergeable is not yet known.
func (c *repoCall) changedPull(number, status int) response {
	t, err := c.repo.pullThread(number)
	if err != nil {
		return writeFailure(err)
	}
	return jsonResponse(c.describePull(number, t)).withStatus(status)
}

// mergePull answers PUT pulls/{number}/merge.
func (c *repoCall) mergePull(number int) response {
	if refusal, refused := c.refusesWrite("contents=write", notFound()); refused {
		return refusal
	}
	request, err := readJSON[mergeRequest](c.request)
	if err != nil {
		return writeFailure(err)
	}
	merger := signature{Name: c.user.login, Email: fmt.Sprintf("%d+%s@users.noreply.github.com", c.user.id, c.user.login)}
	commit, err := c.repo.mergePull(number, request, merger)
	if err != nil {
		return writeFailure(err)
	}
	return jsonResponse(struct {
		SHA     string `json:"sha"`
		Merged  bool   `json:"merged"`
		Message string `json:"message"`
	}{commit, true, "Pull Request successfully merged"})
}
