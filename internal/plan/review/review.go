// Package review is how colleagues comment on a plan and approve it.
package review

import (
	"strings"

	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/plan"
)

// Store keeps threads and reviews.
type Store interface {
	CommentStore
	ReviewStore
	ContributionStore
}

// Service takes and lists comments and reviews.
type Service struct {
	Store Store
	Plans *plan.Service
}

// cleanRemark checks the body of a comment or a review, and gives it the line ends that a browser's text area has.
func cleanRemark(body string) (string, error) {
	body = strings.TrimRight(strings.TrimLeft(plan.WithLF(body), "\n\ufeff"), " \t\n")
	if err := plan.CheckText("body", body, MaxBodyChars); err != nil {
		return body, err
	}
	if len(Mentions(body)) > MaxMentions {
		return body, fault.Invalid("body", "Mention at most %d people. An @ within backticks mentions nobody.", MaxMentions)
	}
	return body, nil
}
