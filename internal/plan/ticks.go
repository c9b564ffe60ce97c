package plan

import (
	"regexp"
	"strings"
)

var (
	// taskBox is the start of a task, up to the mark in its box.
	taskBox   = regexp.MustCompile(`^([ \t>]*(?:(?:[-*+]|\d{1,9}[.)])[ \t]+)+\[)[xX/](\])`)
	codeFence = regexp.MustCompile("^[ \t>]*(?:[-*+] +)?(```+|~~~+)(.*)")
)

// unticked returns a text with the boxes of its tasks empty. Those in a block of code are what the plan says, and stay.
func unticked(text string) string {
	var plain strings.Builder
	open := ""
	for line := range strings.Lines(text) {
		switch fence := codeFence.FindStringSubmatch(line); {
		case fence != nil && open == "" && !strings.Contains(fence[2], "`"):
			open = fence[1]
		case fence != nil && strings.HasPrefix(fence[1], open) && strings.TrimSpace(fence[2]) == "":
			open = ""
		case open == "":
			line = taskBox.ReplaceAllString(line, "$1 $2")
		}
		plain.WriteString(line)
	}
	return plain.String()
}
