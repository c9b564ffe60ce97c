package githubfake

import (
	"fmt"
	"net/http"
	"strings"
)

// Why [Repo.MergePull] refuses a pull request. Each has GitHub's words.
var (
	// ErrNotOpen is for one that is closed or already merged.
	ErrNotOpen error = refuse(http.StatusMethodNotAllowed, "Pull Request is not mergeable")
	// ErrConflict is for one that conflicts with its base.
	ErrConflict error = refuse(http.StatusMethodNotAllowed, "Pull Request has merge conflicts")
	// ErrCannotRebase is for one that can be merged or squashed, but has a commit that conflicts by itself.
	ErrCannotRebase error = refuse(http.StatusMethodNotAllowed, "This branch can't be rebased")
)

var (
	errNoPull    = refuse(http.StatusNotFound, "Not Found")
	errArchived  = refuse(http.StatusForbidden, "Repository was archived so is read-only.")
	errHeadMoved = refuse(http.StatusConflict, "Head branch was modified. Review and try the merge again.")
)

// refusedError is a change that GitHub would not make, with the answer that it would give.
type refusedError struct {
	status int
	body   errorJSON
}

func refuse(status int, message string, details ...errorDetailJSON) *refusedError {
	return &refusedError{status, errorJSON{Message: message, Errors: details}}
}

func (e *refusedError) Error() string {
	parts := []string{e.body.Message}
	for _, detail := range e.body.Errors {
		parts = append(parts, detail.String())
	}
	return strings.Join(parts, ": ")
}

// errorDetailJSON has a field or, with the code "custom", a message.
type errorDetailJSON struct {
	Resource string `json:"resource"`
	Field    string `json:"field,omitempty"`
	Code     string `json:"code"`
	Message  string `json:"message,omitempty"`
}

func (d errorDetailJSON) String() string {
	if d.Message != "" {
		return d.Message
	}
	return d.Field + ": " + d.Code
}

func invalidField(field, code string) *refusedError {
	return refuse(http.StatusUnprocessableEntity, "Validation Failed", errorDetailJSON{Resource: "PullRequest", Field: field, Code: code})
}

func invalidPull(format string, args ...any) *refusedError {
	return refuse(http.StatusUnprocessableEntity, "Validation Failed",
		errorDetailJSON{Resource: "PullRequest", Code: "custom", Message: fmt.Sprintf(format, args...)})
}
