// Package syntax finds the definitions in one file, and what each use of a name is. A parser can crash, hang or
// take much memory, so only the workers of package symbol call Parse.
package syntax

import (
	"cmp"
	"slices"
	"sort"
)

// Kind is what a definition defines.
type Kind string

// The kinds.
const (
	Function  Kind = "function"
	Method    Kind = "method"
	Class     Kind = "class"
	Struct    Kind = "struct"
	Interface Kind = "interface" // traits too
	Enum      Kind = "enum"
	Type      Kind = "type"
	Module    Kind = "module" // namespaces too
	Constant  Kind = "constant"
	Variable  Kind = "variable"
	Macro     Kind = "macro"
	// Prototype is a function or method of C or C++ that is declared here and defined elsewhere.
	Prototype Kind = "prototype"
	// Field is a member that holds data, or a case of an enumeration. An outline leaves these out.
	Field   Kind = "field"
	Heading Kind = "heading"

	// scope is a block that only gives its name to what it holds, as Rust's impl does.
	scope Kind = "scope"
)

// IsCallable reports whether a definition of this kind has parameters.
func (k Kind) IsCallable() bool { return k == Function || k == Method || k == Prototype }

// Symbol is a definition. Its lines take in decorators and annotations, but not the comment above.
type Symbol struct {
	Name string `json:"name"`
	Kind Kind   `json:"kind"`
	// Container is the enclosing names joined by dots. For a Go method it is the receiver's type.
	Container string `json:"container,omitempty"`
	StartLine int    `json:"startLine"`
	EndLine   int    `json:"endLine"`
	// Signature is the definition up to its body, on one line.
	Signature string `json:"signature"`

	// IsStub marks a signature that has no code of its own: an @overload of Python, or one without a body in TypeScript.
	IsStub bool `json:"-"`
	// NameEnd is the offset in the text just after the name.
	NameEnd int `json:"-"`
	// Parent is the index of the symbol within whose text this one stands, or -1.
	Parent int `json:"-"`
}

// Qualified is the name with its container.
func (s Symbol) Qualified() string {
	if s.Container == "" {
		return s.Name
	}
	return s.Container + "." + s.Name
}

// Role is what a name does at one place.
type Role string

// The roles. A reference has one of the first four.
const (
	Call    Role = "call"
	Extends Role = "extends"
	Import  Role = "import"
	Other   Role = "other"
	// Defines is the name in its own definition.
	Defines Role = "defines"
	// Prose is a name within a comment or a string.
	Prose Role = "prose"
)

// Span is a half-open range of bytes.
type Span struct{ Start, End uint32 }

// File is what parsing found. Every list is in the order of the text.
type File struct {
	Symbols []Symbol
	// Prose is comments and the text of strings. Neither it nor Imports has spans that overlap.
	Prose, Imports []Span
	// Defined, Called and Extended hold the offsets at which such names end.
	Defined, Called, Extended []uint32
}

// Outline returns the symbols without the fields.
func (f *File) Outline() []Symbol {
	outline := make([]Symbol, 0, len(f.Symbols))
	for _, symbol := range f.Symbols {
		if symbol.Kind != Field {
			outline = append(outline, symbol)
		}
	}
	return outline
}

// Enclosing returns the innermost definition, other than a field, that has the line.
func (f *File) Enclosing(line int) (Symbol, bool) {
	i := sort.Search(len(f.Symbols), func(i int) bool { return f.Symbols[i].StartLine > line }) - 1
	for ; i >= 0; i = f.Symbols[i].Parent {
		if symbol := f.Symbols[i]; symbol.EndLine >= line && symbol.Kind != Field {
			return symbol, true
		}
	}
	return Symbol{}, false
}

// RoleAt returns the role of the name that ends at the offset.
func (f *File) RoleAt(end int) Role {
	endsThere := func(ends []uint32) bool {
		_, found := slices.BinarySearch(ends, uint32(end))
		return found
	}
	within := func(spans []Span) bool {
		i := sort.Search(len(spans), func(i int) bool { return int(spans[i].End) >= end })
		return i < len(spans) && int(spans[i].Start) < end
	}
	switch {
	case within(f.Prose):
		return Prose
	case within(f.Imports):
		return Import
	case endsThere(f.Defined):
		return Defines
	case endsThere(f.Extended):
		return Extends
	case endsThere(f.Called):
		return Call
	}
	return Other
}

// Bytes is about how much memory the file takes.
func (f *File) Bytes() int {
	const perSymbol = 120
	total := 8*(len(f.Prose)+len(f.Imports)) + 4*(len(f.Defined)+len(f.Called)+len(f.Extended))
	for _, symbol := range f.Symbols {
		total += perSymbol + len(symbol.Name) + len(symbol.Container) + len(symbol.Signature)
	}
	return total
}

// merged sorts spans, and joins those that overlap.
func merged(spans []Span) []Span {
	slices.SortFunc(spans, func(a, b Span) int { return cmp.Compare(a.Start, b.Start) })
	joined := spans[:0]
	for _, span := range spans {
		if last := len(joined) - 1; last >= 0 && span.Start <= joined[last].End {
			joined[last].End = max(joined[last].End, span.End)
		} else {
			joined = append(joined, span)
		}
	}
	return joined
}
