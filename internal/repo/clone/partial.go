package clone

import (
	"context"
	"strings"

	"github.com/groundplan/groundplan/internal/repo/filekind"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// A partial clone, such as one made with --filter=blob:none, has only the objects that were needed so far. Git would fetch the others
// one at a time when they are read, but a check uses no network.

// HowToFetchAll tells the user of a partial clone how to make it whole.
const HowToFetchAll = "To get what is missing, run `git fetch --refetch --no-filter`."

func (c *Clone) isPartial(ctx context.Context) bool {
	settings, _ := c.Git(ctx, "config", "--get-regexp", `^(remote\..*\.promisor|extensions\.partialclone)$`) // it fails if there is none
	return settings != ""
}

// listUnfetched notes the objects of a commit that the clone does not have. To ask Git for one of those is fatal in some versions.
func (c *Clone) listUnfetched(ctx context.Context, commit source.ObjectID) error {
	if commit == "" || !c.isPartial(ctx) {
		return nil
	}
	listing, err := c.Git(ctx, "rev-list", "--objects", "--no-walk", "--quiet", "--missing=print", string(commit), "--")
	c.unfetched = map[source.ObjectID]bool{}
	for line := range strings.FieldsSeq(listing) {
		c.unfetched[source.ObjectID(strings.TrimPrefix(line, "?"))] = true
	}
	return err
}

// blobOf returns the blob that a file is read from if it is not read from disk, or "".
func (c *Clone) blobOf(entry source.Entry) source.ObjectID {
	if c.Commit != "" {
		return entry.ID
	}
	return c.leftOut[entry.Path]
}

// IsUnfetched reports whether a file cannot be read because this is a partial clone that has not fetched it.
func (c *Clone) IsUnfetched(path string) bool {
	entry, _ := c.tree.Find(path)
	return c.unfetched[c.blobOf(entry)]
}

// UnfetchedFiles counts the files that a search for words would read, and that the clone has not fetched.
func (c *Clone) UnfetchedFiles() (count int) {
	if len(c.unfetched) == 0 {
		return 0
	}
	for _, entry := range c.searched(filekind.Derived) {
		if c.unfetched[c.blobOf(entry)] {
			count++
		}
	}
	return count
}
