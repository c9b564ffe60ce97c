package claim

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"

	"github.com/groundplan/groundplan/internal/check/lang"
)

// Branch is a file in a drawing of folders, with a mark that says what becomes of it. It is no citation: drawings leave folders out.
type Branch struct {
	// Path joins the names that it is drawn under.
	Path string
	Purpose
	IsDoubted          bool
	Text, Line, Offset int
}

// branch captures what a line of a drawing is indented by, its name, and the remark on it.
var branch = regexp.MustCompile(`^([\s\x{a0}│├└─|+` + "`" + `-]*)([\w@.$\[\]()/-]+)(?:\s+(?:#|//|←|<-+|--?|—)?(.*))?`)

// drawing notes the files that a drawing of folders marks, as in "├── refund.go  # NEW".
func (r *reader) drawing(block *ast.FencedCodeBlock, within setting) {
	const deepest = 20
	type folder struct {
		indent int
		path   string
	}
	var open []folder
	for _, segment := range block.Lines().Sliced(0, block.Lines().Len()) {
		match := branch.FindStringSubmatch(r.text[segment.Start:min(segment.Stop, segment.Start+maxReferenceBytes)])
		if match == nil {
			continue
		}
		here := folder{utf8.RuneCountInString(match[1]), match[2]}
		open = slices.DeleteFunc(open, func(above folder) bool { return above.indent >= here.indent })
		if len(open) > 0 {
			here.path = path.Join(open[len(open)-1].path, here.path)
		}
		if !IsFileName(here.path) {
			if len(open) < deepest {
				open = append(open, here)
			}
			continue
		}
		remark := r.document.Lexicon().Append(nil, match[3]).Skip(lang.Open | lang.Arrow)
		if mark := remark.Until(clauseEnds); mark.Has(lang.Action) && mark.Only(labelWords) && !mark.Has(lang.Today) {
			r.plan.Branches = append(r.plan.Branches, Branch{
				Path: strings.TrimPrefix(path.Clean(here.path), "/"), Purpose: purposeOfWords(mark),
				IsDoubted: within.isDoubted || remark.Has(lang.Maybe|lang.If|lang.Or|lang.Not),
				Text:      r.number, Line: r.document.LineAt(segment.Start), Offset: segment.Start,
			})
		}
	}
}
