package app_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/internal/testing/apptest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func TestFullStorageRefusesMoreAndKeepsAll(t *testing.T) {
	s := newTurnScene(t, "openai", shop, "GROUNDPLAN_STORAGE_PER_ACCOUNT=64KiB")
	stored := func() int64 { return apptest.Get[api.AccountUsage](s.user.Client, "/api/me/usage").StoredBytes }
	save(s.plan, "A small plan.")
	s.plan.Do(http.MethodPost, s.plan.Path("/comments"), args{"body": "A comment."}).Want(201)
	testkit.Equal(t, "bytes", stored(), int64(len("A small plan.[]A comment.")))

	large := s.user.StartPlan("acme/shop")
	write := func(letter string) step {
		return calls("update_plan", apptest.JSON(args{"body": strings.Repeat(letter, 70_000), "assumptions": []args{}}))
	}
	s.play(write("a"), write("b"), step{Text: "Done."})
	large.Say("Write a lot")
	testkit.Equal(t, "revisions of the turn that filled it", large.Now().Revision, 2)

	for path, body := range map[string]any{"/comments": args{"body": "More."}, "/turns": args{"message": "More."}, "/successor": nil} {
		testkit.Contains(t, s.plan.Do(http.MethodPost, s.plan.Path(path), body).Failure(429).Message, "storage limit", "is kept")
	}
	testkit.Contains(t, s.plan.Want("rate-limited", "update_plan", args{"body": "More.", "assumptions": []args{}}).Message, "storage limit")
	refused := s.SignedIn(s.user).Do(http.MethodPost, s.plan.Path("/reviews"), args{"verdict": "approve", "revision": 1})
	testkit.Contains(t, refused.Failure(429).Message, "storage limit")
	testkit.Equal(t, "the body", s.plan.Now().Document.Body, "A small plan.")
	grace := s.NewUser("grace")
	save(grace.StartPlan(grace.AddRepo("acme/other", shop).FullName()), "Another account has room.")

	large.Do(http.MethodDelete, large.Path(""), nil).Want(200)
	save(s.plan, "There is room again.")
}
