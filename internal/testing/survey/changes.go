package survey

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check/change"
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/verify"
	"github.com/groundplan/groundplan/internal/door/offline"
	"github.com/groundplan/groundplan/internal/repo/filekind"
	"github.com/groundplan/groundplan/internal/repo/gitdata"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/repo/symbol"
)

// The thresholds of verify, in per cent. The aim for failures that are true is 85. That one is set just under today's figure, so that the
// survey still shows a step back.
const (
	mostFailing          = 20
	leastTrulyFailing    = 60
	leastFailingComments = 95
	leastFailingReverted = 85
)

// trial is one plan against the change that carried it out, and against that change with its work spoilt.
type trial struct {
	row           listed
	passes        bool
	failsComments bool
	// firm is of a source file that verify takes for firmly planned, and named of one that the plan's text merely names.
	firm, named reverting
	details     []string
}

// reverting is the outcome of taking one file's change back.
type reverting struct{ isTried, fails bool }

// surveyChanges measures verify. Each commit of changes.tsv is a merged pull request that has both a plan and its work.
func surveyChanges(ctx context.Context, options Options, parsers *symbol.Parsers, out io.Writer) error {
	const labelColumns = 3
	plans, err := plansWithChanges(options)
	labels, unreadable := readRows(filepath.Join(options.Data, "failures.tsv"), labelColumns)
	if err := errors.Join(err, unreadable); err != nil {
		return err
	}
	trials, err := measureAll(ctx, plans, func(ctx context.Context, row listed) (trial, error) { return tryChange(ctx, row, options, parsers) })
	if err != nil {
		return err
	}
	var details []string
	for _, t := range trials {
		details = append(details, t.details...)
	}
	return errors.Join(options.writeDetails(details), reportTrials(out, trials, labels))
}

func plansWithChanges(options Options) (plans []listed, err error) {
	const columns = 4
	rows, err := rowsOfSet(options, "changes.tsv", columns)
	for _, row := range rows {
		plans = append(plans, listed{set: row[0], repository: row[1], commit: row[2], path: row[3]})
	}
	return plans, err
}

func tryChange(ctx context.Context, row listed, options Options, parsers *symbol.Parsers) (t trial, err error) {
	p, err := openPlan(ctx, row, options, parsers)
	if err != nil {
		return t, err
	}
	before := p.commit.Clone
	after, err := before.At(ctx, source.ObjectID(row.commit))
	if err != nil {
		return t, err
	}
	work := verify.Work{Before: before, After: after}
	if work.Files, err = after.ChangesFrom(ctx, before); err != nil {
		return t, err
	}
	var texts []string
	for _, text := range p.texts {
		texts = append(texts, text.Text)
	}
	plan := offline.Promised(texts, p.checked.result)
	hold := func(what string, work verify.Work) bool {
		report, failure := verify.Verifier{Parsers: parsers}.Verify(ctx, verify.Request{Plan: plan, Work: work})
		err = errors.Join(err, failure)
		t.details = append(t.details, fmt.Sprintf("%s\t%s\t%s\t%s\tpasses=%t", what, row.repository, row.commit, row.path, report.Passes))
		for _, f := range report.Findings {
			if what == "merged" && (f.Line > 0 || f.Severity == citation.Error) {
				line := source.Beginning(strings.TrimSpace(strings.Split(texts[f.Text], "\n")[max(0, f.Line-1)]), 300)
				t.details = append(t.details, fmt.Sprintf("%s\t%s\t%s\t%s\t%s", f.Severity, p.where(f.Text, f.Line), f.Kind, f.Message, line))
			}
		}
		if what == "merged" {
			t.details = append(t.details, p.outcomesOfChanges(plan, report, texts)...)
		}
		return report.Passes
	}
	t.row, t.passes = row, hold("merged", work)
	if t.passes {
		t.failsComments = !hold("comments", withCommentsForCode(work))
		revert := func(what string, isPlanned func(path string) bool) reverting {
			less, path := withOneReverted(work, row.commit, isPlanned)
			return reverting{path != "", path != "" && !hold(what+" "+path, less)}
		}
		t.firm = revert("firm", func(path string) bool {
			return slices.ContainsFunc(plan.Changes, func(c change.Planned) bool { return c.Firm && c.IsOfFile() && c.Path == path })
		})
		t.named = revert("named", func(path string) bool { return strings.Contains(strings.Join(texts, "\n"), source.Base(path)) })
	}
	return t, errors.Join(err, p.commit.save())
}

// outcomesOfChanges says of each planned change on what ground it was read, and whether the work made it. So history labels the grounds.
func (p *realPlan) outcomesOfChanges(plan verify.Plan, report verify.Report, texts []string) (details []string) {
	for _, c := range plan.Changes {
		isMade := c.IsOfFile() && (slices.Contains(report.Touched, c.Path) || slices.Contains(report.Merged, c.Path)) ||
			slices.ContainsFunc(report.Definitions, func(d verify.DefinitionReport) bool {
				return d.Symbol == c.Symbol && d.Path == c.Path && d.State != verify.Absent && d.State != verify.Contradicted
			})
		line := source.Beginning(strings.TrimSpace(strings.Split(texts[c.Text], "\n")[c.Line-1]), 300)
		details = append(details, fmt.Sprintf("change\t%s\t%s\t%s\t%s\t%s\tfirm=%t\tmade=%t\t%s",
			p.where(c.Text, c.Line), c.Kind, c.Path, c.Symbol, c.Ground, c.Firm, isMade, line))
	}
	return details
}

// withOneReverted takes back the change of one planned source file, which a hash of a seed picks.
func withOneReverted(work verify.Work, seed string, isPlanned func(path string) bool) (_ verify.Work, path string) {
	planned := slices.DeleteFunc(slices.Clone(work.Files), func(file gitdata.Change) bool {
		isTest := strings.Contains(strings.ToLower(file.Path()), "test")
		return !claim.IsProgram(file.Path()) || filekind.OfPath(file.Path()) != filekind.Code || isTest || !isPlanned(file.Path())
	})
	if len(planned) == 0 {
		return work, ""
	}
	digest := fnv.New32a()
	_, _ = digest.Write([]byte(seed))
	chosen := planned[int(digest.Sum32())%len(planned)]
	work.Files = slices.DeleteFunc(slices.Clone(work.Files), func(file gitdata.Change) bool { return file == chosen })
	work.After = reverted{work.After, work.Before, chosen}
	return work, chosen.Path()
}

// reverted is a commit with one file as it was before.
type reverted struct {
	verify.Commit
	before verify.Commit
	file   gitdata.Change
}

func (r reverted) Lookup(ctx context.Context, path string) (source.Entry, error) {
	if path == r.file.Old.Path || path == r.file.New.Path {
		return r.before.Lookup(ctx, path)
	}
	return r.Commit.Lookup(ctx, path)
}

// withCommentsForCode makes each edit of a program one line of comment, and each new program just that line. Deletions, documents and
// settings stay as they were merged.
func withCommentsForCode(work verify.Work) verify.Work {
	spoilt := commented{Commit: work.After, before: work.Before, olds: map[string]source.Entry{}}
	for _, file := range work.Files {
		if claim.IsProgram(file.New.Path) {
			spoilt.olds[file.New.Path] = file.Old
		}
	}
	work.After = spoilt
	return work
}

type commented struct {
	verify.Commit
	before verify.Commit
	// olds has what each spoilt file was before, by its path.
	olds map[string]source.Entry
}

func (c commented) Texts(ctx context.Context, files []source.Entry) (map[string][]byte, error) {
	var olds []source.Entry
	for _, file := range files {
		if old := c.olds[file.Path]; old.Path != "" {
			olds = append(olds, old)
		}
	}
	texts, err := c.Commit.Texts(ctx, files)
	earlier, failure := c.before.Texts(ctx, olds)
	for path := range texts {
		if old, isSpoilt := c.olds[path]; isSpoilt {
			texts[path] = append(bytes.Clone(earlier[old.Path]), "\n"+commentMarkOf(path)+" TODO\n"...)
		}
	}
	return texts, errors.Join(err, failure)
}

func commentMarkOf(path string) string {
	switch claim.Extension(path) {
	case "py", "pyi", "rb", "rake", "sh", "bash", "zsh", "ex", "exs", "ps1":
		return "#"
	case "sql", "lua":
		return "--"
	}
	return "//"
}

// reportTrials prints the figures and holds them to the thresholds. A failure that has no label counts as misread.
func reportTrials(out io.Writer, trials []trial, labels [][]string) (missed error) {
	var failing, comments int
	var tried, caught [2]int
	repositories, byLabel := map[string]bool{}, map[string]int{}
	for _, t := range trials {
		failing, comments, repositories[t.row.repository] = failing+count(!t.passes), comments+count(t.failsComments), true
		if at := slices.IndexFunc(labels, func(label []string) bool { return label[0] == t.row.repository && label[1] == t.row.commit }); at >= 0 {
			byLabel[labels[at][2]] += count(!t.passes)
		}
		for i, outcome := range []reverting{t.firm, t.named} {
			tried[i], caught[i] = tried[i]+count(outcome.isTried), caught[i]+count(outcome.fails)
		}
	}
	truly := byLabel["undone"] + byLabel["otherwise"]
	_, missed = fmt.Fprintf(out, `%s from %d repositories
Fail as they were merged: %s
  Of those, not followed: %s. Undone: %d. Done otherwise: %d. Misread: %d. With no label: %d.
Of those that pass, fail
  with comments for the source edits: %s
  with one firmly planned source file reverted: %s
  with any one source file reverted that the plan names: %s
`, citation.Counted(len(trials), "plan"), len(repositories), share(failing, len(trials)),
		share(truly, failing), byLabel["undone"], byLabel["otherwise"], byLabel["misread"], failing-truly-byLabel["misread"],
		share(comments, len(trials)-failing), share(caught[0], tried[0]), share(caught[1], tried[1]))
	return errors.Join(missed,
		atLeast("of the plans pass", 100-percent(failing, len(trials)), 100-mostFailing),
		atLeast("of the failures are true", percent(truly, failing), leastTrulyFailing),
		atLeast("fail with comments for code", percent(comments, len(trials)-failing), leastFailingComments),
		atLeast("fail with a file reverted", percent(caught[0], tried[0]), leastFailingReverted))
}
