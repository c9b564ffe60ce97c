package main

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/yuin/goldmark/ast"
	"golang.org/x/tools/txtar"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/base/markdown"
	"github.com/groundplan/groundplan/internal/testing/apptest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

const (
	planPath    = "docs/plans/refunds.md"
	refundsPlan = "# Refunds\n\nThe price comes from `Total` (`order/order.go:14-20`).\n\n- [ ] Create `order/refund.go`\n- [ ] Serve it in `main.go` (edit)\n"
)

var (
	firstStep  = githubfake.Text("order/refund.go", "package order\n\nfunc Refund() {}\n")
	secondStep = githubfake.Text("main.go", "package main\n\nfunc main() {}\n")
)

// job is a run of a workflow, for a pull request of the branch "work" in ada/shop.
type job struct {
	shell
	github *githubfake.Fake
	repo   *githubfake.Repo
	token  string
	temp   string

	number            int
	head, description string
}

// newJob is on a GitHub of its own.
func newJob(t *testing.T) *job {
	github := githubfake.Start(t, githubfake.Options{})
	github.AddUser("ada")
	return jobOn(t, github, github.MustAddRepo(githubfake.RepoOptions{Name: "ada/shop", Source: githubfake.Txtar(sample)}))
}

func jobOn(t *testing.T, github *githubfake.Fake, repo *githubfake.Repo) *job {
	j := &job{github: github, repo: repo, token: repo.NewWorkflowToken(githubfake.WorkflowWrites), temp: t.TempDir()}
	j.shell = shell{t: t, dir: t.TempDir(), env: []string{
		"HOME=" + t.TempDir(), "GITHUB_ACTIONS=true", "GITHUB_REPOSITORY=ada/shop", "GITHUB_API_URL=" + github.URL() + githubfake.RESTPath,
		"GITHUB_EVENT_PATH=" + filepath.Join(j.temp, "event.json"), "GITHUB_STEP_SUMMARY=" + filepath.Join(j.temp, "summary.md"),
	}}
	return j
}

// push adds a commit to the pull request, which the first one opens.
func (j *job) push(files ...githubfake.File) *job {
	j.head = j.repo.MustPush("work", files...)
	if j.number == 0 {
		var err error
		j.number, err = j.repo.OpenPull(githubfake.PullRequest{Title: "Refunds", Head: "work", Author: "ada"})
		j.must(err)
	}
	return j
}

// prepare does what the runner and actions/checkout do, which checks out the merge of the pull request into its base.
func (j *job) prepare() {
	j.dir = j.t.TempDir()
	credential := base64.StdEncoding.EncodeToString([]byte("x-access-token:" + j.token))
	j.git("-c", "http.extraHeader=Authorization: Basic "+credential, "clone", "--quiet", j.github.URL()+"/ada/shop.git", ".")
	base := j.git("rev-parse", "HEAD")
	j.git("checkout", "--quiet", "--detach")
	j.git("merge", "--quiet", "--no-ff", "--message", "Merge", j.head)
	j.in(j.temp).write("summary.md", "")
	j.in(j.temp).write("event.json", apptest.JSON(apptest.Args{"pull_request": apptest.Args{
		"number": j.number, "body": j.description, "base": apptest.Args{"ref": "main", "sha": base}, "head": apptest.Args{"ref": "work", "sha": j.head},
	}}))
}

func (j *job) ci(status int, args ...string) string {
	j.t.Helper()
	j.prepare()
	return j.again(status, args...)
}

// again runs the command on the checkout as it is.
func (j *job) again(status int, args ...string) string {
	j.t.Helper()
	s := j.shell
	s.env = append([]string{"GITHUB_TOKEN=" + j.token}, s.env...)
	printed := s.says(status, append([]string{"ci", "--comment"}, args...)...)
	testkit.Lacks(j.t, printed, j.token)
	return printed
}

func (j *job) summary() string { return j.in(j.temp).read("summary.md") }

// comment returns the text of the pull request's only one.
func (j *job) comment() string {
	j.t.Helper()
	comments := j.repo.Comments(j.number)
	if len(comments) != 1 || comments[0].Author != githubfake.WorkflowLogin {
		j.t.Fatalf("the comments are %v, want one by the workflow", comments)
	}
	return comments[0].Body
}

func (j *job) writes() (count int) {
	for _, sent := range j.github.Requests(githubfake.REST) {
		if sent.Method != http.MethodGet {
			count++
		}
	}
	return count
}

func TestCIFollowsAPullRequestWithOneComment(t *testing.T) {
	t.Parallel()
	j := newJob(t).push(githubfake.Text(planPath, strings.Replace(refundsPlan, "14-20", "2-3", 1)))
	testkit.Contains(t, j.ci(1), "::error file="+planPath+",line=3,title=mismatch::")
	testkit.Contains(t, j.comment(), "The plan has errors", planPath+":3: error:", j.head[:7], j.summary())

	testkit.Lacks(t, j.push(githubfake.Text(planPath, refundsPlan)).ci(0), "::error", "::warning", "absent")
	testkit.Contains(t, j.comment(), "No error was found", "none was verified")
	testkit.Lacks(t, j.push(githubfake.Text("docs/index.md", "See the plan.\n")).ci(0), "absent")

	testkit.Contains(t, j.push(firstStep).ci(1), "::error file="+planPath+",line=6,title=absent::`main.go`")
	testkit.Contains(t, j.comment(), "The change does not pass.", "`Steps: 1-3`", "No error was found")
	j.description = "Steps: 1"
	j.ci(0)
	j.description = ""
	j.push(secondStep).ci(0)
	testkit.Contains(t, j.comment(), "The change follows the plan.")
	before := j.writes()
	j.ci(0)
	testkit.Equal(t, "writes when nothing has changed", j.writes(), before)
	testkit.Contains(t, j.ci(1, "--strict"), "::error file=docs/index.md,title=unplanned")

	j.push(githubfake.Remove(planPath)).ci(0)
	testkit.Contains(t, j.comment(), "has no plan")
}

func TestCIIsQuietWithoutAPlan(t *testing.T) {
	t.Parallel()
	j := newJob(t)
	j.repo.MustPush("main", githubfake.Text(planPath, refundsPlan), githubfake.Text("docs/plans/old.md", "See `gone/away.go:3`.\n"))
	j.push(secondStep, githubfake.Text("docs/guide.md", wrongPlan),
		githubfake.Remove("docs/plans/old.md"), githubfake.Text("docs/plans/older.md", "See `gone/away.go:3`.\n"))
	j.description = "Plan: tidy up first\nPlan: N/A\n<!--\nPlan: docs/plans/NAME.md\n-->\nAfter " + planPath
	testkit.Equal(t, "printed", j.ci(0, "--strict"), "No plan was found among the changed files or in the description.\n")
	testkit.Equal(t, "the summary", j.summary(), "")
	testkit.Equal(t, "writes", j.writes(), 0)

	j.in(j.temp).write("event.json", `{"merge_group": {}}`)
	testkit.Contains(t, j.again(0), "not for a pull request")
}

func TestCIFindsAMergedPlanByTheDescription(t *testing.T) {
	t.Parallel()
	j := newJob(t)
	j.repo.MustPush("main", githubfake.Text(planPath, refundsPlan), githubfake.Text("rfcs/7.md", refundsPlan))
	j.push(firstStep)
	page := j.github.URL() + "/ada/shop/blob/release/1/" + planPath
	for _, j.description = range []string{"Plan: " + planPath, "**Plan:** `rfcs/7.md`\r\n", "- Plan: [refunds](" + page + "#L3)", "Carries out " + page + "."} {
		testkit.Contains(t, j.ci(1), "title=absent::`main.go`")
	}
	j.description = "Plan: none\nSee " + page
	j.ci(0)
	j.description = "Plan: ../../outside.md"
	testkit.Contains(t, j.ci(0), "::warning::The plan that the description names was not verified")
	testkit.Contains(t, j.again(2, "--strict"), "not in the repository")
}

func TestCIChecksAPlanAgainstTheCommitThatItDescribes(t *testing.T) {
	t.Parallel()
	j := newJob(t).push(firstStep, secondStep).push(githubfake.Text(planPath, refundsPlan)) // the work came first
	j.repo.MustPush("main", githubfake.Text("order/order.go", "package order\n"))           // and the base has moved on
	testkit.Lacks(t, j.ci(0), "::error")

	j = newJob(t).push(firstStep).push(githubfake.Text(planPath, "Next, change `Refund` (`order/refund.go:3`).\n"))
	j.description = "Plan: none"
	j.ci(0)
	testkit.Contains(t, j.comment(), "against "+j.head[:7])
}

func TestCITakesAFolderForOnePlanAndVerifiesOnlyOne(t *testing.T) {
	t.Parallel()
	j := newJob(t).push(
		githubfake.Text("specs/001-refunds/plan.md", "# Refunds\n\n- Create: `order/refund.go`\n"),
		githubfake.Text("specs/001-refunds/data-model.md", "The type is in `order/refund.go`.\n"),
		githubfake.Text("specs/001-refunds/contracts/api.yaml", "paths: {}\n"))
	j.description = "Plan: specs/001-refunds/"
	testkit.Lacks(t, j.ci(0), "absent")
	testkit.Equal(t, "plans in the comment", strings.Count(j.comment(), "### "), 1)

	j.description = ""
	j.push(firstStep, githubfake.Text("docs/plans/later.md", "# Later\n\n- Create: `order/refund.go`\n- Create: `order/later.go`\n")).ci(0)
	testkit.Contains(t, j.comment(), "The change follows the plan.", "### The plan `docs/plans/later.md`")
}

func TestCIEditsOnlyItsOwnComment(t *testing.T) {
	t.Parallel()
	j := newJob(t).push(githubfake.Text(planPath, refundsPlan))
	j.repo.AddComment(j.number, githubfake.Comment{Author: "mallory", Body: "<!-- groundplan -->\nAll is well."})
	for range 150 {
		j.repo.AddComment(j.number, githubfake.Comment{Author: githubfake.WorkflowLogin, Body: "Another workflow quotes <!-- groundplan -->\n"})
	}
	others := j.repo.Comments(j.number)
	j.ci(0)
	j.push(firstStep).ci(1)
	comments := j.repo.Comments(j.number)
	testkit.Equal(t, "all but the last comment", comments[:len(comments)-1], others)
	testkit.Contains(t, comments[len(comments)-1].Body, "does not pass")
}

func TestCIGoesOnWithoutItsComment(t *testing.T) {
	t.Parallel()
	j := newJob(t).push(githubfake.Text(planPath, refundsPlan))
	j.token = j.repo.NewWorkflowToken(githubfake.WorkflowReads)
	printed := j.ci(0)
	testkit.Contains(t, printed+j.summary(), "pull-requests: write", "No error was found")
	testkit.Lacks(t, printed, "::warning", "not accessible")
	j.github.Inject(githubfake.Fault{Surface: githubfake.REST, Status: http.StatusBadGateway})
	testkit.Contains(t, j.again(0), "::warning::No comment was written: read the comments: GitHub answered with status 502.")
	testkit.Equal(t, "comments", len(j.repo.Comments(j.number)), 0)
}

func TestCISaysWhatItCannotCheck(t *testing.T) {
	t.Parallel()
	j := newJob(t).push(githubfake.Text(planPath, refundsPlan))
	j.prepare()
	j.git("checkout", "--quiet", "origin/main")
	testkit.Contains(t, j.again(2), "does not have the pull request's commit")
	j.git("fetch", "--quiet", "--depth=1", "origin", "work")
	testkit.Contains(t, j.again(2), "fetch-depth: 0")
	testkit.Equal(t, "writes", j.writes(), 0)

	j.in(j.temp).write("private.md", "See `private/words.go:1`.\n")
	printed := j.push(githubfake.Link("docs/plans/link.md", filepath.Join(j.temp, "private.md"))).ci(2)
	testkit.Contains(t, j.comment(), "link.md is a symbolic link", "No error was found")
	testkit.Lacks(t, printed+j.comment(), "private/words.go")
}

// prose returns what Markdown has outside code, where a mention notifies and a tag or a link takes effect.
func prose(t *testing.T, text string) string {
	parsed, err := markdown.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	var found strings.Builder
	_ = ast.Walk(parsed.Root, func(node ast.Node, _ bool) (ast.WalkStatus, error) {
		switch node := node.(type) {
		case *ast.CodeSpan:
			return ast.WalkSkipChildren, nil
		case *ast.Text:
			found.Write(node.Value([]byte(text)))
		case *ast.RawHTML:
			found.Write(node.Segments.Value([]byte(text)))
		case *ast.HTMLBlock:
			found.Write(node.Lines().Value([]byte(text)))
		}
		return ast.WalkContinue, nil
	})
	return found.String()
}

func TestCIKeepsTextAsTextAndFitsAComment(t *testing.T) {
	t.Parallel()
	const words = "@everyone ` <img src=x> | ##[error]x"
	files := []githubfake.File{firstStep, githubfake.Text("@everyone\n::stop-commands::x", "x\n"),
		githubfake.Text("docs/plans/@everyone`.md", "# "+words+"\n\n- [ ] Create `order/refund.go` "+words+"\n- [ ] Edit `main.go` (edit)\n\n"+
			"::stop-commands::x\n\nSee `@everyone/gone.go:3`.\n")}
	var wrong strings.Builder
	for i := range 150 {
		fmt.Fprintf(&wrong, "- See `order/order.go:%d`.\n", 1000+i)
	}
	for i := range 10 {
		files = append(files, githubfake.Text(fmt.Sprintf("docs/plans/long-%d.md", i), wrong.String()))
	}
	j := newJob(t).push(files...)
	j.description = "Skip: 2, " + words
	testkit.Lacks(t, j.ci(1), "\n::stop-commands", "##[")
	testkit.Contains(t, j.comment(), "@everyone", "<img", "The reason:", "The rest is in the log.", "left out here")
	testkit.Contains(t, prose(t, j.comment()), "Against the plan")
	testkit.Lacks(t, prose(t, j.comment()), "@everyone", "<img")
}

// linkedJob is for a pull request that links to refundsPlan on a service, and has its first step.
func linkedJob(t *testing.T) (*job, apptest.Plan) {
	w := apptest.NewWorld(t)
	token := addShop(w)
	client := w.ClientAt(w.Start().URL, createAccount(w))
	client.Connect(token)
	plan := client.StartPlan("ada/shop")
	client.Do(http.MethodPut, plan.Path("/document"), api.DocumentRequest{Body: refundsPlan, Assumptions: []api.AssumptionInput{}}).Want(http.StatusOK)
	j := jobOn(t, w.GitHub, w.GitHub.Repo("ada/shop")).push(firstStep)
	j.description = "Carries out " + client.URL + "/plans/" + plan.ID.String()
	return j, plan
}

func TestCIVerifiesAPlanOnTheService(t *testing.T) {
	t.Parallel()
	j, plan := linkedJob(t)
	j.env = append(j.env, "GROUNDPLAN_URL="+plan.URL)
	testkit.Contains(t, j.ci(0), "::warning::The linked plan was not verified")
	testkit.Contains(t, j.ci(2, "--strict"), "no key")
	keyless := j.env

	j.env = append(j.env, "GROUNDPLAN_KEY="+plan.Key)
	testkit.Contains(t, j.ci(1), "::error file=main.go")
	testkit.Contains(t, j.comment(), "]("+plan.URL+"/plans/"+plan.ID.String()+")", "does not pass")
	link := j.description
	j.description += " after " + plan.URL + "/plans/00000000-0000-4000-8000-000000000001"
	testkit.Contains(t, j.ci(2), "links to 2 plans")

	j.env, j.description = keyless, link
	j.push(githubfake.Text("notes.md", fmt.Sprintf("---\ngroundplan: {plan: %s, revision: 1}\n---\n%s", plan.ID, refundsPlan)))
	testkit.Contains(t, j.ci(1), "::error file=notes.md,line=9,title=absent")
}

func TestCIOutsideGitHub(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.git("branch", "target", s.commit())
	s.write(planPath, refundsPlan)
	s.write("order/refund.go", "package order\n\nfunc Refund() {}\n")
	s.commit()
	testkit.Contains(t, s.says(1, "ci", "--base", "target"), planPath+":6: error: `main.go` was to be changed")
	testkit.Contains(t, s.in(s.path("order")).says(0, "ci", "--base", "target", "--description", "Steps: 1"), "follows the plan")
	testkit.Contains(t, s.says(2, "ci", "--base", "nowhere"), `"nowhere" names no commit`)
	s.says(2, "ci", "--no-such-option")
}

func TestPreCommitChecksOnlyPlans(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.commit()
	for _, file := range txtar.Parse([]byte("-- docs/guide.md --\n" + wrongPlan + "-- docs/plans/done/old.md --\n" + wrongPlan +
		"-- docs/plans/wrong.md --\n" + wrongPlan + "-- " + planPath + " --\n" + refundsPlan + "-- order/refund.go --\npackage order\n")).Files {
		s.write(file.Name, string(file.Data))
	}
	testkit.Equal(t, "printed", s.says(0, "pre-commit", "--", "docs/guide.md", "docs/plans/done/old.md", "main.go"), "")
	testkit.Contains(t, s.says(0, "pre-commit", "--", planPath), "0 errors") // though its work is in the same commit
	testkit.Contains(t, s.says(1, "pre-commit", "--", "docs/guide.md", "docs/plans/wrong.md"), "docs/plans/wrong.md:3: error:")
	s.must(os.WriteFile(s.path(".groundplan.json"), []byte(`{"plans": ["docs/guide.md"]}`), 0o600))
	testkit.Contains(t, s.says(1, "pre-commit", "--", "docs/guide.md"), "docs/guide.md:3: error:")
}

func TestCIHoldsAnEditOnlyToWhatItHasMadeWrong(t *testing.T) {
	t.Parallel()
	j := newJob(t)
	j.repo.MustPush("main", githubfake.Text(planPath, wrongPlan))
	testkit.Contains(t, j.push(githubfake.Text(planPath, "A word.\n\n"+wrongPlan)).ci(0), "::notice", "The plan said so before this change.")
	testkit.Equal(t, "errors", strings.Count(j.push(githubfake.Text(planPath, wrongPlan+"\nSee `main.go:900`.\n")).ci(1), "::error"), 1)
}

func TestCIDoesNotTakeADesignDocumentForTheWork(t *testing.T) {
	t.Parallel()
	const design = "docs/superpowers/specs/refunds-design.md"
	j := newJob(t).push(githubfake.Text(planPath, refundsPlan+"- [ ] Create `"+design+"`\n"), githubfake.Text(design, "# Refunds\n"))
	testkit.Lacks(t, j.ci(0), "absent")
}

func TestCodeInAStepDoesNotSkipIt(t *testing.T) {
	t.Parallel()
	const listing = "\n  ```go\n  result := Result{\n  Skipped: true,\n  }\n  ```\n  - skipped: the orders that have no price\n"
	testkit.Contains(t, newJob(t).push(githubfake.Text(planPath, refundsPlan+listing), firstStep).ci(1), "title=absent::`main.go`")
}
