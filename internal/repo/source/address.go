package source

import (
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/groundplan/groundplan/internal/base/fault"
)

// Address is a repository as a person gave it: OWNER/NAME, a clone address, or the address of any of its pages.
// ParseRepository takes the name from it. These methods hold the rest, so that none of it is silently dropped.
type Address string

// RequireHost refuses a web address on another host than GitHub's, where the same name is another repository.
func (a Address) RequireHost(host string) error {
	parsed, err := url.Parse(strings.ToLower(TrimPadding(string(a))))
	if err == nil && strings.HasPrefix(parsed.Scheme, "http") && strings.TrimPrefix(parsed.Host, "www.") != strings.ToLower(host) {
		return fault.Invalid("repository", "That address is on %s, and this service reads from %s.", Printable(parsed.Host, 100), host)
	}
	return nil
}

// Revision is what an address names in its repository. At most one field is set, and none if it names no revision.
type Revision struct {
	Pull int
	// RefAndPath is a branch, a tag or a commit, and then perhaps a path in it. Only GitHub can tell where the one ends.
	RefAndPath string
	// Other says in words what it is, if no plan can start from it.
	Other string
}

// Revision returns the one that the address names.
func (a Address) Revision() Revision {
	page, ref := a.page()
	kind, rest, _ := strings.Cut(page, "/")
	first, afterFirst, _ := strings.Cut(rest, "/")
	number, err := strconv.Atoi(first)
	switch {
	case rest == "":
	case kind == "pull" && err == nil && number > 0:
		return Revision{Pull: number}
	case kind == "pull" && first == "new": // which Git prints after the first push of a branch
		ref = afterFirst
	case kind == "pull":
		return Revision{Other: "no pull request by its number"}
	case kind == "commit":
		return Revision{Other: "a commit"}
	case kind == "compare":
		return Revision{Other: "a comparison of two revisions"}
	case kind == "releases" && (first == "latest" || first == "tag" || first == "download"):
		return Revision{Other: "a tag"}
	case kind == "archive":
		ref = strings.TrimSuffix(strings.TrimSuffix(rest, ".zip"), ".tar.gz")
	case slices.Contains([]string{"tree", "blob", "blame", "raw", "edit", "commits", "find", "zipball", "tarball"}, kind):
		ref = rest
	}
	if strings.HasPrefix(ref, "refs/tags/") {
		return Revision{Other: "a tag"}
	}
	return Revision{RefAndPath: strings.TrimPrefix(ref, "refs/heads/")}
}

// anchorOrIssue matches what follows # without being a ref.
var anchorOrIssue = regexp.MustCompile(`^(?:\d*|readme)$`)

// page returns the path below the repository, and any ref that is given beside it: as ?ref=NAME, or as #NAME in the way of
// package managers.
func (a Address) page() (path, ref string) {
	text := TrimPadding(string(a))
	match := repositoryAddress.FindStringSubmatchIndex(text)
	if match == nil {
		return "", ""
	}
	ownerStart, nameEnd := match[2], match[5]
	below, fragment, _ := strings.Cut(text[nameEnd:], "#")
	path, query, _ := strings.Cut(below, "?")
	if unescaped, err := url.PathUnescape(path); err == nil {
		path = unescaped
	}
	parameters, _ := url.ParseQuery(query) // what is malformed in it names nothing
	ref = parameters.Get("ref")
	// On a page, a fragment is a place in the README.
	isPage := ownerStart > 0 && !strings.HasSuffix(strings.ToLower(text[:nameEnd]), ".git")
	if !isPage && !anchorOrIssue.MatchString(fragment) {
		ref = fragment
	}
	return strings.Trim(path, "/"), ref
}
