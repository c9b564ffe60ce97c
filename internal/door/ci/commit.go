package ci

import (
	"context"
	"os"
	"path/filepath"

	"github.com/groundplan/groundplan/internal/door/planfile"
	"github.com/groundplan/groundplan/internal/repo/clone"
)

// CheckFiles checks the plans among some files that are about to be committed, in the clone that dir is in. It passes over the others.
func CheckFiles(ctx context.Context, dir string, files []string) (report Report) {
	local, err := clone.Open(ctx, dir, "")
	if err != nil {
		report.fail(err)
		return report
	}
	finder, err := planfile.NewFinder(os.DirFS(local.Root))
	if err != nil {
		report.fail(err)
		return report
	}
	isChecked := map[string]bool{}
	for _, file := range files {
		path, _ := local.PathOf(file)
		found, isPlan := finder.PlanOf(path)
		if !isPlan || found.IsArchived || isChecked[found.Path] {
			continue
		}
		isChecked[found.Path] = true
		// A plan that is committed with its work describes the last commit.
		checked, err := checkAtBest(ctx, dir, filepath.Join(fromHere(local.Root), found.Path), local.Head(ctx), "", "HEAD")
		report.fail(err)
		report.checked = append(report.checked, checked)
	}
	return report
}
