// Package change reads a plan as the change that it promises: the files that it creates, edits, deletes and moves, and the definitions
// that it adds, removes, renames or gives another signature. It decides which of these are firm, and so can fail a check.
package change

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/repo/symbol"
)

// Max is how many changes a plan has. Those of files come first.
const Max = 3000

// Kind is what a change does.
type Kind string

// The kinds: four for a path, and four for a definition.
const (
	Create    Kind = "create"
	Edit      Kind = "edit"
	Delete    Kind = "delete"
	Move      Kind = "move"
	Define    Kind = "define"
	Remove    Kind = "remove"
	Rename    Kind = "rename"
	Signature Kind = "signature"
)

// Kinds are in the order in which people are told of them.
var Kinds = []Kind{Create, Edit, Delete, Move, Define, Remove, Rename, Signature}

// Change is one thing that a plan will do, as users see it.
type Change struct {
	Kind Kind `json:"kind"`
	// Path may be a folder or a pattern. A definition has none if the plan does not say where it goes.
	Path string `json:"path,omitempty"`
	// To is the new path or name.
	To     string `json:"to,omitempty"`
	Symbol string `json:"symbol,omitempty"`
	// Step is the id of its step, if it is in one.
	Step string `json:"step,omitempty"`
	// Firm says that the plan asks for it outright.
	Firm bool `json:"firm"`
	Line int  `json:"line"`
}

// Planned is a change with all that it takes to look for it in some work.
type Planned struct {
	Change
	// Text is the number of the plan's text that has it, and Offset where. Position counts its step from 1, and is 0 outside the steps.
	Text     int    `json:"text,omitempty"`
	Offset   int    `json:"offset"`
	Position int    `json:"position,omitempty"`
	Ground   Ground `json:"-"`
	// IsAsked says that its step asks for it outright, even if another step undoes it, so that it is not Firm.
	IsAsked bool `json:"-"`
	// Exists says that the plan's commit has the path or, for a definition that is to be added, the name in that file.
	Exists    bool `json:"exists,omitempty"`
	IsFolder  bool `json:"folder,omitempty"`
	IsPattern bool `json:"pattern,omitempty"`
	// Written is how the plan gives the path, which another file may end in too.
	Written string `json:"written,omitempty"`
	// MayGo says that the words of an edit may as well mean that the file is deleted or moved.
	MayGo bool `json:"mayGo,omitempty"`
	// IsCited says that it is no promise of its own: its step only cites a file that the plan changes elsewhere, or changes a definition there.
	IsCited bool `json:"cited,omitempty"`
	// Spots are the parts of the file that an edit names.
	Spots []Spot `json:"spots,omitempty"`
	// IsDefinition says that a use of the name will not do.
	IsDefinition bool `json:"definition,omitempty"`
	// MayBeUse says that its words may as well ask for a call, as "add `stopPropagation()`" does.
	MayBeUse bool `json:"mayBeUse,omitempty"`
	// Users are files that had a name which is to go.
	Users            []string `json:"users,omitempty"`
	MayHaveMoreUsers bool     `json:"moreUsers,omitempty"`
	// DefinedAt is the line of a definition that is there.
	DefinedAt int `json:"definedAt,omitempty"`
	// Reshaping is what is known of a new signature. IsMoved says that a definition which is removed goes to another file.
	Reshaping claim.Reshaping `json:"reshaping,omitzero"`
	IsMoved   bool            `json:"moved,omitempty"`
	// IsBridged says that the plan keeps the old name or path working, as with an alias.
	IsBridged bool `json:"bridged,omitempty"`
}

// Spot is some lines or a definition, at the plan's commit.
type Spot struct {
	StartLine int    `json:"startLine,omitempty"`
	EndLine   int    `json:"endLine,omitempty"`
	Symbol    string `json:"symbol,omitempty"`
}

// Word returns the last part of a definition's name.
func (c Change) Word() string { return c.Symbol[strings.LastIndexByte(c.Symbol, '.')+1:] }

// At returns where the plan has it.
func (p Planned) At() claim.At { return claim.At{Text: p.Text, Line: p.Line, Offset: p.Offset} }

// IsOfFile reports whether it is of a path, and not of a definition.
func (c Change) IsOfFile() bool { return c.Symbol == "" }

// Shown returns the changes as users see them. ids are those of the plan's steps; without any, steps are named by their positions.
func Shown(planned []Planned, ids []string) []Change {
	shown := []Change{}
	for _, p := range planned {
		switch {
		case p.IsCited:
			continue
		case p.Position > 0 && p.Position <= len(ids):
			p.Step = ids[p.Position-1]
		case p.Position > 0 && ids == nil:
			p.Step = StepID(p.Position)
		}
		shown = append(shown, p.Change)
	}
	return shown
}

// StepID names a step of a plan that is not stored.
func StepID(position int) string { return fmt.Sprint("s", position) }

// Place is a mention, with what it means at the plan's commit.
type Place struct {
	claim.Mention
	// Meant is the path, and Cited and Name are the lines and the definition that were found there.
	Meant string
	Cited source.LineRange
	Name  string
	// IsAmbiguous says that several files fit, IsIgnored that Git would not track the path, and IsRooted that it starts or ends in a
	// folder that is there.
	Exists, IsFolder, IsPattern, IsAmbiguous, IsIgnored, IsRooted bool
	// IsMade says that the plan creates it, here or elsewhere.
	IsMade bool
	// IsInSubmodule says that it is in another repository, within this one.
	IsInSubmodule bool
}

// Commit is the one that the plan is written against. Whatever cannot be read is empty.
type Commit interface {
	// Load reads at once the files that Text will be asked for.
	Load(paths []string)
	Text(path string) []byte
	// Find returns the path that one in a drawing of folders means.
	Find(drawn string) (path string, exists bool)
	// Sighting says where one of the names of Sought stands.
	Sighting(word string) symbol.Sighting
}

// Cut is where a plan first passes a limit on what is read of its promises.
type Cut struct {
	claim.At
	Most int
	// What is the plural of what the limit counts.
	What string
}

// Read returns a plan's changes in the order of its texts. Each stands once for each step that has it. cut is nil if they are all.
func Read(plan *claim.Plan, places []Place, commit Commit) (changes []Planned, cut *Cut) {
	r := reading{plan: plan, commit: commit, places: places, index: map[key]int{}, namesOutside: map[string]bool{}}
	for _, m := range plan.Mentions {
		r.namesOutside[source.Base(m.Path)] = r.namesOutside[source.Base(m.Path)] || m.Absolute
	}
	r.readFiles()
	r.readDefinitions()
	r.settle()
	r.markBridged()
	return r.changes, r.cut
}

type reading struct {
	plan    *claim.Plan
	commit  Commit
	places  []Place
	changes []Planned
	index   map[key]int
	cut     *Cut
	// namesOutside are those of the files that the plan gives from the top of a disk or of a home folder.
	namesOutside map[string]bool
}

// key is the same for two statements of one change in one step.
type key struct {
	kind         Kind
	path, symbol string
	position     int
}

func keyOf(p Planned) key { return key{p.Kind, p.Path, p.Symbol, p.Position} }

// add records a change, or joins it to the same one in the same step.
func (r *reading) add(p Planned) {
	p.Position = r.plan.PositionOf(p.Text, p.Offset)
	if at, isKnown := r.index[keyOf(p)]; isKnown {
		r.changes[at].absorb(p)
	} else if len(r.changes) < Max {
		r.index[keyOf(p)], r.changes = len(r.changes), append(r.changes, p)
	} else if r.cut == nil {
		r.cut = &Cut{p.At(), Max, "promises"}
	}
}

var placeholder = regexp.MustCompile(`<[^<>/]*>|\{[^{}/]*\}|\bY{4}[-_YMDHhmSs]*|[xX]{3,}|N{3,}|\.\.\.|…|\b(?i:timestamp)|\b\d*[XN]{2,}\d*`)

var elidedFolders = strings.NewReplacer("/.../", "/**/", "/…/", "/**/")

// PatternOf returns a path with * for each part that stands for any name, as <rev> does, or "" if it has none.
func PatternOf(path string) string {
	if pattern := placeholder.ReplaceAllString(elidedFolders.Replace(path), "*"); pattern != path && !strings.Contains(path, "[...") {
		return pattern
	}
	return ""
}
