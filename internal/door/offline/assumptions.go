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
	indexOf := func(mark string, from int) int {
		if at := slices.IndexFunc(lines[from:], func(line string) bool { return strings.TrimRight(line, " \t\n") == mark }); at >= 0 {
			return from + at
		}
		return -1
	}
	start := indexOf(assumptionsMark, 0)
	if start < 0 {
		return doc.UnescapeMarks(text, listMark), list, nil
	}
	end := indexOf(endMark, start)
	switch {
	case end < 0:
		return "", list, fmt.Errorf("the line %s is missing after the assumptions", endMark)
	case indexOf(assumptionsMark, start+1) >= 0:
		return "", list, fmt.Errorf("it has the line %s twice; make one list of the two", assumptionsMark)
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

// withAssumptions reverses cutAssumptions, given the lines of the list.
func withAssumptions(text, items string) string {
	text = doc.EscapeMarks(text, listMark)
	if items == "" {
		return text
	}
	return text + "\n" + assumptionsMark + "\n" + assumptionsHeading + "\n\n" + items + "\n" + endMark + "\n"
}
