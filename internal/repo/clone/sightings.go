package clone

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"runtime"
	"slices"
	"sync"

	"github.com/groundplan/groundplan/internal/repo/filekind"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/repo/symbol"
	"github.com/groundplan/groundplan/internal/repo/syntax"
)

const (
	// A word is looked at if it starts or ends as a sought one does, in this many letters of any case.
	endLetters = 3
	nearShown  = 3
	// maxNearCandidates bounds the words that one worker keeps.
	maxNearCandidates = 200_000
)

// sweep is one pass over every file for some words. There is no index, so its cost is that of reading them.
type sweep struct {
	wanted map[string]int // how many files
	// starts and ends have a bit for each length of word that is of interest with those letters.
	starts, ends [1 << 15]uint32
	// wantsShort is set if a sought word has fewer letters than those.
	wantsShort bool

	mu              sync.Mutex
	definers, users map[string][]string
	unseen          int // words that are wanted in more files yet
}

func letters(b []byte) int { return int(b[0]&31)<<10 | int(b[1]&31)<<5 | int(b[2]&31) }

// Sightings says which files have each word, and which words are near those that none has. It returns nil if the files that a
// partial clone lacks could change the answer.
func (c *Clone) Sightings(ctx context.Context, all []symbol.Sought) (map[string]symbol.Sighting, error) {
	s := &sweep{wanted: map[string]int{}, definers: map[string][]string{}, users: map[string][]string{}}
	for _, sought := range all {
		s.want(sought)
	}
	s.unseen = len(s.wanted)
	candidates := make([]map[string]string, runtime.GOMAXPROCS(0))
	for worker := range candidates {
		candidates[worker] = map[string]string{}
	}
	err := c.sweepAll(ctx, c.searched(), func(worker int, entry source.Entry, text []byte) bool {
		return s.read(entry.Path, text, candidates[worker])
	})
	if err != nil {
		return nil, err
	}
	if s.unseen > 0 && c.UnfetchedFiles() > 0 {
		return nil, nil
	}
	sightings := s.sightings(candidates)
	return sightings, c.dropHiddenWords(ctx, sightings, candidates)
}

// dropHiddenWords takes the credentials out of the near words. The sweep reads files as they are, since redacting all of them is slow,
// so each near word is looked for again in the redacted text of a file that it came from.
func (c *Clone) dropHiddenWords(ctx context.Context, sightings map[string]symbol.Sighting, candidates []map[string]string) error {
	origins, files := map[string]string{}, map[string]source.Entry{}
	for _, sighting := range sightings {
		for _, word := range sighting.Near {
			for _, ofWorker := range candidates {
				origins[word] = cmp.Or(origins[word], ofWorker[word])
			}
			files[origins[word]], _ = c.tree.Find(origins[word])
		}
	}
	shown, err := c.Texts(ctx, slices.Collect(maps.Values(files)))
	for word, sighting := range sightings {
		sighting.Near = slices.DeleteFunc(sighting.Near, func(near string) bool { return !bytes.Contains(shown[origins[near]], []byte(near)) })
		sightings[word] = sighting
	}
	return err
}

func (s *sweep) want(sought symbol.Sought) {
	const shorterBy, longerBy = 4, 6
	s.wanted[sought.Word] = max(s.wanted[sought.Word], sought.Files)
	word := []byte(sought.Word)
	s.wantsShort = s.wantsShort || len(word) < endLetters
	for length := max(endLetters, len(word)-shorterBy); length <= len(word)+longerBy && len(word) >= endLetters; length++ {
		s.starts[letters(word)] |= 1 << min(length, 31)
		s.ends[letters(word[len(word)-endLetters:])] |= 1 << min(length, 31)
	}
}

// searched returns the files to read, a project's own code first.
func (c *Clone) searched() []source.Entry {
	var byKind [filekind.Derived + 1][]source.Entry
	for _, entry := range c.tree {
		if entry.Type == source.TypeFile && !c.Unsearched[entry.Path] && !source.IsSecret(entry.Path) {
			kind := filekind.OfPath(entry.Path)
			byKind[kind] = append(byKind[kind], entry)
		}
	}
	return slices.Concat(byKind[:]...)
}

// read goes through a file's words, and reports whether any is still wanted. candidates has the words that may be near a sought
// one, each with the first file that has it.
func (s *sweep) read(path string, text []byte, candidates map[string]string) bool {
	if isBinary(text) {
		return true
	}
	for start, end := range words(text) {
		word := text[start:end]
		if !s.isOfInterest(word) {
			continue
		}
		if most := s.wanted[string(word)]; most > 0 {
			s.note(string(word), path, most > 1 && syntax.SeemsToDefine(text, start, end))
		}
		if len(word) >= endLetters && len(candidates) < maxNearCandidates && candidates[string(word)] == "" {
			candidates[string(word)] = path
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.unseen > 0
}

// isOfInterest rules out nearly every word that is neither sought nor near one that is.
func (s *sweep) isOfInterest(word []byte) bool {
	if len(word) < endLetters {
		return s.wantsShort
	}
	return (s.starts[letters(word)]|s.ends[letters(word[len(word)-endLetters:])])>>min(len(word), 31)&1 != 0
}

func (s *sweep) note(word, path string, defines bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	list := s.users
	if defines {
		list = s.definers
	}
	if most := s.wanted[word]; len(list[word]) < most && !slices.Contains(list[word], path) {
		if list[word] = append(list[word], path); most == 1 {
			s.unseen--
		}
	}
}

func (s *sweep) sightings(candidates []map[string]string) map[string]symbol.Sighting {
	byEnds := map[int][]byte{}
	for _, ofWorker := range candidates {
		for word := range ofWorker {
			for _, key := range []int{letters([]byte(word)), -letters([]byte(word[len(word)-endLetters:]))} {
				byEnds[key] = append(append(byEnds[key], word...), ' ')
			}
		}
	}
	sightings := map[string]symbol.Sighting{}
	for _, word := range slices.Sorted(maps.Keys(s.wanted)) {
		byKind := func(a, b string) int {
			return cmp.Or(cmp.Compare(filekind.OfPath(a), filekind.OfPath(b)), cmp.Compare(a, b))
		}
		slices.SortFunc(s.definers[word], byKind)
		slices.SortFunc(s.users[word], byKind)
		sighting := symbol.Sighting{Files: symbol.DefinersFirst(s.definers[word], s.users[word], s.wanted[word])}
		if len(sighting.Files) == 0 && len(word) >= endLetters {
			near := symbol.NewNearest(word)
			near.Consider(byEnds[letters([]byte(word))])
			near.Consider(byEnds[-letters([]byte(word[len(word)-endLetters:]))])
			sighting.Near = near.Words(nearShown)
		}
		sightings[word] = sighting
	}
	return sightings
}
