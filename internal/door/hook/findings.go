package hook

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/base/inert"
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/rule"
	"github.com/groundplan/groundplan/internal/door/hook/session"
	"github.com/groundplan/groundplan/internal/door/offline"
)

// maxListedBytes keeps an answer within the 10,000 characters that Claude Code and Codex pass on.
const maxListedBytes = 8000

// planning is the occasion on which a plan is written or proposed.
const planning = "planning"

// howToCorrect follows each list of what is wrong with a plan.
const howToCorrect = "Read the code, and correct each error in the plan along with whatever rested on it. " +
	"A similar path or another place that an error names is only a lead: take it if it is what the plan meant. " +
	"Add each file that the plan breaks to its step, or name it and say why it needs no change. " +
	"If you are sure that a finding is a false alarm, leave it as it is; it will not be raised again."

// finding is something that the model is told.
type finding struct {
	// place is where the plan says it. It is no part of what makes a finding the same, since lines move with every edit.
	place, message, rule string
}

func (f finding) text() string { return f.message + " [" + f.rule + "]" }

// findingsOf returns the errors of a checked plan, and then the files that it is certain to break. nameOf is how a file is called.
func findingsOf(results []offline.Result, nameOf func(file string) string) []finding {
	var wrong, broken []finding
	for _, result := range results {
		for _, d := range result.Diagnostics {
			found := finding{placeOf(nameOf(result.File), d.Line), string(d.Severity) + ": " + d.Message, d.Rule}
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

// told is the shelf of what the model has heard of a plan, on some occasion.
func (c call) told(occasion, plan string) session.Shelf {
	if real, err := filepath.EvalSymlinks(plan); err == nil {
		plan = real
	}
	return c.session.Named("told of " + occasion + " " + plan)
}

// untold returns the findings that are not on that shelf yet, and puts them there.
func (c call) untold(occasion, plan string, findings []finding) []finding {
	told, isNew := c.told(occasion, plan), map[string]bool{}
	return slices.DeleteFunc(slices.Clone(findings), func(f finding) bool {
		isNew[f.text()] = isNew[f.text()] || told.Claim(f.text()) // the plan may say the same thing twice
		return !isNew[f.text()]
	})
}

// listed gives a line to each finding that there is room for. command is the one that lists them all.
func listed(findings []finding, command string) string {
	var text strings.Builder
	for i, f := range findings {
		line := inert.Line(strings.TrimPrefix(f.place+": "+f.text(), ": ")) + "\n"
		if text.Len()+len(line) > maxListedBytes {
			fmt.Fprintf(&text, "and %d more, which `groundplan %s` lists.", len(findings)-i, command)
			break
		}
		text.WriteString(line)
	}
	return strings.TrimSpace(text.String())
}
