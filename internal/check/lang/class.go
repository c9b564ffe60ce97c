// Package lang turns the prose of a plan into the classes of its words, so that no rule knows a human language. Each language is
// one file in the folder words, whose README gives the format.
package lang

import "slices"

// Class is a set of the meanings below. A word may have several.
type Class uint64

// The meanings. words/README.md says what belongs in each.
const (
	Other   Class = 1 << iota // a word that means nothing here
	Foreign                   // a word of a language that has no list
	Tag                       // a number, a task's id, or a box
	Atom                      // a path, some lines or a code span, which the caller puts in

	Stop
	Comma
	Colon
	Dash
	Arrow
	Open
	Close
	Strike

	Article
	Then
	And
	Or
	In
	To
	From
	Of
	With
	Own
	Within
	Object

	Is
	Has
	Defined
	Use
	Import
	See
	Like
	Find

	Order
	Create
	Add
	New
	Edit
	Vague
	Delete
	Move
	Named
	Rename

	File
	Where
	Test
	Thing
	Part
	Line
	Commit
	Comment
	Port
	Parameter

	Will
	Today
	Old
	Not
	Absent
	Maybe
	If
	Example
	Elsewhere
	Runtime
	About
	Sketch

	// Makes is any word for bringing something in, and Action any for what is done to a file.
	Makes  = Create | Add | New
	Action = Makes | Edit | Delete
)

var classNames = map[string]Class{
	"common": Other, "foreign": Foreign, "stop": Stop, "comma": Comma, "colon": Colon, "dash": Dash, "arrow": Arrow, "open": Open,
	"close": Close, "strike": Strike, "article": Article, "then": Then, "and": And, "or": Or, "in": In, "to": To, "from": From, "of": Of,
	"with": With, "own": Own, "within": Within, "object": Object, "is": Is, "has": Has, "defined": Defined, "use": Use, "import": Import,
	"see": See, "like": Like, "find": Find, "order": Order, "create": Create, "add": Add, "new": New, "edit": Edit, "vague": Vague,
	"delete": Delete, "move": Move, "named": Named, "file": File, "where": Where, "test": Test, "thing": Thing, "part": Part, "line": Line,
	"commit": Commit, "comment": Comment, "port": Port, "will": Will, "today": Today, "old": Old, "not": Not, "absent": Absent, "maybe": Maybe,
	"example": Example, "elsewhere": Elsewhere, "runtime": Runtime, "about": About, "sketch": Sketch, "rename": Rename, "parameter": Parameter,
	"if": If,
}

// Is reports whether the two have a meaning in common.
func (c Class) Is(other Class) bool { return c&other != 0 }

// Words is a run of words and signs.
type Words []Class

// Has reports whether some word is of a class.
func (w Words) Has(c Class) bool { return slices.ContainsFunc(w, c.Is) }

// Only reports whether every word is of a class.
func (w Words) Only(c Class) bool { return len(w.Skip(c)) == 0 }

// Union returns all that the words mean.
func (w Words) Union() (all Class) {
	for _, word := range w {
		all |= word
	}
	return all
}

// First returns the first word, or Stop if there is none.
func (w Words) First() Class {
	if len(w) == 0 {
		return Stop
	}
	return w[0]
}

// Last returns the last word, or Stop if there is none.
func (w Words) Last() Class { return w[max(0, len(w)-1):].First() }

// SkipOne drops the first word.
func (w Words) SkipOne() Words { return w[min(1, len(w)):] }

// TrimOne drops the last word.
func (w Words) TrimOne() Words { return w[:max(0, len(w)-1)] }

// Skip drops the words of a class from the start.
func (w Words) Skip(c Class) Words {
	for len(w) > 0 && w[0].Is(c) {
		w = w[1:]
	}
	return w
}

// Trim drops the words of a class from the end.
func (w Words) Trim(c Class) Words {
	for len(w) > 0 && w.Last().Is(c) {
		w = w.TrimOne()
	}
	return w
}

// Until returns the words before the first of a class, or all if there is none.
func (w Words) Until(c Class) Words {
	if at := slices.IndexFunc(w, c.Is); at >= 0 {
		return w[:at]
	}
	return w
}

// Since returns the words after the last of a class, or all if there is none.
func (w Words) Since(c Class) Words {
	start := len(w)
	for start > 0 && !w[start-1].Is(c) {
		start--
	}
	return w[start:]
}

// Outside returns the words that are not in brackets.
func (w Words) Outside() (outside Words) {
	depth := 0
	for _, word := range w {
		switch {
		case word.Is(Open):
			depth++
		case word.Is(Close) && depth > 0:
			depth--
		case depth == 0:
			outside = append(outside, word)
		}
	}
	return outside
}

// Head returns at most the first few words.
func (w Words) Head(count int) Words { return w[:min(count, len(w))] }

// Tail returns at most the last few words.
func (w Words) Tail(count int) Words { return w[max(0, len(w)-count):] }
