package tool

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check/change"
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/rule"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/overlap"
	"github.com/groundplan/groundplan/internal/repo/source"
)

type baseArgument struct {
	BaseRevision *int `json:"baseRevision" min:"0" max:"1000000000" about:"Save only if the plan is at this revision"`
}

type updateArguments struct {
	plan.DocumentInput
	baseArgument
}

var updatePlan = define(Tool{
	Name: "update_plan",
	Description: "Save the plan's whole document as a new revision. " +
		"Cite code as `Name` (`path:12-30`) or `path::Name`, so that the name is checked too. " +
		"Put (new), (edit) or (delete) after each file to be changed.",
	Action: plan.Writing,
}, func(ctx context.Context, c *call, arguments updateArguments) (Result, error) {
	revised, err := c.plan.Save(ctx, cmp.Or(c.base, arguments.BaseRevision), arguments.DocumentInput)
	return c.saved(ctx, revised), err
})

// problemsShown is as many as one edit_plan can mend, and namesShown as many as are worth looking over.
const (
	problemsShown = 200
	namesShown    = 40
	// changesNamed keeps what a plan was understood to do within a few lines.
	changesNamed = 8
	// attentionChars keeps the answer to a save within what clients show.
	attentionChars = 14_000
)

// Saved is the result of a write.
type Saved struct {
	Status       string                 `json:"status"`
	Revision     int                    `json:"revision"`
	Citations    []citation.Citation    `json:"citations"`
	UnknownNames []citation.UnknownName `json:"unknownNames"`
	Diagnostics  []citation.Diagnostic  `json:"diagnostics"`
	Changes      []change.Change        `json:"changes"`
	citation.LeftOut
	Overlaps          []overlap.Overlap `json:"overlaps,omitempty"`
	OverlapsTruncated bool              `json:"overlapsTruncated,omitempty"`
	Advice            string            `json:"message,omitempty"`
	PlainText         string            `json:"plainText,omitempty"`

	report citation.Report
	// unread are cited lines that are shown with the answer.
	unread Results
}

// An agent is shown the cited lines that it has not read, if they and the rest of the answer are this short.
const (
	unreadShown       = 20
	unreadLines       = 100
	unreadChars       = 8000
	charsBesideUnread = 6000
)

func (c *call) saved(ctx context.Context, revised plan.Plan) Saved {
	found, _ := overlap.Find(ctx, c.plan, revised.Changes) // the save is committed, and the plan's page asks again
	answer := answerToSave(revised, found)
	if !c.isAgent || len(answer.Text()) > charsBesideUnread {
		return answer
	}
	shown := c.readUnasked(ctx, c.plan.ID, unreadRanges(revised.Citations), unreadChars)
	for _, excerpt := range shown.Outcome().Served {
		revised.Citations = citation.Verify(revised.Citations, []source.Excerpt{excerpt})
	}
	answer = answerToSave(revised, found)
	answer.unread = shown
	return answer
}

func unreadRanges(citations []citation.Citation) (reads []fileRead) {
	linesLeft := unreadLines
	for _, c := range citations {
		read := fileRead{Path: c.Path, StartLine: c.StartLine, EndLine: c.EndLine}
		if c.State == citation.Unread && c.HasLines() && read.lines() <= linesLeft && len(reads) < unreadShown && !slices.Contains(reads, read) {
			reads, linesLeft = append(reads, read), linesLeft-read.lines()
		}
	}
	return reads
}

func answerToSave(revised plan.Plan, found overlap.Found) Saved {
	var advice []string
	isWrong := func(c citation.Citation) bool { return c.Problem != "" && c.State != citation.Unchecked }
	if len(revised.Mistakes) > 0 || slices.ContainsFunc(revised.Citations, isWrong) {
		advice = append(advice, "Correct all that is wrong in one edit_plan.")
	}
	if slices.ContainsFunc(revised.Citations, func(c citation.Citation) bool { return c.State == citation.Unread && c.HasLines() }) {
		advice = append(advice, "Read the lines that are unread.")
	}
	if count := len(revised.Successors); count > 0 {
		advice = append(advice, fmt.Sprintf("This plan has a successor, planId %s, which this save does not reach.", revised.Successors[count-1]))
	}
	return Saved{
		Status: "saved", Revision: revised.Revision, Citations: revised.Citations, UnknownNames: revised.UnknownNames,
		Diagnostics: revised.Diagnostics, Changes: revised.ShownChanges, Advice: strings.Join(advice, " "),
		PlainText: revised.PlainText, report: revised.Report, LeftOut: revised.LeftOut,
		Overlaps: found.Overlaps, OverlapsTruncated: found.Truncated,
	}
}

// Outcome implements Result.
func (s Saved) Outcome() Outcome {
	return Outcome{Status: s.Status, Revision: s.Revision, QuotesSource: s.report.QuotesRepository()}
}

// Text implements Result. It has only what needs attention.
func (s Saved) Text() string {
	var text strings.Builder
	problems := s.report.AttentionByUrgency()
	fmt.Fprintf(&text, "Saved as revision %d, with %s, of which %d %s attention.\n",
		s.Revision, counted(len(s.Citations), "citation"), len(problems), agreeing(len(problems), "needs", "need"))
	for i, problem := range problems {
		if i == problemsShown || text.Len() > attentionChars {
			fmt.Fprintf(&text, "[%d more are left out. They are shown once these are settled.]\n", len(problems)-i)
			break
		}
		fmt.Fprintln(&text, problem)
	}
	writeMistakes(&text, s.report.Mistakes)
	for _, d := range s.Diagnostics {
		if d.Rule == rule.BadIgnore.ID && text.Len() < attentionChars {
			fmt.Fprintf(&text, "%s (line %d) [%s]\n", d.Message, d.Line, d.Rule)
		}
	}
	if checked := citation.WhatWasChecked(s.Citations); checked != "" {
		fmt.Fprintln(&text, checked)
	}
	for _, line := range change.Summary(s.Changes, changesNamed, func(code string) string { return source.Printable(code, 100) }) {
		fmt.Fprintf(&text, "The plan %s.\n", line)
	}
	writeLeftOut(&text, s.LeftOut)
	if s.WithoutHistory {
		fmt.Fprintln(&text, citation.NoHistory)
	}
	writeOverlaps(&text, s.Overlaps)
	if s.OverlapsTruncated {
		fmt.Fprintln(&text, "[Not all open plans were compared for overlaps.]")
	}
	if s.PlainText != "" {
		fmt.Fprintln(&text, s.PlainText)
	}
	if s.Advice != "" {
		fmt.Fprintln(&text, s.Advice)
	}
	writeUnknownNames(&text, s.UnknownNames, namesShown)
	if len(s.unread.Results) > 0 {
		text.WriteString("You cited these lines without having read them. Correct the plan if it is wrong about them.\n")
		s.unread.writeParts(&text)
	}
	return text.String()
}

func writeUnknownNames(text *strings.Builder, names []citation.UnknownName, most int) {
	if len(names) > 0 {
		fmt.Fprintln(text, citation.UnknownNamesHeading)
	}
	for _, name := range names[:min(len(names), most)] {
		fmt.Fprintln(text, name)
	}
	if len(names) > most {
		fmt.Fprintf(text, "[%d more are left out.]\n", len(names)-most)
	}
}
