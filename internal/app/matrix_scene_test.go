package app_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/plan/tool"
	"github.com/groundplan/groundplan/internal/testing/apptest"
	"github.com/groundplan/groundplan/internal/testing/modelfake"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// caller is a column of the access matrix.
type caller struct {
	name           string
	bearer, cookie string
	doors          door // those that know the credential
	scopes         scopes
	isOwner        bool
	limited        bool // to some plans
	role           role
	// isNamed is set for an account that the plan is shared with, even if the credential or GitHub then keeps it out.
	isNamed  bool
	inPerson bool
	canPush  bool
}

// What the owner has written.
const (
	ownersName     = "The owner"
	ownersPlanName = "a private title"
	ownersDocument = "a private document"
	ownersMessage  = "a private message"
	ownersComment  = "a private comment"
)

// matrixScene has an owner with one of everything, a colleague in each role, and a stranger whom GitHub lets read the same repository.
type matrixScene struct {
	*apptest.Replica
	repo            *githubfake.Repo
	onGitHub        *githubfake.User // the owner
	owner, stranger uuid.UUID
	fullKey         apptest.Client // the owner's
	callers         []caller
	// owned fills in a request with the owner's things, and unknown with ids that nothing has.
	owned, unknown *strings.Replacer

	admin  *pgx.Conn
	tables map[string]string // those of accounts, to the column that names the account
}

func newMatrixScene(t *testing.T) *matrixScene {
	t.Parallel()
	world, host := apptest.NewWorld(t), newIssuer(t)
	world.UseApp(githubfake.AppOptions{})
	world.Env = slices.Concat(world.Env, host.env(),
		[]string{"GROUNDPLAN_ADDRESS_RATE_LIMIT=0", "GROUNDPLAN_ALLOWED_ORIGINS=" + hostOrigin})
	jwt := host.jwt("owner", args{"name": ownersName})
	first := world.Start() // a checkout is granted by the account's id, before a replica starts
	s := &matrixScene{owner: first.Client(jwt).Me().Account.ID, onGitHub: world.GitHub.AddUser("ada")}
	first.Stop()
	checkout := t.TempDir()
	testkit.Git(t, checkout, "init", "--quiet")
	writeFile(t, checkout, "README.md", readme)
	s.Replica = world.Start(append(modelfake.Start(t).Env("openai"), withSnapshots, withPrivateWebhooks,
		fmt.Sprintf("GROUNDPLAN_CHECKOUTS=%s:acme/shop=%s", s.owner, checkout))...)

	stranger := s.NewUser("grace")
	s.stranger, s.repo = stranger.Account, stranger.AddRepo("acme/shop", shop)
	s.repo.Grant(s.onGitHub)
	stranger.AddRepo("acme/open", shop).SetPrivate(false)
	s.repo.AddIssue(githubfake.Issue{Title: "Add refunds"})
	s.fullKey = s.Client(jwt).NewKey("plans:read", "plans:write", "manage")
	s.fullKey.Connect(s.onGitHub.NewToken(githubfake.Classic))
	plan, other := s.fullKey.StartPlan("acme/shop"), s.fullKey.StartPlan("acme/shop")
	plan.Do(http.MethodPatch, plan.Path(""), args{"name": ownersPlanName}).Want(http.StatusOK)
	save(plan, "- [ ] See `README.md:3`, in "+ownersDocument, args{"text": ownersDocument})
	turn, remark := plan.Say(ownersMessage), comment(plan, args{"body": ownersComment, "quote": ownersDocument})

	client := s.Client("").Register(nil)
	session, strangersSession := s.session(s.owner), s.session(s.stranger)
	grant := func(by uuid.UUID, pairs ...string) string {
		return client.Exchange(client.Approve(s.SignedIn(&apptest.User{Account: by}), pairs...)).AccessToken
	}
	key := func(names ...api.Scope) string { return s.fullKey.NewKey(names...).Key }
	const keyDoors = apiDoor | mcpDoor
	s.callers = []caller{
		{name: "nobody"},
		{name: "an unknown key", bearer: "gpk_unknown"},
		{name: "an unknown session", cookie: "gps_unknown"},
		{name: "an expired JWT", bearer: host.jwt("owner", args{"exp": 1000})},
		{name: "a GitHub token", bearer: s.onGitHub.NewToken(githubfake.Classic)},
		{name: "another account's key", bearer: stranger.Key, doors: keyDoors, scopes: everyScope},
		{name: "another account's session", cookie: strangersSession, doors: apiDoor | pageDoor, scopes: everyScope, inPerson: true},
		{name: "another account's grant", bearer: grant(s.stranger), doors: mcpDoor, scopes: read | write},
		{
			name: "a grant for another plan", bearer: grant(s.owner, "plans", "chosen", "plan", other.ID.String()),
			doors: mcpDoor, scopes: read | write, isOwner: true, limited: true,
		},
	}
	for _, c := range []caller{
		{name: "a session", cookie: session, doors: apiDoor | pageDoor, scopes: everyScope, inPerson: true},
		{name: "a host's JWT", bearer: jwt, doors: apiDoor, scopes: everyScope, inPerson: true},
		{name: "a key with every scope", bearer: s.fullKey.Key, doors: keyDoors, scopes: everyScope},
		{name: "a key that reads", bearer: key("plans:read"), doors: keyDoors, scopes: read},
		{name: "a key that writes", bearer: key("plans:write"), doors: keyDoors, scopes: write},
		{name: "a key that manages", bearer: key("manage"), doors: keyDoors, scopes: manage},
		{name: "a key that shares", bearer: key("plans:share"), doors: keyDoors, scopes: sharing},
		{name: "the command's login", bearer: s.LoggedIn(&apptest.User{Account: s.owner}), doors: apiDoor, scopes: read | write | sharing},
		{name: "a key that reads and writes", bearer: key("plans:read", "plans:write"), doors: keyDoors, scopes: read | write},
		{name: "a grant that reads", bearer: grant(s.owner, "access", "read-only"), doors: mcpDoor, scopes: read},
		{name: "a grant that reads and writes", bearer: grant(s.owner), doors: mcpDoor, scopes: read | write},
		{
			name: "a grant for this plan", bearer: grant(s.owner, "plans", "chosen", "plan", plan.ID.String()),
			doors: mcpDoor, scopes: read | write, limited: true,
		},
	} {
		c.isOwner, c.role = true, theOwner
		s.callers = append(s.callers, c)
	}
	request := s.addColleagues(plan, grant)

	_, authorizeQuery, _ := strings.Cut(client.AuthorizePath(), "?")
	fill := func(plan, turn, comment, review, key, grant, webhook uuid.UUID) *strings.Replacer {
		return strings.NewReplacer(
			"{id}", plan.String(), "{turn}", turn.String(), "{key}", key.String(), "{grant}", grant.String(),
			"{comment}", comment.String(), "{number}", "1", "{name}", "get_file_contents", "{file}", "app.css",
			"{review}", review.String(), "{step}", "s1", "{webhook}", webhook.String(), "{token}", stranger.Token, "{client}", client.ID, authorize, authorizeQuery)
	}
	hook := apptest.Decode[api.NewWebhook](s.fullKey.Do(http.MethodPost, "/api/webhooks", aWebhook), http.StatusCreated).Webhook
	handoff(plan) // the first look at its freshness is noted among the owner's rows
	s.owned = fill(plan.ID, turn.ID, remark.ID, request,
		apptest.Get[api.KeyList](s.fullKey, "/api/keys").Keys[0].ID, apptest.Get[api.GrantList](s.fullKey, "/api/grants").Grants[0].ID, hook.ID)
	s.unknown = fill(uuid.New(), uuid.New(), uuid.New(), uuid.New(), uuid.New(), uuid.New(), uuid.New())
	s.copyRows()
	return s
}

// addColleagues shares the plan with someone in each role, and with one more whom GitHub does not let read the repository.
func (s *matrixScene) addColleagues(plan apptest.Plan, grant func(by uuid.UUID, pairs ...string) string) (requestForChanges uuid.UUID) {
	add := func(c caller) {
		c.isNamed = true
		s.callers = append(s.callers, c)
	}
	var people []string
	for index, name := range []string{noRole: "outsider", viewer: "viewer", commenter: "commenter", editor: "editor"} {
		user, role := s.NewUser(name), role(index)
		if people = append(people, name+":"+strings.Replace(name, "outsider", "editor", 1)); role != noRole {
			s.repo.GrantRead(user.GitHub)
		}
		if role == editor {
			old := grant(user.Account)
			s.Exec("UPDATE oauth_grants SET own_only = DEFAULT WHERE account_id = $1", user.Account)
			add(caller{name: "an editor's grant from before sharing", bearer: old, doors: mcpDoor, scopes: read | write})
			add(caller{name: "an editor's key that writes", bearer: user.NewKey("plans:write").Key, doors: apiDoor | mcpDoor, scopes: write, role: role})
		}
		add(caller{name: name + "'s session", cookie: s.session(user.Account), doors: apiDoor | pageDoor, scopes: everyScope, role: role, inPerson: true})
		add(caller{name: name + "'s key", bearer: user.Key, doors: apiDoor | mcpDoor, scopes: everyScope, role: role})
		add(caller{name: name + "'s grant", bearer: grant(user.Account), doors: mcpDoor, scopes: read | write, role: role})
		share(plan, "private", "viewer", people...)
		user.Do(http.MethodGet, plan.Path(""), nil) // a first visit is noted among the owner's rows
	}
	pusher := s.NewUser("pusher")
	s.repo.Grant(pusher.GitHub)
	share(plan, "private", "viewer", append(people, "pusher:commenter")...)
	pusher.Do(http.MethodGet, plan.Path(""), nil)
	for _, c := range []caller{
		{name: "a pusher's session", cookie: s.session(pusher.Account), doors: apiDoor | pageDoor, scopes: everyScope, inPerson: true},
		{name: "a pusher's grant", bearer: grant(pusher.Account), doors: mcpDoor, scopes: read | write},
		{name: "a pusher's login", bearer: s.LoggedIn(pusher), doors: apiDoor, scopes: read | write | sharing},
	} {
		c.role, c.canPush = commenter, true
		add(c)
	}
	plan.Do(http.MethodPost, plan.Path("/review-requests"), args{"logins": []string{"outsider"}}).Want(http.StatusCreated)
	judged := s.SignedIn(pusher).Do(http.MethodPost, plan.Path("/reviews"), args{"verdict": "request-changes", "revision": 1})
	return apptest.Decode[api.PlanReviewAnswer](judged, http.StatusCreated).Review.ID
}

func (s *matrixScene) session(account uuid.UUID) string {
	token, err := s.Accounts.StartSession(s.T.Context(), account)
	s.Must(err)
	return token
}

func (s *matrixScene) send(r request, c caller, things *strings.Replacer) apptest.Response {
	headers := slices.Clone(r.headers)
	if c.cookie != "" {
		headers = append(headers, "Cookie", "groundplan_session="+c.cookie)
	}
	return s.Client(c.bearer).Do(r.method, things.Replace(r.target), things.Replace(r.payload), headers...)
}

// hiddenFrom returns what no answer to the caller may hold.
func (s *matrixScene) hiddenFrom(c caller) (private []string) {
	if c.role == noRole || c.scopes&read == 0 {
		private = append(private, ownersDocument, ownersMessage, ownersComment, "Sells things")
	}
	if c.role == noRole {
		private = append(private, ownersPlanName)
	}
	if !c.isOwner {
		private = append(private, ownersName, s.owner.String(), s.owned.Replace("{key}"), s.owned.Replace("{grant}"), s.owned.Replace("{webhook}"))
	}
	return private
}

var (
	routeParameter = regexp.MustCompile(`:(\w+)`)
	actionSwitch   = regexp.MustCompile(`(?s)func (\w+)\([^\n]*\n(?:\t[^\n]*\n)*?\tswitch v\.text\("do"\) \{.*?\n\t\}`)
	actionCase     = regexp.MustCompile(`\n\tcase ("[^\n]+"):`)
)

// operations lists, under the matrix's names, all that the product offers.
func (s *matrixScene) operations() (names []string) {
	methods := map[string][]string{}
	for _, route := range s.Routes() {
		path := routeParameter.ReplaceAllString(route.Path, "{$1}")
		methods[path] = append(methods[path], route.Method)
	}
	for path, served := range methods {
		if slices.Contains(served, http.MethodTrace) { // the router passes every method on, and the door behind it knows its own
			refusal := s.fullKey.Do(http.MethodTrace, s.owned.Replace(path), nil).Want(http.StatusMethodNotAllowed)
			served = strings.Split(refusal.Header.Get("Allow"), ", ")
		}
		for _, method := range served {
			if method != http.MethodHead {
				names = append(names, method+" "+path)
			}
		}
	}
	for path, item := range apptest.Document().Paths.Map() {
		for method := range item.Operations() {
			names = append(names, method+" "+path)
		}
	}
	for _, t := range tool.All() {
		names = append(names, "API "+t.Name, "MCP "+t.Name)
	}
	agent := connectMCP(s.T, s.fullKey, newestMCP)
	for _, t := range agent.tools().Tools {
		names = append(names, "MCP "+t.Name)
	}
	for prompt, err := range agent.Prompts(s.T.Context(), nil) {
		s.Must(err)
		names = append(names, "MCP's prompt "+prompt.Name)
	}
	return slices.Compact(slices.Sorted(slices.Values(append(names, s.formActions()...))))
}

// formActions finds in the pages' source each value of the field "do", with the route of the handler that acts on it.
func (s *matrixScene) formActions() (names []string) {
	files, err := filepath.Glob("../door/web/*.go")
	s.Must(err)
	var code []byte
	for _, file := range files {
		text, err := os.ReadFile(file)
		s.Must(err)
		code = append(code, text...)
	}
	for _, handler := range actionSwitch.FindAllSubmatch(code, -1) {
		route := regexp.MustCompile(`"(POST [^"]+)": +s\.\w+\(` + string(handler[1]) + `\)`).FindSubmatch(code)
		if route == nil {
			s.T.Fatalf("no route leads to %s, which acts on forms", handler[1])
		}
		for _, actions := range actionCase.FindAllSubmatch(handler[0], -1) {
			for action := range strings.SplitSeq(string(actions[1]), ", ") {
				names = append(names, string(route[1])+" "+strings.Trim(action, `"`))
			}
		}
	}
	return names
}

// copyRows keeps the accounts' rows as they are now, for restore.
func (s *matrixScene) copyRows() {
	var err error
	s.admin, err = pgx.Connect(s.T.Context(), s.DB.AdminURL)
	s.Must(err)
	s.T.Cleanup(func() { _ = s.admin.Close(context.Background()) })
	s.tables = map[string]string{}
	statements := "SET session_replication_role = replica; CREATE SCHEMA kept;" // with no triggers, so in any order
	for _, table := range apptest.Column[string](s.World, accountTables) {
		s.tables[table] = "account_id"
		statements += fmt.Sprintf("CREATE TABLE kept.%s AS TABLE %[1]s;", table)
	}
	s.tables["accounts"] = "id"
	_, err = s.admin.Exec(s.T.Context(), statements)
	s.Must(err)
}

// restore undoes whatever was done to an account, so that the next caller can delete the same things.
func (s *matrixScene) restore(account uuid.UUID) {
	testkit.Eventually(s.T, "no turn runs", func() (idle bool) {
		s.Must(s.admin.QueryRow(s.T.Context(), "SELECT NOT EXISTS (SELECT FROM turns WHERE ended_at IS NULL)").Scan(&idle))
		return idle
	})
	var batch pgx.Batch
	for table, column := range s.tables {
		batch.Queue(fmt.Sprintf("DELETE FROM %s WHERE %s = $1", table, column), account)
		batch.Queue(fmt.Sprintf("INSERT INTO %s OVERRIDING SYSTEM VALUE SELECT * FROM kept.%[1]s WHERE %s = $1", table, column), account)
	}
	s.Must(s.admin.SendBatch(s.T.Context(), &batch).Close())
}

// ownersRows returns a digest of each table's part, but for when a credential was last used, or freshness last checked.
func (s *matrixScene) ownersRows() map[string]string {
	digests := map[string]string{}
	var batch pgx.Batch
	for table, column := range s.tables {
		const query = `SELECT coalesce(md5(string_agg(fields, '' ORDER BY fields)), '')
			FROM (SELECT (to_jsonb(t) - 'last_used_at' - 'fresh_at')::text AS fields FROM %s t WHERE %s = $1) AS owned`
		batch.Queue(fmt.Sprintf(query, table, column), s.owner).QueryRow(func(row pgx.Row) error {
			var digest string
			err := row.Scan(&digest)
			digests[table] = digest
			return err
		})
	}
	s.Must(s.admin.SendBatch(s.T.Context(), &batch).Close())
	return digests
}
