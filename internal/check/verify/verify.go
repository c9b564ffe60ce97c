// Package verify holds work against what its plan promised. Given two states of a repository it says what became of each planned
// change. That answers two questions: whether a pull request does what it answers for, and which of the changes on a branch are the
// plan's own progress. The service and the commands call the same code.
package verify

import (
	"context"
	"maps"
	"slices"

	"github.com/groundplan/groundplan/internal/base/limit"
	"github.com/groundplan/groundplan/internal/check/change"
	"github.com/groundplan/groundplan/internal/repo/gitdata"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/repo/symbol"
)

// Plan is what work is held to.
type Plan struct {
	// Texts are by the numbers that the changes and the steps give.
	Texts   []string
	Changes []change.Planned
	// ChangesTruncated says that it promises more than Changes has.
	ChangesTruncated bool
	Steps            []Step
	// Cited has every path that the plan cites, and Own the plan's own files.
	Cited, Own map[string]bool
	// Seen are lines that are known to be its work, though not of which step. They are sorted.
	Seen []Print
}

// Step is a part of a plan that is carried out as one.
type Step struct {
	ID, Title string
	// Start and End are its bytes in a text.
	Text, Start, End int
	// Status is passed on to the report as it is.
	Status            string
	IsDone, IsSkipped bool
	// Reason is why it is skipped.
	Reason string
	// IsInCommit says that its work was merged before the plan's commit, as that of a successor's may be.
	IsInCommit bool
	// Seen are lines that are known to be its work, sorted.
	Seen []Print
}

// Commit is a state of the repository.
type Commit interface {
	// Lookup returns the zero entry for a path that is not there.
	Lookup(ctx context.Context, path string) (source.Entry, error)
	// Listing may be only a part of a very large tree.
	Listing(ctx context.Context) (tree source.Tree, isWhole bool, err error)
	// Texts returns files as they may be shown. One that is not text has no bytes, and one that cannot be had is left out.
	Texts(ctx context.Context, files []source.Entry) (map[string][]byte, error)
}

// Work is the difference between two states.
type Work struct {
	Before, After Commit
	// Files has at least the paths that the plan names. A file that was renamed is one of them.
	Files []gitdata.Change
}

// Verifier looks for planned changes in work.
type Verifier struct {
	Parsers *symbol.Parsers
	Share   limit.Share
}

// Request asks whether some work does what it answers for.
type Request struct {
	Plan Plan
	// Past leads from the plan's commit to the base of Work.
	Past, Work Work
	Scope      Scope
	// Formerly is what the plan promised before the work, if the work changes the plan too.
	Formerly []change.Planned
}

// Verify holds work against a plan. What the base has already counts as done.
func (v Verifier) Verify(ctx context.Context, request Request) (Report, error) {
	plan := newPromise(request.Plan)
	past, err := v.examine(ctx, plan, request.Past, nil)
	if err != nil {
		return Report{}, err
	}
	work, err := v.examine(ctx, plan, request.Work, past)
	if err != nil {
		return Report{}, err
	}
	j := judge{promise: plan, past: past, work: work, scope: request.Scope, formerly: request.Formerly}
	places := j.places(ctx)
	if work.err != nil {
		return Report{}, work.err
	}
	var report Report
	err = v.Share.Run(ctx, func() error {
		report = j.report(places)
		return nil
	})
	return report, err
}

// Watched returns the paths on which the plan's progress depends: all that it cites or changes, with the folder of each pattern.
func (p Plan) Watched() []string {
	paths := slices.Collect(maps.Keys(p.Cited))
	for _, c := range p.Changes {
		if paths = append(paths, folderOfPattern(c.Path)); c.Kind == change.Move {
			paths = append(paths, c.To)
		}
	}
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool { return path == "" })
}

// Names returns a function that reports whether the plan cites or changes a path, or a folder above it.
func (p Plan) Names() func(path string) bool {
	isWatched := map[string]bool{}
	for _, path := range p.Watched() {
		isWatched[path] = true
	}
	return func(path string) bool {
		for path != "" && !isWatched[path] {
			path = source.Parent(path)
		}
		return path != ""
	}
}
