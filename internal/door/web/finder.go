package web

import (
	"cmp"
	"net/http"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/plan/tool"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// Go to file: the files and folders that some typed text may mean, the best first.

const filesOffered = 30

type filesPart struct {
	found[tool.Files]
	Offers []offer
}

// offer is a file, with the lines that were typed, or a folder.
type offer struct {
	citation.Target
	IsFolder bool
}

// Lines follows the file's name.
func (o offer) Lines() string { return strings.TrimPrefix(o.String(), o.Path) }

// findFiles offers the paths that have the typed words in order, in any case.
func findFiles(v visit) (err error) {
	var part filesPart
	place := readPlace(v.text("q"))
	if len(place.words()) > 0 && v.Plans.Snapshots != nil {
		err = part.find(v, place)
	}
	if err != nil {
		return err
	}
	return renderPart(v, http.StatusOK, "source", "files", part)
}

// find asks for ever fewer files while the answer is cut, so that many near matches cannot crowd out the exact one.
func (part *filesPart) find(v visit, place typedPlace) (err error) {
	const longestExact = 200 // a glob has a limit of its own
	globs, files := []string{looseGlob(place.words())}, []string(nil)
	if len(place.Path) <= longestExact {
		globs = append(globs, "/**/"+exactGlob(place.Path), "/"+exactGlob(place.Path))
	}
	for i, glob := range globs {
		arguments := struct {
			Glob string `json:"glob"`
		}{glob}
		if part.found, _, err = look[tool.Files](v, "list_files", arguments, source.FullBudget); part.Result == nil {
			return err
		}
		for _, entry := range part.Result.Entries {
			files = append(files, entry.Path)
		}
		// The loose glob takes a space for a slash, and so misses a name that has one.
		if !part.Result.Truncated && (i > 0 || !strings.ContainsFunc(place.Path, unicode.IsSpace)) {
			break
		}
	}
	part.Offers = place.offers(files)
	return nil
}

// words are in lower case. Nothing is offered without one.
func (p typedPlace) words() []string {
	return strings.FieldsFunc(strings.ToLower(p.Path), func(r rune) bool { return r == '/' || unicode.IsSpace(r) })
}

// offers ranks some files, and the folders above them that are named like the place.
func (p typedPlace) offers(files []string) []offer {
	words, kinds := p.words(), map[string]bool{}
	for _, file := range files {
		kinds[file] = false
		for dir := source.Parent(file); dir != ""; dir = source.Parent(dir) {
			if p.fit(dir, words) <= nameHasWord && hasInOrder(strings.ToLower(dir), words) {
				kinds[dir] = true
			}
		}
	}
	type ranked struct {
		offer
		fit, kind int
	}
	var all []ranked
	for name, isFolder := range kinds {
		each := ranked{offer{citation.Target{Path: name}, isFolder}, p.fit(name, words), 0}
		if !isFolder && name != p.literal {
			each.StartLine, each.EndLine = p.StartLine, p.EndLine
		}
		if isFolder != p.isFolder {
			each.kind = 1
		}
		if each.kind == 1 && (p.isFolder || p.StartLine > 0) && each.fit > isLiteral { // only a file has lines, and only a folder a slash
			each.fit = isBelow
		}
		all = append(all, each)
	}
	slices.SortFunc(all, func(a, b ranked) int {
		return cmp.Or(a.fit-b.fit, a.kind-b.kind, len(a.Path)-len(b.Path), strings.Compare(a.Path, b.Path))
	})
	offers := make([]offer, min(len(all), filesOffered))
	for i := range offers {
		offers[i] = all[i].offer
	}
	return offers
}

// How well a path fits what was typed, the best first.
const (
	isLiteral = iota
	isExact
	isExactInAnyCase
	endsInIt
	nameIsWord // but for its extension
	nameStartsWithWord
	nameHasWord
	isBelow
)

func (p typedPlace) fit(candidate string, words []string) int {
	lower, last := strings.ToLower(candidate), words[len(words)-1]
	name := source.Base(lower)
	switch {
	case candidate == p.literal:
		return isLiteral
	case candidate == p.Path:
		return isExact
	case strings.EqualFold(candidate, p.Path):
		return isExactInAnyCase
	case strings.HasSuffix(lower, "/"+strings.ToLower(p.Path)):
		return endsInIt
	case name == last || strings.TrimSuffix(name, path.Ext(name)) == last:
		return nameIsWord
	case strings.HasPrefix(name, last):
		return nameStartsWithWord
	case strings.Contains(name, last):
		return nameHasWord
	}
	return isBelow
}

func hasInOrder(text string, words []string) (has bool) {
	for _, word := range words {
		if _, text, has = strings.Cut(text, word); !has {
			break
		}
	}
	return has
}

// looseGlob matches the paths that have the last few of some words in order, in any case.
func looseGlob(words []string) string {
	const mostChars, mostWords = 60, 3
	words = words[max(0, len(words)-mostWords):]
	var glob strings.Builder
	for _, word := range words {
		glob.WriteString("/**/*")
		letters := []rune(word)
		for _, r := range letters[:min(len(letters), mostChars/len(words))] {
			if upper := unicode.ToUpper(r); upper != r {
				glob.WriteString("[" + string(r) + string(upper) + "]")
			} else {
				glob.WriteString(exactGlob(string(r)))
			}
		}
		glob.WriteByte('*')
	}
	return glob.String()
}

// exactGlob matches a text, with any character where that has one of a glob's own.
func exactGlob(text string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(`*?[]{},!`, r) {
			return '?'
		}
		return r
	}, text)
}
