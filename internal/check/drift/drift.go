// Package drift follows the citations of one commit to another, and says what became of each.
package drift

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/groundplan/groundplan/internal/base/cache"
	"github.com/groundplan/groundplan/internal/base/limit"
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/repo/gitdata"
	"github.com/groundplan/groundplan/internal/repo/redact"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/repo/symbol"
)

const (
	maxHunkBytes = 4000
	// What one comparison fetches of the cited files that changed, and of others whose lines were served.
	maxDriftBytes   = 256 << 20
	maxCarriedFiles = 200
	driftCacheBytes = 64 << 20
)

// Service follows citations between commits on GitHub.
type Service struct {
	Sources
	// drifts are kept, since every page of a report needs the whole comparison.
	drifts *cache.Cache[driftKey, Drift]
}

// Sources are what a Service reads commits with.
type Sources struct {
	Data      *gitdata.Store
	Redactor  *redact.Redactor
	Parsers   *symbol.Parsers
	Processor *limit.Processor
}

// NewService returns a service.
func NewService(sources Sources) *Service {
	return &Service{Sources: sources, drifts: cache.New[driftKey, Drift](driftCacheBytes)}
}

// Change is what became of a citation.
type Change string

// The changes.
const (
	Unchanged Change = "unchanged"
	Moved     Change = "moved"
	Edited    Change = "edited"
	Deleted   Change = "deleted"
	// Created is a file that the plan would create, and that somebody else has. Own is edited or deleted, as the plan said it would be.
	// Follow gives neither: it takes the plan's changes to tell.
	Created Change = "created"
	Own     Change = "own"
	// Used is something that the plan takes away, and that has gained a use. Follow does not give that either.
	Used Change = "used"
)

// Drifted is a citation, and what became of it.
type Drifted struct {
	citation.Target
	Symbol string `json:"symbol,omitempty"`
	Change Change `json:"change"`
	// MayHaveMoved says that what is deleted from its place was not looked for everywhere else.
	MayHaveMoved bool `json:"mayHaveMoved,omitempty"`
	// Reindented says that moved text differs in white space.
	Reindented bool             `json:"reindented,omitempty"`
	Now        *citation.Target `json:"now,omitempty"`
	Hunk       string           `json:"hunk,omitempty"`
	HunkCut    bool             `json:"hunkCut,omitempty"`
	Withheld   source.Reason    `json:"withheld,omitempty"` // why there is no hunk
	// Reason says what a new use does. Now is where it is.
	Reason string `json:"reason,omitempty"`
	// IsOwn says that the plan's own work made the change.
	IsOwn bool `json:"-"`
	// OfFile is what became of a whole file, where the citation has followed its symbol out of it.
	OfFile *Drifted `json:"-"`
}

// Stale reports whether the cited text is no longer there, its place is taken or it has a new use, and that is not the plan's own doing.
func (d Drifted) Stale() bool {
	return !d.IsOwn && (d.Change == Edited || d.Change == Deleted || d.Change == Created || d.Change == Used)
}

// Drift is a comparison of citations with a later commit. It may be shared, so it must not be changed.
type Drift struct {
	Citations []Drifted
	// Created is the paths that the later commit has gained. CreatedIsPartial says that it is certain only of those marked as new.
	Created          map[string]bool
	CreatedIsPartial bool
	// Served is where the served lines that survive are now.
	Served []source.Excerpt
	// RenamesIncomplete says that a file called deleted may have been renamed and edited.
	RenamesIncomplete bool
}

// Follow compares the citations that exist at the access's commit with head, tree to tree, so the
// commits need not be related. It fetches only the cited files that changed, and what they may have
// been renamed to, and looks into other files only for lines or names that have gone. Served lines, if any are given, are followed too.
func (s *Service) Follow(
	ctx context.Context, access source.Access, head source.ObjectID, citations []citation.Citation, served []source.Excerpt,
) (Drift, error) {
	f := follower{Service: s, view: s.Data.View(access), share: s.Processor.For(access.Credential.Holder), base: access.Commit, head: head}
	for _, c := range citations {
		if c.State == citation.New {
			f.paths = append(f.paths, c.Path)
		}
	}
	key := keyOfDrift(access.Pin, head, citations)
	citations = slices.DeleteFunc(slices.Clone(citations), func(c citation.Citation) bool { return !c.IsPlace() })
	if len(served) > 0 {
		return f.follow(ctx, citations, served)
	}
	if known, ok := s.drifts.Get(key); ok {
		return known, nil
	}
	drift, err := f.follow(ctx, citations, nil)
	if err == nil {
		s.drifts.Put(key, drift, drift.bytes())
	}
	return drift, err
}

type driftKey struct {
	repository int64
	base, head source.ObjectID
	citations  [sha256.Size]byte
}

func keyOfDrift(pin source.Pin, head source.ObjectID, citations []citation.Citation) driftKey {
	digest := sha256.New()
	for _, c := range citations {
		_, _ = fmt.Fprintf(digest, "%s\x00%d %d %t %s\n", c.Path, c.StartLine, c.EndLine, c.IsPlace(), c.Symbol)
	}
	return driftKey{pin.Repository.ID, pin.Commit, head, [sha256.Size]byte(digest.Sum(nil))}
}

// bytes is about how much memory the drift holds.
func (d Drift) bytes() (total int) {
	const overhead = 200
	for _, c := range d.Citations {
		total += overhead + len(c.Path) + len(c.Hunk)
	}
	for path := range d.Created {
		total += overhead + len(path)
	}
	return total
}
