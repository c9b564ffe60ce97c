package claim

import (
	"net/url"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check/doc"
	"github.com/groundplan/groundplan/internal/repo/source"
)

const shortestCommit = 7

// urlLength returns where the URL that begins text ends. Brackets belong to it only in pairs.
func urlLength(text string) int {
	depth := 0
	for i, r := range text {
		switch r {
		case '(', '[':
			depth++
		case ')', ']':
			depth--
		}
		if depth < 0 || strings.ContainsRune(" \t\r\n\u00a0<>\"`|—”。，、；）」", r) {
			return i
		}
	}
	return len(text)
}

// address reads an address that stands at an offset as a link to a path of the site's commit, or of its default branch.
func (r *reader) address(address string, at int) (found atom, isOurs bool) {
	scheme, rest, _ := strings.Cut(address, "://")
	parts := strings.SplitN(rest, "/", 6)
	if scheme != "https" && scheme != "http" || len(parts) < 6 {
		return found, false
	}
	host, repository, view, commit := parts[0], parts[1]+"/"+parts[2], parts[3], parts[4]
	isPinned := len(commit) >= shortestCommit && strings.HasPrefix(string(r.site.Pin.Commit), strings.ToLower(commit))
	if !strings.EqualFold(host, r.site.Host) || !strings.EqualFold(repository, r.site.Pin.Repository.String()) ||
		view != "blob" && view != "tree" || !isPinned && !slices.Contains([]string{"main", "master", "HEAD"}, commit) {
		return found, false
	}
	pathAt := at + len(address) - len(parts[5])
	file, fragment, _ := strings.Cut(parts[5], "#")
	escaped, _, _ := strings.Cut(file, "?")
	found = atom{kind: pathAtom, place: doc.Between(at, at+len(address)), form: LinkTarget, inLink: true}
	found.paths, found.pathAt = []string{unescaped(escaped)}, doc.Between(pathAt, pathAt+len(strings.TrimRight(escaped, "/")))
	found.FromRoot = true
	if isPinned {
		found.form = Permalink
	}
	if strings.HasPrefix(fragment, "L") && patterns().linesAlone.MatchString(fragment) { // any other fragment is a heading
		found.ranges = readLines(fragment, pathAt+len(file)+1).ranges
	}
	if found.paths[0] == "" || len(found.ranges)*len(escaped) > maxListedBytes {
		return atom{}, false
	}
	return found, true
}

// readTarget reads the target of a link as a path.
func readTarget(target string, at int) (reference, bool) {
	ref, isPath := readReference(target, at)
	for i, escaped := range ref.paths {
		escaped, _, _ = strings.Cut(escaped, "?")
		ref.paths[i] = unescaped(escaped)
	}
	isAddress := strings.HasPrefix(target, "#") || strings.HasPrefix(target, "mailto:") || strings.Contains(target, "//") && !ref.Absolute
	return ref, isPath && !isAddress && !slices.Contains(ref.paths, "")
}

// unescaped returns the path that part of an address stands for, or "" if it is no plain one.
func unescaped(escaped string) string {
	path, _ := url.PathUnescape(escaped)
	path, err := source.LiteralPath(path)
	if err != nil {
		return ""
	}
	return path
}
