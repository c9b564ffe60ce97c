package offline

import (
	"testing"

	"github.com/groundplan/groundplan/internal/testing/testkit"
)

const (
	// orderPlan is right about the shop. Its last name is in order/handler.go alone.
	orderPlan = "`Total` (`order/order.go:14-20`) adds up, as `main.go:11` needs.\n\nToday `StatusBadRequest` is the answer.\n"
	refetch   = "git fetch --refetch --no-filter"
)

func TestCheckInAPartialClone(t *testing.T) {
	origin := newShop(t)
	first := origin.commit()
	origin.write("order/order.go", "package order\n")
	origin.write("order/handler.go", "package order // emptied\n")
	origin.commit()
	blobless, treeless := origin.clone("--filter=blob:none"), origin.clone("--filter=tree:0")

	said := blobless.about(notChecked, first, orderPlan+"\nSee `main.go:900`.\n")
	testkit.Contains(t, said, "plan.md:1: note: `order/order.go:14-20` could not be checked, since this partial clone has not fetched the file.",
		"plan.md:5: error: `main.go:900` is out of range", "note: This partial clone has not fetched 2 files, so unknown names are not reported.", refetch)
	testkit.Lacks(t, said, "nowhere", "EOF")
	testkit.Equal(t, "a plan that needs none of them", blobless.about(right, first, "See `main.go:11` and `order/order.go`."), twoRight)
	testkit.Contains(t, treeless.about(notChecked, first, orderPlan), "this partial clone has not fetched the folders of "+first[:7], refetch)

	for _, partial := range []folder{blobless, treeless} {
		partial.git("-c", "maintenance.auto=false", "fetch", "--quiet", "--refetch", "--no-filter")
		testkit.Equal(t, "once it is fetched", partial.about(right, first, orderPlan), twoRight)
	}
}

func TestCheckInASparseClone(t *testing.T) {
	origin := newShop(t)
	origin.commit()
	sparse := origin.clone("--sparse")
	for _, ref := range []string{"", "HEAD"} {
		testkit.Equal(t, "a right plan", sparse.about(right, ref, orderPlan), twoRight)
		testkit.Contains(t, sparse.about(wrong, ref, wrongPlan), "does not have `Total`, which is at `order/order.go:14-20`")
	}

	said := origin.clone("--sparse", "--filter=blob:none").about(right, "", orderPlan)
	testkit.Contains(t, said, "this partial clone has not fetched the file", "unknown names are not reported", refetch)
	testkit.Lacks(t, said, "nowhere")
}

func TestCheckOfAShortNameInASubmodule(t *testing.T) {
	shop, engine := newShop(t), newFolder(t)
	engine.git("init", "--quiet")
	engine.write("order/motor.go", "package order\n\nfunc spinUp() {}\n")
	engine.write("lib/belt.go", "package lib\n")
	engine.commit()
	shop.git("-c", "protocol.file.allow=always", "submodule", "add", "--quiet", engine.dir, "engine")
	shop.commit()

	for _, ref := range []string{"", "HEAD"} {
		testkit.Contains(t, shop.about(right, ref, "See `motor.go:3` and `order/motor.go:1`.\n\nToday `spinUp` starts it."),
			"note: `motor.go:3` is within the submodule `engine`, which is not read.", "note: `order/motor.go:1` is within the submodule",
			"`spinUp` is nowhere in the repository, whose submodules are not read.")
		testkit.Contains(t, shop.about(wrong, ref, "See `motor.go:3`, `lib/belt.go:1` and `wheel.go:3`."), "1 error")
		testkit.Contains(t, shop.about(wrong, ref, "See `wheel.go:3`."), "`wheel.go:3` does not exist.")
	}

	notCheckedOut := shop.clone()
	testkit.Contains(t, notCheckedOut.about(right, "", "See `motor.go:3`."), "`motor.go:3` is not in this commit. It may be within the submodule `engine`")
	testkit.Contains(t, notCheckedOut.about(wrong, "", "See `order/wheel.go:3` and `handlers.go:1`."), "2 errors")
}

func TestCheckInACloneThatIsNotCheckedOut(t *testing.T) {
	origin := newShop(t)
	origin.commit()
	empty := origin.clone("--no-checkout")
	request := Request{Paths: []string{empty.write("plan.md", rightPlan)}}
	testkit.Contains(t, empty.says(notChecked, Text, request), "no file is checked out", "--ref HEAD")
	request.Ref = "HEAD"
	empty.says(right, Text, request)
}
