package review

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/plan"
)

// ErrNoComment is the answer for a comment that the plan does not have.
var ErrNoComment = fault.New(fault.NotFound, "There is no such comment.")

// CommentStore keeps threads.
type CommentStore interface {
	InsertThread(ctx context.Context, tx *plan.Tx, thread Thread) error
	// InsertComment takes an origin, which may be "", by which CommentByOrigin finds it.
	InsertComment(ctx context.Context, tx *plan.Tx, comment Comment, origin string) (Comment, error)
	CommentByOrigin(ctx context.Context, tx *plan.Tx, origin string) (Comment, error)
	CountComments(ctx context.Context, tx *plan.Tx, author account.ID) (inPlan, byAuthor int, err error)
	EditComment(ctx context.Context, tx *plan.Tx, id uuid.UUID, body string) error
	// DeleteComment deletes its thread too, if that has no other.
	DeleteComment(ctx context.Context, tx *plan.Tx, id uuid.UUID) error
	ResolveThread(ctx context.Context, tx *plan.Tx, thread uuid.UUID, resolved bool) error
	// CopyThreads copies those that are open. The moved ones get the quotes and anchors that they are given with.
	CopyThreads(ctx context.Context, from, to *plan.Tx, moved []Thread) error
	// Thread returns one with all its comments, given its id or that of any of those.
	Thread(ctx context.Context, at plan.RefOrTx, id uuid.UUID) (Thread, error)
	// ListThreads returns a page of the threads after a number, oldest first, and whether more follow.
	ListThreads(ctx context.Context, ref plan.Ref, after int, withResolved bool) (threads []Thread, more bool, err error)
	// OpenThreads returns all that are not resolved, without their comments.
	OpenThreads(ctx context.Context, ref plan.Ref) ([]Thread, error)
}

// CommentInput is a comment as its writer gives it.
type CommentInput struct {
	Body string
	// Quote begins a thread on a passage. Before, the text that precedes it, tells it from others like it.
	Quote, Before string
	// Revision, if set, is the one that the quote was taken from. A passage that has been changed since begins an outdated thread.
	Revision int
	// Parent is any comment of the thread that this one joins.
	Parent  *uuid.UUID
	Resolve bool
	// IdempotencyKey, if set, makes a repeat return the first comment.
	IdempotencyKey string
}

func cleanComment(body string) (string, error) {
	body, err := cleanRemark(body)
	if err == nil && strings.TrimSpace(body) == "" {
		err = fault.Invalid("body", "A comment must not be empty.")
	}
	return body, err
}

// AddComment begins a thread, or replies in one.
func (s *Service) AddComment(ctx context.Context, h *plan.Handle, input CommentInput) (comment Comment, err error) {
	if err := h.Require(plan.Commenting); err != nil {
		return Comment{}, err
	}
	if err := h.RequireRoom(ctx); err != nil {
		return Comment{}, err
	}
	comment = Comment{ID: uuid.New(), Author: h.Caller().Actor}
	if comment.Body, err = cleanComment(input.Body); err != nil {
		return Comment{}, err
	}
	var thread Thread
	if input.Parent == nil {
		thread, err = threadOn(ctx, h, input)
	} else if strings.TrimSpace(input.Quote) != "" {
		err = fault.Invalid("quote", "A reply is on its thread's passage.").AdvisePrograms(`Give "quote" or "parentId", not both.`)
	}
	if err != nil {
		return Comment{}, err
	}
	mentioned, err := h.Members(ctx, Mentions(comment.Body))
	if err != nil {
		return Comment{}, err
	}
	origin := h.Origin(input.IdempotencyKey, input.Body, input.Quote, input.Before, fmt.Sprint(input.Parent, input.Resolve))

	_, err = h.Change(ctx, plan.Commenting, func(ctx context.Context, tx *plan.Tx) (_ *plan.News, err error) {
		if origin != "" {
			if earlier, err := s.Store.CommentByOrigin(ctx, tx, origin); !fault.Is(err, fault.NotFound) {
				comment = earlier
				return plan.NoNews(), err
			}
		}
		if input.Parent != nil {
			thread, err = s.Store.Thread(ctx, tx, *input.Parent)
		} else {
			thread.ID = comment.ID
			err = s.Store.InsertThread(ctx, tx, thread)
		}
		if err != nil {
			return nil, err
		}
		if err := s.requireRoomIn(ctx, h, tx, thread); err != nil {
			return nil, err
		}
		comment.Thread = thread.ID
		comment, err = s.Store.InsertComment(ctx, tx, comment, origin)
		if err == nil && input.Resolve {
			err = s.Store.ResolveThread(ctx, tx, thread.ID, true)
		}
		return plan.Tell(commentEvent(plan.CommentCreated, thread.ID, comment.ID)).AndNotify(noticesOfComment(h, thread, mentioned)), err
	})
	comment.Author = h.Named(comment.Author)
	return comment, err
}

func (s *Service) requireRoomIn(ctx context.Context, h *plan.Handle, tx *plan.Tx, thread Thread) error {
	inPlan, byAuthor, err := s.Store.CountComments(ctx, tx, h.Caller().Account)
	switch {
	case inPlan >= MaxInPlan:
		return fault.New(fault.Conflict, "The plan has %d comments, which is the limit. Delete some, or start its successor.", MaxInPlan)
	case len(thread.Comments) >= MaxInThread:
		return fault.New(fault.Conflict, "The thread has %d comments, which is the limit. Start another.", MaxInThread)
	case byAuthor >= MaxByCommenter && !h.Role.Includes(plan.Editor):
		return fault.New(fault.Conflict, "You have left %d comments on this plan, which is the limit.", MaxByCommenter)
	}
	return err
}

// noticesOfComment tells those whom a new comment mentions, those who wrote in its thread before, and the plan's owner.
func noticesOfComment(h *plan.Handle, thread Thread, mentioned []account.Member) plan.Notices {
	notices := plan.Notices{By: h.Caller().Actor.For, Subject: &thread.ID}
	notices.Add(plan.NoticeOfMention, mentioned...)
	for _, earlier := range thread.Comments {
		notices.Add(plan.NoticeOfReply, earlier.Author.For)
	}
	notices.Add(plan.NoticeOfComment, h.Owner)
	return notices
}

// commentEvent has, like every event, none of the text.
func commentEvent(kind plan.EventType, thread, comment uuid.UUID) plan.Event {
	return plan.NewEvent(kind, struct {
		Thread  uuid.UUID `json:"thread"`
		Comment uuid.UUID `json:"comment"`
	}{thread, comment})
}

// CommentChange changes a comment's body, whether its thread is resolved, or both.
type CommentChange struct {
	Body     *string
	Resolved *bool
}

// ChangeComment returns the comment's thread as it then is. Only its author changes a body; any commenter resolves and reopens.
func (s *Service) ChangeComment(ctx context.Context, h *plan.Handle, id uuid.UUID, change CommentChange) (Thread, error) {
	ref, err := h.For(plan.Commenting)
	if err != nil {
		return Thread{}, err
	}
	if change == (CommentChange{}) {
		return Thread{}, fault.Invalid("", `Give "body" or "resolved".`)
	}
	thread, err := s.Store.Thread(ctx, ref, id)
	if err == nil && change.Body != nil {
		err = s.editComment(ctx, h, thread, id, *change.Body)
	}
	if err == nil && change.Resolved != nil && *change.Resolved != thread.Resolved {
		_, err = h.Change(ctx, plan.Commenting, func(ctx context.Context, tx *plan.Tx) (*plan.News, error) {
			return plan.Tell(commentEvent(plan.CommentChanged, thread.ID, thread.ID)), s.Store.ResolveThread(ctx, tx, thread.ID, *change.Resolved)
		})
	}
	if err == nil {
		thread, err = s.Store.Thread(ctx, ref, id)
	}
	if err != nil {
		return Thread{}, err
	}
	threads := []Thread{thread}
	err = place(ctx, h, threads)
	return threads[0], err
}

func (s *Service) editComment(ctx context.Context, h *plan.Handle, thread Thread, id uuid.UUID, body string) error {
	comment, exists := thread.Comment(id)
	if !exists {
		return ErrNoComment
	}
	if comment.Author.For.Account != h.Caller().Account {
		return fault.New(fault.Forbidden, "Only its author can change a comment.")
	}
	body, err := cleanComment(body)
	if err != nil || body == comment.Body {
		return err
	}
	earlier := Mentions(comment.Body)
	mentioned, err := h.Members(ctx, slices.DeleteFunc(Mentions(body), func(login string) bool { return slices.Contains(earlier, login) }))
	if err != nil {
		return err
	}
	notices := plan.Notices{By: h.Caller().Actor.For, Subject: &thread.ID}
	notices.Add(plan.NoticeOfMention, mentioned...)
	_, err = h.Change(ctx, plan.Commenting, func(ctx context.Context, tx *plan.Tx) (*plan.News, error) {
		return plan.Tell(commentEvent(plan.CommentChanged, thread.ID, id)).AndNotify(notices), s.Store.EditComment(ctx, tx, id, body)
	})
	return err
}

// DeleteComment is for the comment's author, whatever their role is now, and for the plan's owner. Replies stay.
func (s *Service) DeleteComment(ctx context.Context, h *plan.Handle, id uuid.UUID) error {
	_, err := h.Change(ctx, plan.Retracting, func(ctx context.Context, tx *plan.Tx) (*plan.News, error) {
		thread, err := s.Store.Thread(ctx, tx, id)
		if err != nil {
			return nil, err
		}
		comment, exists := thread.Comment(id)
		if !exists {
			return nil, ErrNoComment
		}
		if comment.Author.For.Account != h.Caller().Account && h.Role != plan.Owner {
			return nil, fault.New(fault.Forbidden, "Only its author, or the plan's owner, can delete a comment.")
		}
		return plan.Tell(commentEvent(plan.CommentChanged, thread.ID, id)), s.Store.DeleteComment(ctx, tx, id)
	})
	return err
}
