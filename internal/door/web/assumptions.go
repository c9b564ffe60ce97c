package web

import (
	"fmt"
	"html/template"

	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/review"
)

// assumptionView is an assumption of the plan, or one that was removed from it.
type assumptionView struct {
	plan.Assumption
	// Index is its place in the plan's list, unless it was removed.
	Index int
	HTML  template.HTML
	Fate  fate
	// Standing says who has confirmed it. StoodBefore is what that said in the earlier revision, if the change is news.
	Standing, StoodBefore string

	hasChanges bool
}

// IsRemoved reports whether the plan no longer has it.
func (a assumptionView) IsRemoved() bool { return a.Fate == wasRemoved }

func standingOf(a plan.Assumption) string {
	switch {
	case !a.Confirmed:
		return "Not confirmed"
	case a.Confirmer == "":
		return "Confirmed"
	case a.ByPerson():
		return fmt.Sprintf("Confirmed by a %s, %s", a.ConfirmedBy, a.Who())
	}
	return fmt.Sprintf("Confirmed by a %s only, %s", a.ConfirmedBy, a.Who())
}

// assumptions returns a plan's in order, with the removed ones where they stood.
func (v visit) assumptions(p plan.Plan, with marks) (views []assumptionView) {
	before, after := p.Document, p.Document
	if with.earlier != nil {
		before = *with.earlier
	}
	for _, pair := range alignTexts(before.Texts()[1:], after.Texts()[1:]) {
		var view assumptionView
		var text prose
		if pair.after != absent {
			view.Assumption, view.Index = after.Assumptions[pair.after], pair.after
			text = prose{
				text: view.Text, number: pair.after + 1, report: p.Report, canCorrect: with.canEdit,
				passages: passagesOf(with.threads, review.OffsetOf(after, pair.after+1)),
			}
		}
		view.Standing = standingOf(view.Assumption)
		switch {
		case pair.before == absent:
			view.Fate, text.earlier = wasAdded, new("")
		case pair.after == absent:
			view.Fate, text.earlier = wasRemoved, &before.Assumptions[pair.before].Text
		case with.earlier != nil:
			earlier := before.Assumptions[pair.before]
			text.earlier = &earlier.Text
			isOwnWord := view.ByPerson() && view.Confirmer == v.plan.Caller().Actor.For.Login
			if standingOf(earlier) != view.Standing && !isOwnWord {
				view.StoodBefore = standingOf(earlier)
			}
		}
		drawn := v.markdown(text)
		view.HTML, view.hasChanges = drawn.HTML, drawn.HasChanges || view.StoodBefore != ""
		views = append(views, view)
	}
	return views
}

func alignTexts(before, after []string) []pairing {
	vocabularies := func(texts []string) (each []vocabulary) {
		for _, text := range texts {
			each = append(each, vocabulary{}.add(text))
		}
		return each
	}
	earlier, later := vocabularies(before), vocabularies(after)
	return align(before, after, func(i, j int) float64 {
		if likeness := earlier[i].likenessTo(later[j]); likeness >= leastLikeness {
			return likeness
		}
		return 0
	})
}
