package offline

import (
	"fmt"
	"strings"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/verify"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// A comment on GitHub takes 65,536 characters, so each of a summary's three long parts gets this many bytes.
const maxPartBytes = 18_000

// Markdown is a summary fit for a pull request. What people or a repository wrote stands in code spans, and so stays text.
func (v Verdict) Markdown() string {
	var text strings.Builder
	name := citation.Code(source.Printable(v.Name, 200))
	if v.Address != "" {
		name = fmt.Sprintf("[%s](%s)", name, v.Address)
	}
	fmt.Fprintf(&text, "### Against the plan %s\n\n**%s** %s\n\n%s\n", name, v.outcome(), v.Totals(), citation.Code(v.Compared))
	var remarks, steps, definitions []string
	labels := map[citation.Severity]string{citation.Error: "**Fails:**", citation.Warning: "Warning:", citation.Note: "Note:"}
	for _, r := range v.remarksOn(v.Digest()) {
		remarks = append(remarks, "- "+labels[r.severity]+" "+r.message)
	}
	for _, step := range v.Steps {
		steps = append(steps, fmt.Sprintf("| %s | %s | %s | %s |", step.ID, cell(step.Title), step.Status, step.State))
	}
	for _, d := range v.Definitions {
		if d.State != verify.Merged && d.State != verify.Remaining {
			definitions = append(definitions, fmt.Sprintf("| %s | %s | %s | %s |", d.Kind, cell(d.Symbol), cell(d.Path), d.State))
		}
	}
	writePart(&text, "", remarks, "")
	writePart(&text, "| Step | Title | Marked | In this change |\n|---|---|---|---|\n", steps, "")
	heading := fmt.Sprintf("<details><summary>%s</summary>\n\n", citation.Counted(len(definitions), "definition"))
	writePart(&text, heading+"| Promise | Name | File | In this change |\n|---|---|---|---|\n", definitions, "\n</details>\n")
	return text.String()
}

func cell(text string) string {
	if text == "" {
		return ""
	}
	return strings.ReplaceAll(citation.Code(text), "|", `\|`)
}

// writePart writes as many lines as fit, and nothing at all if there are none.
func writePart(text *strings.Builder, opening string, lines []string, closing string) {
	if len(lines) == 0 {
		return
	}
	text.WriteString("\n" + opening)
	left := maxPartBytes
	for i, line := range lines {
		if left -= len(line) + 1; left < 0 {
			fmt.Fprintf(text, "\n%d more are left out. `--format text` has them all.\n", len(lines)-i)
			break
		}
		text.WriteString(line + "\n")
	}
	text.WriteString(closing)
}
