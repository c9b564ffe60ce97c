package offline

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/uuid"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

const (
	linkedPlan   = "0b0e7c52-3d0e-4f6a-9a53-1f2f3c4d5e6f"
	linkedCommit = "1234e56789012345678901234567890123456789"
	yamlLink     = "groundplan: {plan: " + linkedPlan + `, revision: 3, commit: "` + linkedCommit + `"}`
	tomlLink     = `groundplan = {plan = "` + linkedPlan + `", revision = 3, commit = "` + linkedCommit + `"}`
)

var aLink = Link{Plan: uuid.MustParse(linkedPlan), Revision: 3, Commit: linkedCommit}

func savedAs(t *testing.T, content string) string {
	t.Helper()
	name := filepath.Join(t.TempDir(), "plan.md")
	testkit.Equal(t, "error", os.WriteFile(name, []byte(content), 0o600), nil)
	return name
}

func opened(t *testing.T, name string) Copy {
	t.Helper()
	c, err := OpenCopy(name)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// pulled returns the bytes of a file that was in step with a plan, once a change of that is merged into it.
func pulled(t *testing.T, name string, change func(Content) Content) string {
	t.Helper()
	c := opened(t, name)
	if _, err := c.Write(c.Merge(c.Content, change(c.Content), "revision 3"), aLink); err != nil {
		t.Fatal(err)
	}
	saved, _ := os.ReadFile(name)
	return string(saved)
}

func replacing(old, text string) func(Content) Content {
	return func(c Content) Content { return ContentOf(strings.Replace(c.Pack(), old, text, 1), c.Assumptions) }
}

func wide(text string) string {
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

func TestALinkIsAllThatAFileGains(t *testing.T) {
	for before, after := range map[string]string{
		"# Café":                            "---\nLINK\n---\n# Café",
		"\ufeff# A\r\nb\n":                  "\ufeff---\r\nLINK\r\n---\r\n# A\r\nb\n",
		"---\n# A rule, not front matter\n": "---\nLINK\n---\n---\n# A rule, not front matter\n",
		"---\nstatus: draft\n---\n# A\n":    "---\nLINK\nstatus: draft\n---\n# A\n",
		wide("# Café\r\n"):                  wide("---\r\n" + yamlLink + "\r\n---\r\n# Café\r\n"),
		"+++\ndraft = true\n[more]\n+++\nA": "+++\n" + tomlLink + "\ndraft = true\n[more]\n+++\nA",
	} {
		name := savedAs(t, before)
		body := opened(t, name).Content.Pack()
		testkit.Equal(t, before, pulled(t, name, replacing("", "")), strings.Replace(after, "LINK", yamlLink, 1))
		testkit.Equal(t, before+": its link", opened(t, name).Link, aLink)
		testkit.Equal(t, before+": its body", opened(t, name).Content.Pack(), body)
	}
}

func TestAMergeKeepsTheFilesForm(t *testing.T) {
	latin := func(text string) string {
		encoded, _ := charmap.Windows1252.NewEncoder().String(text)
		return encoded
	}
	const french = "Le café est déjà prêt, et la crème brûlée sera servie à côté.\n"
	for before, after := range map[string]string{
		"---\r\nLINK\r\n---\r\n\r\n# A\r\nold\r\nunix\nend":   "---\r\nLINK\r\n---\r\n\r\n# A\r\nné\r\nmore\r\nunix\nend",
		"---\nLINK\ntags: [a]\n...\nold\n":                    "---\nLINK\ntags: [a]\n...\nné\nmore\n",
		"+++\n" + tomlLink + "\ndraft = true\n+++\nold\n":     "+++\n" + tomlLink + "\ndraft = true\n+++\nné\nmore\n",
		"---\nLINK\n---\n~~~\nkey: code\n~~~\nold\n":          "---\nLINK\n---\n~~~\nkey: code\n~~~\nné\nmore\n",
		wide("---\r\n" + yamlLink + "\r\n---\r\nold\r\n"):     wide("---\r\n" + yamlLink + "\r\n---\r\nné\r\nmore\r\n"),
		latin("---\nLINK\n---\n" + french + french + "old\n"): latin("---\nLINK\n---\n" + french + french + "né\nmore\n"),
	} {
		name := savedAs(t, strings.Replace(before, "LINK", yamlLink, 1))
		testkit.Equal(t, before, pulled(t, name, replacing("old", "né\nmore")), strings.Replace(after, "LINK", yamlLink, 1))
	}
	c := opened(t, savedAs(t, latin(french+french)))
	testkit.Contains(t, c.CanHold(c.Merge(c.Content, replacing("café", "☕")(c.Content), "")).Error(), "save it as UTF-8")

	const example = "```\n" + assumptionsMark + "\n- An example\n" + endMark + "\n```\n"
	name := savedAs(t, "---\ntitle: A\n---\n"+example)
	testkit.Equal(t, "a line above the front matter, and marks in code", pulled(t, name, replacing("", "Above.\n")),
		"---\n"+yamlLink+"\ntitle: A\n---\nAbove.\n"+example)
	testkit.Equal(t, "assumptions", opened(t, name).Content.Assumptions, nil)

	pasted := func(Content) Content { return ContentOf("---\n"+yamlLink+"\nstatus: new\n---\n# A\n", nil) }
	testkit.Equal(t, "a file that was pasted into the editor", pulled(t, savedAs(t, ""), pasted), "---\n"+yamlLink+"\nstatus: new\n---\n# A\n")
}

func TestALinkIsReadAsFormattersWriteIt(t *testing.T) {
	for _, written := range []string{
		"groundplan:\n  plan: " + linkedPlan + "\n\n  revision: 3\n  commit: " + linkedCommit,
		"groundplan:\n  {\n    plan: '" + linkedPlan + "',\n    revision: 3,\n    commit: \"" + linkedCommit + "\",\n  }",
		"\"groundplan\": {\n  plan: https://plans.example/plans/" + linkedPlan + ", revision: 3, commit: " + linkedCommit + "\n}",
	} {
		c := opened(t, savedAs(t, "---\n"+written+"\n---\n# A\n"))
		testkit.Equal(t, written, c.Link, aLink)
		testkit.Equal(t, written+": its body", c.Content.Pack(), "# A\n")
	}
}

func TestAssumptionsComeBackAsTheyWere(t *testing.T) {
	const body = "# A\n<!-- groundplan: assumptions -->\n- Only quoted\n<!-- groundplan: end -->\n```\nLeft open"
	entries := []plan.Entry{
		{Text: "Cents only", IsTicked: true}, {Text: "Two\n\n- lines\n# and\n    more"}, {Text: "It says (confirmed)"},
		{Text: "It says (unconfirmed)", IsTicked: true}, {Text: "x\n" + endMark}, {Text: "- A dash"},
	}
	name := savedAs(t, "")
	testkit.Contains(t, pulled(t, name, func(Content) Content { return ContentOf(body, entries) }), "\n## Assumptions\n\n- Cents only (confirmed)\n")
	testkit.Equal(t, "content", opened(t, name).Content.IsSame(ContentOf(body, entries)), true)
	testkit.Equal(t, "assumptions", opened(t, name).Content.Assumptions, entries)
}

func TestAFileThatCannotBePushedSaysWhy(t *testing.T) {
	for text, why := range map[string]string{
		"---\na: 1\ngroundplan: yes\n---\n":                                                   `plan.md:3: the key "groundplan" must be`,
		"A\n<<<<<<< HEAD\nB\n=======\nC\n>>>>>>> main\n":                                      "plan.md:2: a conflict is still marked",
		"```\nB\n>>>>>>> revision 4\n```\n":                                                   "plan.md:3: a conflict is still marked",
		"# Café ✓\n\ncaf\xe9\n":                                                               "plan.md:3: this line is not UTF-8",
		"---\n<<<<<<< HEAD\n" + yamlLink + "\n=======\n" + yamlLink + "\n>>>>>>> main\n---\n": "the one with the later revision",
		"A\n" + assumptionsMark + "\n- B\n":                                                   "is missing after the assumptions",
		"A\n" + assumptionsMark + "\n- B\n## More\n" + endMark:                                `"## More" stands among the assumptions`,
	} {
		_, err := OpenCopy(savedAs(t, text))
		testkit.Contains(t, err.Error(), why)
	}
	opened(t, savedAs(t, "Git writes:\n```\n<<<<<<< HEAD\n=======\n>>>>>>> main\n```\n"))
}
