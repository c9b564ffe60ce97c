package resolve

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hbollon/go-edlib"

	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/lang"
	"github.com/groundplan/groundplan/internal/repo/filekind"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// maxSuggested is how many missing paths get suggestions, and maxMisspelt how many are looked at for a slip. Each may cost a pass
// over the tree.
const maxSuggested, maxMisspelt = 25, 200

// absent returns the place of a path that the tree does not have, and that no words of the plan say that it creates. It is planned
// all the same if it is the plan's own, lies in a folder that the plan makes, or is shown as made by a command or a drawing.
func (r *Resolver) absent(m claim.Mention, file string) Place {
	name := source.Base(file)
	isMade := r.plan.Drawn[file] || r.plan.Drawn[m.Path] || (r.plan.Drawn[name] || r.createdNames[name]) && !r.HasNamesake(file)
	isMade = isMade && !m.States(claim.Edit)
	for dir := source.Parent(file); dir != "" && !r.Has(dir); dir = source.Parent(dir) {
		isMade = isMade || r.created[dir] || r.plan.Drawn[dir]
	}
	if r.IsOwn(file) || isMade && !m.HasLines() && !m.States(claim.Delete) && r.SeemsOurs(m, file) && !IsPlaceholder(file) && !r.IsIgnored(file) {
		return Place{Path: file, Standing: Planned}
	}
	return Place{Path: file}
}

// Suggest returns the paths that are most like one that does not exist.
func (r *Resolver) Suggest(file string) []string {
	if _, isKnown := r.suggested[file]; !isKnown && len(r.suggested) < maxSuggested {
		r.suggested[file] = r.Tree.Suggest(file)
	}
	if meant := r.Misspelt(file); meant != "" && len(r.suggested[file]) == 0 {
		return []string{meant}
	}
	return r.suggested[file]
}

// Misspelt returns the file whose name is one letter from that of a path, in the same folder or, for a short path, in any that
// ends so. It returns "" if there is none.
func (r *Resolver) Misspelt(file string) string {
	const shortest = 5
	name, dir := source.Base(file), source.Parent(file)
	meant, isKnown := r.misspellings[file]
	if isKnown || len(r.misspellings) == maxMisspelt || len(name) < shortest || !claim.IsFileName(file) && (dir == "" || !r.IsOurKind(file)) || r.plan.Drawn[file] ||
		r.createdNames[name] || r.IsIgnored(file) || productName.MatchString(file) {
		return meant
	}
	within := r.Tree
	if r.IsFolder(dir) {
		within = r.Tree.Below(dir)
	}
	for _, entry := range within {
		other, otherDir := source.Base(entry.Path), source.Parent(entry.Path)
		if max(len(other)-len(name), len(name)-len(other)) > utf8.UTFMax || claim.Extension(other) != claim.Extension(name) || !IsTypoOf(name, other) {
			continue
		}
		isShortFor := (dir == "" || strings.HasSuffix(otherDir, "/"+dir)) && filekind.OfPath(entry.Path) != filekind.Derived
		if otherDir == dir || isShortFor && !strings.EqualFold(name, other) {
			meant = entry.Path
			break
		}
	}
	r.misspellings[file] = meant
	return meant
}

// IsSlip reports whether a path is misspelt. Where a plan brings things in, the plural of a name that is there is a name of its own.
func (r *Resolver) IsSlip(m claim.Mention, file string) bool {
	meant := r.Misspelt(file)
	isPlural := len(source.Base(file)) > len(source.Base(meant)) && strings.Count(source.Base(file), "s") > strings.Count(source.Base(meant), "s")
	const shortStem = 3 // api.ts and app.ts are both names
	isOwnName := !strings.Contains(file, "/") && strings.IndexByte(file, '.') <= shortStem && len(file) >= len(source.Base(meant))
	return meant != "" && !isOwnName && (!isPlural || m.Stance != claim.Proposed && m.Intent != claim.New)
}

// FolderMeant returns a new path with its first new folder replaced by one beside it that is a typo away, or "".
func (r *Resolver) FolderMeant(file string) string {
	firstNew := ""
	for dir := source.Parent(file); dir != "" && !r.Has(dir); dir = source.Parent(dir) {
		firstNew = dir
	}
	meant, isKnown := r.misspellings[firstNew+"/"]
	if !isKnown && firstNew != "" && len(r.misspellings) < maxMisspelt {
		for _, sibling := range r.Tree.Children(source.Parent(firstNew)) {
			if sibling.Type == source.TypeDir && IsTypoOf(source.Base(firstNew), source.Base(sibling.Path)) {
				meant = sibling.Path
			}
		}
		r.misspellings[firstNew+"/"] = meant
	}
	if meant == "" {
		return ""
	}
	return meant + file[len(firstNew):]
}

// IsTypoOf reports whether two names are one letter apart, or differ in case. Those that differ in a digit or a sign are meant to.
func IsTypoOf(name, other string) bool {
	const shortest, longest = 3, 100
	letters := func(s string) string {
		return strings.Join(strings.FieldsFunc(s, func(r rune) bool { return !unicode.IsLetter(r) }), "")
	}
	if min(len(name), len(other)) < shortest || max(len(name), len(other)) > longest || !strings.ContainsAny(name[:2], other[:2]) {
		return false // one slip leaves one of the first two letters, which is quicker to see
	}
	return (strings.EqualFold(name, other) || edlib.OSADamerauLevenshteinDistance(name, other) == 1) && letters(name) != letters(other)
}

func asTypeScript(name string) string { return strings.TrimSuffix(name, ".js") + ".ts" }

// IsImport reports whether a path is as a program imports it: from a package of npm, or as the JavaScript that TypeScript becomes.
func (r *Resolver) IsImport(m claim.Mention, file string) bool {
	isPackage := strings.HasPrefix(m.Path, "@") && m.InCode && (!r.IsFolder(Top(file)) || !claim.IsFileName(file))
	compiled := asTypeScript(source.Base(file))
	return isPackage || claim.Extension(file) == "js" && !m.HasLines() && (len(r.byName[compiled]) > 0 || r.createdNames[compiled])
}

// Namesakes counts the tree's paths that have the name of one that the plan gives.
func (r *Resolver) Namesakes(file string) int { return len(r.byName[source.Base(file)]) }

// HasNamesake reports whether the tree has a file or two of the same name. More make it a kind of file.
func (r *Resolver) HasNamesake(file string) bool {
	return r.Namesakes(file) == 1 || r.Namesakes(file) == 2
}

// IsRooted reports whether a path starts in a folder of the tree, or ends in one.
func (r *Resolver) IsRooted(file string) bool {
	return strings.Contains(file, "/") && (r.Has(Top(file)) || slices.ContainsFunc(r.endingIn(source.Parent(file)), r.IsFolder))
}

// IsOurKind reports whether the tree has files with a path's extension, or any repository might have the file.
func (r *Resolver) IsOurKind(file string) bool {
	return r.extensions[claim.Extension(file)] && claim.Extension(file) != "" || claim.IsWellKnown(file)
}

// productName is of a library, and not of a file.
var productName = regexp.MustCompile(`^(?:[A-Z][a-z]+|node|next|three|d3|xterm|chart|highlight)\.js$`)

// SeemsOurs reports whether a path that does not exist is written as one of this repository.
func (r *Resolver) SeemsOurs(m claim.Mention, file string) bool {
	extension, isNested := claim.Extension(file), strings.Contains(file, "/")
	isSpecific := m.HasLines() || m.Intent != claim.Evidence && m.Basis == claim.Stated
	isOurKind := r.IsOurKind(file)
	switch m.Path = file; {
	case m.Form == claim.Prose && !isNested && extension == "js" && m.After.First() == lang.Tag && !m.HasLines(): // a library and its version
		return false
	case m.Naming == claim.Word || file == "" || m.Up > 0 && m.Form != claim.LinkTarget:
		return false
	case strings.Contains(file, "*"):
		return m.Form != claim.Prose && r.IsFolder(Top(file))
	case strings.Contains(file, " "):
		return r.IsFolder(source.Parent(file)) && claim.IsExtension(extension) && strings.Count(file, ".") == 1 && !strings.Contains(file, "/ ")
	case isOurKind && isNested && file[0] != '.' && r.IsFolder(source.Parent(file)) && !strings.ContainsFunc(file, isForeign):
		return true
	case !LooksLikePath(m): // without an extension it is a folder or a script if its parent is there, and else a branch, a route or a package
		return m.Form == claim.CodeSpan && extension == "" && m.Stance != claim.Proposed && !strings.ContainsFunc(file, isForeign) &&
			r.IsFolder(source.Parent(file)) && (isSpecific || strings.Count(file, "/") > 1)
	case isNested && file[0] == '.' && !isSpecific: // a tool's settings, which are more often the reader's than the repository's
		return r.IsFolder(source.Parent(file)) && extension != "json" && !m.EndSlash
	case m.EndSlash:
		return isNested && r.IsFolder(Top(file)) || isSpecific
	case isNested:
		return r.IsRooted(file) || m.States(claim.Edit) && claim.IsProgram(file) ||
			isOurKind && (isSpecific || claim.IsProgram(file) && (m.Form != claim.Prose || r.HasNamesake(file)))
	}
	return (isOurKind || m.HasLines() && m.Form != claim.Prose) && !productName.MatchString(file) && (file[0] != '.' && file[0] != '_' || isSpecific)
}

var placeholder = regexp.MustCompile(`(?:^|[/_.-])(?:foo|bar|baz|qux|xxx+|XXX+|YYYY|NNN+|some|my|your|path/to|example-\w+)` +
	`(?:$|[/_.-])|(?:^|/)(?:file\d?|name|[XYNxy])\.\w+$|[_-]N\.|(?:^|[^[])\.\.\.`)

// IsPlaceholder reports whether a path has a part that stands for any name.
func IsPlaceholder(file string) bool { return placeholder.MatchString(file) }

// LooksLikePath reports whether a mention is written so that it can hardly be anything but a file or a folder.
func LooksLikePath(m claim.Mention) bool {
	top := Top(m.Path)
	isHost := top != m.Path && strings.Contains(top[1:], ".") && top == strings.ToLower(top) // as in an import path
	if m.Naming == claim.Word || isHost || strings.ContainsFunc(m.Path, isForeign) || strings.ContainsAny(m.Path[:1], "-+") {
		return m.Form == claim.Permalink
	}
	name := source.Base(m.Path)
	return m.Form == claim.Permalink || m.EndSlash && m.Form != claim.Prose || claim.IsWellKnown(name) || claim.IsExtension(claim.Extension(name)) ||
		name[0] == '.' && m.States(claim.New)
}

// isForeign reports whether r belongs to commands, URLs and placeholders rather than to names.
func isForeign(r rune) bool {
	return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && !strings.ContainsRune("/._-+@$()[]", r)
}
