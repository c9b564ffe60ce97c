package planfile

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func repository(texts map[string]string) fstest.MapFS {
	files := fstest.MapFS{}
	for name, text := range texts {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return files
}

func holdTo(t *testing.T, files fstest.MapFS, want map[string]Plan) {
	t.Helper()
	finder, err := NewFinder(files)
	if err != nil {
		t.Fatal(err)
	}
	for file, plan := range want {
		got, isPlan := finder.PlanOf(file)
		testkit.Equal(t, file, got, plan)
		testkit.Equal(t, file+" is a plan", isPlan, plan != Plan{})
	}
}

func TestUsualPlaces(t *testing.T) {
	files := repository(map[string]string{
		"specs/001-fees/plan.md": "", ".kiro/specs/fees/tasks.md": "", "openspec/changes/fees/proposal.md": "", "specs/http/spec.md": "",
		"openspec/changes/archive/2026-fees/tasks.md": "", "testdata/specs/a/plan.md": "",
		"notes/linked.md":  "\ufeff---\r\ntitle: a\r\ngroundplan: {plan: 1, revision: 2}\r\n---\r\n",
		"work/fees/a.md":   "+++\ngroundplan = {plan = \"1\", folder = true}\n+++\n",
		"notes/mention.md": "---\ngroundplanned: yes\n---\ngroundplan: {plan: 1}\n",
	})
	want := map[string]Plan{
		"specs/001-fees/contracts/api.md":             {Path: "specs/001-fees"},
		".kiro/specs/fees/design.md":                  {Path: ".kiro/specs/fees"},
		"openspec/changes/fees/specs/cart/spec.md":    {Path: "openspec/changes/fees"},
		"openspec/changes/archive/2026-fees/tasks.md": {Path: "openspec/changes/archive/2026-fees", IsArchived: true},
		"docs/plans/completed/a.md":                   {Path: "docs/plans/completed/a.md", IsArchived: true},
		"work/fees/a.md":                              {Path: "work/fees"},
	}
	for _, plan := range strings.Fields(`docs/plans/a.md Docs/Plans/A.MD docs/superpowers/plans/a.md docs/exec-plans/active/a.md plans/a.md
		thoughts/shared/plans/a.md .claude/plans/a.md .opencode/plans/a.md web/docs/plans/a.md PLAN.md docs/fees.plan.md notes/linked.md`) {
		want[plan] = Plan{Path: plan}
	}
	for _, other := range strings.Fields(`README.md docs/plans.md docs/plans/README.md docs/plans/_template.md docs/plans/a.png specs/http/spec.md
		content/plans/pro.md docs/superpowers/specs/a.md testdata/specs/a/plan.md .specify/templates/plan-template.md notes/mention.md`) {
		want[other] = Plan{}
	}
	holdTo(t, files, want)
}

func TestARepositoryNamesItsOwn(t *testing.T) {
	settings := "\ufeff" + `{"plans": ["rfcs/*.md", "./design/*/", "/todo/", "ideas", "!docs/plans/pricing/", "!rfcs/0000.md"]}`
	holdTo(t, repository(map[string]string{SettingsFile: settings}), map[string]Plan{
		"rfcs/0001.md": {Path: "rfcs/0001.md"}, "rfcs/0000.md": {}, "design/fees/more/a.md": {Path: "design/fees"}, "design/a.md": {},
		"todo/a.md": {Path: "todo/a.md"}, "ideas/new/a.md": {Path: "ideas/new/a.md"}, "ideas/a.txt": {},
		"docs/plans/pricing/pro.md": {}, "docs/plans/a.md": {Path: "docs/plans/a.md"},
	})
}

func TestBadSettingsNameTheirFault(t *testing.T) {
	for text, fault := range map[string]string{
		`{"plan": []}`: `unknown field "plan"`, `{"plans": "a"}`: "not JSON of the form", `{"plans": ["a/[b"]}`: `"a/[b" is not a glob`,
		strings.Repeat(" ", maxSettingsBytes+1): "larger than 64 KiB",
	} {
		_, err := NewFinder(repository(map[string]string{SettingsFile: text}))
		if err == nil {
			t.Fatalf("%.30q was accepted", text)
		}
		testkit.Contains(t, err.Error(), fault)
	}
}
