package tool

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"log/slog"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/internal/repo/history"
	"github.com/groundplan/groundplan/internal/repo/search"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// An argument's name may stand alone, as the field at fault. Those that are ordinary words, such as path, cannot be told from prose.
func TestRepoNamesNoToolAndNoArgument(t *testing.T) {
	var tools, arguments []string
	for _, tool := range all {
		tools = append(tools, tool.Name)
		var schema struct{ Properties members }
		testkit.Equal(t, tool.Name, json.Unmarshal(tool.AgentSchema, &schema), nil)
		for name := range schema.Properties {
			if name != strings.ToLower(name) {
				arguments = append(arguments, name)
			}
		}
	}
	argument := "(" + strings.Join(arguments, "|") + ")"
	named, seen := regexp.MustCompile(`\b(`+strings.Join(tools, "|")+`)\b| `+argument+`\b|\b`+argument+` `), 0
	err := filepath.WalkDir("../../repo", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			if literal, ok := node.(*ast.BasicLit); ok {
				seen++
				testkit.Equal(t, path+" names what belongs in waysAround", named.FindString(literal.Value), "")
			}
		}
		return nil
	})
	testkit.Equal(t, "error", err, nil)
	testkit.Equal(t, "there are strings to check", seen > 0, true)
}

func TestARefusalSaysWhichToolOrArgumentHelps(t *testing.T) {
	failure := func(_ any, err error) error { return err }
	for want, err := range map[string]error{
		"seconds. get_file_contents still reads it.": source.StillPreparing(source.Progress{}),
		"Mend it. get_file_contents still reads it.": source.Unsearchable("git is missing", "Mend it."),
		"use get_file_at; for lines, use startLine":  failure(source.PlainPath("a.go#L3")),
		"not taken. get_history shows each commit's": failure(history.CheckRef("ref", "HEAD~1")),
		"or other text, use search_code.":            failure(search.NewNameQuery("a.*(b", "", "", 1, "")),
		"leave regex off.":                           failure(search.Prepare(search.Request{Query: "(", Regex: true})),
		"Use context to see the lines around.":       failure(search.Prepare(search.Request{Query: `a\nb`, Regex: true})),
	} {
		testkit.Contains(t, NewRegistry(Services{}, slog.New(slog.DiscardHandler)).refusal(t.Context(), "any", err).Text(), want)
	}
}
