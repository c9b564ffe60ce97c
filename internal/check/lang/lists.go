package lang

import (
	"embed"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
)

//go:embed words/*.txt
var files embed.FS

// The files that are not of one language among others.
const (
	english  = "en"
	signs    = "signs"
	unlisted = "unlisted"
)

// language is one file of the folder words.
type language struct {
	code string
	// lists are those whose name is no class, such as "heading-steps".
	lists map[string][]string
}

// entry is a word, a phrase or a sign of one language.
type entry struct {
	text     string
	class    Class
	language int
	// isStem says that any ending may follow.
	isStem bool
}

// dictionary is all the files.
type dictionary struct {
	languages []language
	// entries are filed under their first two characters, the longest first.
	entries map[string][]entry
	// letters are those beyond ASCII that some language writes.
	letters string
}

var loaded = sync.OnceValue(func() *dictionary {
	d := &dictionary{entries: map[string][]entry{}}
	names, _ := fs.Glob(files, "words/*.txt") // the pattern is valid
	for _, name := range names {
		text, _ := files.ReadFile(name) // it is embedded
		d.read(strings.TrimSuffix(path.Base(name), ".txt"), string(text))
	}
	for _, entries := range d.entries {
		slices.SortStableFunc(entries, func(a, b entry) int { return len(b.text) - len(a.text) })
	}
	return d
})

func (d *dictionary) read(code, text string) {
	own := language{code, map[string][]string{}}
	for line := range strings.Lines(strings.ReplaceAll(text, "\n  ", " ")) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		names, list, _ := strings.Cut(line, ":")
		words := strings.Fields(list)
		for i, word := range words {
			words[i] = strings.ReplaceAll(word, "_", " ")
		}
		var class Class
		for name := range strings.FieldsSeq(names) {
			if class |= classNames[name]; classNames[name] == 0 {
				own.lists[name] = append(own.lists[name], words...)
			}
		}
		if class != 0 {
			d.add(words, class)
		}
	}
	d.languages, d.letters = append(d.languages, own), d.letters+strings.Join(own.lists["letters"], "")
}

// add gives a class to some words of the language that is being read.
func (d *dictionary) add(words []string, class Class) {
	for _, word := range words {
		text, isStem := strings.CutSuffix(word, "*")
		key, language := firstRunes(text, 2), len(d.languages)
		at := slices.IndexFunc(d.entries[key], func(e entry) bool { return e.language == language && e.text == text && e.isStem == isStem })
		if at >= 0 {
			d.entries[key][at].class |= class
		} else {
			d.entries[key] = append(d.entries[key], entry{text, class, language, isStem})
		}
	}
}

func firstRunes(text string, count int) string {
	for at := range text {
		if count == 0 {
			return text[:at]
		}
		count--
	}
	return text
}

// List returns a list that is no class, from all the languages together.
func List(name string) (words []string) {
	for _, l := range loaded().languages {
		words = append(words, l.lists[name]...)
	}
	return words
}
