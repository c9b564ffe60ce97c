package app_test

import (
	"encoding/json"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/testing/apptest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// addOlderPlans copies the scene's plan, with names that are as long as they can be.
func (s scene) addOlderPlans(count int) {
	s.Exec(`INSERT INTO plans (account_id, id, name, repository_id, repository_owner, repository_name, branch, commit_id,
			created_at, updated_at)
		SELECT account_id, gen_random_uuid(), repeat('n', 200), repository_id, repository_owner, repository_name, branch, commit_id,
			now() - interval '1 year', now() - n * interval '1 minute' FROM plans, generate_series(1, $1::integer) n`, count)
}

func (s scene) touchOldestPlans(count int) {
	s.Exec("UPDATE plans SET updated_at = clock_timestamp() WHERE id IN (SELECT id FROM plans ORDER BY updated_at LIMIT $1)", count)
}

func TestExportHasAPlanThatChangesMeanwhile(t *testing.T) {
	s := newScene(t, shop)
	s.addOlderPlans(200)
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, s.user.URL+"/api/me/export", nil)
	s.Must(err)
	request.Header.Set("Authorization", "Bearer "+s.user.Key)
	answer, err := apptest.HTTP.Do(request) // returns with the first few plans
	s.Must(err)
	defer func() { _ = answer.Body.Close() }()
	s.touchOldestPlans(1)
	var exported api.Export
	s.Must(json.NewDecoder(answer.Body).Decode(&exported))
	testkit.Equal(t, "plans", len(exported.Plans), 201)
}

func TestListsMissNoPlanThatChangesMeanwhile(t *testing.T) {
	s := newScene(t, shop)
	s.addOlderPlans(249)
	client := s.Client("").Register(nil)
	ids, next := regexp.MustCompile(`[0-9a-f]{8}-[0-9a-f-]{27}`), regexp.MustCompile(`cursor\\?": ?\\?"([\w-]+)`)
	for door, list := range map[string]func(cursor string) apptest.Response{
		"API": func(cursor string) apptest.Response { return s.user.Visit("/api/plans?cursor=" + cursor) },
		"MCP": func(cursor string) apptest.Response {
			return client.CallMCP(s.user.Key, "list_plans", args{"cursor": cursor})
		},
	} {
		seen := map[string]bool{}
		for cursor := ""; ; {
			page := string(list(cursor).Want(200).Body)
			for _, id := range ids.FindAllString(page, -1) {
				seen[id] = true
			}
			found := next.FindStringSubmatch(page)
			if found == nil {
				break
			}
			if cursor == "" {
				s.touchOldestPlans(155) // some of the first page, and more than a page in all
			}
			cursor = found[1]
		}
		testkit.Equal(t, door, len(seen), 250)
	}
}

func TestAbsentConfirmationIsKept(t *testing.T) {
	s := newScene(t, shop)
	put := func(assumption any) {
		request := args{"body": "a", "assumptions": []any{assumption}, "baseRevision": s.plan.Now().Revision}
		s.plan.Do(http.MethodPut, s.plan.Path("/document"), request).Want(200)
	}
	want := func(what string, assumption api.Assumption) {
		t.Helper()
		testkit.Equal(t, what, s.plan.Now().Document.Assumptions, []api.Assumption{assumption})
	}
	confirmed := api.Assumption{Text: "x", Confirmed: true, ConfirmedBy: "person", ConfirmedByLogin: "ada"}
	put(confirmed)
	put(args{"text": "x"})
	want("the API", confirmed)
	put(api.AssumptionInput{Text: "x"})
	want("the Go client", confirmed)
	save(s.plan, "a", args{"text": "x"})
	want("update_plan", confirmed)
	s.plan.Want("saved", "edit_plan", args{"edits": []args{{"old": "a", "new": "b"}}, "assumptions": []args{{"text": "x"}}})
	want("edit_plan", confirmed)
	put(api.AssumptionInput{Text: "x", Confirmed: new(false)})
	want("the Go client's false", api.Assumption{Text: "x"})
	put(confirmed)
	save(s.plan, "a", args{"text": "y"})
	want("another text", api.Assumption{Text: "y"})
}

var (
	postedForm  = regexp.MustCompile(`(?s)<form[^>]* method="post".*?</form>`)
	hiddenField = regexp.MustCompile(`<input type="hidden" name="([^"]+)" value="([^"]*)">`)
	shownKey    = regexp.MustCompile(`gpk_\w+`)
)

// formOn returns the hidden fields of the page's form that holds marker, with pairs of fields on top.
func formOn(t *testing.T, browser apptest.Client, page, marker string, pairs ...string) url.Values {
	t.Helper()
	for _, form := range postedForm.FindAllString(string(browser.Visit(page).Want(200).Body), -1) {
		if !strings.Contains(form, marker) {
			continue
		}
		fields := url.Values{}
		for _, field := range hiddenField.FindAllStringSubmatch(form, -1) {
			fields.Set(field[1], field[2])
		}
		for i := 0; i < len(pairs); i += 2 {
			fields.Set(pairs[i], pairs[i+1])
		}
		return fields
	}
	t.Fatalf("%s has no form with %s", page, marker)
	return nil
}

func TestEveryFormIsSafeToSendTwice(t *testing.T) {
	s := newScene(t, shop)
	browser, path := s.SignedIn(s.user), "/plans/"+s.plan.ID.String()
	// repeat sends a form twice at once and then again, and returns the three answers.
	repeat := func(action string, form url.Values) (answers [3]apptest.Response) {
		var sending sync.WaitGroup
		for i := range 2 {
			sending.Go(func() { answers[i] = browser.Post(action, form) })
		}
		sending.Wait()
		answers[2] = browser.Post(action, form)
		return answers
	}
	leadsToOnePlace := func(action string, form url.Values) {
		t.Helper()
		answers := repeat(action, form)
		for _, answer := range answers {
			testkit.Equal(t, form.Encode(), answer.Location(), answers[0].Location())
		}
	}
	wantRows := func(table string, count int) {
		t.Helper()
		testkit.Equal(t, table, apptest.Column[int](s.World, "SELECT count(*) FROM "+table), []int{count})
	}

	edit := formOn(t, browser, path+"/edit", `id="save"`, "name", "Renamed", "body", "a\r\nb\r\n", "assumption", "x")
	leadsToOnePlace(path+"/edit", edit)
	leadsToOnePlace(path, formOn(t, browser, path, `value="confirm"`, "do", "confirm"))
	testkit.Equal(t, "confirmed", s.plan.Now().Document.Assumptions[0].Confirmed, true)
	leadsToOnePlace(path, formOn(t, browser, path+"/revisions?number=1&restore", `value="restore"`, "do", "restore"))
	wantRows("revisions", 3)
	edit = formOn(t, browser, path+"/edit", `id="save"`, "name", "Renamed", "body", "A\nb\n", "assumption", "x")
	save(s.plan, "a\nB\n", args{"text": "x"})
	leadsToOnePlace(path+"/edit", edit)
	testkit.Equal(t, "merged once", s.plan.Now().Document.Body, "A\nB\n")
	wantRows("revisions", 5)

	s.repo.MustPush("main", githubfake.Text("new.txt", "new"))
	leadsToOnePlace(path, formOn(t, browser, path+"/drift", `value="succeed"`, "do", "succeed"))
	leadsToOnePlace("/plans", formOn(t, browser, "/", "Start plan", "name", "Next", "repository", "acme/shop"))
	leadsToOnePlace(path, formOn(t, browser, path+"/edit", `value="delete"`, "do", "delete"))
	wantRows("plans", 2)

	s.Exec("DELETE FROM api_keys")
	create := formOn(t, browser, "/settings", `value="create-key"`, "do", "create-key", "name", "k", "days", "30", "scope", "plans:read")
	answers := repeat("/settings", create)
	key := string(shownKey.Find(answers[0].Body))
	for _, answer := range answers {
		testkit.Equal(t, "key", string(shownKey.Find(answer.Body)), key)
	}
	wantRows("api_keys", 1)
	s.Client(key).Visit("/api/plans").Want(200)
	leadsToOnePlace("/settings", formOn(t, browser, "/settings", `value="revoke-key"`, "do", "revoke-key"))
	browser.Post("/settings", create).Want(200)
	s.Client(key).Visit("/api/plans").Want(401) // the form does not bring a revoked key back

	client := s.Client("").Register(nil)
	consent := formOn(t, browser, client.AuthorizePath(), `value="approve"`, "decision", "approve", "plans", "all")
	for _, answer := range repeat(client.AuthorizePath(), consent) {
		back, err := url.Parse(answer.Location())
		s.Must(err)
		testkit.Equal(t, "access", client.Access(client.Exchange(back.Query().Get("code")).AccessToken), 200)
	}
	wantRows("oauth_grants", 1)
	leadsToOnePlace("/settings", formOn(t, browser, "/settings", `value="revoke-grant"`, "do", "revoke-grant"))
	leadsToOnePlace("/settings", formOn(t, browser, "/settings", `value="disconnect"`, "do", "disconnect"))
	leadsToOnePlace("/settings", formOn(t, browser, "/settings", `value="delete-account"`, "do", "delete-account", "confirm", "delete"))
	wantRows("accounts", 0)
}

func TestEveryPageNamesItsAccountAndBindsItsForms(t *testing.T) {
	s := newScene(t, shop)
	save(s.plan, "a")
	save(s.plan, "b", args{"text": "x"})
	s.repo.MustPush("main", githubfake.Text("new.txt", "new"))
	ada, bob, path := s.SignedIn(s.user), s.SignedIn(s.NewAccount("bob")), "/plans/"+s.plan.ID.String()
	consent := s.Client("").Register(nil).AuthorizePath()
	for _, page := range []string{
		"/", "/settings", "/reference", "/nowhere", "/plans/none", consent, path, path + "/edit", path + "/drift", path + "/revisions?number=1",
	} {
		html := string(ada.Do(http.MethodGet, page, nil, "Accept", "text/html").Body)
		testkit.Contains(t, html, `title="Signed in as ada"`)
		for _, form := range postedForm.FindAllString(html, -1) {
			testkit.Contains(t, form, `name="account" value="`+s.user.Account.String(), `name="key"`)
		}
	}
	for _, action := range []string{"/settings", "/plans", "/sign-out", consent, path, path + "/edit"} {
		form := formOn(t, ada, "/settings", `value="delete-account"`, "do", "delete-account", "confirm", "delete", "body", "My words")
		testkit.Contains(t, string(bob.Post(action, form, "Origin", s.URL).Want(409).Body), "now signed in as bob", "My words")
	}
	testkit.Equal(t, "still signed in", bob.Me().Account.Name, "bob")
}
