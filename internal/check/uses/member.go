package uses

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check/code"
	"github.com/groundplan/groundplan/internal/repo/symbol"
)

// member finds the uses of a method or a field, which only its receiver tells from a namesake.
type member struct {
	*Finder
	Definition
	// kin are the types whose member of that name is this one, or must fit it. rivals are the others that have such a member.
	kin, rivals map[string]bool
	givers      map[string]verdict
	// namesakes are the definitions of the rivals. isCut says that there may be more.
	namesakes []Definition
	isCut     bool
	// hasTwin says that another type has both the owner's name and such a member.
	hasTwin bool
	// isOfLibrary says that other people's types have such a member too.
	isOfLibrary bool
}

// maxOwnerFiles is how many of the files that name a member's type are read, for its subtypes and for what gives a value of it.
const maxOwnerFiles = 60

func (f *Finder) newMember(d Definition, namesakes []Definition, files []*file, isCut bool) member {
	namesakes = slices.DeleteFunc(namesakes, func(other Definition) bool { return other.owner == nil })
	if d.Owner != "" {
		naming, _ := f.readHolders(d.Path, maxOwnerFiles, d.Owner)
		files = slices.Concat(files, slices.DeleteFunc(naming, func(read *file) bool { return slices.Contains(files, read) }))
	}
	m := member{Finder: f, Definition: d, kin: f.kinOf(d, namesakes, files), rivals: map[string]bool{}, isCut: isCut}
	for _, other := range namesakes {
		switch isField := other.Parameters == nil && d.Parameters != nil && d.at.family.keepsFieldsApart(); {
		case isField:
		case m.isTwin(other):
			m.hasTwin = true
		case !m.isKin(other.owner):
			m.rivals[other.Owner], m.namesakes = true, append(m.namesakes, other)
		}
	}
	isOfForeignTrait := d.at.family == rust && len(d.owner.bases) > 0 && !d.owner.isInterface && !m.kin[d.owner.bases[0]]
	m.givers, m.isOfLibrary = m.giversIn(files), isLibraryName(d.Name) || isOfForeignTrait
	return m
}

// isTwin reports whether a definition is of another type that has the same name as the owner.
func (m member) isTwin(other Definition) bool {
	isSplit := m.at.family == golang && m.isBeside(other.at.file) || m.at.family == cFamily || m.at.family == ruby || m.at.family == "swift"
	return other.Owner == m.Owner && other.Path != m.Path && !isSplit
}

func (m member) isKin(head *typeHead) bool {
	isBelow := func(base string) bool { return m.kin[base] && (!m.isApart || !slices.Contains(m.owner.bases, base)) }
	return head != nil && (m.kin[head.name] || slices.ContainsFunc(head.bases, isBelow))
}

func (m member) usesIn(f *file) (uses []Use) {
	if m.hasTwin && !m.seesOwner(f) {
		return nil
	}
	receivers := map[string]verdict{}
	for s := range f.spots(m.Name) {
		use := s.use()
		if owner, _, isDefinition := s.definition(); isDefinition {
			if m.isKin(owner) && (f.path != m.Path || owner.name != m.Owner) && m.fitsOverride(use) {
				use.Role = Overrides
				if !m.owner.isInterface && owner.isInterface || slices.Contains(m.owner.bases, owner.name) {
					use.Role = Declares
				}
				uses = append(uses, use)
			}
			continue
		}
		if statement, isImport := s.importAt(); isImport {
			if m.importsFromKin(statement) {
				uses = append(uses, Use{Path: f.path, Line: use.Line, Role: Imports})
			}
			continue
		}
		receiver, hasReceiver := s.qualifier()
		if m.Parameters != nil && use.Arguments == nil && f.family.keepsFieldsApart() && !bytes.HasSuffix(s.before(), []byte("::")) {
			continue
		}
		if _, isJudged := receivers[receiver]; hasReceiver && !isJudged {
			receivers[receiver] = m.judgeReceiver(f, receiver)
		}
		found := receivers[receiver]
		if !hasReceiver || isSelf(s, receiver) {
			found = m.judgeOwn(s, hasReceiver)
		}
		if m.fits(use) && (found == ours || found == unknown && m.isOursByName(f, use)) {
			uses = append(uses, use)
		}
	}
	for use, object := range f.patches(m.Name) {
		if found := m.judgeReceiver(f, object); found == ours || found == unknown && m.isOursByName(f, use) {
			uses = append(uses, use)
		}
	}
	slices.SortStableFunc(uses, func(a, b Use) int { return a.Line - b.Line })
	return uses
}

// seesOwner reports whether a file means the owner, and not another type of its name.
func (m member) seesOwner(f *file) bool {
	owner, exists := m.Define(m.Path, symbol.Name{Last: m.Owner})
	if !exists || f.path == m.Path {
		return m.isBeside(f) || slices.ContainsFunc(f.imports(), func(i imported) bool { return m.resolve(f.path, i.module) == path.Dir(m.Path) })
	}
	r := m.newTopLevel(owner, nil, true).reachOf(f)
	return len(r.names) > 0 || len(r.qualifiers) > 0 && !f.family.hasPackages()
}

func (m member) importsFromKin(statement imported) bool {
	return m.kin[statement.module[strings.LastIndexByte(statement.module, '.')+1:]]
}

// fits reports whether the definition can take a call. One that it cannot take is of a namesake.
func (m member) fits(use Use) bool {
	if m.Parameters == nil || use.Arguments == nil || m.IsOverloaded {
		return true
	}
	return takes(m.Definition, use.Arguments)
}

func takes(d Definition, arguments []string) bool {
	signature := d.Signature()
	call := signature.CallOf(arguments)
	unbound := call // it may be called through its type, with the receiver first, or have a block after it
	unbound.Positional--
	isLoose := d.at.family != jvm && d.at.family != golang && d.at.family != rust && d.at.family != python && d.at.family != script
	return isLoose || signature.Takes(call) || path.Ext(d.Path) == ".kt" ||
		(d.at.family == python || d.at.family == rust) && call.Positional > 0 && signature.Takes(unbound) && mayBeReceiver(arguments[0])
}

func mayBeReceiver(argument string) bool {
	return strings.HasSuffix(argument, "self") || strings.HasPrefix(argument, "&")
}

// fitsOverride reports whether a definition in a subtype is of the same member, and no overload of it.
func (m member) fitsOverride(use Use) bool {
	hasOverloads := m.at.family == jvm || m.at.family == csharp || m.at.family == cFamily || m.at.family == golang
	isOfSameKind := (use.Arguments == nil) == (m.Parameters == nil)
	return isOfSameKind && !hasOverloads || m.at.family == script || use.Arguments != nil && len(use.Arguments) == len(m.Parameters)
}

// isOursByName decides a use whose receiver says nothing. Then the name must be one that nothing else is likely to have.
func (m member) isOursByName(f *file, use Use) bool {
	isMentioned := func(types map[string]bool) bool {
		for name := range types {
			if name != "" && f.has(name) {
				return true
			}
		}
		return false
	}
	mayBeRival := slices.ContainsFunc(m.namesakes, func(other Definition) bool {
		return other.isVisibleIn(f) && (use.Arguments == nil || other.Parameters == nil || takes(other, use.Arguments))
	})
	isCalled := use.Arguments != nil || f.family == ruby
	switch isRare := code.IsIdentifier(m.Name) && !m.isOfLibrary; {
	case m.Parameters != nil && !isCalled && !isRare:
		return false
	case mayBeRival || m.isCut:
		return isRare && isMentioned(m.kin) && !isMentioned(m.rivals)
	case isRare && (m.Parameters != nil || len(code.Parts(m.Name)) > 2):
		return true
	}
	return !m.isOfLibrary && (isMentioned(m.kin) || m.isNear(f))
}

// isNear reports whether a file is in the package of a member of Go, or imports that.
func (m member) isNear(f *file) bool { return f.family == golang && m.seesOwner(f) }

// libraryNames are those of members that the standard libraries have too, in small letters and without underscores.
var libraryNames = func() map[string]bool {
	names := map[string]bool{}
	for name := range strings.FieldsSeq(`add addall addeventlistener append apply asref asstr bind build call catch charat clear clone close compareto
		concat contains containskey context copy count debug default delete done drop each emit encode decode endswith entries equals err error every
		exec execute exists extend filter find first flatmap flush fmt foreach format from fromstr get getclass getid getitem getmessage getmut getname
		getpath getstring gettext gettime gettype getvalue has hash hashcode hasnext includes index indexof info insert into intoiter isempty isnone
		issome items iter itermut join key keys last len length list load lock log lower map marshaljson match max min name new next now on open parse path
		pop print push put read readline reduce remove removeitem replace reset resolve run send servehttp set setdefault setitem setname settext
		setvalue size slice some sort split start startswith status stop stream string strip text then tojson tolist toowned tostring trim type
		unlock unmarshaljson unwrap update value valueof values wait warn write writeheader writestring`) {
		names[name] = true
	}
	return names
}()

func isLibraryName(name string) bool { return libraryNames[folded(name)] }

// folded returns a name in small letters and without underscores.
func folded(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// isSelf reports whether a receiver is the one of the method that a spot stands in.
func isSelf(s spot, receiver string) bool {
	if s.family != golang {
		return slices.Contains([]string{"self", "this", "cls", "Self", "super", "base", "static", "parent"}, receiver)
	}
	index := s.lineOf(s.start)
	for s.lines()[index].parent >= 0 {
		index = s.lines()[index].parent
	}
	match := goReceiver.FindSubmatch(s.textOf(index))
	return match != nil && receiver != "" && string(match[1]) == receiver && bytes.HasSuffix(s.before(), []byte(receiver+"."))
}
