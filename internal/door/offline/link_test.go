package offline

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/uuid"
	"golang.org/x/text/encoding/unicode"

	"github.com/groundplan/groundplan/internal/testing/testkit"
)

const (
	linkedPlan = "0b0e7c52-3d0e-4f6a-9a53-1f2f3c4d5e6f"
	yamlLink   = "groundplan: {plan: " + linkedPlan + `, revision: 3, commit: "1234e56"}`
)

func savedAs(t *testing.T, content string) File {
	t.Helper()
	name := filepath.Join(t.TempDir(), "plan.md")
	if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	file, err := ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestALinkIsAllThatAFileGains(t *testing.T) {
	link := Link{Plan: uuid.MustParse(linkedPlan), Revision: 3, Commit: "1234e56"}
	wide := func(text string) string {
		encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		return encoded
	}
	for before, after := range map[string]string{
		"# Café":                            "---\nLINK\n---\n# Café",
		"\ufeff# A\r\nb\n":                  "\ufeff---\r\nLINK\r\n---\r\n# A\r\nb\n",
		"---\n# A rule, not front matter\n": "---\nLINK\n---\n---\n# A rule, not front matter\n",
		"---\nstatus: draft\n---\n# A\n":    "---\nLINK\nstatus: draft\n---\n# A\n",
		wide("# Café\r\n"):                  wide("---\r\n" + yamlLink + "\r\n---\r\n# Café\r\n"),
		"+++\ndraft = true\n[more]\n+++\nA": "+++\ngroundplan = {plan = \"" + linkedPlan + "\", revision = 3, commit = \"1234e56\"}\ndraft = true\n[more]\n+++\nA",
		"---\na: 1\ngroundplan:\n  plan: x\n\n  revision: 1\nb: 2\n---\nA": "---\na: 1\nLINK\nb: 2\n---\nA",
	} {
		file := savedAs(t, before)
		linked, err := file.Remember(link)
		testkit.Equal(t, before+": error", err, nil)
		saved, _ := os.ReadFile(file.Name)
		testkit.Equal(t, before, string(saved), strings.Replace(after, "LINK", yamlLink, 1))
		read, _ := linked.Link()
		testkit.Equal(t, before+": its link", read, link)
		testkit.Equal(t, before+": its body", linked.BodyWithoutLink(), file.BodyWithoutLink())
	}
}

func TestALinkIsReadAsFormattersWriteIt(t *testing.T) {
	for _, written := range []string{
		"groundplan:\n  plan: " + linkedPlan + "\n  revision: 3\n  commit: 1234e56",
		"groundplan:\n  {\n    plan: '" + linkedPlan + "',\n    revision: 3,\n    commit: \"1234e56\",\n  }",
		"\"groundplan\": {\n  plan: https://plans.example/plans/" + linkedPlan + ", revision: 3, commit: 1234e56\n}",
	} {
		file := savedAs(t, "---\n"+written+"\n---\n# A\n")
		link, err := file.Link()
		testkit.Equal(t, written+": error", err, nil)
		testkit.Equal(t, written, link, Link{Plan: uuid.MustParse(linkedPlan), Revision: 3, Commit: "1234e56"})
		testkit.Equal(t, written+": its body", file.BodyWithoutLink(), "# A\n")
	}
	_, err := savedAs(t, "---\na: 1\ngroundplan: yes\n---\n").Link()
	testkit.Contains(t, err.Error(), `plan.md:3: the key "groundplan" must be`)
}
