package step

import (
	"fmt"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/internal/check/doc"

	"github.com/google/uuid"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func titles(body string) string {
	var all []string
	for _, step := range find(body) {
		if step.Ticked {
			step.Title += " ✓"
		}
		all = append(all, step.Title)
	}
	return strings.Join(all, " | ")
}

func TestStepsAreWhatAPlanAlreadyHas(t *testing.T) {
	for body, want := range map[string]string{
		"- [ ] One\n  - [x] Its part\n- [X] **Two** `a.go`\n- Neither\n":                           "One | Two a.go ✓",
		"## Step 1: One\n- [x] a\n- [x] b\n## Step 2 — Two\n- [x] a\n- [ ] b\n":                    "Step 1: One ✓ | Step 2 — Two",
		"### ✅ Task 1.1: One\n#### Step 1: Its part\n### Task B: Two\n":                            "✅ Task 1.1: One | Task B: Two",
		"# Refunds\n1. No step\n## Implementation steps\n1. One\n   1. Its part\n2) Two\n":         "One | Two",
		"# Refunds\n## Steps\n### 1. One\n### 2. Two\n## Risks\n### 1. No step\n":                  "1. One | 2. Two",
		"**Steps:**\n\n1. One\n2. Two\n":                                                           "One | Two",
		"## Tasks\n- [ ] One\n## Acceptance criteria\n- [ ] No step\n":                             "One",
		"## Checklist\n- [ ] Only this\n":                                                          "Only this",
		"## Phase 1: One\nText.\n## Phase 2: Two\n## Success criteria\n- [ ] No step\n":            "Phase 1: One | Phase 2: Two",
		"## Phase 1\n- [ ] One\n## Phase 2\n- [ ] Two\n":                                           "One | Two",
		"## Steps\r\n\r\n1. One\r\n   wrapped\r\n2. Two\r\n":                                       "One wrapped | Two",
		"## Steps to reproduce\n1. No\n```\n- [ ] No\n## Step 1\n```\n> - [ ] No\n":                "",
		"\ufeff## Step 1: One\n## Step 2: Two\n":                                                   "Step 1: One | Step 2: Two",
		"- Backend\n  - [ ] One\n  - [x] Two\n- Pages\n  - [ ] Three\n":                            "One | Two ✓ | Three",
		"## Implementation\n### Backend\n1. One\n### Pages\n1. Two\n":                              "One | Two",
		"## Implementation\n### Options\n1. No step\n### Steps\n1. One\n":                          "One",
		"## Tasks\n### Input validation\n- [ ] One\n## Validation\n- [ ] No step\n":                "One",
		"## Recent changes\n1. No step\n## Steps\n1. One\n":                                        "One",
		"**Steps:**\n\n1. One\n\n```\ncode\n```\n\n2. Two\n":                                       "One | Two",
		"- [ ]\n- [ ] Read https://example.com/a\n- [ ] A &amp; b\\_c `&lt;`\n":                    "Read https://example.com/a | A & b_c &lt;",
		"## Phase 1\n**Step 1:** One\n\nText.\n\n**Step 2: Two**\n\nStep 3 is only named.\n":       "Step 1: One | Step 2: Two",
		"## Task 1: One\n**Step 1: Its part**\n":                                                   "Task 1: One",
		"## Steps to reproduce\n**Step 1:** No\n":                                                  "",
		"## 步骤 1：保存期限\n\n加字段。\n\n## 第二步 提醒\n\n## 步骤说明\n":                                           "步骤 1：保存期限 | 第二步 提醒",
		"## 实施步骤\n1. 加字段\n2. 发邮件\n## 验收标准\n- [ ] 不是步骤\n":                                           "加字段 | 发邮件",
		"## ステップ1: 保存\n## 2단계: 알림\n## Шаг 3. Письмо\n":                                             "ステップ1: 保存 | 2단계: 알림 | Шаг 3. Письмо",
		"## Schritt 1\n## Paso 2\n## Étape 3\n## Passo 4\n## Schrittweise\n":                       "Schritt 1 | Paso 2 | Étape 3 | Passo 4",
		"## Aufgaben\n1. Das Feld anlegen\n## Risiken\n1. Die Daten sind alt\n":                    "Das Feld anlegen",
		"---\ntitle: Step 1\n---\n- [ ] One\r- [x] Two\r":                                          "One | Two ✓",
		"### Task 1: Store\n\n- [x] Add the field\n\n## Context\n\n- [ ] The desk opens at nine\n": "Task 1: Store ✓",
		"## Task A new name\n## Step by step\n## Task description\n":                               "",
	} {
		testkit.Equal(t, body, titles(body), want)
	}
	testkit.Equal(t, "steps past the limit", len(find(strings.Repeat("- [ ] a\n", 2*doc.MaxSteps))), doc.MaxSteps)
}

func TestAStepHasAllOfItsTextAndNoMore(t *testing.T) {
	for body, want := range map[string]string{
		"## Steps\n1. One\n- in `a.go`\n\nAnd more.\n\n2. Two\n": "1. One\n- in `a.go`\n\nAnd more.\n\n",
		"**Step 1: One**\n\n- its part\n\n## Risks\n":            "**Step 1: One**\n\n- its part\n\n",
		"- Backend\n  - [ ] One\n    - its part\n- Pages\n":      "  - [ ] One\n    - its part\n",
	} {
		first := find(body)[0]
		testkit.Equal(t, body, body[first.Start:first.End], want)
	}
}

func FuzzStepsLieInOrderWithinTheBody(f *testing.F) {
	f.Add("# T\n## Steps\n1. a\n\n   b\n2.\n3. ```\n   c\n\n---\n| a |\n|---|\n\nStep 1\n===\n- [ ] d\n\n[a]: b\n")
	f.Add("\ufeff## Steps\n1. a\n- b\n  - [ ] c\n\n  d\n2. e\n\nf\n\n3. g\n")
	f.Fuzz(func(t *testing.T, body string) {
		end := 0
		for _, step := range find(body) {
			if step.Start < end || step.End < step.Start || step.End > len(body) || step.Line != 1+strings.Count(body[:step.Start], "\n") {
				t.Fatalf("%+v, after byte %d", step, end)
			}
			end = step.End
		}
	})
}

// follow gives the list a task list of some items, and returns its ids and statuses.
func follow(list *List, items ...string) string {
	list.Follow(list.Revision+1, find("- "+strings.Join(items, "\n- ")))
	var all []string
	for _, step := range list.Steps {
		all = append(all, fmt.Sprint(step.ID, ":", step.Status))
	}
	return strings.Join(all, " ")
}

func person(login string) account.Actor {
	return account.Actor{Kind: "person", For: account.Member{Account: uuid.NewSHA1(uuid.Nil, []byte(login)), Login: login}}
}

func TestAStepKeepsItsIDAndState(t *testing.T) {
	const (
		table    = "[ ] Add the refunds table in `sql/refunds.sql`"
		route    = "[ ] Serve POST /refunds from `api/refund.go`"
		reworded = "[ ] Expose POST /refunds in `api/refund.go`, for support"
		manual   = "[ ] Describe it in the manual"
	)
	var list List
	testkit.Equal(t, "at first", follow(&list, table, route, manual), "s1:todo s2:todo s3:todo")
	_, _ = list.Apply("s2", Change{Status: Done, By: person("ada")})
	testkit.Equal(t, "reworded", follow(&list, table, reworded, manual), "s1:todo s2:done s3:todo")
	testkit.Equal(t, "moved", follow(&list, manual, "[x] Agree on limits", reworded, table), "s3:todo s4:done s2:done s1:todo")
	testkit.Equal(t, "replaced", follow(&list, manual, "[ ] Agree on limits", "[ ] Mail the customer", table), "s3:todo s4:todo s5:todo s1:todo")
	testkit.Equal(t, "restored", follow(&list, table, reworded), "s1:todo s2:done")

	list = List{}
	follow(&list, "[ ] Write tests for `cart.go`", "[ ] Write tests for `order.go`")
	_, _ = list.Apply("s1", Change{Status: Done, By: person("ada")})
	testkit.Equal(t, "its twin stays", follow(&list, "[ ] Write tests for `order.go`"), "s2:todo")
	_, _ = list.Apply("s2", Change{Status: Done, By: person("ada")})
	testkit.Equal(t, "its file moved", follow(&list, "[ ] Write tests for `shop/order.go`"), "s2:done")
	testkit.Equal(t, "the same work on another file", follow(&list, "[ ] Write tests for `tax.go`"), "s3:todo")
}

func TestNextIsNeverFinishedByMistake(t *testing.T) {
	var list List
	follow(&list, "[ ] One", "[ ] Two")
	_, _ = list.Apply(Next, Change{Status: Doing, By: person("ada")})
	for _, status := range []Status{Done, Blocked, Todo} {
		if step, err := list.Apply(Next, Change{Status: status, By: person("ada")}); err == nil {
			t.Errorf("%s, which nobody took, became %s", step.ID, status)
		}
	}
}

func TestATakenStepIsItsTakers(t *testing.T) {
	var list List
	follow(&list, "[ ] One", "[ ] Two")
	outcome := func(id string, change Change) string {
		step, err := list.Apply(id, change)
		if fault.Is(err, fault.Conflict) {
			return "conflict"
		}
		return step.ID
	}
	ada, grace := person("ada"), person("grace")
	for i, try := range []struct{ got, want string }{
		{outcome(Next, Change{Status: Doing, By: ada, Origin: "a"}), "s1"},
		{outcome(Next, Change{Status: Doing, By: ada, Origin: "a"}), "s1"}, // the same request again
		{outcome("s1", Change{Status: Doing, By: ada}), "conflict"},        // another agent of hers
		{outcome("s1", Change{Status: Done, By: grace}), "conflict"},
		{outcome("s1", Change{Status: Todo, By: grace, ByOwner: true}), "s1"},
		{outcome("s1", Change{Status: Done, By: grace}), "s1"},
		{outcome("s1", Change{Status: Doing, By: ada}), "conflict"},
		{outcome(Next, Change{Status: Doing, By: ada}), "s2"},
		{outcome(Next, Change{Status: Doing, By: grace}), "conflict"},
	} {
		testkit.Equal(t, fmt.Sprint("change ", i), try.got, try.want)
	}
	list.Forget(ada.For.Account)
	testkit.Equal(t, "a deleted account's step", list.Steps[1].Status, Todo)
}

func find(body string) []Written {
	parsed, err := doc.Parse(body)
	if err != nil {
		return nil
	}
	return Find(parsed)
}
