package code_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/internal/check/code"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func TestCommentsAreToldFromCode(t *testing.T) {
	for _, c := range []struct{ file, text, want string }{
		{"a.go", "a // b\n/* c\nd */ e", "ae"},
		{"a.go", "u := \"http://x\" // b\nr := `\n// kept\n`", "u:=\"http://x\"r:=`//kept`"},
		{"a.go", "//go:build linux\n// b", "//go:buildlinux"},
		{"a.ts", "glob(src/*.ts)\nx = /\\/*/ /* b */", "glob(src/*.ts)x=/\\/*/"},
		{"a.tsx", "<p>It's {/* b */} here</p> // b", "<p>It'shere</p>"},
		{"a.rs", "fn f<'a>(x: &'a str) {} // b\n#[derive(Debug)]", "fnf<'a>(x:&'astr){}#[derive(Debug)]"},
		{"a.py", "\"\"\"Doc.\"\"\"\ndef f():\n    '''Doc.'''\n    s = \"\"\"# kept\"\"\" # b", "deff():s=\"\"\"#kept\"\"\""},
		{"run.sh", "#!/bin/sh\necho $# # b", "#!/bin/shecho$#"},
		{"Dockerfile", "# b\nFROM a", "FROMa"},
		{"a.sql", "select 1 -- b", "select1"},
		{"a.vue", "<!-- b --><p/>", "<p/>"},
		{"a.md", "# Title // kept", "#Title//kept"},
		{"a.c", "a /* never closed", "a/*neverclosed"},
	} {
		testkit.Equal(t, c.text, code.Squeeze(code.Of(c.file, []byte(c.text))), c.want)
	}
}

func TestWhiteSpaceCountsOnlyWhereItMeansSomething(t *testing.T) {
	for _, c := range []struct {
		file, a, b string
		isSame     bool
	}{
		{"a.go", "f(a, b)", "f(\n\ta,\n\tb)", true}, {"a.go", `f("a b")`, `f("ab")`, false}, {"a.ts", "f(`a b`)", "f(`ab`)", false},
		{"a.py", "for a in b:\n  f()\n  g()\n", "for a in b:\n    f()\n\n    g()\n", true},
		{"a.py", "for a in b:\n  f()\n  g()\n", "for a in b:\n  f()\ng()\n", false}, {"a.yml", "a:\nc: 2\n", "a:\n  c: 2\n", false},
	} {
		testkit.Equal(t, c.b, code.IsSame(c.file, code.Code(c.a), code.Code(c.b)), c.isSame)
	}
}

func TestDefinitionsAreFoundWithoutAParser(t *testing.T) {
	const text = "pub(crate) fn open(\n  path: &str,\n  mode: u8,\n) {}\n// fn gone() {}\nstruct Store;\n    let local = open(a);\n"
	var found []string
	for d := range code.Of("a.rs", []byte(text)).Definitions() {
		found = append(found, fmt.Sprint(d.Line, " ", d.Name, " ", strings.Join(d.Parameters, "|")))
	}
	testkit.Equal(t, "definitions", found, []string{"1 open path: &str|mode: u8", "6 Store "})
}
