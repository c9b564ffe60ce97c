package plan_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/testing/servicetest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func TestRefusedWriteSavesNothing(t *testing.T) {
	p, ctx := servicetest.NewPlanning(t, shop), t.Context()
	h := p.Open(p.Owner, plan.Writing) // before the save, so that the base is held to the store and not to the handle
	before := p.Save(p.Owner, "one two two")
	stale, _ := errors.AsType[*plan.StaleError](errorOf(h.Save(ctx, new(0), plan.DocumentInput{Body: "late"})))
	testkit.Equal(t, "an old base", []int{stale.Base, stale.Current}, []int{0, 1})

	assuming := func(texts ...string) (document plan.DocumentInput) {
		for _, text := range texts {
			document.Assumptions = append(document.Assumptions, plan.AssumptionInput{Text: text})
		}
		return document
	}
	for _, c := range []struct {
		field string
		err   error
	}{
		{"body", errorOf(h.Save(ctx, nil, plan.DocumentInput{Body: strings.Repeat("é", plan.MaxBodyChars+1)}))},
		{"body", errorOf(h.Save(ctx, nil, plan.DocumentInput{Body: "a\x00"}))},
		{"assumptions", errorOf(h.Save(ctx, nil, assuming(strings.Split(strings.Repeat("x", plan.MaxAssumptions+1), "")...)))},
		{"assumptions.1.text", errorOf(h.Save(ctx, nil, assuming("x", " ")))},
		{"assumptions.0.text", errorOf(h.Save(ctx, nil, assuming(strings.Repeat("x", plan.MaxAssumptionChars+1))))},
		{"edits.1.old", errorOf(h.Edit(ctx, nil, []plan.Edit{{Old: "one", New: "1"}, {Old: "one", New: "2"}}, nil))},
		{"edits.0.old", errorOf(h.Edit(ctx, nil, []plan.Edit{{Old: "two", New: "2"}}, nil))},
	} {
		if refusal, ok := errors.AsType[*fault.Error](c.err); !ok || refusal.Field != c.field {
			t.Errorf("want a refusal of %s, got %v", c.field, c.err)
		}
	}
	fenced := p.Owner
	fenced.Fence = &account.Fence{Turn: uuid.New(), Epoch: 1, Origin: "1/0"}
	if _, err := p.Open(fenced, plan.Writing).Save(ctx, nil, plan.DocumentInput{Body: "late"}); !errors.Is(err, plan.ErrFenced) {
		t.Errorf("a save for a turn that is not running: %v", err)
	}
	testkit.Equal(t, "document", p.Now().Document, before.Document)
	testkit.Equal(t, "revision", p.Now().Revision, 1)
}

func TestConfirmationStaysWithWhoeverGaveIt(t *testing.T) {
	p := servicetest.NewPlanning(t, shop)
	model := p.Owner.As(account.Model)
	p.Save(p.Owner, "",
		plan.AssumptionInput{Text: "kept", Confirmed: new(true)}, plan.AssumptionInput{Text: "undone", Confirmed: new(true)})
	saved := p.Save(model, "",
		plan.AssumptionInput{Text: "kept "}, plan.AssumptionInput{Text: "undone", Confirmed: new(false)},
		plan.AssumptionInput{Text: "claimed", Confirmed: new(true), ConfirmedBy: "person"}, plan.AssumptionInput{Text: "new"})
	testkit.Equal(t, "after a model's save", saved.Document.Assumptions, []plan.Assumption{
		{Text: "kept ", Confirmed: true, ConfirmedBy: account.Person, Confirmer: "ada"}, {Text: "undone"},
		{Text: "claimed", Confirmed: true, ConfirmedBy: account.Model, Confirmer: "ada"}, {Text: "new"},
	})
	restored, err := p.Open(model, plan.Writing).Restore(t.Context(), nil, 1)
	p.Must(err)
	testkit.Equal(t, "after a model's restore", restored.Document.Assumptions[1].ConfirmedBy, account.Person)
}

func TestPersonConfirmsWhatAModelHadConfirmed(t *testing.T) {
	p := servicetest.NewPlanning(t, shop)
	p.Save(p.Owner.As(account.Model), "", plan.AssumptionInput{Text: "A", Confirmed: new(true)})
	p.Must(p.Open(p.Owner, plan.Writing).ToggleConfirmation(t.Context(), 1, 0))
	testkit.Equal(t, "assumptions", p.Now().Document.Assumptions, []plan.Assumption{{Text: "A", Confirmed: true, ConfirmedBy: account.Person, Confirmer: "ada"}})
}

func TestCitationSaysOnlyWhatWasChecked(t *testing.T) {
	p := servicetest.NewPlanning(t, shop)
	want := func(when string, want ...citation.State) {
		t.Helper()
		var states []citation.State
		for _, c := range p.Now().Citations {
			states = append(states, c.State)
		}
		testkit.Equal(t, when, states, want)
	}
	endOutage := p.GitHub.Outage()
	p.Save(p.Owner, "`src/order.go:1-2` `src/order.go:2-3` `src/order.go:9` `src/absent.go`")
	want("in an outage", citation.Unchecked, citation.Unchecked, citation.Unchecked, citation.Unchecked)
	endOutage()
	want("before any read", citation.Unread, citation.Unread, citation.OutOfRange, citation.Missing)

	lines := []source.Excerpt{{Path: "src/order.go", Lines: []source.LineRange{{Start: 1, End: 2}}}}
	h, call := p.Open(p.Owner, plan.Reading), plan.Call{Tool: "get_file_contents", Status: "file"}
	p.Must(h.Record(t.Context(), call, lines, nil))
	want("after a read that served nothing", citation.Unread, citation.Unread, citation.OutOfRange, citation.Missing)
	p.Must(h.Record(t.Context(), call, lines, lines))
	want("after two lines were served", citation.Verified, citation.Unread, citation.OutOfRange, citation.Missing)
}

func TestTickingABoxSaysNothingNew(t *testing.T) {
	const open = "- [ ] One\n  1. [ ] Two\n\nIt shows [ ] here.\n\n```md\n- [ ] A sample\n```\n"
	for now, isSame := range map[string]bool{
		strings.Replace(open, "[ ]", "[x]", 2): true, strings.Replace(open, "[ ]", "[/]", 1): true,
		strings.Replace(open, "[ ] One", "[x] None", 1): false, strings.Replace(open, "[ ] One", "[-] One", 1): false,
		strings.Replace(open, "shows [ ]", "shows [x]", 1): false, strings.Replace(open, "[ ] A", "[x] A", 1): false,
	} {
		testkit.Equal(t, now, plan.Document{Body: open}.SaysTheSame(plan.Document{Body: now}), isSame)
	}
}
