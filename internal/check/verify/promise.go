package verify

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/groundplan/groundplan/internal/check/change"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/repo/filekind"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/repo/symbol"
)

// promise is a plan, arranged for looking things up.
type promise struct {
	Plan
	// ofStep has the indexes of the changes of each position, from 0 for those outside the steps. ofPath has those of each path.
	ofStep [][]int
	ofPath map[string][]int
	// names are those that the plan defines or renames to, and altered those that it removes, renames or gives another signature.
	names, altered map[string]bool
	wordings       map[passageKey]*wording
	// allowsAlias reports whether the plan speaks of keeping an old name for a while.
	allowsAlias func() bool
}

// alias has the words that programmers use for that in any language.
var alias = regexp.MustCompile(`(?i)\balias|\bdeprecat`)

func newPromise(plan Plan) *promise {
	p := &promise{
		Plan: plan, ofStep: make([][]int, len(plan.Steps)+1), ofPath: map[string][]int{},
		names: map[string]bool{}, altered: map[string]bool{}, wordings: map[passageKey]*wording{},
	}
	p.allowsAlias = sync.OnceValue(func() bool { return slices.ContainsFunc(plan.Texts, alias.MatchString) })
	p.Changes = slices.Clone(plan.Changes)
	for i, c := range p.Changes {
		if c.Position > len(plan.Steps) {
			p.Changes[i].Position, c.Position = 0, 0
		}
		p.ofStep[c.Position], p.ofPath[c.Path] = append(p.ofStep[c.Position], i), append(p.ofPath[c.Path], i)
		switch c.Kind {
		case change.Move:
			p.ofPath[c.To] = append(p.ofPath[c.To], i)
		case change.Define:
			p.names[wordOf(c)] = true
		case change.Rename:
			p.names[c.To], p.altered[wordOf(c)] = true, true
		case change.Remove, change.Signature:
			p.altered[wordOf(c)] = true
		default:
		}
	}
	return p
}

// fileNames returns the words of the plan that may be the names of files.
func (p *promise) fileNames() map[string]bool {
	names := map[string]bool{}
	for _, text := range p.Texts {
		for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r >= utf8.RuneSelf || !symbol.IsWordRune(r) && r != '.' && r != '-' }) {
			names[strings.TrimRight(word, ".")] = true
		}
	}
	return names
}

// stepOf returns the step of a change, which is the zero step outside them all.
func (p *promise) stepOf(c change.Planned) Step {
	if c.Position == 0 {
		return Step{}
	}
	return p.Steps[c.Position-1]
}

// isShared reports whether several steps change a change's file.
func (p *promise) isShared(c change.Planned) bool {
	return slices.ContainsFunc(p.ofPath[c.Path], func(i int) bool { return p.Changes[i].IsOfFile() && p.Changes[i].Position != c.Position })
}

// wordOf returns the part of a change's name that is looked for in a text.
func wordOf(c change.Planned) string {
	return strings.Trim(c.Symbol[strings.LastIndexByte(c.Symbol, '.')+1:], "#$?!=")
}

// qualifiersOf returns what stands before a change's name if that ends in a type, and otherwise nil.
func qualifiersOf(c change.Planned) []string {
	parts := strings.Split(c.Symbol, ".")
	if owner := parts[max(0, len(parts)-2)]; len(parts) > 1 && unicode.IsUpper(rune(owner[0])) {
		return parts[:len(parts)-1]
	}
	return nil
}

// class is how much it matters that a file's change is absent.
type class uint8

const (
	product class = iota
	test
	document
	derived
)

var (
	testPath     = regexp.MustCompile(`(?:^|/)(?:[\w.-]*[._-])?(?i:tests?|specs?|e2e|testdata|fixtures|__tests__|__mocks__)/|[a-z]Tests?(?:/|\.\w+$)|(?:^|/)(?:conftest|tests?)\.\w+$`)
	documentName = regexp.MustCompile(`(?i)^(?:readme|changelog|changes|license|notice|authors|\.env\.\w+)$|\.(?:example|sample)\b`)
)

func classOf(file string) class {
	switch kind := filekind.OfPath(file); {
	case kind == filekind.Derived:
		return derived
	case isDocument(file) || kind == filekind.Example || documentName.MatchString(source.Base(file)):
		return document
	case kind == filekind.Test || testPath.MatchString(file):
		return test
	case kind == filekind.Prose && filekind.OfPath(path.Join(path.Dir(file), "a.go")) == filekind.Example:
		return document
	}
	return product
}

func isDocument(file string) bool {
	extension := claim.Extension(file)
	return slices.Contains([]string{"md", "mdx", "markdown", "rst", "adoc"}, extension) ||
		extension == "txt" && !claim.IsWellKnown(source.Base(file)) && !strings.Contains(file, "requirements")
}

func classOfChange(c change.Planned) class {
	if c.IsFolder {
		return classOf(c.Path + "/a.go")
	} else if c.Path == "" {
		return product
	}
	return classOf(c.Path)
}

// folderOfPattern returns the folder in which a glob or a path with a placeholder starts, and any other path as it is.
func folderOfPattern(file string) string {
	if pattern := change.PatternOf(file); pattern != "" {
		file = pattern
	}
	if before, _, isPattern := strings.Cut(file, "*"); isPattern {
		return source.Parent(before)
	}
	return file
}
