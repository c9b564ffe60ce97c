package offline

import (
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check"
	"github.com/groundplan/groundplan/internal/check/change"
	"github.com/groundplan/groundplan/internal/check/citation"
)

// Result is what a check found in one plan.
type Result struct {
	File         string                 `json:"file"`
	Citations    []citation.Citation    `json:"citations"`
	UnknownNames []citation.UnknownName `json:"unknownNames"`
	Diagnostics  []citation.Diagnostic  `json:"diagnostics"`
	Changes      []change.Change        `json:"changes"`
	citation.LeftOut
	// Explanations are there only if they were asked for.
	Explanations []check.Explanation `json:"explanations,omitempty"`
	// Fixed is how many corrections were written to the file.
	Fixed int `json:"fixed,omitempty"`
	// UnfetchedFiles is how many files a partial clone lacks, if that kept the check from reading one or from looking for a name.
	UnfetchedFiles int `json:"unfetchedFiles,omitempty"`

	// citesUnfetched says that a citation is unchecked because a partial clone lacks its file.
	citesUnfetched bool
	// hasOldErrors says that a wrong citation may have been excused, so that only the diagnostics tell whether the plan is wrong.
	hasOldErrors bool
	// inRepository is the plan's path from the top of the repository, if it lies there.
	inRepository string
}

// IsWrong reports whether the repository contradicts the plan.
func (r Result) IsWrong() bool {
	return !r.hasOldErrors && slices.ContainsFunc(r.Citations, func(c citation.Citation) bool { return c.State.IsWrong() }) ||
		slices.ContainsFunc(r.Diagnostics, func(d citation.Diagnostic) bool { return d.Severity == citation.Error })
}

// CitedAmong returns those of some paths that the plan cites, by name, by folder or by a glob.
func (r Result) CitedAmong(paths []string) []string {
	named := map[string]bool{}
	var wide []citation.Citation
	for _, c := range r.Citations {
		named[c.Path] = true
		if c.Folder || c.Glob {
			wide = append(wide, c)
		}
	}
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		return !named[path] && !slices.ContainsFunc(wide, func(c citation.Citation) bool {
			return c.Glob && c.Matches(path) || c.Folder && strings.HasPrefix(path, c.Path+"/")
		})
	})
}

// WhatWasChecked says for people what some results rest on. It is "" if they cite nothing.
func WhatWasChecked(results []Result) string {
	var citations []citation.Citation
	for _, result := range results {
		citations = append(citations, result.Citations...)
	}
	checked := citation.WhatWasChecked(citations)
	if slices.ContainsFunc(results, func(r Result) bool { return r.WithoutHistory }) {
		checked = strings.TrimSpace(checked + " " + citation.NoHistory)
	}
	return checked
}

// Summary counts what the diagnostics of some results say, as in "12 citations: 1 error, 2 notes."
func Summary(results []Result) string {
	citations, fixed, bySeverity := 0, 0, map[citation.Severity]int{}
	for _, result := range results {
		citations += len(result.Citations)
		fixed += result.Fixed
		for _, d := range result.Diagnostics {
			bySeverity[d.Severity]++
		}
	}
	counts := []string{citation.Counted(bySeverity[citation.Error], string(citation.Error))}
	for _, lesser := range []citation.Severity{citation.Warning, citation.Note} {
		if bySeverity[lesser] > 0 {
			counts = append(counts, citation.Counted(bySeverity[lesser], string(lesser)))
		}
	}
	text := citation.Counted(citations, "citation") + ": " + strings.Join(counts, ", ") + "."
	if fixed > 0 {
		text = "Made " + citation.Counted(fixed, "correction") + ". " + text
	}
	return text
}
