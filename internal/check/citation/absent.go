package citation

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/hbollon/go-edlib"

	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/repo/filekind"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// absent decides what a path is that the tree does not have and the plan does not say outright that it creates.
func (r *resolver) absent(m claim.Mention, file string) *finding {
	for dir := source.Parent(file); dir != ""; dir = source.Parent(dir) {
		if entry, _ := r.tree.Find(dir); entry.Type == source.TypeSubmodule || entry.Type == source.TypeSymlink {
			f := newFinding(m, file, Unchecked)
			f.wrong(Unchecked, "is within the %s %s, which is not read.", entry.Type, Code(dir))
			return f
		}
	}
	isCertain := m.Form == claim.Permalink || m.Form == claim.Marker
	meant := r.misspelt(m, file)
	switch {
	case isCertain || meant != "":
	case r.isImport(m, file):
		return nil
	case m.PathImplied || m.Apart || isPlaceholder(file) || r.ignored.cover(file) || !r.isMeantAsOurs(m, file):
		return nil
	case r.isMadeBesides(m, file):
		return r.planned(m, file)
	case m.Hedged && !m.HasLines() && (m.Intent == claim.Evidence || m.IntentImplied):
		return nil
	}
	f := newFinding(m, file, Missing)
	if planningDocument.MatchString(file) && !m.HasLines() && !isCertain {
		f.wrong(Unchecked, "is not in this commit. It may be a planning document that is not committed yet.")
		return f
	}
	f.Checked = []Aspect{OfPath}
	if m.Intent == claim.New {
		f.Citation.Intent = claim.Evidence // that it was to be made was only a guess
	}
	if _, done := r.suggested[file]; !done && len(r.suggested) < maxSuggested {
		r.suggested[file] = r.tree.Suggest(file)
	}
	f.Suggestions = r.suggested[file]
	if len(f.Suggestions) == 0 && meant != "" {
		f.Suggestions = []string{meant}
	}
	// In a step, a file that is like no other may as well be one that the step makes.
	mayBeMade := m.Proposed && m.Intent == claim.Evidence && !m.HasLines() && !isCertain
	isToBeDeleted := m.Intent == claim.Delete && !m.IntentImplied
	switch {
	case len(f.Suggestions) > 0 && isToBeDeleted:
		f.wrong(Missing, "does not exist, so it cannot be deleted. Similar, but perhaps to be kept: %s.", codeList(f.Suggestions))
	case len(f.Suggestions) > 0:
		f.wrong(Missing, "does not exist. Similar: %s.", codeList(f.Suggestions))
	case mayBeMade:
		f.wrong(Unchecked, "is not in this commit. If the plan creates it, put (new) after it; otherwise correct it.")
	case isToBeDeleted:
		f.wrong(Missing, "does not exist, so it cannot be deleted.")
	default:
		f.wrong(Missing, "does not exist. If the plan creates it, put (new) after it.")
	}
	if len(f.Suggestions) == 1 && strings.EqualFold(source.Base(f.Suggestions[0]), source.Base(file)) {
		f.fix = &Target{f.Suggestions[0], f.StartLine, f.EndLine}
	}
	return f
}

// misspelt returns the file whose name is one letter from that of a path, in the same folder or, for a bare name, in any. That is
// evidence of a slip, whatever the sentence says.
func (r *resolver) misspelt(m claim.Mention, file string) string {
	const mostSought, shortest = 60, 6
	name, dir := source.Base(file), source.Parent(file)
	if m.PathImplied || m.Apart || len(name) < shortest || extensionOf(name) == "" || r.drawn[file] || r.ignored.cover(file) {
		return ""
	}
	meant, known := r.misspellings[file]
	if known || len(r.misspellings) == mostSought || len(r.byName[name]) > 0 || r.createdNames[name] {
		return meant
	}
	for _, entry := range r.tree.Below(dir) {
		other := source.Base(entry.Path)
		if distance(len(other), len(name)) > 1 || extensionOf(other) != extensionOf(name) || !isTypoOf(name, other) {
			continue
		}
		if dir != "" && source.Parent(entry.Path) == dir || dir == "" && filekind.OfPath(entry.Path) != filekind.Derived &&
			!strings.EqualFold(name, other) {
			meant = entry.Path
			break
		}
	}
	r.misspellings[file] = meant
	return meant
}

// isImport reports whether a path is as a program imports it: from a package of npm, or as the JavaScript that TypeScript becomes.
func (r *resolver) isImport(m claim.Mention, file string) bool {
	isPackage := strings.HasPrefix(m.Path, "@") && m.Form == claim.CodeSpan && !r.isFolder(topOf(file)) && !strings.HasPrefix(m.Path, "@/")
	stem, isScript := strings.CutSuffix(source.Base(file), ".js")
	return isPackage || isScript && !m.HasLines() && (len(r.byName[stem+".ts"]) > 0 || r.createdNames[stem+".ts"])
}

// isMadeBesides reports whether the plan shows in some other way that it makes a path.
func (r *resolver) isMadeBesides(m claim.Mention, file string) bool {
	if m.HasLines() || m.Intent == claim.Delete && !m.IntentImplied {
		return false
	}
	for dir := source.Parent(file); dir != ""; dir = source.Parent(dir) {
		if r.created[dir] || r.drawn[dir] && !r.exists(dir) {
			return true
		}
	}
	if m.Intent == claim.Edit && !m.IntentImplied {
		return false
	}
	name := source.Base(file)
	if r.drawn[file] || (r.drawn[name] || r.createdNames[name]) && !r.isNamesake(file) {
		return true
	}
	// A plan seldom says that the file for its new tests is new, and nothing can be changed in a folder that is not there.
	isInNewFolder := m.EndSlash || r.isFolder(topOf(file)) && !r.isFolder(source.Parent(file)) && r.folderMeant(file) == ""
	return !r.isNamesake(file) && (m.Proposed && (filekind.OfPath(file) == filekind.Test || isInNewFolder) || m.MayCreate && m.Proposed)
}

// isNamesake reports whether the tree has a file of the same name in another folder.
func (r *resolver) isNamesake(file string) bool {
	namesakes := r.byName[source.Base(file)]
	return len(namesakes) > 0 && len(namesakes) <= 2
}

// isMeantAsOurs reports whether a path that does not exist is written as one of this repository.
func (r *resolver) isMeantAsOurs(m claim.Mention, file string) bool {
	m.Path = file
	name, top := source.Base(file), topOf(file)
	extension, isNested := extensionOf(name), top != file
	isRooted := isNested && (r.isFolder(top) || r.isFolderSomewhere(source.Parent(file)))
	isSpecific := m.HasLines() || m.Intent != claim.Evidence && !m.IntentImplied
	isOurCode := claim.IsProgramExtension(extension) && r.extensions[extension]
	switch {
	case strings.Contains(file, " "):
		return isRooted && claim.IsExtension(extension) && m.Form != claim.Prose && !strings.Contains(top, " ") &&
			!strings.Contains(file, " -") &&
			!strings.Contains(file, "  ") && !strings.Contains(file, "/ ") &&
			!r.exists(strings.Fields(file)[0]) && strings.Count(file, ".") == 1
	case !looksLikePath(m):
		// Without an extension it is a folder or a script, if its parent is there, and else a branch, a route or a package.
		return m.Form == claim.CodeSpan && isNested && extension == "" && !m.Proposed && !strings.ContainsFunc(file, isForeign) &&
			r.isFolder(source.Parent(file)) &&
			(isSpecific || strings.Count(file, "/") > 1)
	case m.Above && m.Form != claim.LinkTarget:
		return false
	case m.Form == claim.LinkTarget:
		return isRooted || isOurCode || m.HasLines()
	case isSpecific && (isNested || m.HasLines() || !slices.Contains(writtenByPrograms, extension)):
		return isRooted || r.extensions[extension] || claim.IsWellKnown(name) || m.HasLines() && m.Form != claim.Prose
	case isNested && top[0] == '.': // a tool's settings, which are more often the reader's than the repository's
		return r.isFolder(source.Parent(file)) && extension != "json" && !m.EndSlash
	case m.EndSlash:
		return isNested && r.isFolder(top)
	case isNested:
		return isRooted || isOurCode && (m.Form != claim.Prose || r.isNamesake(file))
	}
	return (m.Form == claim.CodeSpan || m.Intent != claim.Evidence && name == strings.ToLower(name)) && isOurCode &&
		!productName.MatchString(name) && !m.EndSlash
}

// isFolderSomewhere reports whether a folder's path ends so.
func (r *resolver) isFolderSomewhere(short string) bool {
	return slices.ContainsFunc(r.inTreeEndingIn(short), r.isFolder)
}

var (
	planningDocument = regexp.MustCompile(`(?:^|/)(?:plans|specs|brainstorms|thoughts|research|tickets|ideation)/.*\.md$|` +
		`\d{4}-?\d\d-?\d\d.*\.md$`)
	// writtenByPrograms are the extensions of files that a bare name more often means at run time than in a commit.
	writtenByPrograms = []string{"json", "jsonl", "env", "lock"}
	productName       = regexp.MustCompile(`^(?:[A-Z][a-z]+|node|next|three|d3|xterm|chart|highlight)\.js$|^[._]`)
	placeholder       = regexp.MustCompile(`(?:^|[/_.-])(?:foo|bar|baz|qux|xxx+|XXX+|YYYY|NNN+|some|my|your|path/to|example-\w+)` +
		`(?:$|[/_.-])|(?:^|/)(?:file\d?|name|[XYN])\.\w+$|\.\.\.`)
)

func isPlaceholder(file string) bool {
	return placeholder.MatchString(strings.ReplaceAll(file, "[...", "["))
}

// looksLikePath reports whether a mention is written so that it can hardly be anything but a file or a folder.
func looksLikePath(m claim.Mention) bool {
	if strings.ContainsFunc(m.Path, isForeign) || strings.ContainsAny(m.Path[:1], "$-+") {
		return m.Form == claim.Permalink
	}
	name, top := source.Base(m.Path), topOf(m.Path)
	if top != m.Path && strings.Contains(top[1:], ".") { // a host, as in an import path
		return m.Form == claim.Permalink
	}
	return m.Form == claim.Permalink || m.EndSlash && m.Form != claim.Prose || claim.IsWellKnown(name) ||
		claim.IsExtension(extensionOf(name)) || name[0] == '.' && m.Intent == claim.New && !m.IntentImplied
}

// isForeign reports whether r belongs to commands, URLs and placeholders rather than to names.
func isForeign(r rune) bool {
	return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && !strings.ContainsRune("/._-+@$()[]", r)
}

// isTypoOf reports whether two names are one letter apart, or differ in case. Those that differ in a digit are meant to.
func isTypoOf(name, other string) bool {
	const shortest = 3
	withoutDigits := func(s string) string { return strings.Join(strings.FieldsFunc(s, unicode.IsDigit), "") }
	if min(len(name), len(other)) < shortest || max(len(name), len(other)) > 100 || name[0]|0x20 != other[0]|0x20 && name[1] != other[1] &&
		name[1] != other[0] && name[0] != other[1] {
		return false
	}
	return (strings.EqualFold(name, other) || edlib.OSADamerauLevenshteinDistance(name, other) == 1) &&
		withoutDigits(name) != withoutDigits(other)
}

func codeList(items []string) string {
	spans := make([]string, len(items))
	for i, item := range items {
		spans[i] = Code(item)
	}
	return strings.Join(spans, ", ")
}
