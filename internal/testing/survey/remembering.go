package survey

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/groundplan/groundplan/internal/repo/clone"
	"github.com/groundplan/groundplan/internal/repo/past"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/repo/symbol"
)

// remembering reads each file and seeks each word once, however many errors are planted in a plan.
type remembering struct {
	*clone.Clone
	texts     map[string][]byte
	commits   map[string]bool
	sightings map[string]symbol.Sighting // by keyOf
	holders   map[string][]string
	past      past.Log
	cacheFile string
	// While isCollecting, the words that are not known yet only gather in wanted, so that one search finds them all.
	isCollecting bool
	wanted       []symbol.Sought
	// While isPlanting, no uses are looked for. Planted errors are all of citations.
	isPlanting bool
}

// searches is what a file of the cache has.
type searches struct {
	Sightings *map[string]symbol.Sighting
	Holders   *map[string][]string
	Past      *past.Log
}

func keyOf(s symbol.Sought) string { return fmt.Sprint(s.Word, " ", s.Files) }

func remember(commit *clone.Clone, cache string) *remembering {
	r := &remembering{Clone: commit, texts: map[string][]byte{}, commits: map[string]bool{}, sightings: map[string]symbol.Sighting{}, holders: map[string][]string{}}
	if cache != "" {
		r.cacheFile = filepath.Join(cache, string(commit.Commit)+".json")
		kept, _ := os.ReadFile(r.cacheFile) // what is not there is sought again
		_ = json.Unmarshal(kept, &searches{&r.sightings, &r.holders, &r.past})
	}
	return r
}

func (r *remembering) save() error {
	kept, err := json.Marshal(searches{&r.sightings, &r.holders, &r.past})
	if r.cacheFile == "" || err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(r.cacheFile), 0o750); err != nil {
		return err
	}
	return os.WriteFile(r.cacheFile, kept, 0o600)
}

func (r *remembering) Texts(ctx context.Context, files []source.Entry) (map[string][]byte, error) {
	files = slices.DeleteFunc(slices.Clone(files), func(e source.Entry) bool { return r.texts[e.Path] != nil })
	texts, err := r.Clone.Texts(ctx, files)
	maps.Copy(r.texts, texts)
	return r.texts, err
}

func (r *remembering) HasCommit(ctx context.Context, id string) (exists bool, err error) {
	if _, isKnown := r.commits[id]; !isKnown {
		r.commits[id], err = r.Clone.HasCommit(ctx, id)
	}
	return r.commits[id], err
}

func (r *remembering) Sightings(ctx context.Context, words []symbol.Sought) (map[string]symbol.Sighting, error) {
	for _, word := range words {
		if _, isKnown := r.sightings[keyOf(word)]; !isKnown {
			r.wanted = append(r.wanted, word)
		}
	}
	if len(r.wanted) > 0 && !r.isCollecting {
		found, err := r.Clone.Sightings(ctx, r.wanted)
		if err != nil {
			return nil, err
		}
		for _, word := range r.wanted {
			r.sightings[keyOf(word)] = found[word.Word]
		}
		r.wanted = nil
	}
	sightings := map[string]symbol.Sighting{}
	for _, word := range slices.Backward(words) { // of two that ask for one word, the earlier wants more files
		sightings[word.Word] = r.sightings[keyOf(word)]
	}
	return sightings, nil
}

func (r *remembering) Holders(ctx context.Context, words []string) (map[string][]string, error) {
	wanted := slices.DeleteFunc(slices.Clone(words), func(word string) bool {
		_, isKnown := r.holders[word]
		return isKnown
	})
	if len(wanted) == 0 || r.isPlanting {
		return r.holders, nil
	}
	found, err := r.Clone.Holders(ctx, wanted)
	for _, word := range wanted {
		r.holders[word] = found[word]
	}
	return r.holders, err
}

func (r *remembering) Skim(ctx context.Context, files []source.Entry, room int) (map[string][]byte, error) {
	if r.isPlanting {
		return map[string][]byte{}, nil
	}
	return r.Clone.Skim(ctx, files, room)
}

func (r *remembering) Past(ctx context.Context) past.Log {
	if r.past == nil {
		r.past = r.Clone.Past(ctx)
	}
	return r.past
}
