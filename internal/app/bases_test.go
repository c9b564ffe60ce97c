package app_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/testing/apptest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

var fees = githubfake.Text("src/fees.go", "package order\n\nfunc Fee() int {\n\treturn 1\n}\n")

// branchOff makes a branch from the tip of another, with one commit, and returns that.
func (s scene) branchOff(from, name string, files ...githubfake.File) string {
	s.Must(s.repo.SetBranch(name, s.repo.Tip(from)))
	return s.repo.MustPush(name, files...)
}

func (s scene) openPull(head, base string) int {
	number, err := s.repo.OpenPull(githubfake.PullRequest{Title: "Work", Head: head, Base: base})
	s.Must(err)
	return number
}

func (s scene) mergePull(number int, method githubfake.MergeMethod) {
	_, err := s.repo.MergePull(number, method)
	s.Must(err)
}

func (s scene) tryOn(base args, headers ...string) apptest.Response {
	return s.user.Do(http.MethodPost, "/api/plans", args{"name": "A", "repository": args{"owner": "acme", "name": "shop"}, "base": base}, headers...)
}

func (s scene) startOn(base args) apptest.Plan {
	return apptest.Plan{Plan: apptest.Decode[api.PlanAnswer](s.tryOn(base), http.StatusCreated).Plan, Client: s.user.Client}
}

func successorOf(p apptest.Plan, body args) apptest.Plan {
	p.Plan = apptest.Decode[api.PlanAnswer](p.Do(http.MethodPost, p.Path("/successor"), body), http.StatusCreated).Plan
	return p
}

func pinOf(p api.Plan) string {
	return fmt.Sprint(p.Repository.Branch, " ", p.Repository.Commit, " ", p.Base.Branch, " ", p.Base.Pull)
}

// endingOf compares a plan, and returns the branch that it was compared with and how its base has ended.
func endingOf(p apptest.Plan) string {
	_, drift := driftOf(p)
	return drift.Branch + " " + string(drift.Ended.How)
}

func TestAPlanStartsFromTheBaseThatIsNamed(t *testing.T) {
	s := newScene(t, shop)
	tip, home := s.branchOff("main", "feature/fees", fees), s.GitHub.URL()+"/acme/shop"
	pull, onBranch := s.openPull("feature/fees", "main"), "feature/fees "+tip+" feature/fees "
	for _, name := range []string{"feature/fees", " origin/feature/fees", "refs/heads/feature/fees", home + "/blob/feature/fees/src/fees.go#L3"} {
		testkit.Equal(t, name, pinOf(s.startOn(args{"branch": name}).Plan), onBranch+"0")
	}
	for _, base := range []args{{"pull": pull}, {"branch": "#1"}, {"branch": home + "/pull/1/files"}, {"branch": "feature/fees", "pull": pull}} {
		testkit.Equal(t, apptest.JSON(base), pinOf(s.startOn(base).Plan), onBranch+"1")
	}
	for _, base := range []args{{}, {"branch": "main"}, {"branch": home}, {"branch": home + "/tree/main/src"}} {
		testkit.Equal(t, apptest.JSON(base), pinOf(s.startOn(base).Plan), pinOf(s.plan.Plan))
	}
	plan := s.startOn(args{"branch": "feature/fees"})
	testkit.Equal(t, "a file of the branch", states(save(plan, "See `src/fees.go:3-5`.").Citations), []string{"src/fees.go 3 5 unread"})
	testkit.Contains(t, plan.WantRead("file", "src/fees.go").Content, "func Fee")

	agent, browser := connectMCP(t, s.user.Client, newestMCP), s.SignedIn(s.user)
	for _, arguments := range []args{
		{"repository": "acme/shop", "name": "A", "branch": "feature/fees"}, {"repository": "acme/shop", "name": "A", "pull": pull},
		{"repository": home + "/tree/feature/fees", "name": "A"}, {"repository": home + "/pull/1", "name": "A"},
		{"predecessorId": s.plan.ID, "branch": "feature/fees"},
	} {
		testkit.Contains(t, agent.answer("start_plan", arguments), tip, "(feature/fees)")
	}
	for repository, branch := range map[string]string{"acme/shop": "feature/fees", home + "/pull/1": ""} {
		form := formOn(t, browser, "/", `name="repository"`, "name", "A", "repository", repository, "branch", branch)
		testkit.Contains(t, string(browser.Visit(browser.Post("/plans", form).Location()).Body), "<bdi>feature/fees</bdi>", tip[:7])
	}
	testkit.Equal(t, "offered", apptest.Get[api.BaseList](s.user.Client, "/api/github/bases?repository=acme/shop"),
		api.BaseList{DefaultBranch: "main", Branches: []string{"feature/fees", "main"}, Pulls: []api.OpenPull{{Number: 1, Branch: "feature/fees"}}})

	s.tryOn(args{"branch": "feature/fees"}, "Idempotency-Key", "k").Want(http.StatusCreated)
	s.tryOn(args{}, "Idempotency-Key", "k").Want(http.StatusConflict)
}

func TestNoClientSuppliesACommit(t *testing.T) {
	s := newScene(t, shop)
	tip, home := s.branchOff("main", "feature/fees", fees), s.GitHub.URL()+"/acme/shop"
	s.Must(s.repo.Tag("v1", tip, false))
	for name, why := range map[string]string{
		tip: "has no branch", "v1": "has no branch", "feature": "has no branch", "feature/fees/src": "has no branch", "7": "write #7",
		"#7": "no pull request 7", "main~1": "cannot be the name", "refs/pull/1/head": "has no branch",
		home + "/tree/" + tip: "has no branch", home + "/commit/" + tip: "names a commit", home + "/releases/tag/v1": "names a tag",
		s.GitHub.URL() + "/acme/other/tree/main": "not one of acme/shop", "https://elsewhere.example/acme/shop": "is on elsewhere.example",
	} {
		testkit.Contains(t, name+": "+s.tryOn(args{"branch": name}).Failure(http.StatusBadRequest).Message, why)
	}
	s.tryOn(args{"commit": tip}).Want(http.StatusBadRequest)
	agent := connectMCP(t, s.user.Client, newestMCP)
	testkit.Contains(t, agent.refusal("start_plan", args{"repository": home + "/tree/main", "name": "A", "branch": "feature/fees"}),
		"Two bases are named", "field: branch")
	testkit.Equal(t, "plans", countPlans(s.user.Client), 1)
}

func TestAPlanFollowsItsWorkUpAStack(t *testing.T) {
	s := newWatchedScene(t, shop)
	s.branchOff("main", "lower", fees)
	s.branchOff("lower", "upper", githubfake.Text("src/tax.go", "package order\n\nfunc Tax() int {\n\treturn 2\n}\n"))
	lower, upper := s.openPull("lower", "main"), s.openPull("upper", "lower")
	plan := s.startOn(args{"branch": "upper"})
	save(plan, "See `src/tax.go:3-5` and `src/order.go:3-5`.")
	tell := func(branch string) {
		s.Client("").TellOfPush(s.app, s.repo, branch, s.repo.Head())
		testkit.Eventually(t, "the push is worked off", func() bool { return len(apptest.Column[int](s.World, unfinishedPushes)) == 0 })
	}

	s.push(orderReturning(1))
	testkit.Equal(t, "after a push to main", listedFreshness(plan), plan.Repository.Commit+" 0 0 0")
	edited := s.repo.MustPush("upper", githubfake.Text("src/tax.go", "package order\n\nfunc Tax() int {\n\treturn 3\n}\n"))
	tell("upper")
	testkit.Equal(t, "after a push to its own branch", listedFreshness(plan), edited+" 0 1 0")

	s.mergePull(upper, githubfake.Squash)
	tell("lower")
	testkit.Equal(t, "once it is merged", plan.Now().Base.Ended.Message, "`upper` was merged, and its work is now on `lower`.")
	s.Must(s.repo.DeleteBranch("upper"))
	s.mergePull(lower, githubfake.Merge)
	s.Must(s.repo.DeleteBranch("lower"))
	testkit.Equal(t, "once that is merged too", endingOf(plan), "main merged")
	testkit.Contains(t, handoff(plan), "base has ended", "now on `main`")
	browser, page := s.SignedIn(s.user), "/plans/"+plan.ID.String()
	testkit.Contains(t, string(browser.Visit(page+"/freshness").Body), "<bdi>upper</bdi> was merged")
	testkit.Contains(t, string(browser.Visit(page+"/drift").Body), "Start a successor on <bdi>main</bdi>")
	testkit.Equal(t, "the successor", pinOf(successorOf(plan, args{}).Plan), "main "+s.repo.Head()+"  0")
}

func TestHowABaseEnds(t *testing.T) {
	s := newScene(t, shop)
	startOnNew := func(name string) apptest.Plan {
		s.branchOff("main", name, githubfake.Text(name+".txt", name))
		return s.startOn(args{"branch": name})
	}
	abandoned := startOnNew("abandoned")
	s.Must(s.repo.DeleteBranch("abandoned"))
	testkit.Equal(t, "deleted", endingOf(abandoned), "main deleted")
	s.Must(s.repo.SetBranch("abandoned", abandoned.Repository.Commit))
	testkit.Equal(t, "restored", endingOf(abandoned), "abandoned ")

	byGit := startOnNew("by-git")
	s.Must(s.repo.SetBranch("main", byGit.Repository.Commit))
	testkit.Equal(t, "merged without a pull request", endingOf(byGit), "main merged")

	s.Must(s.repo.SetBranch("fresh", s.repo.Head()))
	fresh := s.startOn(args{"branch": "fresh"})
	s.Must(s.repo.SetBranch("fresh", s.repo.MustPush("main", orderReturning(1))))
	testkit.Equal(t, "with no commits of its own", endingOf(fresh), "fresh ")

	develop, continued := startOnNew("develop"), startOnNew("continued")
	s.mergePull(s.openPull("develop", "main"), githubfake.Merge)
	s.mergePull(s.openPull("continued", "main"), githubfake.Squash)
	testkit.Equal(t, "a lasting branch", endingOf(develop), "develop ")
	testkit.Equal(t, "merged and kept", endingOf(continued), "main merged")
	testkit.Equal(t, "started too late", s.startOn(args{"branch": "continued"}).Base.Ended.WentTo, "main")
	s.repo.MustPush("continued", fees)
	testkit.Equal(t, "worked on after its merge", endingOf(continued), "continued ")

	forked, err := s.repo.PushFork(fees)
	s.Must(err)
	number := s.repo.AddPull(forked, "develop")
	ofFork := s.startOn(args{"pull": number})
	testkit.Contains(t, ofFork.WantRead("file", "src/fees.go").Content, "func Fee")
	s.Must(s.repo.ClosePull(number))
	testkit.Equal(t, "a fork's, closed", endingOf(ofFork), "develop closed")

	s.repo.SetPolicy(githubfake.NoPullRequestsPermission)
	testkit.Equal(t, "without the permission to read pull requests", endingOf(byGit), "main merged")
}

func TestAPlanOnTheDefaultBranchFollowsWhicheverThatIs(t *testing.T) {
	s := newScene(t, shop)
	named := s.startOn(args{"branch": "main"})
	s.branchOff("main", "trunk", fees)
	s.Must(s.repo.SetDefaultBranch("trunk"))
	s.Must(s.repo.DeleteBranch("main"))
	testkit.Equal(t, "compared with", endingOf(s.plan)+endingOf(named), "trunk trunk ")
}

const editTotal = "- [ ] Modify `src/order.go` so that `Total` returns 1\n"

func verdictOn(p apptest.Plan, query string) string {
	found := apptest.Get[api.Coverage](p.Client, p.Path("/coverage?"+query))
	return fmt.Sprint(found.Passes, found.Touched, found.Unplanned, found.Warning)
}

func TestABackportHasNothingUnplanned(t *testing.T) {
	s := newScene(t, shop)
	s.branchOff("main", "release/2", githubfake.Text("VERSION", "2.0\n"))
	s.repo.MustPush("main", fees)
	save(s.plan, editTotal)
	plan := s.startOn(args{"branch": "release/2"})
	save(plan, editTotal)
	testkit.Equal(t, "overlaps with its original", len(apptest.Get[api.OverlapList](plan.Client, plan.Path("/overlaps")).Overlaps), 0)
	s.repo.MustPush("release/2", githubfake.Text("CHANGES", "Somebody else's.\n"))
	linked := githubfake.Text("docs/backport.md", "---\r\ngroundplan: {plan: "+plan.ID.String()+"}\r\n---\r\n"+editTotal)
	s.branchOff("release/2", "backport", orderReturning(1), linked)
	for _, query := range []string{"ref=backport", fmt.Sprint("pull=", s.openPull("backport", "release/2"))} {
		testkit.Equal(t, query, verdictOn(plan, query), "true [src/order.go] []")
	}
	s.repo.MustPush("backport", githubfake.Text("docs/other.md", "# Not the plan\n"))
	testkit.Equal(t, "with another document", verdictOn(plan, "ref=backport"), "true [src/order.go] [docs/other.md]")

	s.branchOff("main", "original", orderReturning(1))
	verdictOn(s.plan, "ref=original")
	s.mergePull(s.openPull("original", "main"), githubfake.Squash)
	driftOf(s.plan)
	testkit.Equal(t, "the original", s.plan.Now().Status, "done")
	port := successorOf(s.plan, args{"base": args{"branch": "release/2"}}).Now()
	testkit.Equal(t, "a port to where that work is not", fmt.Sprint(port.Port, port.Progress.Closed), "true 0")
	testkit.Equal(t, "the original's successors", len(s.plan.Now().SuccessorIds), 0)
	setStep(s.plan, "s1", "todo").Want(http.StatusOK)
	testkit.Contains(t, s.plan.Do(http.MethodPost, s.plan.Path("/successor"), args{"base": args{"branch": "gone"}}).Failure(400).Message, "has no branch")
}

func TestAChangeDoesNotAnswerForTheEarlierWorkOnItsBase(t *testing.T) {
	s := newScene(t, shop)
	s.branchOff("main", "feature", fees)
	own := s.openPull("feature", "main")
	plan := s.startOn(args{"branch": "feature"})
	save(plan, editTotal)
	const clean = "true [src/order.go] []"

	s.branchOff("feature", "stacked", orderReturning(1))
	for _, query := range []string{"ref=stacked", fmt.Sprint("pull=", s.openPull("stacked", "feature")), fmt.Sprint("pull=", s.openPull("stacked", "main"))} {
		testkit.Equal(t, "stacked, "+query, verdictOn(plan, query), clean)
	}
	s.repo.MustPush("feature", orderReturning(1))
	s.repo.MustPush("main", githubfake.Text("others.txt", "Not ours.\n"))
	s.mergePull(s.openPull("main", "feature"), githubfake.Merge)
	for _, query := range []string{"ref=feature", fmt.Sprint("pull=", own)} {
		testkit.Equal(t, "on the branch itself, "+query, verdictOn(plan, query), clean)
	}
	s.repo.MustPush("feature", githubfake.Text("src/extra.go", "package order\n"))
	testkit.Equal(t, "with more", verdictOn(plan, fmt.Sprint("pull=", own)), "true [src/order.go] [src/extra.go]")
}

func TestASquashedStackBringsNothingUnplanned(t *testing.T) {
	s := newScene(t, shop)
	s.branchOff("main", "lower", fees)
	s.branchOff("lower", "upper", githubfake.Text("src/early.go", "package order\n"))
	plan := s.startOn(args{"branch": "upper"})
	save(plan, editTotal)
	s.repo.MustPush("upper", orderReturning(1))
	s.mergePull(s.openPull("upper", "lower"), githubfake.Squash)
	testkit.Equal(t, "the lower pull request", verdictOn(plan, fmt.Sprint("pull=", s.openPull("lower", "main"))), "true [src/order.go] []")
}

func TestAPlanThatIsPinnedAfterItsWorkIsHeldToTheWholeBranch(t *testing.T) {
	s := newScene(t, shop)
	s.branchOff("main", "feature", fees, orderReturning(1), githubfake.Text("stray.txt", "x"))
	plan := s.startOn(args{"branch": "feature"})
	save(plan, editTotal+"- [ ] Create `src/fees.go`\n")
	testkit.Contains(t, verdictOn(plan, fmt.Sprint("pull=", s.openPull("feature", "main"))),
		"true [src/fees.go src/order.go] [stray.txt]The plan was pinned after all of this work")
}

func TestARenamedBaseIsFollowed(t *testing.T) {
	s := newScene(t, shop)
	for old, renamed := range map[string]string{"fees": "feature/fees", "release/1": "release/1.x"} {
		s.branchOff("main", old, fees)
		plan := s.startOn(args{"branch": old})
		s.Must(s.repo.RenameBranch(old, "for-a-while"))
		s.Must(s.repo.RenameBranch("for-a-while", renamed))
		tip := s.repo.MustPush(renamed, orderReturning(1))
		testkit.Equal(t, old, endingOf(plan), renamed+" renamed")
		testkit.Contains(t, pinOf(successorOf(plan, args{}).Plan), renamed+" "+tip)
	}

	s.branchOff("main", "tax", githubfake.Text("tax.txt", "19"))
	plan := s.startOn(args{"branch": "tax"})
	s.Must(s.repo.RenameBranch("tax", "vat"))
	s.Must(s.repo.SetBranch("main", plan.Repository.Commit))
	testkit.Equal(t, "renamed, and then merged", endingOf(plan), "main merged")
}
