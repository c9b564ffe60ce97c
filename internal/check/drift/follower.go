package drift

import (
	"bytes"
	"context"
	"strings"

	"github.com/groundplan/groundplan/internal/base/limit"
	"github.com/groundplan/groundplan/internal/base/linediff"
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/code"
	"github.com/groundplan/groundplan/internal/repo/gitdata"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// follower makes one comparison.
type follower struct {
	*Service
	view       *gitdata.View
	share      limit.Share
	base, head source.ObjectID

	// paths are what is followed. In a large repository, changes has little else until something is found to have gone.
	paths []string
	cited map[string]bool
	// isPartial says that more differs than changes has.
	isPartial bool

	changes []gitdata.Change
	folders map[string]gitdata.Change   // those that differ, by path
	changed map[string]gitdata.Change   // by the old path
	within  map[string][]gitdata.Change // by the cited folder that they were or are in
	blobs   map[source.ObjectID][]byte
	// last is the file compared last. Only one is kept, since its lines take many times its size.
	last *comparedFile
	// strays are the citations, by index, whose lines may have gone to another file.
	strays map[int]bool
	// unsearched has the families of file in which a limit cut the search for lines or names short.
	unsearched map[string]bool
}

func (f *follower) follow(ctx context.Context, citations []citation.Citation, served []source.Excerpt) (Drift, error) {
	drift, byPath := Drift{Citations: make([]Drifted, len(citations))}, map[string][]int{}
	f.strays, f.blobs, f.cited = map[int]bool{}, map[source.ObjectID][]byte{}, map[string]bool{}
	f.unsearched = map[string]bool{}
	for i, c := range citations {
		f.cited[c.Path], byPath[c.Path], f.paths = true, append(byPath[c.Path], i), append(f.paths, c.Path)
	}
	for _, excerpt := range served {
		f.paths = append(f.paths, excerpt.Path)
	}
	if f.head != f.base {
		if err := f.findChanges(ctx, &drift); err != nil {
			return drift, err
		}
		if err := f.fetch(ctx, f.cited, served); err != nil {
			return drift, err
		}
	}
	for path, indexes := range byPath {
		err := f.share.Run(ctx, func() error {
			if citations[indexes[0]].Folder {
				drifted := f.folder(citation.Target{Path: path})
				for _, i := range indexes {
					drift.Citations[i] = drifted
				}
				return nil
			}
			for _, i := range indexes {
				var isStray bool
				if drift.Citations[i], isStray = f.file(citations[i].Target); isStray {
					f.strays[i] = true
				}
			}
			return nil
		})
		if err != nil {
			return drift, err
		}
	}
	if err := f.followStrays(ctx, drift.Citations); err != nil {
		return drift, err
	}
	if err := f.followSymbols(ctx, citations, drift.Citations); err != nil {
		return drift, err
	}
	for i, c := range citations {
		drifted := &drift.Citations[i]
		isLostFile := f.changed[c.Path].New.Path == "" && drift.RenamesIncomplete
		isLostPart := (c.HasLines() || c.Symbol != "") && f.unsearched[code.FamilyOf(c.Path)]
		drifted.Symbol, drifted.MayHaveMoved = c.Symbol, drifted.Change == Deleted && (isLostFile || isLostPart)
	}
	for _, excerpt := range served {
		err := f.share.Run(ctx, func() error {
			if carried, survives := f.carry(excerpt); survives {
				drift.Served = append(drift.Served, carried)
			}
			return nil
		})
		if err != nil {
			return drift, err
		}
	}
	drift.Served = withMovedLines(drift.Served, citation.Verify(citations, served), drift.Citations)
	return drift, nil
}

// comparedFile is a file that changed. Lines are compared as committed, and shown as redacted.
type comparedFile struct {
	path          string
	actual, shown *linediff.Diff
	follower      *linediff.Follower
	withheld      source.Reason
}

func (f *follower) fetch(ctx context.Context, cited map[string]bool, served []source.Excerpt) (err error) {
	isServed := map[string]bool{}
	for _, excerpt := range served {
		isServed[excerpt.Path] = len(excerpt.Lines) > 0
	}
	var wanted []source.Entry
	var bytes int64
	carried := 0
	for _, change := range f.changes {
		if change.Old.ID == change.New.ID || change.New.Path == "" || change.IsSecret() {
			continue
		}
		if !cited[change.Old.Path] {
			if !isServed[change.Old.Path] || carried == maxCarriedFiles || bytes > maxDriftBytes/4 {
				continue
			}
			carried++
		}
		if wanted, bytes = append(wanted, change.Old, change.New), bytes+change.Old.Bytes()+change.New.Bytes(); bytes > maxDriftBytes {
			return source.Refuse(source.TooLarge, "The cited files that changed hold over %d MiB. Cite fewer large files.", maxDriftBytes>>20)
		}
	}
	f.blobs, err = f.view.Blobs(ctx, wanted)
	return err
}

func (f *follower) folder(target citation.Target) Drifted {
	switch change, differs := f.folders[target.Path]; {
	case !differs:
		return Drifted{Target: target, Change: Unchanged}
	case change.New.Path != "":
		return Drifted{Target: target, Change: Edited}
	}
	return f.goneFolder(target)
}

// goneFolder follows a folder that no longer exists to where most of its files were renamed.
func (f *follower) goneFolder(target citation.Target) Drifted {
	votes, files, best := map[string]int{}, 0, ""
	intactFiles := 0
	for _, change := range f.within[target.Path] {
		below, inside := strings.CutPrefix(change.Old.Path, target.Path+"/")
		if !inside {
			continue
		}
		files++
		if folder, renamed := strings.CutSuffix(change.New.Path, "/"+below); renamed {
			if votes[folder]++; votes[folder] > votes[best] {
				best = folder
			}
			if change.Old.ID == change.New.ID {
				intactFiles++
			}
		}
	}
	switch {
	case votes[best]*2 <= files:
		return Drifted{Target: target, Change: Deleted}
	case votes[best] == files && intactFiles == files && (!f.isPartial || f.folders[best].New.ID == f.folders[target.Path].Old.ID):
		return intact(target, citation.Target{Path: best})
	}
	return Drifted{Target: target, Change: Edited, Now: &citation.Target{Path: best}}
}

func (f *follower) compare(change gitdata.Change) *comparedFile {
	if f.last != nil && f.last.path == change.Old.Path {
		return f.last
	}
	file := &comparedFile{path: change.Old.Path}
	f.last = file
	var sides [2]version
	for side, entry := range []source.Entry{change.Old, change.New} {
		if sides[side], file.withheld = f.version(entry); change.IsSecret() {
			file.withheld = source.SecretPath
		}
		if file.withheld != "" {
			return file
		}
	}
	file.actual = linediff.Compare(sides[0].actual, sides[1].actual)
	file.follower = linediff.NewFollower(file.actual)
	file.shown = &linediff.Diff{Old: linediff.Lines(sides[0].shown), New: linediff.Lines(sides[1].shown)}
	return file
}

// version is the text of a file at one commit.
type version struct{ actual, shown []byte }

// version returns the text of an entry that was fetched, or why it cannot be compared. The zero entry has no text.
func (f *follower) version(entry source.Entry) (version, source.Reason) {
	shown, err := gitdata.Text(f.Redactor, entry, f.blobs)
	if err != nil || entry.Path == "" {
		return version{}, source.ReasonOf(err)
	}
	decoded, _ := source.Decode(entry.Path, f.blobs[entry.ID])
	if !linediff.CanCompare(decoded.Text, nil) {
		return version{}, source.TooLarge
	}
	return version{withLineFeeds(decoded.Text), withLineFeeds(shown)}, ""
}

// withLineFeeds makes line ends alike, so that converting a file's does not count as editing every line.
func withLineFeeds(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")) }

// file follows a target within its file, under whatever name that has now. isStray says that its lines may be in another.
func (f *follower) file(target citation.Target) (_ Drifted, isStray bool) {
	change, changed := f.changed[target.Path]
	switch {
	case !changed:
		return Drifted{Target: target, Change: Unchanged}, false
	case change.New.Path == "":
		return Drifted{Target: target, Change: Deleted}, target.HasLines()
	case change.Old.ID == change.New.ID:
		return intact(target, citation.Target{Path: change.New.Path, StartLine: target.StartLine, EndLine: target.EndLine}), false
	}
	file := f.compare(change)
	drifted := Drifted{Target: target, Change: Edited, Now: &citation.Target{Path: change.New.Path}, Withheld: file.withheld}
	if file.withheld != "" {
		return drifted, false
	}
	edits := file.actual.Edits
	if len(edits) == 0 {
		return intact(target, citation.Target{Path: change.New.Path, StartLine: target.StartLine, EndLine: target.EndLine}), false
	}
	if !target.HasLines() {
		drifted.setHunk(file.shown, edits)
		return drifted, false
	}
	trail := file.follower.Follow(target.StartLine-1, target.EndLine)
	drifted = along(trail, target, change.New.Path)
	if drifted.Change == Edited {
		_, start, end, edits := file.actual.Track(target.StartLine-1, target.EndLine)
		if trail.Start < start || trail.End > end { // the edits at the old place would show only that the lines left
			edits = editsBetween(file.actual, target, *drifted.Now)
		}
		drifted.setHunk(file.shown, edits)
	}
	return drifted, trail.Faint
}

// along returns what became of a target whose lines left a trail in a file.
func along(trail linediff.Trail, target citation.Target, path string) Drifted {
	now := citation.Target{Path: path, StartLine: trail.Start + 1, EndLine: trail.End}
	switch {
	case trail.Fate == linediff.Deleted:
		return Drifted{Target: target, Change: Deleted}
	case trail.Fate == linediff.Edited:
		return Drifted{Target: target, Change: Edited, Now: &now}
	case trail.Reindented:
		return Drifted{Target: target, Change: Moved, Now: &now, Reindented: true}
	}
	return intact(target, now)
}

func editsBetween(texts *linediff.Diff, old, now citation.Target) []linediff.Edit {
	return linediff.Between(texts.Old, old.StartLine-1, min(old.EndLine, len(texts.Old)), texts.New, now.StartLine-1, now.EndLine)
}

func (d *Drifted) setHunk(shown *linediff.Diff, edits []linediff.Edit) {
	hunk := shown.Hunks(edits, maxHunkBytes)
	d.Hunk, d.HunkCut = source.Beginning(hunk, maxHunkBytes), len(hunk) > maxHunkBytes
}

func intact(target, now citation.Target) Drifted {
	if now == target {
		return Drifted{Target: target, Change: Unchanged}
	}
	return Drifted{Target: target, Change: Moved, Now: &now}
}

// carry returns where served lines are now. Those of a changed file that was not fetched are dropped.
func (f *follower) carry(excerpt source.Excerpt) (now source.Excerpt, survives bool) {
	change, changed := f.changed[excerpt.Path]
	_, fetched := f.blobs[change.New.ID]
	_, fetchedOld := f.blobs[change.Old.ID]
	switch {
	case excerpt.Path == "":
		return now, false
	case !changed:
		return excerpt, true
	case change.Old.ID == change.New.ID:
		return source.Excerpt{Path: change.New.Path, Lines: excerpt.Lines}, true
	case !fetched || !fetchedOld || f.compare(change).withheld != "":
		return now, false
	}
	now.Path = change.New.Path
	moved := f.compare(change).actual.Carry()
	for _, r := range excerpt.Lines {
		for _, index := range moved[min(r.Start-1, len(moved)):min(r.End, len(moved))] {
			if last := len(now.Lines) - 1; last >= 0 && now.Lines[last].End == index {
				now.Lines[last].End++
			} else if index >= 0 {
				now.Lines = append(now.Lines, source.LineRange{Start: index + 1, End: index + 1})
			}
		}
	}
	return now, true
}
