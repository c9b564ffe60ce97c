package verify

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check/change"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/code"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// maxComparisons bounds how often an absent change is held against another file or name.
const maxComparisons = 5_000_000

// lookElsewhere finds the work that is done under another name or in another file. Definitions lead to their files, and
// a file that is found may have more of them.
func (e *examination) lookElsewhere(ctx context.Context) {
	// Earlier work is known only at the plan's paths, so a search of it is never taken for a whole one.
	isOwed := e.earlier != nil
	for pass, ofFiles := range []bool{false, true, false} {
		e.each(ctx, ofFiles, func(c change.Planned, r *result) {
			isWriting := c.Kind == change.Define || c.Kind == change.Create || c.Kind == change.Edit
			if r.outcome > contradicted || c.IsFolder || c.IsPattern || c.IsCited || !isWriting {
				return
			}
			found := result{isCutShort: pass < 2} // the last pass only repeats the first
			if e.comparisons < maxComparisons {
				e.comparisons += len(e.diffs)
				found = e.findElsewhere(ctx, c, r.outcome)
			}
			if found.isFound() {
				*r = found
			} else if found.isCutShort && isOwed {
				r.isCutShort = true
			}
		})
	}
}

func (e *examination) findElsewhere(ctx context.Context, c change.Planned, so outcome) result {
	if !c.IsOfFile() {
		return e.definitionElsewhere(ctx, c)
	}
	found := e.fileElsewhere(ctx, c, so)
	if found.isFound() {
		found.at.isClaimed = true
	}
	return found
}

// hidesCodeLike reports whether a limit has kept a changed program from being read that could share names with a file, or with any.
func (e *examination) hidesCodeLike(file string) bool {
	return slices.ContainsFunc(e.diffs, func(d *diff) bool {
		return d.hidesCode() && d.class <= test && (file == "" || code.FamilyOf(d.Path()) == code.FamilyOf(file))
	})
}

func (e *examination) definitionElsewhere(ctx context.Context, c change.Planned) result {
	e.readAll(ctx)
	home, word := e.fileOf(c), wordOf(c)
	parts := code.Parts(word)
	for _, d := range e.diffs {
		if !d.isRead() || d.class > test || !d.after.words()[word] || !e.gains(ctx, d, c) {
			continue
		}
		// The plan may define it in one file, and have this one use it.
		isUsedAtHome := home.isRead() && home.gained().words[word] && home.after.words()[word] && e.definesIn(d, word)
		if c.Path == "" || d == home || isUsedAtHome {
			return result{outcome: done, at: cmp.Or(home, d)}
		} else if e.count(ctx, d.after, c) > e.count(ctx, d.before, c) || e.earlier != nil && home != nil && !home.changesOnlyCommentsIfRead() {
			return result{outcome: elsewhere, at: d}
		}
	}
	best, bestLikeness := result{isCutShort: e.hidesCodeLike(c.Path)}, 0.0
	for _, d := range e.diffs {
		if !d.isRead() || d != home && (d.class != product || c.Path != "" && !e.isFileOfStep(d, c.Position)) {
			continue
		}
		e.comparisons += len(d.gained().definitions)
		for i, name := range d.gained().definitions {
			if likeness := likenessOf(parts, d.gained().parts[i]); likeness >= alike && likeness > bestLikeness && !e.names[name] && name != word {
				best, bestLikeness = result{outcome: elsewhere, at: d, as: name}, likeness
			}
		}
	}
	return best
}

// definesIn reports whether the plan creates a file that is named for a word, or puts that definition there.
func (p *promise) definesIn(d *diff, word string) bool {
	return slices.ContainsFunc(p.ofPath[d.Path()], func(i int) bool {
		return wordOf(p.Changes[i]) == word || p.Changes[i].Kind == change.Create && subjectName(d.Path()) == word
	})
}

func (p *promise) isFileOfStep(d *diff, position int) bool {
	return position > 0 && slices.ContainsFunc(p.ofPath[d.Path()], func(i int) bool { return p.Changes[i].Position == position })
}

func (d *diff) changesOnlyCommentsIfRead() bool { return d.isRead() && d.changesOnlyComments() }

// alike is the likeness from which two names are taken for the same thing.
const alike = 0.5

// likenessOf returns the share of the words of the shorter name that the longer one has too.
func likenessOf(ofA, ofB []string) float64 {
	shared := 0
	for _, part := range ofA {
		if slices.ContainsFunc(ofB, func(other string) bool { return isSameWord(part, other) }) {
			shared++
		}
	}
	return float64(min(shared, len(ofB))) / float64(max(1, min(len(ofA), len(ofB))))
}

// isSameWord allows for an ending or an abbreviation, as with "parse" and "parser".
func isSameWord(a, b string) bool {
	const shortestStem = 4
	return a == b || min(len(a), len(b)) >= shortestStem && (strings.HasPrefix(a, b) || strings.HasPrefix(b, a))
}

// fileElsewhere looks for the work of a file that was not written.
func (e *examination) fileElsewhere(ctx context.Context, c change.Planned, so outcome) result {
	isCutShort := false
	for _, i := range e.ofPath[c.Path] {
		r := e.results[i]
		if e.Changes[i].Kind != change.Define || e.Changes[i].Position != c.Position {
			continue
		}
		if r.outcome == elsewhere && r.at.Path() != c.Path {
			return result{outcome: elsewhere, at: r.at}
		}
		isCutShort = isCutShort || r.isCutShort
	}
	for _, d := range e.diffs { // the file may have moved, or a short path may have meant another than it seemed to
		isMoved := so == contradicted && d.isAdded() && source.Base(d.New.Path) == source.Base(c.Path)
		if isMoved || c.Written != "" && so == absent && strings.HasSuffix(d.New.Path, "/"+c.Written) {
			if e.read(ctx, d); !d.changesOnlyCommentsIfRead() {
				return result{outcome: elsewhere, at: d}
			}
		}
	}
	kind, best, bestLikeness := classOf(c.Path), (*diff)(nil), 0.0
	subject, family := code.Parts(subjectName(c.Path)), code.FamilyOf(c.Path)
	for _, d := range e.diffs {
		if d.isDeleted() || d.isClaimed || d.class != kind || code.FamilyOf(d.Path()) != family {
			continue
		}
		likeness, isBeside := likenessOf(subject, d.subject), source.Parent(d.Path()) == source.Parent(c.Path)
		if kind == test && isBeside {
			likeness += alike
		}
		// Code that was there before is taken for another only under the very same name.
		isNew := d.isAdded() && (!c.Exists || so == contradicted)
		if likeness < alike || likeness <= bestLikeness || kind != test && !isNew && !slices.Equal(subject, d.subject) {
			continue
		}
		if e.read(ctx, d); !d.changesOnlyCommentsIfRead() {
			best, bestLikeness = d, likeness
		}
	}
	if best == nil {
		return result{isCutShort: isCutShort}
	}
	return result{outcome: elsewhere, at: best}
}

// subjectName is a file's name without its extension and its mark as a test. A file such as index.ts is named by its folder.
func subjectName(file string) string {
	name := strings.TrimSuffix(source.Base(file), "."+claim.Extension(file))
	if slices.Contains([]string{"index", "mod", "__init__", "main", "page", "route"}, name) {
		name = source.Base(source.Parent(file))
	}
	return testMark.ReplaceAllString(strings.ReplaceAll(name, ".", "_"), "")
}
