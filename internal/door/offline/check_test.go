package offline

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/groundplan/groundplan/internal/repo/syntax"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func TestAPlanIsHeldToTheTreeThatIsAskedFor(t *testing.T) {
	shop, worktree := newShop(t), newFolder(t)
	shop.commit()
	shop.git("worktree", "add", "--quiet", worktree.dir)
	shop.must(os.Remove(shop.path("order/handler.go")))
	testkit.Contains(t, shop.about(wrong, "", rightPlan), "plan.md:5: error: ")
	testkit.Equal(t, "at a ref", shop.about(right, "main", rightPlan), twoRight)
	testkit.Equal(t, "in a worktree", worktree.about(right, "", rightPlan), twoRight)

	own := Request{Ref: "main", Paths: []string{shop.write("order/plan.md", "Read `order/plan.md:1` first.")}}
	testkit.Equal(t, "a plan that names itself", shop.says(right, Text, own), "1 citation: 0 errors.\n")
}

func TestCheckSaysWhyItCannot(t *testing.T) {
	shop := newShop(t)
	plan := shop.write("plan.md", wrongPlan)
	for want, file := range map[string]string{
		"absent.md: no such file":                shop.path("absent.md"),
		"order: this folder has no Markdown":     shop.path("order"),
		"plan.docx: it is not text":              shop.write("plan.docx", "PK\x03\x04"+strings.Repeat("\x00\x01\x02", 99)),
		"huge.md: a plan may have up to 2 MiB":   shop.write("huge.md", strings.Repeat("a", MaxFileBytes+1)),
		"deep.md: it cannot be read as Markdown": shop.write("deep.md", strings.Repeat("> ", 99)+"`main.go`"),
	} {
		testkit.Contains(t, shop.says(notChecked, Text, Request{Paths: []string{file, plan}}), want, "plan.md:3: error")
	}
	testkit.Contains(t, shop.about(notChecked, "nope", wrongPlan), `"nope" names no commit`)
	testkit.Contains(t, newFolder(t).about(notChecked, "", wrongPlan), "not a git repository")
}

func TestFixKeepsHowAPlanWasSaved(t *testing.T) {
	shop := newShop(t)
	encoded := func(charset encoding.Encoding) func(string) string {
		return func(text string) string {
			saved, err := charset.NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
			shop.must(err)
			return saved
		}
	}
	editors := map[string]func(string) string{
		"bom.md":     encoded(unicode.UTF8BOM),
		"utf16le.md": encoded(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)),
		"utf16be.md": encoded(unicode.UTF16(unicode.BigEndian, unicode.UseBOM)),
		"windows.md": encoded(charmap.Windows1252),
		"mixed.md":   func(text string) string { return strings.Replace(text, "\n", "\r\n", 2) },
		"cr.md":      func(text string) string { return strings.ReplaceAll(text, "\n", "\r") },
		"unended.md": strings.TrimSpace,
		"front.md":   func(text string) string { return "---\nname: Files to create\nsee: gone/away.go:1\n---\n" + text },
	}
	target := shop.write("docs/target.md", wrongPlan)
	shop.must(os.Chmod(target, 0o664))
	shop.must(os.Symlink("docs/target.md", shop.path("link.md")))
	request := Request{Fix: true, Paths: []string{shop.path("link.md")}}
	for name, save := range editors {
		request.Paths = append(request.Paths, shop.write(name, save(wrongPlan)))
	}

	testkit.Equal(t, "printed", shop.says(right, Text, request), "Made 18 corrections. 18 citations: 0 errors.\n")
	for name, save := range editors {
		testkit.Equal(t, name, shop.read(name), save(rightPlan))
	}
	testkit.Equal(t, "the link's target", shop.read("docs/target.md"), rightPlan)
	info, err := os.Stat(target)
	shop.must(err)
	testkit.Equal(t, "mode", info.Mode(), 0o664)
}

func TestFixLeavesAFileThatItCannotWriteSafely(t *testing.T) {
	shop := newShop(t)
	for _, c := range []struct {
		saved, why string
		mode       os.FileMode
	}{
		{wrongPlan, "it is read-only", 0o400},
		{"\ufeff" + wrongPlan + "\xa9\n", "it cannot be written back in its encoding", 0o600},
	} {
		plans := newFolder(t)
		shop.must(os.Chmod(plans.write("plan.md", c.saved), c.mode))
		testkit.Contains(t, shop.says(notChecked, Text, Request{Fix: true, Paths: []string{plans.path("plan.md")}}), "plan.md: not corrected: "+c.why)
		testkit.Equal(t, c.why, plans.read("plan.md"), c.saved)
	}
}

func TestFixLeavesANameThatMayBeAnother(t *testing.T) {
	shop := newShop(t)
	const plan = "`Line` is in `%s`.\n\n`cart.Total` is in `main.go:11`.\n"
	shop.says(wrong, Text, Request{Fix: true, Paths: []string{shop.write("plan.md", fmt.Sprintf(plan, "main.go:3"))}})
	testkit.Equal(t, "plan", shop.read("plan.md"), fmt.Sprintf(plan, "order/order.go:4"))
}

func TestAPermalinkIsCheckedButNotMovedToUncommittedLines(t *testing.T) {
	shop := newShop(t)
	permalink := "`Total` is in https://github.com/ada/shop/blob/" + shop.commit() + "/order/order.go#L14-L20\n"
	shop.git("remote", "add", "origin", "git@github.com:ada/shop.git")
	testkit.Contains(t, shop.about(wrong, "", strings.Replace(permalink, "L20", "L900", 1)), "[out-of-range]")

	shop.write("order/order.go", strings.Repeat("\n", 50)+shop.read("order/order.go"))
	shop.says(wrong, Text, Request{Fix: true, Paths: []string{shop.write("plan.md", permalink)}})
	testkit.Equal(t, "plan", shop.read("plan.md"), permalink)
}

func TestNoCredentialIsPrinted(t *testing.T) {
	shop, token, plansOwn := newShop(t), testkit.GitHubToken(1), testkit.GitHubToken(2)
	login := `def login(user, token="` + token + `", db="x://a:` + "hunter2" + `@acme.io"):`
	shop.write("auth.py", login+"\n    return user\n")
	shop.commit()
	plan := "`def login(tenant: str, realm: str)` in `auth.py` signs in.\n\n" +
		"Today `" + token[:len(token)-1] + "` is near it.\n\n" +
		"The current code in `auth.py:1-2`:\n\n```python\nconnect(\"" + strings.Repeat("a ", 35) + plansOwn + "\")\n```\n\nToday `" + plansOwn + "` is set.\n"
	answers := []string{shop.about(wrong, "HEAD", plan)}
	for _, format := range []Format{Text, JSON, GitHub} {
		answers = append(answers, shop.says(wrong, format, Request{Paths: []string{newFolder(t).write("plan.md", plan)}}))
	}
	for _, answer := range answers {
		testkit.Contains(t, answer, "[REDACTED]", "is not in the file")
		testkit.Equal(t, "the signature is held against a parser's", strings.Contains(answer, "other parameters than it has"), syntax.HasGrammars)
		testkit.Lacks(t, answer, token, "hunter2", plansOwn[:12])
	}

	quoted := "The current code in `auth.py:1-2`:\n\n```python\n" + login + "\n    return user\n```\n"
	testkit.Equal(t, "a true quote of the credential", shop.about(right, "", quoted), "1 citation: 0 errors.\n")
}
