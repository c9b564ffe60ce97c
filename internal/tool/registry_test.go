package tool

import (
	"context"
	"log/slog"
	"testing"

	"github.com/groundplan/groundplan/internal/testkit"
)

func TestPanicBecomesARefusal(t *testing.T) {
	broken := &Tool{Name: "broken", run: func(context.Context, *call, []byte) (Result, error) { panic("a private detail") }}
	_, cause := runContained(t.Context(), broken, &call{}, nil)
	result, err := NewRegistry(Services{}, slog.New(slog.DiscardHandler)).refuse(t.Context(), broken, cause)
	testkit.Equal(t, "error", err, nil)
	testkit.Contains(t, result.Text(), "not-read (failed)")
	testkit.Lacks(t, result.Text(), "private")
}
