package clone

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/repo/source"
)

// rewritten is the status of a file that is written anew: Git gives it its dissimilarity.
var rewritten = regexp.MustCompile(`^M\d`)

// Birth is where a file entered a history.
type Birth struct {
	// Before is the last commit that did not have it yet. It is "" if that is not known.
	Before source.ObjectID
	// Commit is the one that added it, under the name Path.
	Commit source.ObjectID
	Path   string
}

// BirthOf returns where a file entered the history of a commit. A file that was moved is followed, and one that was written anew counts
// as another. It is the zero value if that commit has not the file as it is here, or if its history is not at hand.
func (c *Clone) BirthOf(ctx context.Context, commit source.ObjectID, file string) (birth Birth) {
	const mostMoves = 5
	file = c.earlierName(ctx, commit, c.Commit, file)
	for moves := 0; file != "" && moves <= mostMoves; moves++ {
		// Git's own --follow reads every file of a commit to look for copies, which is slow, and which a partial clone cannot do.
		found, _ := c.Git(ctx, "log", "--first-parent", "--no-renames", "--no-follow", "--break-rewrites", "--diff-filter=AB", "--max-count=1",
			"--name-status", "--no-show-signature", "--format=%H %P", string(commit), "--", ":(literal)"+file)
		first, _, _ := strings.Cut(found, "\n")
		ids := strings.Fields(first)
		if len(ids) < 2 {
			return Birth{}
		}
		birth = Birth{Before: source.ObjectID(ids[1]), Commit: source.ObjectID(ids[0]), Path: file}
		commit, file = birth.Before, c.earlierName(ctx, birth.Before, birth.Commit, file)
	}
	return birth
}

// earlierName returns the name that a file of one commit had in an earlier one, or "" if it is new or written anew. The later commit
// is "" for the files on disk.
func (c *Clone) earlierName(ctx context.Context, earlier, later source.ObjectID, file string) string {
	comparison := []string{"diff", "--name-status", "-z", "--no-relative", string(earlier)}
	if later != "" {
		comparison = append(comparison, string(later))
	}
	if _, err := c.Git(ctx, "cat-file", "-e", string(earlier)+":"+file); err == nil {
		if since, _ := c.Git(ctx, append(comparison, "--break-rewrites", "--", ":(literal)"+file)...); rewritten.MatchString(since) {
			return ""
		}
		return file
	}
	listing, _ := c.Git(ctx, append(comparison, "--find-renames", "--diff-filter=R", "--", "*"+path.Ext(file))...)
	for renames := records(listing); len(renames) >= 3; renames = renames[3:] {
		if renames[2] == file {
			return renames[1]
		}
	}
	return ""
}

// maxOwnCommits bounds the commits whose lines EachLineWith yields.
const maxOwnCommits = "100"

// EachLineWith calls visit with each line that is added or taken out by the commits between two that change some files, or whose
// message has a name. Only the lines of the wanted paths count.
func (c *Clone) EachLineWith(
	ctx context.Context, from, to source.ObjectID, files []string, name string, wanted []string, visit func(path string, line []byte),
) {
	log := []string{"rev-list", "--first-parent", "--max-count", maxOwnCommits, string(from) + ".." + string(to)}
	touching, _ := c.Git(ctx, slices.Concat(log, literally(files))...) // whatever fails only leaves less known
	naming, _ := c.Git(ctx, append(log, "--fixed-strings", "--grep="+name, "--")...)
	commits := strings.Fields(touching + naming)
	if len(commits) == 0 || len(wanted) == 0 {
		return
	}
	patch, _ := c.Git(ctx, slices.Concat([]string{
		"log", "--no-walk", "--first-parent", "--patch", "--unified=0", "--no-renames", "--no-color", "--no-textconv", "--no-prefix", "--format=",
	}, commits, literally(wanted))...)
	path, isInHunk := "", false
	for line := range strings.Lines(patch) {
		switch {
		case strings.HasPrefix(line, "diff "), strings.HasPrefix(line, "@@"):
			isInHunk = line[0] == '@'
		case isInHunk && (line[0] == '+' || line[0] == '-'):
			visit(path, []byte(line[1:]))
		case (strings.HasPrefix(line, "--- ") || strings.HasPrefix(line, "+++ ")) && !strings.HasSuffix(line, "/dev/null\n"):
			path = strings.TrimRight(line[len("--- "):], "\t\n")
		}
	}
}

func literally(paths []string) []string {
	const most = 1000 // a command line has a limit
	arguments := []string{"--"}
	for _, path := range paths[:min(len(paths), most)] {
		arguments = append(arguments, ":(literal)"+path)
	}
	return arguments
}
