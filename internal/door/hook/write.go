package hook

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/groundplan/groundplan/internal/door/hook/event"
	"github.com/groundplan/groundplan/internal/door/offline"
	"github.com/groundplan/groundplan/internal/door/planfile"
)

// A write is told only of what it has made wrong. The plan as it was is held against the same files on disk, and its findings are taken
// away. So an old plan's drift is not laid at the door of a small edit, and the work that is under way does not make its own plan wrong.

const earlierTexts = "earlier texts"

// keepEarlierTexts keeps the files that are about to be written.
func (c call) keepEarlierTexts() error {
	for _, name := range c.Files {
		if !planfile.IsMarkdown(name) {
			continue
		}
		file, err := offline.ReadFile(name)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if err := c.session.Named(earlierTexts).Put(name, []byte(file.Text())); err != nil {
			return err
		}
	}
	return nil
}

// checkWritten tells the model what its write has made wrong in some plans.
func (c call) checkWritten(ctx context.Context, plans []event.Plan) (said reply, failures error) {
	var findings []finding
	for _, plan := range plans {
		if _, err := os.Stat(plan.Path); err != nil { // the write failed, or moved the plan
			continue
		}
		added, err := c.findingsAdded(ctx, c.follow(ctx, followed{Plan: plan}))
		findings, failures = append(findings, c.untold(planning, plan.Path, added)...), errors.Join(failures, err)
	}
	if len(findings) > 0 {
		said.toModel = "Groundplan checked the plan that you wrote against the repository, and some of it is wrong or left out. " +
			howToCorrect + "\n\n" + listed(findings, "check")
	}
	return said, failures
}

func (c call) findingsAdded(ctx context.Context, plan followed) ([]finding, error) {
	files, err := plan.read()
	if err != nil {
		return nil, err
	}
	earlier, err := c.beforeTheWrite(files)
	if err != nil {
		return nil, err
	}
	c.noteTicks(plan.Path, earlier, files)
	if slices.EqualFunc(files, earlier, offline.File.DiffersOnlyInTicks) {
		return nil, nil
	}
	findings, err := c.check(ctx, plan, "", files)
	if err != nil || len(findings) == 0 || !slices.ContainsFunc(earlier, func(file offline.File) bool { return file.Text() != "" }) {
		return findings, err
	}
	old, err := c.check(ctx, plan, "", earlier)
	if err != nil {
		return nil, err
	}
	findings = where(findings, false, old, finding.text)
	if len(findings) == 0 || plan.Head == "" || c.session.Work().IsEmpty() {
		return findings, nil
	}
	// A plan that is brought into line with its work may speak of the code before that.
	beforeTheWork, err := c.check(ctx, plan, string(plan.Head), files)
	return where(findings, true, beforeTheWork, func(f finding) string { return f.place }), err
}

// check returns the findings of a plan's files at a commit, or with none on disk.
func (c call) check(ctx context.Context, plan followed, commit string, files []offline.File) ([]finding, error) {
	checker, err := offline.Open(ctx, plan.Repository, commit, []string{plan.Path})
	if err != nil {
		return nil, err
	}
	defer checker.Close()
	results, err := checker.Check(ctx, files...)
	return findingsOf(results, c.nameOf), err
}

// where keeps the findings that are among some others, or those that are not.
func where(findings []finding, areAmong bool, others []finding, keyOf func(finding) string) []finding {
	isAmong := map[string]bool{}
	for _, other := range others {
		isAmong[keyOf(other)] = true
	}
	return slices.DeleteFunc(findings, func(f finding) bool { return isAmong[keyOf(f)] != areAmong })
}

// beforeTheWrite returns a plan's files as they were. One that was written, and of which nothing was kept, counts as new.
func (c call) beforeTheWrite(files []offline.File) (earlier []offline.File, err error) {
	earlier = slices.Clone(files)
	for i, file := range files {
		if !slices.Contains(c.Files, file.Name) {
			continue
		}
		text, _ := c.session.Named(earlierTexts).Get(file.Name)
		if earlier[i], err = offline.NewFile(file.Name, text); err != nil {
			return nil, err
		}
	}
	return earlier, nil
}

// nameOf returns a file's path as the agent would write it.
func (c call) nameOf(file string) string {
	if within, err := filepath.Rel(c.Folder, file); err == nil && filepath.IsLocal(within) {
		return within
	}
	return file
}
