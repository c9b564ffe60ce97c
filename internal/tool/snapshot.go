package tool

import (
	"context"

	"github.com/groundplan/groundplan/internal/limit"
	"github.com/groundplan/groundplan/internal/snapshot"
	"github.com/groundplan/groundplan/internal/source"
)

const (
	globSchema  = `"glob": {"type": "string", "maxLength": 500, "description": "Such as *.go or src/**/*.ts"}`
	scopeSchema = globSchema + `, "exclude": {"type": "string", "maxLength": 500}`
)

func hasSnapshots(c *call) bool { return c.Snapshots != nil }

// inSnapshot calls read with the snapshot of the plan's commit, in one of the account's search slots.
func inSnapshot(ctx context.Context, c *call, read func(context.Context, *snapshot.Snapshot) (Result, error)) (Result, error) {
	release, free := c.Searches.Try(c.caller.Account.String())
	if !free {
		return nil, limit.Searches.Refuse(ctx, source.Busy("This account has too many searches running."))
	}
	defer release()
	return withAccess(ctx, c, func(access source.Access) (Result, error) { return snapshot.Read(ctx, c.Snapshots, access, read) })
}
