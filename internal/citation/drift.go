package citation

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/gitdata"
	"github.com/groundplan/groundplan/internal/linediff"
	"github.com/groundplan/groundplan/internal/source"
)

const (
	maxHunkBytes = 4000
	// What one comparison fetches of the cited files that changed, and of others whose lines were served.
	maxDriftBytes   = 256 << 20
	maxCarriedFiles = 200
)

// Change is what became of a citation.
type Change string

// The changes.
const (
	Unchanged Change = "unchanged"
	Moved     Change = "moved"
	Edited    Change = "edited"
	Deleted   Change = "deleted"
)

// Drifted is a citation, and what became of it.
type Drifted struct {
	Target
	Change   Change        `json:"change"`
	Now      *Target       `json:"now,omitempty"`
	Hunk     string        `json:"hunk,omitempty"`
	HunkCut  bool          `json:"hunkCut,omitempty"`
	Withheld source.Reason `json:"withheld,omitempty"` // why there is no hunk
}

// Stale reports whether the cited text is no longer there.
func (d Drifted) Stale() bool { return d.Change == Edited || d.Change == Deleted }

// Drift is a comparison of citations with a later commit.
type Drift struct {
	Citations []Drifted
	// Created is the paths that the later commit has gained.
	Created map[string]bool
	// Served is where the served lines that survive are now.
	Served []source.Excerpt
	// RenamesIncomplete says that a file called deleted may have been renamed and edited.
	RenamesIncomplete bool
}

// Follow compares the citations that exist at the access's commit with head, tree to tree, so the
// commits need not be related. It fetches only the cited files that changed, and what they may have
// been renamed to. Served lines, if any are given, are followed too.
func (s *Service) Follow(ctx context.Context, access source.Access, head source.ObjectID, citations []Citation, served []source.Excerpt) (Drift, error) {
	citations = slices.DeleteFunc(slices.Clone(citations), func(c Citation) bool { return !c.Exists() })
	cited := map[string]bool{}
	for _, c := range citations {
		cited[c.Path] = true
	}
	return gitdata.Read(ctx, s.data, access, func(view *gitdata.View) (Drift, error) {
		f := follower{Service: s, changed: map[string]gitdata.Change{}, files: map[string]*comparedFile{}}
		drift := Drift{Citations: []Drifted{}, Created: map[string]bool{}}
		if head != access.Commit {
			changes, err := view.Changes(ctx, access.Commit, head)
			if err != nil {
				return drift, err
			}
			var complete bool
			if f.changes, complete, err = view.FindRenames(ctx, changes, func(path string) bool { return cited[path] }); err != nil {
				return drift, err
			}
			drift.RenamesIncomplete = !complete
			for _, change := range changes {
				drift.Created[change.New.Path] = change.Old.Path == ""
			}
			if err := f.fetch(ctx, view, cited, served); err != nil {
				return drift, err
			}
		}
		for _, c := range citations {
			drifted := Drifted{Target: c.Target, Change: Unchanged}
			if !c.Folder {
				drifted = f.file(c.Target)
			} else if f.touches(c.Path) {
				drifted.Change = Edited
				if _, err := view.Lookup(ctx, head, c.Path); source.FromGitHub(err) {
					return drift, err
				} else if err != nil {
					drifted = f.goneFolder(c.Target)
				}
			}
			drift.Citations = append(drift.Citations, drifted)
		}
		drift.Served = f.carry(served)
		return drift, nil
	})
}

type follower struct {
	*Service
	changes []gitdata.Change
	changed map[string]gitdata.Change // by the old path
	blobs   map[source.ObjectID][]byte
	files   map[string]*comparedFile
}

// comparedFile is a file that changed. Lines are compared as committed, and shown as redacted.
type comparedFile struct {
	actual, shown *linediff.Diff
	withheld      source.Reason
}

func (f *follower) fetch(ctx context.Context, view *gitdata.View, cited map[string]bool, served []source.Excerpt) (err error) {
	isServed := map[string]bool{}
	for _, excerpt := range served {
		isServed[excerpt.Path] = len(excerpt.Lines) > 0
	}
	var wanted []source.Entry
	var bytes int64
	carried := 0
	for _, change := range f.changes {
		f.changed[change.Old.Path] = change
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
	f.blobs, err = view.Blobs(ctx, wanted)
	return err
}

func (f *follower) touches(folder string) bool {
	return slices.ContainsFunc(f.changes, func(change gitdata.Change) bool {
		return strings.HasPrefix(change.Old.Path, folder+"/") || strings.HasPrefix(change.New.Path, folder+"/")
	})
}

// goneFolder follows a folder that no longer exists to where most of its files were renamed.
func (f *follower) goneFolder(target Target) Drifted {
	votes, files, best := map[string]int{}, 0, ""
	intactFiles := 0
	for _, change := range f.changes {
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
	case votes[best] == files && intactFiles == files:
		return intact(target, Target{Path: best})
	}
	return Drifted{Target: target, Change: Edited, Now: &Target{Path: best}}
}

func (f *follower) compare(change gitdata.Change) *comparedFile {
	if known := f.files[change.Old.Path]; known != nil {
		return known
	}
	file := &comparedFile{}
	f.files[change.Old.Path] = file
	var shown [2][][]byte
	var actual [2]source.Decoded
	for side, entry := range []source.Entry{change.Old, change.New} {
		text, err := gitdata.Text(f.redactor, entry, f.blobs)
		if change.IsSecret() {
			err = source.Refuse(source.SecretPath, "")
		}
		if file.withheld = source.ReasonOf(err); err != nil {
			return file
		}
		shown[side] = slices.Collect(bytes.Lines(text))
		actual[side], _ = source.Decode(entry.Path, f.blobs[entry.ID])
	}
	file.actual, file.shown = linediff.Compare(actual[0].Text, actual[1].Text), &linediff.Diff{Old: shown[0], New: shown[1]}
	return file
}

func (f *follower) file(target Target) Drifted {
	change, changed := f.changed[target.Path]
	switch {
	case !changed:
		return Drifted{Target: target, Change: Unchanged}
	case change.New.Path == "":
		return Drifted{Target: target, Change: Deleted}
	case change.Old.ID == change.New.ID:
		return intact(target, Target{change.New.Path, target.StartLine, target.EndLine})
	}
	file := f.compare(change)
	drifted := Drifted{Target: target, Change: Edited, Now: &Target{Path: change.New.Path}, Withheld: file.withheld}
	if file.withheld != "" {
		return drifted
	}
	edits := file.actual.Edits
	if target.HasLines() {
		var fate linediff.Fate
		fate, drifted.Now.StartLine, drifted.Now.EndLine, edits = file.actual.Track(target.StartLine-1, target.EndLine)
		switch drifted.Now.StartLine++; fate {
		case linediff.Intact:
			return intact(target, *drifted.Now)
		case linediff.Deleted:
			return Drifted{Target: target, Change: Deleted}
		}
	}
	hunk := file.shown.Hunks(edits)
	drifted.Hunk, drifted.HunkCut = source.Beginning(hunk, maxHunkBytes), len(hunk) > maxHunkBytes
	return drifted
}

func intact(target, now Target) Drifted {
	if now == target {
		return Drifted{Target: target, Change: Unchanged}
	}
	return Drifted{Target: target, Change: Moved, Now: &now}
}

// carry returns where served lines are now. Those of a changed file that was not fetched are dropped.
func (f *follower) carry(served []source.Excerpt) (carried []source.Excerpt) {
	for _, excerpt := range served {
		change, changed := f.changed[excerpt.Path]
		_, fetched := f.blobs[change.New.ID]
		_, fetchedOld := f.blobs[change.Old.ID]
		switch {
		case excerpt.Path == "":
		case !changed:
			carried = append(carried, excerpt)
		case change.Old.ID == change.New.ID:
			carried = append(carried, source.Excerpt{Path: change.New.Path, Lines: excerpt.Lines})
		case fetched && fetchedOld && f.compare(change).withheld == "":
			now, moved := source.Excerpt{Path: change.New.Path}, f.compare(change).actual.Carry()
			for _, r := range excerpt.Lines {
				for _, index := range moved[min(r.Start-1, len(moved)):min(r.End, len(moved))] {
					if last := len(now.Lines) - 1; last >= 0 && now.Lines[last].End == index {
						now.Lines[last].End++
					} else if index >= 0 {
						now.Lines = append(now.Lines, source.LineRange{Start: index + 1, End: index + 1})
					}
				}
			}
			carried = append(carried, now)
		}
	}
	return carried
}
