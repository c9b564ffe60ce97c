package ci

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/door/offline"
	"github.com/groundplan/groundplan/internal/repo/source"
)

const (
	// maxMarkdownBytes leaves room, in the 65,536 characters of a comment on GitHub, for the last lines.
	maxMarkdownBytes = 64_000
	maxCheckBytes    = 8_000 // of what is said of one plan
	maxFailureBytes  = 1_000
)

// Report is what was found in a pull request or a commit.
type Report struct {
	head    source.ObjectID
	checked []checkedPlan
	verdict *offline.Verdict
	// leftOut says what was not looked at, for a reason that only fails a strict run.
	leftOut  []string
	failures []error
	isStrict bool
}

func (r *Report) fail(err error) {
	if err != nil && !slices.ContainsFunc(r.failures, func(known error) bool { return known.Error() == err.Error() }) {
		r.failures = append(r.failures, err)
	}
}

// HasPlan reports whether there was a plan to speak of.
func (r Report) HasPlan() bool { return len(r.checked)+len(r.leftOut) > 0 || r.verdict != nil }

// IsWrong reports whether a plan has an error, or the work does not follow its plan.
func (r Report) IsWrong() bool {
	return slices.ContainsFunc(r.checked, checkedPlan.isWrong) || r.verdict != nil && !r.verdict.Passed
}

// Err says what could not be checked, and should have been.
func (r Report) Err() error {
	if r.isStrict && len(r.leftOut) > 0 {
		return errors.Join(append(slices.Clone(r.failures), errors.New(strings.Join(r.leftOut, " ")))...)
	}
	return errors.Join(r.failures...)
}

// Print writes the findings, as text or as annotations. It leaves Err to the caller.
func (r Report) Print(to io.Writer, format offline.Format) error {
	var results []offline.Result
	for _, checked := range r.checked {
		results = append(results, checked.results...)
	}
	err := format.Print(to, results)
	if r.verdict != nil {
		err = errors.Join(err, r.verdict.Print(to, format))
	}
	prefix := "warning: "
	if format == offline.GitHub {
		prefix = "::warning::"
	}
	for _, sentence := range r.leftOut {
		_, failure := fmt.Fprintln(to, prefix+sentence)
		err = errors.Join(err, failure)
	}
	return err
}

// Markdown is the report for a summary or a comment. What a plan, a repository or a description says stands in code, and so stays text.
func (r Report) Markdown() string {
	var parts []string
	if r.verdict != nil {
		parts = append(parts, r.verdict.Markdown())
	}
	if r.verdict != nil && len(r.verdict.Untouched) > 0 && !r.verdict.Passed {
		parts = append(parts, "If this pull request is for some steps only, say so in its description, with a line such as `Steps: 1-3`.\n")
	}
	for _, failure := range r.failures {
		parts = append(parts, "**Could not be checked:** "+citation.Code(source.Printable(failure.Error(), maxFailureBytes))+"\n")
	}
	for _, sentence := range r.leftOut {
		parts = append(parts, "**Warning:** "+sentence+"\n")
	}
	for _, isWrong := range []bool{true, false} { // the wrong ones are the last to be cut
		for _, checked := range r.checked {
			if checked.isWrong() == isWrong {
				parts = append(parts, checked.markdown())
			}
		}
	}
	switch {
	case len(parts) == 0:
		parts = append(parts, "This pull request has no plan.\n")
	case r.verdict == nil && len(r.failures)+len(r.leftOut) == 0:
		parts = append(parts, "The pull request is not taken to carry out a plan, so none was verified.\n")
	}
	return fit(parts) + r.footer()
}

func (r Report) footer() string {
	if r.head == "" {
		return ""
	}
	return fmt.Sprintf("<sub>Groundplan, at %s</sub>\n", r.head.Short())
}

// fit joins as many whole parts as a comment holds.
func fit(parts []string) string {
	var text strings.Builder
	for i, part := range parts {
		if text.Len()+len(part) > maxMarkdownBytes {
			fmt.Fprintf(&text, "%s left out here. The log has everything.\n\n", citation.Counted(len(parts)-i, "more part"))
			break
		}
		text.WriteString(part + "\n")
	}
	return text.String()
}

func (c checkedPlan) markdown() string {
	var printed strings.Builder
	_ = offline.Text.Print(&printed, c.results) // a builder never fails
	outcome := "No error was found"
	if c.isWrong() {
		outcome = "The plan has errors"
	}
	return fmt.Sprintf("### The plan %s\n\n**%s,** against %s. %s\n\n%s", citation.Code(source.Printable(c.path, 200)), outcome,
		source.ObjectID(c.ref).Short(), offline.WhatWasChecked(c.results), codeBlock(printed.String()))
}

// codeBlock returns the first lines of a text as a block that nothing in them can end. Indented code has no closing mark.
func codeBlock(text string) string {
	var block strings.Builder
	for line := range strings.Lines(text) {
		if block.Len()+len(line) > maxCheckBytes {
			block.WriteString("    The rest is in the log.\n")
			break
		}
		block.WriteString("    " + line)
	}
	return block.String()
}
