package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/testing/apptest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// team is a service, and a repository acme/shop on GitHub to which clones can push.
type team struct {
	*apptest.Replica
	t      *testing.T
	repo   *githubfake.Repo
	origin shell
}

func newTeam(t *testing.T) team {
	t.Parallel()
	m := team{Replica: apptest.Start(t), t: t, origin: newShell(t)}
	m.origin.commit()
	m.origin.git("branch", "--move", "main")
	m.origin.git("config", "receive.denyCurrentBranch", "updateInstead")
	m.repo = m.GitHub.MustAddRepo(githubfake.RepoOptions{Name: "acme/shop", Private: true, Source: githubfake.Path(m.origin.dir)})
	return m
}

// member is someone who can push, in their own clone.
type member struct {
	shell
	*apptest.User
	home string
}

// join clones the repository and signs the command in, on a machine with no browser.
func (m team) join(login string) member {
	home := m.t.TempDir()
	joined := member{shell{t: m.t, dir: m.t.TempDir(), env: []string{"HOME=" + home}}, m.NewUser(login), home}
	m.repo.Grant(joined.GitHub)
	joined.git("clone", "--quiet", m.origin.dir, ".")
	joined.git("remote", "set-url", "origin", "https://github.com/acme/shop.git")
	joined.git("remote", "set-url", "--push", "origin", m.origin.dir)
	joined.git("config", "protocol.https.allow", "never") // the address only names the repository; use team.fetch
	self, err := os.Executable()
	m.Must(err)
	waiting := apptest.StartProcess(m.t, joined.dir, append(joined.env, asCommand+"=1"), self, "login", m.URL, "--no-keyring")
	m.SignedIn(joined.User).EnterCode(waiting.Await(`[A-Z]{4}-[A-Z]{4}`)[0])
	testkit.Contains(m.t, waiting.Exits(0), "Signed in to "+m.URL+" as "+login)
	return joined
}

func (m team) fetch(into member) {
	into.git("fetch", "--quiet", m.origin.dir, "+refs/heads/*:refs/remotes/origin/*")
}

func (s shell) replace(name, old, text string) {
	s.t.Helper()
	testkit.Contains(s.t, s.read(name), old)
	s.write(name, strings.Replace(s.read(name), old, text, 1))
}

// pushed runs a push, and returns its plan and what it told.
func (m member) pushed(args ...string) (apptest.Plan, string) {
	m.t.Helper()
	address, told := m.run(0, append([]string{"push"}, args...)...)
	return apptest.Plan{Plan: api.Plan{ID: uuid.MustParse(path.Base(strings.TrimSpace(address)))}, Client: m.Client}, told
}

const stackedPlan = `---
status: draft
---
# Fees

` + "`Fee` (`order/fee.go:3`) is flat, and `Tax` (`order/tax.go:3`) is not." + `

Rounding is up.

Refunds are later.

- [ ] Modify ` + "`order/fee.go`" + ` to round
- [ ] Create ` + "`order/round.go`" + `
`

func TestTwoPeopleAndAnAgentEditOnePlanOnAStackedBranch(t *testing.T) {
	m := newTeam(t)
	ada, grace := m.join("ada"), m.join("grace")
	ada.git("switch", "--quiet", "--create", "lower")
	ada.write("order/fee.go", "package order\n\nfunc Fee() int { return 1 }\n")
	ada.commit()
	ada.git("push", "--quiet", "origin", "lower")
	ada.git("switch", "--quiet", "--create", "upper")
	ada.write("order/tax.go", "package order\n\nfunc Tax() int { return 2 }\n")
	ada.commit()

	ada.write("plan.md", stackedPlan)
	_, told := ada.pushed("plan.md")
	testkit.Contains(t, told, "Saved revision 1 on acme/shop · lower @", "plan.md:7: error:", "`order/tax.go` is changed in a commit that is not pushed",
		"GitHub lacks 1 commit", "git push -u origin upper", "groundplan push plan.md --successor")
	ada.git("push", "--quiet", "origin", "upper")
	testkit.Contains(t, ada.says(1, "push", "plan.md", "--base", "upper"), "add --successor")
	plan, told := ada.pushed("plan.md", "--successor", "--share", "--review", "grace")
	testkit.Contains(t, told, "acme/shop · upper @", "0 errors", "as commenters", "the review of @grace")
	testkit.Contains(t, grace.says(0, "list"), "Awaiting your review:\n  Fees\n    acme/shop · upper · in review · by @ada", "Your plans: none.")
	testkit.Equal(t, "plans that she lists", strings.Count(ada.says(0, "list"), "Fees"), 1)

	m.fetch(grace)
	grace.git("switch", "--quiet", "upper")
	grace.run(0, "pull", plan.ID.String(), "--into", "docs/fees.md")
	testkit.Equal(t, "her copy", grace.read("docs/fees.md"), ada.read("plan.md"))
	grace.write("docs/fees.md", strings.ReplaceAll(grace.read("docs/fees.md"), "\n", "\r\n"))
	grace.replace("docs/fees.md", "is up", "is down")
	testkit.Contains(t, grace.says(1, "push", "docs/fees.md"), "Your role on this plan is commenter")
	plan.By(grace.Client).Want("step", "update_step", apptest.Args{"step": "s2", "status": "doing"})
	plan.Do(http.MethodPut, plan.Path("/sharing"), apptest.Args{"audience": "writers", "role": "editor"}).Want(http.StatusOK)

	agent := m.Client("").Register(nil)
	edited := agent.CallMCP(agent.Exchange(agent.Approve(m.SignedIn(ada.User))).AccessToken, "edit_plan", apptest.Args{
		"planId": plan.ID, "edits": []apptest.Args{{"old": "# Fees", "new": "# Fees and taxes"}}, "assumptions": []apptest.Args{{"text": "Cents only"}},
		"baseRevision": plan.Now().Revision,
	})
	testkit.Contains(t, string(edited.Body), "Saved as revision")
	page, now := m.SignedIn(grace.User), plan.Now()
	page.Post("/plans/"+plan.ID.String()+"/edit", url.Values{
		"base": {fmt.Sprint(now.Revision)}, "body": {strings.Replace(now.Document.Body, "are later", "are next", 1)}, "assumption": {"Cents only"},
	}).Location()
	page.Do(http.MethodPost, plan.Path("/comments"), apptest.Args{"body": "Why flat?", "quote": "is flat"}).Want(http.StatusCreated)
	testkit.Contains(t, grace.says(0, "push", "docs/fees.md"), "Saved revision", "updated docs/fees.md", "1 comment waiting", "docs/fees.md:7: @grace: Why flat?")
	testkit.Contains(t, grace.read("docs/fees.md"), "status: draft\r\n---\r\n# Fees and taxes\r\n", "is down.\r\n", "are next.\r\n", "- Cents only\r\n")

	ada.replace("plan.md", "is up", "is to even")
	testkit.Contains(t, ada.says(1, "push", "plan.md"), "plan.md:9: conflict", "Nothing was saved")
	testkit.Contains(t, ada.says(1, "pull", "plan.md"), "plan.md:9: a conflict is still marked")
	marked := regexp.MustCompile(`<{7} this file\nRounding is to even.\n={7}\nRounding is down.\n>{7} revision \d+\n`)
	ada.write("plan.md", marked.ReplaceAllString(ada.read("plan.md"), "Rounding is down, then to even.\n"))
	ada.pushed("plan.md")
	testkit.Contains(t, grace.says(0, "pull", "docs/fees.md"), "Pulled revision")
	testkit.Equal(t, "both copies", strings.ReplaceAll(grace.read("docs/fees.md"), "\r", ""), ada.read("plan.md"))

	ada.replace("order/fee.go", "return 1", "return 2")
	testkit.Contains(t, ada.says(1, "verify", "plan.md"), "without the earlier work on upper", "order/round.go", "is not approved")
	plan.Want("step", "update_step", apptest.Args{"step": "s2", "status": "skipped", "note": "Not needed"})
	testkit.Contains(t, ada.says(1, "verify", "plan.md", "--strict"), "is not approved")
	page.Do(http.MethodPost, plan.Path("/reviews"), apptest.Args{"verdict": "approve", "revision": plan.Now().Revision}).Want(http.StatusCreated)
	testkit.Contains(t, ada.says(0, "verify", "plan.md", "--strict"), "The change follows the plan")
	ada.replace("plan.md", "- Cents only", "- Whole cents only")
	testkit.Contains(t, ada.says(1, "verify", "plan.md", "--strict"), "no approval covers it")
	testkit.Contains(t, ada.says(0, "push", "plan.md"), "That ended the approval of revision")

	m.origin.git("merge", "--quiet", "upper")
	testkit.Contains(t, ada.says(0, "pull", "plan.md"), "`upper` was merged, and its work is now on `main`")
	plan.Do(http.MethodPost, plan.Path("/successor"), nil).Want(http.StatusCreated)
	testkit.Contains(t, ada.says(0, "pull", "plan.md"), "now follows the plan's successor", "acme/shop · main @")
	testkit.Lacks(t, ada.read("plan.md"), "branch:")
}

func TestAFileGoesOnToItsSuccessor(t *testing.T) {
	m := newTeam(t)
	ada := m.join("ada")
	ada.git("switch", "--quiet", "--create", "work")
	ada.write("order/fee.go", "package order\n\nfunc Fee() int { return 1 }\n")
	ada.commit()
	ada.git("push", "--quiet", "origin", "work")
	ada.write("plan.md", "# Fees\n\n`Fee` (`order/fee.go:3`) is flat.\n\nOne.\n\nTwo.\n\n- [ ] Modify `order/fee.go`\n")
	first, _ := ada.pushed("plan.md")
	testkit.Contains(t, ada.says(0, "verify", "plan.md"), "pinned after all of this work")
	ada.write("other.md", ada.read("plan.md"))
	ada.replace("order/fee.go", "\nfunc", "\n// Fee is flat.\nfunc")
	ada.git("commit", "--quiet", "--all", "--message", "Move it down")
	ada.git("push", "--quiet", "origin", "work")
	m.origin.git("merge", "--quiet", "work")

	ada.replace("plan.md", "One.", "Mine.")
	_, told := ada.pushed("plan.md", "--successor")
	testkit.Contains(t, told, "acme/shop · main @", "0 errors")
	testkit.Contains(t, ada.read("plan.md"), "order/fee.go:4", "Mine.")
	testkit.Equal(t, "revisions of the plan that is left", first.Now().Revision, 1)

	late := first.Want("saved", "edit_plan", apptest.Args{"edits": []apptest.Args{{"old": "Two.", "new": "Late."}}})
	testkit.Contains(t, late.Message, "has a successor")
	second, told := ada.pushed("other.md")
	testkit.Contains(t, told, "now follows the plan's successor")
	testkit.Contains(t, second.Now().Document.Body, "order/fee.go:4", "Mine.", "Late.")

	front, _, _ := strings.Cut(ada.read("other.md"), "# Fees")
	ada.write("other.md", front+"# Something else\n")
	testkit.Contains(t, ada.says(0, "push", "other.md"), `That replaced all the text of "Fees"`)
}

func TestASuccessorGoesWhereAnEndedBaseWentAndNotToThePlansOwnWork(t *testing.T) {
	m := newTeam(t)
	ada := m.join("ada")
	ada.git("switch", "--quiet", "--create", "base")
	ada.write("order/fee.go", "package order\n\nfunc Fee() int { return 1 }\n")
	ada.commit()
	ada.git("push", "--quiet", "origin", "base")
	ada.write("plan.md", "# Fees\n\n- [ ] Modify `order/fee.go`\n")
	ada.pushed("plan.md")
	ada.git("switch", "--quiet", "--create", "work")
	ada.replace("order/fee.go", "1", "2")
	ada.git("commit", "--quiet", "--all", "--message", "Raise the fee")
	ada.git("push", "--quiet", "origin", "work")
	m.origin.git("merge", "--quiet", "base")
	m.origin.git("branch", "--quiet", "--delete", "base")

	_, told := ada.pushed("plan.md", "--successor")
	testkit.Contains(t, told, "acme/shop · main @", "No approval carries over")
}

func TestABackportVerifiesWithNothingUnplanned(t *testing.T) {
	m := newTeam(t)
	m.origin.git("switch", "--quiet", "--create", "release/2")
	m.origin.write("VERSION", "2.0\n")
	m.origin.commit()
	m.origin.git("switch", "--quiet", "main")
	m.origin.write("order/order.go", "// A newer line.\n"+m.origin.read("order/order.go"))
	m.origin.commit()
	ada := m.join("ada")
	ada.git("switch", "--quiet", "--no-track", "--create", "backport", "origin/release/2")
	ada.write("plan.md", rightPlan+"\n- [ ] Modify `order/order.go`\n")
	plan, told := ada.pushed("plan.md")
	testkit.Contains(t, told, "acme/shop · release/2 @", "0 errors")

	ada.write("order/order.go", ada.read("order/order.go")+"\nvar rounds = true\n")
	ada.commit()
	ada.git("push", "--quiet", "origin", "backport")
	for _, args := range [][]string{{"plan.md"}, {plan.ID.String(), "--ref", "backport"}} {
		var verdict api.Coverage
		printed, _ := ada.run(0, append([]string{"verify", "--format", "json"}, args...)...)
		m.Must(json.Unmarshal([]byte(printed), &verdict))
		testkit.Equal(t, fmt.Sprint(args), fmt.Sprint(verdict.Touched, verdict.Unplanned), "[order/order.go] []")
	}
	ada.run(0, "logout")
	testkit.Contains(t, ada.says(0, "verify", "plan.md"), "you are not signed in", "where they left origin/release/2", "Unplanned: 0.")
}

func TestABranchOffAReleaseDoesNotAnswerForWhatARebaseBrings(t *testing.T) {
	m := newTeam(t)
	m.origin.git("switch", "--quiet", "--create", "release/2")
	m.origin.write("VERSION", "2.0\n")
	m.origin.commit()
	m.origin.git("switch", "--quiet", "main")
	ada := m.join("ada")
	ada.git("switch", "--quiet", "--no-track", "--create", "backport", "origin/release/2")
	ada.git("push", "--quiet", "origin", "backport")
	ada.write("plan.md", rightPlan+"\n- [ ] Modify `order/order.go`\n")
	_, told := ada.pushed("plan.md")
	testkit.Contains(t, told, "acme/shop · backport @")
	ada.write("order/order.go", ada.read("order/order.go")+"\nvar rounds = true\n")
	ada.commit()

	m.origin.git("switch", "--quiet", "release/2")
	m.origin.write("order/theirs.go", "package order\n")
	m.origin.commit()
	m.origin.git("switch", "--quiet", "main")
	m.fetch(ada)
	ada.git("rebase", "--quiet", "origin/release/2")
	testkit.Contains(t, ada.says(0, "verify", "plan.md"), "where they left origin/release/2", "Unplanned: 0.")

	// A release that has merged the branch is not where the branch came from.
	ada.write("order/stray.go", "package order\n")
	ada.commit()
	ada.git("push", "--quiet", "--force", "origin", "backport")
	m.origin.git("switch", "--quiet", "release/2")
	m.origin.git("merge", "--quiet", "--no-ff", "--message", "Merge", "backport")
	m.origin.git("switch", "--quiet", "main")
	m.fetch(ada)
	printed, _ := ada.run(0, "verify", "plan.md")
	testkit.Contains(t, printed, "order/stray.go", "Unplanned: 1.")
}

func TestAFolderIsOnePlanOnTheService(t *testing.T) {
	m := newTeam(t)
	ada := m.join("ada")
	files := map[string]string{
		"plan.md":                    "# Fees\n\nSee [the research](./research.md), and `checklists/requirements.md`.\n",
		"research.md":                "## Options\n\nDelete `order/handler.go`.",
		"checklists/requirements.md": "---\nkind: checklist\n---\n- [x] The requirements are clear\n\n\n",
		"tasks.md":                   "- [ ] T001 Modify `order/order.go`\n- [ ] T002 Modify `order/gone.go:3`\n",
	}
	for name, text := range files {
		ada.write("specs/001-fees/"+name, text)
	}
	ada.write("specs/001-fees/contracts/api.yaml", "openapi: 3.0.3\n")
	plan, told := ada.pushed("specs/001-fees")
	testkit.Contains(t, told, "specs/001-fees/tasks.md:2: error:", "1 error", "1 file stayed here")
	var checked struct{ Files []api.Preview }
	printed, _ := ada.run(1, "check", "specs/001-fees", "--format", "json")
	m.Must(json.Unmarshal([]byte(printed), &checked))
	firm := func(changes ...api.PlannedChange) (paths string) {
		for _, change := range changes {
			if change.Firm {
				paths += change.Path + " "
			}
		}
		return paths
	}
	here := ""
	for _, file := range checked.Files {
		here += firm(file.Changes...)
	}
	now := plan.Now()
	testkit.Equal(t, "on the service", fmt.Sprint(now.Name, " ", now.Progress.Total, " ", firm(now.Changes...)), "Fees 2 "+here)
	testkit.Contains(t, string(m.SignedIn(ada.User).Visit("/plans/"+plan.ID.String()).Body), `<p class="file-name" data-added>research.md</p>`)

	ada.run(0, "pull", plan.ID.String(), "--into", "elsewhere")
	for name := range files {
		testkit.Equal(t, name, ada.read("elsewhere/"+name), ada.read("specs/001-fees/"+name))
	}
	testkit.Contains(t, ada.says(0, "push", "elsewhere"), "Nothing to save")
	for _, part := range []string{"plan.md", "tasks.md", "checklists"} {
		testkit.Contains(t, ada.says(1, "push", "elsewhere/"+part), "give the folder")
	}
	testkit.Contains(t, ada.says(1, "pull", plan.ID.String(), "--into", "one.md"), "give the folder")

	ada.must(os.Remove(ada.path("elsewhere/research.md")))
	ada.pushed("elsewhere")
	testkit.Contains(t, ada.says(0, "pull", "specs/001-fees"), "deleted specs/001-fees/research.md")
}

func TestALoginIsKeptRenewedAndEnded(t *testing.T) {
	m := newTeam(t)
	ada := m.join("ada")
	stored, _ := filepath.Glob(filepath.Join(ada.home, "*", "groundplan", "logins.json"))
	if stored == nil { // macOS has a folder more
		stored, _ = filepath.Glob(filepath.Join(ada.home, "*", "*", "groundplan", "logins.json"))
	}
	info, err := os.Stat(stored[0])
	m.Must(err)
	testkit.Equal(t, "mode", info.Mode().Perm(), 0o600)
	config := ada.in(filepath.Dir(stored[0]))
	expire := func() {
		config.write("logins.json", regexp.MustCompile(`"expiry":"\d+`).ReplaceAllString(config.read("logins.json"), `"expiry":"2001`))
		m.Exec("UPDATE oauth_tokens SET expires_at = now() WHERE kind = 'access'")
	}
	expire()
	ada.run(0, "list")

	plan, other := ada.StartPlan("acme/shop"), ada.shell
	other.env = append(other.env, "GROUNDPLAN_KEY="+m.NewAccount("ci").Key)
	testkit.Contains(t, other.says(2, "verify", plan.ID.String(), "--ref", "main"),
		"There is no such plan.", `GROUNDPLAN_KEY belongs to the account "ci"`, "no working connection", "shared with that user")

	kept := config.read("logins.json")
	testkit.Contains(t, ada.says(0, "logout"), "Signed out")
	testkit.Contains(t, ada.says(1, "list"), "groundplan login")
	config.write("logins.json", kept)
	testkit.Contains(t, ada.says(1, "list"), "revoked", "groundplan login")
	expire()
	testkit.Contains(t, ada.says(1, "list"), "expired or was revoked")
	testkit.Contains(t, ada.says(1, "login", "http://plans.invalid"), "has no HTTPS")
}

func TestTheOperatorHandsOverThePlansOfSomeoneWhoLeft(t *testing.T) {
	t.Parallel()
	service := apptest.Start(t)
	ada, grace := service.NewUser("ada"), service.NewUser("grace")
	plan, repo := ada.NewPlan(githubfake.Txtar(sample))
	ada.AddRepo("acme/secret", githubfake.Txtar(sample))
	secret := ada.StartPlan("acme/secret")
	repo.Grant(grace.GitHub)
	repo.Withdraw(ada.GitHub)
	groundplan(service.World, nil, "account", "disable", "ada").Exits(0)

	testkit.Contains(t, groundplan(service.World, nil, "account", "hand-over", "ada", "@grace").Exits(1),
		"Handed 1 plan of ada to grace.", secret.ID.String(), "can read acme/secret")
	testkit.Equal(t, "her role", plan.By(grace.Client).Now().Role, "owner")
	listed := strings.Join(strings.Fields(groundplan(service.World, nil, "account", "list").Exits(0)), " ")
	testkit.Contains(t, listed, ada.Account.String()+" ada disabled 1 ", grace.Account.String()+" grace active 1 ")
}
