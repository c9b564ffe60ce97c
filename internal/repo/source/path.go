package source

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// MaxPathChars bounds a path argument.
const MaxPathChars = 1000

// LiteralPath checks a path as Git stores it and drops its outer slashes. "" is the root.
func LiteralPath(raw string) (string, error) {
	if utf8.RuneCountInString(raw) > MaxPathChars {
		return "", BadArgument("path", "The path is longer than %d characters.", MaxPathChars)
	}
	if !utf8.ValidString(raw) || strings.ContainsFunc(raw, unicode.IsControl) {
		return "", BadArgument("path", "The path contains a control character or is not UTF-8.")
	}
	path := strings.Trim(strings.TrimPrefix(raw, "./"), "/")
	if path == "" || raw == "." {
		return "", nil
	}
	for segment := range strings.SplitSeq(path, "/") {
		if segment == "" || segment == "." || segment == ".." {
			return "", BadArgument("path",
				`The path has an empty, "." or ".." segment. Give it from the repository's root, such as src/main.go, or "" for the root.`)
		}
	}
	return path, nil
}

// PlainPath is LiteralPath for a path that another server will put in a URL, where some characters
// could make it name a different file or revision.
func PlainPath(raw string) (string, error) {
	path, err := LiteralPath(raw)
	switch {
	case err != nil:
		return "", err
	case strings.Contains(path, `\`):
		return "", BadArgument("path", "The path contains a backslash. Separate folders with /.")
	case strings.ContainsAny(path, "?#%"):
		return "", BadArgument("path", "The path contains ?, # or %%.").Because(URLCharacters)
	}
	return path, nil
}

// Parent returns the folder that holds path, "" for the root.
func Parent(path string) string { return path[:max(0, strings.LastIndexByte(path, '/'))] }

// Base returns the last segment of path.
func Base(path string) string { return path[strings.LastIndexByte(path, '/')+1:] }

// Printable makes untrusted text fit for a message or a record: valid UTF-8, without control
// characters, and cut to limit characters.
func Printable(text string, limit int) string {
	runes := []rune(text[:min(len(text), limit*utf8.UTFMax)])
	runes = runes[:min(len(runes), limit)]
	for i, r := range runes {
		if unicode.IsControl(r) {
			runes[i] = utf8.RuneError
		}
	}
	return string(runes)
}
