package plan

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/base/cursor"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/plan/review"
)

// ErrNoComment is the answer for a comment that the plan does not have.
var ErrNoComment = fault.New(fault.NotFound, "There is no such comment.")

// CommentInput is a comment as its writer gives it.
type CommentInput struct {
	Body string
	// Quote begins a thread on a passage. Before, the text that precedes it, tells it from others like it.
	Quote, Before string
	// Parent is any comment of the thread that this one joins.
	Parent  *uuid.UUID
	Resolve bool
	// IdempotencyKey, if set, makes a repeat return the first comment.
	IdempotencyKey string
}

// NewComment is a comment that is ready to be stored.
type NewComment struct {
	Body string
	// Thread is the one that it begins, unless Parent is set.
	Thread  review.Thread
	Parent  *uuid.UUID
	Resolve bool
	// Origin, unless it is "", is the same for each repeat of the request.
	Origin string
	// Admit may refuse it, and otherwise says whom to notify.
	Admit func(Discussion) (review.Notices, error)
}

// Discussion is what a plan has before a comment is added.
type Discussion struct {
	Thread                     uuid.UUID
	InPlan, InThread, ByAuthor int
	// Authors have written in the thread.
	Authors []account.Member
}

// CommentStore keeps threads. Each write appends its event. Where an id may be a comment's, it may be its thread's too.
type CommentStore interface {
	// AddComment reports ErrFenced if the author's Fence no longer holds.
	AddComment(ctx context.Context, ref Ref, author account.Caller, comment NewComment) (review.Comment, error)
	// ListThreads returns a page of the threads after a number, oldest first, and whether more follow.
	ListThreads(ctx context.Context, ref Ref, after int, withResolved bool) (threads []review.Thread, more bool, err error)
	// OpenThreads returns all that are not resolved, without their comments.
	OpenThreads(ctx context.Context, ref Ref) ([]review.Thread, error)
	// Thread returns a comment's thread, with all its comments.
	Thread(ctx context.Context, ref Ref, comment uuid.UUID) (review.Thread, error)
	EditComment(ctx context.Context, ref Ref, id uuid.UUID, body string, notices review.Notices) error
	// DeleteComment deletes its thread too, if that has no other.
	DeleteComment(ctx context.Context, ref Ref, id uuid.UUID) error
	ResolveThread(ctx context.Context, ref Ref, thread uuid.UUID, resolved bool) error
}

// passages is the text on which threads hang: the body, and then each assumption.
func (d Document) passages() string { return strings.Join(d.texts(), review.Break) }

// searchable is passages, ready for threads to be found in it.
func (d Document) searchable() review.Text { return review.NewText(d.Body, d.texts()[1:]...) }

// cleanRemark checks the body of a comment or a review, and gives it the line ends that a browser's text area has.
func cleanRemark(body string) (string, error) {
	body = strings.TrimRight(strings.TrimLeft(withLF(body), "\n\ufeff"), " \t\n")
	return body, CheckText("body", body, review.MaxBodyChars)
}

func cleanComment(body string) (string, error) {
	body, err := cleanRemark(body)
	if err == nil && strings.TrimSpace(body) == "" {
		err = fault.Invalid("body", "A comment must not be empty.")
	}
	return body, err
}

// AddComment begins a thread, or replies in one.
func (h *Handle) AddComment(ctx context.Context, input CommentInput) (review.Comment, error) {
	ref, err := h.For(Commenting)
	if err != nil {
		return review.Comment{}, err
	}
	if err := h.RequireRoom(ctx); err != nil {
		return review.Comment{}, err
	}
	origin := h.origin(input.IdempotencyKey, input.Body, input.Quote, input.Before, fmt.Sprint(input.Parent, input.Resolve))
	added := NewComment{Parent: input.Parent, Resolve: input.Resolve, Origin: origin}
	if added.Body, err = cleanComment(input.Body); err != nil {
		return review.Comment{}, err
	}
	if input.Parent == nil {
		added.Thread, err = h.threadOn(ctx, input.Quote, input.Before)
	} else if strings.TrimSpace(input.Quote) != "" {
		err = fault.Invalid("quote", `A reply is on its thread's passage. Give "quote" or "parentId", not both.`)
	}
	if err != nil {
		return review.Comment{}, err
	}
	mentioned, err := h.mentionedIn(ctx, added.Body)
	if err != nil {
		return review.Comment{}, err
	}
	added.Admit = func(before Discussion) (review.Notices, error) {
		notices := review.Notices{By: h.caller.Actor.For, Subject: &before.Thread}
		notices.Add(review.Mentioned, mentioned...)
		notices.Add(review.Replied, before.Authors...)
		notices.Add(review.Commented, h.Owner)
		return notices, h.roomFor(before)
	}
	comment, err := h.service.Store.AddComment(ctx, ref, h.caller, added)
	comment.Author = h.Named(comment.Author)
	return comment, err
}

// origin names a write that must happen once: a turn's call, a form, or a request with an idempotency key and these parts.
func (h *Handle) origin(idempotencyKey string, parts ...string) string {
	if idempotencyKey == "" {
		return h.caller.Origin()
	}
	return "key:" + NewRequest("", append(parts, h.caller.Account.String(), idempotencyKey)...).String()
}

func (h *Handle) roomFor(before Discussion) error {
	switch {
	case before.InPlan >= review.MaxInPlan:
		return fault.New(fault.Conflict, "The plan has %d comments, which is the limit. Delete some, or start its successor.", review.MaxInPlan)
	case before.InThread >= review.MaxInThread:
		return fault.New(fault.Conflict, "The thread has %d comments, which is the limit. Start another.", review.MaxInThread)
	case before.ByAuthor >= review.MaxByCommenter && !h.Role.Includes(Editor):
		return fault.New(fault.Conflict, "You have left %d comments on this plan, which is the limit.", review.MaxByCommenter)
	}
	return nil
}

// threadOn returns a new thread on a quote of the present revision, or on the whole plan.
func (h *Handle) threadOn(ctx context.Context, quote, before string) (review.Thread, error) {
	if quote = strings.TrimSpace(quote); quote == "" {
		return review.Thread{Revision: h.Revision}, nil
	}
	if err := CheckText("quote", quote, review.MaxQuoteChars); err != nil {
		return review.Thread{}, err
	}
	p, err := h.service.Store.Plan(ctx, h.ref)
	if err != nil {
		return review.Thread{}, err
	}
	thread := review.Thread{Revision: p.Revision, Quote: quote}
	var text review.Text
	var isFound bool
	err = h.Share().Run(ctx, func() error {
		text = p.Document.searchable()
		thread.At, isFound = text.Find(quote, before)
		return nil
	})
	if err == nil && !isFound {
		thread.At, isFound = h.placeOfCitation(ctx, p, quote)
	}
	switch {
	case err != nil:
		return thread, err
	case !isFound:
		return thread, fault.Invalid("quote", "The quoted text is not in revision %d of the plan. Quote it as it is now.", p.Revision)
	case thread.At.End-thread.At.Start > 8*review.MaxQuoteChars:
		return thread, fault.Invalid("quote", "The passage is too long, with its links' addresses. Quote less of it.")
	}
	err = h.Share().Run(ctx, func() error {
		thread.Anchor = text.AnchorAt(thread.At)
		return nil
	})
	return thread, err
}

// placeOfCitation returns where the plan has a citation that is given as its report gives it, such as `src/cart.go:12-20`.
func (h *Handle) placeOfCitation(ctx context.Context, p Plan, quote string) (review.Span, bool) {
	if h.fillReport(ctx, &p, checkTimeout) != nil {
		return review.Span{}, false
	}
	claims, _ := h.claims(p.Document)
	for _, m := range claims.Mentions {
		if c, isCited := p.Own(m); isCited && !m.Place.IsEmpty() && c.String() == strings.Trim(quote, "`") {
			offset := p.Document.OffsetOf(m.Text)
			return review.Span{Start: offset + m.Place.Start, End: offset + m.Place.End}, true
		}
	}
	return review.Span{}, false
}

// OffsetOf returns where one of the document's texts starts in the text on which threads hang.
func (d Document) OffsetOf(number int) (offset int) {
	for _, text := range d.texts()[:number] {
		offset += len(text) + len(review.Break)
	}
	return offset
}

type threadPosition struct {
	After int32 `json:"t"`
}

// ThreadsAfter returns the cursor of the threads that follow one.
func ThreadsAfter(thread review.Thread) string {
	return cursor.Encode(threadPosition{int32(thread.Number)})
}

// Threads returns a page of threads, oldest first, each with its place in the present revision, and the cursor of the next page.
func (h *Handle) Threads(ctx context.Context, after string, withResolved bool) (threads []review.Thread, next string, err error) {
	ref, err := h.For(Reading)
	if err != nil {
		return nil, "", err
	}
	at, err := cursor.Decode[threadPosition](after)
	if err != nil {
		return nil, "", err
	}
	threads, more, err := h.service.Store.ListThreads(ctx, ref, int(at.After), withResolved)
	if err != nil || len(threads) == 0 {
		return nil, "", err
	}
	if more {
		next = ThreadsAfter(threads[len(threads)-1])
	}
	return threads, next, h.place(ctx, threads)
}

// place finds threads' passages, and completes their authors.
func (h *Handle) place(ctx context.Context, threads []review.Thread) error {
	p, err := h.service.Store.Plan(ctx, h.ref)
	if err != nil {
		return err
	}
	return h.Share().Run(ctx, func() error {
		p.Document.searchable().Place(threads)
		for i, thread := range threads {
			if thread.At.Start >= len(p.Document.Body) { // it is on an assumption
				threads[i].Line = 0
			}
			for j, comment := range thread.Comments {
				thread.Comments[j].Author = h.Named(comment.Author)
			}
		}
		return nil
	})
}

// CommentChange changes a comment's body, whether its thread is resolved, or both.
type CommentChange struct {
	Body     *string
	Resolved *bool
}

// ChangeComment returns the comment's thread as it then is. Only its author changes a body; any commenter resolves and reopens.
func (h *Handle) ChangeComment(ctx context.Context, id uuid.UUID, change CommentChange) (review.Thread, error) {
	ref, err := h.For(Commenting)
	if err != nil {
		return review.Thread{}, err
	}
	if change == (CommentChange{}) {
		return review.Thread{}, fault.Invalid("", `Give "body" or "resolved".`)
	}
	thread, err := h.service.Store.Thread(ctx, ref, id)
	if err == nil && change.Body != nil {
		err = h.editComment(ctx, thread, id, *change.Body)
	}
	if err == nil && change.Resolved != nil && *change.Resolved != thread.Resolved {
		err = h.service.Store.ResolveThread(ctx, ref, thread.ID, *change.Resolved)
	}
	if err == nil {
		thread, err = h.service.Store.Thread(ctx, ref, id)
	}
	if err != nil {
		return review.Thread{}, err
	}
	threads := []review.Thread{thread}
	err = h.place(ctx, threads)
	return threads[0], err
}

func (h *Handle) editComment(ctx context.Context, thread review.Thread, id uuid.UUID, body string) error {
	comment, exists := thread.Comment(id)
	if !exists {
		return ErrNoComment
	}
	if comment.Author.For.Account != h.caller.Account {
		return fault.New(fault.Forbidden, "Only its author can change a comment.")
	}
	body, err := cleanComment(body)
	if err != nil || body == comment.Body {
		return err
	}
	earlier := review.Mentions(comment.Body)
	added := slices.DeleteFunc(review.Mentions(body), func(login string) bool { return slices.Contains(earlier, login) })
	mentioned, err := h.mentionedAs(ctx, added)
	if err != nil {
		return err
	}
	notices := review.Notices{By: h.caller.Actor.For, Subject: &thread.ID}
	notices.Add(review.Mentioned, mentioned...)
	return h.service.Store.EditComment(ctx, h.ref, id, body, notices)
}

// DeleteComment is for the comment's author, whatever their role is now, and for the plan's owner. Replies stay.
func (h *Handle) DeleteComment(ctx context.Context, id uuid.UUID) error {
	if err := requireOfCredential(h.caller, h.ID, Commenting); err != nil {
		return err
	}
	thread, err := h.service.Store.Thread(ctx, h.ref, id)
	if err != nil {
		return err
	}
	comment, exists := thread.Comment(id)
	if !exists {
		return ErrNoComment
	}
	if comment.Author.For.Account != h.caller.Account && h.Role != Owner {
		return fault.New(fault.Forbidden, "Only its author, or the plan's owner, can delete a comment.")
	}
	return h.service.Store.DeleteComment(ctx, h.ref, id)
}

// OpenComments returns what reviewers have asked for and the open threads, as a model is shown them, in about so many bytes.
// It is "" if there are none.
func (h *Handle) OpenComments(ctx context.Context, room int) (string, error) {
	threads, next, err := h.Threads(ctx, "", false)
	if err != nil {
		return "", err
	}
	requests, err := h.changeRequests(ctx)
	if err != nil || len(threads)+len(requests) == 0 {
		return "", err
	}
	asked := review.DigestRequests(requests, room)
	digest, isWhole := review.Digest(threads, room-len(asked))
	if !isWhole || next != "" {
		digest += "\n[More comments are left out. The tool list_comments has them all.]\n"
	}
	return review.AreData + "\n" + asked + digest, nil
}

// changeRequests returns the reviews that hold the present text back and say why, newest first. The plan's status does not tell
// whether there are any, since work on its steps outweighs them there.
func (h *Handle) changeRequests(ctx context.Context) ([]review.Review, error) {
	standing, err := h.StandingReviews(ctx, h.Summary) // which have no bodies
	ids := review.RequestsAmong(standing)
	if err != nil || len(ids) == 0 {
		return nil, err
	}
	requests, err := h.service.Store.ReviewsByID(ctx, h.ref, ids)
	return slices.DeleteFunc(requests, func(given review.Review) bool { return given.Body == "" }), err
}
