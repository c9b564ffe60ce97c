package event

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/door/planfile"
)

// maxNamesInPrompt is how many of the paths in a prompt are looked at.
const maxNamesInPrompt = 50

// Plan is a file or a folder on disk, and the top of the repository that it is a plan for.
type Plan struct{ Path, Repository string }

// Plans returns those that the event's files belong to, or that its prompt names. Archived ones are left out.
func (e Event) Plans() (plans []Plan, failures error) {
	files := e.Files
	if e.Kind == IsPrompted {
		files = e.filesInPrompt()
	}
	for _, file := range files {
		plan, err := e.planOf(file)
		if failures = errors.Join(failures, err); plan != (Plan{}) && !slices.Contains(plans, plan) {
			plans = append(plans, plan)
		}
	}
	return plans, failures
}

func (e Event) planOf(file string) (Plan, error) {
	if !planfile.IsMarkdown(file) {
		return Plan{}, nil
	}
	top := RepositoryOf(filepath.Dir(file))
	// People keep their settings in Git. A plan under ~/.claude is not about that repository.
	if home, _ := os.UserHomeDir(); top == "" || top == filepath.Clean(home) && top != RepositoryOf(e.Folder) {
		return Plan{}, nil
	}
	finder, err := planfile.NewFinder(os.DirFS(top))
	if err != nil {
		return Plan{}, err
	}
	within, err := filepath.Rel(top, file)
	if found, isPlan := finder.PlanOf(filepath.ToSlash(within)); isPlan && !found.IsArchived {
		return Plan{filepath.Join(top, found.Path), top}, err
	}
	return Plan{}, err
}

// RepositoryOf returns the top of the work tree that a folder is in, or "". To ask Git would take longer than all else that an event needs.
func RepositoryOf(folder string) string {
	for {
		if _, err := os.Lstat(filepath.Join(folder, ".git")); err == nil {
			return folder
		}
		if filepath.Dir(folder) == folder {
			return ""
		}
		folder = filepath.Dir(folder)
	}
}

// filesInPrompt returns the Markdown files that a prompt names. A folder stands for the file that would hold its steps.
func (e Event) filesInPrompt() (files []string) {
	tried := 0
	for word := range strings.FieldsFuncSeq(e.Text, func(r rune) bool { return r <= ' ' || strings.ContainsRune("`\"'()[]<>,;@*", r) }) {
		word = strings.TrimRight(word, ".:!?")
		if !planfile.IsMarkdown(word) && !strings.Contains(word, "/") {
			continue
		}
		if tried++; tried > maxNamesInPrompt {
			break
		}
		if !filepath.IsAbs(word) {
			word = filepath.Join(e.Folder, word)
		}
		if !planfile.IsMarkdown(word) {
			word = filepath.Join(word, "tasks.md")
		}
		if _, err := os.Stat(word); err == nil {
			files = append(files, word)
		}
	}
	return files
}
