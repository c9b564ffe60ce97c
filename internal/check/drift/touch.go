package drift

import (
	"context"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/base/linediff"
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/repo/history"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// Outcome says whether some work changed a place.
type Outcome string

// The outcomes.
const (
	WasChanged Outcome = "changed"
	NotChanged Outcome = "unchanged"
	// NotKnown is of a place that was gone before the work began, a name with no one definition, or a file that is not compared.
	NotKnown Outcome = "unchecked"
)

// Touch is some lines or a definition, and whether some work changed them.
type Touch struct {
	citation.Target
	Symbol  string  `json:"symbol,omitempty"`
	Outcome Outcome `json:"state"`
}

// Label names the place within its file.
func (t Touch) Label() string {
	if t.Symbol != "" {
		return citation.Code(t.Symbol)
	}
	return "lines " + strings.TrimPrefix(t.String(), t.Path+":")
}

// Touches says of each place of the access's commit whether some work changed it. The work may start from another commit, so
// each is first followed to that one.
func (s *Service) Touches(ctx context.Context, access source.Access, work history.Work, places []citation.Citation) ([]Touch, error) {
	if len(places) == 0 {
		return nil, nil
	}
	atBase, err := s.Follow(ctx, access, work.Base, places, nil)
	if err != nil {
		return nil, err
	}
	f := follower{Service: s, view: s.Data.View(access), share: s.Processor.For(access.Credential.Holder), changes: work.Changes}
	targets, cited := make([]citation.Target, len(places)), map[string]bool{}
	for i, drifted := range atBase.Citations {
		if drifted.Now != nil {
			targets[i] = *drifted.Now
		} else if drifted.Change != Deleted {
			targets[i] = drifted.Target
		}
		cited[targets[i].Path] = true
	}
	f.index(nil)
	if err := f.fetch(ctx, cited, nil); err != nil {
		return nil, err
	}
	touches, order := make([]Touch, len(places)), make([]int, len(places))
	for i, place := range places {
		touches[i], order[i] = Touch{Target: place.Target, Symbol: place.Symbol}, i
	}
	slices.SortFunc(order, func(a, b int) int { return strings.Compare(targets[a].Path, targets[b].Path) }) // so that each file is compared once
	outlines := map[source.Entry]*outline{}
	for _, i := range order {
		if touches[i].Outcome, err = f.outcomeAt(ctx, targets[i], places[i].Symbol, outlines); err != nil {
			return nil, err
		}
	}
	return touches, nil
}

func (f *follower) outcomeAt(ctx context.Context, target citation.Target, name string, outlines map[source.Entry]*outline) (Outcome, error) {
	change, isChanged := f.changed[target.Path]
	switch {
	case target.Path == "":
		return NotKnown, nil
	case !isChanged || change.Old.ID == change.New.ID:
		return NotChanged, nil
	case change.New.Path == "":
		return WasChanged, nil
	}
	isWholeDefinition := false
	if name != "" {
		old, err := f.outline(ctx, change.Old, outlines)
		if err != nil {
			return "", err
		}
		definitions := old.definitionsCited(name, target)
		isWholeDefinition = len(definitions) == 1
		if isWholeDefinition {
			target.StartLine, target.EndLine = definitions[0].StartLine, max(definitions[0].EndLine, target.EndLine)
		}
	}
	outcome := NotKnown
	err := f.share.Run(ctx, func() error {
		if file := f.compare(change); file.withheld == "" && target.HasLines() {
			outcome = NotChanged
			if slices.ContainsFunc(file.actual.Edits, func(e linediff.Edit) bool { return isAt(e, target, !isWholeDefinition) }) {
				outcome = WasChanged
			}
		}
		return nil
	})
	return outcome, err
}

// isAt reports whether an edit is within some lines or, with orBeside, puts new ones just before or after them.
func isAt(edit linediff.Edit, lines citation.Target, orBeside bool) bool {
	if orBeside && edit.OldStart == edit.OldEnd {
		return lines.StartLine-1 <= edit.OldStart && edit.OldStart <= lines.EndLine
	}
	return edit.OldStart < lines.EndLine && edit.OldEnd > lines.StartLine-1
}
