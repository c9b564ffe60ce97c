// Package ci finds the plans of a pull request or of a commit, and has them checked and verified. It reads a clone, and writes nothing.
package ci

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/door/offline"
	"github.com/groundplan/groundplan/internal/door/planfile"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// maxPlans is how many plans of one pull request are looked at.
const maxPlans = 50

// ErrNoKey says that the service cannot be asked. A pull request from a fork gets no secrets, so by itself that fails nothing.
var ErrNoKey = errors.New("there is no key for the service")

// errNoSuchPlan fails nothing by itself either: agents name plans that lie on their own machine.
var errNoSuchPlan = errors.New("the named plan is not in the commit")

// Pull is a pull request, in the clone that has it checked out. Only Dir is required.
type Pull struct {
	Dir string
	// Head is its last commit. By default that is the one checked out, which may otherwise also be a merge of it.
	Head, HeadBranch string
	// Base is the revision that it is to be merged into, by default the default branch. BaseCommit is where that was at the time.
	Base, BaseCommit string
	Description      string
}

// Run is one look at a pull request.
type Run struct {
	Pull
	IsStrict bool
	// Ask is as in offline.Verification.
	Ask func(context.Context, offline.Copy) offline.Standing
	// VerifyOnService holds the pull request against the plan at an address. It may report ErrNoKey.
	VerifyOnService func(ctx context.Context, address string) (offline.Verdict, error)
}

// Report checks each plan that the pull request adds or edits, and verifies the one that it carries out. It goes on past what cannot be
// checked, and the report says what that was.
func (r Run) Report(ctx context.Context) Report {
	report := Report{isStrict: r.IsStrict}
	changes, err := openChanges(ctx, r.Pull)
	if err != nil {
		report.fail(err)
		return report
	}
	defer changes.close()
	report.head = changes.head.Commit
	plans := changes.plans()
	if len(plans) > maxPlans {
		report.leftOut = append(report.leftOut, fmt.Sprintf("Only the first %d of %d plans were looked at.", maxPlans, len(plans)))
		plans = plans[:maxPlans]
	}
	var candidates []string
	for _, changed := range plans {
		if err := changes.refuseLinks(changed.Path); err != nil {
			report.fail(err)
			continue
		}
		candidates = append(candidates, changed.Path)
		if changed.IsArchived {
			continue
		}
		// A plan describes the code before its change, but its author may have brought it up to date with the branch.
		checked, err := checkAtBest(ctx, r.Dir, changes.onDisk(changed.Path), changes.fork.Commit, string(changes.fork.Commit), string(changes.head.Commit))
		report.fail(err)
		if len(checked.results) > 0 {
			checked.path = changed.Path
			report.checked = append(report.checked, checked)
		}
	}
	if changes.hasWork() {
		r.verifyInto(ctx, &report, changes, candidates)
	}
	return report
}

func (r Run) verifyInto(ctx context.Context, report *Report, changes *changes, candidates []string) {
	verdict, err := r.verify(ctx, changes, candidates)
	switch {
	case errors.Is(err, ErrNoKey):
		report.leftOut = append(report.leftOut, "The linked plan was not verified, because this run has no key for the service. "+
			"A pull request from a fork never has one.")
	case errors.Is(err, errNoSuchPlan):
		report.leftOut = append(report.leftOut, "The plan that the description names was not verified, because it is not in the repository.")
	case err != nil:
		report.fail(err)
	case verdict != nil:
		verdict.Judge(r.IsStrict)
		report.verdict = verdict
	}
}

// verify returns the verdict on the plan that the pull request carries out, or nil if it has none. The description's word comes first.
func (r Run) verify(ctx context.Context, changes *changes, candidates []string) (*offline.Verdict, error) {
	said, err := readDescription(r.Description)
	switch {
	case err != nil || said.hasNoPlan:
		return nil, err
	case said.named != "":
		path, exists := changes.resolve(said.named)
		if !exists {
			return nil, errNoSuchPlan
		}
		return r.verifyFile(ctx, changes, path)
	case said.address != "":
		id, _ := plan.ParseID(said.address)
		for _, path := range candidates { // a file needs no key, and its findings have lines
			if link, _ := offline.LinkOf(changes.onDisk(path)); link.Plan == id {
				return r.verifyFile(ctx, changes, path)
			}
		}
		verdict, err := r.VerifyOnService(ctx, said.address)
		return &verdict, err
	}
	for _, link := range said.fileLinks {
		if path, isPlan := changes.planAt(link); isPlan && !slices.Contains(candidates, path) && len(candidates) < maxPlans {
			candidates = append(candidates, path)
		}
	}
	return r.verifyLikeliest(ctx, changes, candidates)
}

// verifyLikeliest returns the verdict on the plan of which the pull request does the most. One of which it does nothing is not its plan,
// and neither is one that only comes with its design document.
func (r Run) verifyLikeliest(ctx context.Context, changes *changes, candidates []string) (likeliest *offline.Verdict, failures error) {
	for _, path := range candidates {
		verdict, err := r.verifyFile(ctx, changes, path)
		if err != nil {
			failures = errors.Join(failures, err)
			continue
		}
		if !slices.ContainsFunc(verdict.Touched, func(path string) bool { return !planfile.IsMarkdown(path) }) {
			continue
		}
		if likeliest == nil || cmp.Or(len(verdict.Touched)-len(likeliest.Touched), len(likeliest.Untouched)-len(verdict.Untouched)) > 0 {
			likeliest = verdict
		}
	}
	if likeliest != nil { // the description's steps need fit only this plan
		return likeliest, nil
	}
	return nil, failures
}

func (r Run) verifyFile(ctx context.Context, changes *changes, path string) (*offline.Verdict, error) {
	if err := changes.refuseLinks(path); err != nil {
		return nil, err
	}
	verdict, err := offline.Verification{
		Path: changes.onDisk(path), Repo: r.Dir, Ref: string(changes.head.Commit), RefBranch: changes.branch, PullBase: changes.base,
		Description: r.Description, Ask: r.Ask,
	}.Verify(ctx)
	return &verdict, err
}

// checkedPlan is what a check found in the files of one plan.
type checkedPlan struct {
	path string
	// ref is what it was held against, or "" for the files on disk.
	ref     string
	results []offline.Result
}

func (c checkedPlan) isWrong() bool { return slices.ContainsFunc(c.results, offline.Result.IsWrong) }

func (c checkedPlan) errorCount() (count int) {
	for _, result := range c.results {
		for _, d := range result.Diagnostics {
			if d.Severity == citation.Error {
				count++
			}
		}
	}
	return count
}

// checkAtBest checks a plan against one state of a clone. If it is wrong there, and less so of another state, it is taken to describe that.
// Only the errors count that it did not have at the commit since.
func checkAtBest(ctx context.Context, dir, name string, since source.ObjectID, ref, otherRef string) (checkedPlan, error) {
	checkAt := func(ref string) (checkedPlan, error) {
		results, err := offline.Request{Paths: []string{name}, Repo: dir, Ref: ref, Since: since}.Check(ctx)
		return checkedPlan{ref: ref, results: results}, err
	}
	first, err := checkAt(ref)
	if err != nil || !first.isWrong() {
		return first, err
	}
	if other, err := checkAt(otherRef); err == nil && other.errorCount() < first.errorCount() {
		return other, nil
	}
	return first, nil
}
