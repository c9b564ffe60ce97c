package source

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/groundplan/groundplan/internal/base/fault"
)

var nameForm = regexp.MustCompile(`^[A-Za-z0-9._-]{1,100}$`)

// NameRepository checks an owner and a name as a person typed them. Spaces around them, an @ before
// the owner and .git after the name are dropped; GitHub ignores case.
func NameRepository(owner, name string) (Repository, error) {
	owner = strings.TrimPrefix(TrimPadding(owner), "@")
	name = strings.TrimRight(TrimPadding(name), "/")
	if strings.HasSuffix(strings.ToLower(name), ".git") {
		name = name[:len(name)-len(".git")]
	}
	switch {
	case !validName(owner):
		return Repository{}, fault.Invalid("repository.owner",
			`The owner must be a GitHub user or organisation, such as "acme": up to 100 letters, digits, hyphens and underscores.`)
	case !validName(name):
		return Repository{}, fault.Invalid("repository.name",
			`The name must be the repository's alone, such as "shop": up to 100 letters, digits, dots, hyphens and underscores.`)
	}
	return Repository{Owner: owner, Name: name}, nil
}

var repositoryAddress = regexp.MustCompile(`^(?:[a-z+]+://[^/]+/|[^/@]+@[^/:]+:|[^/]+\.[a-z]+/)?([^/]+)/([^/?#]+)(?:[/?#].*)?$`)

// ParseRepository reads OWNER/NAME, or a web or clone address of a repository.
func ParseRepository(text string) (Repository, error) {
	match := repositoryAddress.FindStringSubmatch(TrimPadding(text))
	if match == nil {
		return Repository{}, fault.Invalid("repository", "Give the repository as OWNER/NAME, or by its address on GitHub.")
	}
	return NameRepository(match[1], match[2])
}

func validName(name string) bool { return nameForm.MatchString(name) && name != "." && name != ".." }

// TrimPadding drops spaces and the invisible characters that come along with pasted text.
func TrimPadding(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) })
}
