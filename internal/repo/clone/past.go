package clone

import (
	"cmp"
	"context"
	"strings"

	"github.com/groundplan/groundplan/internal/repo/past"
)

// Past returns the latest commits that lead to the clone's state. It is nil if they are not at hand, as in a shallow clone.
// It is read once, so a caller that will need it can ask for it ahead, on another goroutine.
func (c *Clone) Past(ctx context.Context) past.Log {
	c.pastRead.Do(func() { c.past = c.readPast(ctx) })
	return c.past
}

func (c *Clone) readPast(ctx context.Context) past.Log {
	const enough = 20 // commits of a shallow clone
	head := cmp.Or(c.Commit, c.Head(ctx))
	if head == "" {
		return past.Log{}
	}
	log, err := past.Read(c.command(ctx, past.Arguments(head)...))
	if err != nil {
		return nil
	}
	if len(log) < enough {
		if isShallow, _ := c.Git(ctx, "rev-parse", "--is-shallow-repository"); strings.TrimSpace(isShallow) == "true" {
			return nil
		}
	}
	return log
}
