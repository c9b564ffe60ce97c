package clone

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/groundplan/groundplan/internal/repo/source"
)

// maxBranchesCompared is how many of the branches that have the head's last pushed commit are asked how far they have gone on.
const maxBranchesCompared = 20

// Branch returns the one that is checked out, or "".
func (c *Clone) Branch(ctx context.Context) string {
	ref, _ := c.Git(ctx, "symbolic-ref", "--quiet", "HEAD") // it fails if there is none
	return strings.TrimPrefix(strings.TrimSpace(ref), "refs/heads/")
}

// Publication is how a clone's work would reach a repository on GitHub.
type Publication struct {
	// Remote is the clone's name for that repository, and Branch the one that is checked out. Either may be "".
	Remote, Branch string
}

// Publication takes "origin" for a repository that no remote names.
func (c *Clone) Publication(ctx context.Context, repository source.Repository) Publication {
	found := Publication{Branch: c.Branch(ctx)}
	listing, _ := c.Git(ctx, "remote", "--verbose")
	for line := range strings.Lines(listing) {
		fields := strings.Fields(line) // name, address, direction
		if len(fields) < 3 {
			continue
		}
		if remote, _ := parseRemote(fields[1]); strings.EqualFold(remote.Repository.String(), repository.String()) {
			found.Remote = fields[0]
			break
		}
		if fields[0] == "origin" {
			found.Remote = fields[0]
		}
	}
	return found
}

// LikelyBases returns the branches that GitHub may have and that the head's work is on, the likeliest first: the one that is checked
// out, the one that it tracks, and the one that it was cut from. The remote's default branch is left for the caller to fall back on.
func (c *Clone) LikelyBases(ctx context.Context, p Publication) (names []string) {
	prefix := "refs/remotes/" + p.Remote + "/"
	upstream, _ := c.Git(ctx, "rev-parse", "--symbolic-full-name", "@{upstream}") // it fails if there is none
	tracked, isOfRemote := strings.CutPrefix(strings.TrimSpace(upstream), prefix)
	if !isOfRemote {
		tracked = ""
	}
	for _, name := range []string{p.Branch, tracked, c.cutFrom(ctx, prefix)} {
		if name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// cutFrom returns the remote's branch that has gone on least from the head's last pushed commit, or "" if its default branch has that.
func (c *Clone) cutFrom(ctx context.Context, prefix string) string {
	if known, _ := c.Git(ctx, "for-each-ref", "--count=1", prefix); known == "" {
		return ""
	}
	own, _ := c.Git(ctx, "rev-list", "--count", "--first-parent", "HEAD", "--not", "--glob="+prefix+"*")
	pushed := "HEAD~" + strings.TrimSpace(own)
	listing, _ := c.Git(ctx, "for-each-ref", "--format=%(refname)", "--sort=committerdate", "--contains", pushed, prefix)
	refs := strings.Fields(listing)
	if slices.ContainsFunc(refs, func(ref string) bool { return slices.Contains([]string{"HEAD", "main", "master"}, ref[len(prefix):]) }) {
		return ""
	}
	nearest, least := "", 0
	for _, ref := range refs[:min(len(refs), maxBranchesCompared)] {
		counted, _ := c.Git(ctx, "rev-list", "--count", pushed+".."+ref)
		ahead, _ := strconv.Atoi(strings.TrimSpace(counted))
		if name := ref[len(prefix):]; (source.BaseRef{Branch: name}).IsLasting() { // the others were cut from it too
			return name
		} else if nearest == "" || ahead < least {
			nearest, least = name, ahead
		}
	}
	return nearest
}

// Unpushed is the commits of the head that GitHub is not known to have.
type Unpushed struct {
	Commits int
	Paths   []string
}

// Unpushed goes by what was last fetched from a remote, and by a commit that GitHub has. If the clone knows neither, it cannot tell.
func (c *Clone) Unpushed(ctx context.Context, remote string, pushed source.ObjectID) (found Unpushed, err error) {
	var known []string
	if refs, _ := c.Git(ctx, "for-each-ref", "--count=1", "refs/remotes/"+remote+"/"); remote != "" && refs != "" {
		known = append(known, "--glob=refs/remotes/"+remote+"/*")
	}
	if pushed.Valid() && c.hasRevision(ctx, string(pushed)) {
		known = append(known, string(pushed))
	}
	if known == nil {
		return found, nil
	}
	counted, err := c.Git(ctx, append([]string{"rev-list", "--count", "HEAD", "--not"}, known...)...)
	if found.Commits, _ = strconv.Atoi(strings.TrimSpace(counted)); found.Commits == 0 {
		return found, err
	}
	changed, err := c.Git(ctx, append([]string{"log", "--format=", "--name-only", "-z", "--no-renames", "--no-show-signature", "HEAD", "--not"}, known...)...)
	found.Paths = records(changed)
	return found, err
}

// TipsOf returns the remote's copy of a branch and the local one, as far as they exist. The local one is left out if it is checked out
// and the remote has one, so that commits which are not pushed count as the change.
func (c *Clone) TipsOf(ctx context.Context, name string) (tips []string) {
	if c.hasRevision(ctx, "refs/remotes/origin/"+name) {
		tips = append(tips, "origin/"+name)
	}
	if (tips == nil || name != c.Branch(ctx)) && c.hasRevision(ctx, "refs/heads/"+name) {
		tips = append(tips, name)
	}
	return tips
}

// MergeBase returns the newest commit that two have in common, or "".
func (c *Clone) MergeBase(ctx context.Context, a, b source.ObjectID) source.ObjectID {
	found, _ := c.Git(ctx, "merge-base", "--end-of-options", string(a), string(b))
	return source.ObjectID(strings.TrimSpace(found))
}
