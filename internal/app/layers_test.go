package app_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/internal/testing/testkit"
)

const (
	module   = "github.com/groundplan/groundplan/"
	internal = module + "internal/"
)

// layers are the folders under internal. A package imports only from its own and those after it.
var layers = []string{"app", "config", "door", "adapter", "plan", "account", "check", "repo", "base"}

// planTiers are the packages of the layer plan. One imports only those of a later tier.
var planTiers = [][]string{
	{"plan/export"},
	{"plan/turn", "plan/webhook"},
	{"plan/tool"},
	{"plan/planning"},
	{"plan/coverage", "plan/handoff", "plan/successor"},
	{"plan/watch"},
	{"plan/inbox", "plan/overlap", "plan/review", "plan/step"},
	{"plan"},
	// This knows of no stored plan.
	{"plan/chat"},
}

// checkTiers are the same for the layer check.
var checkTiers = [][]string{
	{"check/hosted", "check/drift", "check/rule/page"},
	{"check"},
	{"check/fix", "check/verify"},
	{"check/rule"},
	{"check/resolve", "check/evidence", "check/omission"},
	{"check/uses", "check/command", "check/setting"},
	{"check/citation"},
	{"check/change"},
	{"check/claim"},
	{"check/doc"},
	{"check/code", "check/lang"},
}

// confined are libraries, and the only packages, with those below them, that may import them.
var confined = map[string][]string{
	"github.com/labstack/echo":        {"door/api"},
	"github.com/prometheus":           {"base/telemetry"},
	"go.opentelemetry.io":             {"base/telemetry", "base/logging"},
	"github.com/riverqueue":           {"adapter/postgres"},
	"github.com/betterleaks":          {"repo/redact"},
	"github.com/tree-sitter":          {"repo/syntax"},
	"github.com/openai":               {"adapter/model"},
	"github.com/jackc/pgx":            {"adapter/postgres", "adapter/localpg"},
	"github.com/google/go-github":     {"adapter/github"},
	"github.com/modelcontextprotocol": {"adapter/github", "door/mcp"},
	"golang.org/x/sync/errgroup":      {"base/task"},
	internal + "adapter":              {"app", "config", "adapter"},
	module + "githubfake":             nil,
	"testing":                         nil,
}

func isWithin(path string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(path+"/", folder+"/") })
}

func layerOf(path string) int {
	return slices.IndexFunc(layers, func(layer string) bool { return isWithin(path, layer) })
}

// goList returns, for each package that the arguments name, the words that a template of "go list" makes of it.
func goList(t *testing.T, template string, arguments ...string) map[string][]string {
	t.Helper()
	listing, err := exec.Command("go", append([]string{"list", "-f", "{{.ImportPath}} " + template}, arguments...)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	packages := map[string][]string{}
	for line := range strings.Lines(string(listing)) {
		words := strings.Fields(line)
		packages[words[0]] = words[1:]
	}
	return packages
}

func TestImportsPointDown(t *testing.T) {
	t.Parallel()
	for path, imports := range goList(t, `{{join .Imports " "}}`, internal+"...") {
		name := strings.TrimPrefix(path, internal)
		if isWithin(name, "testing") {
			continue
		}
		if layerOf(name) < 0 {
			t.Errorf("%s is in no layer", name)
		}
		for _, imported := range imports {
			if other, isOurs := strings.CutPrefix(imported, internal); isOurs && layerOf(other) < layerOf(name) {
				t.Errorf("%s imports %s, which is not below it", name, other)
			}
			for library, allowed := range confined {
				if isWithin(imported, library) && !isWithin(name, allowed...) {
					t.Errorf("%s imports %s", name, imported)
				}
			}
		}
	}
}

func TestPlanKnowsNothingOfTheServicesAboveIt(t *testing.T) { holdToTiers(t, "plan", planTiers) }

func TestEachStageOfTheCheckKnowsOnlyThoseBeforeIt(t *testing.T) { holdToTiers(t, "check", checkTiers) }

func holdToTiers(t *testing.T, layer string, tiers [][]string) {
	t.Parallel()
	tierOf := func(name string) int {
		return slices.IndexFunc(tiers, func(tier []string) bool { return slices.Contains(tier, name) })
	}
	var found []string
	for path, imports := range goList(t, `{{join .Imports " "}}`, internal+layer+"/...") {
		name := strings.TrimPrefix(path, internal)
		found = append(found, name)
		for _, imported := range imports {
			if other := strings.TrimPrefix(imported, internal); isWithin(other, layer) && tierOf(other) <= tierOf(name) {
				t.Errorf("%s imports %s, which is not below it", name, other)
			}
		}
	}
	testkit.Equal(t, "the packages of "+layer, slices.Sorted(slices.Values(found)), slices.Sorted(slices.Values(slices.Concat(tiers...))))
}

// required are the modules that the product is built on, at their major versions, each with a package that must use it.
var required = map[string]string{
	"github.com/google/go-github/v66":        "adapter/github",
	"golang.org/x/oauth2":                    "adapter/github",
	"github.com/jackc/pgx/v5":                "adapter/postgres",
	"github.com/labstack/echo/v4":            "door/api",
	"github.com/modelcontextprotocol/go-sdk": "door/mcp",
}

var majorVersion = regexp.MustCompile(`/v\d+$`)

// A dependency may bring another major version of these. No package of ours may import it.
func TestRequiredModulesAreTheOnesInUse(t *testing.T) {
	t.Parallel()
	imports := goList(t, `{{join .Imports " "}} {{join .TestImports " "}} {{join .XTestImports " "}}`, module+"...")
	moduleOf := goList(t, `{{with .Module}}{{.Path}}{{end}}`, "-deps", module+"...")
	for name, user := range required {
		if !slices.ContainsFunc(imports[internal+user], func(path string) bool { return slices.Contains(moduleOf[path], name) }) {
			t.Errorf("%s does not import %s", user, name)
		}
		anyVersion := majorVersion.ReplaceAllString(name, "")
		for importer, paths := range imports {
			for _, path := range paths {
				if isWithin(path, anyVersion) && !slices.Contains(moduleOf[path], name) && !isWithin(path, name) {
					t.Errorf("%s imports %s, where %s is required", importer, path, name)
				}
			}
		}
	}
}

func TestTopLevelIsFixed(t *testing.T) {
	t.Parallel()
	want := []string{"README.md", "api", "cmd", "docker-compose.yml", "docs", "githubfake", "go.mod", "go.sum", "internal", "sql", "testdata"}
	entries, err := os.ReadDir("../..")
	if err != nil {
		t.Fatal(err)
	}
	ignored, err := os.ReadFile("../../.gitignore")
	if err != nil {
		t.Fatal(err)
	}
	isBuilt := func(name string) bool {
		return regexp.MustCompile(`(?m)^/?` + regexp.QuoteMeta(name) + `/?$`).Match(ignored)
	}
	var got []string
	for _, entry := range entries {
		if name := entry.Name(); !strings.HasPrefix(name, ".") && !isBuilt(name) {
			got = append(got, name)
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("the top level has %v, want %v", got, want)
	}
}

// onlyIn holds the source to a rule that the compiler cannot: some text may stand only in these files and folders.
func onlyIn(t *testing.T, text string, allowed ...string) {
	t.Helper()
	pattern, inUse := regexp.MustCompile(text), false
	err := fs.WalkDir(os.DirFS(".."), ".", func(path string, _ fs.DirEntry, err error) error {
		if !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") || isWithin(path, "testing") {
			return err
		}
		code, err := os.ReadFile(filepath.Join("..", path))
		found := pattern.Find(code)
		inUse = inUse || found != nil
		if found != nil && !isWithin(path, allowed...) {
			t.Errorf("%s has %q, which belongs in %s", path, found, allowed[0])
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	if !inUse {
		t.Errorf("%s matches nothing, so the rule holds nothing. Was something renamed?", text)
	}
}

// A bare goroutine's panic would end the process. Those of localpg only wait for a process or a timer.
func TestGoroutinesAreStartedAsTasks(t *testing.T) {
	onlyIn(t, `(?m)^\s*go \S|sync\.WaitGroup`, "base/task", "adapter/localpg")
}

// A repository's Markdown files are parsed too, for their outlines.
func TestThereIsOneParseOfAPlan(t *testing.T) {
	onlyIn(t, `markdown\.Parse\(`, "check/doc", "repo/syntax")
}

func TestThereIsOneWayIn(t *testing.T) {
	onlyIn(t, `\bTenant\{`, "plan/open.go")
	onlyIn(t, `\.Authorize\(ctx, a`, "repo/source/access.go", "adapter/github")
	onlyIn(t, `connection\.WithCredential\(`, "plan/open.go")
	onlyIn(t, `account\.System\(`, "plan/change.go", "plan/deletion.go", "plan/watch/refresh.go", "plan/turn/worker.go")
}

// The PostgreSQL adapter has the test of the other half: that a query which changes a plan takes a *plan.Tx.
func TestThereIsOneWayToChangeAPlan(t *testing.T) {
	onlyIn(t, `\bTx\{`, "plan/change.go")
	onlyIn(t, `\.(WithLock|SetState|AppendEvents|Notify)\(ctx`, "plan/change.go")
	onlyIn(t, `\.(StatusSet|EventsAppend|NotificationInsert)\(ctx`, "adapter/postgres/lock.go")
}

// Only the command ci comments, with a workflow's token.
func TestTheServiceHasNoCodeThatWritesToGitHub(t *testing.T) {
	t.Parallel()
	const writer = internal + "adapter/github/comment"
	_, isInCommand := goList(t, "", "-deps", module+"cmd/groundplan")[writer]
	_, isInService := goList(t, "", "-deps", internal+"app")[writer]
	testkit.Equal(t, "in the command, and in the service", []bool{isInCommand, isInService}, []bool{true, false})
}
