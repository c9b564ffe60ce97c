package evidence

import (
	"bytes"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/lang"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/repo/symbol"
	"github.com/groundplan/groundplan/internal/repo/syntax"
)

func linesOf(s syntax.Symbol) source.LineRange {
	return source.LineRange{Start: s.StartLine, End: s.EndLine}
}

func distance(a, b int) int { return max(a-b, b-a) }

// examineName holds that a name is at some lines: defined in them, enclosing them, or used in them.
func (r *Reader) examineName(ctx context.Context, m claim.Mention, in *file, sought source.LineRange, facts *Facts) {
	name, word := m.Symbol, m.Symbol.Word()
	r.scanned += len(in.text)
	isIn := func(lines source.LineRange) bool { return len(r.occurrences(ctx, m, in, lines, 1)) > 0 }
	isAtLines := isIn(sought)
	switch {
	case !isAtLines && !isIn(source.LineRange{Start: 1, End: len(in.lineEnds)}):
		if !isNameOfFile(word, in.Path) {
			facts.Name = Fact{Verdict: Lost, InComment: symbol.Occurs(in.text, word)}
			facts.Name.InOtherCase = !bytes.Contains(in.text, []byte(word)) && bytes.Contains(bytes.ToLower(in.text), []byte(strings.ToLower(word)))
		}
		return
	case isAtLines && name.IsSaidDefined && name.Asserted && len(name.OrAt) == 0 && r.onlyCalls(ctx, m, in, sought):
		facts.Name = Fact{Verdict: Lost}
		if definitions, _ := r.definitionsOf(ctx, symbol.Name{Last: word}, in); len(definitions) > 0 {
			facts.Name = r.misplacedName(ctx, m, in, definitions)
		}
		facts.Name.IsOnlyCalled = true
		return
	case !isAtLines && facts.Range != Lost && slices.ContainsFunc(name.OrAt, isIn):
		return
	case isAtLines && !name.Addressed && name.Parameters == nil && !isOfType(name.Name), name.Nearby && !isAtLines:
		facts.Name.Verdict = Holds
		return
	}
	meant, others := r.definitionsOf(ctx, name.Name, in)
	if len(meant) == 0 && isOfAnother(name.Name, in, others) {
		at := citation.At(in.Path, linesOf(others[0]))
		facts.Name = Fact{Verdict: Misplaced, At: &at, Instead: others[0].Qualified()}
		return
	}
	// The lines may be those of a type that implements the one that is named.
	if len(meant) == 0 || m.HasLines() && slices.ContainsFunc(others, func(s syntax.Symbol) bool { return linesOf(s).Overlaps(sought) }) {
		meant = others
	}
	here := slices.DeleteFunc(slices.Clone(meant), func(s syntax.Symbol) bool { return !withComment(s, in).Overlaps(sought) })
	if len(here) == 0 && !isAtLines && !in.startsHolderOf(word, m.Lines) && !r.isUnder(word, sought.Start, in, len(meant) == 0) {
		facts.Name = r.misplacedName(ctx, m, in, meant)
		return
	}
	facts.Name.Verdict = Holds
	if name.Addressed && !m.HasLines() && len(here) > 0 {
		longest := slices.MaxFunc(here, func(a, b syntax.Symbol) int { return linesOf(a).Length() - linesOf(b).Length() })
		facts.StartLine, facts.EndLine, facts.Range = longest.StartLine, longest.EndLine, Holds
	}
	if name.Parameters != nil && len(here) > 0 && !slices.ContainsFunc(here, func(s syntax.Symbol) bool { return fitsParameters(name, s, in) }) {
		at := citation.At(in.Path, linesOf(here[0]))
		facts.Signature, facts.Name.At = here[0].Signature, &at
	}
}

// onlyCalls reports whether some lines call a name, and neither define it nor lie in its definition. It takes a parser to tell.
func (r *Reader) onlyCalls(ctx context.Context, m claim.Mention, in *file, lines source.LineRange) bool {
	const mostLooked = 200
	word, offsets := m.Symbol.Word(), r.occurrences(ctx, m, in, lines, mostLooked)
	seemsDefinition := func(at int) bool {
		line := lineAt(in.lineEnds, at)
		return string(syntax.GuessDefined(in.lines(line, line))) == word
	}
	if slices.ContainsFunc(offsets, seemsDefinition) { // as most are, which saves parsing their files
		return false
	}
	definitions, _ := r.definitionsOf(ctx, symbol.Name{Last: word}, in)
	if in.syntax == nil || slices.ContainsFunc(definitions, func(s syntax.Symbol) bool { return withComment(s, in).Overlaps(lines) }) {
		return false
	}
	var roles []syntax.Role
	for _, at := range offsets {
		roles = append(roles, in.syntax.RoleAt(at+len(word)))
	}
	mayDefine := func(role syntax.Role) bool { return role != syntax.Call && role != syntax.Import }
	return len(roles) < mostLooked && slices.Contains(roles, syntax.Call) && !slices.ContainsFunc(roles, mayDefine)
}

// commentStart matches the part of a line before a word that may be in a comment.
var commentStart = regexp.MustCompile(`//|/\*|<!--|(?:^|\s)#\s|^\s*\*\s`)

// occurrences returns the first few offsets at which some lines have a mention's name. A word in a comment or a docstring is not
// the name, unless the plan speaks of one.
func (r *Reader) occurrences(ctx context.Context, m claim.Mention, in *file, lines source.LineRange, most int) (offsets []int) {
	const longestLine = 300
	word, from := m.Symbol.Word(), in.endOf(lines.Start-1)
	isCode := claim.IsProgram(in.Path) && !m.Sentence.Is(lang.Comment)
	for at := range symbol.Occurrences(in.lines(lines.Start, lines.End), word) {
		at += from
		before := in.text[max(in.endOf(lineAt(in.lineEnds, at)-1), at-longestLine):at]
		// Where a comment seems to start, a parser can tell it from an operator or the text of a string.
		isComment := isCode && (commentStart.Match(before) && (r.parse(ctx, in) == nil || in.syntax.RoleAt(at+len(word)) == syntax.Prose) || in.isInDocstring(at))
		if !isComment {
			offsets = append(offsets, at)
		}
		if len(offsets) == most {
			break
		}
	}
	return offsets
}

func (f *file) isInDocstring(offset int) bool {
	if f.docstrings == nil && syntax.LanguageOf(f.Path) == syntax.Python {
		f.docstrings = docstringsOf(f.text)
	}
	at, _ := slices.BinarySearchFunc(f.docstrings, offset, func(span source.Span, offset int) int { return span.End - offset })
	return at < len(f.docstrings) && f.docstrings[at].Start < offset
}

// docstringsOf returns the strings in triple quotes that open a file of Python, or a block in it. It is never nil.
func docstringsOf(text []byte) []source.Span {
	spans := []source.Span{}
	for at := 0; ; at++ {
		skipped := bytes.IndexAny(text[min(at, len(text)):], `"'`)
		if skipped < 0 {
			return spans
		}
		at += skipped
		quotes := text[at:min(at+3, len(text))]
		if bytes.Count(quotes, quotes[:1]) < 3 {
			continue
		}
		before := bytes.TrimSuffix(text[:at], []byte("r"))
		code := bytes.TrimRight(before, " \t\r\n\f")
		if len(code) > 0 && (code[len(code)-1] != ':' || !bytes.Contains(before[len(code):], []byte("\n"))) {
			continue
		}
		if length := bytes.Index(text[at+3:], quotes); length >= 0 {
			spans = append(spans, source.Span{Start: at, End: at + length + 6})
			at += length + 5
		}
	}
}

// startsHolderOf reports whether a cited line starts a definition that has a word early on. People cite a type for its member.
func (f *file) startsHolderOf(word string, cited source.LineRange) bool {
	const reach = 30
	return f.syntax != nil && cited.Length() == 1 && slices.ContainsFunc(f.syntax.Symbols, func(s syntax.Symbol) bool {
		return s.StartLine == cited.Start && symbol.Occurs(f.lines(s.StartLine, min(s.EndLine, s.StartLine+reach)), word)
	})
}

// isUnder reports whether a line stands under one that has a word and is indented less, or just after a use that it may be part of.
// That is how a name encloses lines where no definition of it is known.
func (r *Reader) isUnder(word string, line int, in *file, hasNoDefinition bool) bool {
	const reach = 3
	least := len(in.text)
	for above := line; above > 0 && least > 0 && hasNoDefinition; above-- {
		text := in.lines(above, above)
		code := bytes.TrimLeft(text, " \t")
		isOpening := len(text)-len(code) < least && len(bytes.TrimSpace(code)) > 0 && !bytes.ContainsAny(code[:1], "{})]")
		if (isOpening || line-above <= reach) && symbol.Occurs(text, word) {
			return true
		}
		if isOpening {
			least = len(text) - len(code)
		}
	}
	return false
}

// misplacedName points to where a name has the role that the plan gives it, so that a call is not sent to the definition, nor a
// definition to a call.
func (r *Reader) misplacedName(ctx context.Context, m claim.Mention, in *file, definitions []syntax.Symbol) Fact {
	const mostLooked = 200
	name, cited := m.Symbol, m.Lines
	var mentioned, used []source.LineRange
	for _, at := range r.occurrences(ctx, m, in, source.LineRange{Start: 1, End: len(in.lineEnds)}, mostLooked) {
		line := source.LineRange{Start: lineAt(in.lineEnds, at), End: lineAt(in.lineEnds, at)}
		mentioned = append(mentioned, line)
		if in.isUseAt(name.Name, at) {
			used = slices.Compact(append(used, line))
		}
	}
	away := func(lines source.LineRange) int { return distance(lines.Start, cited.Start) }
	nearest := func(places []source.LineRange) source.LineRange {
		return slices.MinFunc(places, func(a, b source.LineRange) int { return away(a) - away(b) })
	}
	fact, at := Fact{Verdict: Misplaced, How: "is"}, nearest(mentioned)
	switch {
	case name.Role == claim.Import: // which stands above any other mention
		at, fact.How = mentioned[0], "is first mentioned"
	case len(used) > 0 && (len(definitions) == 0 || name.Role == claim.Use):
		at, fact.How, fact.IsOnly = nearest(used), "is used", name.Role == claim.Use && len(used) == 1
	case len(definitions) == 0:
		fact.How = "is mentioned"
	default:
		at = linesOf(slices.MinFunc(definitions, func(a, b syntax.Symbol) int { return away(linesOf(a)) - away(linesOf(b)) }))
		hasItsLength, isUseNearer := cited.Length() > 1 && cited.Length() == at.Length(), len(used) > 0 && away(nearest(used)) < away(at)
		fact.IsOnly = len(definitions) == 1 &&
			(name.Role == claim.Definition || name.Role != claim.Use && hasItsLength || name.Role == claim.Unstated && !isUseNearer)
		if name.Role == claim.Use {
			fact.How = "is defined"
		}
	}
	startsAnother := in.syntax != nil && slices.ContainsFunc(in.syntax.Symbols, func(s syntax.Symbol) bool {
		return cited.Start <= s.StartLine && s.StartLine <= cited.End
	})
	if at.Overlaps(source.LineRange{Start: cited.Start - 1, End: cited.End + 1}) && !startsAnother {
		fact.Verdict = Near
	}
	target := citation.At(in.Path, at)
	fact.At = &target
	return fact
}

// isUseAt reports whether the word at an offset is a use of a name. One that is written with a variable or a package, as s.save is,
// must be written so there too.
func (f *file) isUseAt(name symbol.Name, at int) bool {
	isQualified := len(name.Qualifiers) == 0 || isOfType(name) || bytes.HasSuffix(bytes.TrimRight(f.text[:at], ".:?->"), []byte(ownerOf(name)))
	return f.syntax != nil && isQualified && slices.Contains([]syntax.Role{syntax.Call, syntax.Extends, syntax.Other}, f.syntax.RoleAt(at+len(name.Word())))
}

func ownerOf(name symbol.Name) string { return name.Qualifiers[len(name.Qualifiers)-1] }

// isOfType reports whether a name's last qualifier is written as a type's name is.
func isOfType(name symbol.Name) bool {
	return len(name.Qualifiers) > 0 && 'A' <= ownerOf(name)[0] && ownerOf(name)[0] <= 'Z'
}

// isNameOfFile reports whether a word names the file or its folder, as a module's or a component's does.
func isNameOfFile(word, path string) bool {
	plain := strings.NewReplacer("_", "", "-", "")
	parts := strings.FieldsFunc(strings.ToLower(plain.Replace(path)), func(r rune) bool { return r == '/' || r == '.' || r == '+' })
	return slices.Contains(parts, strings.ToLower(plain.Replace(word)))
}

// definitionsOf returns the definitions that a name means, and those that only share its last part.
func (r *Reader) definitionsOf(ctx context.Context, name symbol.Name, in *file) (meant, others []syntax.Symbol) {
	if r.parse(ctx, in) == nil {
		return nil, nil
	}
	for _, s := range in.syntax.Symbols {
		if name.Means(in.Path, s) {
			meant = append(meant, s)
		} else if name.IsLastOf(s) {
			others = append(others, s)
		}
	}
	return meant, others
}

// DefinitionsIn returns where a file that is loaded defines a name, which may be written with a variable, as s.save is for Store.save.
func (r *Reader) DefinitionsIn(ctx context.Context, name symbol.Name, path string) (places []citation.Target) {
	meant, others := r.definitionsOf(ctx, name, r.files[path])
	if len(meant) == 0 && !isOfType(name) {
		meant = slices.DeleteFunc(others, func(s syntax.Symbol) bool {
			return !strings.Contains(strings.ToLower(s.Container), strings.ToLower(ownerOf(name)))
		})
	}
	for _, s := range meant {
		if s.Kind != syntax.Prototype && s.Kind != syntax.Heading {
			places = append(places, citation.At(path, linesOf(s)))
		}
	}
	return places
}

func (f *file) seemsToDefine(word string) bool {
	for line := range bytes.Lines(f.text) {
		if string(syntax.GuessDefined(line)) == word {
			return true
		}
	}
	return false
}

// isOfAnother reports whether a name gives a member to a type that neither defines nor uses it, while another type in the
// file does define it.
func isOfAnother(name symbol.Name, in *file, others []syntax.Symbol) bool {
	if !isOfType(name) || len(others) == 0 || others[0].Container == "" ||
		bytes.Contains(in.text, []byte(ownerOf(name)+"."+name.Last)) || bytes.Contains(in.text, []byte(ownerOf(name)+"::"+name.Last)) {
		return false
	}
	return !slices.ContainsFunc(in.syntax.Symbols, func(s syntax.Symbol) bool {
		// It may have the member from a type that it extends or embeds.
		extends := func(end uint32) bool { return in.endOf(s.StartLine-1) < int(end) && int(end) <= in.endOf(s.EndLine) }
		return s.Name == ownerOf(name) && (symbol.Occurs(in.lines(s.StartLine, s.EndLine), name.Last) || slices.ContainsFunc(in.syntax.Extended, extends))
	})
}

// withComment is a definition's lines and those of the comment above it.
func withComment(s syntax.Symbol, in *file) source.LineRange {
	const longest = 60
	lines := linesOf(s)
	for lines.Start > max(1, s.StartLine-longest) && bytes.IndexAny(bytes.TrimSpace(in.lines(lines.Start-1, lines.Start-1)), "/#*") == 0 {
		lines.Start--
	}
	return lines
}

// fitsParameters allows for a receiver or optional parameters that are left out, for names that are shortened, and
// for a call with the caller's own names.
func fitsParameters(name *claim.Symbol, definition syntax.Symbol, in *file) bool {
	isReceiver := func(parameter string) bool {
		return slices.Contains([]string{"self", "cls", "&self", "&mut self", "mut self", "*", "/", "void"}, parameter)
	}
	actual, isKnown := syntax.Parameters(definition.Signature, definition.Name)
	actual, written := slices.DeleteFunc(actual, isReceiver), slices.DeleteFunc(slices.Clone(name.Parameters), isReceiver)
	required, isOpen := 0, false
	for _, parameter := range actual {
		switch {
		case strings.Contains(parameter, "...") || parameter[0] == '*' || parameter[0] == '{':
			isOpen = true
		case !strings.Contains(strings.ReplaceAll(parameter, "=>", ""), "=") && !strings.Contains(parameter, "?:"):
			required++
		}
	}
	all := strings.ToLower(strings.Join(actual, " "))
	isStrange := func(parameter string) bool {
		first := strings.FieldsFunc(parameter, func(r rune) bool { return !symbol.IsWordRune(r) })[0]
		return !strings.Contains(all, strings.ToLower(first)) && len(first) > 3 && (name.Typed || !symbol.Occurs(in.text, first))
	}
	return !definition.Kind.IsCallable() || !isKnown ||
		len(written) >= required && (isOpen || len(written) <= len(actual) && !slices.ContainsFunc(written, isStrange))
}
