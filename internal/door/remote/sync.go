package remote

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/internal/door/offline"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// maxSaves is how often a push merges anew, because somebody else saved at the same moment.
const maxSaves = 5

// Outcome is what a push or a pull did.
type Outcome struct {
	// Before is the plan as it was found, and Plan as it is now.
	Before, Plan api.Plan
	offline.Written
	// Copy is the one on disk, as it is now if it can be read.
	Copy offline.Copy
	// WasLinked is the link that the copy had.
	WasLinked offline.Link
	// HasOwnChanges says that the copy has some that the service lacks.
	HasOwnChanges bool
	// NotWritten is why the copy does not know of a revision that was saved.
	NotWritten error
}

// IsSaved reports whether a revision was made.
func (o Outcome) IsSaved() bool { return o.Plan.Revision != o.Before.Revision }

// followedBy returns what this and a later step have done together.
func (o Outcome) followedBy(next Outcome) Outcome {
	next.WasLinked = o.WasLinked
	next.Changed = slices.Compact(slices.Sorted(slices.Values(slices.Concat(o.Changed, next.Changed))))
	next.Deleted = slices.Concat(o.Deleted, next.Deleted)
	return next
}

// Pull brings into a copy what was saved to a plan since they last met. It saves nothing.
func (s Service) Pull(ctx context.Context, local offline.Copy, found api.Plan) (Outcome, error) {
	first, err := s.catchUp(ctx, local, found)
	if err != nil || first.Conflicts != nil {
		return first, err
	}
	pulled, err := s.pull(ctx, first.Copy, found)
	return first.followedBy(pulled), err
}

func (s Service) pull(ctx context.Context, local offline.Copy, found api.Plan) (Outcome, error) {
	merged, theirs, err := s.merge(ctx, local, found, 0)
	if err != nil {
		return Outcome{}, err
	}
	return write(local, merged, Outcome{Before: found, Plan: found, HasOwnChanges: !merged.IsSame(theirs)})
}

// Push is Pull that also saves the merge, unless it has a conflict.
func (s Service) Push(ctx context.Context, local offline.Copy, found api.Plan, revision int) (Outcome, error) {
	first, err := s.catchUp(ctx, local, found)
	if err != nil || first.Conflicts != nil {
		return first, err
	}
	for attempt := 1; ; attempt++ {
		merged, theirs, err := s.merge(ctx, first.Copy, found, revision)
		if err != nil {
			return Outcome{}, err
		}
		pushed, err := s.saveAndWrite(ctx, first.Copy, found, merged, theirs)
		if !errors.Is(err, errSavedMeanwhile) || attempt == maxSaves {
			return first.followedBy(pushed), err
		}
		if found, err = s.Plan(ctx, found.ID); err != nil {
			return Outcome{}, err
		}
	}
}

func labelOf(found api.Plan) string { return fmt.Sprint("revision ", found.Revision) }

// merge returns a copy with a plan's changes, and that plan's own content.
func (s Service) merge(ctx context.Context, local offline.Copy, found api.Plan, revision int) (offline.Merged, offline.Content, error) {
	theirs, err := local.Shaped(contentOf(found.Document))
	if err != nil {
		return offline.Merged{}, theirs, err
	}
	base, err := s.commonWith(ctx, local, found, revision)
	if errors.Is(err, errUnrelated) {
		err = s.requireNothingReplaced(local, found, theirs)
	}
	if err == nil && !base.IsEmpty() {
		base, err = local.Shaped(base)
	}
	if err != nil {
		return offline.Merged{}, theirs, err
	}
	merged := local.Merge(base, theirs, labelOf(found))
	if merged.Conflicts > 0 && local.Name == offline.StandardInput {
		return merged, theirs, fmt.Errorf("nothing was saved: this text and revision %d change the same lines; save it as a file, and push that", found.Revision)
	}
	return merged, theirs, local.CanHold(merged)
}

// requireNothingReplaced lets a copy and a plan meet for the first time only if neither has a text that the other would replace.
func (s Service) requireNothingReplaced(local offline.Copy, found api.Plan, theirs offline.Content) error {
	if theirs.IsEmpty() || local.Content.IsEmpty() || (offline.Content{Folder: theirs.Folder}).IsSame(offline.Content{Folder: local.Content.Folder}) {
		return nil
	}
	name := local.Name
	if name == offline.StandardInput {
		name = "this text"
	}
	return fmt.Errorf("nothing was changed: the plan is at revision %d, and nothing says that %s has seen it.\n"+
		"Pull it into a new file, or read it at %s, bring in what should stay, and push with --plan %s --revision %[1]d",
		found.Revision, name, s.PageOf(found.ID), found.ID)
}

func (s Service) saveAndWrite(ctx context.Context, local offline.Copy, found api.Plan, merged offline.Merged, theirs offline.Content) (Outcome, error) {
	outcome := Outcome{Before: found, Plan: found, HasOwnChanges: merged.Conflicts > 0}
	if merged.Conflicts > 0 {
		return write(local, merged, outcome)
	}
	if !merged.IsSame(theirs) {
		var err error
		if outcome.Plan, err = s.save(ctx, found, merged.Content); err != nil {
			return outcome, err
		}
	}
	outcome, err := write(local, merged, outcome)
	outcome.NotWritten = err
	return outcome, nil
}

var errSavedMeanwhile = errors.New("nothing was saved: others keep saving the plan at the same moment; push again")

// save keeps as they are the assumptions that a file can only give back with other blank space, so that no approval ends for that.
func (s Service) save(ctx context.Context, found api.Plan, content offline.Content) (api.Plan, error) {
	request := api.DocumentRequest{BaseRevision: found.Revision, Body: content.Pack(), Assumptions: []api.AssumptionInput{}}
	stored := found.Document.Assumptions
	for _, entry := range content.Assumptions {
		if at := slices.IndexFunc(stored, func(a api.Assumption) bool { return offline.EvenText(a.Text) == entry.Text }); at >= 0 {
			entry.Text = stored[at].Text
		}
		request.Assumptions = append(request.Assumptions, api.AssumptionInput{Text: entry.Text, Confirmed: new(entry.IsTicked)})
	}
	saved, err := s.PutDocumentWithResponse(ctx, found.ID, request)
	switch {
	case err == nil && saved.JSON200 != nil:
		return saved.JSON200.Plan, nil
	case err == nil && saved.StatusCode() == http.StatusConflict:
		return found, errSavedMeanwhile
	case err == nil:
		return found, &RefusedError{Failure("save the plan", saved, nil)}
	}
	return found, Failure("save the plan", saved, err)
}

// RefusedError says that the service has answered a save with a no, so that it is known not to have happened.
type RefusedError struct{ error }

func write(local offline.Copy, merged offline.Merged, outcome Outcome) (_ Outcome, err error) {
	outcome.Copy, outcome.WasLinked = local, local.Link
	if outcome.Written, err = local.Write(merged, linkTo(outcome.Plan)); err != nil || merged.Conflicts > 0 {
		return outcome, err
	}
	now, err := offline.OpenCopy(local.Name)
	if err == nil {
		outcome.Copy = now
		outcome.Copy.Content.Path = local.Content.Path
	}
	return outcome, err
}

func linkTo(p api.Plan) offline.Link {
	return offline.Link{Plan: p.ID, Revision: p.Revision, Commit: source.ObjectID(p.Repository.Commit), Branch: p.Base.Branch}
}
