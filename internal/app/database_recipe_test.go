package app_test

import (
	"net/url"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/internal/testing/apptest"
)

// The administrator of RDS or Cloud SQL may create roles and databases, and is no superuser.
func TestTheDocumentedRecipeNeedsNoSuperuser(t *testing.T) {
	t.Parallel()
	world := apptest.NewWorld(t)
	page, err := os.ReadFile("../../docs/operations.md")
	world.Must(err)
	recipe := regexp.MustCompile("(?s)```sql\n(.*?)```").FindSubmatch(page)[1]
	as := func(role, database string) string {
		address, err := url.Parse(world.DB.AdminURL)
		world.Must(err)
		address.User, address.Path = url.UserPassword(role, "secret"), "/"+database
		return address.String()
	}
	world.Exec("CREATE ROLE administrator LOGIN CREATEROLE CREATEDB PASSWORD 'secret'")
	t.Cleanup(func() {
		mustRun(t, "psql", "--command=DROP DATABASE IF EXISTS recipe WITH (FORCE)", "--command=DROP ROLE IF EXISTS recipe, administrator", world.DB.AdminURL)
	})

	script := t.TempDir() + "/recipe.sql"
	renamed := strings.NewReplacer("groundplan", "recipe", "…", "secret").Replace(string(recipe)) // the test server has that role already
	world.Must(os.WriteFile(script, []byte(renamed), 0o600))
	mustRun(t, "psql", "--set=ON_ERROR_STOP=1", "--file="+script, as("administrator", "postgres"))
	world.Must(apptest.Migrate(t.Context(), as("recipe", "recipe")))
}
