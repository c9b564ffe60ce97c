package offline

import (
	"context"
	"fmt"
	"strings"

	"github.com/groundplan/groundplan/internal/base/inert"
	"github.com/groundplan/groundplan/internal/repo/clone"
	"github.com/groundplan/groundplan/internal/repo/source"
)

const maxDifferingShown = 50

// Differences tells how the clone on disk differs from the commit at which the service checked a plan, as far as the plan cites it.
// It is "" if the clone is at that commit, and no cited file has changed.
func Differences(ctx context.Context, local *clone.Clone, pinned source.ObjectID, checked Result) (string, error) {
	var text strings.Builder
	switch head := local.Head(ctx); head {
	case pinned:
	case "":
		fmt.Fprintf(&text, "The service pinned %s, but this clone has no commit yet.\n", pinned.Short())
	default:
		fmt.Fprintf(&text, "The service pinned %s, but this clone is at %s.\n", pinned.Short(), head.Short())
	}
	if isHere, err := local.HasCommit(ctx, string(pinned)); err != nil || !isHere {
		return text.String() + "The pinned commit is not here. After `git fetch`, a push with --plan says which cited files differ.\n", err
	}
	changed, err := local.ChangedSince(ctx, pinned)
	if err != nil {
		return text.String(), err
	}
	differing := checked.CitedAmong(changed)
	switch {
	case len(differing) > 0:
		fmt.Fprintf(&text, "Cited files that differ here from %s:\n", pinned.Short())
	case text.Len() > 0:
		text.WriteString("No cited file differs.\n")
	}
	for i, path := range differing {
		if i == maxDifferingShown {
			fmt.Fprintf(&text, "  and %d more\n", len(differing)-i)
			break
		}
		text.WriteString("  " + inert.Line(path) + "\n")
	}
	return text.String(), nil
}
