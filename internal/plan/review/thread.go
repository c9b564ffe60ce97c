package review

import (
	"time"

	"github.com/google/uuid"

	"github.com/groundplan/groundplan/internal/account"
)

// The bounds of comments.
const (
	MaxBodyChars  = 10_000 // of a review too
	MaxQuoteChars = 5_000
	MaxInPlan     = 2_000
	MaxInThread   = 100
	// MaxByCommenter keeps one commenter, who on a public repository may be anyone, from using up a plan's room.
	MaxByCommenter = 500
)

// Comment is what one person, or a model or client of theirs, wrote.
type Comment struct {
	ID, Thread uuid.UUID
	Author     account.Actor
	Body       string
	CreatedAt  time.Time
	EditedAt   *time.Time
}

// Thread is comments on a passage, or on the whole plan if it has no quote. Its id is that of its first comment.
type Thread struct {
	ID uuid.UUID
	// Number orders a plan's threads, and Revision is the one on which the thread began.
	Number, Revision int
	Quote            string
	Anchor           Anchor
	Resolved         bool
	Comments         []Comment

	// At is the passage's place in the present text, and Line the line on which it starts. Both are zero without one.
	At   Span
	Line int
}

// IsOutdated reports whether the passage is gone from the plan.
func (t Thread) IsOutdated() bool { return t.Quote != "" && t.At == Span{} }

// Comment returns one of the thread's.
func (t Thread) Comment(id uuid.UUID) (Comment, bool) {
	for _, comment := range t.Comments {
		if comment.ID == id {
			return comment, true
		}
	}
	return Comment{}, false
}
