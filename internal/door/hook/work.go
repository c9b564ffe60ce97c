package hook

import (
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/groundplan/groundplan/internal/check/verify"
	"github.com/groundplan/groundplan/internal/door/hook/event"
	"github.com/groundplan/groundplan/internal/door/offline"
	"github.com/groundplan/groundplan/internal/repo/clone"
)

// maxWorkTrees is how many of them are looked in for a session's work.
const maxWorkTrees = 4

// lacking are the kinds of finding which say that promised work is not there.
var lacking = []verify.Kind{verify.IsAbsent, verify.IsContradicted, verify.TestIsAbsent, verify.DocumentIsAbsent}

// work is what a session has done, and where that may be. Agents make worktrees, and leave a branch once they have committed to it.
type work struct {
	// trees are the tops of those that the agent is in or has written to, and written has its files by their paths in any of them.
	trees   []string
	written map[string]bool
}

func (c call) work() work {
	w := work{trees: []string{event.RepositoryOf(c.Folder)}, written: map[string]bool{}}
	for _, file := range c.session.Work().All() {
		top := event.RepositoryOf(filepath.Dir(string(file)))
		if within, err := filepath.Rel(top, string(file)); err == nil {
			w.written[filepath.ToSlash(within)] = true
		}
		if !slices.Contains(w.trees, top) && len(w.trees) < maxWorkTrees {
			w.trees = append(w.trees, top)
		}
	}
	return w
}

// outcome is some work against a plan.
type outcome struct {
	// unfound is what is lacking wherever the work may be.
	unfound []verify.Finding
	// written counts the planned files that the session itself has changed.
	written int
}

// against holds the work to some steps of a plan, or with none to all of it.
func (w work) against(ctx context.Context, plan followed, files []offline.File, positions []int) (outcome, error) {
	steps := make([]string, len(positions))
	for i, position := range positions {
		steps[i] = strconv.Itoa(position)
	}
	verifyIn := func(tree, ref string) (offline.Verdict, error) {
		return offline.Verification{Path: plan.Path, Repo: tree, Ref: ref, Steps: strings.Join(steps, ","), Since: plan.Head}.VerifyFiles(ctx, files)
	}
	verdict, err := verifyIn(plan.Repository, "")
	if err != nil {
		return outcome{}, err
	}
	found := outcome{written: w.countWritten(verdict.Touched)}
	found.unfound = slices.DeleteFunc(verdict.Findings, func(f verify.Finding) bool {
		return !slices.Contains(lacking, f.Kind) || isOptional(files[f.Text].Text(), f.Line)
	})
	lookIn := func(tree, ref string) {
		if other, err := verifyIn(tree, ref); err == nil { // where it cannot be verified, the work is not
			found.written = max(found.written, w.countWritten(other.Touched))
			found.unfound = slices.DeleteFunc(found.unfound, func(f verify.Finding) bool { return !lacksToo(other.Findings, f) })
		}
	}
	for _, tree := range w.trees {
		if tree == "" || len(found.unfound) == 0 {
			continue
		}
		if tree != plan.Repository {
			lookIn(tree, "")
		}
		if left := clone.LeftBehindIn(ctx, tree, plan.Since); left != "" {
			lookIn(tree, string(left))
		}
	}
	return found, ctx.Err()
}

func lacksToo(findings []verify.Finding, f verify.Finding) bool {
	return slices.ContainsFunc(findings, func(other verify.Finding) bool {
		return other.Path == f.Path && (other.Symbol == f.Symbol || other.Symbol == "") && slices.Contains(lacking, other.Kind)
	})
}

func (w work) countWritten(planned []string) (count int) {
	for file := range w.written {
		if slices.ContainsFunc(planned, func(path string) bool { return file == path || strings.HasPrefix(file, path+"/") }) {
			count++
		}
	}
	return count
}

var boxOrHeading = regexp.MustCompile(`^(?:\s*[-*+] \[(.\]\*?)|#)`)

// isOptional reports whether a line of a plan belongs to an open box with a star, which is how Kiro marks what may be left out.
func isOptional(text string, line int) bool {
	lines := strings.SplitN(text, "\n", line+1)
	for _, above := range slices.Backward(lines[:min(line, len(lines))]) {
		if box := boxOrHeading.FindStringSubmatch(above); box != nil {
			return box[1] == " ]*"
		}
	}
	return false
}
