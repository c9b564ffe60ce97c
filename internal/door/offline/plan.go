package offline

import (
	"context"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check"
	"github.com/groundplan/groundplan/internal/check/change"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/doc"
	"github.com/groundplan/groundplan/internal/check/verify"
	"github.com/groundplan/groundplan/internal/repo/clone"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// claimsOf reads the files of one plan.
func (c *Checker) claimsOf(files []File) (*claim.Plan, error) {
	plan := &claim.Plan{Files: map[int]string{}, Own: slices.Collect(maps.Keys(c.clone.Unsearched))}
	for i, file := range files {
		parsed, err := doc.Parse(file.text)
		if err != nil {
			return nil, fmt.Errorf("%s: it cannot be read as Markdown, because %w", file.Name, err)
		}
		plan.Add(i, parsed, c.site)
		if holdsSteps(file, files) {
			plan.AddSteps(i, parsed)
		}
		if path, isInside := c.clone.PathOf(file.Name); isInside {
			plan.Files[i] = path
		}
	}
	hideCredentials(c.clone.Redactor, files, plan)
	return plan, nil
}

// holdsSteps reports whether a file's steps are the plan's. In a folder with a file of tasks, only that one's are.
func holdsSteps(file File, plan []File) bool {
	isTasks := func(file File) bool { return doc.HoldsSteps(filepath.ToSlash(file.Name)) }
	return isTasks(file) || !slices.ContainsFunc(plan, isTasks)
}

// StepsOf returns the steps of a plan's files. One that cannot be read as Markdown has none.
func StepsOf(files []File) []claim.Step {
	var plan claim.Plan
	for i, file := range files {
		if !holdsSteps(file, files) {
			continue
		}
		if parsed, err := doc.Parse(file.text); err == nil {
			plan.AddSteps(i, parsed)
		}
	}
	return plan.Steps
}

// checkAt holds a plan against another state of the clone.
func (c *Checker) checkAt(ctx context.Context, state *clone.Clone, plan *claim.Plan) (check.Result, error) {
	checker := c.checker
	checker.Commit, checker.Clone = state, state
	return checker.Check(ctx, plan)
}

// birthOf returns where a plan entered the history of a commit. The commit before that is the one that it was written against.
func (c *Checker) birthOf(ctx context.Context, plan *claim.Plan, upTo source.ObjectID) clone.Birth {
	first := 0
	if len(plan.Steps) > 0 {
		first = plan.Steps[0].Text
	}
	if plan.Files[first] == "" || upTo == "" {
		return clone.Birth{}
	}
	return c.clone.BirthOf(ctx, upTo, plan.Files[first])
}

// skipMark is how a step in a file says that it is left out, and why.
var skipMark = regexp.MustCompile(`(?im)\A.*\(skipped[*_]*[ \t]*[:：—–-][*_]*[ \t]*(\S.*)\)|^[ \t>*_-]*(?-i:S)kipped[*_]*[ \t]*[:：][*_]*[ \t]*(\S.*)`)

// fencedCode may have a field of that name.
var fencedCode = regexp.MustCompile("(?s)```.*?```|~~~.*?~~~")

// Promised returns what a plan that is in files holds work to. A step is done if it is ticked.
func Promised(texts []string, checked check.Result) verify.Plan {
	promised := verify.Plan{Texts: texts, Changes: checked.Changes, Cited: map[string]bool{}, Own: map[string]bool{}}
	promised.ChangesTruncated = checked.ChangesCut != nil
	for i, written := range checked.Plan.Steps {
		step := verify.Step{
			ID: change.StepID(i + 1), Title: written.Title, Text: written.Text, Start: written.Start, End: written.End, Status: "todo", IsDone: written.Ticked,
		}
		if mark := skipMark.FindStringSubmatch(fencedCode.ReplaceAllString(texts[step.Text][step.Start:step.End], "")); mark != nil {
			step.Status, step.IsDone, step.IsSkipped, step.Reason = "skipped", false, true, mark[1]+mark[2]
		} else if step.IsDone {
			step.Status = "done"
		}
		promised.Steps = append(promised.Steps, step)
	}
	for _, subject := range checked.Subjects {
		if checked.Paths.Has(subject.Meant.Path) {
			promised.Cited[subject.Meant.Path] = true
		}
	}
	for _, own := range checked.Plan.Own {
		promised.Own[own] = true
	}
	return promised
}

// promisedUpTo is Promised, with the lines of the commits since the plan's that are known to be its work: those that change the plan,
// as by a tick, that name it in their message, or that are the first to have some of its code.
func (c *Checker) promisedUpTo(ctx context.Context, files []File, checked check.Result, written, upTo source.ObjectID) verify.Plan {
	texts := make([]string, len(files))
	for i, file := range files {
		texts[i] = file.text
	}
	promised, own := Promised(texts, checked), slices.Sorted(maps.Values(checked.Plan.Files))
	if written == upTo || len(own) == 0 {
		return promised
	}
	name := own[0]
	if len(files) > 1 {
		name = path.Dir(name)
	}
	isFirstToHaveCode := promised.Recogniser()
	for _, patch := range c.clone.Patches(ctx, written, upTo, slices.Concat(own, promised.Watched())) {
		var added [][]byte
		isOwn := strings.Contains(patch.Message, name)
		for file, lines := range patch.Added {
			if isOwn = isOwn || promised.Own[file]; !promised.Own[file] {
				added = append(added, lines...)
			}
		}
		if isFirstToHaveCode(added) || isOwn {
			promised.Seen = slices.Concat(promised.Seen, printsOf(patch.Added), printsOf(patch.Removed))
		}
	}
	slices.Sort(promised.Seen)
	return promised
}

func printsOf(lines map[string][][]byte) (prints []verify.Print) {
	for file, ofFile := range lines {
		for _, line := range ofFile {
			if mark, isTelling := verify.PrintOf(file, line); isTelling {
				prints = append(prints, mark)
			}
		}
	}
	return prints
}

// workBetween returns the difference between two states of the clone.
func workBetween(ctx context.Context, before, after *clone.Clone) (verify.Work, error) {
	files, err := after.ChangesFrom(ctx, before)
	return verify.Work{Before: before, After: after, Files: files}, err
}

func (c *Checker) verifier() verify.Verifier { return verify.Verifier{Parsers: c.checker.Parsers} }
