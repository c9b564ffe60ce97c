package plan

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/cursor"
	"github.com/groundplan/groundplan/internal/source"
)

// Call is how a reading tool ended.
type Call struct {
	Actor  account.Actor
	Tool   string
	Status string
	Reason source.Reason   // of a refusal
	Commit source.ObjectID // "" for the working tree
}

// Read is one entry of the log: a path that a call returned or was refused. It holds no content.
type Read struct {
	ID int64
	At time.Time
	Call
	source.Excerpt
}

// Record logs a call on a plan that the caller was bound to. Its lines count as served when they
// are of the plan's commit and went to a model or a client.
func (s *Service) Record(ctx context.Context, caller account.Caller, bound Summary, call Call, excerpts []source.Excerpt) error {
	call.Actor = caller.Actor
	served := len(excerpts) > 0 && call.Reason == "" && call.Commit == bound.Commit && caller.Actor.Kind != account.Person
	if len(excerpts) == 0 {
		excerpts = []source.Excerpt{{}}
	}
	excerpts = slices.Clone(excerpts)
	for i := range excerpts {
		excerpts[i].Path = strings.ToValidUTF8(excerpts[i].Path, "\uFFFD") // as it was shown
	}
	return s.Store.RecordReads(ctx, Ref{caller.Account, bound.ID}, call, excerpts, served)
}

type readPosition struct {
	Before int64 `json:"r"`
}

// Reads returns a page of the log, newest first, and the cursor of the next page, if any.
func (s *Service) Reads(ctx context.Context, caller account.Caller, id ID, after string) ([]Read, string, error) {
	if _, err := s.Bind(ctx, caller, id, account.ReadPlans); err != nil {
		return nil, "", err
	}
	at, err := cursor.Decode[readPosition](after)
	if err != nil {
		return nil, "", err
	}
	reads, err := s.Store.ListReads(ctx, Ref{caller.Account, id}, at.Before, PageSize+1)
	reads, next := cursor.Page(reads, PageSize, func(last Read) readPosition { return readPosition{last.ID} })
	return reads, next, err
}

// Served returns, by path, the lines of the plan's commit that a model or client has been given.
func (s *Service) Served(ctx context.Context, caller account.Caller, id ID) ([]source.Excerpt, error) {
	ref, err := Admit(caller, id, account.ReadPlans)
	if err != nil {
		return nil, err
	}
	return s.Store.ServedLines(ctx, ref)
}
