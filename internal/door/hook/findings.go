package hook

import (
	"fmt"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/base/inert"
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/rule"
	"github.com/groundplan/groundplan/internal/door/offline"
)

// maxListedBytes keeps an answer within the 10,000 characters that Claude Code and Codex pass on.
const maxListedBytes = 8000

// howToCorrect follows each list of what is wrong with a plan.
const howToCorrect = "Read the code, and correct each error in the plan along with whatever rested on it. " +
	"A similar path or another place that an error names is only a lead: take it if it is what the plan meant. " +
	"Add each file that the plan breaks to its step, or name it and say why it needs no change. " +
	"If you are sure that a finding is a false alarm, leave it as it is; it will not be raised again."

// finding is something that the model is told.
type finding struct {
	// place is where the plan says it. It is no part of what makes a finding the same, since lines move with every edit.
	place, text string
}

// findingsOf returns the errors of a checked plan, and then the files that it is certain to break. nameOf is how a file is called.
func findingsOf(results []offline.Result, nameOf func(file string) string) []finding {
	var wrong, broken []finding
	for _, result := range results {
		for _, d := range result.Diagnostics {
			found := finding{placeOf(nameOf(result.File), d.Line), fmt.Sprintf("%s: %s [%s]", d.Severity, d.Message, d.Rule)}
			if d.Severity == citation.Error {
				wrong = append(wrong, found)
			} else if d.Rule == rule.Breaks.ID {
				broken = append(broken, found)
			}
		}
	}
	return append(wrong, broken...)
}

func placeOf(file string, line int) string {
	switch {
	case line == 0:
		return file
	case file == "":
		return fmt.Sprint("line ", line)
	}
	return fmt.Sprint(file, ":", line)
}

// untold returns the findings that the model has not heard of a plan yet, and records that it now has.
func (c call) untold(plan string, findings []finding) []finding {
	told, isNew := c.session.Named("told of "+plan), map[string]bool{}
	return slices.DeleteFunc(slices.Clone(findings), func(f finding) bool {
		isNew[f.text] = isNew[f.text] || told.Claim(f.text) // the plan may say the same thing twice
		return !isNew[f.text]
	})
}

// forgetTold lets a plan's findings be told again.
func (c call) forgetTold(plan string) { c.session.Named("told of " + plan).Clear() }

// listed gives a line to each finding that there is room for. command is the one that lists them all.
func listed(findings []finding, command string) string {
	var text strings.Builder
	for i, f := range findings {
		line := inert.Line(strings.TrimPrefix(f.place+": "+f.text, ": ")) + "\n"
		if text.Len()+len(line) > maxListedBytes {
			fmt.Fprintf(&text, "and %d more, which `groundplan %s` lists.", len(findings)-i, command)
			break
		}
		text.WriteString(line)
	}
	return strings.TrimSpace(text.String())
}
