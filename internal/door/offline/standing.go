package offline

import (
	"cmp"
	"context"
	"fmt"

	"github.com/groundplan/groundplan/internal/check/verify"
)

// Standing is what the service knows of a linked plan, and its files do not.
type Standing struct {
	Address string
	// Link is the true one, of the present revision. It is zero if the service could not be asked.
	Link Link
	// Approval is that of the files' text. Problem says why they have none, if it is not just that nobody has given one.
	Approval, Problem string
	// Steps have no place in a text.
	Steps []verify.Step
}

// applyTo gives each of a file's steps the id that it has on the service, where it is known by its title, and its state there. One that
// is still to do there keeps what the file says of it.
func (s Standing) applyTo(steps []verify.Step) {
	if len(s.Steps) == 0 {
		return
	}
	byTitle, isTaken := map[string][]verify.Step{}, map[string]bool{}
	for _, known := range s.Steps {
		byTitle[known.Title], isTaken[known.ID] = append(byTitle[known.Title], known), true
	}
	free := 0
	for i := range steps {
		step := &steps[i]
		if len(byTitle[step.Title]) == 0 {
			for step.ID = ""; step.ID == "" || isTaken[step.ID]; step.ID = fmt.Sprint("s", free) {
				free++
			}
			continue
		}
		known := byTitle[step.Title][0]
		byTitle[step.Title], step.ID = byTitle[step.Title][1:], known.ID
		if known.Status != "todo" {
			step.Status, step.IsDone, step.IsSkipped, step.Reason, step.IsInCommit = known.Status, known.IsDone, known.IsSkipped, known.Reason, known.IsInCommit
		}
	}
}

// standingOf returns the link of a plan's files, and what the service knows of it. Both may be zero.
func (v Verification) standingOf(ctx context.Context, files []File) (link Link, standing Standing, err error) {
	link, err = linkAmong(files)
	if err != nil || link == (Link{}) || v.Ask == nil {
		return link, standing, err
	}
	linked, err := copyOf(v.Path, files)
	if err != nil {
		return link, standing, err
	}
	standing = v.Ask(ctx, linked)
	return cmp.Or(standing.Link, link), standing, nil
}
