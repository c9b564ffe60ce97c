package app_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/testing/apptest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// ticks lets a raw string hold Markdown, with ' for each backtick.
func ticks(text string) string { return strings.ReplaceAll(text, "'", "`") }

func succeed(plan apptest.Plan) apptest.Plan {
	plan.Plan = apptest.Decode[api.PlanAnswer](plan.Do(http.MethodPost, plan.Path("/successor"), nil), 201).Plan
	return plan
}

// statements are lines first to last of a file in which no two are alike.
func statements(first, last int) string {
	var text strings.Builder
	for i := first; i <= last; i++ {
		fmt.Fprintf(&text, "value%d = compute%[1]d(argument%[1]d)\n", i)
	}
	return text.String()
}

func TestSuccessorMovesEveryForm(t *testing.T) {
	s := newScene(t, githubfake.Files(githubfake.Text("src/a.txt", statements(1, 60)), githubfake.Text("src/b.txt", statements(101, 110))))
	// Lines 1-19 go down by two, 20-24 are deleted, 30-34 go to another file, and 40-44 are indented.
	indented := strings.ReplaceAll(statements(40, 44), "value", "  value")
	head := s.repo.MustPush("main", githubfake.Remove("src/b.txt"), githubfake.Text("lib/b2.txt", statements(101, 110)),
		githubfake.Text("src/a.txt", "top\ntop\n"+statements(1, 19)+statements(25, 29)+statements(35, 39)+indented+statements(45, 60)),
		githubfake.Text("src/c.txt", "top\n"+statements(30, 34)))
	blob := s.GitHub.URL() + "/acme/shop/blob/"
	expand := strings.NewReplacer("'", "`", "OLD", blob+s.plan.Repository.Commit, "NEW", blob+head,
		"GONE", "(deleted since "+s.plan.Repository.Commit[:7]+")").Replace
	cases := [][2]string{
		{"'src/a.txt:1', ':3', '5-6'", "'src/a.txt:3', ':5', '7-8'"},
		{"['a.txt:7'](src/a.txt#L7)", "['a.txt:9'](src/a.txt#L9)"},
		{"see src/a.txt:8 and 'b.txt:2'", "see src/a.txt:10 and 'lib/b2.txt:2'"},
		{"OLD/src/a.txt#L2", "NEW/src/a.txt#L4"},
		{"'src/a.txt:40-44'", "'src/a.txt:32-36'"},
		{"'src/a.txt:30-34', ':1'", "'src/c.txt:2-6', 'src/a.txt:3'"},
		{"'src/a.txt:1,30-31,2'", "'src/a.txt:3', 'src/c.txt:2-3', 'src/a.txt:4'"},
		{"'src/{a,b}.txt'", "'src/a.txt' (edited since " + s.plan.Repository.Commit[:7] + "), 'lib/b2.txt'"},
		{"'src/a.txt:20', '1-2'", "'src/a.txt:20' GONE, '3-4'"},
		{"'src/a.txt:1,21'", "'src/a.txt:3', 'src/a.txt:21' GONE"},
		{"'src/a.txt' (lines 20-22) and", "'src/a.txt' (lines 20-22) GONE and"},
		{"['a.txt:22'](src/a.txt#L22)", "['a.txt:22'](OLD/src/a.txt#L22) GONE"},
		{"['a.txt'](src/a.txt#L22)", "['a.txt'](OLD/src/a.txt#L22) (edited since " + s.plan.Repository.Commit[:7] + ")"},
		{"【F:src/a.txt†L23】", "【F:src/a.txt†L23】 GONE"},
		{"OLD/src/a.txt#L24", "OLD/src/a.txt#L24"},
		{"'''24:24:src/a.txt\n" + statements(24, 24) + "'''", "'''24:24:src/a.txt GONE\n" + statements(24, 24) + "'''"},
	}
	var written []string
	for _, c := range cases {
		written = append(written, expand(c[0]))
	}
	s.plan.WantRead("file", "src/a.txt")
	save(s.plan, strings.Join(written, "\n\n"))
	successor := succeed(s.plan)
	for i, got := range strings.Split(successor.Document.Body, "\n\n") {
		testkit.Equal(t, cases[i][0], got, expand(cases[i][1]))
	}
	successor.WantRead("file", "src/a.txt")
	for _, c := range successor.Now().Citations {
		want := api.CitationStateVerified
		if c.StartLine >= 20 && c.StartLine <= 24 {
			want = api.CitationStateMissing
		} else if c.Path == "lib/b2.txt" {
			want = api.CitationStateUnread
		}
		testkit.Equal(t, fmt.Sprint(c.Path, c.Commit, ":", c.StartLine), c.State, want)
	}

	s.repo.MustPush("main", githubfake.Text("src/a.txt", "new\n"+statements(1, 60)))
	third := succeed(successor)
	testkit.Lacks(t, third.Document.Body, s.plan.Repository.Commit[:7]+") (", head[:7]+") (")
	testkit.Contains(t, third.Document.Body, expand("'src/a.txt:20' GONE, '2-3'"))
}

const (
	storeHead = "package store\n\n"
	storeSave = "func Save(order Order) error {\n\tfor range 3 {\n\t\twrite(order)\n\t}\n\treturn nil\n}\n\n"
	storeLoad = "func LoadOrder(id int) Order {\n\treturn read(id)\n}\n"
)

var store = githubfake.Files(githubfake.Text("store/store.go", storeHead+storeSave+storeLoad))

func TestSymbolIsFollowed(t *testing.T) {
	s := newScene(t, store)
	save(s.plan, ticks("'store/store.go::Save'\n\n'Save' ('store/store.go:3-8')\n\n'LoadOrder' ('store/store.go:10-12')"))
	s.repo.MustPush("main", githubfake.Text("store/store.go", storeHead+storeLoad),
		githubfake.Text("store/save.go", storeHead+"func Save(ctx Context, o *Order) (err error) {\n\treturn put(ctx, o)\n}\n"))
	successor, note := succeed(s.plan), " (edited since "+s.plan.Repository.Commit[:7]+")"
	testkit.Equal(t, "body", successor.Document.Body,
		ticks("'store/save.go::Save'"+note+"\n\n'Save' ('store/save.go:3-5'"+note+")\n\n'LoadOrder' ('store/store.go:3-5')"))
	testkit.Equal(t, "citations", states(successor.Citations), []string{"store/save.go 3 5 unread", "store/store.go 3 5 unread"})
}

func TestProblemsAreShownOnlyWhileGitHubAllows(t *testing.T) {
	s := newScene(t, store, withSnapshots)
	s.plan.Want("files", "list_files", args{})
	commit := s.plan.Repository.Commit[:8]
	save(s.plan, ticks("# Plan\n\n'LoadOrder' ('store.go:3-4') is slow, as is 'LoadOrders'.\n\nSee store/store.go:3 and "+
		"[this](store/store.go#L4), 'store/*.go', 'store/store.go:5,99' and commit '"+commit+"'.\n\n'''1:1:store/store.go\npackage store\n'''"))
	now := s.plan.Now()
	testkit.Equal(t, "citation", now.Citations[0], api.Citation{
		Path: "store/store.go", StartLine: 3, EndLine: 4, Written: "store.go", Symbol: "LoadOrder", Line: 3,
		Intent: "evidence", State: "mismatch",
		Checked: []api.CitationAspect{"path", "lines", "symbol"}, Found: api.Place{Path: "store/store.go", StartLine: 10, EndLine: 12},
		Problem: now.Citations[0].Problem, Rule: "mismatch",
	})
	testkit.Equal(t, "the first diagnostic", now.Diagnostics[0], api.Diagnostic{Rule: "mismatch", Severity: "error", Line: 3, Message: now.Citations[0].Problem})
	testkit.Equal(t, "names", now.UnknownNames, []api.UnknownName{{Name: "LoadOrders", Line: 3, Suggestions: []string{"LoadOrder"}}})
	testkit.Contains(t, string(s.plan.Visit(s.plan.Path("/handoff")).Want(200).Body),
		ticks("'store/store.go:10-12'. (line 3)"), ticks("- 'LoadOrders' (line 3; similar: 'LoadOrder')"), "/store/store.go#L4)")
	changes, _ := driftOf(s.plan)
	testkit.Equal(t, "places compared", len(changes), 5)

	writer := s.plan.By(s.user.NewKey("plans:write"))
	blind := writer.Do(http.MethodPatch, s.plan.Path(""), args{"name": "New"}).Want(200)
	testkit.Lacks(t, string(blind.Body), "LoadOrder")
	testkit.Equal(t, "names for a reader", len(s.plan.Now().UnknownNames), 1)

	s.repo.Withdraw(s.user.GitHub)
	now = s.plan.Now()
	testkit.Equal(t, "state", now.Citations[0].State, "unchecked")
	testkit.Lacks(t, apptest.JSON(now)+string(s.plan.Visit(s.plan.Path("/handoff")).Want(200).Body), "10-12", "found", "imilar", "suggestions")
}

func TestReviewShowsSentencesBesideTheirLines(t *testing.T) {
	s := newScene(t, store)
	body := ticks("It is slow. It retries five times ('store/store.go:4-6'). Mend that.\n\n") +
		strings.Repeat(ticks("- See 'store/store.go:1'\n"), 45)
	save(s.plan, body, args{"text": ticks("Nothing is cached ('store/store.go:11')")})
	var claims []api.ReviewedClaim
	for _, page := range s.plan.Pages("review_citations", args{}) {
		claims = append(claims, apptest.As[api.ReviewResult](page).Claims...)
	}
	testkit.Equal(t, "claims", len(claims), 47)
	testkit.Equal(t, "sentence", claims[0].Sentence, ticks("It retries five times ('store/store.go:4-6')."))
	testkit.Contains(t, apptest.JSON(claims[0].Source), "for range 3")
	testkit.Equal(t, "assumption", claims[46].Assumption, 1)
	testkit.Equal(t, "served", states(s.plan.Now().Citations)[0], "store/store.go 4 6 verified")
	s.repo.Withdraw(s.user.GitHub)
	s.plan.Want("repository-unavailable", "review_citations", args{})
}

func TestReviewTurnAndWhatItsSaveQuotes(t *testing.T) {
	s := newTurnScene(t, "openai", store)
	save(s.plan, ticks("It retries five times ('store/store.go:4-6')."))
	s.play(calls("review_citations", "{}"),
		calls("edit_plan", ticks(`{"edits": [{"old": "It", "new": "'store/store.go:1' ('LoadOrder'). It"}]}`)))
	started := apptest.Decode[api.TurnAnswer](s.plan.Do(http.MethodPost, s.plan.Path("/review-turn"), nil), 202).Turn
	testkit.Equal(t, "turn", outcome(s.plan.Await(started)), "completed")
	testkit.Contains(t, s.sent(), "Review the plan against its code", "says: It retries five times", "for range 3", "store/store.go:10-12")
	s.repo.Withdraw(s.user.GitHub)
	s.plan.Say("Again")
	testkit.Lacks(t, s.sent(), "for range 3", "store/store.go:10-12")
}
