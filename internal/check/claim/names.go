package claim

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/groundplan/groundplan/internal/check/code"
	"github.com/groundplan/groundplan/internal/check/lang"
	"github.com/groundplan/groundplan/internal/repo/symbol"
	"github.com/groundplan/groundplan/internal/repo/syntax"
)

// names records the identifiers of a passage, and which of them it asks to add.
func (r *reader) names(p *passage) {
	const shortest = 4
	for _, a := range p.atoms {
		if a.symbol != nil {
			r.plan.Uses[a.symbol.Word()]++
		}
		if a.form != CodeSpan || a.kind != symbolAtom && a.kind != otherCode {
			continue
		}
		if p.setting.purpose.Intent == New || isBroughtIn(a) {
			r.introduce(a.code)
		} else if a.kind == symbolAtom && mayBeBroughtIn(a) {
			r.plan.MayIntroduce[a.symbol.Word()] = true
		}
		if a.kind != symbolAtom || a.sentence.says.Is(lang.Example|lang.Maybe|lang.Elsewhere|lang.Absent) || a.before.Has(lang.Not|lang.Old) {
			continue
		}
		word := a.symbol.Word()
		isMember := len(a.symbol.Qualifiers) > 0 && a.code != strings.ToLower(a.code)
		if len(word) >= shortest && !r.plan.named[word] && (isMember || strings.HasSuffix(a.code, ")") || code.IsIdentifier(word)) {
			r.plan.named[word] = true
			r.plan.Names = append(r.plan.Names, Name{word, r.at(a.place.Start)})
		}
	}
}

// mayBeBroughtIn reports whether a name's sentence adds something, and does not give the name as what is changed or as where.
func mayBeBroughtIn(a atom) bool {
	last := a.before.Trim(nameWords).Last()
	isThere := last.Is(lang.Edit|lang.Delete|lang.See|lang.Like|lang.Today|lang.To|lang.In|lang.From|lang.Of|lang.Use) && !last.Is(lang.Makes)
	return last.Is(lang.Arrow) || !isThere && (a.before.Has(lang.Makes|lang.Named) || isVerbLast(a.after) && a.after.Has(lang.Makes))
}

func isNotOfName(r rune) bool { return !symbol.IsWordRune(r) }

// introduce notes every word of some code as the plan's own.
func (r *reader) introduce(code string) {
	for word := range strings.FieldsFuncSeq(code, isNotOfName) {
		r.plan.Introduced[word] = true
	}
}

var (
	declares   = regexp.MustCompile(`^(?:(?:export|pub|async)\s+)*(?:func|def|fn|fun|function)\s`)
	resultType = regexp.MustCompile(`^(?:\s*(?:->|:|→|=>)\s*[^=;]*|\s+[(\[*\w][\w\s,.*()\[\]]*)?;?$`)
	// parameter is a name with perhaps a type and a default. A literal or an expression makes the whole a call.
	parameter = regexp.MustCompile(`^(?:\*\*?|&(?:mut )?|\.\.\.|\$)?[A-Za-z_]\w*\??(?:(\s*:\s*\S.*|\s+[\w*&\[.].*)|\s*=.*)?$`)
	// composedType is a type that is made of others, as map[int]Line is.
	composedType = regexp.MustCompile(`[\]>]\*?\w`)

	literals = set(`true false nil null None True False undefined this etc`)
	// reserved are the words of programming languages that plans put in code spans, and that name nothing of a repository.
	reserved = set(`self if else for while switch case default return break continue try catch finally throw async await defer go var let
		const func def fn function class struct interface type import export new delete void any string int bool boolean number float
		error object unknown never`)
)

// readSymbol reads a name, a call or a signature, and returns nil for any other code.
func readSymbol(code string) *Symbol {
	const longest = 400
	if len(code) > longest {
		return nil
	}
	if len(code) > 1 && !strings.ContainsFunc(code, isNotOfName) && !reserved[code] && !literals[code] && !unicode.IsDigit(rune(code[0])) { // as most are
		return &Symbol{Name: symbol.Name{Last: code}}
	}
	head := code[:endOfParameters(code)]
	name, isName := symbol.ParseName(head)
	isMark := strings.ContainsAny(code[:1], "#.") && !strings.HasSuffix(code, ")") // of a colour, a class of CSS or an extension
	path, _, _ := strings.Cut(strings.ReplaceAll(head, "->", "."), "(")
	if !isName || !resultType.MatchString(code[len(head):]) || composedType.MatchString(path) ||
		len(name.Qualifiers) == 0 && (reserved[name.Last] || literals[name.Last] || isMark) {
		return nil
	}
	s := &Symbol{Name: name}
	s.Parameters, _ = syntax.Parameters(code, name.Last)
	for _, written := range s.Parameters {
		match := parameter.FindStringSubmatch(written)
		if match == nil || literals[written] || strings.Contains(written, "…") { // it leaves some out, or is plainly a call
			return &Symbol{Name: name}
		}
		s.Typed = s.Typed || match[1] != "" || declares.MatchString(code)
	}
	return s
}

// endOfParameters returns the offset after the first parameter list that follows a name, or else the length of the code.
func endOfParameters(code string) int {
	depth, isParameters := 0, false
	for i := range len(code) {
		switch code[i] {
		case '(':
			depth++
			isParameters = isParameters || depth == 1 && i > 0 && (syntax.IsWordByte(code[i-1]) || code[i-1] == '>' || code[i-1] == ']')
		case ')':
			depth--
			if depth == 0 && isParameters {
				return i + 1
			}
		}
	}
	return len(code)
}
