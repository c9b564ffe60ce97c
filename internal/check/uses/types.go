package uses

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check/code"
)

// typeHead is what opens the members of a type.
type typeHead struct {
	// name is "" for a class or an object that has none.
	name string
	// bases are the types that it extends or implements.
	bases []string
	// isInterface says that others must supply the methods that it gives no body.
	isInterface bool
	line        int // its index
}

var (
	namedType = regexp.MustCompile(`^(?:[\w@.]+(?:\([^()]*\))? )*?(class|struct|interface|enum|trait|record|object|protocol|extension|module) ` +
		`(?:class |struct )?(?:\w+::)*(\w+)`)
	goType     = regexp.MustCompile(`^(?:type )?(\w+)(?:\[.*\])? +(struct|interface) *\{`)
	goReceiver = regexp.MustCompile(`^func \((?:(\w+) )?\*?(\w+)[^)]*\) `)
	rustImpl   = regexp.MustCompile(`^(?:unsafe )?impl\s+(?:(?:\w+::)*(\w+)\s+for\s+)?[&\s]*(?:mut |dyn )?(?:\w+::)*(\w+)`)
	// namelessType is new Store() { in Java, object : Store { in Kotlin, and an object of a given type in TypeScript.
	namelessType = regexp.MustCompile(`\bnew (?:\w+\.)*(\w+)(?:<.*>)?\([^()]*\) ?\{$|\bobject : (?:\w+\.)*(\w+).*\{$|: (\w+)(?:<.*>)? = \{$`)
	abstractBase = regexp.MustCompile(`\b(?:Protocol|ABC|ABCMeta)\b`)
)

// typeAt returns the type that a line opens, or nil.
func (f *file) typeAt(index int) *typeHead {
	if index < 0 {
		return nil
	}
	head, isKnown := f.types[index]
	if !isKnown {
		if head = f.readType(index); head != nil {
			head.line = index
		}
		f.types[index] = head
	}
	return head
}

func (f *file) readType(index int) *typeHead {
	text := f.textOf(index)
	if f.family == golang {
		if match := goType.FindSubmatch(text); match != nil {
			return &typeHead{name: string(match[1]), isInterface: string(match[2]) == "interface"}
		}
		return nil
	}
	if !f.family.mayOpenType(text) {
		return nil
	}
	if f.family == rust && bytes.Contains(text, []byte("impl")) {
		if match := rustImpl.FindStringSubmatch(f.headAt(index)); match != nil {
			return &typeHead{name: match[2], bases: strings.Fields(match[1])}
		}
	}
	if match := namedType.FindSubmatch(text); match != nil {
		head, keyword := f.headAt(index), string(match[1])
		_, rest, _ := strings.Cut(head, " "+string(match[2]))
		isAbstract := keyword == "interface" || keyword == "trait" || keyword == "protocol" || strings.Contains(head, "abstract ")
		return &typeHead{name: string(match[2]), bases: f.basesIn(rest), isInterface: isAbstract || abstractBase.MatchString(rest)}
	}
	if match := namelessType.FindSubmatch(text); match != nil {
		return &typeHead{bases: []string{string(bytes.Join(match[1:], nil))}}
	}
	return nil
}

// mayOpenType rules out most lines, far quicker than the patterns do.
func (l family) mayOpenType(line []byte) bool {
	if l == python {
		return bytes.HasPrefix(line, []byte("class "))
	}
	return slices.ContainsFunc(typeMarks, func(mark string) bool { return bytes.Contains(line, []byte(mark)) })
}

var typeMarks = []string{"class ", "struct ", "interface ", "enum ", "trait ", "record ", "object ", "protocol ", "extension ", "module ", "impl", "new ", "= {"}

// headAt returns all of a type's head, on one line and without its type arguments.
func (f *file) headAt(index int) string {
	const longest = 1000
	text := f.bare()[f.lines()[index].start:]
	text = text[:min(len(text), longest)]
	ends := map[family]string{python: ":", ruby: "\n"}[f.family]
	if ends == "" {
		ends = "{;"
	}
	if end := bytes.IndexAny(text, ends); end >= 0 {
		text = text[:end]
	}
	text, _, _ = bytes.Cut(text, []byte("\n\n"))
	if f.family != ruby {
		text = withoutBracketed(text, '<', '>')
	}
	return string(bytes.Join(bytes.Fields(text), []byte(" ")))
}

// basesIn returns the types that a head names after its own name.
func (f *file) basesIn(rest string) (bases []string) {
	text := withoutBracketed([]byte(rest), '[', ']')
	if f.family != python { // in brackets stand the parameters of a constructor
		text = withoutBracketed(text, '(', ')')
	}
	for word := range code.Words(text) {
		if isCapitalised(string(word)) {
			bases = append(bases, string(word))
		}
	}
	return bases
}

func withoutBracketed(text []byte, opening, closing byte) (outside []byte) {
	depth := 0
	for i, b := range text {
		switch {
		case b == opening:
			depth++
		case b == closing && depth > 0 && text[i-1] != '-' && text[i-1] != '=':
			depth--
		case depth == 0:
			outside = append(outside, b)
		}
	}
	return outside
}

func isCapitalised(word string) bool {
	word = strings.TrimLeft(word, "_")
	return word != "" && 'A' <= word[0] && word[0] <= 'Z'
}

// enclosingTypes returns those that a spot stands in, the innermost first. A method of Go stands in its receiver's.
func (s spot) enclosingTypes() (heads []*typeHead) {
	const deepest = 30
	for index, depth := s.lineOf(s.start), 0; index >= 0 && depth < deepest; index, depth = s.lines()[index].parent, depth+1 {
		if head := s.typeAt(index); head != nil {
			heads = append(heads, head)
		} else if s.family == golang && s.lines()[index].parent < 0 {
			if match := goReceiver.FindSubmatch(s.textOf(index)); match != nil {
				heads = append(heads, &typeHead{name: string(match[2]), line: index})
			}
		}
	}
	return heads
}

// definingWords stand just before a name that is defined.
var definingWords = strings.Fields(`def defp func fn fun function class struct enum interface trait type record protocol object module
	defmodule typealias const static val var let define`)

// memberLead is what may stand before a member that has no defining word: modifiers, annotations and a type.
var memberLead = regexp.MustCompile(`^(?:[@\[][\w.]+(?:\(.*\))?\]? )*[\w\s<>\[\],.?*&:#$]*$`)

// definition reports whether a spot defines its word, and for which type. The owner is nil at the top of a file, and for what is local.
func (s spot) definition() (owner *typeHead, isLocal, isDefinition bool) {
	before, after := s.before(), s.after()
	index := s.lineOf(s.start)
	parent := s.lines()[index].parent
	if s.family == golang {
		if match := goReceiver.FindSubmatch(before); match != nil && len(match[0]) == len(before) {
			return &typeHead{name: string(match[2]), line: index}, false, true
		}
	}
	owner = s.typeAt(parent)
	keyword := lastWord(bytes.TrimRight(bytes.TrimSuffix(before, []byte("self.")), " *"))
	hasKeyword := slices.Contains(definingWords, keyword) && (keyword != "static" || s.family == rust) && !s.isInImport()
	switch {
	case hasKeyword:
		return owner, owner == nil && !s.isAtTop(parent), true
	case owner != nil && s.typeAt(index) == nil:
		return owner, false, s.isMember(before, after)
	case s.family == cFamily && s.isAtTop(parent) && len(before) > 0 && bytes.HasPrefix(after, []byte("(")):
		if class, isQualified := s.qualifier(); isQualified {
			owner = &typeHead{name: class, line: index}
		}
		return owner, false, memberLead.Match(before)
	}
	isAssigned := bytes.HasPrefix(after, []byte(" = ")) || bytes.HasPrefix(after, []byte(": "))
	isInGroup := s.family == golang && parent >= 0 && s.isAtTop(parent)
	return nil, false, len(before) == 0 && (isInGroup || isAssigned && parent < 0)
}

// isMember reports whether a spot that stands directly in a type is the name of a member.
func (s spot) isMember(before, after []byte) bool {
	next := bytes.TrimLeft(after, " ?!")
	switch s.family {
	case golang:
		return len(before) == 0 && len(after) > 0
	case python, ruby:
		return len(before) == 0 && len(next) > 0 && (next[0] == '=' || next[0] == ':')
	case script, rust:
		return !bytes.ContainsAny(before, ":<,.") && memberLead.Match(before) && (len(next) == 0 || bytes.IndexByte([]byte("(<:=;,{"), next[0]) >= 0)
	}
	isFollowed := len(next) == 0 || bytes.IndexByte([]byte("(=;{,"), next[0]) >= 0
	_, isQualified := s.qualifier()
	return isFollowed && !isQualified && memberLead.Match(before) && bytes.Count(before, []byte("<")) == bytes.Count(before, []byte(">")) &&
		!slices.Contains([]string{"extends", "implements", "throws", "new"}, lastWord(bytes.TrimRight(before, " ")))
}

var group = regexp.MustCompile(`^(?:(?:const|var|type) \($|(?:pub(?:\(\w+\))? )?mod |(?:export |declare )*namespace |\w+! \{|if |try:|else:|except\b)`)

// isAtTop reports whether what stands under a line counts as at the top of the file: under none, or in a group or a namespace.
func (f *file) isAtTop(parent int) bool {
	return parent < 0 || f.lines()[parent].parent < 0 && group.Match(f.textOf(parent))
}
