// Package survey measures the checker on plans that coding agents wrote and people committed. The project keeps only a list of them
// and the labels of their alarms, in testdata/survey. docs/accuracy.md gives the method and the figures.
package survey

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/base/task"
	"github.com/groundplan/groundplan/internal/repo/symbol"
)

// Options are those of the command.
type Options struct {
	Clones  string `required:"" type:"existingdir" placeholder:"DIR" help:"Has a clone of each repository, with its history, at OWNER/NAME."`
	Data    string `default:"testdata/survey" placeholder:"DIR" help:"Has the lists of plans, and their labels."`
	Changes bool   `help:"Measure verify, on the plans of changes.tsv and the changes that carried them out."`
	LeftOut bool   `help:"Measure what the check says that those plans left out, and its rules of changes."`
	Replays bool   `help:"Measure how often a file is found that a plan of a real commit leaves out, on replays.tsv."`
	Set     string `default:"held-out" help:"Which plans: held-out or tuning."`
	Details string `placeholder:"FILE" help:"Write every citation, diagnostic, missed error and unrecognised reference there, to compare two runs or to label alarms."`
	Cache   string `placeholder:"DIR" help:"Keep there what searches of the commits found, which makes the next run quick."`
}

// listed is a row of plans.tsv. path is a file or a folder that commit added.
type listed struct{ set, language, repository, commit, path string }

func (l listed) String() string { return l.repository + " at " + l.commit }

// Run prints the figures, and returns an error if one misses its threshold.
func Run(ctx context.Context, options Options, out io.Writer) error {
	parsers := symbol.NewParsers()
	defer parsers.Close()
	switch {
	case options.Changes:
		return surveyChanges(ctx, options, parsers, out)
	case options.LeftOut:
		return surveyOmissions(ctx, options, parsers, out)
	case options.Replays:
		return surveyReplays(ctx, options, parsers, out)
	}
	plans, labels, err := readData(options)
	if err != nil {
		return err
	}
	tallies, err := measureAll(ctx, plans, func(ctx context.Context, row listed) (*tally, error) {
		return measure(ctx, row, options, labels, parsers)
	})
	if err != nil {
		return err
	}
	var details []string
	for _, t := range tallies {
		details = append(details, t.details...)
	}
	return errors.Join(options.writeDetails(details), report(out, tallies))
}

// measureAll measures the plans on every core.
func measureAll[Row fmt.Stringer, T any](ctx context.Context, plans []Row, measure func(context.Context, Row) (T, error)) ([]T, error) {
	measured := make([]T, len(plans))
	group, ctx := task.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, row := range plans {
		group.Go(func() (err error) {
			if measured[i], err = measure(ctx, row); err != nil {
				return fmt.Errorf("%s: %w", row, err)
			}
			return nil
		})
	}
	return measured, group.Wait()
}

func (o Options) writeDetails(lines []string) error {
	if o.Details == "" {
		return nil
	}
	return os.WriteFile(o.Details, []byte(strings.Join(lines, "\n")+"\n"), 0o600)
}

func measure(ctx context.Context, row listed, options Options, labels map[string]bool, parsers *symbol.Parsers) (*tally, error) {
	p, err := openPlan(ctx, row, options, parsers)
	if err != nil {
		return nil, err
	}
	t := newTally(row)
	p.countAlarms(t, labels)
	p.countReferences(t)
	p.commit.isPlanting = true
	if err := p.plantErrors(ctx, t); err != nil {
		return nil, err
	}
	return t, p.commit.save()
}

// readData returns the plans of a set, and whether each labelled alarm is true, by its key.
func readData(options Options) (plans []listed, labels map[string]bool, err error) {
	const columns = 5
	rows, err := rowsOfSet(options, "plans.tsv", columns)
	if err != nil {
		return nil, nil, err
	}
	for _, row := range rows {
		plans = append(plans, listed{row[0], row[1], row[2], row[3], row[4]})
	}
	labels, err = readLabels(options)
	return plans, labels, err
}

func readLabels(options Options) (labels map[string]bool, err error) {
	const columns = 6
	rows, err := readRows(filepath.Join(options.Data, "labels.tsv"), columns)
	labels = map[string]bool{}
	for _, row := range rows {
		labels[strings.Join(row[:columns-1], "\t")] = row[columns-1] == "true"
	}
	return labels, err
}

// rowsOfSet returns the rows of a list that are of the chosen set.
func rowsOfSet(options Options, list string, columns int) ([][]string, error) {
	rows, err := readRows(filepath.Join(options.Data, list), columns)
	rows = slices.DeleteFunc(rows, func(row []string) bool { return row[0] != options.Set })
	if err == nil && len(rows) == 0 {
		err = fmt.Errorf("%s has no plan of the set %q", list, options.Set)
	}
	return rows, err
}

// atLeast returns an error if a figure, in per cent, is under its threshold.
func atLeast(what string, figure, threshold float64) error {
	if figure < threshold {
		return fmt.Errorf("%.1f%% %s, and it must be %g%%", figure, what, threshold)
	}
	return nil
}

func readRows(name string, columns int) (rows [][]string, err error) {
	text, err := os.ReadFile(name)
	for line := range strings.Lines(string(text)) {
		if !strings.HasPrefix(line, "#") {
			rows = append(rows, strings.Split(strings.TrimRight(line, "\r\n"), "\t"))
		}
	}
	if at := slices.IndexFunc(rows, func(row []string) bool { return len(row) != columns }); at >= 0 {
		return nil, fmt.Errorf("%s: a row has %d columns with tabs between them, unlike %q", name, columns, rows[at])
	}
	return rows, err
}
