package snapshot

import (
	"context"
	"errors"
	"log/slog"
	"testing"
	"time"

	"github.com/groundplan/groundplan/internal/repo/gitdata"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// brokenGitHub panics when it is asked for anything.
type brokenGitHub struct{ gitdata.GitHub }

func (brokenGitHub) Fetch(context.Context, source.Access, string, int64) error { panic("broken") }

func (brokenGitHub) FetchHistory(context.Context, source.Access, string, int) error { return nil }

func (brokenGitHub) FetchBlobs(context.Context, source.Access, string, []source.ObjectID) error {
	panic("broken")
}

func TestPanicInABuildFailsThatBuildAlone(t *testing.T) {
	options := Options{Dir: t.TempDir(), DiskBytes: 1 << 30, Patience: time.Minute}
	st := NewStore(t.Context(), options, brokenGitHub{}, gitdata.NewStore(brokenGitHub{}, nil), nil, slog.New(slog.DiscardHandler))
	defer st.Close()
	access := source.Access{Pin: source.Pin{Commit: source.EmptyBlob}, Credential: source.NewCredential("ada", "token")}
	for range BuildsAtOnce + 1 { // each gives its slots back
		_, err := Read(t.Context(), st, access, func(context.Context, *Snapshot) (bool, error) { return true, nil })
		refusal, _ := errors.AsType[*source.Refusal](err)
		testkit.Equal(t, "reason", refusal.Reason, source.Failed)
		testkit.Contains(t, refusal.Cause, "panic: ")
		testkit.Lacks(t, refusal.Message, "panic")
	}
}
