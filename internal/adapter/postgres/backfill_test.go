package postgres

import (
	"context"
	"regexp"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/pressly/goose/v3"

	"github.com/groundplan/groundplan/internal/testing/pgtest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
	"github.com/groundplan/groundplan/sql"
)

// beforeBackfill has a plan from before sharing, whose owner has no connection, and its successor from schema 16. Grace wrote in
// the first before the second began, and Linus only after that.
const beforeBackfill = `
INSERT INTO accounts (id, name) VALUES (:ada, 'ada'), (:grace, 'grace'), (:linus, 'linus');
INSERT INTO plans (account_id, id, name, repository_id, repository_owner, repository_name, branch, commit_id, predecessor_id, stored_bytes, created_at)
VALUES (:ada, :first, 'First', 1, 'acme', 'shop', 'main', repeat('a', 40), NULL, NULL, '2026-01-01'),
       (:ada, :second, 'Second', 1, 'acme', 'shop', 'main', repeat('b', 40), :first, 0, '2026-03-01');
INSERT INTO revisions (account_id, plan_id, number, author_kind, author_name, author_account, author_login, body, assumptions, created_at)
VALUES (:ada, :first, 1, 'person', 'a key', NULL, '', 'One', '[{"text": "A", "confirmed": true}, {"text": "B", "confirmed": false}]', '2026-01-01'),
       (:ada, :first, 2, 'person', '', :grace, 'grace', 'Two', '[]', '2026-02-01'),
       (:ada, :first, 3, 'person', '', :linus, 'linus', 'Three', '[]', '2026-04-01'),
       (:ada, :second, 1, 'person', '', NULL, 'ada', 'Two',
        '[{"text": "A", "confirmed": true}, {"text": "C", "confirmed": true, "confirmedByLogin": "grace"}]', '2026-03-01');
INSERT INTO guests (account_id, plan_id, guest_account, github_user, login)
VALUES (:ada, :second, :grace, 2, 'grace'), (:ada, :second, :linus, 3, 'linus');`

// The dumps in testdata/stored cover what a release's answers show. This covers what they do not have.
func TestBackfillCompletesEachPlanAndCanBeRepeated(t *testing.T) {
	ctx := t.Context()
	database := pgtest.Database(t, nil)
	db, err := Open(ctx, Address{URL: database.URL}) // as the owner, whom row-level security binds
	must(t, err)
	defer db.Close()
	_, err = db.withMigrations(ctx, sql.Migrations, func(provider *goose.Provider) (int, error) {
		_, err := provider.UpTo(ctx, 18)
		return 0, err
	})
	must(t, err)
	admin, err := pgx.Connect(ctx, database.AdminURL)
	must(t, err)
	defer func() { _ = admin.Close(context.Background()) }()
	ids := regexp.MustCompile(`:(\w+)`)
	_, err = admin.Exec(ctx, ids.ReplaceAllString(beforeBackfill, "md5('$1')::uuid"))
	must(t, err)
	column := func(query string) []string {
		rows, _ := admin.Query(ctx, query)
		values, err := pgx.CollectRows(rows, pgx.RowTo[string])
		must(t, err)
		return values
	}

	for range 2 {
		_, err = db.Migrate(ctx)
		must(t, err)
		testkit.Equal(t, "authors and confirmers",
			column(`SELECT author_login || jsonb_path_query_array(assumptions, '$[*].confirmedByLogin')::text FROM revisions ORDER BY created_at`),
			[]string{`ada["ada"]`, `grace[]`, `ada["ada", "grace"]`, `linus[]`})
		testkit.Equal(t, "first writers", column("SELECT login FROM guests WHERE wrote_first"), []string{"grace"})
		testkit.Equal(t, "plans that are measured rightly", column(`SELECT name FROM plans p WHERE stored_bytes =
			(SELECT sum(length(body || assumptions::text)) FROM revisions WHERE plan_id = p.id) ORDER BY name`), []string{"First", "Second"})
		_, err = admin.Exec(ctx, "DELETE FROM goose_db_version WHERE version_id > 18")
		must(t, err)
	}
}
