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

// Patch is the lines that one commit adds to some files and takes out of them, by path.
type Patch struct {
	Added, Removed map[string][][]byte
	Message        string
}

// Patches returns those of the first commits after one on the way to another, oldest first. Only the wanted paths count. Whatever Git
// cannot give, as in a partial clone, is left out.
func (c *Clone) Patches(ctx context.Context, from, to source.ObjectID, wanted []string) (patches []Patch) {
	const most = 100
	listing, _ := c.Git(ctx, slices.Concat([]string{"rev-list", "--first-parent", "--reverse", string(from) + ".." + string(to)}, literally(wanted))...)
	commits := strings.Fields(listing)
	if len(commits) == 0 || len(wanted) == 0 {
		return nil
	}
	log, _ := c.Git(ctx, slices.Concat([]string{
		"-c", "core.quotePath=off", "log", "--no-walk=unsorted", "--first-parent", "--patch", "--unified=0", "--no-renames", "--no-color", "--no-textconv", "--no-prefix",
		"--no-show-signature", "--format=%x00%B%x00",
	}, commits[:min(len(commits), most)], literally(wanted))...)
	for parts := strings.Split(log, "\x00")[1:]; len(parts) > 1; parts = parts[2:] {
		patches = append(patches, readPatch(parts[0], parts[1]))
	}
	return patches
}

func readPatch(message, diff string) Patch {
	patch := Patch{Added: map[string][][]byte{}, Removed: map[string][][]byte{}, Message: message}
	file, isInHunk := "", false
	for line := range strings.Lines(diff) {
		switch {
		case strings.HasPrefix(line, "diff "), strings.HasPrefix(line, "@@"):
			isInHunk = line[0] == '@'
		case isInHunk && line[0] == '+':
			patch.Added[file] = append(patch.Added[file], []byte(line[1:]))
		case isInHunk && line[0] == '-':
			patch.Removed[file] = append(patch.Removed[file], []byte(line[1:]))
		case (strings.HasPrefix(line, "--- ") || strings.HasPrefix(line, "+++ ")) && !strings.HasSuffix(line, "/dev/null\n"):
			file = strings.TrimRight(line[len("--- "):], "\t\n")
		}
	}
	return patch
}

func literally(paths []string) []string {
	const most = 1000 // a command line has a limit
	arguments := []string{"--"}
	for _, path := range paths[:min(len(paths), most)] {
		arguments = append(arguments, ":(literal)"+path)
	}
	return arguments
}
