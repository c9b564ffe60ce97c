//go:build linux

package load

import (
	"bytes"
	"fmt"
	"net/http"
	"slices"

	"github.com/google/uuid"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/githubfake"
)

// feature is one piece of a team's work. Its branch adds a package, and its plan renames a function there and adds a file.
type feature struct {
	*team
	// name is that of the branch and of the package.
	name, commit string
	pull         int
	// base is the branch or the pull request, for every other feature.
	base                   api.BaseRequest
	plan, rival, successor api.PlanID
	dismissed              uuid.UUID
	// bodies are those of the plan's revisions.
	bodies []string
}

func (t *team) newFeature() *feature {
	f := &feature{team: t, name: fmt.Sprint("part", t.next())}
	f.commit = t.repo.MustPush(f.name, f.sources("Fee")...)
	var err error
	f.pull, err = t.repo.OpenPull(githubfake.PullRequest{Title: f.name, Head: f.name, Author: t.author.name})
	t.must(err)
	f.base = api.BaseRequest{Branch: f.name}
	if len(t.finished)%2 == 1 {
		f.base = api.BaseRequest{Pull: f.pull}
	}
	return f
}

func (f *feature) fees() string   { return f.name + "/fees.go" }
func (f *feature) till() string   { return f.name + "/till.go" }
func (f *feature) refund() string { return f.name + "/refund.go" }

// symbol returns a name that no other feature has.
func (f *feature) symbol(stem string) string { return stem + "Of" + f.name }

// sources are a function, and a file that calls it.
func (f *feature) sources(stem string) []githubfake.File {
	return []githubfake.File{
		githubfake.Text(f.fees(), fmt.Sprintf("package %s\n\nfunc %s(cents int) int {\n\treturn cents / 10\n}\n", f.name, f.symbol(stem))),
		githubfake.Text(f.till(), fmt.Sprintf("package %s\n\nfunc Total(cents int) int {\n\treturn cents + %s(cents)\n}\n", f.name, f.symbol(stem))),
	}
}

// text is the plan's body. Its opening and its ending are for two people to change at once.
func (f *feature) text(opening, ending string) string {
	return fmt.Sprintf("# Fees\n\n%s\n\n## Steps\n\n1. Rename `%s` to `%s` in `%s`.\n2. Create `%s` with `%s`.\n\n## Notes\n\n%s\n",
		opening, f.symbol("Fee"), f.symbol("Charge"), f.fees(), f.refund(), f.symbol("Refund"), ending)
}

func (f *feature) startPlan() api.PlanID {
	got := f.insist(f.once(f.author.startAt(f.author.name, sampleName, f.base)))
	started := decode[api.PlanAnswer](got).Plan
	f.require(started.Repository.Commit == f.commit && started.Base.Branch == f.name && (f.base.Pull == 0 || started.Base.Pull == f.pull),
		"a plan on "+f.name, got)
	return started.ID
}

func (f *feature) start() {
	got := f.insist(f.author.get("/api/github/bases?repository=" + f.repo.FullName()))
	bases := decode[api.BaseList](got)
	f.require(slices.Equal(slices.Sorted(slices.Values(bases.Branches)), []string{"main", f.name}) &&
		slices.Equal(bases.Pulls, []api.OpenPull{{Number: f.pull, Branch: f.name}}), "the bases", got)
	f.plan = f.startPlan()
}

// saveNext saves the plan's next revision.
func (f *feature) saveNext(body string) answer {
	got := f.insist(f.author.save(f.plan, len(f.bodies), body), conflict)
	f.bodies = append(f.bodies, body)
	return got
}

// isPartial reports whether a plan says that a fault kept its check from being whole.
func isPartial(p api.Plan) bool {
	return p.OmissionsTruncated || slices.ContainsFunc(p.Citations, func(c api.Citation) bool { return c.State == api.CitationStateUnchecked })
}

// awaitWholeCheck returns the plan once no fault has cut its check short.
func (f *feature) awaitWholeCheck(id api.PlanID) (found api.Plan, got answer) {
	if !f.within(teamPatience, func() bool {
		found, got = f.planOf(id, f.author)
		return !isPartial(found)
	}) {
		f.Fatalf("a check that a fault cut short is not made again: %.1500s", got.body)
	}
	return found, got
}

// save expects what the plan promises, and the caller that it leaves out, from any answer that does not say that it is partial.
func (f *feature) save() {
	got := f.saveNext(f.text("Why.", "None."))
	saved := decode[api.PlanAnswer](got).Plan
	if !got.ok() || isPartial(saved) {
		saved, got = f.awaitWholeCheck(f.plan)
	}
	promises := func(kind api.ChangeKind, path, symbol, step string) bool {
		return slices.ContainsFunc(saved.Changes, func(c api.PlannedChange) bool {
			return c.Firm && c.Kind == kind && c.Path == path && c.Symbol == symbol && c.Step == step
		})
	}
	f.require(promises(api.ChangeKindRename, f.fees(), f.symbol("Fee"), "s1") && promises(api.ChangeKindCreate, f.refund(), "", "s2"),
		"what a plan promises", got)
	certain := slices.DeleteFunc(saved.Omissions, func(o api.Omission) bool { return !o.Certain })
	f.require(len(certain) == 1 && certain[0].Path == f.till() && certain[0].Line == 4, "what a plan left out", got)
}

// overlap saves a rival plan, which deletes the file that the feature's changes.
func (f *feature) overlap() {
	f.rival = f.startPlan()
	f.insist(f.author.save(f.rival, 0, fmt.Sprintf("1. Delete `%s`.\n", f.fees())), conflict)
	f.awaitWholeCheck(f.rival)
	got := f.insist(f.author.get(planPath(f.plan, "/overlaps")))
	found := decode[api.OverlapList](got).Overlaps
	f.require(len(found) == 1 && found[0].PlanID == f.rival && slices.Equal(found[0].Paths, []string{f.fees()}), "overlaps", got)
}

// review has the reviewer ask for changes, and the author dismiss that.
func (f *feature) review() {
	sharing := api.SharingRequest{Audience: api.AudiencePrivate, People: []api.NamedPerson{{Login: f.reviewer.name, Role: api.RoleCommenter}}}
	f.insist(f.author.request(http.MethodPut, planPath(f.plan, "/sharing"), encode(sharing)))
	verdict := encode(api.VerdictRequest{Revision: len(f.bodies), Verdict: api.VerdictRequestChanges, Body: "Not yet."})
	got := f.insist(f.once(f.reviewer.inBrowser(f.reviewer.request(http.MethodPost, planPath(f.plan, "/reviews"), verdict))))
	f.dismissed = decode[api.PlanReviewAnswer](got).Review.ID
	held, got := f.planOf(f.plan, f.reviewer)
	f.require(held.Status == api.PlanStatusChangesRequested, "a plan that is held back", got)
	f.requireUnread(f.author, api.NotificationKindReview)

	got = f.insist(f.author.inBrowser(f.author.request(http.MethodPost, planPath(f.plan, "/reviews/"+f.dismissed.String()+"/dismiss"), nil)))
	f.require(decode[api.PlanReviewAnswer](got).Review.Dismissed, "a dismissal", got)
	freed, got := f.planOf(f.plan, f.author)
	f.require(freed.Status != api.PlanStatusChangesRequested, "a plan after a dismissal", got)
}

// handOver gives the rival plan to the reviewer, who puts it aside.
func (f *feature) handOver() {
	heir := encode(api.HandoverRequest{Login: f.reviewer.name})
	if got := f.insist(f.author.request(http.MethodPost, planPath(f.rival, "/handover"), heir), "403 forbidden"); got.ok() {
		handed := decode[api.Handover](got)
		f.require(handed.Owner.Login == f.reviewer.name && slices.Equal(handed.PlanIds, []api.PlanID{f.rival}), "a handover", got)
	}
	f.requireUnread(f.reviewer, api.NotificationKindHandedOver, api.NotificationKindDismissed)
	f.insist(f.reviewer.request(http.MethodPatch, planPath(f.rival, ""), []byte(`{"archived": true}`)))
	got := f.insist(f.author.get(planPath(f.plan, "/overlaps")))
	f.require(len(decode[api.OverlapList](got).Overlaps) == 0, "overlaps with an archived plan", got)
}

// verify does the first step on a branch of its own, and holds that to the step and to the whole plan.
func (f *feature) verify() {
	work := f.name + "-work"
	f.must(f.repo.SetBranch(work, f.commit))
	head := f.repo.MustPush(work, f.sources("Charge")...)
	for _, c := range []struct {
		steps  string
		passes bool
		second api.StepCoverageState
	}{{"", false, api.StepCoverageStateAbsent}, {"1", true, api.StepCoverageStateRemaining}} {
		query := "/coverage?ref=" + work
		if c.steps != "" {
			query += "&steps=" + c.steps
		}
		got := f.insist(f.author.get(planPath(f.plan, query)))
		found := decode[api.Coverage](got)
		first := api.StepCoverageStateCovered
		if bytes.Contains(encode(found.Findings), []byte("could not be searched for its users")) { // as on a full disk
			first = api.StepCoverageStatePartial
		}
		f.require(found.Passes == c.passes && found.Base == f.commit && found.Head == head && len(found.Unplanned) == 0 &&
			len(found.Steps) == 2 && found.Steps[0].State == first && found.Steps[1].State == c.second,
			fmt.Sprintf("the coverage of steps %q", c.steps), got)
	}
	f.must(f.repo.SetBranch(f.name, head))
	f.must(f.repo.DeleteBranch(work))
}

// merge ends the plan's base, which has its first step by now.
func (f *feature) merge() {
	var err error
	f.commit, err = f.repo.MergePull(f.pull, githubfake.Merge)
	f.must(err)
	f.must(f.repo.DeleteBranch(f.name))
	got := f.insist(f.author.get(planPath(f.plan, "/drift")))
	drift := decode[api.DriftResult](got)
	f.require(drift.Head == f.commit && drift.Ended.How == api.BaseEndingHowMerged && drift.Ended.WentTo == "main" &&
		drift.Counts["own"] > 0 && drift.Counts["edited"]+drift.Counts["deleted"] == 0, "drift after a plan's own work", got)
}

// succeed carries the plan to where its work went.
func (f *feature) succeed() {
	got := f.insist(f.once(f.author.request(http.MethodPost, planPath(f.plan, "/successor"), nil)))
	next := decode[api.PlanAnswer](got).Plan
	f.require(next.Repository.Commit == f.commit && next.Base == api.PlanBase{}, "the successor of a merged plan", got)
	f.successor = next.ID
}

// audit looks for the feature's acknowledged writes, and returns how many there are.
func (f *feature) audit() (writes int) {
	now, got := f.planOf(f.plan, f.author)
	f.require(now.Revision == len(f.bodies) && now.Base.Branch == f.name && slices.Equal(now.SuccessorIds, []api.PlanID{f.successor}),
		"a feature's plan, afterwards", got)
	for i, body := range f.bodies {
		got = f.insist(f.author.get(planPath(f.plan, fmt.Sprint("/revisions/", i+1))))
		f.require(decode[api.RevisionAnswer](got).Revision.Document.Body == body, "a revision, afterwards", got)
	}
	got = f.insist(f.reviewer.get(planPath(f.plan, "/reviews")))
	reviews := decode[api.PlanReviewList](got).Reviews
	f.require(len(reviews) == 1 && reviews[0].ID == f.dismissed && reviews[0].Dismissed, "a dismissed review, afterwards", got)
	got = f.insist(f.author.get(planPath(f.successor, "/steps")))
	steps := decode[api.PlanStepList](got).Steps
	f.require(len(steps) == 2 && steps[0].Status == api.StepStatusDone && steps[1].Status == api.StepStatusTodo, "a merged step, afterwards", got)
	rival, got := f.planOf(f.rival, f.author)
	f.require(rival.Revision == 1 && rival.Owner.Login == f.reviewer.name && rival.Role == api.RoleEditor && rival.Status == api.PlanStatusArchived,
		"a plan that was handed over, afterwards", got)
	const others = 9 // three starts, the rival's save, the sharing, the review, its dismissal, the handover and the archiving
	return len(f.bodies) + others
}
