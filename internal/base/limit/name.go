package limit

import (
	"context"

	"github.com/groundplan/groundplan/internal/base/logging"
	"github.com/groundplan/groundplan/internal/base/telemetry"
)

// Name is a limit, as metrics and docs/limits.md name it.
type Name string

// The limits that keep accounts apart.
const (
	Requests      Name = "requests"
	Address       Name = "address"
	Registrations Name = "registrations"
	GitHubCalls   Name = "github-calls"
	GitHubPace    Name = "github-pace"
	GitHubWait    Name = "github-wait"
	Snapshots     Name = "snapshots"
	Searches      Name = "searches"
	Turns         Name = "turns"
	DailyTokens   Name = "daily-tokens"
	Streams       Name = "streams"
	Downloads     Name = "downloads"
	Plans         Name = "plans"
	Storage       Name = "storage"
)

// Refuse reports a refusal by the limit, and returns it.
func (n Name) Refuse(ctx context.Context, refusal error) error {
	telemetry.Count(ctx, telemetry.Limited, string(n), 1)
	logging.NoteLimit(ctx, string(n))
	return refusal
}
