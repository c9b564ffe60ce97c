package history

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"

	"github.com/groundplan/groundplan/internal/base/cursor"
	"github.com/groundplan/groundplan/internal/base/secret"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// Place is the revisions that a call resolved, and how far it has come in them.
//
// It travels in the cursor sealed, since the ids must not be forged: they were checked to be this
// repository's, and after a force-push that could not be shown again. GitHub still authorises each call.
type Place struct {
	Commit source.ObjectID `json:"c"`
	Base   source.ObjectID `json:"b,omitempty"`
	Within string          `json:"w,omitempty"` // the caller's own cursor
}

// Subject is what a call is about. A cursor is good for the same kind of call on the same path only.
type Subject struct{ Kind, Path string }

func binding(repository source.Repository, subject Subject) string {
	return fmt.Sprintf("history-cursor/%d/%s/%s", repository.ID, subject.Kind, subject.Path)
}

// Cursor returns the cursor that goes on from a place.
func (s *Service) Cursor(repository source.Repository, subject Subject, place Place) string {
	return base64.RawURLEncoding.EncodeToString(secret.SealJSON(s.Keyring, place, binding(repository, subject)))
}

// Locate returns the place in a cursor or, without one, the start of what a checked ref names.
func (s *Service) Locate(ctx context.Context, access source.Access, subject Subject, ref, after string) (place Place, err error) {
	if after == "" {
		place.Commit, err = s.Resolve(ctx, access, "ref", ref)
		return place, err
	}
	sealed, _ := base64.RawURLEncoding.DecodeString(after)
	plain, err := s.Keyring.Open(sealed, binding(access.Repository, subject))
	if err != nil || json.Unmarshal(plain, &place) != nil || ref != "" && ref != string(place.Commit) {
		return Place{}, cursor.Invalid()
	}
	return place, nil
}
