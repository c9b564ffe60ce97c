package verify

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/groundplan/groundplan/internal/repo/source"
)

// MaxScopeChars bounds a list of steps, and maxReasonChars what is shown of why one is skipped.
const MaxScopeChars, maxReasonChars = 4000, 500

// Scope is what some work answers for. The zero scope is the whole plan.
type Scope struct {
	// asked has the positions of the steps, counted from 1. It is nil for them all.
	asked map[int]bool
	// skipped has the reasons of those that the work itself says it leaves out.
	skipped map[int]string
}

func (s Scope) asks(position int) bool { return s.asked == nil || s.asked[position] }

var (
	// A line of a description, however it is set off in Markdown.
	stepsLine = regexp.MustCompile(`(?im)^[ \t]*(?:[-*+#]+[ \t]+)?[*_]*steps?[*_]*[ \t]*[:：][*_]*[ \t]*(\S.*?)[ \t\r]*$`)
	skipLine  = regexp.MustCompile(`(?im)^[ \t]*(?:[-*+#]+[ \t]+)?[*_]*skip(?:ped)?[*_]*[ \t]*[:：][*_]*[ \t]*((?:steps? )?s?\d.*?)[ \t\r]*$`)
	// notSaid is what a description only quotes, or what its template left in it.
	notSaid = regexp.MustCompile("(?s)<!--.*?-->|```.*?```")

	one        = `(?:steps? ?|tasks? ?|[st#])?\d{1,9}(?:\.\d{1,9})*`
	listOfThem = regexp.MustCompile(`(?i)^(?:` + one + `|done|all)\b(?:(?:\s*(?:[-–—,;&，、]|\.\.|\band\b|\bto\b)\s*|\s+)+(?:` + one + `|done)\b)*`)
	item       = regexp.MustCompile(`(?i)done|all|(` + one + `)(?:\s*(?:[-–—]|\.\.|to)\s*(` + one + `))?`)
)

// ReadScope reads a list of steps, or else the "Steps:" lines of a pull request's description, and that description's "Skip:" lines.
// A list has ids, positions and ranges, as in s1,s2 and 1-3, or is "done".
func ReadScope(steps []Step, list, description string) (scope Scope, err error) {
	description = notSaid.ReplaceAllString(description, "")
	for _, line := range skipLine.FindAllStringSubmatch(description, len(steps)+1) {
		if err := scope.Skip(steps, line[1]); err != nil {
			return scope, fmt.Errorf("the description's line %q: %w", source.Printable(line[0], 100), err)
		}
	}
	if list = strings.TrimSpace(list); strings.EqualFold(list, "all") { // which a plan without steps has too
		return scope, nil
	} else if list != "" {
		return scope, scope.ask(steps, list, false)
	}
	for _, line := range stepsLine.FindAllStringSubmatch(description, len(steps)+1) {
		list := strings.Trim(line[1], "`*_")
		if !listOfThem.MatchString(list) || stepsOfProse.MatchString(list) { // "Steps: open the page, and…" is not for us
			continue
		}
		if err := scope.ask(steps, list, true); err != nil {
			return scope, fmt.Errorf("the description's line %q: %w", source.Printable(line[0], 100), err)
		}
	}
	return scope, nil
}

// stepsOfProse is a numbered list on one line, as of the steps that reproduce a fault.
var stepsOfProse = regexp.MustCompile(`^1[.)] +\pL`)

func (s *Scope) ask(steps []Step, list string, mayGoOn bool) error {
	positions, rest, err := readList(steps, list)
	if err == nil && strings.Trim(rest, " .,") != "" && (!mayGoOn || !remark.MatchString(rest)) {
		err = notAList(list)
	}
	if s.asked == nil {
		s.asked = map[int]bool{}
	}
	for _, position := range positions {
		s.asked[position] = true
	}
	return err
}

// remark may follow the list in a description, as in "Steps: 1-3 (the model)" and "Steps: 1-3 of 7".
var remark = regexp.MustCompile("^[`*_]*(?:\\s*[(:—–]|\\.?\\s+\\D)")

// skippedSteps is what stands before a reason: all up to a colon or a bracket if that is a list, and otherwise one step or one range,
// since a reason may start with a number.
var skippedSteps = regexp.MustCompile(`(?i)^(?:` + one + `(?:\s*(?:[-–,]|and)\s*` + one + `)*\s*[:：(=—]|` + one + `(?:[-–]` + one + `)?|\S*)`)

// Skip reads some steps and then why they are left out, as in "4: the cache has done that since".
func (s *Scope) Skip(steps []Step, text string) error {
	text = strings.TrimSpace(text)
	positions, rest, err := readList(steps, text[:len(skippedSteps.FindString(text))])
	rest += text[len(skippedSteps.FindString(text)):]
	reason := strings.TrimSpace(strings.TrimLeft(rest, " \t:：=,;.—–-"))
	if inner, isBracketed := strings.CutPrefix(reason, "("); isBracketed {
		reason = strings.TrimSuffix(inner, ")")
	}
	if err == nil && reason == "" {
		return errors.New(`say why it is skipped, as in "3: the cache does this already"`)
	}
	if s.skipped == nil {
		s.skipped = map[int]string{}
	}
	for _, position := range positions {
		s.skipped[position] = reason
	}
	return err
}

func notAList(text string) error {
	return fmt.Errorf(`%q is no list of steps; give ids, positions or ranges, as in s1,s2 or 1-3, or "done"`, source.Printable(strings.TrimSpace(text), 40))
}

// readList returns the positions that a text starts with, and what follows them.
func readList(steps []Step, text string) (positions []int, rest string, err error) {
	list := listOfThem.FindString(text[:min(len(text), MaxScopeChars)])
	switch {
	case len(text) > MaxScopeChars:
		return nil, "", fmt.Errorf("it is longer than %d characters", MaxScopeChars)
	case list == "":
		return nil, "", notAList(text)
	case len(steps) == 0:
		return nil, "", errors.New(`the plan has no steps; a task list, "Step N" headings or a numbered list under "Steps" give it some`)
	}
	for _, match := range item.FindAllStringSubmatch(strings.ToLower(list), -1) {
		ends := []int{1, len(steps)}
		for i, end := range slices.DeleteFunc(match[1:], func(end string) bool { return end == "" }) {
			if ends[i], err = positionOf(steps, end); err != nil {
				return nil, "", err
			}
			ends[1] = ends[i]
		}
		if ends[0] > ends[1] {
			return nil, "", fmt.Errorf("the range %s runs backwards", match[0])
		}
		for position := ends[0]; position <= ends[1]; position++ {
			if match[0] != "done" || steps[position-1].IsDone {
				positions = append(positions, position)
			}
		}
	}
	return positions, text[len(list):], nil
}

func positionOf(steps []Step, written string) (int, error) {
	digits := strings.TrimLeft(written, "stepak #")
	if strings.Contains(digits, ".") || written == "t"+digits {
		return positionByTitle(steps, strings.TrimLeft(digits, "0"), written)
	}
	if written == "s"+digits {
		if at := slices.IndexFunc(steps, func(step Step) bool { return step.ID == written }); at >= 0 {
			return at + 1, nil
		}
		return 0, fmt.Errorf("the plan has no step with the id %s", written)
	}
	if position, _ := strconv.Atoi(digits); 1 <= position && position <= len(steps) {
		return position, nil
	}
	return 0, fmt.Errorf("the plan has no step %s; its steps are 1 to %d", digits, len(steps))
}

// titleNumber is how tools number the steps of a plan: "1.2", "Task 1.2" or "T004".
var titleNumber = regexp.MustCompile(`^(?:\pL+ |[Tt])?0*(\d+(?:\.\d+)*)`)

func positionByTitle(steps []Step, number, written string) (int, error) {
	for i, step := range steps {
		if match := titleNumber.FindStringSubmatch(step.Title); match != nil && match[1] == number {
			return i + 1, nil
		}
	}
	return 0, fmt.Errorf("no step's title starts with %s", written)
}
