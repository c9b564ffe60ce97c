package app_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/check/change"
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/door/offline"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// twoProjects has namesakes, copies, a sub-project and an ignored folder, which are where two readers of one tree could differ.
var twoProjects = map[string]string{
	".gitignore":          "out/\n",
	"api/src/index.ts":    "export {};\n",
	"web/src/index.ts":    "export {};\n",
	"web/src/loan.ts":     "export function dueDate() {\n  // see lateFee\n  return 14\n}\n\nexport function lateFee() {\n  return 2\n}\n",
	"store/store.go":      "package store\n\nfunc SaveOrder(id int) error {\n\treturn checkOrder(id)\n}\n",
	"store/util.go":       "package store\n\nfunc checkOrder(id int) error {\n\treturn nil\n}\n",
	"cart/util.go":        "package cart\n\nfunc applyTax(sum int) int {\n\treturn sum\n}\n",
	"docs/说明.md":          "# SaveOrder\n",
	"app/(shop)/page.tsx": "export default function Page() {}\n",
}

func drawParagraph(t *rapid.T) string {
	pick := func(label string, choices ...string) string { return rapid.SampledFrom(choices).Draw(t, label) }
	place := pick("path", "index.ts", "src/index.ts", "src/loan.ts", "src/fee.ts", "web/src/lon.ts", "util.go", "store/store.go", "store/gone.go",
		"stores/util.go", "out/a.go", "docs/说明.md", "app/(shop)/page.tsx", "store/*.go", "/home/ada/shop/cart/util.go", "store/") +
		pick("lines", "", "", ":1", ":3-5", ":2-6", ":40")
	sentence := pick("sentence", "See ¶.", "- Create: ¶", "- Modify: ¶ (`NAME`)", "`NAME` (¶) does it.", "¶ calls `NAME`.", "- [ ] Add `NAME` to ¶",
		"Then `NAME` runs.", "现有的 ¶ 中的 `NAME` 很慢。", "Zobacz też ¶.", "<!-- groundplan: ignore missing -->\nDelete: ¶", "## Steps", "See line 4.",
		"Remove `NAME` from ¶.", "Rename `NAME` to `other`.", "`NAME` is unused.", "Run `go test ./cart -run TestNAME`.",
		"Today ¶ has:\n\n```go\nreturn checkOrder(id)\n```")
	return strings.NewReplacer("¶", fmt.Sprintf(pick("form", "`%s`", "%s", "[it](%s)"), place),
		"NAME", pick("name", "dueDate", "lateFee", "SaveOrder", "SaveOrders", "checkOrder", "applyTax", "flushAll")).Replace(sentence)
}

func TestTheServiceAndTheCommandGiveTheSameAnswer(t *testing.T) {
	testkit.SeedProperties()
	clone, onDisk, onGitHub := filepath.Join(t.TempDir(), "shop"), fstest.MapFS{}, []githubfake.File{}
	for name, text := range twoProjects {
		onDisk[name], onGitHub = &fstest.MapFile{Data: []byte(text)}, append(onGitHub, githubfake.Text(name, text))
	}
	if err := os.CopyFS(clone, onDisk); err != nil {
		t.Fatal(err)
	}
	testkit.Git(t, clone, "init", "--quiet")
	testkit.Git(t, clone, "add", "--all")
	testkit.Git(t, clone, "commit", "--quiet", "--message", "Import")
	s := newScene(t, githubfake.Files(onGitHub...), withSnapshots, withHistory)
	s.plan.Want("files", "list_files", args{})
	save(s.plan, "Edit `cart/util.go`.")
	testkit.Eventually(t, "the history is there", func() bool { return !s.plan.Now().WithoutHistory })
	planFile, rulesHeard := filepath.Join(t.TempDir(), "plan.md"), map[string]bool{}
	var commands []*offline.Checker
	for _, ref := range []string{"", "HEAD"} {
		command, err := offline.Open(t.Context(), clone, ref, nil)
		if err != nil {
			t.Fatal(err)
		}
		defer command.Close()
		commands = append(commands, command)
	}

	// On the service a step's id stays through the saves, so it need not be its position.
	leeway := []cmp.Option{cmpopts.IgnoreUnexported(offline.Result{}), cmpopts.EquateEmpty(), cmpopts.IgnoreFields(change.Change{}, "Step")}
	rapid.Check(t, func(r *rapid.T) {
		body := pickOf(r, "", "---\ntitle: See store/gone.go\n---\n") + strings.Join(rapid.SliceOfN(rapid.Custom(drawParagraph), 1, 10).Draw(r, "paragraphs"), "\n\n")
		body = strings.ReplaceAll(body, "\n", pickOf(r, "\n", "\r\n"))
		var fromService offline.Result
		if err := errors.Join(json.Unmarshal(save(s.plan, body).Raw, &fromService), os.WriteFile(planFile, []byte(body), 0o600)); err != nil {
			r.Fatal(err)
		}
		for i, c := range fromService.Citations {
			rulesHeard[c.Rule] = true
			if c.State == citation.Unread { // only the service knows what was read
				fromService.Citations[i].State = citation.Verified
			}
		}
		for _, command := range commands {
			file, _ := offline.ReadFile(planFile)
			results, err := command.Check(t.Context(), file)
			if err != nil {
				r.Fatal(err)
			}
			results[0].File = ""
			if difference := cmp.Diff(fromService, results[0], leeway...); difference != "" {
				r.Fatalf("%s\n(-service +command):\n%s", body, difference)
			}
		}
	})
	if len(rulesHeard) < 9 {
		t.Errorf("only these rules spoke, which shows too little: %v", rulesHeard)
	}
}

func pickOf(t *rapid.T, choices ...string) string {
	return rapid.SampledFrom(choices).Draw(t, "choice")
}
