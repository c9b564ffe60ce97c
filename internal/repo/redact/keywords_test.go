package redact

import (
	"slices"
	"strings"
	"testing"

	"github.com/betterleaks/betterleaks/config"
)

// A rule whose keyword is missed never runs, and its credentials would be shown.
func TestEveryKeywordOfTheLibraryIsFoundInAnyCaseAndPlace(t *testing.T) {
	standardRules() // which chooses the library's engine
	rules, err := config.Default()
	if err != nil || len(rules.KeywordToRules) == 0 {
		t.Fatalf("the library gave no keywords: %v", err)
	}
	matcher := newKeywords(rules)
	for word, ids := range rules.KeywordToRules {
		for _, text := range []string{word, strings.ToUpper(word), "é" + word[:len(word)-1] + word + "x", "a = " + strings.ToUpper(word[:1]) + word[1:]} {
			found := matcher.rulesFor([]byte(text))
			if at := slices.IndexFunc(ids, func(id string) bool { return !slices.Contains(found, id) }); at >= 0 {
				t.Errorf("%q does not lead to the rule %s", text, ids[at])
			}
		}
	}
	if found := matcher.rulesFor([]byte("nothing to see")); len(found) > len(matcher.always) {
		t.Errorf("a text with no keyword leads to %v", found)
	}
}
