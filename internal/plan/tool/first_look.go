package tool

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/repo/filekind"
	"github.com/groundplan/groundplan/internal/repo/search"
)

// What a first look takes. Its parts together are well within any agent's limit, since lines count as read once they are in it.
const (
	firstLookPatience = 15 * time.Second
	outlineChars      = 400
	likelyFiles       = 6
	likelyFilesChars  = 4000
	likelyCodeChars   = 6000
	likelyCodeLines   = 120
	// longestDefinition is the most lines of a definition that is shown unasked.
	longestDefinition = 70
)

// firstLook answers the calls with which a model would begin a task: what the repository is, which files the task likely means, and
// their best definitions. The plan is started whatever becomes of this, so a failure is only told.
func (c *call) firstLook(ctx context.Context, id plan.ID, task string) string {
	if strings.TrimSpace(task) == "" || !hasSnapshots(c) {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, firstLookPatience)
	defer cancel()
	run := func(request Request, chars int) Result {
		request.Plan, request.Budget = id, c.budget
		request.Budget.Chars = chars
		result, _ := c.runOther(ctx, request) // it is nil if the plan has been deleted meanwhile
		return result
	}
	found := run(Request{Tool: findFilesName, Arguments: Arguments(findArguments{Query: task, Limit: likelyFiles})}, likelyFilesChars)
	if refusal, isRefused := found.(Refused); isRefused {
		return fmt.Sprintf("[The likely files are not shown, since find_files answered %s: %s]\n", refusal.Reason, refusal.Plain)
	}
	ranked, _ := found.(RankedFiles)
	var text strings.Builder
	if overview, isSurveyed := run(Request{Tool: getOverviewName, Undelivered: true}, outlineChars).(Overview); isSurveyed {
		overview.writeOutline(&text, outlineChars)
		writeList(&text, "Instructions for agents", overview.instructionPaths(), outlineChars)
	}
	fmt.Fprintf(&text, "%s, best first:\n", counted(len(ranked.Files), "likely file"))
	ranked.writeFiles(&text)
	if reads := likelyCode(ranked.Files); len(reads) > 0 {
		if code, isRead := run(Request{Tool: readFilesName, Arguments: Arguments(readFilesArguments{reads})}, likelyCodeChars).(Results); isRead {
			code.writeParts(&text)
		}
	}
	return text.String()
}

// likelyCode chooses the definitions to show from the best files of a project's own code.
func likelyCode(files []search.Ranked) (reads []fileRead) {
	const filesRead = 2
	files = slices.DeleteFunc(slices.Clone(files), func(file search.Ranked) bool { return filekind.OfPath(file.Path) != filekind.Code })
	linesLeft := likelyCodeLines
	for _, file := range files[:min(len(files), filesRead)] {
		for _, defined := range file.Symbols {
			read := fileRead{Path: file.Path, StartLine: defined.StartLine, EndLine: defined.EndLine}
			lines := read.EndLine - read.StartLine + 1
			if lines <= min(linesLeft, longestDefinition) && !slices.ContainsFunc(reads, read.overlaps) {
				reads, linesLeft = append(reads, read), linesLeft-lines
			}
		}
	}
	return reads
}

func (r fileRead) overlaps(other fileRead) bool {
	return r.Path == other.Path && r.StartLine <= other.EndLine && other.StartLine <= r.EndLine
}
