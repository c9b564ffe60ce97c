package offline

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/rule"
	"github.com/groundplan/groundplan/internal/repo/clone"
	"github.com/groundplan/groundplan/internal/repo/gitdata"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// withHistory tells a committed plan's own progress, and real drift, from its mistakes.
func (c *Checker) withHistory(ctx context.Context, files []File, today check.Result) (check.Result, error) {
	if len(today.Plan.Files) == 0 {
		return today, nil
	}
	head := c.clone.Head(ctx)
	birth := c.birthOf(ctx, today.Plan, head)
	if birth.Before == "" {
		return today, nil
	}
	written, err := c.clone.At(ctx, birth.Before)
	if err != nil {
		return today, nil //nolint:nilerr // a partial clone may lack that commit's folders, and today's result holds without them
	}
	history := check.History{Commit: birth.Before, Verifier: c.verifier(), WasWritten: c.wasWrittenAt(ctx, birth, files)}
	if history.Work, err = workBetween(ctx, written, c.clone); err != nil || !c.matters(history.Work.Files, today.Subjects) {
		return today, err
	}
	if history.Then, err = c.checkAt(ctx, written, today.Plan); err != nil {
		return today, err
	}
	history.Plan = c.promisedUpTo(ctx, files, history.Then, birth.Before, head)
	return today.With(ctx, history)
}

// matters reports whether some changed files may be what a plan speaks of.
func (c *Checker) matters(changes []gitdata.Change, subjects []rule.Subject) bool {
	isNamed := map[string]bool{}
	for _, s := range subjects {
		isNamed[source.Base(s.Meant.Path)] = true
	}
	return slices.ContainsFunc(changes, func(change gitdata.Change) bool {
		names := strings.Split(change.Old.Path+"/"+change.New.Path, "/")
		return !c.clone.Unsearched[change.Path()] && slices.ContainsFunc(names, func(name string) bool { return name != "" && isNamed[name] })
	})
}

// wasWrittenAt returns a function that reports whether a plan had a mention's line when it was first committed.
func (c *Checker) wasWrittenAt(ctx context.Context, birth clone.Birth, files []File) func(claim.Mention) bool {
	type text struct {
		now   []string
		first map[string]bool
	}
	texts := map[int]text{}
	return func(m claim.Mention) bool {
		if _, isRead := texts[m.Text]; !isRead {
			name := birth.Path
			if len(files) > 1 {
				name = path.Join(path.Dir(name), path.Base(files[m.Text].Name))
			}
			first, _ := c.clone.Git(ctx, "cat-file", "blob", string(birth.Commit)+":"+name) // one that came later has no such line
			texts[m.Text] = text{strings.Split(files[m.Text].text, "\n"), map[string]bool{}}
			for line := range strings.SplitSeq(withoutTicks.Replace(first), "\n") {
				texts[m.Text].first[line] = true
			}
		}
		return texts[m.Text].first[withoutTicks.Replace(texts[m.Text].now[m.Line-1])]
	}
}
