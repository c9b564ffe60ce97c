package survey

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"
)

// The thresholds, in per cent. They are a little below what the rules reach, so that a change for the worse fails. Raise them with
// the rules: docs/accuracy.md has the aims.
const (
	mostFalseOfCitations = 0.8
	mostFalseOfAlarms    = 25
	leastCaught          = 85
	mostUnrecognised     = 2
)

// tally is what was counted in one plan or in many.
type tally struct {
	language                                   string
	plans, citations, references, unrecognised int
	byRule                                     map[string]ruleTally
	byKind                                     map[string]plantedTally
	details                                    []string
}

// ruleTally counts the citations that a rule spoke of, and those of them that are alarms. wrong includes the unlabelled.
type ruleTally struct{ raised, alarms, wrong, unlabelled int }

func (a ruleTally) plus(b ruleTally) ruleTally {
	return ruleTally{a.raised + b.raised, a.alarms + b.alarms, a.wrong + b.wrong, a.unlabelled + b.unlabelled}
}

// plantedTally counts planted errors. caught includes those for which a warning is enough, and hinted the others that got one.
type plantedTally struct{ planted, caught, warned, hinted int }

func (a plantedTally) plus(b plantedTally) plantedTally {
	return plantedTally{a.planted + b.planted, a.caught + b.caught, a.warned + b.warned, a.hinted + b.hinted}
}

func newTally(row listed) *tally {
	return &tally{language: row.language, plans: count(row.path != ""), byRule: map[string]ruleTally{}, byKind: map[string]plantedTally{}}
}

func count(isSo bool) int {
	if isSo {
		return 1
	}
	return 0
}

func (t *tally) detail(columns ...any) {
	t.details = append(t.details, strings.TrimSuffix(fmt.Sprintf(strings.Repeat("%v\t", len(columns)), columns...), "\t"))
}

func (t *tally) add(other *tally) {
	t.plans, t.citations = t.plans+other.plans, t.citations+other.citations
	t.references, t.unrecognised = t.references+other.references, t.unrecognised+other.unrecognised
	for rule, counts := range other.byRule {
		t.byRule[rule] = t.byRule[rule].plus(counts)
	}
	for kind, counts := range other.byKind {
		t.byKind[kind] = t.byKind[kind].plus(counts)
	}
}

func (t *tally) totals() (rules ruleTally, planted plantedTally) {
	for _, counts := range t.byRule {
		rules = rules.plus(counts)
	}
	for _, counts := range t.byKind {
		planted = planted.plus(counts)
	}
	return rules, planted
}

func percent(part, whole int) float64 { return 100 * float64(part) / float64(max(whole, 1)) }

func share(part, whole int) string {
	return fmt.Sprintf("%d of %d (%.1f%%)", part, whole, percent(part, whole))
}

// report prints the figures by language, by rule and by kind of planted error, and holds the totals to the thresholds.
func report(out io.Writer, tallies []*tally) error {
	all, byLanguage := newTally(listed{language: "all"}), map[string]*tally{}
	for _, t := range tallies {
		byLanguage[t.language] = cmp.Or(byLanguage[t.language], newTally(listed{language: t.language}))
		byLanguage[t.language].add(t)
		all.add(t)
	}
	rows := []string{"Language\tPlans\tCitations\tFalse alarms\tPlanted errors caught\tReferences unrecognised"}
	mostPlansFirst := func(a, b *tally) int { return cmp.Or(b.plans-a.plans, cmp.Compare(a.language, b.language)) }
	for _, t := range append(slices.SortedFunc(maps.Values(byLanguage), mostPlansFirst), all) {
		rules, planted := t.totals()
		rows = append(rows, fmt.Sprintf("%s\t%d\t%d\t%s\t%s\t%s", t.language, t.plans, t.citations,
			share(rules.wrong, rules.alarms), share(planted.caught, planted.planted), share(t.unrecognised, t.references)))
	}
	rows = append(rows, "", "Rule\tRaised\tAlarms\tFalse\tOf those, unlabelled")
	for _, rule := range slices.Sorted(maps.Keys(all.byRule)) {
		counts := all.byRule[rule]
		rows = append(rows, fmt.Sprintf("%s\t%d\t%d\t%d\t%d", rule, counts.raised, counts.alarms, counts.wrong, counts.unlabelled))
	}
	rows = append(rows, "", "Planted error\tCaught\tOf those, by a warning\tMissed, but warned of")
	for _, kind := range slices.Sorted(maps.Keys(all.byKind)) {
		counts := all.byKind[kind]
		rows = append(rows, fmt.Sprintf("%s\t%s\t%d\t%d", kind, share(counts.caught, counts.planted), counts.warned, counts.hinted))
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	_, err := fmt.Fprintln(table, strings.Join(rows, "\n"))
	return errors.Join(err, table.Flush(), all.holdToThresholds())
}

func (t *tally) holdToThresholds() (missed error) {
	rules, planted := t.totals()
	under := func(what string, figure, threshold float64) {
		if figure >= threshold {
			missed = errors.Join(missed, fmt.Errorf("%.2f%% %s, and it must be under %g%%", figure, what, threshold))
		}
	}
	under("of citations are false alarms", percent(rules.wrong, t.citations), mostFalseOfCitations)
	under("of alarms are false", percent(rules.wrong, rules.alarms), mostFalseOfAlarms)
	under("of references are not recognised", percent(t.unrecognised, t.references), mostUnrecognised)
	if caught := percent(planted.caught, planted.planted); caught < leastCaught {
		missed = errors.Join(missed, fmt.Errorf("%.2f%% of planted errors are caught, and it must be %d%%", caught, leastCaught))
	}
	return missed
}
