package citation

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/repo/symbol"
	"github.com/groundplan/groundplan/internal/repo/syntax"
)

func linesOf(s syntax.Symbol) source.LineRange {
	return source.LineRange{Start: s.StartLine, End: s.EndLine}
}

// judgeName holds that a name is at a place: defined in it, enclosing it, or used in it.
func (c *check) judgeName(ctx context.Context, f *finding, in *file) error {
	name := f.Mention.Symbol
	word := name.Word()
	c.scanned += len(in.text)
	holds := func() { f.Citation.Symbol, f.Checked = name.String(), append(f.Checked, OfSymbol) }
	uses := in.linesWith(word)
	if len(uses) == 0 {
		if name.Asserted && (!c.claims.Introduced[word] || !f.Proposed || f.citesLines()) && !isNameOfFile(word, in.Path) {
			holds()
			f.lostName = name
			f.wrong(Mismatch, "does not have %s.", Code(name.String()))
		}
		return nil
	}
	hasLines := f.citesLines()
	isAtLines := f.State != OutOfRange && (!hasLines || hasWord(in.lines(f.sought()), word))
	if !isAtLines && f.State != OutOfRange && slices.ContainsFunc(name.OrAt,
		func(r source.LineRange) bool { return hasWord(in.lines(r), word) }) {
		return nil
	}
	if isAtLines && !name.Addressed && name.Parameters == nil && len(name.Qualifiers) == 0 {
		holds()
		return nil
	}
	parsed, err := c.parse(ctx, in)
	if err != nil {
		return err
	}
	if parsed == nil { // without a parser it cannot be told whether a definition encloses the lines
		if isAtLines {
			holds()
		} else if f.Citation.Symbol = name.String(); f.State == OutOfRange {
			f.misplaced(Code(name.String()), "is", source.LineRange{Start: uses[0], End: uses[0]}, false)
		}
		return nil
	}
	meant, others := definitionsOf(name.Name, in, parsed)
	if len(meant) == 0 && isOfAnother(name.Name, in, parsed, others) {
		if name.Asserted {
			holds()
			f.wrong(Mismatch, "does not have %s. It has %s.", Code(name.String()), Code(others[0].Qualified()))
			f.Found = &Target{in.Path, others[0].StartLine, others[0].EndLine}
		}
		return nil
	}
	// The lines may be those of a type that implements the one that is named.
	if len(meant) == 0 || hasLines && slices.ContainsFunc(others, func(s syntax.Symbol) bool { return overlap(linesOf(s), f.sought()) }) {
		meant = others
	}
	here := slices.DeleteFunc(slices.Clone(meant), func(s syntax.Symbol) bool {
		return hasLines && (f.State == OutOfRange || !overlap(withComment(s, in), f.sought()))
	})
	switch {
	case len(here) > 0 || isAtLines:
		holds()
		if name.Addressed && !hasLines && len(here) > 0 {
			longest := slices.MaxFunc(here, func(a, b syntax.Symbol) int { return a.EndLine - a.StartLine - (b.EndLine - b.StartLine) })
			f.StartLine, f.EndLine, f.Checked = longest.StartLine, longest.EndLine, append(f.Checked, OfLines)
		}
		judgeSignature(f, in, here)
	case !name.Asserted:
	case name.Nearby:
		holds()
	case len(meant) > 0 || !isEnclosedWith(word, f.sought(), in, parsed) || f.State == OutOfRange:
		holds()
		f.misplacedName(in, parsed, meant)
	default:
		f.Citation.Symbol = name.String()
	}
	return nil
}

func distance(a, b int) int { return max(a-b, b-a) }

// isNameOfFile reports whether a word names the file or its folder, as a module's or a component's does.
func isNameOfFile(word, path string) bool {
	plain := strings.NewReplacer("_", "", "-", "")
	parts := strings.FieldsFunc(strings.ToLower(plain.Replace(path)), func(r rune) bool { return r == '/' || r == '.' })
	return slices.Contains(parts, strings.ToLower(plain.Replace(word)))
}

// definitionsOf returns the definitions that a name means, and those that only share its last part.
func definitionsOf(name symbol.Name, in *file, parsed *syntax.File) (meant, others []syntax.Symbol) {
	for _, s := range parsed.Symbols {
		if name.Means(in.Path, s) {
			meant = append(meant, s)
		} else if name.IsLastOf(s) {
			others = append(others, s)
		}
	}
	return meant, others
}

// isOfAnother reports whether a name gives a member to a type that neither defines nor uses it, while another type in the
// file does define it.
func isOfAnother(name symbol.Name, in *file, parsed *syntax.File, others []syntax.Symbol) bool {
	if len(name.Qualifiers) == 0 || len(others) == 0 || others[0].Container == "" {
		return false
	}
	owner := name.Qualifiers[len(name.Qualifiers)-1]
	if !startsWithCapital(name.Qualifiers) || bytes.Contains(in.text, []byte(owner+"."+name.Last)) {
		return false
	}
	for _, s := range parsed.Symbols {
		// It may have the member from a type that it extends or embeds.
		extends := func(end uint32) bool { return overlap(linesOf(s), lineOf(in, int(end)-1)) }
		if s.Name == owner && (hasWord(in.lines(linesOf(s)), name.Last) || slices.ContainsFunc(parsed.Extended, extends)) {
			return false
		}
	}
	return true
}

func lineOf(in *file, offset int) source.LineRange {
	return source.LineRange{Start: in.lineAt(offset), End: in.lineAt(offset)}
}

// withComment is a definition's lines and those of the comment above it.
func withComment(s syntax.Symbol, in *file) source.LineRange {
	const longest = 60
	lines := linesOf(s)
	for lines.Start > max(1, s.StartLine-longest) {
		above := bytes.TrimSpace(in.lines(source.LineRange{Start: lines.Start - 1, End: lines.Start - 1}))
		if len(above) == 0 || !bytes.ContainsAny(above[:1], "/#*") {
			break
		}
		lines.Start--
	}
	return lines
}

// isEnclosedWith reports whether a word is used just before some lines, by the statement that they may be part of.
func isEnclosedWith(word string, lines source.LineRange, in *file, parsed *syntax.File) bool {
	const reach = 3
	_, isWithin := parsed.Enclosing(lines.Start)
	return isWithin && hasWord(in.lines(source.LineRange{Start: lines.Start - reach, End: lines.Start}), word)
}

// judgeSignature holds the parameters that a plan gives a function to those of one of its definitions.
func judgeSignature(f *finding, in *file, definitions []syntax.Symbol) {
	name := f.Mention.Symbol
	if name.Parameters == nil || !name.Asserted || len(definitions) == 0 {
		return
	}
	for _, s := range definitions {
		actual, known := syntax.Parameters(s.Signature, s.Name)
		if !s.Kind.IsCallable() || !known || fitsParameters(name, actual, in) {
			return
		}
	}
	first := definitions[0]
	f.Found = &Target{in.Path, first.StartLine, first.EndLine}
	f.wrong(Mismatch, "gives %s other parameters than it has: %s.", Code(name.String()), Code(first.Signature))
}

// fitsParameters allows for a receiver or optional parameters that are left out, for names that are shortened, and
// for a call with the caller's own names.
func fitsParameters(name *claim.Symbol, actual []string, in *file) bool {
	isReceiver := func(parameter string) bool {
		return slices.Contains([]string{"self", "cls", "&self", "&mut self", "mut self", "*", "/", "void"}, parameter)
	}
	written := slices.DeleteFunc(slices.Clone(name.Parameters), isReceiver)
	actual = slices.DeleteFunc(actual, isReceiver)
	required, isOpen := 0, false
	for _, parameter := range actual {
		switch {
		case strings.Contains(parameter, "...") || parameter[0] == '*' || parameter[0] == '{':
			isOpen = true
		case !strings.Contains(strings.ReplaceAll(parameter, "=>", ""), "=") && !strings.Contains(parameter, "?:"):
			required++
		}
	}
	if len(written) < required || len(written) > len(actual) && !isOpen {
		return false
	}
	all := strings.ToLower(strings.Join(actual, " "))
	strange := 0
	for _, parameter := range written {
		words := strings.FieldsFunc(parameter, func(r rune) bool { return !symbol.IsWordRune(r) })
		isKnown := strings.Contains(all, strings.ToLower(words[0])) || len(words[0]) <= 3
		if !isKnown && (name.Typed || !hasWord(in.text, words[0])) {
			strange++
		}
	}
	return strange == 0 || isOpen
}
