package offline

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/base/inert"
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/verify"
	"github.com/groundplan/groundplan/internal/repo/clone"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// Verdict is what the command verify says of some work, whether its plan is a file or on a service.
type Verdict struct {
	// Passed is the outcome that the exit status gives. Judge sets it.
	Passed   bool            `json:"passed"`
	Base     source.ObjectID `json:"base"`
	Head     source.ObjectID `json:"head,omitempty"` // the files on disk have none
	Compared string          `json:"compared"`
	// Revision and Approval are the service's.
	Warning  string `json:"warning,omitempty"`
	Revision int    `json:"revision,omitempty"`
	Approval string `json:"approval,omitempty"`
	// NotApproved says why no approval on the service is known to cover the files of a linked plan.
	NotApproved string `json:"notApproved,omitempty"`
	verify.Report

	// Name is the plan's, and Address that of its page, if it has one.
	Name    string `json:"-"`
	Address string `json:"-"`

	planFiles []planFile
	isStrict  bool
	// lacksHistory says that the clone is too shallow to show earlier work on the plan.
	lacksHistory bool
}

// planFile is one of a plan's, as the user named it and from the top of the repository.
type planFile struct{ name, inRepository string }

// remark is something to say of the work.
type remark struct {
	severity            citation.Severity
	kind, path, message string
	// file and line are where the plan promises it, if that is a file.
	file planFile
	line int
}

// Judge decides whether the work passes. If isStrict, some warnings fail it too.
func (v *Verdict) Judge(isStrict bool) {
	v.isStrict = isStrict
	v.Passed = !slices.ContainsFunc(v.remarksOn(v.Findings), func(r remark) bool { return r.severity == citation.Error })
}

// remarksOn returns what there is to say of the plan's standing, and then of some findings.
func (v Verdict) remarksOn(findings []verify.Finding) (remarks []remark) {
	say := func(r remark, failsStrictly bool) {
		if v.isStrict && failsStrictly {
			r.severity = citation.Error
		}
		remarks = append(remarks, r)
	}
	if v.Warning != "" {
		say(remark{severity: citation.Warning, kind: "others-commits", message: v.Warning}, true)
	}
	if v.lacksHistory && !v.Passes {
		say(remark{severity: citation.Warning, kind: "shallow", message: "Work that was merged before may not show." + clone.ShallowAdvice}, false)
	}
	switch {
	case v.NotApproved != "":
		say(remark{severity: citation.Warning, kind: "not-approved", message: v.NotApproved}, true)
	case v.Approval == "self":
		say(remark{severity: citation.Warning, kind: "not-approved", message: "Only the plan's owner has approved it."}, true)
	case v.Approval == "none":
		say(remark{severity: citation.Warning, kind: "not-approved", message: fmt.Sprintf("Revision %d of the plan is not approved.", v.Revision)}, true)
	}
	for _, f := range findings {
		r := remark{severity: f.Kind.Severity(), kind: string(f.Kind), path: f.Path, message: f.Message}
		if f.Line > 0 && f.Text < len(v.planFiles) {
			r.file, r.line = v.planFiles[f.Text], f.Line
		}
		say(r, f.Kind.FailsStrictly())
	}
	return remarks
}

func (v Verdict) outcome() string {
	has := func(kind verify.Kind) bool {
		return slices.ContainsFunc(v.Findings, func(f verify.Finding) bool { return f.Kind == kind })
	}
	switch {
	case !v.Passed:
		return "The change does not pass."
	case has(verify.NothingPlanned) && len(v.Touched) == 0 || has(verify.NothingAsked):
		return "There was nothing to hold the change against."
	}
	return "The change follows the plan."
}

// Print writes a verdict that has been judged.
func (v Verdict) Print(to io.Writer, format Format) error {
	switch format {
	case JSON:
		return PrintJSON(to, v)
	case Markdown:
		_, err := io.WriteString(to, v.Markdown())
		return err
	}
	lines := []string{inert.Line(v.Compared)}
	for _, step := range v.Steps {
		lines = append(lines, inert.Line(step.String()))
	}
	for _, path := range v.Accompanying {
		lines = append(lines, inert.Line("goes with a planned file: "+path))
	}
	findings := v.Digest()
	if format == GitHub { // an annotation belongs at its file
		findings = v.Findings
	}
	for _, r := range v.remarksOn(findings) {
		lines = append(lines, r.in(format))
	}
	_, err := fmt.Fprintln(to, strings.Join(append(lines, v.outcome()+" "+v.Totals()), "\n"))
	return err
}

func (r remark) in(format Format) string {
	if format != GitHub {
		line := fmt.Sprintf("%s: %s [%s]", r.severity, r.message, r.kind)
		if r.line > 0 {
			line = placeOf(r.file.name, r.line) + ": " + line
		}
		return inert.Line(line)
	}
	if r.line > 0 {
		return annotation(citation.Diagnostic{Rule: r.kind, Severity: r.severity, Line: r.line, Message: r.message}, cmp.Or(r.file.inRepository, r.file.name))
	}
	place := ""
	if r.path != "" {
		place = "file=" + annotationProperty.Replace(r.path) + ","
	}
	return workflowCommand(commandOf(r.severity), place, r.kind, r.message)
}
