//go:build linux

package load

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/groundplan/groundplan/api"
)

// costlyChanges are the inputs that are costly to read as a change, or to hold one against.
func (p *replica) costlyChanges() []costlyInput {
	return []costlyInput{
		{name: "a name used everywhere, files", size: 400, prepare: p.renameEverywhere},
		{name: "coverage, changed files", size: 400, prepare: p.coverageOfMany},
		{name: "overlaps, shared paths", size: 1000, prepare: p.overlapsOfMany},
	}
}

// renameEverywhere saves a plan that renames a function which every file calls.
func (p *replica) renameEverywhere(user planner, files int) func() {
	_, id := p.planOn(user, feeAndCallers("ServiceFee", files, 50)...)
	return func() {
		save := fmt.Appendf(nil, `{"body": %q, "assumptions": []}`, fmt.Sprint(renamingPlan, "\nDraft ", p.rig.next()))
		got := p.askPatiently(user.request(http.MethodPost, planPath(id, "/tools/update_plan"), save))
		// A save and a plan have their report in the same shape.
		if saved := decode[api.Plan](got); len(saved.Omissions) < files && !isPartial(saved) {
			p.rig.Errorf("%d of %d callers are listed, and nothing says that there are more: %.600s", len(saved.Omissions), files, got.body)
		}
	}
}

// coverageOfMany holds a change to a plan that has a step for each of its files.
func (p *replica) coverageOfMany(user planner, files int) func() {
	const path = "till/part%d.go"
	before := fmt.Sprintf("package till\n\nfunc Total%%[1]d() {\n%s}\n", numberedLines(p.rig.next(), 100))
	repo, id := p.planOn(user, filesOf(files, path, before)...)
	p.askPatiently(user.save(id, 0, "## Steps\n\n"+repeatLine(files, "1. Add `Refund%[1]d` to `till/part%[1]d.go`.")))
	repo.MustPush("work", filesOf(files, path, strings.ReplaceAll(before, "price", "cost")+"\nfunc Refund%[1]d() {}\n")...)
	return func() {
		got := p.askPatiently(user.get(planPath(id, "/coverage?ref=work")))
		if found := decode[api.Coverage](got); !found.Passes || len(found.Touched) != files {
			p.rig.Errorf("a change of %d files that does all of its plan has %d of them, and passes: %t", files, len(found.Touched), found.Passes)
		}
	}
}

// overlapsOfMany asks for the overlaps among some plans that all create the same files.
func (p *replica) overlapsOfMany(user planner, paths int) func() {
	const rivals = 5
	name, body := fmt.Sprint("costly", p.rig.next()), repeatLine(paths, "- Create: `till/new%d.go`")
	p.rig.addPublic(name, sourceFiles(name, 1, fileBytes)...)
	var id api.PlanID
	for range rivals + 1 {
		id = decode[api.PlanAnswer](p.askPatiently(user.start(sampleOwner, name))).Plan.ID
		p.askPatiently(user.save(id, 0, body))
	}
	return func() {
		got := p.askPatiently(user.get(planPath(id, "/overlaps")))
		if found := decode[api.OverlapList](got).Overlaps; len(found) != rivals {
			p.rig.Errorf("%d of %d plans that create the same files overlap", len(found), rivals)
		}
	}
}
