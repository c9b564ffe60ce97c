package app_test

import (
	"testing"

	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func TestEmptyPlanIsNotAsPlannedAtAnyDoor(t *testing.T) {
	const nothing = "The plan names no file to change."
	s := newPageScene(t, shop)
	page := s.page("/plans/" + s.plan.ID.String() + "/change?against=main")
	testkit.Contains(t, page, nothing)
	testkit.Lacks(t, page, "as planned")
	testkit.Contains(t, connectMCP(t, s.user.Client, newestMCP).answer("check_change", args{"planId": s.plan.ID, "ref": "main"}), nothing)
}
