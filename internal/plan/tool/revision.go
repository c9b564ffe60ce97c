package tool

import (
	"context"

	"github.com/groundplan/groundplan/internal/repo/history"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// Revision is the argument of a tool that can read another commit than the plan's.
type Revision struct {
	Ref string `json:"ref,omitempty" max:"500" about:"Branch, tag, commit id or HEAD. Default: the plan's commit"`
}

// visit is a call's stay at one revision of the plan's repository.
type visit struct {
	*call
	history.Place
	access  source.Access // to the revision
	subject history.Subject
}

// atRevision resolves ref, or takes the revision from the cursor, and calls read there.
func atRevision(ctx context.Context, c *call, path, ref, cursor string, read func(context.Context, visit) (Result, error)) (Result, error) {
	ref, err := history.CheckRef("ref", ref)
	if err != nil {
		return nil, err
	}
	return source.Read(ctx, c.plan.Repo(), func(ctx context.Context, access source.Access) (Result, error) {
		subject := history.Subject{Kind: c.tool, Path: path}
		place, err := c.History.Locate(ctx, access, subject, ref, cursor)
		if err != nil {
			return nil, err
		}
		c.commit = place.Commit
		return read(ctx, visit{c, place, access.At(place.Commit), subject})
	})
}

// onward returns the ref and cursor with which the next call stays at this revision.
func (v visit) onward(within string) (ref, cursor string) {
	v.Within = within
	return string(v.Commit), v.History.Cursor(v.plan.Repository, v.subject, v.Place)
}
