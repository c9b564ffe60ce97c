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
	nearShown = 3
	// maxNearCandidates bounds the words that one worker keeps.
	maxNearCandidates = 200_000
)

// sweep is one pass over every file for some words. There is no index, so its cost is that of reading them.
type sweep struct {
	wanted map[string]int // how many files

	mu              sync.Mutex
	definers, users map[string][]string
	unseen          int // words that are wanted in more files yet
	seen            int // words that some file has
}

// sweeper is one worker's part in a sweep.
type sweeper struct {
	interest
	// seen is what the sweep's was when the interest was last narrowed, and files counts those that were read since.
	seen, files int
	// candidates has the words that may be near a sought one, each with the first file that has it.
	candidates map[string]string
}

// Sightings says which files have each word, and which words are near those that none has. It returns nil if the files that a
// partial clone lacks could change the answer.
func (c *Clone) Sightings(ctx context.Context, all []symbol.Sought) (map[string]symbol.Sighting, error) {
	s := &sweep{wanted: map[string]int{}, definers: map[string][]string{}, users: map[string][]string{}}
	for _, sought := range all {
		s.wanted[sought.Word] = max(s.wanted[sought.Word], sought.Files)
	}
	s.unseen = len(s.wanted)
	sweepers, candidates := make([]sweeper, runtime.GOMAXPROCS(0)), []map[string]string(nil)
	for i := range sweepers {
		sweepers[i].candidates = map[string]string{}
		candidates = append(candidates, sweepers[i].candidates)
		s.narrow(&sweepers[i])
	}
	err := c.sweepAll(ctx, c.searched(filekind.Derived), func(worker int, entry source.Entry, text []byte) bool {
		return s.read(entry.Path, text, &sweepers[worker])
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

// narrow leaves a worker with an interest only in what is still of use. Most words are soon seen, and those near them then no longer matter.
func (s *sweep) narrow(worker *sweeper) {
	worker.reset()
	worker.seen, worker.files = s.seen, 0
	for word, most := range s.wanted {
		if isSeen := s.isSeen(word); !isSeen || most > 1 {
			worker.add(word, !isSeen)
		}
	}
}

func (s *sweep) isSeen(word string) bool { return len(s.definers[word])+len(s.users[word]) > 0 }

// read goes through a file's words, and reports whether any is still wanted.
func (s *sweep) read(path string, text []byte, worker *sweeper) bool {
	const filesBetweenNarrowings = 50
	for start, end := range words(text, worker.shortest) {
		word := text[start:end]
		if !worker.has(word) {
			continue
		}
		if most := s.wanted[string(word)]; most > 0 {
			s.note(string(word), path, most > 1 && syntax.SeemsToDefine(text, start, end))
		}
		if len(word) >= endLetters && len(worker.candidates) < maxNearCandidates && worker.candidates[string(word)] == "" {
			worker.candidates[string(word)] = path
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if worker.files++; worker.files >= filesBetweenNarrowings && worker.seen < s.seen {
		s.narrow(worker)
	}
	return s.unseen > 0
}

func (s *sweep) note(word, path string, defines bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.isSeen(word) {
		s.seen++
	}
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
