package citation

import (
	"bytes"
	"slices"

	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/repo/symbol"
	"github.com/groundplan/groundplan/internal/repo/syntax"
)

// misplacedName reports that a file has a name, but not at the cited lines. It points to where the name has the role that the plan
// gives it, so that a call is not sent to the definition, nor a definition to a call.
func (f *finding) misplacedName(in *file, parsed *syntax.File, definitions []syntax.Symbol) {
	name, uses := f.Mention.Symbol, usesOf(f.Mention.Symbol, in, parsed)
	what := Code(name.String())
	if name.Role == claim.Import { // which stands above any other mention, but for one in a comment
		line := in.linesWith(name.Word())[0]
		f.misplaced(what, "is first mentioned", source.LineRange{Start: line, End: line}, false)
		return
	}
	if len(definitions) == 0 || name.Role == claim.Use && len(uses) > 0 {
		isOnlyUse, verb := name.Role == claim.Use && len(uses) == 1, "is used"
		if len(uses) == 0 {
			uses, verb = in.linesWith(name.Word()), "is mentioned"
		}
		line := nearestTo(f.StartLine, uses)
		f.misplaced(what, verb, source.LineRange{Start: line, End: line}, isOnlyUse)
		return
	}
	nearest := slices.MinFunc(definitions, func(a, b syntax.Symbol) int {
		return distance(a.StartLine, f.StartLine) - distance(b.StartLine, f.StartLine)
	})
	hasItsLength := lengthOf(f.Lines) > 1 && lengthOf(f.Lines) == lengthOf(linesOf(nearest))
	isMeant, verb := true, "is"
	switch name.Role {
	case claim.Definition:
	case claim.Use, claim.Import:
		isMeant, verb = false, "is defined"
	case claim.Part:
		isMeant = hasItsLength
	case claim.Unstated:
		isUseNearer := len(uses) > 0 && distance(nearestTo(f.StartLine, uses), f.StartLine) < distance(nearest.StartLine, f.StartLine)
		isMeant = hasItsLength || !isUseNearer
	}
	f.misplaced(what, verb, linesOf(nearest), isMeant && len(definitions) == 1)
}

func nearestTo(line int, lines []int) int {
	return slices.MinFunc(lines, func(a, b int) int { return distance(a, line) - distance(b, line) })
}

// usesOf returns the first few lines whose code uses a name. One that is written with a variable or a package, as s.save is, must be
// written so there too.
func usesOf(name *claim.Symbol, in *file, parsed *syntax.File) (lines []int) {
	word, qualifier := name.Word(), ""
	if len(name.Qualifiers) > 0 && !startsWithCapital(name.Qualifiers) {
		qualifier = name.Qualifiers[len(name.Qualifiers)-1]
	}
	for start := range symbol.Occurrences(in.text, word) {
		role, line := parsed.RoleAt(start+len(word)), in.lineAt(start)
		isQualified := bytes.HasSuffix(bytes.TrimRight(in.text[:start], ".:?->"), []byte(qualifier))
		isUse := role != syntax.Defines && role != syntax.Prose && role != syntax.Import
		if isUse && isQualified && (len(lines) == 0 || lines[len(lines)-1] != line) {
			lines = append(lines, line)
		}
		if len(lines) == mostLinesWithWord {
			break
		}
	}
	return lines
}
