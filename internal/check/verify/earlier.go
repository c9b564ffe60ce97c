package verify

import (
	"fmt"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// PinnedAfterTheWork warns of a change that has done nothing since the plan's commit, and is therefore held to the plan as a whole.
const PinnedAfterTheWork = "The plan was pinned after all of this work, so the whole branch is held against it. " +
	"For work that has begun, pin a plan on the branch that the work is for."

// WithoutEarlier ends the sentence on what was compared, if that leaves out the files that the plan's branch had changed already.
func WithoutEarlier(branch string, files int) string {
	return fmt.Sprintf("without the earlier work on %s (%s, not checked)", source.Printable(branch, 100), citation.Counted(files, "other file"))
}
