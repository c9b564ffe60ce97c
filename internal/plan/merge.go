package plan

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/base/linediff"
	"github.com/groundplan/groundplan/internal/base/merge"
)

// MaxQuestions bounds the choices that a person is asked to make about a body.
const MaxQuestions = 100

// Draft is a document that a person wrote, starting from the revision Base.
type Draft struct {
	Base int
	Document
	// Choices settle overlaps, by Overlap.ID.
	Choices map[string]merge.Choice
}

// Overlap is a place that a draft and a later revision both changed, in different ways.
type Overlap struct {
	ID string
	// Line is where it starts in the body of the draft's base. It is 0 for assumptions.
	Line int
	// Mine and Theirs are unified diffs from the base: to the draft, and to the current revision.
	Mine, Theirs string
	// Choice is empty until the person has chosen.
	Choice merge.Choice
}

// OverlapError refuses a draft until each of its overlaps has a choice. It lists the settled ones too.
type OverlapError struct{ Overlaps []Overlap }

func (e *OverlapError) Error() string { return e.Unwrap().Error() }

func (e *OverlapError) Unwrap() error {
	return fault.New(fault.Conflict, "The plan was saved while you were editing, and some of the changes overlap yours.")
}

// errUnchanged ends a write that would save what the plan says already.
var errUnchanged = errors.New("the document is unchanged")

// SaveDraft merges a draft with whatever was saved since its base, and appends the result unless the plan
// says that already. It reports *OverlapError, and saves nothing, if a choice is needed.
func (h *Handle) SaveDraft(ctx context.Context, draft Draft) error {
	if err := draft.check(); err != nil {
		return err
	}
	base, err := h.documentAt(ctx, draft.Base)
	if err != nil {
		return err
	}
	return h.reviseIfChanged(ctx, func(current Document) (Document, error) {
		return draft.mergeInto(base, current, h.caller.Actor)
	})
}

func (h *Handle) assumptionAt(ctx context.Context, revision, index int) (Assumption, error) {
	document, err := h.documentAt(ctx, revision)
	if err != nil {
		return Assumption{}, err
	}
	if index < 0 || index >= len(document.Assumptions) {
		return Assumption{}, fault.Invalid("index", "Revision %d has no such assumption.", revision)
	}
	return document.Assumptions[index], nil
}

// ToggleConfirmation confirms the assumption at index in the revision base, or undoes that if a person had
// confirmed it there. Later revisions do not stand in its way while they keep the assumption's text.
func (h *Handle) ToggleConfirmation(ctx context.Context, base, index int) error {
	shown, err := h.assumptionAt(ctx, base, index)
	if err != nil {
		return err
	}
	toggled := Assumption{Text: shown.Text, Confirmed: !shown.ByPerson()}
	if toggled.Confirmed {
		toggled = toggled.confirmedBy(h.caller.Actor)
	}
	return h.reviseIfChanged(ctx, func(current Document) (Document, error) {
		at := index
		if at >= len(current.Assumptions) || current.Assumptions[at].Text != toggled.Text {
			at = slices.IndexFunc(current.Assumptions, func(a Assumption) bool { return a.Text == toggled.Text })
		}
		if at < 0 {
			return current, fault.New(fault.Conflict, "The assumption was reworded or removed after the page was loaded. Read it again.")
		}
		if current.Assumptions[at].ByPerson() != toggled.Confirmed {
			current.Assumptions = slices.Clone(current.Assumptions)
			current.Assumptions[at] = toggled
		}
		return current, nil
	})
}

// AddAssumption appends an assumption, unless the plan has it.
func (h *Handle) AddAssumption(ctx context.Context, text string) error {
	return h.reviseIfChanged(ctx, func(current Document) (Document, error) {
		if !slices.ContainsFunc(current.Assumptions, func(a Assumption) bool { return a.Text == text }) {
			current.Assumptions = append(slices.Clone(current.Assumptions), Assumption{Text: text})
		}
		return current, nil
	})
}

// RemoveAssumption removes the assumption at index in the revision base, unless it has been removed or reworded since.
func (h *Handle) RemoveAssumption(ctx context.Context, base, index int) error {
	shown, err := h.assumptionAt(ctx, base, index)
	if err != nil {
		return err
	}
	return h.reviseIfChanged(ctx, func(current Document) (Document, error) {
		if at := slices.IndexFunc(current.Assumptions, func(a Assumption) bool { return a.Text == shown.Text }); at >= 0 {
			current.Assumptions = slices.Delete(slices.Clone(current.Assumptions), at, at+1)
		}
		return current, nil
	})
}

// documentAt returns the document of a revision. That of revision 0 is empty.
func (h *Handle) documentAt(ctx context.Context, number int) (Document, error) {
	if number == 0 {
		return Document{}, nil
	}
	revision, err := h.RevisionAt(ctx, number)
	return revision.Document, err
}

func (h *Handle) reviseIfChanged(ctx context.Context, change func(Document) (Document, error)) error {
	_, err := h.revise(ctx, nil, func(current Document) (Document, error) {
		next, err := change(current)
		if err == nil && next.Body == current.Body && slices.Equal(next.Assumptions, current.Assumptions) {
			return next, errUnchanged
		}
		return next, err
	})
	if errors.Is(err, errUnchanged) {
		return nil
	}
	return err
}

// mergeInto makes in current the changes that lead from base to the draft.
func (d Draft) mergeInto(base, current Document, author account.Actor) (Document, error) {
	var overlaps []Overlap
	merged := current
	if before, mine := WithLF(base.Body), WithLF(d.Body); mine != before {
		merged.Body, overlaps = d.mergeBody(before, mine, WithLF(current.Body))
	}
	if before := entriesOf(base.Assumptions); !slices.Equal(entriesOf(d.Assumptions), before) {
		entries, questions := d.mergeAssumptions(before, entriesOf(current.Assumptions))
		merged.Assumptions, overlaps = attributeTicks(entries, current.Assumptions, author), append(overlaps, questions...)
	}
	if slices.ContainsFunc(overlaps, func(o Overlap) bool { return o.Choice == "" }) {
		return Document{}, &OverlapError{overlaps}
	}
	return merged, nil
}

// mergeBody asks about each overlap by itself or, past MaxQuestions, about runs of them.
func (d Draft) mergeBody(base, mine, theirs string) (body string, overlaps []Overlap) {
	var found []merge.Overlap
	body = merge.Text(base, mine, theirs, func(o merge.Overlap) merge.Choice {
		found = append(found, o)
		return merge.Both
	})
	if len(found) == 0 {
		return body, nil
	}
	perQuestion := (len(found) + MaxQuestions - 1) / MaxQuestions
	for run := range slices.Chunk(found, perQuestion) {
		overlaps = append(overlaps, d.question("body-"+merge.ID(run...), run[0].Line, run...))
	}
	asked := 0
	return merge.Text(base, mine, theirs, func(merge.Overlap) merge.Choice {
		choice := overlaps[asked/perQuestion].Choice
		asked++
		return choice
	}), overlaps
}

// question describes overlaps that take one choice, with the draft's choice if it has one.
func (d Draft) question(id string, line int, run ...merge.Overlap) Overlap {
	var mine, theirs strings.Builder
	for _, o := range run {
		mine.WriteString(shownChange(o.Base, o.Mine))
		theirs.WriteString(shownChange(o.Base, o.Theirs))
	}
	overlap := Overlap{ID: id, Line: line, Mine: mine.String(), Theirs: theirs.String()}
	if d.Choices[id].Valid() {
		overlap.Choice = d.Choices[id]
	}
	return overlap
}

// WithLF gives text the line ends that it has after a trip through a browser's text area.
var WithLF = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace

// IsSameText ignores what editors change unasked: line ends, and white space at either end.
func IsSameText(a, b string) bool {
	return strings.TrimSpace(WithLF(a)) == strings.TrimSpace(WithLF(b))
}

// shownChange is the diff of one side of an overlap, without the header, whose line numbers would be the overlap's own.
func shownChange(before, after string) string {
	_, lines, _ := strings.Cut(linediff.Compare([]byte(before), []byte(after)).Unified(), "\n")
	return lines
}
