package survey

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/rule"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/repo/symbol"
)

// The thresholds of what a plan left out, in per cent. The aims for certain files and for omitted ones are 80 and 25. Those two are set
// just under today's figures, so that the survey still shows a step back.
const (
	leastCertainChanged  = 70
	leastReportedChanged = 40
	leastOmittedFound    = 4.5
	mostWithFalseError   = 1
)

// hits counts some files, and those of them that the commit changed.
type hits struct{ all, changed int }

func (h hits) with(other hits) hits { return hits{h.all + other.all, h.changed + other.changed} }

// hindsight is what the check said of one plan, beside what its change went on to do.
type hindsight struct {
	repository string
	// bySignal has the files that were reported. Each counts once, for the first signal that it has, and for "certain" or "notes".
	bySignal map[string]hits
	// omitted counts the files that the change edits or deletes and that the plan never names, and found those that were reported.
	omitted, found int
	// errors counts those of each rule of changes, and falseErrors those that are not labelled as true.
	errors, falseErrors map[string]int
	details             []string
}

// surveyOmissions holds what the check says that each plan of changes.tsv left out against the change that carried it out.
func surveyOmissions(ctx context.Context, options Options, parsers *symbol.Parsers, out io.Writer) error {
	plans, err := plansWithChanges(options)
	labels, unreadable := readLabels(options)
	if err := errors.Join(err, unreadable); err != nil {
		return err
	}
	all, err := measureAll(ctx, plans, func(ctx context.Context, row listed) (hindsight, error) {
		p, err := openPlan(ctx, row, options, parsers)
		if err != nil {
			return hindsight{}, err
		}
		changed, err := changedBy(ctx, p.commit.Clone, row.commit)
		return p.inHindsight(changed, labels), errors.Join(err, p.commit.save())
	})
	if err != nil {
		return err
	}
	var details []string
	for _, h := range all {
		details = append(details, h.details...)
	}
	return errors.Join(options.writeDetails(details), reportHindsight(out, all))
}

var pathLike = regexp.MustCompile(`[\w@.$+\[\]/-]+`)

// omittedOf returns the changed files that no word of the plan ends the path of. It does not ask the checker.
func (p *realPlan) omittedOf(changed map[string]bool) map[string]bool {
	words := map[string]bool{}
	for _, text := range p.texts {
		for _, word := range pathLike.FindAllString(text.Text, -1) {
			for word = strings.Trim(word, ".[]"); word != ""; _, word, _ = strings.Cut(word, "/") {
				words[word] = words[word] || strings.Contains(word, "/") || !strings.Contains(text.Text, "/"+word) || strings.Contains(text.Text, "`"+word)
			}
		}
	}
	omitted := map[string]bool{}
	for file := range changed {
		isNamed := slices.Contains(p.own, file) || words[strings.TrimPrefix(file, ".")]
		for end := file; end != ""; _, end, _ = strings.Cut(end, "/") {
			isNamed = isNamed || words[end]
		}
		if !isNamed {
			omitted[file] = true
		}
	}
	return omitted
}

func (p *realPlan) inHindsight(changed, labels map[string]bool) hindsight {
	omitted, isCounted := p.omittedOf(changed), map[string]bool{}
	h := hindsight{repository: p.repository, bySignal: map[string]hits{}, omitted: len(omitted), errors: map[string]int{}, falseErrors: map[string]int{}}
	lineOf := func(text, line int) string {
		return source.Beginning(strings.TrimSpace(strings.Split(p.texts[text].Text, "\n")[max(0, line-1)]), 400)
	}
	for _, left := range p.checked.result.Omissions {
		if isCounted[left.Path] {
			continue
		}
		isCounted[left.Path], h.found = true, h.found+count(omitted[left.Path])
		level := map[bool]string{true: "certain", false: "notes"}[left.Certain]
		for _, group := range []string{"all", level, level + ": " + string(left.Signal)} {
			h.bySignal[group] = h.bySignal[group].with(hits{1, count(changed[left.Path])})
		}
		h.details = append(h.details, fmt.Sprintf("%s\t%s\t%s\tchanged=%t\t%s\t%s",
			level, p.where(left.At.Text, left.At.Line), left.Signal, changed[left.Path], left.Sentence(), lineOf(left.At.Text, left.At.Line)))
	}
	for _, remark := range p.checked.result.Remarks {
		if remark.Rule.Severity != citation.Error || remark.Rule == rule.BadIgnore {
			continue
		}
		key := fmt.Sprintf("%s\t%s\t-", p.where(remark.Text, remark.Line), remark.Rule.ID)
		h.errors[remark.Rule.ID]++
		h.falseErrors[remark.Rule.ID] += count(!labels[key])
		h.details = append(h.details, fmt.Sprintf("alarm\t%s\t%t\t%s\t%s", key, labels[key], remark.Message, lineOf(remark.Text, remark.Line)))
	}
	h.details = append(h.details, fmt.Sprintf("plan\t%s\t%s\t%s\t%s", p.repository, p.listed.commit, p.path, strings.Join(slices.Sorted(maps.Keys(omitted)), " ")))
	return h
}

// reportHindsight prints the figures and holds them to the thresholds. An error that has no label counts as false.
func reportHindsight(out io.Writer, all []hindsight) error {
	bySignal, raised, wrong, repositories := map[string]hits{}, map[string]int{}, map[string]int{}, map[string]bool{}
	var omitted, found, incomplete, helped, misled int
	for _, h := range all {
		for group, files := range h.bySignal {
			bySignal[group] = bySignal[group].with(files)
		}
		isMisled := false
		for id := range h.errors {
			raised[id], wrong[id], isMisled = raised[id]+h.errors[id], wrong[id]+h.falseErrors[id], isMisled || h.falseErrors[id] > 0
		}
		omitted, found, repositories[h.repository] = omitted+h.omitted, found+h.found, true
		incomplete, helped, misled = incomplete+count(h.omitted > 0), helped+count(h.found > 0), misled+count(isMisled)
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%s from %d repositories\nOf the files reported, the commit changed\n", citation.Counted(len(all), "plan"), len(repositories))
	for _, group := range slices.Sorted(maps.Keys(bySignal)) {
		fmt.Fprintf(&text, "  %-24s %s\n", group, share(bySignal[group].changed, bySignal[group].all))
	}
	fmt.Fprintf(&text, "Omitted files found: %s\nPlans that omit a file, and are told of one: %s\n", share(found, omitted), share(helped, incomplete))
	fmt.Fprintf(&text, "Plans with a false error of the rules of changes: %s\n", share(misled, len(all)))
	for _, id := range slices.Sorted(maps.Keys(raised)) {
		fmt.Fprintf(&text, "  %-24s %d raised, %d false\n", id, raised[id], wrong[id])
	}
	_, err := io.WriteString(out, text.String())
	return errors.Join(err,
		atLeast("of the certain files were changed", percent(bySignal["certain"].changed, bySignal["certain"].all), leastCertainChanged),
		atLeast("of all reported files were changed", percent(bySignal["all"].changed, bySignal["all"].all), leastReportedChanged),
		atLeast("of the omitted files are found", percent(found, omitted), leastOmittedFound),
		atLeast("of the plans have no false error", 100-percent(misled, len(all)), 100-mostWithFalseError))
}
