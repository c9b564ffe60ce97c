package claim

import (
	"strings"

	"github.com/yuin/goldmark/ast"
	east "github.com/yuin/goldmark/extension/ast"
)

var (
	linesColumn = pattern(`^(?:lines?|line numbers?|line\(s\)|line range|range|loc)$`)
	nameColumn  = pattern(`^(?:symbols?|names?|what|item|`, things, `)(?: ?/ ?\w+)?$`)
	// laterColumn holds what will be.
	laterColumn = pattern(`\b(?:after|new|to|target|destination|proposed|replacement)\b`)
	intentCell  = pattern(`^[^\w§]*(create|created|new|add|added|modify|modified|edit|update|updated|change|rewrite|delete|deleted|`,
		`remove|removed)`,
		`(?: (?:`, files, `))?(?:$|[.:,]| [(—–-])`)
)

// table reads each cell as a passage. The header and the rest of its row say what a path in it is for.
func (r *reader) table(table *east.Table, within setting) {
	var headers []string
	for row := table.FirstChild(); row != nil; row = row.NextSibling() {
		var cells []ast.Node
		for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
			cells = append(cells, cell)
		}
		if headers == nil {
			for _, cell := range cells {
				headers = append(headers, r.wordsOf(cell))
			}
		}
		r.row(cells, headers, within)
	}
}

func (r *reader) wordsOf(cell ast.Node) string {
	whole := extent(cell)
	return plain(r.text[whole.Start:min(whole.End, whole.Start+nearBytes)])
}

func (r *reader) row(cells []ast.Node, headers []string, within setting) {
	atoms := make([][]atom, len(cells))
	paths, file, lines, name := 0, -1, -1, -1
	for i, cell := range cells {
		atoms[i] = r.inline(cell)
		words := r.wordsOf(cell)
		if words == "" {
			continue
		}
		isAlone := len(atoms[i]) == 1 && atoms[i][0].place == extent(cell)
		switch match := intentCell.FindStringSubmatch(words); {
		case len(atoms[i]) > 0 && atoms[i][0].kind == pathAtom && atoms[i][0].place.Start <= extent(cell).Start+len("**["):
			paths, file = paths+1, i
		case linesColumn.MatchString(headers[i]) && continuation.MatchString(strings.Trim(words, "`")) && headers[i] != "loc":
			lines = i
		case isAlone && atoms[i][0].kind == symbolAtom && name < 0 && nameColumn.MatchString(headers[i]):
			name = i
		case match != nil:
			within.intent, within.intentImplied = intentOfWord(match[1]), len(match[0]) < len(words) || strings.HasPrefix(match[1], "add")
			within.proposed = true
		case mixedLabel.MatchString(words):
			within.intent, within.intentImplied = New, true
		}
	}
	isFileOfToday := paths == 1 && !laterColumn.MatchString(headers[file]) && lines != 0
	if isFileOfToday && lines > 0 && len(atoms[file]) == 1 && len(atoms[file][0].ranges) == 0 {
		whole := extent(cells[lines])
		// A column of single numbers may count a file's lines.
		if ranges := readRanges(r.text[whole.Start:whole.End], whole.Start); len(ranges) > 1 || !ranges[0].endAt.IsEmpty() ||
			name >= 0 || headers[lines] != "lines" {
			atoms[file][0].ranges, atoms[lines] = ranges, nil
		}
	}
	read := make([]*passage, len(cells))
	for i, cell := range cells {
		if len(atoms[i]) > 0 {
			read[i] = r.read(atoms[i], extent(cell), columnSetting(within, headers[i], i == file && paths == 1))
		}
	}
	if isFileOfToday && name >= 0 && read[file].atoms[0].isPlace() {
		pair := &passage{atoms: []atom{read[name].atoms[0], read[file].atoms[0]}, sentences: read[name].sentences, setting: within}
		r.tie(pair, 1, 0, toPlace)
	}
}

// columnSetting gives the row's intent only to its one file, and a column's own intent to all in it.
func columnSetting(row setting, header string, isFileOfRow bool) setting {
	if !isFileOfRow && row.intent != "" {
		row.intent, row.intentImplied = New, true
	}
	if match := label.FindStringSubmatch(header); match != nil && !strings.HasPrefix(match[1], "change") {
		row.intent, row.intentImplied = intentOfWord(match[1]), !strings.Contains(header, "file") && intentOfWord(match[1]) == New &&
			match[1] != "create"
	} else if laterColumn.MatchString(header) {
		row.intent, row.intentImplied = New, true
	}
	if !isFileOfRow && row.intentImplied && !laterColumn.MatchString(header) && !strings.Contains(header, "file") {
		row.intent = ""
	}
	row.files, row.hedged = []subject{}, row.hedged || sectionOfElsewhere.MatchString(header)
	return row
}
