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
	likelyFiles       = 5
	likelyFilesChars  = 4000
	likelyCodeChars   = 11_000
	likelyCodeLines   = 130
)

// firstLook answers the calls with which a model would begin a task: what the repository is, which files the task likely means, and
// their best definitions. The plan is started whatever becomes of this, so a failure is only told.
func (c *call) firstLook(ctx context.Context, id plan.ID, task string) string {
	if strings.TrimSpace(task) == "" || !hasSnapshots(c) {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, firstLookPatience)
	defer cancel()
	ranking := Arguments(findArguments{Query: task, Limit: likelyFiles})
	found := c.runOther(ctx, Request{Plan: id, Tool: findFilesName, Arguments: ranking}, likelyFilesChars)
	if refusal, isRefused := found.(Refused); isRefused {
		return fmt.Sprintf("[The likely files are not shown, since find_files answered %s: %s]\n", refusal.Reason, refusal.Plain)
	}
	ranked, _ := found.(RankedFiles)
	var text strings.Builder
	survey := Request{Plan: id, Tool: getOverviewName, Undelivered: true} // its documents are not shown, and so not read
	if overview, isSurveyed := c.runOther(ctx, survey, outlineChars).(Overview); isSurveyed {
		overview.writeOutline(&text, outlineChars)
		writeList(&text, "Instructions for agents", overview.instructionPaths(), outlineChars)
	}
	fmt.Fprintf(&text, "%s, best first:\n", counted(len(ranked.Files), "likely file"))
	ranked.writeFiles(&text)
	c.readUnasked(ctx, id, likelyCode(ranked.Files), likelyCodeChars).writeParts(&text)
	return text.String()
}

// readUnasked makes reads that an agent would otherwise spend a call on. If they fail there are no results, and it can still ask.
func (c *call) readUnasked(ctx context.Context, id plan.ID, reads []fileRead, chars int) (results Results) {
	if len(reads) > 0 {
		results, _ = c.runOther(ctx, Request{Plan: id, Tool: readFilesName, Arguments: Arguments(readFilesArguments{reads})}, chars).(Results)
	}
	return results
}

// likelyCode chooses the definitions to show from a project's own code: those of its best file, and the best one of the next. It stops
// at one that is too long, since a model that must read that anyway has little use for lesser ones.
func likelyCode(files []search.Ranked) (reads []fileRead) {
	files = slices.DeleteFunc(slices.Clone(files), func(file search.Ranked) bool { return filekind.OfPath(file.Path) != filekind.Code })
	linesLeft := likelyCodeLines
	for rank, file := range files[:min(len(files), 2)] {
		for i, defined := range file.Symbols {
			read := fileRead{Path: file.Path, StartLine: defined.StartLine, EndLine: defined.EndLine}
			switch {
			case rank > 0 && i > 0, slices.ContainsFunc(reads, read.overlaps):
			case read.lines() > linesLeft:
				return reads
			default:
				reads, linesLeft = append(reads, read), linesLeft-read.lines()
			}
		}
	}
	return reads
}

func (r fileRead) lines() int { return r.EndLine - r.StartLine + 1 }

func (r fileRead) overlaps(other fileRead) bool {
	return r.Path == other.Path && r.StartLine <= other.EndLine && other.StartLine <= r.EndLine
}
