package plan

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/base/merge"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

var aPerson = account.Actor{Kind: account.Person}

func assuming(texts ...string) (document Document) {
	for _, text := range texts {
		document.Assumptions = append(document.Assumptions, Assumption{Text: text})
	}
	return document
}

func TestDraftMergesAssumptions(t *testing.T) {
	mine, theirs := assuming("a", "b\nb", "c", "d", "mine"), assuming("A", "b\nb", "c", "d", "theirs")
	want := assuming("A", "b\nb", "c", "d", "mine", "theirs")
	mine.Assumptions[1].Confirmed = true
	theirs.Assumptions[2] = Assumption{Text: "c", Confirmed: true, ConfirmedBy: account.Client}
	want.Assumptions[1], want.Assumptions[2] = Assumption{Text: "b\nb", Confirmed: true, ConfirmedBy: account.Person}, theirs.Assumptions[2]
	got, err := Draft{Document: mine}.mergeInto(assuming("a", "b\nb", "c", "d"), theirs, aPerson)
	testkit.Equal(t, "error", err, nil)
	testkit.Equal(t, "merged", got, want)
}

func TestDraftIgnoresABrowsersLineEnds(t *testing.T) {
	got, err := Draft{Document: Document{Body: "A\nb\n"}}.mergeInto(Document{Body: "a\r\nb\r\n"}, Document{Body: "a\r\nB\r\n"}, aPerson)
	testkit.Equal(t, "error", err, nil)
	testkit.Equal(t, "body", got.Body, "A\nB\n")
}

func TestChoiceHoldsOnlyForWhatWasShown(t *testing.T) {
	base, draft := assuming("a"), Draft{Document: assuming("mine")}
	_, err := draft.mergeInto(base, assuming("theirs"), aPerson)
	asked, ok := errors.AsType[*OverlapError](err)
	if !ok {
		t.Fatalf("got %v, want overlaps", err)
	}
	testkit.Equal(t, "their change", asked.Overlaps[0].Theirs, "-[ ] a\n+[ ] theirs\n")

	draft = Draft{Document: assuming("mine, reworded"), Choices: map[string]merge.Choice{asked.Overlaps[0].ID: merge.Mine}}
	got, _ := draft.mergeInto(base, assuming("theirs"), aPerson)
	testkit.Equal(t, "merged", got, draft.Document)
	_, err = draft.mergeInto(base, assuming("theirs, again"), aPerson)
	testkit.Equal(t, "asked again", errors.As(err, &asked), true)
}

// overlapping returns a document whose every other line is the side's own.
func overlapping(side string, count int) Document {
	var body strings.Builder
	for i := range count {
		fmt.Fprintf(&body, "%x\n%s\n", i, side)
	}
	return Document{Body: body.String()}
}

func TestManyOverlapsShareQuestions(t *testing.T) {
	base, theirs := overlapping("b", 250), overlapping("t", 250)
	draft := Draft{Document: overlapping("m", 250), Choices: map[string]merge.Choice{}}
	_, err := draft.mergeInto(base, theirs, aPerson)
	asked, ok := errors.AsType[*OverlapError](err)
	if !ok || len(asked.Overlaps) > MaxQuestions {
		t.Fatalf("got %v, want at most %d overlaps", err, MaxQuestions)
	}
	for _, overlap := range asked.Overlaps {
		draft.Choices[overlap.ID] = merge.Mine
	}
	draft.Choices[asked.Overlaps[0].ID] = merge.Theirs
	got, _ := draft.mergeInto(base, theirs, aPerson)
	testkit.Equal(t, "body", got.Body, strings.Replace(draft.Body, "m", "t", 3))
}

func BenchmarkMergeOfTheLargestBody(b *testing.B) {
	const count = 29_000
	base, draft, theirs := overlapping("b", count), Draft{Document: overlapping("m", count)}, overlapping("t", count)
	for b.Loop() {
		_, _ = draft.mergeInto(base, theirs, aPerson)
	}
}

func TestMergeNeverPassesAModelsConfirmationOffAsAPersons(t *testing.T) {
	base := Document{Assumptions: []Assumption{
		{Text: "dropped", Confirmed: true, ConfirmedBy: account.Model}, {Text: "kept", Confirmed: true, ConfirmedBy: account.Model}, {Text: "ticked", Confirmed: true, ConfirmedBy: account.Model},
	}}
	current := Document{Assumptions: []Assumption{{Text: "dropped"}, base.Assumptions[1], base.Assumptions[2]}}
	mine := assuming("dropped", "kept", "ticked") // as the editor shows them
	mine.Assumptions[2].Confirmed = true
	got, err := Draft{Document: mine}.mergeInto(base, current, aPerson)
	testkit.Equal(t, "error", err, nil)
	testkit.Equal(t, "merged", got.Assumptions, []Assumption{{Text: "dropped"}, base.Assumptions[1], {Text: "ticked", Confirmed: true, ConfirmedBy: account.Person}})
}

// listed makes assumptions of words. One that starts with a + is ticked by a person.
func listed(words string) (document Document) {
	for _, word := range strings.Fields(words) {
		text, isTicked := strings.CutPrefix(strings.ReplaceAll(word, "_", " "), "+")
		document.Assumptions = append(document.Assumptions, Assumption{Text: text})
		if isTicked {
			document.Assumptions[len(document.Assumptions)-1] = Assumption{Text: text}.confirmedBy(aPerson)
		}
	}
	return document
}

func TestAChangeToAnAssumptionOutlastsAReordering(t *testing.T) {
	for name, c := range map[string]struct{ base, mine, theirs, want string }{
		"removed":            {"a b c", "b c", "b c a", "b c"},
		"ticked":             {"a b c", "+a b c", "b c a", "b c +a"},
		"unticked":           {"+a b c", "a b c", "c b +a", "c b a"},
		"reworded":           {"a b c", "A b c", "b c a d", "b c A d"},
		"added":              {"a b c", "a b c d", "c a b", "c a b d"},
		"added by both":      {"a", "a +d", "d a", "+d a"},
		"removed by both":    {"a b c", "a c", "c a", "c a"},
		"each has their own": {"a b c d", "+a b d", "d c +b a", "d +b +a"},
	} {
		got, err := Draft{Document: listed(c.mine)}.mergeInto(listed(c.base), listed(c.theirs), aPerson)
		testkit.Equal(t, name+": error", err, nil)
		testkit.Equal(t, name, got, listed(c.want))
	}
}

func TestATickDoesNotPassToOtherWords(t *testing.T) {
	base, draft := listed("Prices_are_in_cents b"), Draft{Document: listed("+Prices_are_in_cents b")}
	_, err := draft.mergeInto(base, listed("b Prices_are_in_euros"), aPerson)
	asked, ok := errors.AsType[*OverlapError](err)
	if !ok {
		t.Fatalf("got %v, want overlaps", err)
	}
	testkit.Equal(t, "their change", asked.Overlaps[0].Theirs, "-[ ] Prices are in cents\n+[ ] Prices are in euros\n")
}

func TestNoOrderOfTheirsChangesWhatAMergeKeeps(t *testing.T) {
	testkit.SeedProperties()
	rapid.Check(t, func(t *rapid.T) {
		base := strings.Fields("a b c d e f")
		var mine []string
		for _, word := range base {
			mine = append(mine, rapid.SampledFrom([]string{word, "+" + word, "", word + " new" + word}).Draw(t, word))
		}
		theirs := strings.Join(rapid.Permutation(base).Draw(t, "theirs"), " ")
		draft := Draft{Document: listed(strings.Join(mine, " "))}
		got, err := draft.mergeInto(listed(strings.Join(base, " ")), listed(theirs), aPerson)
		byText := func(a, b Assumption) int { return strings.Compare(a.Text, b.Text) }
		if err != nil || !slices.Equal(slices.SortedFunc(slices.Values(got.Assumptions), byText), slices.SortedFunc(slices.Values(draft.Assumptions), byText)) {
			t.Fatalf("got %v, %v; want %v in some order", got.Assumptions, err, draft.Assumptions)
		}
	})
}
