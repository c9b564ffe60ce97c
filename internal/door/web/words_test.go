package web

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"

	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/tool"
	"github.com/groundplan/groundplan/internal/plan/turn"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// namesForModels are those of the tools and of their arguments. An argument that is an ordinary word cannot be told from prose.
func namesForModels(t *testing.T) (names []string) {
	for _, each := range tool.All() {
		var schema struct{ Properties map[string]json.RawMessage }
		testkit.Equal(t, each.Name, json.Unmarshal(each.AgentSchema, &schema), nil)
		names = append(names, each.Name)
		for name := range schema.Properties {
			if name != strings.ToLower(name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// literalsIn joins the strings that stand in some code.
func literalsIn(code ...ast.Expr) (text string) {
	for _, expression := range code {
		for node := range ast.Preorder(expression) {
			if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING {
				unquoted, _ := strconv.Unquote(literal.Value)
				text += unquoted
			}
		}
	}
	return text
}

// shownFor returns what a page shows of the error that a call makes, or "" for any other call.
func shownFor(call *ast.CallExpr, path string) string {
	name := ""
	switch function := call.Fun.(type) {
	case *ast.Ident:
		name = filepath.Base(filepath.Dir(path)) + "." + function.Name
	case *ast.SelectorExpr:
		if from, ok := function.X.(*ast.Ident); ok {
			name = from.Name + "." + function.Sel.Name
		}
	}
	if strings.HasPrefix(name, "fault.") && filepath.Base(filepath.Dir(path)) == "tool" { // of arguments that only agents give
		return ""
	}
	switch name {
	case "fault.New", "fault.Busy", "source.Refuse", "source.Busy", "source.Unsearchable":
		return inWords(&fault.Error{Message: literalsIn(call.Args...)})
	case "fault.Invalid", "source.BadArgument":
		return inWords(&fault.Error{Field: literalsIn(call.Args[0]), Message: literalsIn(call.Args[1:]...)})
	}
	return ""
}

func TestNoFailureNamesAToolOrAnArgument(t *testing.T) {
	names, seen := namesForModels(t), 0
	for _, layer := range []string{"account", "adapter", "base", "check", "door/gate", "door/web", "plan", "repo"} {
		err := filepath.WalkDir("../../"+layer, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") || strings.Contains(path, "testdata") {
				return err
			}
			file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
			if err != nil {
				return err
			}
			for node := range ast.Preorder(file) {
				call, isCall := node.(*ast.CallExpr)
				if !isCall {
					continue
				}
				shown := shownFor(call, path)
				for word := range strings.FieldsFuncSeq(shown, func(r rune) bool { return !unicode.IsLetter(r) && r != '_' }) {
					if seen++; slices.Contains(names, word) {
						t.Errorf("%s tells people of %s: %s\nGive it an Obstacle, or use AdvisePrograms.", path, word, shown)
					}
				}
			}
			return nil
		})
		testkit.Equal(t, "error", err, nil)
	}
	testkit.Equal(t, "the messages were found", seen > 2000, true)
}

func TestAdviceForProgramsIsLeftOut(t *testing.T) {
	stale := fault.Explain(t.Context(), nil, &plan.StaleError{Base: 1, Current: 2})
	testkit.Contains(t, stale.Message, "baseRevision 2")
	testkit.Equal(t, "a stale save", inWords(stale), "The plan is at revision 2, not 1.")
	unknown := tool.Refused{Refusal: *source.Refuse(source.NotFound, "Nothing was read. No such branch. list_refs shows them."), Plain: "No such branch."}
	testkit.Equal(t, "an unknown branch", refusedInWords(unknown), "No such branch.")
}

func TestEachToolHasWordsHoweverItEnds(t *testing.T) {
	for _, each := range tool.All() {
		said, exists := wordings[each.Name]
		testkit.Equal(t, each.Name+" has words", exists, true)
		for _, how := range []callEnding{callEnded, callUnderWay, callFailed} {
			for _, hasSubject := range []bool{false, true} {
				if phrase := said.phrase(how, hasSubject); phrase == "" || !unicode.IsUpper(rune(phrase[0])) {
					t.Errorf("%s is put as %q: its verb is not known", each.Name, phrase)
				}
			}
		}
	}
}

func TestACallIsASentence(t *testing.T) {
	pages, err := parsePages()
	testkit.Equal(t, "error", err, nil)
	const two = `{"reads": [{"path": "a.go"}, {"path": "b.go"}]}`
	absent := tool.Unread{Index: 1, Reason: source.NotFound}
	for want, call := range map[string]turn.ShownCall{
		"Wrote the plan":   {Tool: "update_plan", Status: "saved"},
		"Writing the plan": {Tool: "update_plan"},
		"Could not write the plan: the plan had changed meanwhile": {Tool: "update_plan", Status: "not-saved", Reason: "conflict"},
		"Could not read a.go: it is not there": {
			Tool: "get_file_contents", Arguments: `{"path": "a.go"}`, Status: "not-read", Reason: "not-found",
		},
		"Could not read what it asked for: the request was not valid": {Tool: "get_file_contents", Status: "not-read", Reason: "invalid-arguments"},
		"Read a.go; b.go (not read, since it is not there)":           {Tool: "read_files", Arguments: two, Status: "files", Unread: []tool.Unread{absent}},
		"Could not read a.go (it is not text); b.go (it is not there)": {
			Tool: "read_files", Arguments: two, Status: "files", Unread: []tool.Unread{{Reason: source.Binary}, absent},
		},
		"Looked up Total": {Tool: "find_symbol", Arguments: `{"name": "Total", "path": "a.go"}`, Status: "definitions"},
		"Could not use a tool that is not offered: the request was not valid": {Tool: "run_shell", Status: "not-read", Reason: "invalid-arguments"},
	} {
		var html strings.Builder
		testkit.Equal(t, "error", pages["plan"].ExecuteTemplate(&html, "calls", []describedCall{describe(call, plan.ID{})}), nil)
		text := ""
		for piece := range strings.SplitSeq(html.String(), "<") {
			_, after, _ := strings.Cut(piece, ">")
			text += after
		}
		testkit.Equal(t, call.Tool, text, want)
	}
}
