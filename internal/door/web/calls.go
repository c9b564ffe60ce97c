package web

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/tool"
	"github.com/groundplan/groundplan/internal/plan/turn"
	"github.com/groundplan/groundplan/internal/repo/source"
)

type callKind int

const (
	looking callKind = iota
	reading
	searching
	writing
)

// wording is how a tool's call is put to a person. Its subject follows the verb; alone is said if there is none.
type wording struct {
	kind        callKind
	verb, alone string
}

var wordings = map[string]wording{
	"get_file_contents":   {reading, "Read", "Listed the repository"},
	"get_file_at":         {reading, "Read", "Listed the repository"},
	"read_files":          {reading, "Read", "Read several files"},
	"get_outline":         {reading, "Outlined", "Outlined a file"},
	"get_working_file":    {reading, "Read the working copy of", "Listed the working tree"},
	"search_code":         {searching, "Searched for", "Searched the code"},
	"find_files":          {searching, "Looked for files about", "Looked for files"},
	"find_symbol":         {searching, "Looked up", "Looked up a name"},
	"find_references":     {searching, "Found the uses of", "Found a name's uses"},
	"list_files":          {searching, "Listed", "Listed the files"},
	"get_overview":        {looking, "Looked over the repository", ""},
	"list_refs":           {looking, "Listed the branches and tags", ""},
	"get_history":         {looking, "Read the history of", "Read the history"},
	"get_diff":            {looking, "Read the changes to", "Read a commit's changes"},
	"get_blame":           {looking, "Saw who last changed", "Saw who last changed some lines"},
	"get_issue":           {looking, "Read issue", "Read an issue"},
	"get_working_changes": {looking, "Listed the working tree's changes", ""},
	"check_drift":         {looking, "Compared the plan with today's code", ""},
	"check_change":        {looking, "Compared a change with the plan", ""},
	"review_citations":    {looking, "Went through the citations", ""},
	"list_comments":       {looking, "Read the comments", ""},
	"get_steps":           {looking, "Read the steps", ""},
	"update_plan":         {writing, "Wrote the plan", ""},
	"edit_plan":           {writing, "Edited the plan", ""},
	"add_comment":         {writing, "Left a comment", ""},
	"update_step":         {writing, "Updated a step", ""},
}

// notRead takes the place of the verb of a read that was refused.
const notRead = "Did not read"

func wordingOf(name string) wording {
	return cmp.Or(wordings[name], wording{verb: "Asked for " + source.Printable(strings.ReplaceAll(name, "_", " "), 60)})
}

type describedCall struct {
	kind     callKind
	Verb     string
	Subjects []callSubject
	// Failure says why the call did nothing. IsPending says that it has not ended.
	Failure   string
	IsPending bool
}

// callSubject is a file, or what was looked for. Failure says why it was not read, where the call's other files may have been.
type callSubject struct{ Text, Link, Detail, Failure string }

type askedLines struct {
	Path               string
	StartLine, EndLine int
}

// describe puts a call in words, such as "Read app.py, lines 904-920".
func describe(call turn.ShownCall, id plan.ID) describedCall {
	var asked struct {
		askedLines
		Query, Name, Glob, Ref string
		Number                 int
		Reads                  []askedLines
	}
	_ = json.Unmarshal([]byte(call.Arguments), &asked) // what is long or broken is not shown
	said := wordingOf(call.Tool)
	described := describedCall{kind: said.kind, Verb: said.verb, Failure: reasonInWords(source.Reason(call.Reason)), IsPending: call.Status == ""}
	if asked.Path != "" {
		asked.Reads = []askedLines{asked.askedLines}
	}
	sought := cmp.Or(asked.Query, asked.Name, asked.Glob)
	switch {
	case said.kind == writing:
	case len(asked.Reads) > 0:
		if said.kind == reading && (call.Reason != "" || len(call.Unread) == len(asked.Reads)) {
			described.Verb = notRead
		}
		for i, read := range asked.Reads {
			subject := callSubject{Text: source.Printable(read.Path, 200), Detail: read.inWords()}
			for _, unread := range call.Unread {
				if unread.Index == i {
					subject.Failure = "not read: " + reasonInWords(unread.Reason)
				}
			}
			if asked.Ref != "" {
				subject.Detail += " at " + source.Printable(asked.Ref, 60)
			} else if !tool.ReadsCheckout(call.Tool) && call.Reason == "" && subject.Failure == "" {
				subject.Link = sourceLink(id, citation.Target{Path: read.Path, StartLine: read.StartLine, EndLine: read.EndLine})
			}
			described.Subjects = append(described.Subjects, subject)
		}
	case sought != "":
		described.Subjects = []callSubject{{Text: source.Printable(sought, 100)}}
		if asked.Glob != "" && asked.Glob != sought {
			described.Subjects[0].Detail = " in " + source.Printable(asked.Glob, 100)
		}
	case asked.Number > 0:
		described.Subjects = []callSubject{{Text: fmt.Sprint("#", asked.Number)}}
	default:
		described.Verb = cmp.Or(said.alone, said.verb)
	}
	return described
}

func (l askedLines) inWords() string {
	switch {
	case l.EndLine == 0 && l.StartLine <= 1:
		return ""
	case l.EndLine == 0:
		return fmt.Sprint(", from line ", l.StartLine)
	case l.EndLine == l.StartLine:
		return fmt.Sprint(", line ", l.StartLine)
	}
	return fmt.Sprintf(", lines %d-%d", max(1, l.StartLine), l.EndLine)
}

// callRun is calls with nothing said between them.
type callRun struct{ Calls []describedCall }

// Summary is the line to which the run is folded. A short run has none.
func (r callRun) Summary() string {
	const foldedFrom = 3
	if len(r.Calls) < foldedFrom {
		return ""
	}
	var counts [writing + 1]int
	for _, call := range r.Calls {
		counts[call.kind] += max(1, len(call.Subjects))
	}
	var parts []string
	for _, part := range []struct {
		kind      callKind
		one, many string
	}{{reading, "read", "reads"}, {searching, "search", "searches"}, {looking, "other lookup", "other lookups"}} {
		if counts[part.kind] > 0 {
			parts = append(parts, counted(counts[part.kind], part.one, part.many))
		}
	}
	return "Explored the code: " + strings.Join(parts, ", ")
}
