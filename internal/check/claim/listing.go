package claim

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"

	"github.com/groundplan/groundplan/internal/check/code"
	"github.com/groundplan/groundplan/internal/check/doc"
	"github.com/groundplan/groundplan/internal/check/lang"
	"github.com/groundplan/groundplan/internal/repo/filekind"
	"github.com/groundplan/groundplan/internal/repo/symbol"
)

// endings has the extensions of the files that a block's language may be of, the usual one first.
var endings = func() map[string][]string {
	all := map[string][]string{}
	for _, row := range []string{
		"go golang: go", "python py: py pyi", "rust rs: rs", "java: java", "kotlin kt: kt kts", "csharp cs c#: cs razor", "swift: swift",
		"typescript ts tsx javascript js jsx mjs vue svelte: ts tsx js jsx mjs cjs mts vue svelte astro", "ruby rb: rb rake", "php: php",
		"c cpp c++: cpp c cc cxx h hpp", "dart: dart", "elixir ex: ex exs", "scala: scala",
	} {
		names, extensions, _ := strings.Cut(row, ":")
		for name := range strings.FieldsSeq(names) {
			all[name] = strings.Fields(extensions)
		}
	}
	return all
}()

var (
	// declaration is a line that surely defines what it seems to, and that is no variable of a function's.
	declaration = regexp.MustCompile(`^(?:(?:export|default|pub|async|static|abstract|final|sealed|data|open|unsafe|override|suspend) )*` +
		`(?:(?:func|defp?|fn|fun|function|class|struct|enum|interface|trait|protocol|record) |type \w+(?:[<\[].*)? (?:=|struct|interface))` +
		`|^(?:export|pub) (?:const|static) |^(?:public|private|protected|internal) `)
	// testCode is where the tests of a listing begin.
	testCode = regexp.MustCompile(`(?m)^\s*(?:#\[(?:cfg\(test\)|(?:\w+::)?test)|@Test|\[(?:Fact|Theory|Test)|@pytest|(?:async )?def test_|func Test|` +
		`class Test|(?:describe|it|test|vi\.mock|jest\.mock)\()`)
)

// Listing is a block of proposed code.
type Listing struct {
	At
	// Extension is the usual one of its language.
	Code, Extension string
	// Files and IsFileSure are as in Order.
	Files      []int
	IsFileSure bool
	// IsDoubted says that it may be a sketch or an option, or that nothing asks for it to be written.
	IsDoubted bool
	// IsDiff says that Code is only the lines that a diff adds.
	IsDiff, IsTest bool
	// Names are those in the passage that leads to it.
	Names []string
}

// names returns the first that a passage has in code spans. The passage may be nil.
func (p *passage) names() (names []string) {
	for i := 0; p != nil && i < len(p.atoms) && len(names) < maxTied; i++ {
		if p.atoms[i].kind == symbolAtom {
			names = append(names, p.atoms[i].symbol.Last)
		}
	}
	return names
}

// listing notes what some proposed code defines. places are the mentions of the file that it is surely for, if any is.
func (r *reader) listing(block *ast.FencedCodeBlock, text, language string, places []int, lead *passage, within setting) {
	var named []int
	if lead != nil {
		for _, a := range slices.Backward(lead.atoms) {
			if a.isFile() && !a.before.Tail(3).Has(lang.Like|lang.See) {
				named = append(named, a.mentions[0])
			}
		}
	}
	kinds := endings[language]
	if kinds == nil && places != nil && IsProgram(r.plan.Mentions[places[0]].Path) && (language == "" || language == "diff") {
		kinds = []string{Extension(r.plan.Mentions[places[0]].Path)}
	}
	if kinds == nil {
		return
	}
	isTest := func(i int) bool { return filekind.OfPath(r.plan.Mentions[i].Path) == filekind.Test }
	isForTests := slices.ContainsFunc(slices.Concat(places, named), isTest) || lead.intro().says.Is(lang.Test)
	ofKind := func(mentions []int) []int {
		return slices.DeleteFunc(slices.Clone(mentions), func(i int) bool {
			return !slices.Contains(kinds, Extension(r.plan.Mentions[i].Path)) || isTest(i) && !isForTests
		})
	}
	in := lead.intro()
	order := Order{Deed: Defines, IsDefinition: true, IsCode: true, At: r.at(doc.Extent(block).Start)}
	order.Files, order.IsFileSure = r.offsetsOf(ofKind(places), ofKind(named), ofKind(within.files), ofKind(r.section().recent))
	isHedged := within.isDoubted || in.says.Is(lang.Example|lang.Maybe|lang.Sketch|lang.If|lang.Or|lang.Not)
	order.IsDoubted = isHedged || within.stance != Proposed && language != "diff"
	first, tests := order.Line, testCode.FindStringIndex(text)
	listed := Listing{
		At: order.At, Code: text, Extension: kinds[0], Files: order.Files, IsFileSure: order.IsFileSure, Names: lead.names(),
		IsDoubted: isHedged || order.IsDoubted && !in.asksForChange(), IsDiff: language == "diff", IsTest: isForTests || tests != nil,
	}
	if strings.TrimSpace(text) != "" {
		r.plan.Listings = append(r.plan.Listings, listed)
	}
	if tests != nil && kinds[0] != "rs" { // only Rust keeps tests in the file of their code
		return
	} else if tests != nil {
		text = text[:tests[0]]
	}
	for definition := range code.Of("."+kinds[0], []byte(text)).Definitions() {
		if declaration.MatchString(definition.Head) && !strings.Contains(definition.Head, "…") {
			order.Name, order.Parameters, order.Line = symbol.Name{Last: definition.Name}, definition.Parameters, first+definition.Line-1
			order.IsPrivate = isPrivate(definition, kinds[0])
			r.plan.Orders = append(r.plan.Orders, order)
		}
	}
}

var visibility = regexp.MustCompile(`^(?:export|pub|public|open) `)

// isPrivate reports whether other files cannot use a definition, in the language that has an extension.
func isPrivate(definition code.Definition, extension string) bool {
	switch extension {
	case "go":
		return !unicode.IsUpper(rune(definition.Name[0]))
	case "ts", "tsx", "js", "jsx", "rs":
		return !visibility.MatchString(definition.Head)
	}
	return definition.Name[0] == '_' || strings.HasPrefix(definition.Head, "private ") || strings.HasPrefix(definition.Head, "defp ")
}
