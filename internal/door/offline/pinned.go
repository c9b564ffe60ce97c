package offline

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/base/inert"
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/repo/clone"
	"github.com/groundplan/groundplan/internal/repo/source"
)

const maxDifferingShown = 50

// Gap is how a clone on disk differs from the commit at which the service checks a plan.
type Gap struct {
	pinned, head source.ObjectID
	isPinnedHere bool
	published    clone.Publication
	unpushed     clone.Unpushed
	// uncommitted differ from the head, and differing from the pinned commit.
	uncommitted, differing []string
	// hasExplained says that some finding is there only for want of a commit.
	hasExplained bool
}

// GapTo compares a clone with a plan's commit.
func GapTo(ctx context.Context, local *clone.Clone, pinned source.Pin) (gap Gap, err error) {
	gap = Gap{pinned: pinned.Commit, head: local.Head(ctx), published: local.Publication(ctx, pinned.Repository)}
	if gap.isPinnedHere, err = local.HasCommit(ctx, string(pinned.Commit)); err == nil && gap.isPinnedHere {
		gap.differing, err = local.ChangedSince(ctx, pinned.Commit)
	}
	if err != nil || gap.head == "" {
		return gap, err
	}
	if gap.uncommitted, err = local.ChangedSince(ctx, gap.head); err == nil {
		gap.unpushed, err = local.Unpushed(ctx, gap.published.Remote, pinned.Commit)
	}
	return gap, err
}

// Explain adds to the service's findings about some files why it sees those otherwise than the clone has them.
func (g *Gap) Explain(checked *Result) {
	type finding struct {
		line int
		rule string
	}
	causes := []struct {
		names map[string]bool
		why   string
	}{
		{namesOf(g.unpushed.Paths), "changed in a commit that is not pushed"},
		{namesOf(g.uncommitted), "changed, and not committed"},
		{namesOf(g.differing), "not as the plan's commit has it"},
	}
	reasons := map[finding][]citation.Citation{}
	for _, c := range checked.Citations {
		if c.Problem != "" {
			reasons[finding{c.Line, c.Rule}] = append(reasons[finding{c.Line, c.Rule}], c)
		}
	}
	for i, d := range checked.Diagnostics {
		about := reasons[finding{d.Line, d.Rule}]
		at := slices.IndexFunc(about, func(c citation.Citation) bool { return strings.Contains(d.Message, c.Problem) })
		for j := 0; j < len(causes) && at >= 0; j++ {
			if causes[j].names[about[at].Path] {
				checked.Diagnostics[i].Message += fmt.Sprintf(" In this clone, %s is %s.", citation.Code(about[at].Path), causes[j].why)
				g.hasExplained = g.hasExplained || d.Severity != citation.Note
				break
			}
		}
	}
}

// namesOf returns all that a plan may call some files: their paths, the ends of those, and their folders.
func namesOf(paths []string) map[string]bool {
	names := map[string]bool{}
	for _, path := range paths {
		for rest, more := path, true; more; _, rest, more = strings.Cut(rest, "/") {
			names[rest] = true
		}
		for folder := source.Parent(path); folder != ""; folder = source.Parent(folder) {
			names[folder] = true
		}
	}
	return names
}

// Report tells of the gap, as far as a plan at a path cites it, and what closes it. It is "" if there is none.
func (g *Gap) Report(checked Result, path string) string {
	var text strings.Builder
	switch g.head {
	case g.pinned:
	case "":
		fmt.Fprintf(&text, "The service pinned %s, but this clone has no commit yet.\n", g.pinned.Short())
	default:
		fmt.Fprintf(&text, "The service pinned %s, but this clone is at %s.\n", g.pinned.Short(), g.head.Short())
	}
	switch differing := checked.CitedAmong(g.differing); {
	case !g.isPinnedHere:
		text.WriteString("The pinned commit is not here. After `git fetch`, a push says which cited files differ.\n")
	case len(differing) > 0:
		fmt.Fprintf(&text, "Cited files that differ here from %s:\n", g.pinned.Short())
		for _, path := range differing[:min(len(differing), maxDifferingShown)] {
			text.WriteString("  " + inert.Line(path) + "\n")
		}
		if len(differing) > maxDifferingShown {
			fmt.Fprintf(&text, "  and %d more\n", len(differing)-maxDifferingShown)
		}
	case text.Len() > 0:
		text.WriteString("No cited file differs.\n")
	}
	if count := g.unpushed.Commits; count > 0 {
		fmt.Fprintf(&text, "GitHub lacks %s of this clone: run `%s`.\n", citation.Counted(count, "commit"), g.pushCommand())
	}
	if g.hasExplained {
		fmt.Fprintf(&text, "A plan's commit never changes. Once GitHub has the code that it cites, `groundplan push %s --successor` carries it there.\n",
			ShellWord(path))
	}
	return text.String()
}

func (g *Gap) pushCommand() string {
	if g.published.Branch == "" || g.published.Remote == "" {
		return "git push"
	}
	return "git push -u " + ShellWord(g.published.Remote) + " " + ShellWord(g.published.Branch)
}

var plainWord = regexp.MustCompile(`^[\pL\pN_./@+-]+$`)

// ShellWord returns a text as one word of a command that the user may copy.
func ShellWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
