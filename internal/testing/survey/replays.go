package survey

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/groundplan/groundplan/internal/check"
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/code"
	"github.com/groundplan/groundplan/internal/check/doc"
	"github.com/groundplan/groundplan/internal/repo/clone"
	"github.com/groundplan/groundplan/internal/repo/symbol"
	"github.com/groundplan/groundplan/internal/repo/syntax"
)

// leastReplaysFound is in per cent.
const leastReplaysFound = 90

// replay is a row of replays.tsv: a commit that changed a definition, and the other files that it had to change for that.
type replay struct {
	listed
	// to is the new name or, for a signature, its line in the commit.
	kind, symbol, to string
	leftOut          string
	named            []string
	// isNamesake says that the file which is left out does not depend on the definition after all.
	isNamesake bool
}

// replayed is what came of one.
type replayed struct {
	replay
	isFound bool
	// others counts the other files that were called certain, and othersChanged those of them that the commit changed.
	others, othersChanged int
	details               []string
}

// surveyReplays writes each commit as a plan that leaves one of its files out, and counts how often the check finds that file.
func surveyReplays(ctx context.Context, options Options, parsers *symbol.Parsers, out io.Writer) error {
	const columns = 11
	rows, err := rowsOfSet(options, "replays.tsv", columns)
	if err != nil {
		return err
	}
	var replays []replay
	for _, row := range rows {
		replays = append(replays, replay{
			listed: listed{row[0], row[1], row[2], row[3], row[5]}, kind: row[4], symbol: row[6], to: row[7],
			isNamesake: row[8] == "namesake", leftOut: row[9], named: strings.Fields(row[10]),
		})
	}
	all, err := measureAll(ctx, replays, func(ctx context.Context, r replay) (replayed, error) { return r.run(ctx, options, parsers) })
	if err != nil {
		return err
	}
	var details []string
	tried, affected, found, others, othersChanged := map[string]int{}, map[string]int{}, map[string]int{}, 0, 0
	for _, r := range all {
		details, others, othersChanged = append(details, r.details...), others+r.others, othersChanged+r.othersChanged
		for _, group := range []string{"All", r.language, r.kind} {
			tried[group]++
			affected[group], found[group] = affected[group]+count(r.isFound || !r.isNamesake), found[group]+count(r.isFound)
		}
	}
	var text strings.Builder
	for _, group := range slices.Sorted(maps.Keys(tried)) {
		fmt.Fprintf(&text, "%-12s found %s, and without namesakes %s\n", group, share(found[group], tried[group]), share(found[group], affected[group]))
	}
	fmt.Fprintf(&text, "Of all files called certain, the commit changed %s\n", share(found["All"]+othersChanged, found["All"]+others))
	_, err = io.WriteString(out, text.String())
	return errors.Join(err, options.writeDetails(details), atLeast("of the files are found", percent(found["All"], affected["All"]), leastReplaysFound))
}

func (r replay) run(ctx context.Context, options Options, parsers *symbol.Parsers) (result replayed, err error) {
	before, err := clone.Open(ctx, filepath.Join(options.Clones, r.repository), r.commit+"^")
	if err != nil {
		return result, err
	}
	text, err := r.plan(ctx, before)
	parsed, unreadable := doc.Parse(text)
	changed, unlisted := changedBy(ctx, before, r.commit)
	if err := errors.Join(err, unreadable, unlisted); err != nil {
		return result, err
	}
	plan := &claim.Plan{}
	plan.Add(0, parsed, claim.Site{})
	plan.AddSteps(0, parsed)
	commit := remember(before, options.Cache)
	checked, err := check.Checker{Commit: commit, Parsers: parsers, Redactor: before.Redactor, Repository: path.Base(r.repository)}.Check(ctx, plan)
	if err := errors.Join(err, commit.save()); err != nil {
		return result, err
	}
	result.replay = r
	for _, left := range checked.Omissions {
		switch {
		case !left.Certain:
		case left.Path == r.leftOut:
			result.isFound = true
		default:
			result.others, result.othersChanged = result.others+1, result.othersChanged+count(changed[left.Path])
			result.details = append(result.details, fmt.Sprintf("other\t%s\t%s\t%s\tchanged=%t\t%s",
				r.repository, r.commit, r.path, changed[left.Path], left.Sentence()))
		}
	}
	first, _, _ := strings.Cut(text, "\n")
	result.details = append(result.details, fmt.Sprintf("replay\t%s\t%s\t%s\tfound=%t\t%s\t%s\t%d changes",
		r.repository, r.commit, r.leftOut, result.isFound, r.symbol, first, len(checked.Changes)))
	return result, nil
}

// plan says what the commit does to the definition, and names all the files that depend on that but one.
func (r replay) plan(ctx context.Context, before *clone.Clone) (string, error) {
	name, file := citation.Code(r.symbol), citation.Code(r.path)
	text := fmt.Sprintf("1. Remove %s from %s.\n", name, file)
	switch r.kind {
	case "rename":
		text = fmt.Sprintf("1. In %s, rename %s to %s.\n", file, name, citation.Code(r.to))
	case "signature":
		after, err := before.Git(ctx, "show", r.commit+":"+r.path)
		line, notANumber := strconv.Atoi(r.to)
		if err := errors.Join(err, notANumber); err != nil {
			return "", err
		}
		lines := strings.SplitN(string(code.Of(r.path, []byte(after))), "\n", line)
		parameters, _ := syntax.Parameters(lines[len(lines)-1], r.symbol)
		signature := strings.Join(strings.Fields(r.symbol+"("+strings.Join(parameters, ", ")+")"), " ")
		text = fmt.Sprintf("1. In %s, change the signature of %s to %s.\n", file, name, citation.Code(signature))
	}
	if len(r.named) > 0 {
		text += "2. Update " + citation.CodeList(r.named) + ".\n"
	}
	return text, nil
}

// changedBy returns the files that a commit edits, moves or deletes.
func changedBy(ctx context.Context, before *clone.Clone, commit string) (map[string]bool, error) {
	listing, err := before.Git(ctx, "diff", "--name-only", "--no-renames", "--diff-filter=a", "-z", string(before.Commit), commit)
	changed := map[string]bool{}
	for path := range strings.FieldsFuncSeq(listing, func(r rune) bool { return r == 0 }) {
		changed[path] = true
	}
	return changed, err
}
