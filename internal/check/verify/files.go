package verify

import (
	"bytes"
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/groundplan/groundplan/internal/base/linediff"
	"github.com/groundplan/groundplan/internal/check/change"
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/code"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// maxMatches bounds how often a path is held against a pattern.
const maxMatches = 2_000_000

// findFiles looks for each path's change where the plan says that it is.
func (e *examination) findFiles(ctx context.Context) {
	meant := map[string][]*diff{}
	e.meant = meant
	for _, c := range e.Changes {
		if d := e.diffAt(c.Path); d != nil {
			d.isClaimed, meant[c.Path] = true, []*diff{d}
		}
	}
	byName := map[string][]*diff{}
	for _, d := range e.diffs {
		name := withoutNumbers(source.Base(d.New.Path))
		byName[name] = append(byName[name], d)
	}
	var wanted []*diff
	e.each(ctx, true, func(c change.Planned, r *result) {
		_, isKnown := meant[c.Path]
		pattern := change.PatternOf(c.Path)
		isPattern := c.IsPattern || pattern != "" && !c.Exists
		switch {
		case isKnown:
		case c.IsFolder:
			meant[c.Path] = e.below(c.Path)
		case isPattern && e.matches >= maxMatches:
			r.isCutShort = true
		case isPattern:
			meant[c.Path] = e.matching(cmp.Or(pattern, c.Path))
		case !c.Exists:
			meant[c.Path] = underLongerPath(cmp.Or(c.Written, c.Path), byName[withoutNumbers(source.Base(c.Path))])
		}
		wanted = append(wanted, meant[c.Path][:min(len(meant[c.Path]), mostOfFolder)]...)
	})
	e.read(ctx, wanted...)
	e.each(ctx, true, func(c change.Planned, r *result) {
		for _, d := range meant[c.Path] {
			d.isClaimed = d.isClaimed || c.Kind == change.Delete || !removesTest(d.Change)
		}
		switch {
		case r.isCutShort:
		case c.Kind == change.Delete:
			*r = e.findDeletion(ctx, c, meant[c.Path])
		case c.Kind == change.Move:
			*r = e.findMove(ctx, c, meant[c.Path])
		default:
			*r = e.findWriting(ctx, c, meant[c.Path])
		}
	})
}

// mostOfFolder is how many files of a folder or a pattern are read at once.
const mostOfFolder = 20

func (e *examination) below(folder string) (diffs []*diff) {
	first, _ := slices.BinarySearchFunc(e.diffs, folder+"/", func(d *diff, start string) int { return strings.Compare(d.Path(), start) })
	for _, d := range e.diffs[first:] {
		if !strings.HasPrefix(d.Path(), folder+"/") {
			break
		}
		diffs = append(diffs, d)
	}
	for _, d := range e.moved {
		if strings.HasPrefix(d.Old.Path, folder+"/") && !strings.HasPrefix(d.Path(), folder+"/") {
			diffs = append(diffs, d)
		}
	}
	return diffs
}

func (e *examination) matching(pattern string) []*diff {
	e.matches += len(e.diffs)
	return slices.DeleteFunc(slices.Clone(e.diffs), func(d *diff) bool {
		return !citation.GlobMatches(pattern, d.Old.Path) && !citation.GlobMatches(pattern, d.New.Path)
	})
}

// serial is the number or the time with which a migration's name starts. A plan can only guess it.
var serial = regexp.MustCompile(`^[Vv]?\d[\d_.-]*`)

func withoutNumbers(name string) string { return serial.ReplaceAllString(name, "0") }

// underLongerPath returns the file that a new one's short path means, out of some that have its name but for a serial number.
func underLongerPath(path string, namesakes []*diff) []*diff {
	folder := source.Parent(path)
	at := slices.IndexFunc(namesakes, func(d *diff) bool {
		isInFolder := folder == "" || strings.HasSuffix("/"+source.Parent(d.New.Path), "/"+folder)
		return isInFolder && (!d.isClaimed || folder == "" || source.Base(d.New.Path) == source.Base(path))
	})
	if at < 0 {
		return nil
	}
	return namesakes[at : at+1]
}

// findWriting judges a creation or an edit by the best that became of the files that it means.
func (e *examination) findWriting(ctx context.Context, c change.Planned, diffs []*diff) (best result) {
	for i, d := range diffs {
		if !d.isAsked {
			e.read(ctx, diffs[i:min(len(diffs), i+mostOfFolder)]...)
		}
		found := result{outcome: done, at: d}
		switch {
		case d.isDeleted() && !c.IsFolder && !c.IsPattern && !c.MayGo:
			found.outcome = contradicted
		case d.isDeleted() || d.Old.Path != d.New.Path && !d.isAdded():
		case !d.isRead():
			found.isCutShort = d.hidesCode()
		case d.changesOnlyComments() && !e.isOfComments(c, d):
			found.outcome = onlyComments
		}
		if found.outcome == done && !found.isCutShort {
			return found
		} else if found.outcome > best.outcome {
			best = found
		}
	}
	return best
}

// isOfComments reports whether comments may be the very work that a change asks for. A TODO never is.
func (e *examination) isOfComments(c change.Planned, d *diff) bool {
	w := e.wordingOf(c)
	return slices.ContainsFunc(d.gained().lines, func(line []byte) bool {
		isAsked := w.speaksOfComments || source.Base(c.Path) == "doc.go" || w.lines[code.Squeeze(line)] && !d.isAdded()
		return isAsked && len(bytes.TrimSpace(line)) > 0 && !standIn.Match(line)
	})
}

// rewritesComments reports whether a change of comments alone alters what they said, as work on examples in them does.
func (d *diff) rewritesComments() bool {
	return !d.isAdded() && code.Squeeze(d.before.text) != code.Squeeze(d.after.text) && slices.ContainsFunc(d.edits().Edits, func(edit linediff.Edit) bool {
		removed := bytes.Join(d.edits().Old[edit.OldStart:edit.OldEnd], nil)
		return !strings.Contains(code.Squeeze(bytes.Join(d.edits().New[edit.NewStart:edit.NewEnd], nil)), code.Squeeze(removed))
	})
}

// standIn is a comment in the place of work.
var standIn = regexp.MustCompile(`\b(?:TODO|FIXME|XXX)\b`)

// preamble is what a program starts with before it does anything.
var preamble = regexp.MustCompile(`(?m)^[ \t]*(?:package|import|using|namespace|<\?php)\b.*`)

// mayBeEmpty matches the paths of files whose being there is their work: a package's mark, or a test's input.
var mayBeEmpty = regexp.MustCompile(`(?i)(?:^|/)(?:__init__\.py$|py\.typed$|(?:testdata|(?:__)?fixtures(?:__)?)/)`)

// hasSameCode reports whether a file that was read has the code that it had.
func (d *diff) hasSameCode() bool {
	if d.isAdded() {
		isStub := standIn.Match(d.after.text) && code.Code(preamble.ReplaceAll(d.after.code, nil)).IsEmpty()
		return isStub || d.after.code.IsEmpty() && claim.IsFileName(d.New.Path) && !mayBeEmpty.MatchString(d.New.Path)
	}
	mayHideIt := bytes.Equal(d.after.text, d.before.text) && bytes.Contains(d.after.text, []byte(source.Marker)) && d.Old.ID != d.New.ID
	return code.IsSame(d.Path(), d.before.code, d.after.code) && !mayHideIt
}

func (e *examination) findDeletion(ctx context.Context, c change.Planned, diffs []*diff) result {
	if len(diffs) == 0 {
		return result{}
	}
	isLeft, isKnown := e.isLeft(ctx, c)
	if isLeft {
		return result{outcome: contradicted, at: diffs[0]}
	}
	return result{outcome: done, at: diffs[0], isCutShort: !isKnown}
}

// isLeft reports whether what is to go is still there after the work, but for the files that the plan writes.
func (e *examination) isLeft(ctx context.Context, c change.Planned) (isLeft, isKnown bool) {
	if !c.IsPattern && !c.IsFolder {
		return e.isThere(ctx, c.Path), true
	}
	if e.err != nil || c.IsPattern && e.matches >= maxMatches {
		return false, false
	}
	tree, isWhole, err := e.After.Listing(ctx)
	folder := folderOfPattern(c.Path)
	if folder != "" {
		tree = tree.Below(folder)
	}
	e.err, e.matches = err, e.matches+len(tree)
	isLeft = slices.ContainsFunc(tree, func(entry source.Entry) bool {
		isKept := slices.ContainsFunc(e.ofPath[entry.Path], func(i int) bool { return e.Changes[i].Kind != change.Delete })
		return entry.Type != source.TypeDir && (c.IsFolder || doublestar.MatchUnvalidated(c.Path, entry.Path)) && !isKept
	})
	return isLeft, isLeft || isWhole || folder != "" && !e.isThere(ctx, folder)
}

// isThere reports whether a path exists after the work.
func (e *examination) isThere(ctx context.Context, path string) bool {
	var entry source.Entry
	if e.err == nil {
		entry, e.err = e.After.Lookup(ctx, path)
	}
	return entry.Path != ""
}

func (e *examination) findMove(ctx context.Context, c change.Planned, from []*diff) result {
	arrived := e.below(c.To)
	if d := e.byNew[c.To]; d != nil {
		arrived = []*diff{d}
	}
	for _, d := range arrived {
		d.isClaimed = true
	}
	switch {
	case len(arrived) > 0 && len(from) > 0: // what stays behind may lead to the new place
		return result{outcome: done, at: arrived[0]}
	case len(arrived) > 0:
		return result{outcome: contradicted, at: arrived[0]}
	case len(from) > 0 && !from[0].isDeleted():
		if isLeft, isKnown := e.isLeft(ctx, c); !isLeft {
			return result{outcome: elsewhere, at: from[0], isCutShort: !isKnown}
		}
	}
	return result{}
}
