package githubfake_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-github/v66/github"

	"github.com/groundplan/groundplan/githubfake"
)

func TestWritingComments(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubfake.Options{})
	number := w.shop.AddIssue(githubfake.Issue{Title: "Refunds"})
	post := func(token, body string) (id int64, status int) {
		w.token = token
		posted, response, _ := w.client().Issues.CreateComment(t.Context(), "acme", "shop", number, &github.IssueComment{Body: &body})
		return posted.GetID(), response.StatusCode
	}
	edit := func(token string, id int64, body string) (status int) {
		w.token = token
		_, response, _ := w.client().Issues.EditComment(t.Context(), "acme", "shop", id, &github.IssueComment{Body: &body})
		return response.StatusCode
	}
	ada, writer, reader := w.token, w.shop.NewWorkflowToken(githubfake.WorkflowWrites), w.shop.NewWorkflowToken(githubfake.WorkflowReads)
	adas, _ := post(ada, "Hello")
	own, status := post(writer, "First")
	equal(t, status, http.StatusCreated)
	equal(t, edit(writer, own, "Second"), http.StatusOK)
	equal(t, edit(writer, adas, "Replaced"), http.StatusOK)
	equal(t, edit(writer, own+1, "Nowhere"), http.StatusNotFound)
	equal(t, edit(reader, own, "Third"), http.StatusForbidden)
	for _, refused := range []struct {
		token, body string
		status      int
	}{
		{reader, "From a fork", http.StatusForbidden},
		{w.add("acme/other", nil).NewWorkflowToken(githubfake.WorkflowWrites), "From elsewhere", http.StatusNotFound},
		{writer, " ", http.StatusUnprocessableEntity},
		{writer, strings.Repeat("a", 65_537), http.StatusUnprocessableEntity},
	} {
		_, status := post(refused.token, refused.body)
		equal(t, status, refused.status)
	}
	equal(t, w.shop.Comments(number), []githubfake.Comment{{Author: "ada", Body: "Replaced"}, {Author: githubfake.WorkflowLogin, Body: "Second"}})
	equal(t, edit(writer, own, strings.Repeat("é", 65_536)), http.StatusOK)

	w.token = reader
	w.expect(shopPath+"/issues/1/comments?per_page=1&page=2", http.StatusOK, githubfake.WorkflowLogin)
	w.expect("user", http.StatusForbidden, "not accessible by integration")
}
