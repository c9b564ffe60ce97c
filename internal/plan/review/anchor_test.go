package review

import (
	"strings"
	"testing"

	"github.com/groundplan/groundplan/internal/check/doc"

	"pgregory.net/rapid"

	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func marked(text string, at Span) string {
	if at == (Span{}) {
		return "gone"
	}
	return text[:at.Start] + "«" + text[at.Start:at.End] + "»" + text[at.End:]
}

func TestFindTakesAQuoteOfTheMarkdownOrOfThePage(t *testing.T) {
	for _, c := range []struct{ quote, before, want string }{
		{"`a.go:3`", "", "See «`a.go:3`» here"},
		{"is very bad", "", "It «is **very**\r\nbad»."},
		{"the cart adds", "", "In [«the cart](src/cart.go#L3) adds» up"},
		{"One Two", "", "1. «One\n2. Two»"},
		{"it's so", "", "«it’s so»"},
		{"at https://a.example now", "", "«at <https://a.example> now»"},
		{"Test it", "Pay.", "Ship. Test it. Pay. «Test it»."},
		{"Test it", "Reworded, to pay.", "Ship. Test it. Then we pay. «Test it»."},
		{"optional", "", "It runs optionally, and is «optional»."},
		{"ption", "", "It is o«ption»al."},
		{"Test it", "text that is gone", "Ship. «Test it». Pay. Test it."},
	} {
		text := strings.NewReplacer("«", "", "»", "").Replace(c.want)
		at, _ := NewText(doc.Parse, text).Find(c.quote, c.before)
		testkit.Equal(t, c.quote, marked(text, at), c.want)
	}
	for _, quote := range []string{"**", "absent"} {
		_, isFound := NewText(doc.Parse, "**a**").Find(quote, "")
		testkit.Equal(t, quote, isFound, false)
	}
}

func TestAThreadFollowsItsPassage(t *testing.T) {
	const twins = "First ship it to them. Run the tests. Wait a day or so.\n\nThen refund the order. «Run the tests». Tell support of it."
	for name, c := range map[string]struct{ before, after, want string }{
		"moved":                  {"A.\n\n«Retry twice».\n\nB.", "B.\n\nA.\n\nRetry twice.", "B.\n\nA.\n\n«Retry twice»."},
		"wrapped and emphasised": {"«Retry it twice»", "Retry **it**\r\ntwice", "«Retry **it**\r\ntwice»"},
		"reworded":               {"«Retry twice».", "Retry thrice.", "gone"},
		"copied above":           {"We should «retry twice» here", "retry twice. We should retry twice here", "retry twice. We should «retry twice» here"},
		"in a longer word":       {"The note is «optional».", "The note is required. It can optionally be long.", "gone"},
		"joined to another":      {"It is «optional» here.", "It is non-optional here, as optional_x is.", "gone"},
		"grown into another":     {"The fee for the order is «optional».", "The fee for the order is optionally paid.", "gone"},
		"in another section":     {"## A\nA note is «optional».\n## B\nGo.", "## A\nA note is needed.\n## B\nLogs are optional.", "gone"},
		"reworded around it":     {"## A\nA note is «optional».\n## B\nGo.", "## B\nIt is quite optional\n## A\nKeep optional notes", "## B\nIt is quite optional\n## A\nKeep «optional» notes"},
		"under a new heading":    {"## A\nGo. «Retry twice, and then give up with an error».", "## B\nRetry twice, and then give up with an error!", "## B\n«Retry twice, and then give up with an error»!"},
		"cut out of a word":      {"Be o«ption»al", "So optional", "So o«ption»al"},
		"its twin is deleted":    {twins, "Then refund the order. Run the tests.", "Then refund the order. «Run the tests»."},
		"only its twin is left":  {twins, "First ship it to them. Run the tests. Wait a day or so.", "gone"},
	} {
		start, end := strings.Index(c.before, "«"), strings.Index(c.before, "»")-len("«")
		anchor := NewText(doc.Parse, strings.NewReplacer("«", "", "»", "").Replace(c.before)).AnchorAt(Span{start, end})
		testkit.Equal(t, name, marked(c.after, NewText(doc.Parse, c.after).Locate(anchor)), c.want)
	}
}

func TestAnUnchangedTextKeepsEveryPassage(t *testing.T) {
	testkit.SeedProperties()
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "é", "b ", "\n", "`", strings.Repeat("x", 200)}), 1, 40).Draw(t, "words")
		from := rapid.IntRange(0, len(words)-1).Draw(t, "from")
		quote := strings.Join(words[from:rapid.IntRange(from+1, len(words)).Draw(t, "to")], "")
		source, start := strings.Join(words, ""), len(strings.Join(words[:from], ""))
		text := NewText(doc.Parse, source)
		at := text.Locate(text.AnchorAt(Span{start, start + len(quote)}))
		if got := source[at.Start:at.End]; looseText(got) != looseText(quote) {
			t.Fatalf("%q became %q", quote, got)
		}
	})
}
