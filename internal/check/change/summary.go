package change

import (
	"fmt"
	"slices"
	"strings"
)

// Label names what a change is done to, with code as a function writes it.
func (c Change) Label(code func(string) string) string {
	label := code(c.Path)
	if !c.IsOfFile() {
		label = code(c.Symbol)
	}
	if c.To != "" {
		label += " to " + code(c.To)
	}
	return label
}

// Summary says in a few lines what a plan is understood to do: one for each kind of firm change, and one for all the others. Each line
// names at most so many.
func Summary(changes []Change, most int, code func(string) string) (lines []string) {
	say := func(opening string, isWanted func(Change) bool) {
		var labels []string
		isSaid := map[string]bool{}
		for _, c := range changes {
			if label := c.Label(code); isWanted(c) && !isSaid[label] {
				labels, isSaid[label] = append(labels, label), true
			}
		}
		if more := len(labels) - most; more > 0 {
			labels = append(labels[:most], fmt.Sprintf("and %d more", more))
		}
		if len(labels) > 0 {
			lines = append(lines, opening+" "+strings.Join(labels, ", "))
		}
	}
	isFirm := map[string]bool{}
	for _, c := range changes {
		isFirm[c.Label(code)] = isFirm[c.Label(code)] || c.Firm
	}
	for _, kind := range Kinds {
		say(kind.Verb(), func(c Change) bool { return c.Kind == kind && c.Firm })
	}
	say("leaves open", func(c Change) bool { return c.IsOfFile() && !isFirm[c.Label(code)] })
	return slices.Clip(lines)
}

// Verb says what a plan does with changes of the kind.
func (k Kind) Verb() string {
	if k == Signature {
		return "changes the signature of"
	}
	return string(k) + "s"
}
