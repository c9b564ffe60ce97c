package step

import (
	"slices"

	"github.com/groundplan/groundplan/internal/check/doc"
)

// Written is a step as a plan's body has it, with the words by which it is known again once it is reworded.
type Written struct {
	doc.Step
	// Words are some of those of its text, sorted.
	Words []string `json:"words"`
	// Actions are those of its verbs that say what is done, such as "add" and "remove", sorted.
	Actions []string `json:"actions,omitempty"`
	// Section is the words of the headings and groups that it stands under, sorted.
	Section []string `json:"section,omitempty"`
}

// Find returns the steps of a body, in order.
func Find(body *doc.Document) (found []Written) {
	var lastUnder, section []string
	for i, step := range body.Steps() {
		if i == 0 || !slices.Equal(step.Under, lastUnder) {
			section = sectionOf(step.Under)
		}
		lastUnder, step.Under = step.Under, nil
		text := body.Text[step.Start:step.End]
		found = append(found, Written{Step: step, Words: wordsOf(text), Actions: actionsIn(text), Section: section})
	}
	return found
}
