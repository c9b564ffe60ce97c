package plan

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/cursor"
	"github.com/groundplan/groundplan/internal/linediff"
)

// Revision is one save of a plan's document. They are numbered from 1, without gaps.
type Revision struct {
	Number    int
	Author    account.Actor
	CreatedAt time.Time
	Document  Document // empty in a list
}

// Revision returns one revision.
func (s *Service) Revision(ctx context.Context, caller account.Caller, id ID, number int) (Revision, error) {
	if _, err := s.Bind(ctx, caller, id, account.ReadPlans); err != nil {
		return Revision{}, err
	}
	return s.Store.Revision(ctx, Ref{caller.Account, id}, number)
}

type revisionPosition struct {
	Before int32 `json:"n"`
}

// Revisions returns a page of revisions, newest first, and the cursor of the next page, if any.
func (s *Service) Revisions(ctx context.Context, caller account.Caller, id ID, after string) ([]Revision, string, error) {
	bound, err := s.Bind(ctx, caller, id, account.ReadPlans)
	if err != nil {
		return nil, "", err
	}
	at, err := cursor.Decode[revisionPosition](after)
	if err != nil {
		return nil, "", err
	}
	if after == "" {
		at.Before = int32(bound.Revision + 1)
	}
	revisions, err := s.Store.ListRevisions(ctx, Ref{caller.Account, id}, int(at.Before), PageSize+1)
	revisions, next := cursor.Page(revisions, PageSize, func(last Revision) revisionPosition { return revisionPosition{int32(last.Number)} })
	return revisions, next, err
}

// Difference is unified diffs between two revisions: of the body, and of the assumptions as a checklist.
type Difference struct{ Body, Assumptions string }

// Compare returns what changed from the revision base, which may be 0, to another.
func (s *Service) Compare(ctx context.Context, caller account.Caller, id ID, base, number int) (Difference, error) {
	var before Revision
	after, err := s.Revision(ctx, caller, id, number)
	if err == nil && base != 0 {
		before, err = s.Revision(ctx, caller, id, base)
	}
	unified := func(before, after string) string { return linediff.Compare([]byte(before), []byte(after)).Unified() }
	return Difference{
		Body:        unified(before.Document.Body, after.Document.Body),
		Assumptions: unified(checklist(before.Document.Assumptions), checklist(after.Document.Assumptions)),
	}, err
}

func checklist(assumptions []Assumption) string {
	var list strings.Builder
	for _, assumption := range assumptions {
		text := strings.ReplaceAll(strings.TrimSpace(assumption.Text), "\n", "\n  ")
		if assumption.Confirmed {
			fmt.Fprintf(&list, "- [x] %s (confirmed by a %s)\n", text, assumption.ConfirmedBy)
		} else {
			fmt.Fprintf(&list, "- [ ] %s\n", text)
		}
	}
	return list.String()
}

// Restore saves an earlier revision's document as a new revision. Its assumptions keep who confirmed them.
func (s *Service) Restore(ctx context.Context, caller account.Caller, id ID, base *int, number int) (Plan, error) {
	if _, err := s.Bind(ctx, caller, id, account.WritePlans); err != nil {
		return Plan{}, err
	}
	earlier, err := s.Store.Revision(ctx, Ref{caller.Account, id}, number)
	if err != nil {
		return Plan{}, err
	}
	return s.revise(ctx, caller, id, base, func(Document) (Document, error) { return earlier.Document, nil })
}
