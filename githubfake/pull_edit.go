package githubfake

import "strings"

// The values of "state".
const (
	stateOpen   = "open"
	stateClosed = "closed"
)

// pullEdit is a change to a pull request. A nil field is left as it is.
type pullEdit struct {
	Title *string `json:"title"`
	Body  *string `json:"body"`
	State *string `json:"state"`
}

// SetPullBody replaces the body of a pull request, even of one that is merged.
func (r *Repo) SetPullBody(number int, body string) error {
	return r.editPull(number, pullEdit{Body: &body})
}

// ClosePull closes a pull request without merging it. Its head then stays where it is.
func (r *Repo) ClosePull(number int) error {
	return r.editPull(number, pullEdit{State: new(stateClosed)})
}

// editPull makes all of an edit, or none of it.
func (r *Repo) editPull(number int, edit pullEdit) error {
	return r.update("edit a pull request of", func(s *store) error {
		t, err := r.pullThread(number)
		switch {
		case err != nil:
			return err
		case r.snapshot().archived:
			return errArchived
		case edit.Title != nil && strings.TrimSpace(*edit.Title) == "":
			return invalidField("title", "missing_field")
		}
		if edit.State != nil {
			if err := r.setPullState(s, number, t, *edit.State); err != nil {
				return err
			}
		}
		r.changeThread(number, func(t *thread) {
			if edit.Title != nil {
				t.Title = *edit.Title
			}
			if edit.Body != nil {
				t.Body = *edit.Body
			}
		})
		return nil
	})
}

func (r *Repo) setPullState(s *store, number int, t thread, state string) error {
	switch {
	case state != stateOpen && state != stateClosed:
		return invalidField("state", "invalid")
	case state == t.state():
		return nil
	case t.pull.merged():
		return invalidPull("state cannot be changed. The pull request has been merged.")
	case state == stateClosed || t.pull.head.branch == "":
		return r.savePull(s, number, *t.pull, state == stateClosed)
	}
	return r.reopenPull(s, number, *t.pull)
}

// reopenPull catches up with the pushes that were made while the pull request was closed.
func (r *Repo) reopenPull(s *store, number int, p pull) error {
	reopened, err := r.proposePull(s, p.base.branch, p.head.branch)
	if err != nil {
		return err
	}
	keptHistory, err := s.contains(reopened.head.commit, p.head.commit)
	if err != nil {
		return err
	}
	if !keptHistory {
		return invalidPull("state cannot be changed. The %s branch was force-pushed or recreated.", p.head.branch)
	}
	return r.savePull(s, number, reopened, false)
}
