package main

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/account/signin"
	"github.com/groundplan/groundplan/internal/base/secret"
	"github.com/groundplan/groundplan/internal/testing/apptest"
	"github.com/groundplan/groundplan/internal/testing/pgtest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// asCommand makes the test binary run as groundplan, so that tests drive real processes.
const asCommand = "RUN_AS_GROUNDPLAN"

func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		main()
		return
	}
	pgtest.Main(m)
}

// groundplan starts a command in an empty folder, with the world's settings and env on top.
func groundplan(w *apptest.World, env []string, args ...string) *apptest.Process {
	w.T.Helper()
	self, err := os.Executable()
	w.Must(err)
	dir := w.T.TempDir()
	base := []string{asCommand + "=1", "HOME=" + dir, "GROUNDPLAN_POSTGRES_BIN=" + filepath.Dir(pgtest.Tool(w.T, "initdb"))}
	return apptest.StartProcess(w.T, dir, slices.Concat(base, w.Env, env), append([]string{self}, args...)...)
}

// serve starts a replica as a process, and returns it with its address.
func serve(w *apptest.World, env ...string) (*apptest.Process, string) {
	w.T.Helper()
	process := groundplan(w, env, "serve")
	return process, "http://" + process.Await(`"msg":"serving","listen":"([^"]+)"`)[1]
}

func createAccount(w *apptest.World, env ...string) (key string) {
	w.T.Helper()
	var created struct{ ID, Name, Key string }
	w.Must(json.Unmarshal([]byte(groundplan(w, env, "account", "create", "Ada").Exits(0)), &created))
	testkit.Equal(w.T, "name", created.Name, "Ada")
	return created.Key
}

func privateDatabase(t *testing.T) []string {
	return []string{"DATABASE_URL=", "GROUNDPLAN_SECRET_KEYS=", "GROUNDPLAN_DATA_DIR=" + t.TempDir()}
}

// addShop gives GitHub a user with the private repository ada/shop, and returns the user's token.
func addShop(w *apptest.World) string {
	token := w.GitHub.AddUser("ada").NewToken(githubfake.Classic)
	w.GitHub.MustAddRepo(githubfake.RepoOptions{Name: "ada/shop", Private: true, Source: githubfake.Txtar(sample)})
	return token
}

func TestDemo(t *testing.T) {
	t.Parallel()
	w := apptest.NewWorld(t)
	testkit.Contains(t, groundplan(w, nil, "demo", "--once").Exits(0), "a bundled sample", "│ # Shop", "secret-path")
	testkit.Contains(t, groundplan(w, nil, "demo", "--repo", "nowhere").Exits(1), "is not a folder")

	demo := groundplan(w, []string{"GROUNDPLAN_SNAPSHOTS=on"}, "demo", "--repo", testkit.CommitFolder(t, testkit.GoSource(t, "errors")))
	printed := demo.Await(`GROUNDPLAN_URL=(\S+) GROUNDPLAN_KEY=(\S+)`)
	client := w.ClientAt(printed[1], printed[2])
	plan := apptest.Plan{Plan: api.Plan{ID: apptest.Get[api.PlanList](client, "/api/plans").Plans[0].ID}, Client: client}
	testkit.Contains(t, plan.WantRead("file", "wrap.go").Content, "func Unwrap(")
	testkit.Equal(t, "found in", plan.Want("matches", "search_code", apptest.Args{"query": "func Unwrap("}).Matches[0].Path, "wrap.go")
	shared := apptest.Plan{Plan: api.Plan{ID: apptest.Get[api.PlanList](client, "/api/plans?view=shared").Plans[0].ID}, Client: client}
	var wrong []string
	for _, c := range shared.Now().Citations {
		if c.Problem != "" {
			wrong = append(wrong, c.Symbol+" "+string(c.State))
		}
	}
	testkit.Equal(t, "the sample's mistakes", wrong, []string{"Add mismatch"})
	testkit.Contains(t, string(shared.Visit(shared.Path("/comments")).Body), "should a refund name")
	testkit.Equal(t, "the first step is merged", apptest.Get[api.PlanStepList](client, shared.Path("/steps")).Steps[0].Merged, true)
	browser := w.ClientAt(printed[1], "").WithCookies()
	first := browser.Visit(browser.Visit(demo.Await(`\S+/auth/link\S+`)[0]).Location()).Want(http.StatusOK)
	testkit.Contains(t, string(first.Body), "Breaks 1 file that it does not name", "main.go:11")
	testkit.Contains(t, string(browser.Visit(demo.Await(`(\S+) +# passes`)[1]).Body), "<h3>Passes</h3>")
	testkit.Contains(t, string(browser.Visit(demo.Await(`(\S+) +# leaves`)[1]).Body), "Does not pass", "It lacks the renaming of <code>Handler")
	demo.Signal(syscall.SIGINT)
	demo.Exits(0)
	testkit.Equal(t, "requests to the configured GitHub", w.GitHub.Count(githubfake.REST|githubfake.MCP), 0)
}

func TestServeOnThePrivateDatabaseSurvivesSIGKILL(t *testing.T) {
	t.Parallel()
	w := apptest.NewWorld(t)
	token := addShop(w)
	env := append(privateDatabase(t), "GITHUB_TOKEN="+token)
	first, url := serve(w, env...)
	client := w.ClientAt(url, createAccount(w, env...))
	testkit.Equal(t, "without a connection", client.TryPlan("ada/shop").Failure(http.StatusConflict).Reason, "not-connected")
	client.Connect(token)
	plan := client.StartPlan("ada/shop")
	first.Kill()

	second, url := serve(w, env...)
	plan.By(w.ClientAt(url, client.Key)).WantRead("file", "README.md")
	testkit.Contains(t, groundplan(w, env, "migrate").Exits(0), "0 migrations")
	second.Signal(syscall.SIGTERM)
	testkit.Lacks(t, first.Output()+second.Exits(0), token, client.Key)
}

func TestLocal(t *testing.T) {
	t.Parallel()
	w := apptest.NewWorld(t)
	env := append(privateDatabase(t), "GITHUB_TOKEN="+addShop(w))
	local := groundplan(w, env, "local")
	printed := local.Await(`GROUNDPLAN_URL=(\S+) GROUNDPLAN_KEY=(\S+)`)
	browser := w.ClientAt(printed[1], "").WithCookies()
	browser.Visit(local.Await(`\S+ticket=\S+`)[0]).Location()
	testkit.Equal(t, "connected as", browser.Me().Connection.Login, "ada")
	w.ClientAt(printed[1], printed[2]).StartPlan("ada/shop").WantRead("file", "main.go")
	testkit.Contains(t, groundplan(w, append(env, "GROUNDPLAN_LISTEN=0.0.0.0:0"), "local").Exits(1), "loopback only")
}

func TestDoctor(t *testing.T) {
	t.Parallel()
	w := apptest.NewWorld(t)
	withoutCompiler := regexp.MustCompile(`warn +parsers +this binary was built without a C compiler`)
	testkit.Lacks(t, withoutCompiler.ReplaceAllString(groundplan(w, nil, "doctor").Exits(0), ""), "FAIL", "warn")
	testkit.Contains(t, groundplan(w, []string{"DATABASE_URL=" + w.DB.AdminURL}, "doctor").Exits(0), "bypasses row-level security")
	w.GitHub.Inject(githubfake.Fault{Status: http.StatusBadGateway})
	testkit.Contains(t, groundplan(w, []string{"GROUNDPLAN_SECRET_KEYS="}, "doctor").Exits(1),
		"FAIL  secret keys", "FAIL  GitHub REST", "warn  GitHub MCP", "ok    database")
}

func TestRotateSecretsWhileServing(t *testing.T) {
	t.Parallel()
	w := apptest.NewWorld(t)
	const setting = "GROUNDPLAN_SECRET_KEYS="
	old, next := secret.NewKey(), secret.NewKey()
	plan, _ := w.Start(setting + old).NewUser("ada").NewPlan(githubfake.Txtar(sample))
	plan = plan.On(w.Start(setting + next + "," + old))
	testkit.Contains(t, groundplan(w, []string{setting + next}, "rotate-secrets").Exits(1), "no key decrypts")

	rotation := groundplan(w, []string{setting + next + "," + old}, "rotate-secrets")
	for rotation.Output() == "" {
		plan.WantRead("file", "README.md")
	}
	testkit.Contains(t, rotation.Exits(0), "Encrypted anew: 1.")
	plan.On(w.Start(setting+next)).WantRead("file", "README.md")
}

func TestAccountLink(t *testing.T) {
	t.Parallel()
	w := apptest.NewWorld(t)
	service := w.Start()
	env, user := []string{"GROUNDPLAN_PUBLIC_URL=" + service.URL}, service.NewUser("ada")
	link := strings.TrimSpace(groundplan(w, env, "account", "link", user.Account.String()).Exits(0))
	_, ticket, _ := strings.Cut(link, service.URL+signin.LinkPath+"?ticket=")
	_, err := service.SignIn.FollowLink(t.Context(), ticket)
	w.Must(err)
	const nobody = "00000000-0000-4000-8000-000000000001"
	testkit.Contains(t, groundplan(w, env, "account", "link", nobody).Exits(1), "account "+nobody)
}
