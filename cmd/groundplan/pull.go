package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/internal/check/doc"
	"github.com/groundplan/groundplan/internal/door/offline"
	"github.com/groundplan/groundplan/internal/door/remote"
)

type pullCommand struct {
	Plan    string  `arg:"" name:"plan" help:"A file or folder that names its plan, or a plan's id or address."`
	Into    string  `placeholder:"PATH" help:"Write the plan with that id into this file or folder, which then names it."`
	Service service `embed:""`
}

func (pullCommand) Help() string {
	return "A file keeps its own changes, and a conflict is marked in it as Git does; it then exits with 1. " +
		"Given only an id, it prints the plan's handoff with its open comments."
}

func (c pullCommand) Run(ctx context.Context) error {
	isOfPath := namesAPath(c.Plan)
	id, notAnID := parsePlanID(c.Plan)
	switch {
	case c.Plan == offline.StandardInput || c.Into == offline.StandardInput:
		return errors.New("pull writes to a file or a folder; to print a plan, give only its id")
	case isOfPath && c.Into != "":
		return errors.New("--into goes with a plan's id or address; a file that names its plan needs no more")
	case !isOfPath && notAnID != nil:
		return notAnID
	}
	there, err := c.Service.connect(ctx)
	switch {
	case err != nil:
		return err
	case isOfPath:
		return pullLinked(ctx, there, c.Plan)
	case c.Into != "":
		return pullInto(ctx, there, id, c.Into)
	}
	handoff, err := there.GetHandoffWithResponse(ctx, id, &api.GetHandoffParams{Compact: true})
	if err != nil || handoff.StatusCode() != http.StatusOK {
		return there.Explain(ctx, "get the handoff", handoff, err)
	}
	_, err = fmt.Fprint(forDocument(os.Stdout), forTerminal(string(handoff.Body)))
	return err
}

// namesAPath reports whether a plan is given as a file or a folder, or is written as one that does not exist.
func namesAPath(text string) bool {
	_, absent := os.Stat(text)
	_, notAnID := parsePlanID(text)
	isPath := text == offline.StandardInput || strings.ContainsAny(text, "/.") && !strings.Contains(text, "://")
	return absent == nil || notAnID != nil && isPath
}

func pullLinked(ctx context.Context, there remote.Service, path string) error {
	local, err := offline.OpenCopy(path)
	if err != nil {
		return err
	}
	if local.Link == (offline.Link{}) {
		return fmt.Errorf("%s names no plan; push it first, or run `groundplan pull ID --into PATH`", path)
	}
	found, err := there.Find(ctx, local, remote.Target{})
	if err != nil {
		return err
	}
	return pull(ctx, there, local, found)
}

func pullInto(ctx context.Context, there remote.Service, id api.PlanID, path string) error {
	found, err := there.Plan(ctx, id)
	if err != nil {
		return err
	}
	_, parts := doc.PartsOf(found.Document.Body)
	local, err := offline.OpenCopyFor(path, parts != nil)
	if err != nil {
		return err
	}
	return pull(ctx, there, local, found)
}

func pull(ctx context.Context, there remote.Service, local offline.Copy, found api.Plan) error {
	outcome, err := there.Pull(ctx, local, found)
	switch {
	case err != nil:
		return err
	case len(outcome.Conflicts) > 0:
		return tellConflicts(outcome)
	case len(outcome.Changed)+len(outcome.Deleted) == 0:
		tell("Nothing new. %s has revision %d on %s\n", local.Name, found.Revision, remote.Place(found))
	default:
		tell("Pulled revision %d on %s\n", found.Revision, remote.Place(found))
		tellWritten(outcome)
	}
	if outcome.HasOwnChanges {
		tell("%s has changes that are not pushed.\n", local.Name)
	}
	tellLines(there.News(ctx, outcome)...)
	return nil
}

func tellWritten(outcome remote.Outcome) {
	for _, path := range outcome.Changed {
		tellLines("  updated " + path)
	}
	for _, path := range outcome.Deleted {
		tellLines("  deleted " + path)
	}
}

// tellConflicts returns the command's end.
func tellConflicts(outcome remote.Outcome) error {
	for _, place := range outcome.Conflicts {
		tellLines(fmt.Sprintf("%s: conflict: this copy and revision %d change the same lines, or one deletes them", place, outcome.Plan.Revision))
	}
	tellWritten(outcome)
	tellLines("Nothing was saved. Both sides are marked as Git does: keep what should stay, delete the marks, and push.")
	return exitStatus(exitWrong)
}
