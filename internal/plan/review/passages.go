package review

import (
	"context"
	"strings"

	"github.com/groundplan/groundplan/internal/base/cursor"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/plan"
)

// textOf returns the text on which threads hang: the body, and then each assumption.
func textOf(h *plan.Handle, document plan.Document) Text {
	return NewText(h.Parse, document.Texts()...)
}

// OffsetOf returns where one of a document's texts starts in the text on which threads hang.
func OffsetOf(document plan.Document, number int) (offset int) {
	for _, text := range document.Texts()[:number] {
		offset += len(text) + len(Break)
	}
	return offset
}

// threadOn returns a new thread on a quote, or on the whole plan.
func threadOn(ctx context.Context, h *plan.Handle, input CommentInput) (Thread, error) {
	quote := strings.TrimSpace(input.Quote)
	if quote == "" {
		return Thread{Revision: h.Revision}, nil
	}
	if err := plan.CheckText("quote", quote, MaxQuoteChars); err != nil {
		return Thread{}, err
	}
	document, revision, err := h.Current(ctx)
	if err != nil {
		return Thread{}, err
	}
	thread := Thread{Revision: revision, Quote: quote}
	if input.Revision > 0 && input.Revision < revision { // where the same words may not stand for the same passage
		quoted, err := h.RevisionAt(ctx, input.Revision)
		if err != nil {
			return Thread{}, err
		}
		document, thread.Revision = quoted.Document, quoted.Number
	}
	var text Text
	var isFound bool
	err = h.Share().Run(ctx, func() error {
		text = textOf(h, document)
		thread.At, isFound = text.Find(quote, input.Before)
		return nil
	})
	if err == nil && !isFound {
		thread.At, isFound = placeOfCitation(ctx, h, thread.Revision, quote)
	}
	switch {
	case err != nil:
		return thread, err
	case !isFound:
		return thread, fault.Invalid("quote", "The quoted text is not in revision %d of the plan. Quote it as it is now.", thread.Revision)
	case thread.At.End-thread.At.Start > 8*MaxQuoteChars:
		return thread, fault.Invalid("quote", "The passage is too long, with its links' addresses. Quote less of it.")
	}
	err = h.Share().Run(ctx, func() error {
		thread.Anchor = text.AnchorAt(thread.At)
		return nil
	})
	return thread, err
}

// placeOfCitation returns where a revision has a citation that is given as its report gives it, such as `src/cart.go:12-20`.
func placeOfCitation(ctx context.Context, h *plan.Handle, revision int, quote string) (Span, bool) {
	ctx, cancel := context.WithTimeout(ctx, plan.CheckTimeout)
	defer cancel()
	p, err := h.GetChecked(ctx)
	if err != nil || p.Revision != revision {
		return Span{}, false
	}
	claims, _ := h.Claims(p.Document)
	for _, m := range claims.Mentions {
		if c, isCited := p.Own(m); isCited && !m.Place.IsEmpty() && c.String() == strings.Trim(quote, "`") {
			offset := OffsetOf(p.Document, m.Text)
			return Span{Start: offset + m.Place.Start, End: offset + m.Place.End}, true
		}
	}
	return Span{}, false
}

type threadPosition struct {
	After int32 `json:"t"`
}

// ThreadsAfter returns the cursor of the threads that follow one.
func ThreadsAfter(thread Thread) string { return cursor.Encode(threadPosition{int32(thread.Number)}) }

// Threads returns a page of threads, oldest first, each with its place in the present revision, and the cursor of the next page.
func (s *Service) Threads(ctx context.Context, h *plan.Handle, after string, withResolved bool) (threads []Thread, next string, err error) {
	ref, err := h.For(plan.Reading)
	if err != nil {
		return nil, "", err
	}
	at, err := cursor.Decode[threadPosition](after)
	if err != nil {
		return nil, "", err
	}
	threads, more, err := s.Store.ListThreads(ctx, ref, int(at.After), withResolved)
	if err != nil || len(threads) == 0 {
		return nil, "", err
	}
	if more {
		next = ThreadsAfter(threads[len(threads)-1])
	}
	return threads, next, place(ctx, h, threads)
}

// AllThreads returns every page of Threads. MaxInPlan bounds them.
func (s *Service) AllThreads(ctx context.Context, h *plan.Handle) (all []Thread, err error) {
	for after := ""; ; {
		var threads []Thread
		threads, after, err = s.Threads(ctx, h, after, true)
		if all = append(all, threads...); err != nil || after == "" {
			return all, err
		}
	}
}

// place finds threads' passages, and completes their authors.
func place(ctx context.Context, h *plan.Handle, threads []Thread) error {
	document, _, err := h.Current(ctx)
	if err != nil {
		return err
	}
	return h.Share().Run(ctx, func() error {
		textOf(h, document).Place(threads)
		for i, thread := range threads {
			if thread.At.Start >= len(document.Body) { // it is on an assumption
				threads[i].Line = 0
			}
			for j, comment := range thread.Comments {
				thread.Comments[j].Author = h.Named(comment.Author)
			}
		}
		return nil
	})
}
