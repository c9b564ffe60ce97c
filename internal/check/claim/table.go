package claim

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	east "github.com/yuin/goldmark/extension/ast"

	"github.com/groundplan/groundplan/internal/check/doc"
	"github.com/groundplan/groundplan/internal/check/lang"
)

// cell is one of a table's, before it is read as a passage.
type cell struct {
	whole doc.Span
	atoms []atom
	words lang.Words
	// column is the words of its header.
	column  lang.Words
	isAside bool
}

// isOfLater reports whether the cell's column holds what will be.
func (c cell) isOfLater() bool {
	return c.column.Has(lang.New|lang.To|lang.Will) || c.column.Only(lang.About) && len(c.column) > 0
}

// table reads each cell as a passage. The header and the rest of its row say what a path in it is for.
func (r *reader) table(table *east.Table, within setting) {
	var header []cell
	for row := table.FirstChild(); row != nil; row = row.NextSibling() {
		var cells []cell
		for node := row.FirstChild(); node != nil; node = node.NextSibling() {
			cells = append(cells, r.cell(node, header, len(cells)))
		}
		if header == nil {
			header = cells
		}
		r.row(cells, within)
	}
}

func (r *reader) cell(node ast.Node, header []cell, column int) cell {
	c := cell{whole: doc.Extent(node), atoms: r.inline(node)}
	if c.whole.IsEmpty() {
		return c
	}
	c.words = r.newPassage(c.atoms, c.whole, setting{}).words.Head(reach)
	if header == nil {
		c.isAside = r.document.Lexicon().IsAbout(c.whole.In(r.text), lang.OfAside)
	} else {
		c.column, c.isAside = header[column].words, header[column].isAside
	}
	return c
}

func (r *reader) row(cells []cell, within setting) {
	paths, file, lines, name := 0, -1, -1, -1
	for i, c := range cells {
		label := c.words.Until(clauseEnds)
		within.isDoubted = within.isDoubted || hasDoubt(c.words) || label.First().Is(lang.Not|lang.If) || label.Has(lang.Or) && label.Only(labelWords)
		switch {
		case c.words.Skip(lang.Tag).First() == lang.Atom && c.atoms[0].kind == pathAtom:
			paths, file = paths+1, i
		case len(c.column) > 0 && c.column.Only(lang.Line|lang.Tag) && patterns().linesAlone.MatchString(strings.Trim(c.whole.In(r.text), "`")):
			lines = i
		case len(c.words) == 1 && len(c.atoms) == 1 && c.atoms[0].kind == symbolAtom && name < 0 && c.column.First().Is(lang.Thing):
			name = i
		case label.Has(lang.Action) && label.Only(labelWords):
			within.purpose, within.stance = purposeOfWords(label), Proposed
			if len(label) < len(c.words.Outside()) {
				within.purpose.Basis = max(within.purpose.Basis, Implied)
			}
		}
	}
	if within.purpose.Intent == Delete && len(cells[0].atoms) > 0 && cells[0].atoms[0].kind == symbolAtom { // it is the name that goes
		within.isDoubted = true
	}
	isFileOfToday := paths == 1 && !cells[file].isOfLater()
	if isFileOfToday && lines > file && len(cells[file].atoms) == 1 && len(cells[file].atoms[0].ranges) == 0 {
		given := readLines(cells[lines].whole.In(r.text), cells[lines].whole.Start)
		// A column of single numbers may count a file's lines.
		if len(given.ranges) > 1 || !given.ranges[0].endAt.IsEmpty() || name >= 0 || !cells[lines].column.Has(lang.Vague) {
			cells[file].atoms[0].ranges, cells[file].atoms[0].isAbout, cells[lines].atoms = given.ranges, given.isAbout, nil
		}
	}
	hasColumnOfChange := slices.ContainsFunc(cells[1:], func(c cell) bool { return c.column.Has(lang.Edit) && c.column.Only(labelWords) && len(c.words) > 0 })
	var files []int // those of the row so far, which later cells may give lines of
	for i, c := range cells {
		own := c.setting(within, i == file && paths == 1)
		own.files, own.isInRowOfChange, own.listedVerb = append(files, own.files...), i == 0 && hasColumnOfChange, 0
		if len(c.atoms) > 0 {
			files = r.read(c.atoms, c.whole, own).passedOn(setting{files: files}).files
		}
	}
	r.renamingOfRow(cells, within)
	if isFileOfToday && name >= 0 && cells[file].atoms[0].isPlace() {
		r.tie(&passage{setting: within}, cells[file].atoms[0], cells[name].atoms[0], toPlace)
	}
}

// setting gives the row's purpose only to its one file, and a column's own purpose to all in it.
func (c cell) setting(row setting, isFileOfRow bool) setting {
	own, isLabel := purposeOfHeading(c.column)
	switch {
	case isLabel && !c.column.Has(lang.Vague):
		row.purpose = own
	case c.isOfLater(), !isFileOfRow && row.purpose.Intent != "" && c.column.Has(lang.File):
		row.purpose = Purpose{New, Suspected}
	case !isFileOfRow:
		row.purpose = Purpose{}
	}
	row.isAside = row.isAside || c.isAside
	return row
}
