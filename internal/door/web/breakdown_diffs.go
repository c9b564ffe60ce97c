package web

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/groundplan/groundplan/internal/repo/gitdata"
	"github.com/groundplan/groundplan/internal/repo/history"
)

// How much diff the page of a change shows. The one file that is asked for has its own allowance.
const (
	diffLinesOfFile, diffLinesOfPage, diffLinesOfChosen = 400, 5000, 5000
	// A longer line counts as several, so that a minified file is bounded too.
	diffLineBytes = 200
)

// shownDiff is as much of a file's diff as a page shows.
type shownDiff struct {
	// Diff is nil if the file was not read.
	Diff  *history.FileDiff
	Lines []patchLine
	// Left counts the lines that were cut off.
	Left int
	// IsChosen says that the file was asked for, so that no more of it can be shown here.
	IsChosen bool
}

// DiffLimits states those.
func (*breakdown) DiffLimits() string {
	return fmt.Sprintf("This page shows the diffs of up to %d files: %d lines of each, and %s in all.",
		history.MaxPatches, diffLinesOfFile, figure(diffLinesOfPage))
}

// addDiffs reads the diffs in the order of the page, but that of the chosen path first.
func (v visit) addDiffs(b *breakdown, chosen string) error {
	var files []*comparedFile
	for _, section := range b.Sections {
		for _, file := range section.Files {
			if file.IsChosen = file.Path == chosen; file.Anchor != "" && file.IsChosen {
				files = slices.Insert(files, 0, file)
			} else if file.Anchor != "" {
				files = append(files, file)
			}
		}
	}
	changes := make([]gitdata.Change, len(files))
	for i, file := range files {
		changes[i] = b.changes[file.Path]
	}
	diffs, err := v.Verifier.Patches(v.r.Context(), v.plan, b.Coverage, changes)
	if err != nil {
		return err
	}
	return v.plan.Share().Run(v.r.Context(), func() error {
		b.Cut = len(files) - len(diffs) + showDiffs(files, diffs)
		return nil
	})
}

// showDiffs gives the first files their diffs, within the limits. It returns how many it cut.
func showDiffs(files []*comparedFile, diffs []history.FileDiff) (cut int) {
	room, deadline := diffLinesOfPage, time.Now().Add(highlightTime)
	for i := range diffs {
		file, allowance := files[i], min(room, diffLinesOfFile)
		if file.IsChosen {
			allowance = diffLinesOfChosen
		}
		patch, spent := startOfPatch(diffs[i].Patch, allowance)
		file.Diff, file.Lines, file.Left = &diffs[i], patchLines(patch), strings.Count(diffs[i].Patch[len(patch):], "\n")
		colourPatch(file.Path, file.Lines, deadline)
		if !file.IsChosen {
			room -= spent
		}
		if file.Left > 0 {
			cut++
		}
	}
	return cut
}

// startOfPatch returns the whole lines that an allowance pays for.
func startOfPatch(patch string, allowance int) (start string, spent int) {
	length := 0
	for line := range strings.Lines(patch) {
		cost := 1 + len(line)/diffLineBytes
		if spent+cost > allowance {
			break
		}
		length, spent = length+len(line), spent+cost
	}
	return patch[:length], spent
}

// NoLines says why a diff that was read has no lines, and is "" if it has some or was cut.
func (d shownDiff) NoLines() string {
	switch {
	case d.Diff == nil || d.Diff.Patch != "":
		return ""
	case d.Diff.Withheld != "":
		return "The diff is not shown: " + causeInWords(d.Diff.Withheld) + "."
	}
	return cmp.Or(map[history.ChangeKind]string{
		history.Added: "The file is empty.", history.Deleted: "The file was empty.",
	}[d.Diff.Change], "Its text is the same.")
}

// Facts are what a diff's lines do not show.
func (d shownDiff) Facts() (facts []string) {
	if d.Diff == nil {
		return nil
	}
	if mode := d.Diff.Executable; mode != nil && *mode {
		facts = append(facts, "executable")
	} else if mode != nil {
		facts = append(facts, "no longer executable")
	}
	if d.Diff.Redactions > 0 {
		facts = append(facts, counted(d.Diff.Redactions, "credential", "credentials")+" hidden")
	}
	return facts
}
