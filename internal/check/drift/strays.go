package drift

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/groundplan/groundplan/internal/base/linediff"
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/code"
	"github.com/groundplan/groundplan/internal/repo/gitdata"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// What one comparison fetches of other changed files, to look for lines that have gone, and again for names.
const (
	maxDestinations     = 40
	maxDestinationBytes = 8 << 20
)

// destinations fetches the changed files that code from some paths is likeliest to have gone to, and those paths' old texts.
// They are of the same family. The nearest come first, and of those the new ones.
func (f *follower) destinations(ctx context.Context, from map[string]bool) (chosen []gitdata.Change, err error) {
	if err := f.lookAround(ctx, slices.Collect(maps.Keys(from))); err != nil {
		return nil, err
	}
	extensions, folders := map[string]bool{}, map[string]bool{}
	for file := range from {
		extensions[code.FamilyOf(file)] = true
		if f.isPartial {
			f.unsearched[code.FamilyOf(file)] = true
		}
		for dir := source.Parent(file); dir != ""; dir = source.Parent(dir) {
			folders[dir] = true
		}
	}
	type candidate struct {
		gitdata.Change
		distance int
	}
	var candidates []candidate
	for _, change := range f.changes {
		if !change.New.IsReadable() || change.IsSecret() || change.Old.ID == change.New.ID || !extensions[code.FamilyOf(change.New.Path)] {
			continue
		}
		distance := 0
		for dir := source.Parent(change.New.Path); dir != "" && !folders[dir]; dir = source.Parent(dir) {
			distance++
		}
		if change.Old.Path != "" {
			distance++
		}
		candidates = append(candidates, candidate{change, distance})
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return a.distance - b.distance })
	var (
		wanted []source.Entry
		size   int64
	)
	for _, c := range candidates {
		if own := c.Old.Bytes() + c.New.Bytes(); len(chosen) < maxDestinations && size+own <= maxDestinationBytes {
			chosen, wanted, size = append(chosen, c.Change), append(wanted, c.Old, c.New), size+own
		} else {
			f.unsearched[code.FamilyOf(c.New.Path)] = true
		}
	}
	if len(chosen) == 0 {
		return nil, nil
	}
	return chosen, f.fetchMore(ctx, wanted, from)
}

// fetchMore adds some entries to the blobs, and the old texts of as many deleted files as the limits allow.
func (f *follower) fetchMore(ctx context.Context, wanted []source.Entry, oldPaths map[string]bool) error {
	files, size := 0, int64(0)
	for _, file := range slices.Sorted(maps.Keys(oldPaths)) {
		old := f.changed[file].Old
		switch _, isFetched := f.blobs[old.ID]; {
		case isFetched || !old.IsReadable():
		case files < maxDestinations && size+old.Bytes() <= maxDestinationBytes:
			wanted, files, size = append(wanted, old), files+1, size+old.Bytes()
		default:
			f.unsearched[code.FamilyOf(file)] = true
		}
	}
	blobs, err := f.view.Blobs(ctx, wanted)
	if err == nil {
		maps.Copy(f.blobs, blobs)
	}
	return err
}

// fetchedVersion is version for an entry that may not have been fetched. It reports whether the text can be compared.
func (f *follower) fetchedVersion(entry source.Entry) (version, bool) {
	if _, isFetched := f.blobs[entry.ID]; entry.Path != "" && (!isFetched || !entry.IsReadable()) {
		return version{}, false
	}
	text, withheld := f.version(entry)
	return text, withheld == ""
}

// followStrays looks for lines that have left their file among those that other files have gained.
func (f *follower) followStrays(ctx context.Context, all []Drifted) error {
	from, byPath := map[string]bool{}, map[string][]int{}
	for i := range f.strays {
		from[all[i].Path], byPath[all[i].Path] = true, append(byPath[all[i].Path], i)
	}
	changes, err := f.destinations(ctx, from)
	if err != nil || len(changes) == 0 {
		return err
	}
	return f.share.Run(ctx, func() error {
		var (
			arrivals linediff.Arrivals
			paths    []string
			texts    []versionLines
		)
		for _, change := range changes {
			before, hasOld := f.fetchedVersion(change.Old)
			if after, hasNew := f.fetchedVersion(change.New); hasOld && hasNew {
				arrivals.Add(before.actual, after.actual)
				paths, texts = append(paths, change.New.Path), append(texts, after.lines())
			}
		}
		for file, indexes := range byPath {
			text, _ := f.fetchedVersion(f.changed[file].Old)
			old := text.lines()
			for _, i := range indexes {
				target := all[i].Target
				if target.EndLine > len(old.actual) || ctx.Err() != nil {
					continue
				}
				if found, trail := arrivals.Find(old.actual[target.StartLine-1 : target.EndLine]); trail.Fate != linediff.Deleted {
					all[i] = across(old, target, texts[found], citation.Target{Path: paths[found], StartLine: trail.Start + 1, EndLine: trail.End})
				}
			}
		}
		return ctx.Err()
	})
}

// versionLines is a version, by line.
type versionLines struct{ actual, shown [][]byte }

func (v version) lines() versionLines {
	return versionLines{linediff.Lines(v.actual), linediff.Lines(v.shown)}
}

// across returns what became of a target's lines, given where they are now.
func across(before versionLines, target citation.Target, after versionLines, now citation.Target) Drifted {
	edits := editsBetween(&linediff.Diff{Old: before.actual, New: after.actual}, target, now)
	if len(edits) == 0 {
		return intact(target, now)
	}
	unspaced := func(text versionLines, t citation.Target) string {
		return string(linediff.Unspaced(text.actual[t.StartLine-1 : t.EndLine]))
	}
	if unspaced(before, target) == unspaced(after, now) {
		return Drifted{Target: target, Change: Moved, Now: &now, Reindented: true}
	}
	drifted := Drifted{Target: target, Change: Edited, Now: &now}
	drifted.setHunk(&linediff.Diff{Old: before.shown, New: after.shown}, edits)
	return drifted
}

// withMovedLines adds to the served lines those of verified citations that went, as they were, to another file.
func withMovedLines(served []source.Excerpt, citations []citation.Citation, drifted []Drifted) []source.Excerpt {
	gained := map[string][]source.LineRange{}
	for i, d := range drifted {
		if citations[i].State == citation.Verified && d.Change == Moved && !d.Reindented && d.Now.HasLines() && d.Now.Path != d.Path {
			gained[d.Now.Path] = append(gained[d.Now.Path], d.Now.Lines())
		}
	}
	for i, excerpt := range served {
		if lines, hasGained := gained[excerpt.Path]; hasGained {
			served[i].Lines = joined(append(lines, excerpt.Lines...))
			delete(gained, excerpt.Path)
		}
	}
	for file, lines := range gained {
		served = append(served, source.Excerpt{Path: file, Lines: joined(lines)})
	}
	return served
}

// joined sorts ranges, and makes one of those that touch.
func joined(ranges []source.LineRange) (result []source.LineRange) {
	slices.SortFunc(ranges, func(a, b source.LineRange) int { return cmp.Compare(a.Start, b.Start) })
	for _, r := range ranges {
		if last := len(result) - 1; last >= 0 && r.Start <= result[last].End+1 {
			result[last].End = max(result[last].End, r.End)
		} else {
			result = append(result, r)
		}
	}
	return result
}
