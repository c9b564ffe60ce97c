// Package offline checks plans that are files against a local clone, and says what it found to a terminal or to GitHub
// Actions. It needs git, and no settings, server or network.
package offline

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/groundplan/groundplan/internal/base/task"
	"github.com/groundplan/groundplan/internal/check"
	"github.com/groundplan/groundplan/internal/check/change"
	"github.com/groundplan/groundplan/internal/check/fix"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/repo/clone"
	"github.com/groundplan/groundplan/internal/repo/redact"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/repo/symbol"
)

// maxFixRounds allows for a correction that brings another to light, as a mended path does with its lines.
const maxFixRounds = 3

// Request asks for plans to be checked against the repository that the folder Repo is in. Ref is as for Open.
type Request struct {
	// Paths are files, each a plan, and folders, each one plan in several files.
	Paths        []string
	Repo, Ref    string
	Fix, Explain bool
	// Since is a commit, or "". An error that a plan has as it stood there is then only a note, since no later edit made it.
	Since source.ObjectID
}

// Check goes on past a plan that cannot be checked, so it may return both results and an error.
func (r Request) Check(ctx context.Context) (results []Result, failures error) {
	checker, err := Open(ctx, r.Repo, r.Ref, r.Paths)
	if err != nil {
		return nil, err
	}
	defer checker.Close()
	checker.explains = r.Explain
	judge := checker.Check
	if r.Fix {
		judge = checker.Fix
	}
	for _, name := range r.Paths {
		var ofPlan []Result
		files, err := ReadPlan(name)
		if err == nil {
			ofPlan, err = judge(ctx, files...)
		}
		if err == nil && r.Since != "" && slices.ContainsFunc(ofPlan, Result.IsWrong) {
			err = checker.excuseOldErrors(ctx, r.Since, files, ofPlan)
		}
		if ctx.Err() != nil {
			return results, errors.New("interrupted")
		}
		// A workflow must not pass a plan because its checkout was thin.
		if r.Ref != "" && slices.ContainsFunc(ofPlan, func(result Result) bool { return result.citesUnfetched }) {
			err = fmt.Errorf("%s: it cites files that this partial clone has not fetched at %s", name, r.Ref)
		}
		results, failures = append(results, ofPlan...), errors.Join(failures, err)
	}
	return results, failures
}

// Checker holds plans against one state of a clone.
type Checker struct {
	clone    *clone.Clone
	site     claim.Site
	checker  check.Checker
	explains bool
}

// Open returns a checker for the repository that dir is in: at a revision or, if ref is "", as it is on disk. plans are the
// files and folders to be checked, whose own words must not count as the repository's.
func Open(ctx context.Context, dir, ref string, plans []string) (*Checker, error) {
	redact.PreferQuickStart()
	var (
		remote    clone.Remote
		hasRemote bool
	)
	asked := task.Start(func() error { remote, hasRemote = clone.RemoteIn(ctx, dir); return nil })
	local, err := clone.Open(ctx, dir, ref)
	err = errors.Join(err, <-asked)
	if err != nil {
		return nil, err
	}
	for _, name := range plans {
		files, _ := filesOf(name) // whoever reads the plan says what is wrong with it
		for _, file := range files {
			if path, isInside := local.PathOf(file); isInside {
				local.Unsearched[path] = true
			}
		}
	}
	c := &Checker{clone: local, checker: check.Checker{
		Commit: local, Clone: local, Parsers: symbol.NewParsers(), Redactor: local.Redactor, Repository: filepath.Base(local.Root),
	}}
	if hasRemote {
		c.site = claim.Site{Host: remote.Host, Pin: source.Pin{Repository: remote.Repository, Commit: local.Head(ctx)}}
		c.checker.Repository = remote.Repository.Name
	}
	return c, nil
}

// Close stops the parsers.
func (c *Checker) Close() { c.checker.Parsers.Close() }

// Check judges the files of one plan, and returns a result for each.
func (c *Checker) Check(ctx context.Context, files ...File) ([]Result, error) {
	checked, err := c.judge(ctx, files)
	if err != nil {
		return nil, err
	}
	return c.results(files, checked), nil
}

// Fix rewrites the citations of a plan's files that have one certain correction, and judges what they then say.
func (c *Checker) Fix(ctx context.Context, files ...File) ([]Result, error) {
	fixed, corrections := slices.Clone(files), make([]int, len(files))
	var checked check.Result
	for round, isChanged := 0, true; isChanged; round++ {
		var err error
		checked, err = c.judge(ctx, fixed)
		if err != nil {
			return nil, err
		}
		movable, err := c.movable(ctx, checked.Plan.Mentions)
		if err != nil {
			return nil, err
		}
		isChanged = false
		for i, file := range fixed {
			if text, count := fix.Apply(file.text, movable[i], checked.ReportOf(i)); text != file.text && round < maxFixRounds {
				fixed[i].text, corrections[i], isChanged = text, corrections[i]+count, true
			}
		}
	}
	results := c.results(fixed, checked)
	for i, file := range files {
		results[i].Fixed = corrections[i]
		if corrections[i] == 0 {
			continue
		}
		if err := file.rewrite(fixed[i].text); err != nil {
			return results[:i], fmt.Errorf("%s: not corrected: %w", file.Name, err)
		}
	}
	return results, nil
}

// movable returns the mentions of each text, without the permalinks to files with changes that are not committed: lines on disk
// say nothing of their commit.
func (c *Checker) movable(ctx context.Context, mentions []claim.Mention) (byText map[int][]claim.Mention, err error) {
	var changed []string
	if c.clone.Commit == "" && slices.ContainsFunc(mentions, func(m claim.Mention) bool { return m.Form == claim.Permalink }) {
		changed, err = c.clone.ChangedSince(ctx, c.site.Pin.Commit)
	}
	byText = map[int][]claim.Mention{}
	for _, m := range mentions {
		if _, isChanged := slices.BinarySearch(changed, m.Path); !isChanged || m.Form != claim.Permalink {
			byText[m.Text] = append(byText[m.Text], m)
		}
	}
	return byText, err
}

func (c *Checker) judge(ctx context.Context, files []File) (check.Result, error) {
	task.Start(func() error { c.clone.Past(ctx); return nil }) // while the plan is read
	plan, err := c.claimsOf(files)
	if err != nil {
		return check.Result{}, err
	}
	checked, err := c.checker.Check(ctx, plan)
	if err == nil {
		checked, err = c.withHistory(ctx, files, checked)
	}
	if err != nil {
		return checked, fmt.Errorf("%s: %w", files[0].Name, err)
	}
	return checked, nil
}

func (c *Checker) results(files []File, checked check.Result) (results []Result) {
	for i, file := range files {
		report := checked.ReportOf(i)
		result := Result{
			File: file.Name, Citations: report.Citations, UnknownNames: report.UnknownNames, Diagnostics: report.Diagnostics,
			Changes: change.Shown(report.Changes, nil), LeftOut: report.LeftOut, UnfetchedFiles: checked.Unfetched, inRepository: checked.Plan.Files[i],
		}
		for j, cited := range result.Citations {
			if cited.State == citation.Unread { // whoever has the clone can read it all
				result.Citations[j].State = citation.Verified
			}
			result.citesUnfetched = result.citesUnfetched || cited.State == citation.Unchecked && !cited.Ignored && c.clone.IsUnfetched(cited.Path)
		}
		if c.explains {
			result.Explanations = checked.Explain(i)
		}
		results = append(results, result)
	}
	return results
}
