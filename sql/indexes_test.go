package sql_test

import (
	"io/fs"
	"regexp"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/internal/testing/testkit"
	"github.com/groundplan/groundplan/sql"
)

// lastWithBlockingIndexes is how many migrations were released before the rule.
const lastWithBlockingIndexes = 8

var (
	comment       = regexp.MustCompile(`--.*`)
	indexCreation = regexp.MustCompile(`^create (?:unique )?index (concurrently )?(.*?) ?\bon (?:only )?(\w+)`)
	// indexedConstraint builds an index as a side effect, unless it is given one.
	indexedConstraint = regexp.MustCompile(`^alter table (?:if exists )?(?:only )?(\w+) .*\b(?:unique|primary key|exclude)\b`)
	indexUpkeep       = regexp.MustCompile(`^(?:drop index|reindex) `)
)

// unsafeIndexing returns the statements that would keep writers out of a table while an index is built, or could not be
// repeated after a failed build. A table that the migration creates is empty, and so exempt.
func unsafeIndexing(migration string) (unsafe []string) {
	outsideTransaction := strings.Contains(migration, "-- +goose NO TRANSACTION")
	code := strings.ToLower(strings.Join(strings.Fields(comment.ReplaceAllString(migration, "")), " "))
	isNew := func(table string) bool { return strings.Contains(code, "create table "+table+" ") }
	previous := ""
	for statement := range strings.SplitSeq(code, ";") {
		statement = strings.TrimSpace(statement)
		safe := true
		if index := indexCreation.FindStringSubmatch(statement); index != nil {
			safe = isNew(index[3]) || outsideTransaction && index[1] != "" && previous == "drop index concurrently if exists "+index[2]
		} else if constraint := indexedConstraint.FindStringSubmatch(statement); constraint != nil {
			safe = isNew(constraint[1]) || strings.Contains(statement, " using index ")
		} else if indexUpkeep.MatchString(statement) {
			safe = outsideTransaction && strings.Contains(statement, " concurrently ")
		}
		if !safe {
			unsafe = append(unsafe, statement)
		}
		previous = statement
	}
	return unsafe
}

func TestNewMigrationsBuildIndexesConcurrently(t *testing.T) {
	names, _ := fs.Glob(sql.Migrations, "migrations/*.sql")
	for _, name := range names[lastWithBlockingIndexes:] {
		text, _ := fs.ReadFile(sql.Migrations, name)
		testkit.Equal(t, name+" against the rule in docs/architecture.md", unsafeIndexing(string(text)), nil)
	}
}

func TestUnsafeIndexingIsFound(t *testing.T) {
	const (
		outside = "-- +goose NO TRANSACTION\n"
		drop    = "DROP INDEX CONCURRENTLY IF EXISTS i;\n"
		create  = "CREATE UNIQUE INDEX CONCURRENTLY i\n    ON reads (path);"
	)
	for migration, want := range map[string]int{
		outside + drop + create:                                    0,
		"CREATE TABLE t (a int);\nCREATE INDEX ON t (a);":          0,
		"ALTER TABLE reads ADD CONSTRAINT c UNIQUE USING INDEX i;": 0,
		drop + create:    2,
		outside + create: 1,
		outside + drop + "CREATE INDEX i ON reads (path);": 1,
		"CREATE INDEX ON reads (path);":                    1,
		"ALTER TABLE reads ADD UNIQUE (path);":             1,
		outside + "DROP INDEX i;":                          1,
	} {
		testkit.Equal(t, migration, len(unsafeIndexing(migration)), want)
	}
}
