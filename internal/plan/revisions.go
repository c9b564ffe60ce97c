package plan

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/base/cursor"
	"github.com/groundplan/groundplan/internal/base/linediff"
)

// Revision is one save of a plan's document. They are numbered from 1, without gaps.
type Revision struct {
	Number    int
	Author    account.Actor
	CreatedAt time.Time
	Document  Document // empty in a list
}

// RevisionAt returns one revision.
func (h *Handle) RevisionAt(ctx context.Context, number int) (Revision, error) {
	if err := h.Require(Reading); err != nil {
		return Revision{}, err
	}
	revision, err := h.service.Store.Revision(ctx, h.ref, number)
	revision.Author = h.Named(revision.Author)
	return revision, err
}

type revisionPosition struct {
	Before int32 `json:"n"`
}

// Revisions returns a page of revisions, newest first, and the cursor of the next page, if any.
func (h *Handle) Revisions(ctx context.Context, after string) ([]Revision, string, error) {
	if err := h.Require(Reading); err != nil {
		return nil, "", err
	}
	at, err := cursor.Decode[revisionPosition](after)
	if err != nil {
		return nil, "", err
	}
	if after == "" {
		at.Before = int32(h.Revision + 1)
	}
	revisions, err := h.service.Store.ListRevisions(ctx, h.ref, int(at.Before), PageSize+1)
	for i := range revisions {
		revisions[i].Author = h.Named(revisions[i].Author)
	}
	revisions, next := cursor.Page(revisions, PageSize, func(last Revision) revisionPosition { return revisionPosition{int32(last.Number)} })
	return revisions, next, err
}

// Difference is unified diffs between two revisions: of the body, and of the assumptions as a checklist.
type Difference struct{ Body, Assumptions string }

// Compare returns what changed from the revision base, which may be 0, to another. Line ends do not count.
func (h *Handle) Compare(ctx context.Context, base, number int) (Difference, error) {
	var before Revision
	after, err := h.RevisionAt(ctx, number)
	if err == nil && base != 0 {
		before, err = h.RevisionAt(ctx, base)
	}
	unified := func(before, after string) string {
		return linediff.Compare([]byte(WithLF(before)), []byte(WithLF(after))).Unified()
	}
	return Difference{
		Body:        unified(before.Document.Body, after.Document.Body),
		Assumptions: unified(Checklist(before.Document.Assumptions), Checklist(after.Document.Assumptions)),
	}, err
}

// Checklist writes assumptions as a Markdown task list, with who confirmed each.
func Checklist(assumptions []Assumption) string {
	var list strings.Builder
	for _, assumption := range assumptions {
		text := strings.ReplaceAll(strings.TrimSpace(assumption.Text), "\n", "\n  ")
		if assumption.Confirmed {
			fmt.Fprintf(&list, "- [x] %s (confirmed by a %s, %s)\n", text, assumption.ConfirmedBy, assumption.Who())
		} else {
			fmt.Fprintf(&list, "- [ ] %s\n", text)
		}
	}
	return list.String()
}

// Restore saves an earlier revision's document as a new revision. Its assumptions keep who confirmed them.
func (h *Handle) Restore(ctx context.Context, base *int, number int) (Plan, error) {
	if err := h.Require(Writing); err != nil {
		return Plan{}, err
	}
	earlier, err := h.service.Store.Revision(ctx, h.ref, number)
	if err != nil {
		return Plan{}, err
	}
	return h.revise(ctx, base, func(Document) (Document, error) { return earlier.Document, nil })
}
