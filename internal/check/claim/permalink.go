package claim

import (
	"slices"
	"strings"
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
			if depth--; depth < 0 {
				return i
			}
		case ' ', '\t', '\r', '\n', '\u00a0', '<', '>', '"', '`', '|', '—', '”', '。', '，':
			return i
		}
	}
	return len(text)
}

// address reads an address that stands at an offset as a link to a path of the site's commit, or of its default branch.
func (r *reader) address(address string, at int) (found atom, ok bool) {
	scheme, rest, _ := strings.Cut(address, "://")
	parts := strings.SplitN(rest, "/", 6)
	if scheme != "https" && scheme != "http" || len(parts) < 6 {
		return found, false
	}
	host, repository, view, commit := parts[0], parts[1]+"/"+parts[2], parts[3], parts[4]
	isPinned := len(commit) >= shortestCommit && hasPrefixFold(string(r.site.Pin.Commit), commit)
	if !strings.EqualFold(host, r.site.Host) || !strings.EqualFold(repository, r.site.Pin.Repository.String()) ||
		view != "blob" && view != "tree" || !isPinned && !slices.Contains([]string{"main", "master", "HEAD"}, commit) {
		return found, false
	}
	pathAt := at + len(address) - len(parts[5])
	file, fragment, _ := strings.Cut(parts[5], "#")
	escaped, _, _ := strings.Cut(file, "?")
	found = atom{kind: pathAtom, place: Span{at, at + len(address)}, form: LinkTarget, inLink: true}
	found.paths, found.pathAt = []string{""}, Span{pathAt, pathAt + len(strings.TrimRight(escaped, "/"))}
	if isPinned {
		found.form = Permalink
	}
	if strings.HasPrefix(fragment, "L") && continuation.MatchString(fragment) { // any other fragment is a heading
		found.ranges = readRanges(fragment, pathAt+len(file)+1)
	}
	if !found.setEscaped(0, escaped) || len(found.ranges)*len(escaped) > maxListedBytes {
		return atom{}, false
	}
	return found, true
}

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}
