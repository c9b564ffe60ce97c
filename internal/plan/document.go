package plan

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/check/citation"
)

// The bounds of a document.
const (
	MaxBodyChars       = 200_000
	MaxAssumptions     = 200
	MaxAssumptionChars = 2_000
)

// Document is what a plan says.
type Document struct {
	Body        string       `json:"body"` // Markdown
	Assumptions []Assumption `json:"assumptions"`
}

// Assumption is something that the plan takes to be true.
type Assumption struct {
	Text        string            `json:"text"`
	Confirmed   bool              `json:"confirmed"`
	ConfirmedBy account.ActorKind `json:"confirmedBy,omitempty"`
	// Confirmer is the login of that person, or of the one for whom that model or client acted.
	Confirmer string `json:"confirmedByLogin,omitempty"`
}

// Who ends the sentence that says which kind of actor confirmed the assumption.
func (a Assumption) Who() string {
	if a.ByPerson() {
		return "@" + a.Confirmer
	}
	return "for @" + a.Confirmer
}

// confirmedBy returns the assumption as an actor has confirmed it.
func (a Assumption) confirmedBy(actor account.Actor) Assumption {
	return Assumption{Text: a.Text, Confirmed: true, ConfirmedBy: actor.Kind, Confirmer: actor.For.Login}
}

// SaysTheSame reports whether two documents differ at most in their line ends, in which boxes are ticked, and in what is confirmed.
// Such a change ends no approval.
func (d Document) SaysTheSame(other Document) bool {
	return slices.EqualFunc(d.Texts(), other.Texts(), func(a, b string) bool { return a == b || unticked(WithLF(a)) == unticked(WithLF(b)) })
}

// ByPerson reports whether a person has confirmed the assumption. A model's or a client's word for it is not that.
func (a Assumption) ByPerson() bool {
	return a.Confirmed && a.ConfirmedBy != account.Model && a.ConfirmedBy != account.Client
}

// AssumptionInput is an assumption as a writer gives it.
type AssumptionInput struct {
	Text string `json:"text" required:"true" max:"2000"`
	// Confirmed is nil to keep what the plan says of the same text.
	Confirmed *bool `json:"confirmed" about:"True only if the person confirmed it. Absent keeps it as it is"`
	// These two are ignored. They are accepted so that a writer can send back what it read.
	ConfirmedBy string `json:"confirmedBy" about:"Set by the server"`
	Confirmer   string `json:"confirmedByLogin"`
}

// DocumentInput is a whole document as a writer gives it.
type DocumentInput struct {
	Body        string            `json:"body" required:"true" max:"200000" about:"Markdown"`
	Assumptions []AssumptionInput `json:"assumptions" required:"true" max:"200"`
}

// StaleError refuses a write that was made against another revision than the plan's.
type StaleError struct {
	Base, Current int
	// Advice says what to do instead. Without any, a program is told how to save again.
	Advice string
}

func (e *StaleError) Error() string { return e.Unwrap().Error() }

func (e *StaleError) Unwrap() error {
	if e.Advice == "" {
		return fault.New(fault.Conflict, "The plan is at revision %d, not %d.", e.Current, e.Base).
			AdvisePrograms("Read it again, merge your change, and save with baseRevision %d.", e.Current)
	}
	return fault.New(fault.Conflict, "The plan is at revision %d, not %d. %s", e.Current, e.Base, e.Advice)
}

// Save appends document as a new revision. With a base, it reports *StaleError unless the plan is
// at that revision.
func (h *Handle) Save(ctx context.Context, base *int, document DocumentInput) (Plan, error) {
	return h.revise(ctx, base, func(current Document) (Document, error) {
		return Document{document.Body, attribute(document.Assumptions, current.Assumptions, h.caller.Actor)}, nil
	})
}

// revise is the one way in which a document changes.
func (h *Handle) revise(ctx context.Context, base *int, change func(Document) (Document, error)) (Plan, error) {
	if err := h.Require(Writing); err != nil {
		return Plan{}, err
	}
	if err := h.RequireRoom(ctx); err != nil {
		return Plan{}, err
	}
	var revised Plan
	state, err := h.Change(ctx, Writing, func(ctx context.Context, tx *Tx) (_ *News, err error) {
		if revised, err = h.service.Store.Plan(ctx, tx); err != nil {
			return nil, err
		}
		return h.service.appendTo(ctx, tx, &revised, base, change)
	})
	if err != nil {
		return Plan{}, err
	}
	revised.State, revised.Report = state, citation.Report{}
	_ = h.service.Steps.FollowSave(ctx, h, &revised) // the save is committed, and otherwise the next use of the steps does this
	return h.shown(ctx, revised), nil
}

// appendTo gives a plan its next revision. If the author's Origin has saved one already, it gives it that.
func (s *Service) appendTo(ctx context.Context, tx *Tx, p *Plan, base *int, change func(Document) (Document, error)) (*News, error) {
	if origin := tx.Author().Origin(); origin != "" {
		earlier, err := s.Store.RevisionByOrigin(ctx, tx, origin)
		if !fault.Is(err, fault.NotFound) {
			p.Revision, p.Document = earlier.Number, earlier.Document
			return NoNews(), err
		}
	}
	if base != nil && *base != p.Revision {
		return nil, &StaleError{Base: *base, Current: p.Revision}
	}
	next, err := change(p.Document)
	if err != nil {
		return nil, err
	}
	if err := next.check(); err != nil {
		return nil, err
	}
	changesContent := !next.SaysTheSame(p.Document)
	saved, err := s.Store.AppendRevision(ctx, tx, next, changesContent)
	p.Revision, p.Document, p.UpdatedAt = saved.Number, next, saved.CreatedAt
	if changesContent {
		p.ContentRevision = saved.Number
	}
	return Tell(savedEvent(saved)), err
}

// attribute settles whether each assumption is confirmed, and by whom: whoever confirmed the same text
// before, else the author.
func attribute(inputs []AssumptionInput, previous []Assumption, author account.Actor) []Assumption {
	comparedText := func(text string) string { return strings.TrimSpace(WithLF(text)) }
	confirmed := map[string]Assumption{}
	for _, assumption := range slices.Backward(previous) {
		if assumption.Confirmed {
			confirmed[comparedText(assumption.Text)] = assumption
		}
	}
	attributed := make([]Assumption, len(inputs))
	for i, input := range inputs {
		assumption := confirmed[comparedText(input.Text)]
		switch {
		case input.Confirmed == nil:
		case !*input.Confirmed:
			assumption = Assumption{}
		case !assumption.Confirmed:
			assumption = assumption.confirmedBy(author)
		}
		assumption.Text = input.Text
		attributed[i] = assumption
	}
	return attributed
}

func (d Document) check() error {
	if err := CheckText("body", d.Body, MaxBodyChars); err != nil {
		return err
	}
	if len(d.Assumptions) > MaxAssumptions {
		return fault.Invalid("assumptions", "A plan has at most %d assumptions.", MaxAssumptions)
	}
	for i, assumption := range d.Assumptions {
		field := fmt.Sprintf("assumptions.%d.text", i)
		if strings.TrimSpace(assumption.Text) == "" {
			return fault.Invalid(field, "%q must not be empty.", field)
		}
		if err := CheckText(field, assumption.Text, MaxAssumptionChars); err != nil {
			return err
		}
	}
	return nil
}

// CheckText refuses text that is longer than limit characters or cannot be stored.
func CheckText(field, text string, limit int) error {
	if chars := utf8.RuneCountInString(text); chars > limit {
		return fault.Invalid(field, "%q has %d characters; the limit is %d.", field, chars, limit)
	}
	if !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		return fault.Invalid(field, "%q must be UTF-8 without a NUL character.", field)
	}
	return nil
}
