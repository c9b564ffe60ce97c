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
		added, err := c.findingsAdded(ctx, plan)
		findings, failures = append(findings, c.untold(plan.Path, added)...), errors.Join(failures, err)
		c.follow(ctx, followed{Plan: plan})
	}
	if len(findings) > 0 {
		said.toModel = "Groundplan checked the plan that you wrote against the repository, and some of it is wrong or left out. " +
			howToCorrect + "\n\n" + listed(findings, "check")
	}
	return said, failures
}

func (c call) findingsAdded(ctx context.Context, plan event.Plan) ([]finding, error) {
	files, err := offline.ReadPlan(plan.Path)
	if err != nil {
		return nil, err
	}
	earlier, err := c.beforeTheWrite(files)
	if err != nil || slices.EqualFunc(files, earlier, offline.File.DiffersOnlyInTicks) {
		return nil, err
	}
	checker, err := offline.Open(ctx, plan.Repository, "", []string{plan.Path})
	if err != nil {
		return nil, err
	}
	defer checker.Close()
	results, err := checker.Check(ctx, files...)
	findings := findingsOf(results, c.nameOf)
	if err != nil || len(findings) == 0 || !slices.ContainsFunc(earlier, func(file offline.File) bool { return file.Text() != "" }) {
		return findings, err
	}
	if results, err = checker.Check(ctx, earlier...); err != nil {
		return nil, err
	}
	wasThere := map[string]bool{}
	for _, old := range findingsOf(results, c.nameOf) {
		wasThere[old.text] = true
	}
	return slices.DeleteFunc(findings, func(f finding) bool { return wasThere[f.text] }), nil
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
