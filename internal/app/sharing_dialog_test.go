package app_test

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/internal/testing/apptest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func TestAnOpenShareDialogChangesOnlyWhatWasChangedInIt(t *testing.T) {
	s := newScene(t, shop)
	for _, login := range []string{"grace", "linus", "eve", "ken"} {
		s.GitHub.AddUser(login)
	}
	share(s.plan, "writers", "commenter", "grace:editor", "linus:editor")
	browser, page := s.SignedIn(s.user), "/plans/"+s.plan.ID.String()+"/sharing"
	opened := formOn(t, browser, page, `id="save-sharing"`,
		"audience", "writers", "role", "commenter", "role-grace", "editor", "role-linus", "editor", "add-as", "viewer")
	opened["person"] = []string{"grace", "linus"}
	send := func(field, value string) apptest.Response {
		form, _ := url.ParseQuery(opened.Encode())
		form.Set(field, value)
		return browser.Post(page, form)
	}
	want := func(when string, people ...api.NamedPerson) {
		t.Helper()
		testkit.Equal(t, when, apptest.Get[api.Sharing](s.user.Client, s.plan.Path("/sharing")), api.Sharing{Audience: "private", Role: "viewer", People: people})
	}
	eve, ken := api.NamedPerson{Login: "eve", Role: "viewer"}, api.NamedPerson{Login: "ken", Role: "commenter"}

	share(s.plan, "private", "viewer", "linus:viewer", "ken:commenter")
	testkit.Contains(t, string(send("add", "eve").Body), "That is saved", "eve will not hear of this until GitHub lets them read")
	want("with someone added", eve, ken, api.NamedPerson{Login: "linus", Role: "viewer"})
	refused := string(send("role-grace", "viewer").Body)
	testkit.Contains(t, refused, "grace has been removed from the plan meanwhile", "role-ken")
	testkit.Lacks(t, refused, "role-grace")
	send("role-linus", "none").Location()
	want("with someone removed", eve, ken)
}

func TestReadersOfAnInternalRepositoryAreItsEnterprise(t *testing.T) {
	s := newScene(t, shop)
	writer, stranger := s.newTeammate("grace", s.repo.Grant), s.newTeammate("eve", nil)
	dialog := func() string {
		return string(s.SignedIn(s.user).Visit("/plans/" + s.plan.ID.String() + "/sharing").Want(http.StatusOK).Body)
	}
	share(s.plan, "readers", "viewer")
	s.repo.SetInternal()
	testkit.Equal(t, "shared while private, now internal", roles(writer, stranger), "viewer* 404")
	testkit.Contains(t, dialog(), "the plan does not open up")

	share(s.plan, "private", "viewer")
	testkit.Contains(t, dialog(), "The repository is internal, so that is everyone in your enterprise.")
	share(s.plan, "readers", "viewer")
	testkit.Equal(t, "shared while internal", roles(writer, stranger), "viewer* viewer")
}
