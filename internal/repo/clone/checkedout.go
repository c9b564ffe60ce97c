package clone

import (
	"context"
	"strings"

	"github.com/groundplan/groundplan/internal/repo/source"
)

// checkedOut returns the blob of each file that Git knows to be unchanged on disk. It is empty unless a revision is read in a
// repository with a work tree.
func (c *Clone) checkedOut(ctx context.Context) map[string]source.ObjectID {
	if c.Commit == "" || !c.hasWorkTree {
		return nil
	}
	listing, _ := c.Git(ctx, "ls-files", "-z", "-v", "--stage", "--cached", "--modified") // without it, all is read from Git
	blobs := map[string]source.ObjectID{}
	for _, record := range records(listing) {
		about, path, _ := strings.Cut(record, "\t")
		if fields := strings.Fields(about); len(fields) == 4 && fields[0] == "H" { // tag, mode, id, stage
			blobs[path] = source.ObjectID(fields[2])
		} else { // it is changed, which follows its entry in the index, or Git was told not to look
			delete(blobs, path)
		}
	}
	return blobs
}
