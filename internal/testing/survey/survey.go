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
	Data    string `default:"testdata/survey" placeholder:"DIR" help:"Has plans.tsv and labels.tsv."`
	Set     string `default:"held-out" help:"Which plans: held-out or tuning."`
	Details string `placeholder:"FILE" help:"Write every citation, diagnostic, missed error and unrecognised reference there, to compare two runs or to label alarms."`
	Cache   string `placeholder:"DIR" help:"Keep there what searches of the commits found, which makes the next run quick."`
}

// listed is a row of plans.tsv. path is a file or a folder that commit added.
type listed struct{ set, language, repository, commit, path string }

// Run prints the figures, and returns an error if one misses its threshold.
func Run(ctx context.Context, options Options, out io.Writer) error {
	plans, labels, err := readData(options)
	if err != nil {
		return err
	}
	parsers := symbol.NewParsers()
	defer parsers.Close()
	tallies := make([]*tally, len(plans))
	group, ctx := task.WithContext(ctx)
	for worker, workers := 0, runtime.GOMAXPROCS(0); worker < workers; worker++ {
		group.Go(func() (err error) {
			for i := worker; i < len(plans) && err == nil; i += workers {
				tallies[i], err = measure(ctx, plans[i], options, labels, parsers)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	if options.Details != "" {
		var details []string
		for _, t := range tallies {
			details = append(details, t.details...)
		}
		err = os.WriteFile(options.Details, []byte(strings.Join(details, "\n")+"\n"), 0o600)
	}
	return errors.Join(err, report(out, tallies))
}

func measure(ctx context.Context, row listed, options Options, labels map[string]bool, parsers *symbol.Parsers) (*tally, error) {
	p, err := openPlan(ctx, row, options, parsers)
	if err != nil {
		return nil, fmt.Errorf("%s at %s: %w", row.repository, row.commit, err)
	}
	t := newTally(row)
	p.countAlarms(t, labels)
	p.countReferences(t)
	if err := p.plantErrors(ctx, t); err != nil {
		return nil, fmt.Errorf("%s at %s: %w", row.repository, row.commit, err)
	}
	return t, p.commit.save()
}

// readData returns the plans of a set, and whether each labelled alarm is true, by its key.
func readData(options Options) (plans []listed, labels map[string]bool, err error) {
	const planColumns, labelColumns = 5, 6
	rows, err := readRows(filepath.Join(options.Data, "plans.tsv"), planColumns)
	if err != nil {
		return nil, nil, err
	}
	for _, row := range rows {
		if row[0] == options.Set {
			plans = append(plans, listed{row[0], row[1], row[2], row[3], row[4]})
		}
	}
	if plans == nil {
		return nil, nil, fmt.Errorf("plans.tsv has no plan of the set %q", options.Set)
	}
	rows, err = readRows(filepath.Join(options.Data, "labels.tsv"), labelColumns)
	labels = map[string]bool{}
	for _, row := range rows {
		labels[strings.Join(row[:labelColumns-1], "\t")] = row[labelColumns-1] == "true"
	}
	return plans, labels, err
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
