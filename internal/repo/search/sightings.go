package search

import (
	"context"
	"slices"
	"time"

	"github.com/groundplan/groundplan/internal/repo/filekind"
	"github.com/groundplan/groundplan/internal/repo/symbol"
	"github.com/groundplan/groundplan/internal/repo/syntax"
)

// Sightings says which files have each word. For those that none has, it spends up to a second on finding near ones.
func (r Reader) Sightings(ctx context.Context, words []symbol.Sought) (map[string]symbol.Sighting, error) {
	const nearShown = 3
	in, sightings, nearTime := r.Snapshot, map[string]symbol.Sighting{}, time.Second
	for _, sought := range words {
		if _, done := sightings[sought.Word]; done {
			continue
		}
		var (
			sighting        symbol.Sighting
			definers, users []string
		)
		looking, enough := context.WithCancel(ctx)
		_, err := r.holders(looking, sought.Word, Scope{}, func(file int, text []byte, start int) bool {
			path, end := in.Path(file), start+len(sought.Word)
			if sought.Files > 1 && len(definers) < sought.Files && syntax.SeemsToDefine(text, start, end) {
				definers = append(definers, path)
				return true
			}
			if len(users) < sought.Files && (len(users) == 0 || users[len(users)-1] != path) {
				users = append(users, path)
			}
			if sought.Files == 1 {
				enough()
			}
			return sought.Files == 1
		})
		enough()
		if err != nil && (ctx.Err() != nil || len(users) == 0) {
			return nil, err
		}
		if sighting.Files = symbol.DefinersFirst(definers, users, sought.Files); len(users)+len(definers) == 0 && nearTime > 0 {
			began := time.Now()
			near := r.NearWords(ctx, sought.Word, Scope{})
			sighting.Near, nearTime = near[:min(len(near), nearShown)], nearTime-time.Since(began)
		}
		sightings[sought.Word] = sighting
	}
	return sightings, nil
}

// Holders returns all the files that have each of some words, in the order of their paths. What is generated or copied in is left out.
func (r Reader) Holders(ctx context.Context, words []string) (map[string][]string, error) {
	in, holders := r.Snapshot, map[string][]string{}
	for _, word := range words {
		files, err := r.holders(ctx, word, Scope{}, func(file int, _ []byte, _ int) bool { return in.Files[file].Kind != filekind.Derived })
		if err != nil {
			return nil, err
		}
		slices.Sort(files)
		for _, file := range files {
			holders[word] = append(holders[word], in.Path(file))
		}
	}
	return holders, nil
}
