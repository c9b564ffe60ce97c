package clone

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/repo/source"
)

// beginning is the status of a file that a commit adds, copies or writes anew. Git gives a rewrite its dissimilarity.
var beginning = regexp.MustCompile(`^(?:A|C\d*|M\d+)$`)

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
func (c *Clone) BirthOf(ctx context.Context, commit source.ObjectID, path string) Birth {
	comparison := []string{"diff", "--name-status", "-z", "--break-rewrites", "--find-renames", "--no-relative", string(commit)}
	if c.Commit != "" {
		comparison = append(comparison, string(c.Commit))
	}
	if _, err := c.Git(ctx, "cat-file", "-e", string(commit)+":"+path); err != nil {
		path = c.renamedFrom(ctx, comparison, path)
	} else if since, _ := c.Git(ctx, append(comparison, "--", ":(literal)"+path)...); since != "" && beginning.MatchString(records(since)[0]) {
		path = ""
	}
	if path == "" {
		return Birth{}
	}
	listing, _ := c.Git(ctx, "log", "--first-parent", "--follow", "--break-rewrites", "--diff-filter=ABC", "--max-count=1", "--name-only", "-z",
		"--no-show-signature", "--format=%H %P", string(commit), "--", ":(literal)"+path) // a partial clone may lack what this needs
	fields := records(listing)
	if len(fields) < 2 || len(strings.Fields(fields[0])) < 2 {
		return Birth{}
	}
	ids := strings.Fields(fields[0])
	return Birth{Before: source.ObjectID(ids[1]), Commit: source.ObjectID(ids[0]), Path: strings.TrimPrefix(fields[1], "\n")}
}

// renamedFrom returns the name that a file had at the start of a comparison, or "".
func (c *Clone) renamedFrom(ctx context.Context, comparison []string, path string) string {
	if c.Commit == "" {
		if _, err := c.Git(ctx, "ls-files", "--error-unmatch", "--", ":(literal)"+path); err != nil { // Git finds no renaming to such a file
			return ""
		}
	}
	listing, _ := c.Git(ctx, append(slices.Clip(comparison), "--diff-filter=R", "--")...)
	for renames := records(listing); len(renames) >= 3; renames = renames[3:] {
		if renames[2] == path {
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
