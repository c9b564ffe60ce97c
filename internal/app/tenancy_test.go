package app_test

import (
	"context"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/groundplan/groundplan/internal/apptest"
	"github.com/groundplan/groundplan/internal/testkit"
)

// sharedTables hold no account's data; a job has only ids. Any other table must be under row-level security.
const sharedTables = `relname IN ('goose_db_version', 'oauth_clients') OR relname LIKE 'river\_%'`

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

func TestQueryThatForgetsItsAccountSeesNothing(t *testing.T) {
	s := newScene(t, shop)
	s.plan.Read("README.md")
	s.plan.Want("saved", "update_plan", args{"body": "x", "assumptions": []args{}})
	other := s.NewAccount("grace")
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, s.DB.URL)
	s.Must(err)
	defer func() { _ = conn.Close(ctx) }()
	count := func(table string) (rows int) {
		s.Must(conn.QueryRow(ctx, "SELECT count(*) FROM "+table).Scan(&rows))
		return rows
	}
	for _, table := range apptest.Column[string](s.World, accountTables) {
		testkit.Equal(t, "rows of "+table, count(table), 0)
	}
	actAs := func(user *apptest.User) {
		_, err := conn.Exec(ctx, "SELECT set_config('groundplan.account', $1, false)", user.Account.String())
		s.Must(err)
	}
	actAs(other)
	testkit.Equal(t, "as another account", []int{count("accounts"), count("plans"), count("revisions"), count("reads")}, []int{1, 0, 0, 0})
	actAs(s.user)
	testkit.Equal(t, "as the owner", count("plans"), 1)
	if _, err := conn.Exec(ctx, "UPDATE plans SET commit_id = repeat('a', 40)"); err == nil {
		t.Error("a plan's commit was changed")
	}
}
