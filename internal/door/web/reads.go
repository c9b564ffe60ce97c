package web

import (
	"net/http"
	"strconv"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/plan"
)

type readsPage struct {
	Everyone bool
	Calls    []loggedCall
	Paging   paging
}

// loggedCall is one call of a tool, with all the paths that it returned.
type loggedCall struct {
	plan.Read
	Verb     string
	isSearch bool
	Reads    []callSubject
}

// logged starts a call from the first of its entries.
func logged(read plan.Read) loggedCall {
	said, how := wordingOf(read.Tool), callEnded
	if read.Reason != "" {
		how = callFailed
	}
	hasSubject := read.Query != "" || read.Path != "" && said.kind != searching
	return loggedCall{Read: read, Verb: said.phrase(how, hasSubject), isSearch: said.kind == searching || read.Query != ""}
}

// Joint stands between what was looked for and the call's one path.
func (c loggedCall) Joint() string {
	switch {
	case !c.isSearch:
		return ""
	case c.Reason != "":
		return " in"
	}
	return ", and saw"
}

func showReads(v visit) error {
	page, whose := readsPage{Everyone: v.text("by") == "everyone"}, plan.Machines
	if page.Everyone {
		whose = plan.Everyone
	}
	reads, next, err := v.plan.Reads(v.r.Context(), whose, v.text("cursor"))
	if err != nil {
		return err
	}
	for _, read := range reads {
		if last := len(page.Calls) - 1; last < 0 || page.Calls[last].Call != read.Call || !page.Calls[last].At.Equal(read.At) {
			page.Calls = append(page.Calls, logged(read))
		}
		if call := &page.Calls[len(page.Calls)-1]; read.Path != "" {
			call.Reads = append([]callSubject{v.subjectOf(read)}, call.Reads...)
		}
	}
	page.Paging = v.paging(next)
	return render(v, http.StatusOK, "reads", page)
}

// subjectOf names a path that was read, with its lines. Only the plan's commit can be linked to.
func (v visit) subjectOf(read plan.Read) callSubject {
	const rangesNamed = 8
	subject, target := callSubject{Text: read.Path}, citation.Target{Path: read.Path}
	noun := "lines "
	if len(read.Lines) == 1 && read.Lines[0].Start == read.Lines[0].End {
		noun = "line "
	}
	for i, lines := range read.Lines[:min(len(read.Lines), rangesNamed)] {
		if subject.Detail += ", "; i == 0 {
			subject.Detail += noun
			target.StartLine, target.EndLine = lines.Start, lines.End
		}
		subject.Detail += strconv.Itoa(lines.Start)
		if lines.End != lines.Start {
			subject.Detail += "-" + strconv.Itoa(lines.End)
		}
	}
	if len(read.Lines) > rangesNamed {
		subject.Detail += " and more"
	}
	switch {
	case read.Commit == "":
		subject.Detail += ", on disk"
	case read.Commit != v.plan.Commit:
		subject.Detail += ", at " + read.Commit.Short()
	case read.Reason == "":
		subject.Link = sourceLink(v.plan.ID, target)
	}
	return subject
}
