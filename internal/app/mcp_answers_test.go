package app_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/testing/apptest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// The most that each of the agents in docs/agents.md shows its model whole. mcpAgent holds every answer to them.
const (
	wholeBytes = 20_480 // Copilot CLI
	wholeLines = 2_000  // opencode
)

// wide is a text of three-byte characters, so that a limit in characters is no limit in bytes.
func wide(characters int) string { return strings.Repeat("鬱", characters) }

func countWide(pages []string) int { return strings.Count(strings.Join(pages, ""), "鬱") }

func TestEveryToolsAnswerIsWholeInEveryAgent(t *testing.T) {
	deep := strings.Repeat(wide(80)+"/", 10)
	files := []githubfake.File{
		githubfake.Text("README.md", strings.Repeat(wide(70)+"\n", 400)),
		githubfake.Text("blank.txt", strings.Repeat("\n", 9000)),
		githubfake.Text("context.txt", strings.Repeat(wide(290)+"\n", 20)+"needle\n"+strings.Repeat(wide(290)+"\n", 20)),
		githubfake.Text("code.go", "package code\n\nfunc Long() {\n"+strings.Repeat("\tStep(\"one more thing to do\")\n", 3000)+"}\n"),
	}
	var reads []args
	for i := range 20 {
		files, reads = append(files, githubfake.Text(fmt.Sprint(deep, i), numbered("deep", 200))), append(reads, args{"path": fmt.Sprint(deep, i)})
	}
	s := newScene(t, githubfake.Files(files...), withSnapshots)
	s.repo.AddIssue(githubfake.Issue{Title: "Long", Body: strings.Repeat("a\n", 20_000)})
	agent, id := connectMCP(t, s.user.Client, newestMCP), s.plan.ID

	for name, arguments := range map[string]args{
		"get_file_at": {"path": "code.go"}, "get_file_contents": {"path": "blank.txt"}, "list_files": {}, "get_overview": {},
		"find_symbol": {"name": "Long", "body": true}, "find_references": {"name": "Step", "limit": 1000}, "get_issue": {"number": 1},
		"find_files": {"query": "deep", "limit": 100}, "read_files": {"reads": reads}, "get_diff": {"path": "code.go"},
	} {
		arguments["planId"] = id
		agent.pages(name, arguments)
	}
	oneMatch := agent.pages("search_code", args{"planId": id, "query": "needle", "context": 20})
	testkit.Equal(t, "the context of one match", countWide(oneMatch), 40*290)

	agent.answer("add_comment", args{"planId": id, "body": wide(10_000)})
	testkit.Equal(t, "one comment", countWide(agent.pages("list_comments", args{"planId": id})), 10_000)

	var body strings.Builder
	body.WriteString("## Steps\n\n1. Begin.\n   " + wide(7500) + "\n2. End.\n\n## Notes\n\n")
	for i := range 300 {
		fmt.Fprintf(&body, "See `README.md:%d`.\n", 1000+i)
	}
	saved := agent.answer("update_plan", args{"planId": id, "baseRevision": 0, "body": body.String(), "assumptions": []args{}})
	testkit.Contains(t, saved, "Saved as revision 1", "more are left out", "Correct all that is wrong")
	testkit.Equal(t, "one step", countWide(agent.pages("get_steps", args{"planId": id, "step": "s1"})) >= 7500, true)
	testkit.Contains(t, agent.answer("update_step", args{"planId": id, "step": "s1", "status": "doing"}), "Step s1 is doing", "get_steps")
	agent.refusal("get_plan", args{"planId": id, wide(20_000): true})
}

func TestOnlyLinesOfAnAnswerVerifyCitations(t *testing.T) {
	encoded := strings.Repeat(strings.Repeat("Gg0", 25)+"\n", 40)
	s := newScene(t, githubfake.Files(
		githubfake.Text("long.txt", strings.Repeat("a line of some ordinary length\n", 2000)),
		githubfake.Text("context.txt", strings.Repeat(wide(290)+"\n", 20)+"needle\n"+strings.Repeat(wide(290)+"\n", 20)),
		githubfake.Text("encoded.txt", "before\n"+encoded+"-- after\n"),
	), withSnapshots)
	agent, id := connectMCP(t, s.user.Client, newestMCP), s.plan.ID
	stateOf := func(citation string) string {
		return string(save(s.plan, "See `"+citation+"`.").Citations[0].State)
	}

	page := agent.answer("get_file_contents", args{"planId": id, "path": "long.txt"})
	var last int
	_, afterFirst, _ := strings.Cut(page, "lines 1-")
	_, err := fmt.Sscan(afterFirst, &last)
	s.Must(err)
	testkit.Equal(t, "the page's last line", stateOf(fmt.Sprint("long.txt:", last)), "verified")
	testkit.Equal(t, "the line after it", stateOf(fmt.Sprint("long.txt:", last+1)), "unread")

	search := args{"planId": id, "query": "needle", "context": 20}
	agent.answer("search_code", search)
	testkit.Equal(t, "a line in a part that was not asked for", stateOf("context.txt:41"), "unread")
	agent.pages("search_code", search)
	testkit.Equal(t, "the same after the last part", stateOf("context.txt:41"), "verified")

	agent.answer("get_file_contents", args{"planId": id, "path": "encoded.txt"})
	testkit.Equal(t, "base64 that was left out", stateOf("encoded.txt:20"), "unread")
	testkit.Equal(t, "the line after the base64", stateOf("encoded.txt:42"), "verified")
}

func TestALongPlanCannotBeSavedFromAPartOfIt(t *testing.T) {
	s := newScene(t, shop)
	agent, id := connectMCP(t, s.user.Client, newestMCP), s.plan.ID
	body := strings.Repeat("\n", 5000) + numbered("a line of the plan", 3000)
	save(s.plan, body)

	pages, whole := agent.pages("get_plan", args{"planId": id}), ""
	for i, page := range pages {
		heading, text, _ := strings.Cut(page, "\n")
		isLast := i == len(pages)-1
		testkit.Equal(t, fmt.Sprint("page ", i+1, " names the revision to save against"), strings.Contains(heading, "revision 1"), isLast)
		whole += regexp.MustCompile(`^\[Only a part.*\]\n`).ReplaceAllString(text, "")
	}
	testkit.Equal(t, "the pages hold the body", strings.Contains(whole, "<body>\n"+s.plan.Now().Document.Body+"\n</body>"), true)

	rest := json.RawMessage(mcpCut.FindStringSubmatch(agent.answer("get_plan", args{"planId": id, "handoff": true}))[1])
	s.plan.Do(http.MethodPatch, s.plan.Path(""), args{"name": "A"}).Want(http.StatusOK) // which moves the text, at the same revision
	testkit.Contains(t, agent.refusal("get_plan", rest), "Start again")
}

func TestOnlyAKnownClientGetsLargerAnswers(t *testing.T) {
	s := newScene(t, githubfake.Files(githubfake.Text("long.txt", strings.Repeat("a line of some ordinary length\n", 5000))))
	call := mcpMessage("tools/call", args{"name": "get_file_contents", "arguments": args{"planId": s.plan.ID, "path": "long.txt"}})
	for userAgent, want := range map[string]struct{ least, most int }{
		"":                              {17_000, wholeBytes},
		"claude-code-lookalike/2.1.358": {17_000, wholeBytes},
		"claude-code/2.1.358 (sdk-cli)": {35_000, 50_000},
	} {
		answer := apptest.Decode[struct {
			Result struct{ Content []struct{ Text string } }
		}](postMCP(s.user.Client, call, "User-Agent", userAgent), http.StatusOK)
		if size := len(answer.Result.Content[0].Text); size < want.least || size > want.most {
			t.Errorf("%q got %d bytes, want %d to %d", userAgent, size, want.least, want.most)
		}
	}
}

func TestToolsAreDescribedWithoutFieldsThatTextLacks(t *testing.T) {
	s := newScene(t, shop, withSnapshots)
	for _, tool := range connectMCP(t, s.user.Client, newestMCP).tools().Tools {
		testkit.Lacks(t, tool.Description, `"next"`, `"truncated"`)
	}
}

func TestThePlanPromptDoesNotTakeAWordOfTheTaskForTheRepository(t *testing.T) {
	s := newScene(t, shop)
	agent := connectMCP(t, s.user.Client, newestMCP)
	prompt := func(task, repository string) string {
		result, err := agent.GetPrompt(t.Context(), &mcp.GetPromptParams{
			Name: "plan", Arguments: map[string]string{"task": task, "repository": repository},
		})
		s.Must(err)
		return result.Messages[0].Content.(*mcp.TextContent).Text
	}
	testkit.Contains(t, prompt("add rate limiting", "acme/shop"), "The repository: acme/shop\n", "The change to plan: add rate limiting\n")
	for _, second := range []string{"rate", "src/order.go"} {
		split := prompt("add", second)
		testkit.Lacks(t, split, "The repository: ", "The change to plan: add\n")
		testkit.Contains(t, split, `"add `+second+`"`, "all that they typed")
	}
}
