package offline

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/repo/clone"
)

// Result is what a check found in one plan.
type Result struct {
	File         string                 `json:"file"`
	Citations    []citation.Citation    `json:"citations"`
	UnknownNames []citation.UnknownName `json:"unknownNames"`
	// Fixed is how many corrections were written to the file.
	Fixed int `json:"fixed,omitempty"`
	// UnfetchedFiles is how many files a partial clone lacks, if that kept the check from reading one or from looking for a name.
	UnfetchedFiles int `json:"unfetchedFiles,omitempty"`

	// citesUnfetched says that a citation is unchecked because a partial clone lacks its file.
	citesUnfetched, hasSubmodules bool
	// inRepository is the plan's path from the top of the repository, if it lies there.
	inRepository string
	// lines has, by the index of a citation, every line that mentions it.
	lines map[int][]int
}

// IsWrong reports whether the repository contradicts the plan.
func (r Result) IsWrong() bool {
	return slices.ContainsFunc(r.Citations, func(c citation.Citation) bool { return c.State.IsWrong() })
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

type severity string

const (
	severityError   severity = "error"
	severityWarning severity = "warning"
	severityNote    severity = "note"
)

// diagnostic is one thing to tell about one line of a plan.
type diagnostic struct {
	line     int
	severity severity
	// kind is the state of the citation, "unknown-name" or "partial-clone".
	kind    string
	message string
}

// diagnostics are in the order of the plan's lines.
func (r Result) diagnostics() (all []diagnostic) {
	for i, c := range r.Citations {
		d := diagnostic{severity: severityWarning, kind: string(c.State), message: c.Attention()}
		switch {
		case c.State.IsWrong():
			d.severity, d.message = severityError, cmp.Or(d.message, c.Label()+" is wrong.")
		case d.message == "" || c.State == citation.Unread && c.Problem == "":
			continue
		case c.State == citation.Unchecked:
			d.severity = severityNote
		}
		// Every mention of a wrong place has to be mended. Of a file that exists, only the one that calls it new.
		lines := []int{c.Line}
		if d.severity == severityError && c.State != citation.Exists && len(r.lines[i]) > 0 {
			lines = slices.Compact(slices.Sorted(slices.Values(r.lines[i])))
		}
		for _, d.line = range lines {
			all = append(all, d)
		}
	}
	for _, name := range r.UnknownNames {
		all = append(all, diagnostic{name.Line, severityNote, "unknown-name", r.aboutUnknown(name)})
	}
	if r.UnfetchedFiles > 0 {
		all = append(all, diagnostic{0, severityNote, "partial-clone", fmt.Sprintf(
			"This partial clone has not fetched %s, so unknown names are not reported. %s", counted(r.UnfetchedFiles, "file"), clone.HowToFetchAll)})
	}
	slices.SortStableFunc(all, func(a, b diagnostic) int { return a.line - b.line })
	return all
}

func (r Result) aboutUnknown(name citation.UnknownName) string {
	message := citation.Code(name.Name) + " is nowhere in the repository."
	if r.hasSubmodules {
		message = citation.Code(name.Name) + " is nowhere in the repository, whose submodules are not read."
	}
	if len(name.Suggestions) == 0 {
		return message
	}
	return message + " Did you mean `" + strings.Join(name.Suggestions, "` or `") + "`?"
}

// summary counts what the diagnostics of some results say, as in "12 citations: 1 error, 2 notes."
func summary(results []Result) string {
	citations, fixed, bySeverity := 0, 0, map[severity]int{}
	for _, result := range results {
		citations += len(result.Citations)
		fixed += result.Fixed
		for _, d := range result.diagnostics() {
			bySeverity[d.severity]++
		}
	}
	counts := []string{counted(bySeverity[severityError], string(severityError))}
	for _, lesser := range []severity{severityWarning, severityNote} {
		if bySeverity[lesser] > 0 {
			counts = append(counts, counted(bySeverity[lesser], string(lesser)))
		}
	}
	text := counted(citations, "citation") + ": " + strings.Join(counts, ", ") + "."
	if fixed > 0 {
		text = "Made " + counted(fixed, "correction") + ". " + text
	}
	return text
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
