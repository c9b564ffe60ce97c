package app_test

import (
	"encoding/base64"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/base/secret"
	"github.com/groundplan/groundplan/internal/testing/apptest"
	"github.com/groundplan/groundplan/internal/testing/modelfake"
	"github.com/groundplan/groundplan/internal/testing/pgtest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// Each dump in testdata/stored was made by the released code of its schema version, with pg_dump. The JSON beside it is what that
// code answered: for 7 and 8 ada's export, and from 16 on a storedRecord.
//
// For 16, the release opened the dump of 8 and was driven through apptest, on storedGitHub. These were then set by hand: the keys'
// hashes, the times at which rows would expire or fall due, and on ada's plans what schema 8 had no column for. The answers are the
// release's from a restored copy.
const storedFolder = "../../testdata/stored/"

var storedSecretKey = base64.StdEncoding.EncodeToString(make([]byte, 32))

// storedRecord is what a release made of its own dump.
type storedRecord struct {
	// Answers are by API key, and then by path.
	Answers map[string]map[string]any
	// Receiver is the server that the webhooks led to.
	Receiver string
	// PendingDeliveries are the ids of joan's, in the order in which they are sent.
	PendingDeliveries []string
}

// storedScene is a restored dump, with the GitHub that it knew.
type storedScene struct {
	*apptest.World
	name string
	site *githubfake.Repo
}

func restoreDump(t *testing.T, name string) storedScene {
	t.Parallel()
	s := storedScene{World: apptest.NewWorld(t), name: name}
	s.DB = pgtest.Database(t, nil)
	mustRun(t, "psql", "--set=ON_ERROR_STOP=1", "--file="+storedFolder+name+".sql", s.DB.URL)
	s.Env = slices.Concat(s.Env, modelfake.Start(t).Env("openai"), []string{
		"DATABASE_URL=" + s.DB.URL, "GROUNDPLAN_RETENTION=0", "GROUNDPLAN_SECRET_KEYS=" + storedSecretKey, withPrivateWebhooks,
	})
	s.site = storedGitHub(s.World)
	return s
}

// storedGitHub makes the users and repositories that the dumps know, and returns joan's. Their ids follow from this order.
func storedGitHub(world *apptest.World) *githubfake.Repo {
	seed := uint64(0)
	user := func(login string) *githubfake.User {
		seed++
		added := world.GitHub.AddUser(login)
		added.AddToken(testkit.GitHubToken(seed))
		return added
	}
	repo := func(name string, member *githubfake.User) *githubfake.Repo {
		return world.GitHub.MustAddRepo(githubfake.RepoOptions{Name: name, Private: true, Members: []*githubfake.User{member}, Source: shop})
	}
	shared := repo("acme/shop", user("ada"))
	for _, login := range []string{"hedy", "grace", "eve", "alan"} {
		shared.Grant(user(login))
	}
	shared.GrantRead(user("linus"))
	return repo("acme/site", user("joan"))
}

func (s storedScene) text(extension string) string {
	text, err := os.ReadFile(storedFolder + s.name + extension)
	s.Must(err)
	return string(text)
}

func decodeJSON[T any](world *apptest.World, text string) (value T) {
	world.Must(json.Unmarshal([]byte(text), &value))
	return value
}

// moveWebhooks leads the dump's webhooks to a server of this test, and returns the record as if they had always led there.
func (s storedScene) moveWebhooks(address string) storedRecord {
	text := s.text(".json")
	earlier := decodeJSON[storedRecord](s.World, text).Receiver
	keyring, err := secret.ParseKeyring(storedSecretKey)
	s.Must(err)
	const binding = "'webhook/' || account_id || '/' || id"
	for _, bound := range apptest.Column[string](s.World, "SELECT "+binding+" FROM webhooks") {
		plain, err := keyring.Open(apptest.Column[[]byte](s.World, "SELECT sealed FROM webhooks WHERE "+binding+" = $1", bound)[0], bound)
		s.Must(err)
		moved := json.RawMessage(strings.Replace(string(plain), earlier, address, 1))
		s.Exec("UPDATE webhooks SET sealed = $2 WHERE "+binding+" = $1", bound, secret.SealJSON(keyring, moved, bound))
	}
	return decodeJSON[storedRecord](s.World, strings.ReplaceAll(text, earlier, address))
}

// eachMember visits the members of every object in a JSON value. A member's kind is its name, after that of what holds its object.
func eachMember(holder string, value any, visit func(object map[string]any, name, kind string)) {
	switch value := value.(type) {
	case map[string]any:
		for name, member := range value {
			visit(value, name, holder+"."+name)
			eachMember(name, member, visit)
		}
	case []any:
		for _, item := range value {
			eachMember(holder, item, visit)
		}
	}
}

// withoutAdded returns a JSON value without the kinds of member that an earlier form of it had nowhere.
func withoutAdded(value, earlier any) any {
	known := map[string]bool{}
	eachMember("", earlier, func(_ map[string]any, _, kind string) { known[kind] = true })
	eachMember("", value, func(object map[string]any, name, kind string) {
		if !known[kind] {
			delete(object, name)
		}
	})
	return value
}

// wantAnswer holds today's answer to the released one. Of an event stream it reads as many events as that had.
func (s storedScene) wantAnswer(client apptest.Client, path string, released any) {
	var present any
	id, isStream := strings.CutSuffix(strings.TrimPrefix(path, "/api/plans/"), "/events")
	if isStream {
		stream := apptest.Plan{Plan: api.Plan{ID: uuid.MustParse(id)}, Client: client}.Events(0)
		defer stream.Close()
		for range released.([]any) {
			stream.Next()
		}
		present = decodeJSON[any](s.World, apptest.JSON(stream.Seen))
	} else {
		present = apptest.Get[any](client, path)
	}
	testkit.Equal(s.T, client.Key+" "+path, withoutAdded(present, released), released)
}

// storedPlan returns the oldest of a client's own plans.
func storedPlan(client apptest.Client) apptest.Plan {
	plans := apptest.Get[api.PlanList](client, "/api/plans").Plans
	oldest := slices.MinFunc(plans, func(a, b api.PlanSummary) int { return a.CreatedAt.Compare(b.CreatedAt) })
	return apptest.Plan{Plan: api.Plan{ID: oldest.ID}, Client: client}
}

func TestEarlierDatabaseOpensWhole(t *testing.T) {
	t.Parallel()
	tests := map[string]func(storedScene){"7": wantOneAccountWhole, "8": wantOneAccountWhole, "16": wantEveryKindOfRowWhole}
	dumps, _ := filepath.Glob(storedFolder + "*.sql")
	testkit.Equal(t, "dumps", len(dumps), len(tests))
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			s := restoreDump(t, name)
			test(s)
			wantTenancy(t, s.DB)
		})
	}
}

func wantOneAccountWhole(s storedScene) {
	client := s.Start().Client("gpk_stored")
	released := decodeJSON[map[string]any](s.World, s.text(".json"))
	delete(released, "keys") // their last use moves
	s.wantAnswer(client, "/api/me/export", released)
	exported := export(client).Plans[0]
	testkit.Equal(s.T, "who wrote what was stored", exported.Revisions[0].Author.Login, "ada")

	plan := apptest.Plan{Plan: api.Plan{ID: exported.Plan.ID}, Client: client}
	citation := plan.Now().Citations[0]
	testkit.Equal(s.T, "the citation", citation.State, "verified")
	testkit.Contains(s.T, apptest.JSON(citation.Checked), "path") // the released checker did not say, so this one has run
	testkit.Equal(s.T, "a read", plan.WantRead("file", "README.md").Content, readme)
	testkit.Equal(s.T, "a turn", outcome(plan.Say("Go on")), "completed")
}

var emptyTable = regexp.MustCompile(`(?m)^COPY public\.(\w+) .*\n\\\.$`)

// In this dump ada's plans are from schema 8, hedy's are shared with grace and linus, and joan's has work that is not done yet.
func wantEveryKindOfRowWhole(s storedScene) {
	var empty []string
	for _, table := range emptyTable.FindAllStringSubmatch(s.text(".sql"), -1) {
		empty = append(empty, table[1])
	}
	testkit.Equal(s.T, "empty tables, which only a running queue may fill", empty, []string{"river_leader", "river_notification"})

	var mu sync.Mutex
	var delivered []string
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, delivery *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		delivered = append(delivered, delivery.Header.Get("Webhook-Id"))
	}))
	s.T.Cleanup(receiver.Close)
	record := s.moveWebhooks(receiver.URL)
	head := s.site.MustPush("main", orderReturning(1))
	replica := s.Start()

	for _, key := range slices.Sorted(maps.Keys(record.Answers)) {
		for _, path := range slices.Sorted(maps.Keys(record.Answers[key])) {
			s.wantAnswer(replica.Client(key), path, record.Answers[key][path])
		}
	}
	replica.Client("gpk_stored_disabled").Do(http.MethodGet, "/api/me", nil).Want(http.StatusUnauthorized)

	joans := storedPlan(replica.Client("gpk_stored_joan"))
	queued := apptest.Get[api.TurnList](joans.Client, joans.Path("/turns")).Turns[0]
	testkit.Equal(s.T, "the turn that was queued", outcome(joans.Await(queued)), "completed")
	testkit.Eventually(s.T, "the push is worked off", func() bool { return strings.Contains(inbox(joans.Client), "stale") })
	testkit.Equal(s.T, "freshness after it", listedFreshness(joans), head+" 0 1 0")
	testkit.Eventually(s.T, "the pending deliveries are made", func() bool {
		deliveries := apptest.Get[api.WebhookList](joans.Client, "/api/webhooks").Webhooks[0].Deliveries
		return !slices.ContainsFunc(deliveries, func(d api.Delivery) bool { return d.State != "delivered" })
	})
	mu.Lock()
	testkit.Equal(s.T, "what was delivered", delivered, record.PendingDeliveries)
	mu.Unlock()
	wantReleasedSenderIdle(s)
	s.Must(s.site.SetBranch("trunk", head))
	s.Must(s.site.SetDefaultBranch("trunk"))
	testkit.Equal(s.T, "what it follows once another branch is the default", endingOf(joans), "trunk ")
	joans.Do(http.MethodDelete, joans.Path(""), nil).Want(http.StatusOK)
	testkit.Equal(s.T, "its deliveries, once it is deleted", apptest.Column[int](s.World, "SELECT 1 FROM deliveries WHERE plan_id = $1", joans.ID), nil)

	adas := storedPlan(replica.Client("gpk_stored"))
	share(adas, "private", "viewer", "grace:viewer")
	turns := string(replica.Client("gpk_stored_grace").Do(http.MethodGet, adas.Path("/turns"), nil).Want(http.StatusOK).Body)
	testkit.Contains(s.T, turns, "Plan it", `"login":"ada"`)
	testkit.Lacks(s.T, turns, "What is on my disk?")

	hedys := storedPlan(replica.Client("gpk_stored_hedy"))
	testkit.Equal(s.T, "a turn of a stored conversation", outcome(hedys.Say("Go on")), "completed")
	setStep(hedys, "next", "doing").Want(http.StatusOK)
	testkit.Equal(s.T, "its standing after a write", standing(hedys), "in-progress colleague 3")
	tryHandover(hedys, "grace").Want(http.StatusOK)
	testkit.Equal(s.T, "and after a handover", standing(hedys.By(replica.Client("gpk_stored_grace"))), "in-progress colleague 3")
}

// wantReleasedSenderIdle holds that a replica with schema 16, which still runs during an upgrade, finds no delivery to send twice.
func wantReleasedSenderIdle(s storedScene) {
	ctx := s.T.Context()
	conn, err := pgx.Connect(ctx, s.DB.URL)
	s.Must(err)
	defer func() { _ = conn.Close(ctx) }()
	found, err := conn.Exec(ctx, "SET LOCAL groundplan.lookup = 'outbox'; SELECT FROM deliveries")
	s.Must(err)
	testkit.Equal(s.T, "deliveries that its lookup finds", found.RowsAffected(), 0)
}
