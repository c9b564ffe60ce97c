package offline

import (
	"context"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// excuseOldErrors makes a note of each error that a plan's files have too as a commit has them, when held against the same code.
func (c *Checker) excuseOldErrors(ctx context.Context, commit source.ObjectID, files []File, results []Result) error {
	var earlier []File
	for i, file := range files {
		saved, err := c.clone.Git(ctx, "cat-file", "blob", string(commit)+":"+results[i].inRepository)
		if old, unreadable := NewFile(file.Name, []byte(saved)); err == nil && unreadable == nil { // otherwise it is new
			earlier = append(earlier, old)
		}
	}
	if len(earlier) == 0 {
		return nil
	}
	old, err := c.Check(ctx, earlier...)
	wasThere := map[[2]string]bool{}
	for _, result := range old {
		for _, d := range result.Diagnostics {
			wasThere[[2]string{result.File, d.Message}] = true
		}
	}
	for i, result := range results {
		results[i].hasOldErrors = true
		for j, d := range result.Diagnostics {
			if d.Severity == citation.Error && wasThere[[2]string{result.File, d.Message}] {
				result.Diagnostics[j].Severity, result.Diagnostics[j].Message = citation.Note, d.Message+" The plan said so before this change."
			}
		}
	}
	return err
}
