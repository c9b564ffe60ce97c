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

// wording is how a tool's call is put to a person. Each phrase starts with one of the verbs. A subject follows the one, and the
// other is said alone.
type wording struct {
	kind          callKind
	before, alone string
}

var wordings = map[string]wording{
	"get_file_contents":   {reading, "read", "list the repository"},
	"get_file_at":         {reading, "read", "list the repository"},
	"read_files":          {reading, "read", "read several files"},
	"get_outline":         {reading, "outline", "outline a file"},
	"get_working_file":    {reading, "read the working copy of", "list the working tree"},
	"search_code":         {searching, "search for", "search the code"},
	"find_files":          {searching, "look for files about", "look for files"},
	"find_symbol":         {searching, "look up", "look up a name"},
	"find_references":     {searching, "look for the uses of", "look for a name's uses"},
	"list_files":          {searching, "list", "list the files"},
	"get_overview":        {looking, "look over", "look over the repository"},
	"list_refs":           {looking, "", "list the branches and tags"},
	"get_history":         {looking, "read the history of", "read the history"},
	"get_diff":            {looking, "read the changes to", "read what changed"},
	"get_blame":           {looking, "see who last changed", "see who last changed some lines"},
	"get_issue":           {looking, "read issue", "read an issue"},
	"get_working_changes": {looking, "", "list the working tree's changes"},
	"check_drift":         {looking, "", "compare the plan with today's code"},
	"check_change":        {looking, "", "compare a change with the plan"},
	"review_citations":    {looking, "", "go through the citations"},
	"list_comments":       {looking, "", "read the comments"},
	"get_steps":           {looking, "", "read the steps"},
	"update_plan":         {writing, "", "write the plan"},
	"edit_plan":           {writing, "", "edit the plan"},
	"add_comment":         {writing, "", "leave a comment"},
	"update_step":         {writing, "", "update a step"},
}

// wordingOf has words for a tool that a model made up too.
func wordingOf(name string) wording {
	return cmp.Or(wordings[name], wording{alone: "use a tool that is not offered"})
}

// callEnding is how far a call has come.
type callEnding int

const (
	callEnded callEnding = iota
	callUnderWay
	callFailed
)

var verbs = map[string]struct{ past, ongoing string }{
	"read": {"Read", "Reading"}, "list": {"Listed", "Listing"}, "outline": {"Outlined", "Outlining"}, "search": {"Searched", "Searching"},
	"look": {"Looked", "Looking"}, "see": {"Saw", "Seeing"}, "compare": {"Compared", "Comparing"}, "go": {"Went", "Going"},
	"write": {"Wrote", "Writing"}, "edit": {"Edited", "Editing"}, "leave": {"Left", "Leaving"}, "update": {"Updated", "Updating"},
	"use": {"Tried to use", "Trying to use"},
}

// phrase is the start of the sentence on a call, or all of it. Only a call that worked is said to have done anything.
func (w wording) phrase(how callEnding, hasSubject bool) string {
	said := w.alone
	if hasSubject && w.before != "" {
		said = w.before
	}
	verb, _, _ := strings.Cut(said, " ")
	switch how {
	case callFailed:
		return "Could not " + said
	case callUnderWay:
		return verbs[verb].ongoing + said[len(verb):]
	default:
		return verbs[verb].past + said[len(verb):]
	}
}

type describedCall struct {
	kind     callKind
	Verb     string
	Subjects []callSubject
	// Failure says why the call did nothing.
	Failure string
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
	described := describedCall{kind: said.kind, Failure: causeInWords(source.Reason(call.Reason))}
	if asked.Path != "" {
		asked.Reads = []askedLines{asked.askedLines}
	}
	how := callEnded
	if call.Status == "" {
		how = callUnderWay
	} else if call.Reason != "" || len(call.Unread) > 0 && len(call.Unread) == len(asked.Reads) {
		how = callFailed
	}
	sought := cmp.Or(asked.Query, asked.Name, asked.Glob)
	switch {
	case said.before == "":
	case len(asked.Reads) > 0 && (said.kind != searching || sought == ""):
		for i, read := range asked.Reads {
			subject := callSubject{Text: source.Printable(read.Path, 200), Detail: read.inWords()}
			for _, unread := range call.Unread {
				if unread.Index == i && how == callFailed {
					subject.Failure = causeInWords(unread.Reason)
				} else if unread.Index == i {
					subject.Failure = "not read, since " + causeInWords(unread.Reason)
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
	}
	if len(described.Subjects) == 0 && said.kind == reading && how == callFailed { // it may have asked for anything
		said.alone = "read what it asked for"
	}
	described.Verb = said.phrase(how, len(described.Subjects) > 0)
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
