package offline

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/base/merge"
	"github.com/groundplan/groundplan/internal/check/doc"
	"github.com/groundplan/groundplan/internal/plan"
)

const myLabel = "this file"

// Merged is a copy with the changes that were saved on the service since its base.
type Merged struct {
	Content
	// Conflicts counts the places that both sides changed in different ways. They are marked as Git does.
	Conflicts int
	// items is the assumptions as a file lists them.
	items string
}

// Merge makes in the copy the changes that lead from base to theirs, both of which are Shaped. A copy that has no list of assumptions
// has changed none. theirLabel ends the mark of a conflict.
func (c Copy) Merge(base, theirs Content, theirLabel string) Merged {
	labels := merge.Labels{Mine: myLabel, Theirs: theirLabel}
	merged := Merged{Content: Content{Folder: doc.Folder{Path: cmp.Or(theirs.Path, c.Content.Path)}}}
	var names []string
	for _, file := range slices.Concat(theirs.Files, c.Content.Files) {
		if !slices.Contains(names, file.Name) {
			names = append(names, file.Name)
		}
	}
	for _, name := range names {
		text, isKept, conflicts := mergeFile(versionIn(base, name), versionIn(c.Content, name), versionIn(theirs, name), labels)
		if isKept {
			merged.Files, merged.Conflicts = append(merged.Files, doc.File{Name: name, Text: text}), merged.Conflicts+conflicts
		}
	}
	merged.mergeAssumptions(base.Assumptions, c.since(base).Assumptions, theirs.Assumptions, labels)
	return merged
}

// since returns the copy's content, with the assumptions of a revision if it has no list of its own.
func (c Copy) since(base Content) Content {
	if c.hasAssumptions {
		return c.Content
	}
	return Content{Folder: c.Content.Folder, Assumptions: base.Assumptions}
}

// SaysTheSame reports whether the approval of a revision, which is Shaped, holds for the copy.
func (c Copy) SaysTheSame(theirs Content) bool { return c.since(theirs).saysTheSame(theirs) }

// version is a file as one side has it.
type version struct {
	padded
	exists bool
}

func versionIn(content Content, name string) version {
	text, exists := content.textOf(name)
	return version{paddingOf(text), exists}
}

// mergeFile leaves the blank space at the ends out of it, which editors change unasked.
func mergeFile(base, mine, theirs version, labels merge.Labels) (text string, isKept bool, conflicts int) {
	padding := mine.padded
	if mine.lines == "" {
		padding = theirs.padded
	}
	if base.exists && mine.exists != theirs.exists {
		if mine.lines+theirs.lines == base.lines {
			return "", false, 0
		}
		return padding.around(labels.Mark(mine.lines, theirs.lines)), true, 1
	}
	lines, conflicts := merge.Marked(base.lines, mine.lines, theirs.lines, labels)
	return padding.around(lines), true, conflicts
}

func (m *Merged) mergeAssumptions(base, mine, theirs []plan.Entry, labels merge.Labels) {
	type conflict struct{ my, their plan.Entry }
	var open []conflict
	m.Assumptions = plan.MergeAssumptions(base, mine, theirs, func(_ int, was, my, their plan.Entry) []plan.Entry {
		open = append(open, conflict{my, their})
		return []plan.Entry{my, their}
	})
	m.Conflicts += len(open)
	var items strings.Builder
	isShown := map[string]bool{}
	for _, entry := range m.Assumptions {
		at := slices.IndexFunc(open, func(c conflict) bool { return c.my.Text == entry.Text || c.their.Text == entry.Text })
		switch {
		case isShown[entry.Text]:
		case at < 0:
			items.WriteString(itemOf(entry))
		default:
			items.WriteString(labels.Mark(itemOf(open[at].my), itemOf(open[at].their)))
			isShown[open[at].my.Text], isShown[open[at].their.Text] = true, true
		}
	}
	m.items = items.String()
}

var (
	conflictMark = regexp.MustCompile(`^(?:<{7}|>{7}) `)
	ownMark      = regexp.MustCompile(`^(?:<{7} ` + myLabel + `|>{7} revision \d+)\s*$`)
	codeFence    = regexp.MustCompile("^\\s*(?:```|~~~)")
)

// conflictIn returns the first line of a text that marks a conflict, or 0. In a block of code only our own marks count, since a plan
// may quote Git's.
func conflictIn(text string) int {
	number, isCode := 0, false
	for line := range strings.Lines(text) {
		number++
		if codeFence.MatchString(line) {
			isCode = !isCode
		}
		if conflictMark.MatchString(line) && (!isCode || ownMark.MatchString(line)) {
			return number
		}
	}
	return 0
}
