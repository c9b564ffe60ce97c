package clone

import (
	"context"
	"fmt"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/groundplan/groundplan/internal/repo/source"
)

// Head returns the commit that is read, or the one that the files on disk were checked out from. It is "" before the first commit.
func (c *Clone) Head(ctx context.Context) source.ObjectID {
	if c.Commit != "" {
		return c.Commit
	}
	head, _ := c.Git(ctx, "rev-parse", "--verify", "--quiet", "HEAD^{commit}")
	return source.ObjectID(strings.TrimSpace(head))
}

// HeadIn returns the commit that is checked out in a folder, or "". It lists no files, as Open does.
func HeadIn(ctx context.Context, dir string) source.ObjectID { return (&Clone{Root: dir}).Head(ctx) }

// LeftBehindIn returns the newest commit that has been checked out in a folder since some time, and that its head now lacks. It is "" if
// there is none.
func LeftBehindIn(ctx context.Context, dir string, since time.Time) source.ObjectID {
	c := &Clone{Root: dir}
	visited, _ := c.Git(ctx, "rev-list", "--walk-reflogs", "--max-count=100", fmt.Sprint("--max-age=", since.Unix()), "HEAD", "--")
	if visited == "" {
		return ""
	}
	left, _ := c.Git(ctx, slices.Concat([]string{"rev-list", "--topo-order", "--max-count=1"}, strings.Fields(visited), []string{"^HEAD", "--"})...)
	return source.ObjectID(strings.TrimSpace(left))
}

// ChangedSince returns, sorted, the paths that on disk are not as a commit has them. That includes files that are not tracked yet.
func (c *Clone) ChangedSince(ctx context.Context, commit source.ObjectID) ([]string, error) {
	tracked, err := c.Git(ctx, "diff", "--name-only", "-z", "--no-renames", "--end-of-options", string(commit), "--")
	if err != nil {
		return nil, err
	}
	others, err := c.Git(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	return slices.Compact(slices.Sorted(slices.Values(records(tracked + others)))), err
}

// PathOf returns the path in the repository of a file on disk, and false if the file lies outside it or does not exist.
func (c *Clone) PathOf(file string) (string, bool) {
	file, err := filepath.Abs(file)
	if err == nil {
		file, err = filepath.EvalSymlinks(file)
	}
	if err == nil {
		file, err = filepath.Rel(c.Root, file)
	}
	if err != nil || !filepath.IsLocal(file) {
		return "", false
	}
	return filepath.ToSlash(file), true
}

// Remote is the repository that a clone was made from.
type Remote struct {
	// Host is that of its web pages, such as "github.com".
	Host       string
	Repository source.Repository
}

// Remote returns "origin", or else the first remote that is a repository on some host.
func (c *Clone) Remote(ctx context.Context) (found Remote, exists bool) {
	listing, _ := c.Git(ctx, "remote", "--verbose")
	for line := range strings.Lines(listing) {
		fields := strings.Fields(line) // name, address, direction
		if len(fields) < 3 || fields[2] != "(fetch)" {
			continue
		}
		if remote, isHosted := parseRemote(fields[1]); isHosted && (!exists || fields[0] == "origin") {
			found, exists = remote, true
		}
	}
	if !exists && listing != "" { // insteadOf may lead it to a mirror
		address, _ := c.Git(ctx, "config", "--get", "remote.origin.url")
		return parseRemote(strings.TrimSpace(address))
	}
	return found, exists
}

// RemoteIn is Remote for the repository that a folder is in. It lists no files, as Open does.
func RemoteIn(ctx context.Context, dir string) (found Remote, exists bool) {
	return (&Clone{Root: dir}).Remote(ctx)
}

// scpAddress is the short form of an address for SSH, such as git@github.com:acme/shop.git.
var scpAddress = regexp.MustCompile(`^([^/:]+):/?([^/].*)$`)

func parseRemote(address string) (Remote, bool) {
	parsed, err := url.Parse(scpAddress.ReplaceAllString(address, "ssh://$1/$2"))
	if err != nil || parsed.Host == "" {
		return Remote{}, false
	}
	host := parsed.Host
	if !strings.HasPrefix(parsed.Scheme, "http") {
		host = strings.TrimPrefix(parsed.Hostname(), "ssh.")
		// People with two accounts give GitHub an alias in their SSH configuration, such as "work" or "github.com-work".
		if !strings.Contains(host, ".") || strings.HasPrefix(host, "github.com-") {
			host = "github.com"
		}
	}
	owner, name, _ := strings.Cut(strings.Trim(parsed.Path, "/"), "/")
	repository, err := source.NameRepository(owner, name)
	return Remote{strings.TrimPrefix(host, "www."), repository}, err == nil
}
