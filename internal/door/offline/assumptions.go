package offline

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check/doc"
	"github.com/groundplan/groundplan/internal/plan"
)

// A file has its plan's assumptions as a list between two marks. They have no boxes, which would make them steps.
const (
	assumptionsMark    = "<!-- groundplan: assumptions -->"
	assumptionsHeading = "## Assumptions"
	endMark            = "<!-- groundplan: end -->"
	confirmed          = " (confirmed)"
	unconfirmed        = " (unconfirmed)"
)

var (
	// listMark matches both marks, however often they are escaped.
	listMark = regexp.MustCompile(`(?m)^<!-- groundplan:\\* (?:assumptions|end) -->[ \t]*$`)
	listItem = regexp.MustCompile(`^(?:[-*+]|\d{1,9}[.)])(?:[ \t]+|$)`)
)

// assumptionList is the part of a file that has its assumptions.
type assumptionList struct {
	exists  bool
	entries []plan.Entry
}

// cutAssumptions returns a text without its list of assumptions, and that list.
func cutAssumptions(text string) (rest string, list assumptionList, err error) {
	lines := strings.SplitAfter(text, "\n")
	start, end, err := findAssumptions(lines)
	if err != nil || start < 0 {
		return doc.UnescapeMarks(text, listMark), list, err
	}
	list.exists = true
	if list.entries, err = readAssumptions(lines[start+1 : end]); err != nil {
		return "", list, err
	}
	rest = strings.TrimSuffix(strings.Join(lines[:start], ""), "\n")
	if after := strings.Join(lines[end+1:], ""); strings.TrimSpace(after) != "" {
		rest = doc.WithLastLineEnded(rest) + after
	}
	return doc.UnescapeMarks(rest, listMark), list, nil
}

// findAssumptions returns the lines of the two marks, or -1. In a block of code they are an example, unless the list ends the text:
// a plan may leave its last block open.
func findAssumptions(lines []string) (start, end int, err error) {
	var starts []int
	lastStart, lastWritten, isCode := -1, 0, false
	for i, line := range lines {
		switch line = strings.TrimRight(line, " \t\n"); {
		case line == "":
			continue
		case line == assumptionsMark:
			if lastStart = i; !isCode {
				starts = append(starts, i)
			}
		case codeFence.MatchString(line):
			isCode = !isCode
		}
		lastWritten = i
	}
	endOf := func(start int) int {
		return start + slices.IndexFunc(lines[start:], func(line string) bool { return strings.TrimRight(line, " \t\n") == endMark })
	}
	if starts == nil && lastStart >= 0 && endOf(lastStart) == lastWritten {
		starts = []int{lastStart}
	}
	switch {
	case starts == nil:
		return -1, -1, nil
	case len(starts) > 1:
		return -1, -1, fmt.Errorf("it has the line %s twice; make one list of the two", assumptionsMark)
	case endOf(starts[0]) < starts[0]:
		return -1, -1, fmt.Errorf("the line %s is missing after the assumptions", endMark)
	}
	return starts[0], endOf(starts[0]), nil
}

func readAssumptions(lines []string) (entries []plan.Entry, err error) {
	var items [][]string
	for _, line := range lines {
		line = strings.TrimRight(line, " \t\n")
		switch bullet := listItem.FindString(line); {
		case bullet != "":
			items = append(items, []string{line[len(bullet):]})
		case items != nil && !strings.HasPrefix(line, "#"):
			items[len(items)-1] = append(items[len(items)-1], strings.TrimPrefix(line, "  "))
		case line != "" && (items != nil || line != assumptionsHeading):
			return nil, fmt.Errorf("the line %q stands among the assumptions, and is no item of their list; move it out, or start it with a dash", line)
		}
	}
	for _, item := range items {
		var entry plan.Entry
		if entry.Text, entry.IsTicked = strings.CutSuffix(EvenText(strings.Join(item, "\n")), confirmed); !entry.IsTicked {
			entry.Text = strings.TrimSuffix(entry.Text, unconfirmed)
		}
		if entry.Text = EvenText(entry.Text); entry.Text != "" {
			entries = append(entries, entry)
		}
	}
	return entries, nil
}

// itemOf returns the lines of one assumption. The zero one has none.
func itemOf(entry plan.Entry) string {
	text := entry.Text
	switch {
	case text == "":
		return ""
	case entry.IsTicked:
		text += confirmed
	case strings.HasSuffix(text, confirmed) || strings.HasSuffix(text, unconfirmed): // those words are its own
		text += unconfirmed
	}
	return "- " + EvenText(strings.ReplaceAll(text, "\n", "\n  ")) + "\n"
}

// withAssumptions reverses cutAssumptions, given the lines of the list. It escapes the text's own marks only if they would be misread.
func withAssumptions(text, items string) string {
	list := ""
	if items != "" {
		list = "\n" + assumptionsMark + "\n" + assumptionsHeading + "\n\n" + items + "\n" + endMark + "\n"
	}
	if rest, _, err := cutAssumptions(text + list); err == nil && rest == text {
		return text + list
	}
	return doc.EscapeMarks(text, listMark) + list
}
