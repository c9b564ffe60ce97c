package main

import (
	"testing"

	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// clone returns a shell in a new clone of the shell's repository.
func (s shell) clone(options ...string) shell {
	s.git("config", "uploadpack.allowFilter", "true")
	cloned := s.in(s.t.TempDir())
	cloned.git(append(append([]string{"clone", "--quiet"}, options...), "file://"+s.dir, ".")...)
	return cloned
}

const (
	// orderPlan is right about the sample. Its last name is in order/handler.go alone.
	orderPlan = "`Total` (`order/order.go:14-20`) adds up, as `main.go:11` needs.\n\nToday `StatusBadRequest` is the answer.\n"
	refetch   = "git fetch --refetch --no-filter"
)

func TestCheckInAPartialClone(t *testing.T) {
	t.Parallel()
	origin := newShell(t)
	first := origin.commit()
	origin.write("order/order.go", "package order\n")
	origin.write("order/handler.go", "package order // emptied\n")
	origin.commit()

	blobless := origin.clone("--filter=blob:none").given(orderPlan + "\nSee `main.go:900`.\n")
	said := blobless.says(2, "check", "--ref", first, "-")
	testkit.Contains(t, said, "<stdin>:1: note: `order/order.go:14-20` could not be checked, since this partial clone has not fetched the file.",
		"<stdin>:5: error: `main.go:900` is out of range", "note: This partial clone has not fetched 2 files, so unknown names are not reported.", refetch)
	testkit.Lacks(t, said, "nowhere", "EOF")
	testkit.Equal(t, "a plan that needs none of them", blobless.given("See `main.go:11` and `order/order.go`.").says(0, "check", "--ref", first, "-"),
		"2 citations: 0 errors.\n")

	treeless := origin.clone("--filter=tree:0").given(orderPlan)
	testkit.Contains(t, treeless.says(2, "check", "--ref", first, "-"), "this partial clone has not fetched the folders of "+first[:7], refetch)

	for _, s := range []shell{blobless, treeless} {
		s.git("-c", "maintenance.auto=false", "fetch", "--quiet", "--refetch", "--no-filter")
		testkit.Equal(t, "once it is fetched", s.given(orderPlan).says(0, "check", "--ref", first, "-"), "2 citations: 0 errors.\n")
	}
}

func TestCheckInASparseClone(t *testing.T) {
	t.Parallel()
	origin := newShell(t)
	origin.commit()
	sparse := origin.clone("--sparse")
	for _, args := range [][]string{{"check", "-"}, {"check", "--ref", "HEAD", "-"}} {
		testkit.Equal(t, "a right plan", sparse.given(orderPlan).says(0, args...), "2 citations: 0 errors.\n")
		testkit.Contains(t, sparse.given(wrongPlan).says(1, args...), "does not have `Total`, which is at `order/order.go:14-20`")
	}

	said := origin.clone("--sparse", "--filter=blob:none").given(orderPlan).says(0, "check", "-")
	testkit.Contains(t, said, "this partial clone has not fetched the file", "unknown names are not reported", refetch)
	testkit.Lacks(t, said, "nowhere")
}

func TestCheckOfAShortNameInASubmodule(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	engine := s.in(t.TempDir())
	engine.git("init", "--quiet")
	engine.write("order/motor.go", "package order\n\nfunc spinUp() {}\n")
	engine.write("lib/belt.go", "package lib\n")
	engine.commit()
	s.git("-c", "protocol.file.allow=always", "submodule", "add", "--quiet", engine.dir, "engine")
	s.commit()

	for _, args := range [][]string{{"check", "-"}, {"check", "--ref", "HEAD", "-"}} {
		testkit.Contains(t, s.given("See `motor.go:3` and `order/motor.go:1`.\n\nToday `spinUp` starts it.").says(0, args...),
			"note: `motor.go:3` is within the submodule `engine`, which is not read.", "note: `order/motor.go:1` is within the submodule",
			"`spinUp` is nowhere in the repository, whose submodules are not read.")
		testkit.Contains(t, s.given("See `motor.go:3`, `lib/belt.go:1` and `wheel.go:3`.").says(1, args...), "1 error")
		testkit.Contains(t, s.given("See `wheel.go:3`.").says(1, args...), "`wheel.go:3` does not exist.")
	}

	notCheckedOut := s.clone()
	testkit.Contains(t, notCheckedOut.given("See `motor.go:3`.").says(0, "check", "-"), "`motor.go:3` is not in this commit. It may be within the submodule `engine`")
	testkit.Contains(t, notCheckedOut.given("See `order/wheel.go:3` and `handlers.go:1`.").says(1, "check", "-"), "2 errors")
}

func TestCheckInACloneThatIsNotCheckedOut(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.commit()
	bare := s.in(t.TempDir())
	bare.git("clone", "--quiet", "--no-checkout", s.dir, ".")
	bare.write("plan.md", rightPlan)
	testkit.Contains(t, bare.says(2, "check", "plan.md"), "no file is checked out", "--ref HEAD")
	bare.says(0, "check", "--ref", "HEAD", "plan.md")
}
