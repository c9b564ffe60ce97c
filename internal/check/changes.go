package check

import (
	"cmp"
	"context"

	"github.com/groundplan/groundplan/internal/base/limit"
	"github.com/groundplan/groundplan/internal/check/change"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/evidence"
	"github.com/groundplan/groundplan/internal/check/omission"
	"github.com/groundplan/groundplan/internal/check/resolve"
	"github.com/groundplan/groundplan/internal/check/uses"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/repo/symbol"
)

// places returns the paths that the rules took for the repository's, and the new ones that have a placeholder.
func (r Result) places() (places []change.Place) {
	for i, s := range r.Subjects {
		cited, isCited := r.citationOf(i)
		place := change.Place{Mention: s.Mention, Meant: cited.Path, IsFolder: cited.Folder, IsPattern: cited.Glob, IsAmbiguous: len(s.Alike) > 0 || s.Meant.IsOpen}
		switch {
		case s.Commit != "" || s.Meant.Standing == resolve.Untried || r.Paths.IsOwn(s.Meant.Path):
			continue
		case isCited:
			place.Exists, place.Cited, place.Name = s.Meant.Standing == resolve.Present, cited.Lines(), cited.Symbol
			if cited.State.IsWrong() {
				place.Cited, place.Name = source.LineRange{}, ""
			}
		case s.Intent == claim.New && change.PatternOf(s.Meant.Path) != "" && claim.IsFileName(s.Meant.Path) && r.Paths.IsRooted(s.Meant.Path):
			place.Meant = s.Meant.Path
		default:
			continue
		}
		place.IsIgnored, place.IsRooted = !place.Exists && r.Paths.IsIgnored(place.Meant), r.Paths.IsRooted(place.Meant)
		place.IsInSubmodule = s.Submodule != "" && !s.IsSubmoduleGuessed
		place.IsMade = s.Meant.Standing == resolve.Planned
		places = append(places, place)
	}
	return places
}

// commitAsRead lets packages change and uses read the commit within the bounds of one check, and for as long as that lasts.
type commitAsRead struct {
	ctx       context.Context
	reader    *evidence.Reader
	paths     *resolve.Resolver
	meter     *limit.Meter
	sightings map[string]symbol.Sighting
}

func (c *commitAsRead) Tree() source.Tree { return c.reader.Commit.Tree() }

func (c *commitAsRead) Holders(words []string) (holders map[string][]string) {
	if c.reader.Err == nil {
		holders, c.reader.Err = c.reader.Commit.Holders(c.ctx, words)
	}
	return holders
}

func (c *commitAsRead) Skim(files []source.Entry, room int) (texts map[string][]byte) {
	if c.reader.Err == nil && c.meter.Proceed(c.ctx) {
		texts, c.reader.Err = c.reader.Commit.Skim(c.ctx, files, room)
	}
	return texts
}

func (c *commitAsRead) Pace() { c.meter.Proceed(c.ctx) }

func (c *commitAsRead) Load(paths []string) { c.reader.Load(c.ctx, paths...) }

func (c *commitAsRead) Text(path string) []byte { return []byte(c.reader.Text(c.ctx, path)) }

func (c *commitAsRead) Find(drawn string) (path string, exists bool) { return c.paths.Drawn(drawn) }

func (c *commitAsRead) Sighting(word string) symbol.Sighting { return c.sightings[word] }

// Dependents returns the code of the commit that some changes would break, which were planned for this commit or for an earlier one.
func (c Checker) Dependents(ctx context.Context, changes []change.Planned) (omission.Dependents, error) {
	reader := &evidence.Reader{Commit: c.Commit}
	found := omission.DependentsOf(changes, c.Commit.Tree(), uses.NewFinder(&commitAsRead{ctx: ctx, reader: reader, meter: c.Share.Meter()}))
	return found, cmp.Or(reader.Err, ctx.Err())
}
