package tool

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/groundplan/groundplan/internal/base/cursor"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/review"
)

type listCommentsArguments struct {
	IncludeResolved bool   `json:"includeResolved,omitempty"`
	Cursor          string `json:"cursor,omitempty" max:"8192"`
}

// commentPosition is a place among threads, one of which may be too long for an answer.
type commentPosition struct {
	Page string `json:"p,omitempty"` // the service's cursor
	// Skip counts the comments of the thread Of that have been shown.
	Of   uuid.UUID `json:"o,omitzero"`
	Skip uint      `json:"s,omitempty"`
}

var listComments = define(Tool{
	Name:           "list_comments",
	Description:    "List the open comment threads on the plan.",
	ReadsOnlyPlans: true,
}, func(ctx context.Context, c *call, arguments listCommentsArguments) (Result, error) {
	at, err := cursor.Decode[commentPosition](arguments.Cursor)
	if err != nil {
		return nil, err
	}
	threads, nextPage, err := c.Reviews.Threads(ctx, c.plan, at.Page, arguments.IncludeResolved)
	if err != nil {
		return nil, err
	}
	result, left, page := Comments{Status: "comments", Threads: []ShownThread{}}, c.budget.Chars, at.Page
	goOnFrom := func(next commentPosition) Comments {
		arguments.Cursor = cursor.Encode(next)
		result.More = goOn(c, arguments)
		return result
	}
	for _, thread := range threads {
		for i, comment := range thread.Comments {
			if thread.ID == at.Of && uint(i) < at.Skip {
				continue
			}
			if left -= c.budget.Cost(result.textOf(thread, comment)); left < 0 && len(result.Threads) > 0 {
				return goOnFrom(commentPosition{page, thread.ID, uint(i)}), nil
			}
			result.add(thread, comment)
		}
		page = review.ThreadsAfter(thread)
	}
	if nextPage != "" {
		return goOnFrom(commentPosition{Page: nextPage}), nil
	}
	return result, nil
})

// Comments is a page of threads. One that is cut goes on in the next.
type Comments struct {
	Status  string        `json:"status"`
	Threads []ShownThread `json:"threads"`
	More[listCommentsArguments]

	texts []string
}

// ShownThread is a thread as the API gives it.
type ShownThread struct {
	ID       uuid.UUID      `json:"id"`
	Quote    string         `json:"quote,omitempty"`
	Line     int            `json:"line,omitempty"`
	Outdated bool           `json:"outdated"`
	Resolved bool           `json:"resolved"`
	Comments []ShownComment `json:"comments"`
}

// ShownComment is a comment as the API gives it.
type ShownComment struct {
	ID        uuid.UUID  `json:"id"`
	ThreadID  uuid.UUID  `json:"threadId"`
	Author    ShownActor `json:"author"`
	Body      string     `json:"body"`
	CreatedAt time.Time  `json:"createdAt"`
}

func showComment(comment review.Comment) ShownComment {
	shown := ShownComment{ID: comment.ID, ThreadID: comment.Thread, Body: comment.Body, CreatedAt: comment.CreatedAt}
	shown.Author.Login, shown.Author.Kind = comment.Author.For.Login, comment.Author.Kind
	return shown
}

func (r Comments) endsIn(thread review.Thread) bool {
	return len(r.Threads) > 0 && r.Threads[len(r.Threads)-1].ID == thread.ID
}

// textOf is what a comment would add to the text.
func (r Comments) textOf(thread review.Thread, comment review.Comment) string {
	if r.endsIn(thread) {
		return comment.Text()
	}
	return "\n" + thread.Heading() + comment.Text()
}

func (r *Comments) add(thread review.Thread, comment review.Comment) {
	r.texts = append(r.texts, r.textOf(thread, comment))
	if !r.endsIn(thread) {
		r.Threads = append(r.Threads, ShownThread{
			ID: thread.ID, Quote: thread.Quote, Line: thread.Line, Outdated: thread.IsOutdated(), Resolved: thread.Resolved,
		})
	}
	last := &r.Threads[len(r.Threads)-1]
	last.Comments = append(last.Comments, showComment(comment))
}

// Outcome implements Result.
func (r Comments) Outcome() Outcome { return Outcome{Status: r.Status} }

// Text implements Result.
func (r Comments) Text() string {
	if len(r.Threads) == 0 {
		return "There are no comments to show.\n" + r.notice()
	}
	return review.AreData + "\n" + strings.Join(r.texts, "") + r.notice()
}

type addCommentArguments struct {
	Body     string `json:"body" required:"true" max:"10000"`
	Quote    string `json:"quote" max:"5000" about:"Text of the plan, or a citation, to start a thread on"`
	ParentID string `json:"parentId" max:"100" about:"The thread to reply in"`
	Resolve  bool   `json:"resolve"`
}

var addComment = define(Tool{
	Name:        "add_comment",
	Description: "Comment on the plan or on a passage of it, or reply in a thread and perhaps resolve it.",
	Action:      plan.Commenting,
}, func(ctx context.Context, c *call, arguments addCommentArguments) (Result, error) {
	noThread := fault.Invalid("parentId", `"parentId" must be the id of one of the plan's threads, as list_comments gives it.`)
	input := review.CommentInput{Body: arguments.Body, Quote: arguments.Quote, Resolve: arguments.Resolve}
	if text := strings.TrimSpace(arguments.ParentID); text != "" {
		parent, err := uuid.Parse(text)
		if err != nil {
			return nil, noThread
		}
		input.Parent, input.Quote = &parent, "" // a model often repeats the thread's own
	}
	comment, err := c.Reviews.AddComment(ctx, c.plan, input)
	if input.Parent != nil && fault.Is(err, fault.NotFound) {
		return nil, noThread
	}
	return Commented{Status: "commented", Comment: showComment(comment), Resolved: arguments.Resolve}, err
})

// Commented is the result of add_comment.
type Commented struct {
	Status   string       `json:"status"`
	Comment  ShownComment `json:"comment"`
	Resolved bool         `json:"resolved,omitempty"`
}

// Outcome implements Result.
func (r Commented) Outcome() Outcome { return Outcome{Status: r.Status} }

// Text implements Result.
func (r Commented) Text() string {
	if r.Resolved {
		return fmt.Sprintf("Commented in thread %s, and resolved it.\n", r.Comment.ThreadID)
	}
	return fmt.Sprintf("Commented in thread %s.\n", r.Comment.ThreadID)
}
