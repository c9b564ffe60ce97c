package source

import (
	"net/url"
	"regexp"
	"strings"

	"github.com/groundplan/groundplan/internal/base/fault"
)

// Address is a repository as a person gave it: OWNER/NAME, a clone address, or the address of any of its pages.
// ParseRepository takes the name from it. These methods hold the rest, so that none of it is silently dropped.
type Address string

// RequireHost refuses a web address on another host than GitHub's, where the same name is another repository.
func (a Address) RequireHost(host string) error {
	parsed, err := url.Parse(strings.ToLower(trimPadding(string(a))))
	if err == nil && strings.HasPrefix(parsed.Scheme, "http") && strings.TrimPrefix(parsed.Host, "www.") != strings.ToLower(host) {
		return fault.Invalid("repository", "That address is on %s, and this service reads from %s.", Printable(parsed.Host, 100), host)
	}
	return nil
}

// RequireDefaultBranch refuses an address that names any revision but the repository's default branch.
func (a Address) RequireDefaultBranch(repository Repository, branch string) error {
	other := a.revisionOtherThan(branch)
	if other == "" {
		return nil
	}
	advice := ""
	if other == aPullRequest {
		advice = ", and name the pull request in the task, as #NUMBER"
	}
	return fault.Invalid("repository", "That address names %s, but a plan can start only at the default branch. To plan on %s, give %s alone%s.",
		other, Printable(branch, 100), repository, advice)
}

const aPullRequest = "a pull request"

// revisionOtherThan returns words for the revision that the address names, or "" if it names that branch or none.
func (a Address) revisionOtherThan(branch string) string {
	page, ref := a.page()
	kind, rest, _ := strings.Cut(page, "/")
	switch kind {
	case "pull", "commit", "compare":
		if rest == "" {
			return ""
		}
		return map[string]string{"pull": aPullRequest, "commit": "a commit", "compare": "a comparison of two revisions"}[kind]
	case "releases":
		if rest == "latest" || strings.HasPrefix(rest, "tag/") || strings.HasPrefix(rest, "download/") {
			return "a tag"
		}
	case "tree", "blob", "blame", "raw", "edit", "commits", "find", "zipball", "tarball":
		ref = rest
	case "archive":
		ref = strings.TrimSuffix(strings.TrimSuffix(rest, ".zip"), ".tar.gz")
	}
	// A path may follow the ref. Git cannot have both a branch and another below its name, so a prefix settles it.
	ref = strings.TrimPrefix(ref, "refs/heads/") + "/"
	if ref == "/" || strings.HasPrefix(ref, branch+"/") || strings.HasPrefix(ref, "HEAD/") {
		return ""
	}
	return "a branch, tag or commit other than " + Printable(branch, 100)
}

// anchorOrIssue matches what follows # without being a ref.
var anchorOrIssue = regexp.MustCompile(`^(?:\d*|readme)$`)

// page returns the path below the repository, and any ref that is given beside it: as ?ref=NAME, or as #NAME in the way of
// package managers.
func (a Address) page() (path, ref string) {
	text := trimPadding(string(a))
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
