package verify

import (
	"bytes"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check/change"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/code"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/repo/symbol"
	"github.com/groundplan/groundplan/internal/repo/syntax"
)

// findDefinitions looks for each definition's change in the file that the plan gives it.
func (e *examination) findDefinitions(ctx context.Context) {
	e.each(ctx, false, func(c change.Planned, r *result) {
		d := e.fileOf(c)
		e.read(ctx, d)
		switch {
		case d == nil:
		case !d.isRead():
			*r = result{outcome: unread, at: d, isCutShort: d.isPastLimit}
		case c.Kind == change.Define && e.gains(ctx, d, c):
			*r = result{outcome: done, at: d}
		case c.Kind == change.Define && e.earlier != nil && !e.altered[wordOf(c)] && e.has(ctx, d.before, c) && !e.has(ctx, d.after, c):
			*r = result{outcome: contradicted, at: d}
		case c.Kind == change.Remove && e.count(ctx, d.after, c) < max(1, e.count(ctx, d.before, c)):
			*r = result{outcome: done, at: d}
		case c.Kind == change.Rename:
			*r = e.findRenaming(ctx, c, d)
		case c.Kind == change.Signature && !slices.Equal(e.signatures(ctx, d.before, c), e.signatures(ctx, d.after, c)):
			*r = result{outcome: done, at: d}
		}
	})
	e.claimUsers(ctx)
}

// claimUsers accounts for the files that change a use of a name which the work has removed, renamed or given another signature.
func (e *examination) claimUsers(ctx context.Context) {
	isAltered := map[string]bool{}
	e.each(ctx, false, func(c change.Planned, r *result) {
		if c.Kind != change.Define && r.at != nil {
			isAltered[wordOf(c)] = true
		}
	})
	if len(isAltered) == 0 || e.earlier == nil {
		return
	}
	e.readAll(ctx)
	for _, d := range e.diffs {
		if !d.isClaimed && d.isRead() && !d.isAdded() && !d.isDeleted() {
			d.isClaimed = len(shared(isAltered, code.WordSet(bytes.Join(d.gained().lines, nil)))) > 0
		}
	}
}

// fileOf returns what the work did to the file of a definition, under whatever name it has that.
func (e *examination) fileOf(c change.Planned) *diff {
	if c.Path == "" {
		return nil
	}
	for _, i := range e.ofPath[c.Path] {
		if e.Changes[i].IsOfFile() && e.results[i].at != nil {
			return e.results[i].at
		}
	}
	return e.diffAt(c.Path)
}

// count returns how often a version defines a change's name. A member of another type is another name.
func (e *examination) count(ctx context.Context, v *version, c change.Planned) int {
	return e.countName(ctx, v, wordOf(c), qualifiersOf(c))
}

func (e *examination) countName(ctx context.Context, v *version, word string, qualifiers []string) (count int) {
	if !v.words()[word] {
		return 0
	}
	e.parse(ctx, v)
	for _, s := range v.symbols[word] {
		if qualifiers == nil || symbol.Occurs([]byte(s.Container), qualifiers[len(qualifiers)-1]) {
			count++
		}
	}
	guessed := 0
	for _, d := range v.definitions()[word] {
		if d.IsOf(symbol.Name{Qualifiers: qualifiers, Last: word}) {
			guessed++
		}
	}
	return max(count, guessed)
}

// gains reports whether a file comes to have the name that a change adds.
func (e *examination) gains(ctx context.Context, d *diff, c change.Planned) bool {
	if !d.isRead() || !e.has(ctx, d.after, c) {
		return false
	}
	isNew := !e.has(ctx, d.before, c) || e.count(ctx, d.after, c) > e.count(ctx, d.before, c)
	return isNew || c.Exists || e.earlier != nil && !d.changesOnlyComments()
}

// has reports whether a version has the name that a change adds. One that need not be a definition may be a key, a column or a
// parameter, so any code will do that does more than call it.
func (e *examination) has(ctx context.Context, v *version, c change.Planned) bool {
	word, isMember := wordOf(c), qualifiersOf(c) != nil
	if !v.words()[word] {
		return false
	} else if e.count(ctx, v, c) > 0 {
		return true
	}
	for at := range symbol.Occurrences(v.code, word) {
		rest, role := v.code[at+len(word):], syntax.Other
		if v.syntax != nil {
			role = v.syntax.RoleAt(at + len(word))
		}
		// What is called as a member, or imported, is somebody else's: the plan asked for a use of it.
		isOthers := at > 0 && v.code[at-1] == '.' || role == syntax.Import
		isPlain := !c.IsDefinition && !called.Match(rest) && (!isMember || v.syntax == nil)
		if role != syntax.Defines && (bound.Match(rest) || isPlain || isOthers && c.MayBeUse) {
			return true
		}
	}
	return false
}

// These match what follows a name that is called, and one that is given a value or a body in a way that no parser takes for a definition.
var (
	called = regexp.MustCompile(`^\(`)
	bound  = regexp.MustCompile(`^\??\s*(?::|=[^=])`)
)

func (e *examination) signatures(ctx context.Context, v *version, c change.Planned) (signatures []string) {
	e.parse(ctx, v)
	for _, s := range v.symbols[wordOf(c)] {
		signatures = append(signatures, code.Squeeze(code.Of(v.path, []byte(s.Signature))))
	}
	for _, d := range v.definitions()[wordOf(c)] {
		head, _, _ := strings.Cut(d.Head, " {")
		signatures = append(signatures, code.Squeeze([]byte(head+strings.Join(d.Parameters, ","))))
	}
	return signatures
}

func (e *examination) findRenaming(ctx context.Context, c change.Planned, d *diff) result {
	hasNew := e.countName(ctx, d.after, c.To, nil) > 0
	switch isGone := e.count(ctx, d.after, c) < max(1, e.count(ctx, d.before, c)); {
	case !isGone && hasNew && e.allowsAlias():
		return result{outcome: done, at: d}
	case !isGone && hasNew:
		return result{outcome: contradicted, at: d, left: []string{d.New.Path}}
	case !isGone:
		return result{}
	}
	users, areAll := e.possibleUsers(ctx, c, d)
	hasAlias := e.allowsAlias() && d.after.words()[wordOf(c)]
	if left := e.usersLeft(ctx, c, d, users); len(left) > 0 && !hasAlias {
		return result{outcome: contradicted, at: d, left: left}
	} else if !hasNew {
		return result{outcome: elsewhere, at: d}
	}
	return result{outcome: done, at: d, isCutShort: !areAll && !hasAlias}
}

// usersLeft returns the code that still uses a renamed name after the work. It returns none if anything still defines that name, since
// the uses may then be of the namesake. A plain word, such as "close", is looked for only beside its definition, and never as a member.
func (e *examination) usersLeft(ctx context.Context, c change.Planned, home *diff, users []*version) (left []string) {
	word := wordOf(c)
	for _, v := range users {
		if !v.words()[word] {
			continue
		}
		if e.countName(ctx, v, word, nil) > 0 {
			return nil
		}
		isPlain := !code.IsIdentifier(word)
		for at := range symbol.Occurrences(v.code, word) {
			isMember := at > 0 && v.code[at-1] == '.'
			isCode := v.syntax == nil || v.syntax.RoleAt(at+len(word)) != syntax.Prose
			isOurs := !isPlain || isQualifiedBy(v.code[:at], home.Path()) ||
				!isMember && called.Match(v.code[at+len(word):]) && source.Parent(v.path) == source.Parent(home.Path())
			if isCode && isOurs {
				left = append(left, v.path)
				break
			}
		}
	}
	slices.Sort(left)
	return left
}

// isQualifiedBy reports whether some code ends in the name of a file or of its folder, and a dot.
func isQualifiedBy(before []byte, file string) bool {
	ending := string(before[max(0, len(before)-len(file)-1):])
	return strings.HasSuffix(ending, stemOf(file)+".") || source.Parent(file) != "" && strings.HasSuffix(ending, source.Base(source.Parent(file))+".")
}

// possibleUsers returns, as they are after the work, the files in a definition's language that had its name or have changed since.
// areAll says that no limit has left one out.
func (e *examination) possibleUsers(ctx context.Context, c change.Planned, home *diff) (versions []*version, areAll bool) {
	e.readAll(ctx)
	areAll = !c.MayHaveMoreUsers && !e.hidesCodeLike(home.Path())
	isKin := func(path string) bool {
		return claim.IsProgram(path) && code.FamilyOf(path) == code.FamilyOf(home.Path()) && classOf(path) <= test
	}
	for _, d := range e.diffs {
		if d.isRead() && isKin(d.New.Path) {
			versions = append(versions, d.after)
		}
	}
	paths := slices.Clone(c.Users)
	if e.earlier != nil {
		for _, d := range e.earlier.diffs {
			if d.hidesCode() || d.isRead() && d.after.words()[wordOf(c)] {
				paths = append(paths, d.New.Path)
			}
		}
	}
	var unchanged []source.Entry
	for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		if !isKin(path) || e.byOld[path] != nil || e.err != nil {
			continue
		} else if e.filesRead == maxFilesRead {
			areAll = false
			break
		}
		var entry source.Entry
		entry, e.err = e.After.Lookup(ctx, path)
		switch {
		case entry.Type != source.TypeFile:
		case e.makeRoom(entry):
			unchanged = append(unchanged, entry)
		default:
			areAll = false
		}
	}
	for path, text := range e.texts(ctx, e.After, unchanged) {
		versions = append(versions, newVersion(path, text))
	}
	return versions, areAll
}
