// Package mention finds what a plan claims about a repository: the places that it names, what it means to do to them, and
// the names and code that it says are there. It does no I/O and knows no tree, so a mention is only a candidate.
package claim

import (
	"github.com/yuin/goldmark/ast"

	"github.com/groundplan/groundplan/internal/base/markdown"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/repo/symbol"
)

// Site says which links to GitHub count: those on Host, such as "github.com", to the repository of Pin.
type Site struct {
	Host string
	Pin  source.Pin
}

// Span is a half-open range of bytes in a text.
type Span struct{ Start, End int }

// IsEmpty reports whether the span has no bytes.
func (s Span) IsEmpty() bool { return s.End <= s.Start }

// Form is how a place is written.
type Form uint8

// The forms.
const (
	CodeSpan   Form = iota // `a.go:12`
	Prose                  // a.go:12, or "line 12" of a file that is named elsewhere
	LinkTarget             // [text](a.go#L12)
	Permalink              // an address on GitHub with the site's commit in it
	Marker                 // 【F:a.go†L12】
	InBlock                // the info string or first line of a block of code, or the header of a diff
)

// Intent is what a plan means to do with a place.
type Intent string

// The intents.
const (
	Evidence Intent = "evidence"
	Edit     Intent = "edit"
	New      Intent = "new"
	Delete   Intent = "delete"
)

// Mention is one place that a text may name. A list of ranges, of names or of paths in braces gives one for each.
type Mention struct {
	// Path is as it is written, without outer slashes, ./ and ../. It may be short, or a glob. It is "" for a commit.
	Path string
	// Lines is zero if none are named, and otherwise as written, even if reversed. Line 0 alone becomes 0-1, so that it
	// differs from none.
	Lines source.LineRange
	// Commit is what may be the id of a commit.
	Commit string
	Intent Intent
	Symbol *Symbol
	Quote  *Quote
	Style
	Doubts

	// Text says which of the texts has the mention: 0 is the body. Line is its line there.
	Text, Line int
	Form       Form
	// Place is all of the mention that a link can be made of, or a note put after: a code span with its backticks, a
	// path in prose, an address.
	Place Span
	// PathAt, StartAt and EndAt are the bytes of the path and of the two numbers. PathAt may be far from Place, and be
	// shared with other mentions. It is empty where the path cannot be replaced, as in braces.
	PathAt, StartAt, EndAt Span
	// Note is the remark that a successor left after the mention, such as " (edited since 1a2b3c4)". Without one it is
	// empty, and stands where one would go.
	Note Span
	// Gone says that the note is of lines that were deleted.
	Gone bool
	// InLink says that Place is a link's text already.
	InLink bool
	// LinkLabel is the text between the brackets of the link that the mention is in, or is the target of.
	LinkLabel Span
	// Node is the code span, for that form.
	Node ast.Node
}

// Style is how a path was written, beyond its name.
type Style struct {
	// Absolute is set for a path from the root of a disk or of a home folder, and Above for one that starts with ../.
	Absolute, Above    bool
	DotSlash, EndSlash bool
}

// Doubts are the reasons to raise no alarm about a mention.
type Doubts struct {
	// Hedged says that it is given as an example, as something that may not exist, or as something outside the repository.
	Hedged bool
	// SpeaksOfRemoval says that its sentence has a word for taking something away, whatever that is.
	SpeaksOfRemoval bool
	// IsWord says that nothing makes it look like a path, so that it counts only if a file has just that name.
	IsWord bool
	// MayCreate says that its sentence speaks of making something.
	MayCreate bool
	// Proposed says that its sentence or section tells what is to be, and not what is.
	Proposed bool
	// IntentImplied says that the intent was taken from a verb that could mean another, as "add" can.
	IntentImplied bool
	// PathImplied says that only the lines are written here, and that the file is the one that the passage seems to be about.
	PathImplied bool
	// Apart says that the lines are not written beside the path, which has a mention of its own.
	Apart bool
	// Approximate says that the lines are given as "about" or "near".
	Approximate bool
}

// Symbol is a name that a plan ties to a place.
type Symbol struct {
	symbol.Name
	// Parameters are those of a signature, if the plan gives one. Typed says that it cannot be a call.
	Parameters []string
	Typed      bool
	// Addressed says that it is written as path::Name, and so stands for its definition's lines.
	Addressed bool
	// Role is what the name is said to do at the place.
	Role Role
	// Asserted says that the plan states it as a fact. Otherwise it may be what the change will put there.
	Asserted bool
	// OrAt are the other ranges of a list, at any of which it may stand.
	OrAt []source.LineRange
	// Nearby says that it is claimed only of the file, as after "see" or in a list, and not of these very lines.
	Nearby bool
}

// Quote is code that a plan shows as it is at a place.
type Quote struct {
	// Text may leave parts out, with "...".
	Text string
	// Asserted says that the plan shows it as today's code. Likely says that it seems to, which counts if most of it is
	// in the file. With neither it may be proposed.
	Asserted, Likely bool
}

// HasLines reports whether the mention is of only part of a file.
func (m Mention) HasLines() bool { return m.Lines != source.LineRange{} }

// Offset tells the mention from those of other places in its text.
func (m Mention) Offset() int {
	if !m.StartAt.IsEmpty() {
		return m.StartAt.Start
	}
	return m.Place.Start
}

// Name is an identifier in a code span.
type Name struct {
	Word       string
	Text, Line int
}

// Claims is all that some texts say about a repository.
type Claims struct {
	Mentions []Mention
	// Names are in the order of their first use.
	Names []Name
	// Introduced are the words that the plan itself brings in: those that it asks to add, and those of the code that it proposes.
	Introduced map[string]bool
	// Created are the paths that its commands and its drawings of folders show as made.
	Created []string

	named map[string]bool
}

// Add reads one more of a plan's texts, whose number its mentions then carry. A text that is past a limit of
// Markdown claims nothing, and the error is a *markdown.LimitError.
func (c *Claims) Add(number int, text string, site Site) error {
	document, err := markdown.Parse(text)
	if err == nil {
		c.AddParsed(number, document, site)
	}
	return err
}

// AddParsed is Add for a text that is parsed already.
func (c *Claims) AddParsed(number int, document markdown.Document, site Site) {
	if c.Introduced == nil {
		c.Introduced, c.named = map[string]bool{}, map[string]bool{}
	}
	text := string(document.Source)
	r := reader{claims: c, text: withoutNotes(text), number: number, site: site, first: len(c.Mentions)}
	r.frontMatterEnd = len(frontMatter.FindString(r.text))
	r.blocks(document.Root, setting{})
	r.finish()
	findNotes(text, c.Mentions[r.first:])
}

// MostLinked is how many ranges of a text of so many bytes are made into links. A range takes two bytes to write
// and a hundred to link, so without a bound a list of them would make a huge page.
func MostLinked(textBytes int) int { return 20 + textBytes/20 }
