package app_test

import (
	"context"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"go.yaml.in/yaml/v3"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/internal/testing/apptest"
	"github.com/groundplan/groundplan/internal/testing/modelfake"
	"github.com/groundplan/groundplan/internal/testing/pgtest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// sharedTables hold no account's data; a job has only ids. Any other table must be under row-level security.
const sharedTables = `relname IN ('goose_db_version', 'oauth_clients', 'oauth_logins', 'pushes') OR relname LIKE 'river\_%'`

const accountTables = `SELECT relname::text FROM pg_class c
	WHERE relkind IN ('r', 'p') AND relnamespace = 'public'::regnamespace AND NOT (` + sharedTables + `)`

func TestEveryTableHasAForcedPolicy(t *testing.T) {
	t.Parallel()
	world := apptest.NewWorld(t)
	const unprotected = accountTables + ` AND NOT (relrowsecurity AND relforcerowsecurity AND EXISTS (
		SELECT FROM pg_policy WHERE polrelid = c.oid AND pg_get_expr(polqual, polrelid) LIKE '%= current_account()%'))`
	testkit.Equal(t, "tables without a policy", apptest.Column[string](world, unprotected), nil)
	world.Exec("CREATE TABLE forgotten (account_id uuid)")
	testkit.Equal(t, "tables without a policy", apptest.Column[string](world, unprotected), []string{"forgotten"})
}

// wantTenancy holds that the service's role sees and deletes no row without an account, or as a stranger.
// It returns the tables in which the superuser sees none either.
func wantTenancy(t *testing.T, db *pgtest.DB) (empty []string) {
	t.Helper()
	ctx, admin := context.Background(), &apptest.World{T: t, DB: db}
	conn, err := pgx.Connect(ctx, db.URL)
	admin.Must(err)
	defer func() { _ = conn.Close(ctx) }()
	for _, table := range apptest.Column[string](admin, accountTables) {
		if apptest.Column[int](admin, "SELECT count(*) FROM "+table)[0] == 0 {
			empty = append(empty, table)
		}
		for _, actAs := range []string{"", "SET LOCAL groundplan.account = '00000000-0000-4000-8000-000000000001';"} {
			for _, statement := range []string{"SELECT FROM ", "DELETE FROM "} {
				done, err := conn.Exec(ctx, actAs+statement+table)
				admin.Must(err)
				testkit.Equal(t, actAs+statement+table, done.RowsAffected(), 0)
			}
		}
	}
	return empty
}

// composeDatabase makes a role and a database with the script in docker-compose.yml, under other names.
func composeDatabase(t *testing.T) *pgtest.DB {
	server := &apptest.World{T: t, DB: pgtest.Database(t, nil)}
	text, err := os.ReadFile("../../docker-compose.yml")
	server.Must(err)
	var compose struct {
		Configs map[string]struct{ Content string }
	}
	server.Must(yaml.Unmarshal(text, &compose))
	script := filepath.Join(t.TempDir(), "init.sql")
	server.Must(os.WriteFile(script, []byte(strings.ReplaceAll(compose.Configs["database-init"].Content, "groundplan", "composed")), 0o600))
	apptest.StartProcess(t, "", []string{"GROUNDPLAN_DB_PASSWORD=it's"}, pgtest.Tool(t, "psql"), "-v", "ON_ERROR_STOP=1", "-f", script, server.DB.AdminURL).Exits(0)
	t.Cleanup(func() {
		server.Exec("DROP DATABASE composed WITH (FORCE)")
		server.Exec("DROP ROLE composed")
	})
	address, err := url.Parse(server.DB.AdminURL)
	server.Must(err)
	address.Path = "/composed"
	db := &pgtest.DB{AdminURL: address.String()}
	address.User = url.User("composed")
	db.URL = address.String()
	return db
}

func TestQueryThatForgetsItsAccountSeesNothing(t *testing.T) {
	t.Parallel()
	for role, database := range map[string]func(*testing.T) *pgtest.DB{
		"the private database": func(t *testing.T) *pgtest.DB { return pgtest.Database(t, apptest.Migrate) },
		"Compose":              composeDatabase,
	} {
		t.Run(role, func(t *testing.T) {
			t.Parallel()
			world, model := apptest.NewWorld(t), modelfake.Start(t)
			world.DB = database(t)
			replica := world.Start(append(model.Env("openai"), "DATABASE_URL="+world.DB.URL, withPrivateWebhooks)...)
			user := replica.NewUser("ada")
			plan, repo := user.NewPlan(shop)
			plan.Want("saved", "update_plan", args{"body": "- [ ] See `README.md`.", "assumptions": []args{}})
			handoff(plan)
			user.NewReceiver(api.WebhookRequest{})
			plan.Say("Hello")
			s := scene{replica, user, plan, repo}
			colleague := s.newTeammate("grace", repo.Grant)
			share(plan, "private", "viewer", "grace:commenter")
			comment(colleague.plan, args{"body": "Why?"})
			s.judge(colleague.User, "approve")
			replica.Client("").Register(nil).Approve(replica.SignedIn(user))
			_, err := replica.SignIn.Link(t.Context(), user.Account, "/")
			world.Must(err)

			testkit.Equal(t, "tables that this test leaves empty", wantTenancy(t, world.DB), nil)
			printed, _ := postgresTool(t, "psql", "-c", "SET groundplan.account = '"+user.Account.String()+"'", "-c", "UPDATE plans SET commit_id = repeat('a', 40)", world.DB.URL)
			testkit.Contains(t, printed, "never change")
		})
	}
}
