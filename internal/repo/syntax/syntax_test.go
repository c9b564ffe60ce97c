package syntax_test

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/groundplan/groundplan/internal/repo/syntax"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func samples(t testing.TB) []txtar.File {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/samples.txtar")
	if err != nil {
		t.Fatal(err)
	}
	return archive.Files
}

func describe(t testing.TB, name string, text []byte) string {
	t.Helper()
	file, err := syntax.Parse(syntax.LanguageOf(name), text)
	if err != nil {
		t.Fatal(err)
	}
	var found strings.Builder
	for _, s := range file.Symbols {
		fmt.Fprintf(&found, "%d-%d %s %s: %s\n", s.StartLine, s.EndLine, s.Kind, s.Qualified(), s.Signature)
	}
	for _, use := range regexp.MustCompile(`\b(save|Base)\b`).FindAllIndex(text, -1) {
		fmt.Fprintf(&found, "%d:%s ", bytes.Count(text[:use[0]], []byte("\n"))+1, file.RoleAt(use[1]))
	}
	return strings.TrimSpace(found.String()) + "\n"
}

func TestDefinitionsAndRoles(t *testing.T) {
	for _, sample := range samples(t) {
		if syntax.LanguageOf(sample.Name) == "" {
			continue // a build without a C compiler
		}
		t.Run(sample.Name, func(t *testing.T) {
			found := describe(t, sample.Name, sample.Data)
			testkit.Golden(t, "testdata/"+sample.Name+".txt", []byte(found))
			testkit.Equal(t, "with CRLF", describe(t, sample.Name, bytes.ReplaceAll(sample.Data, []byte("\n"), []byte("\r\n"))), found)
			testkit.Equal(t, "with no last line end", describe(t, sample.Name, bytes.TrimSpace(sample.Data)), found)
		})
	}
}

// Every start of a sample is a file with mistakes in it.
func TestBrokenFilesKeepTheirRangesWithinTheText(t *testing.T) {
	for _, sample := range samples(t) {
		for size := 0; size < len(sample.Data) && syntax.LanguageOf(sample.Name) != ""; size += 7 {
			text := sample.Data[:size]
			file, err := syntax.Parse(syntax.LanguageOf(sample.Name), text)
			if err != nil {
				t.Fatal(err)
			}
			for _, s := range file.Symbols {
				if s.StartLine < 1 || s.EndLine < s.StartLine || s.EndLine > bytes.Count(text, []byte("\n"))+1 {
					t.Errorf("the first %d bytes of %s have %+v", size, sample.Name, s)
				}
			}
		}
	}
}

func TestEnclosingIsTheInnermost(t *testing.T) {
	file, err := syntax.Parse(syntax.Go, []byte("package a\ntype A struct {\n\tx int\n}\n\nfunc f() {\n\ttype B int\n\tg()\n}\n"))
	if err != nil {
		t.Fatal(err)
	}
	for line, want := range []string{1: "", 2: "A", 3: "A", 5: "", 7: "f.B", 8: "f", 4: "A", 6: "f", 9: "f"} {
		in, _ := file.Enclosing(line)
		testkit.Equal(t, fmt.Sprint("line ", line), in.Qualified(), want)
	}
}

func TestGoCommentsAndStringsAreProseEvenInABrokenFile(t *testing.T) {
	const text = "package {{.Name}}\r\nvar a = b /*\r\n\r\n\r\nin*/+out + `\r\n\r\nin`+out + \"\\\"in\";out // in"
	file, err := syntax.Parse(syntax.Go, []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	for _, at := range regexp.MustCompile(`in|out`).FindAllStringIndex(text, -1) {
		testkit.Equal(t, text[:at[1]], file.RoleAt(at[1]) == syntax.Prose, text[at[0]:at[1]] == "in")
	}
}

func TestParameters(t *testing.T) {
	for signature, want := range map[string]string{
		"func (s *save) save(a, b int, c <-chan T, f func(x, y int)) (int, error)": "a|b int|c <-chan T|f func(x, y int)",
		"def save(self, sep=', ', *rest) -> None":                                  "self|sep=', '|*rest",
		"export const save = async <T,>(m: Map<K, V>, f: () => T) =>":              "m: Map<K, V>|f: () => T",
		"fn save<'a>(&'a self, name: &'a str)":                                     "&'a self|name: &'a str",
		"save()":                                                                   "",
		"autosave(a)":                                                              "unknown",
		"def save(a, b…":                                                           "unknown",
	} {
		parameters, known := syntax.Parameters(signature, "save")
		if !known {
			parameters = []string{"unknown"}
		}
		testkit.Equal(t, signature, strings.Join(parameters, "|"), want)
	}
}

func TestDefinitionsThatMacrosHideFromAGrammar(t *testing.T) {
	for name, test := range map[string]struct{ text, want string }{
		"a.h":  {"union any {\n  EACH(X)\n};\n\nstruct loop {\n  int stop;\n  PRIVATE_FIELDS\n};\n\nint run(void);\n", "5-8 struct loop"},
		"a.rs": {"doc! {macro_rules! choose {\n    () => {};\n}}\n\nfn after() {}\n", "1-3 macro choose"},
	} {
		if syntax.LanguageOf(name) != "" {
			testkit.Contains(t, describe(t, name, []byte(test.text)), test.want)
		}
	}
}
