package uses

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check/code"
	"github.com/groundplan/groundplan/internal/repo/syntax"
)

// verdict is whose member a receiver has.
type verdict uint8

const (
	unknown verdict = iota
	ours
	theirs
)

// judgeOwn decides a member that is called on the type's own value, or with no receiver at all.
func (m member) judgeOwn(s spot, hasReceiver bool) verdict {
	if !hasReceiver && (!s.family.hasBareMembers() || s.isLabel()) {
		return theirs
	}
	mayInherit := s.family == golang
	for _, head := range s.enclosingTypes() {
		switch {
		case m.isKin(head):
			return ours
		case m.rivals[head.name]:
			return theirs
		}
		mayInherit = mayInherit || len(head.bases) > 0
	}
	isImported := func(i imported) bool { return m.importsFromKin(i) && (i.takesAll || i.names[0].name == m.Name) }
	switch {
	case !hasReceiver && s.family.hasPackages() && slices.ContainsFunc(s.imports(), isImported):
		return ours
	case mayInherit && (hasReceiver || s.arguments() != nil) && len(s.definitions(m.Name)) == 0:
		return unknown
	}
	return theirs
}

// judgeReceiver decides by what a file says of a receiver: that it is a type or a module, which type it is given, or else by its name.
func (m member) judgeReceiver(f *file, receiver string) verdict {
	switch {
	case receiver == "":
		return unknown
	case m.typeMadeBy(receiver) != "" && m.kin[m.typeMadeBy(receiver)]:
		return ours
	case m.rivals[receiver], m.isOfLibrary && f.family == rust && isTypeName(receiver), f.isForeignModule(m.Finder, receiver) && !f.hasField(receiver):
		return theirs
	}
	var isOurs, isTheirs bool
	for _, name := range f.typesGivenTo(receiver) {
		made := m.typeMadeBy(name)
		isOurs = isOurs || made != "" && m.kin[made] || m.givers[name] == ours
		isTheirs = isTheirs || made != "" && m.rivals[made] // a class may have no name
	}
	if !isOurs && !isTheirs && m.givers[receiver] == ours {
		return ours
	}
	if !isOurs && !isTheirs {
		ourLength, theirLength := longestNamedLike(m.kin, receiver), longestNamedLike(m.rivals, receiver)
		isOurs = ourLength > theirLength && (!m.isOfLibrary || f.has(m.Owner))
		isTheirs = theirLength > ourLength
	}
	switch {
	case isOurs && !isTheirs:
		return ours
	case isTheirs && !isOurs:
		return theirs
	}
	return unknown
}

// typeMadeBy returns the type that a word stands for: itself or, for a constructor such as NewStore, what that makes.
func (m member) typeMadeBy(word string) string {
	if m.kin[word] || m.rivals[word] {
		return word
	}
	return strings.TrimPrefix(strings.TrimPrefix(word, "New"), "new")
}

// isTypeName reports whether a word is written as a type's is, and not as a variable's or a constant's.
func isTypeName(word string) bool { return isCapitalised(word) && word != strings.ToUpper(word) }

// giversIn returns the functions and fields of some files that give a value of the owner's type. A name that also gives a rival's is theirs.
func (m member) giversIn(files []*file) map[string]verdict {
	const mostRivals = 10
	givers := map[string]verdict{}
	note := func(kind string, whose verdict) {
		for i := 0; i < len(files) && kind != ""; i++ {
			for s := range files[i].spots(kind) {
				if name := s.giver(); name != "" && (whose == ours || givers[name] == ours) {
					givers[name] = whose
				}
			}
		}
	}
	note(m.Owner, ours)
	for _, rival := range m.namesakes[:min(len(m.namesakes), mostRivals)] {
		note(rival.Owner, theirs)
	}
	return givers
}

var (
	// nameAfterType is that of a method or a field, in a language that writes its type first.
	nameAfterType = regexp.MustCompile(`^(?:<[^()]*>)?[ *&?]+(\w+)(?:[(;]| [={])`)
	fieldOfType   = regexp.MustCompile(`^(?:(?:pub(?:\(\w+\))?|public|private|protected|readonly|static|val|var|let) )*(\w+)[?!]?:? +[&*]?(?:\w+(?:::|\.|<))*$`)
	resultOfType  = regexp.MustCompile(`\)(?: ->|:)? \(?(?:\w+<)?(?:&(?:'\w+ )?(?:mut )?|\*)?(?:\w+(?:::|\.))*$`)
)

// giver returns the function whose result, or the field whose value, is declared to be of the type at a spot. It is "" for any other spot.
func (s spot) giver() string {
	index := s.lineOf(s.start)
	parent := s.lines()[index].parent
	isInType := s.typeAt(parent) != nil
	if !isInType && parent >= 0 {
		return ""
	}
	if name := nameAfterType.FindSubmatch(s.after()); name != nil && s.family.hasBareMembers() {
		return string(name[1])
	}
	if name := fieldOfType.FindSubmatch(s.before()); name != nil && (isInType || s.family == rust) {
		return string(name[1])
	}
	if resultOfType.Match(s.before()) && bytes.IndexByte(s.after(), '(') != 0 {
		return string(syntax.GuessDefined(s.textOf(index)))
	}
	return ""
}

// hasField reports whether a word is also the name of something that the code keeps on its own object.
func (f *file) hasField(word string) bool { return f.has("self."+word) || f.has("this."+word) }

// isForeignModule reports whether a word stands for a module, or for something that is imported from other people's code.
func (f *file) isForeignModule(finder *Finder, word string) bool {
	return slices.ContainsFunc(f.imports(), func(i imported) bool {
		isTaken := slices.ContainsFunc(i.names, func(n importedName) bool { return n.as == word })
		isPackage := f.family == golang && i.alias == "" && strings.HasSuffix("/"+i.module, "/"+word) && finder.resolve(f.path, i.module) == ""
		isForeign := (f.family == python || f.family == script) && isTaken && finder.resolve(f.path, i.module) == ""
		return i.alias == word && f.family != golang || isPackage || isForeign
	})
}

// typesGivenTo returns the words that may be the type of a variable: those after it where it is declared or assigned, and the one before it.
func (f *file) typesGivenTo(variable string) (words []string) {
	const most = 8 // words after one place
	for s := range f.spots(variable) {
		after := bytes.TrimPrefix(bytes.TrimPrefix(s.after(), []byte(", err")), []byte("()"))
		if before := bytes.TrimRight(s.before(), " *&?"); f.family.hasBareMembers() || f.family == php {
			words = append(words, lastWord(withoutBracketed(bytes.TrimSuffix(before, []byte(" $")), '<', '>')))
		}
		if len(after) == 0 || bytes.IndexByte([]byte(" :?="), after[0]) < 0 {
			continue
		}
		ends := ",);{"
		if bytes.Contains(after, []byte("<'")) { // a lifetime stands before the type that matters
			ends = ends[1:]
		}
		if end := bytes.IndexAny(after, ends); end >= 0 {
			after = after[:end]
		}
		after, _, _ = bytes.Cut(after, []byte("("))
		count := 0
		for word := range code.Words(after) {
			if count++; count <= most {
				words = append(words, string(word))
			}
		}
	}
	return words
}

// longestNamedLike returns how much of a receiver's name is the end of the name of one of some types, as store is of UserStore, or the
// other way round.
func longestNamedLike(types map[string]bool, receiver string) (length int) {
	const shortest = 4
	for name := range types {
		a, b := folded(name), folded(receiver)
		if shared := min(len(a), len(b)); shared >= shortest && (strings.HasSuffix(a, b) || strings.HasSuffix(b, a)) {
			if a == b {
				shared++ // Store is likelier than UserStore
			}
			length = max(length, shared)
		}
	}
	return length
}
