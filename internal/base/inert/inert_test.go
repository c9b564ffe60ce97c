package inert_test

import (
	"strings"
	"testing"

	"github.com/groundplan/groundplan/internal/base/inert"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func TestMarksAreDisarmedHoweverTheyAreSplit(t *testing.T) {
	for text, want := range map[string]string{
		"a ##[error]b ###[c]":           "a ## [error]b ### [c]",
		"::a::\n \t\u00a0::b::\r:::c":   ": :a::\n \t\u00a0: :b::\r: ::c",
		"#\u200b#\u200b[a]\n\u200b::b":  "#\u200b#\u200b [a]\n\u200b: :b",
		"## [a] #[b] cart.go::Total\n:": "## [a] #[b] cart.go::Total\n:",
	} {
		testkit.Equal(t, "whole", inert.Text(text), want)
		var printed strings.Builder
		to := inert.Writer(&printed)
		for _, r := range text {
			_, _ = to.Write([]byte(string(r)))
		}
		testkit.Equal(t, "a character at a time", printed.String(), want)
	}
	testkit.Equal(t, "a line", inert.Line("\x1b::a\n::b"), " : :a ::b")
	testkit.Equal(t, "JSON", string(inert.JSON([]byte(`["##[a]"]`))), `["##\u005ba]"]`)
}
