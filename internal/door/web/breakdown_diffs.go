package web

import (
	"cmp"
	"fmt"
	"html/template"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/chroma/v2/lexers"

	"github.com/groundplan/groundplan/internal/repo/gitdata"
	"github.com/groundplan/groundplan/internal/repo/history"
	"github.com/groundplan/groundplan/internal/repo/source"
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

// colourPatch colours each side of each hunk as a text of its own.
func colourPatch(path string, lines []patchLine, deadline time.Time) {
	if len(lines) == 0 || time.Now().After(deadline) {
		return
	}
	lexer := lexers.Match(source.Base(path))
	for start := 0; lexer != nil && start < len(lines); {
		end := start
		for end < len(lines) && lines[end].Sign != "" {
			end++
		}
		for _, other := range []string{"+", "-"} {
			var side []*patchLine
			var text strings.Builder
			for i := start; i < end; i++ {
				if lines[i].Sign != other {
					side = append(side, &lines[i])
					text.WriteString(lines[i].text + "\n")
				}
			}
			for i, html := range coloured(lexer, text.String(), deadline) {
				if other == "-" || side[i].Sign == "-" { // a line that stays takes its colours from the new side
					side[i].HTML = overlaid(side[i].HTML, html)
				}
			}
		}
		start = end + 1
	}
}

// overlaid puts the colours of one version of a line inside the marks of another. Each has the same escaped text, and tags that are
// not nested. If their texts differ after all, the marked one is returned.
func overlaid(marked, colours template.HTML) template.HTML {
	var html strings.Builder
	outer, inner, opening := string(marked), string(colours), ""
	for outer != "" {
		switch {
		case outer[0] == '<':
			tag, rest, _ := strings.Cut(outer, ">")
			html.WriteString(tag + ">")
			outer = rest
		case strings.HasPrefix(inner, "</i>"):
			opening, inner = "", inner[len("</i>"):]
		case strings.HasPrefix(inner, "<"):
			opening, inner, _ = strings.Cut(inner, ">")
		default:
			length := min(untilTag(outer), untilTag(inner))
			if length == 0 || outer[:length] != inner[:length] {
				return marked
			}
			if opening == "" {
				html.WriteString(outer[:length])
			} else {
				html.WriteString(opening + ">" + outer[:length] + "</i>")
			}
			outer, inner = outer[length:], inner[length:]
		}
	}
	return template.HTML(html.String()) //nolint:gosec // pieces of what was escaped
}

func untilTag(html string) int {
	text, _, _ := strings.Cut(html, "<")
	return len(text)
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
