// Package offline checks plans that are files against a local clone, and says what it found to a terminal, to GitHub Actions
// or to Claude Code. It needs git, and no settings, server or network.
package offline

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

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
	Files     []string
	Repo, Ref string
	Fix       bool
}

// Check goes on past a file that cannot be checked, so it may return both results and an error.
func (r Request) Check(ctx context.Context) (results []Result, failures error) {
	checker, err := Open(ctx, r.Repo, r.Ref, r.Files)
	if err != nil {
		return nil, err
	}
	defer checker.Close()
	check := checker.Check
	if r.Fix {
		check = checker.Fix
	}
	for _, name := range r.Files {
		var result Result
		file, err := ReadFile(name)
		if err == nil {
			result, err = check(ctx, file)
		}
		switch {
		case ctx.Err() != nil:
			return results, errors.New("interrupted")
		case err != nil:
			failures = errors.Join(failures, err)
		case r.Ref != "" && result.citesUnfetched: // a workflow must not pass a plan because its checkout was thin
			results = append(results, result)
			failures = errors.Join(failures, fmt.Errorf("%s: it cites files that this partial clone has not fetched at %s", name, r.Ref))
		default:
			results = append(results, result)
		}
	}
	return results, failures
}

// Checker holds plans against one state of a clone.
type Checker struct {
	clone   *clone.Clone
	site    claim.Site
	checker citation.Checker
}

// Open returns a checker for the repository that dir is in: at a revision or, if ref is "", as it is on disk. plans are the
// files to be checked, whose own words must not count as the repository's.
func Open(ctx context.Context, dir, ref string, plans []string) (*Checker, error) {
	redact.PreferQuickStart()
	local, err := clone.Open(ctx, dir, ref)
	if err != nil {
		return nil, err
	}
	for _, name := range plans {
		if path, isInside := local.PathOf(name); isInside {
			local.Unsearched[path] = true
		}
	}
	c := &Checker{clone: local, checker: citation.Checker{
		Commit: local, Submodules: local, Parsers: symbol.NewParsers(), Repository: filepath.Base(local.Root),
	}}
	if remote, exists := local.Remote(ctx); exists {
		c.site = claim.Site{Host: remote.Host, Pin: source.Pin{Repository: remote.Repository, Commit: local.Head(ctx)}}
	}
	return c, nil
}

// Close stops the parsers.
func (c *Checker) Close() { c.checker.Parsers.Close() }

// Check judges a plan.
func (c *Checker) Check(ctx context.Context, file File) (Result, error) {
	claims, report, err := c.judge(ctx, file)
	if err != nil {
		return Result{}, err
	}
	return c.result(file, claims, report), nil
}

// Fix rewrites the citations of a file that have one certain correction, and judges what it then says.
func (c *Checker) Fix(ctx context.Context, file File) (Result, error) {
	fixed, corrections := file, 0
	for round := 0; ; round++ {
		claims, report, err := c.judge(ctx, fixed)
		if err != nil {
			return Result{}, err
		}
		movable, err := c.movable(ctx, claims.Mentions)
		if err != nil {
			return Result{}, err
		}
		if text, count := citation.Fix(fixed.text, movable, report); text != fixed.text && round < maxFixRounds {
			fixed.text, corrections = text, corrections+count
			continue
		}
		if corrections > 0 {
			if err := file.rewrite(fixed.text); err != nil {
				return Result{}, fmt.Errorf("%s: not corrected: %w", file.Name, err)
			}
		}
		result := c.result(fixed, claims, report)
		result.Fixed = corrections
		return result, nil
	}
}

// movable leaves out the permalinks to files with changes that are not committed: lines on disk say nothing of their commit.
func (c *Checker) movable(ctx context.Context, mentions []claim.Mention) ([]claim.Mention, error) {
	isPermalink := func(m claim.Mention) bool { return m.Form == claim.Permalink }
	if c.clone.Commit != "" || !slices.ContainsFunc(mentions, isPermalink) {
		return mentions, nil
	}
	changed, err := c.clone.ChangedSince(ctx, c.site.Pin.Commit)
	return slices.DeleteFunc(slices.Clone(mentions), func(m claim.Mention) bool {
		_, isChanged := slices.BinarySearch(changed, m.Path)
		return isPermalink(m) && isChanged
	}), err
}

func (c *Checker) judge(ctx context.Context, file File) (claim.Claims, citation.Report, error) {
	var claims claim.Claims
	if err := claims.Add(0, file.Body(), c.site); err != nil {
		return claims, citation.Report{}, fmt.Errorf("%s: it cannot be read as Markdown, because %w", file.Name, err)
	}
	hideCredentials(c.clone.Redactor, file.Body(), &claims)
	report, err := c.checker.Check(ctx, claims)
	if err != nil {
		return claims, report, fmt.Errorf("%s: %w", file.Name, err)
	}
	c.excusePlans(report)
	return claims, report, nil
}

// excusePlans takes back the alarms about the files of the plans themselves. One often names its own, which the commit that it
// was written against does not have, and the disk has already.
func (c *Checker) excusePlans(report citation.Report) {
	excused := map[int]bool{}
	for i := range report.Citations {
		cited := &report.Citations[i]
		if c.clone.Unsearched[cited.Path] && (cited.State == citation.Missing || cited.State == citation.Exists) {
			cited.State, cited.Problem, cited.Suggestions = citation.New, "", nil
			excused[i] = true
		}
	}
	for i, place := range report.Places {
		if excused[place.Citation] {
			report.Places[i].Fix = nil
		}
	}
}

func (c *Checker) result(file File, claims claim.Claims, report citation.Report) Result {
	result := Result{File: file.Name, Citations: report.Citations, UnknownNames: report.UnknownNames, lines: map[int][]int{}}
	if result.UnknownNames == nil {
		result.UnknownNames = []citation.UnknownName{}
	}
	result.inRepository, _ = c.clone.PathOf(file.Name)
	result.hasSubmodules = c.clone.HasSubmodules()
	for i, cited := range result.Citations {
		switch {
		case cited.State == citation.Unread: // whoever has the clone can read it all
			result.Citations[i].State = citation.Verified
		case cited.State == citation.Unchecked && c.clone.IsUnfetched(cited.Path):
			result.Citations[i].Problem = cited.Label() + " could not be checked, since this partial clone has not fetched the file."
			result.citesUnfetched = true
		}
	}
	if len(claims.Names) > 0 || result.citesUnfetched {
		result.UnfetchedFiles = c.clone.UnfetchedFiles()
	}
	for _, m := range claims.Mentions {
		for _, place := range report.PlacesOf(m) {
			result.lines[place.Citation] = append(result.lines[place.Citation], m.Line)
		}
	}
	return result
}
