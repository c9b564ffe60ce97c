// Package claim finds what a plan says of a repository: the places that it names, what it means to do to them, and the names and
// code that it says are there. It does no I/O and knows no tree, so a mention is only a candidate.
package claim

import (
	"cmp"
	"slices"
	"sort"

	"github.com/groundplan/groundplan/internal/check/doc"
	"github.com/groundplan/groundplan/internal/check/lang"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/repo/symbol"
)

// Site says which links to GitHub count: those on Host, such as "github.com", to the repository of Pin.
type Site struct {
	Host string
	Pin  source.Pin
}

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
	InCommand              // `go run a.go`
)

// Naming is how surely a mention names its file.
type Naming uint8

// The namings.
const (
	Named   Naming = iota // the path is written at the place
	Word                  // nothing makes it look like a path, so it counts only if a file has just that name
	Earlier               // only lines are written here, of the one file that their sentence or list names
	Guessed               // only lines or code are here, and the file is the likeliest
	AnyOf                 // the same, but the others in OrPaths are as likely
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

// Intents are in the order of their strength.
var Intents = []Intent{Evidence, Edit, Delete, New}

// Basis is how an intent is known.
type Basis uint8

// The bases.
const (
	Stated    Basis = iota // by a mark, a label or a verb that can mean nothing else
	Implied                // by a verb that could, as "add" can
	Suspected              // by a label that stands before new files and old ones alike, as "Test:" does
)

// Purpose is an intent and its basis.
type Purpose struct {
	Intent Intent
	Basis  Basis
}

// States reports whether the plan says outright that it has one of some intents.
func (p Purpose) States(intents ...Intent) bool {
	return p.Basis == Stated && slices.Contains(intents, p.Intent)
}

// Stance is which code a sentence speaks of.
type Stance uint8

// The stances.
const (
	Described Stance = iota // it does not say
	Unclear                 // nor does the heading that it is under
	Current                 // it, or its heading, says that it is today's
	Proposed                // it asks for a change, or tells what will be
)

// Context is what stands around a mention.
type Context struct {
	// Before and After are the nearest words of its sentence, and Sentence is all that the sentence's words mean.
	Before, After lang.Words
	Sentence      lang.Class
	Stance        Stance
	// IsAside says that it is under a heading or in a list of what is gone, only thought of, or not in the repository.
	IsAside bool
	// IsDoubted says that its heading, list or row is of what may not be done: an option, an alternative, or later work.
	IsDoubted bool
	// IsListed says that its heading or list has an intent. IsInRowOfChange says that it opens a row whose table has a column of changes.
	IsListed, IsInRowOfChange bool
	// IsUnlisted says that its sentence is in a language that has no list of words.
	IsUnlisted bool
}

// Style is how a path was written, beyond its name.
type Style struct {
	// Absolute is set for a path from the root of a disk or of a home folder, and FromRoot for one in an address on GitHub.
	Absolute, FromRoot, DotSlash, EndSlash bool
	// Up is how often the path starts with ../.
	Up int
}

// Mention is one place that a text may name. A list of ranges, of names or of paths in braces gives one for each.
type Mention struct {
	// Path is as it is written, without outer slashes, ./ and ../. It may be short, or a glob. It is "" for a commit.
	Path string
	Style
	Naming Naming
	// OrPaths are the other files that a guess may be of, as they are written.
	OrPaths []string
	// Lines is zero if none are named, and otherwise as written, even if reversed. Line 0 alone becomes 0-1, so that it
	// differs from none. Approximate says that they are given as "about" or "near".
	Lines       source.LineRange
	Approximate bool
	// LinesFollow says that its passage goes on to give lines of the file.
	LinesFollow bool
	// Commit is what may be the id of a commit.
	Commit string
	Symbol *Symbol
	Quote  *Quote
	Purpose
	Context

	// Text says which of the texts has the mention: 0 is the body. Line is its line there.
	Text, Line int
	Form       Form
	// Place is all of the mention that a link can be made of, or a note put after: a code span with its backticks, a
	// path in prose, an address.
	Place doc.Span
	// PathAt, StartAt and EndAt are the bytes of the path and of the two numbers. PathAt may be far from Place, and be
	// shared with other mentions. It is empty where the path cannot be replaced, as in braces.
	PathAt, StartAt, EndAt doc.Span
	// Note is the remark that a successor left after the mention, such as " (edited since 1a2b3c4)". Without one it is
	// empty, and stands where one would go. Gone says that the note is of lines that were deleted, and IsDone that it is
	// of work that the commit has already.
	Note         doc.Span
	Gone, IsDone bool
	// InCode says that Place is a code span or within one, and InLink that it is a link's text already.
	InCode, InLink bool
	// IsMarkedInside says that its intent is given within its code span.
	IsMarkedInside bool
	// LinkLabel is the text between the brackets of the link that the mention is in, or is the target of.
	LinkLabel doc.Span
}

// HasLines reports whether the mention is of only part of a file.
func (m Mention) HasLines() bool { return m.Lines != source.LineRange{} }

// IsGuess reports whether the mention's file is only likely.
func (m Mention) IsGuess() bool { return m.Naming == Guessed || m.Naming == AnyOf }

// IsNeeded reports whether an order says to import or to use what the mention names.
func (m Mention) IsNeeded() bool { return m.Naming == Named && m.isNeeded() }

// ClaimsText reports whether the mention says anything of its file's text.
func (m Mention) ClaimsText() bool { return m.HasLines() || m.Symbol != nil || m.Quote != nil }

// AssertsText reports whether the mention says something of its file's text as a fact.
func (m Mention) AssertsText() bool {
	return m.HasLines() || m.Symbol != nil && m.Symbol.Asserted || m.Quote != nil && m.Quote.Asserted
}

// Offset tells the mention from those of other places in its text.
func (m Mention) Offset() int {
	if !m.StartAt.IsEmpty() {
		return m.StartAt.Start
	}
	return m.Place.Start
}

// Role is what a plan says that a name does at its place. A correction must lead to a place where it does the same.
type Role uint8

// The roles.
const (
	Unstated   Role = iota
	Definition      // `save` is defined in a.go:12
	Use             // the `save` call (a.go:12)
	Import          // the import of `save` (a.go:3)
	Part            // the check in `save` (a.go:12), which is some lines within the definition
)

// Symbol is a name that a plan ties to a place.
type Symbol struct {
	symbol.Name
	// Parameters are those of a signature, if the plan gives one. Typed says that it cannot be a call.
	Parameters []string
	Typed      bool
	// Addressed says that it is written as path::Name, and so stands for its definition's lines.
	Addressed bool
	Role      Role
	// IsWeak says that it is only one of a list, or is a word in small letters, as the name of a table or a branch is.
	IsWeak bool
	// Asserted says that the plan states it as a fact. Likely says that it stands beside the place with nothing against it, which counts
	// if the file lacks it altogether. With neither it may be what the change will put there.
	Asserted, Likely bool
	// IsSaidDefined says that the plan calls the place its definition in so many words, so that a call will not do.
	IsSaidDefined bool
	// OrAt are the other ranges of a list, at any of which it may stand.
	OrAt []source.LineRange
	// Nearby says that it is claimed only of the file, as after "see" or in a list, and not of these very lines.
	Nearby bool
}

// Quote is code that a plan shows as it is at a place.
type Quote struct {
	// Text may leave parts out, with "...". At is its offset in the plan.
	Text string
	At   int
	// Asserted says that the plan shows it as today's code. Likely says that it seems to, which counts if most of it is
	// in the file. With neither it may be proposed.
	Asserted, Likely bool
	// Verbatim says that it is given as the very text, as in a diff or after "currently:". Any other may be a paraphrase.
	Verbatim bool
}

// Name is an identifier in a code span.
type Name struct {
	Word string
	At
}

// At is where a plan says something: in which of its texts, and where in that.
type At struct{ Text, Line, Offset int }

// Plan is all that the texts of one plan say about a repository.
type Plan struct {
	// HasUnnamedTests says that it has an order to write tests that does not say where.
	HasUnnamedTests bool
	Mentions        []Mention
	Orders          []Order
	Branches        []Branch
	Listings        []Listing
	Commands        []Command
	Values          []Value
	Usages          []Usage
	Bridges         []Bridge
	// Needed are the names that an order says to call or to use, outside tests. Made are the commands that the plan says it adds.
	Needed []Name
	Made   []string
	// partLines are where the files of the first text start, if that is a folder. Own then has their paths, in the same order.
	partLines []int
	// Steps are those of the texts that have the plan's steps, in order. Whoever adds the texts says which those are.
	Steps []Step
	// Names are in the order of their first use.
	Names []Name
	// Introduced are the words that the plan itself brings in: those that it asks to add, and those of the code that it proposes.
	// MayIntroduce has the other names of the sentences that add something.
	Introduced, MayIntroduce map[string]bool
	// Uses counts the code spans that have each name.
	Uses map[string]int
	// Sources are the texts themselves, by their numbers.
	Sources map[int]string
	// Drawn are the paths that its commands and its drawings of folders show as made.
	Drawn    map[string]bool
	Silences []Silence
	// Files has the path in the repository of each text that is a file there.
	Files map[int]string
	// Own are the paths there of all that belongs to the plan, which the commit that it was written against need not have.
	Own []string

	named map[string]bool
}

// Step is a step of one of a plan's texts.
type Step struct {
	doc.Step
	Text int
}

// AddSteps takes the steps of one of the texts for steps of the plan.
func (p *Plan) AddSteps(number int, text *doc.Document) {
	for _, step := range text.Steps() {
		if len(p.Steps) < doc.MaxSteps {
			p.Steps = append(p.Steps, Step{step, number})
		}
	}
}

// PositionOf returns that of the step which has an offset of a text, counted from 1. It is 0 outside the steps.
func (p *Plan) PositionOf(text, offset int) int {
	at := sort.Search(len(p.Steps), func(i int) bool { return cmp.Or(p.Steps[i].Text-text, p.Steps[i].End-1-offset) >= 0 })
	if at < len(p.Steps) && p.Steps[at].Text == text && p.Steps[at].Start <= offset {
		return at + 1
	}
	return 0
}

// MayBringIn reports whether anything suggests that a name is the plan's own.
func (p *Plan) MayBringIn(word string) bool { return p.Introduced[word] || p.MayIntroduce[word] }

// IsEmpty reports whether there is nothing to check.
func (p *Plan) IsEmpty() bool {
	return len(p.Mentions)+len(p.Names)+len(p.Orders)+len(p.Branches)+len(p.Silences)+len(p.Commands)+len(p.Values)+len(p.Usages) == 0
}

// Add reads one more of a plan's texts, whose number its mentions then carry. Texts are added in the order of their numbers.
func (p *Plan) Add(number int, text *doc.Document, site Site) {
	if p.Introduced == nil {
		p.Introduced, p.MayIntroduce, p.Drawn, p.named = map[string]bool{}, map[string]bool{}, map[string]bool{}, map[string]bool{}
		p.Uses, p.Sources = map[string]int{}, map[int]string{}
	}
	p.Sources[number] = text.Text
	r := reader{plan: p, document: text, text: withoutNotes(text.Text), number: number, site: site, sections: []section{{firstOrder: len(p.Orders)}}}
	r.prose = []byte(r.text)
	first := len(p.Mentions)
	r.blocks(text.Root, setting{})
	mentions := p.Mentions[first:]
	slices.SortStableFunc(mentions, func(a, b Mention) int { return cmp.Or(a.Place.Start-b.Place.Start, a.Offset()-b.Offset()) })
	findNotes(text.Text, mentions)
}

// MentionsIn returns those of one text. A text that is past a limit of Markdown has none.
func MentionsIn(number int, text string, site Site) []Mention {
	var plan Plan
	if parsed, err := doc.Parse(text); err == nil {
		plan.Add(number, parsed, site)
	}
	return plan.Mentions
}

// MostLinked is how many ranges of a text of so many bytes are made into links. A range takes two bytes to write
// and a hundred to link, so without a bound a list of them would make a huge page.
func MostLinked(textBytes int) int { return 20 + textBytes/20 }
