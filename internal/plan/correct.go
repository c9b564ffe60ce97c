package plan

import (
	"context"
	"slices"

	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/fix"
)

// Correction names a wrong citation by where a revision has it, and says what it is to become.
type Correction struct {
	Base int
	// Text is 0 for the body, and else the assumption's number. Offset is the mention's.
	Text, Offset int
	To           string
}

// Correct rewrites a citation as the check suggests, and merges that with whatever was saved since its revision.
func (h *Handle) Correct(ctx context.Context, asked Correction) error {
	if err := h.Require(Writing); err != nil {
		return err
	}
	shown, err := h.documentAt(ctx, asked.Base)
	if err != nil {
		return err
	}
	checked, err := h.Preview(ctx, shown)
	if err != nil {
		return err
	}
	if checked.CheckFailure != nil {
		return checked.CheckFailure
	}
	corrected := Draft{Base: asked.Base, Document: Document{shown.Body, slices.Clone(shown.Assumptions)}}
	err = h.Share().Run(ctx, func() error {
		var suggestions map[int]fix.Suggestion
		if texts := shown.Texts(); asked.Text >= 0 && asked.Text < len(texts) {
			suggestions = fix.Suggestions(texts[asked.Text], claim.MentionsIn(asked.Text, texts[asked.Text], h.Site()), checked.Report)
		}
		switch suggestion, exists := suggestions[asked.Offset]; {
		case !exists || suggestion.To().String() != asked.To:
			return fault.New(fault.Conflict, "That correction is no longer suggested. Look at the citation again.")
		case asked.Text == 0:
			corrected.Body = suggestion.Apply()
		default: // nobody has confirmed it with this citation
			corrected.Assumptions[asked.Text-1] = Assumption{Text: suggestion.Apply()}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return h.SaveDraft(ctx, corrected)
}
