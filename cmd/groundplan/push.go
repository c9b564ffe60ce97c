package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/door/offline"
	"github.com/groundplan/groundplan/internal/door/remote"
	"github.com/groundplan/groundplan/internal/repo/clone"
	"github.com/groundplan/groundplan/internal/repo/source"
)

type pushCommand struct {
	Path       string   `arg:"" help:"A plan in Markdown: a file, a folder, or - for standard input."`
	Base       string   `placeholder:"BRANCH" help:"For a new plan or a successor: a branch, '#12' for a pull request, or the address of either. By default the clone's branch, if GitHub has it, or where a plan's ended base went."`
	Successor  bool     `help:"Start the plan's successor at the base's present commit, and save to that. The plan itself stays as it is."`
	Share      bool     `help:"Let those who can push to the repository comment on it, review it and take its steps."`
	Review     []string `placeholder:"LOGIN" help:"Ask these people for a review."`
	Plan       string   `placeholder:"ID" help:"Save to this plan, given by its id or address, and not to the one that the file names or to a new one."`
	Revision   int      `placeholder:"N" help:"Say that the text takes in the plan's revision N. By default that is the one in the file's front matter."`
	Repo       string   `default:"." placeholder:"DIR" help:"A folder of the clone; by default the current one."`
	Repository string   `placeholder:"OWNER/NAME" help:"The repository on GitHub, if it is not the clone's remote."`
	Service    service  `embed:""`
}

func (pushCommand) Help() string {
	return "It notes the plan in the file's front matter, and merges with what was saved since. A conflict is marked in the file as Git does, " +
		"and it then exits with 1. The plan's address goes to standard output, and what needs attention to standard error."
}

// pushing is one run of the command.
type pushing struct {
	pushCommand
	there remote.Service
	clone *clone.Clone
	copy  offline.Copy
	// repository is the one that the flag or the clone's remote names, or the zero one.
	repository source.Repository
}

func (c pushCommand) Run(ctx context.Context) error {
	p, err := c.prepare(ctx)
	if err != nil {
		return err
	}
	outcome, err := p.push(ctx)
	if err != nil {
		return err
	}
	fmt.Println(p.there.PageOf(outcome.Plan.ID))
	if len(outcome.Conflicts) > 0 {
		return tellConflicts(outcome)
	}
	p.tellSaved(outcome)
	if err := p.tellFindings(ctx, outcome); err != nil {
		return err
	}
	tellLines(p.there.Overlaps(ctx, outcome.Plan.ID)...)
	tellLines(p.there.News(ctx, outcome)...)
	if err := p.share(ctx, outcome.Plan.ID); err != nil {
		return fmt.Errorf("the plan is saved, but could not %w", err)
	}
	return nil
}

func (c pushCommand) prepare(ctx context.Context) (p pushing, err error) {
	p.pushCommand = c
	if p.there, err = c.Service.connect(ctx); err != nil {
		return p, err
	}
	if p.copy, err = offline.OpenCopy(c.Path); err != nil {
		return p, err
	}
	if p.copy.Content.IsEmpty() {
		return p, fmt.Errorf("%s has no text in Markdown", c.Path)
	}
	if err := p.copy.RequireWhole(); err != nil {
		return p, err
	}
	if p.clone, err = clone.Open(ctx, c.Repo, ""); err != nil {
		return p, err
	}
	p.copy.PlaceIn(p.clone)
	if c.Repository != "" {
		p.repository, err = source.ParseRepository(c.Repository)
	} else if origin, exists := p.clone.Remote(ctx); exists {
		p.repository = origin.Repository
	}
	return p, err
}

func (p pushing) push(ctx context.Context) (remote.Outcome, error) {
	if p.Plan == "" && p.copy.Link == (offline.Link{}) {
		return p.pushToNew(ctx)
	}
	found, err := p.find(ctx)
	if err != nil {
		return remote.Outcome{}, err
	}
	if !p.Successor {
		return p.there.Push(ctx, p.copy, found, p.Revision)
	}
	if p.Path == offline.StandardInput || p.Revision != 0 {
		return remote.Outcome{}, errors.New("--successor takes a file or a folder that names its plan, and no --revision")
	}
	bases, err := p.bases(ctx, source.Repository{Owner: found.Repository.Owner, Name: found.Repository.Name})
	if err != nil {
		return remote.Outcome{}, err
	}
	// The service knows where the plan's own base is. Once that has ended, the clone's branch is likelier to be the plan's work than its base.
	if len(bases.Likely) > 0 && bases.Likely[0] == found.Base.Branch || p.there.EndOfBase(ctx, found).How != "" {
		bases.Likely = nil
	}
	return p.there.PushToSuccessor(ctx, p.copy, found, bases)
}

func (p pushing) pushToNew(ctx context.Context) (remote.Outcome, error) {
	switch {
	case p.Revision != 0 || p.Successor:
		return remote.Outcome{}, errors.New("--revision and --successor are for a plan that exists; name it with --plan")
	case p.repository == source.Repository{}:
		return remote.Outcome{}, errors.New("no remote of this clone is on GitHub; name the repository with --repository OWNER/NAME")
	}
	bases, err := p.bases(ctx, p.repository)
	if err != nil {
		return remote.Outcome{}, err
	}
	started, err := p.there.Start(ctx, p.repository, bases, p.copy.Title())
	if err != nil {
		return remote.Outcome{}, err
	}
	outcome, err := p.there.Push(ctx, p.copy, started, 0)
	if _, isRefused := errors.AsType[*remote.RefusedError](err); isRefused { // the plan is empty, and would only be clutter
		_, _ = p.there.DeletePlanWithResponse(ctx, started.ID)
	} else if err != nil {
		err = fmt.Errorf("%w\nThe plan was started, so push next with --plan %s", err, started.ID)
	}
	return outcome, err
}

// bases returns the one that the flags name, or else those that the clone suggests.
func (p pushing) bases(ctx context.Context, repository source.Repository) (remote.Bases, error) {
	named := baseNamedBy(p.Repository)
	switch {
	case named != "" && p.Base != "":
		return remote.Bases{}, errors.New("both --repository and --base name a base; give --repository as OWNER/NAME")
	case p.Base == "HEAD": // which on GitHub would be the default branch
		return remote.Bases{Named: cmp.Or(p.clone.Branch(ctx), string(p.clone.Head(ctx)))}, nil
	case named+p.Base != "":
		return remote.Bases{Named: named + p.Base}, nil
	}
	return remote.Bases{Likely: p.clone.LikelyBases(ctx, p.clone.Publication(ctx, repository))}, nil
}

// baseNamedBy returns the address of a repository if it names a revision too, and otherwise "".
func baseNamedBy(address string) string {
	if source.Address(address).Revision() == (source.Revision{}) {
		return ""
	}
	return address
}

// find returns the plan that --plan or the file names, unless the other flags speak of another.
func (p pushing) find(ctx context.Context) (found api.Plan, err error) {
	target := remote.Target{Revision: p.Revision}
	if p.Plan != "" {
		if target.Plan, err = parsePlanID(p.Plan); err != nil {
			return found, err
		}
	}
	if found, err = p.there.Find(ctx, p.copy, target); err != nil {
		return found, err
	}
	// A file that names the plan has been pushed to it before, perhaps from a fork.
	isChosen := p.Repository != "" || p.Plan != "" && p.copy.Link.Plan != found.ID
	if isChosen && p.repository != (source.Repository{}) && !remote.IsOn(found, p.repository.String()) {
		return found, fmt.Errorf("that plan is on %s/%s, not %s; if it is the one you mean, add --repository %[1]s/%[2]s",
			found.Repository.Owner, found.Repository.Name, p.repository)
	}
	if named := p.Base + baseNamedBy(p.Repository); named != "" && !p.Successor && !remote.StartsFrom(found, named) {
		return found, fmt.Errorf("nothing was saved: the plan is on %s, and its commit never changes. To carry it to %s, add --successor",
			remote.Place(found), named)
	}
	return found, nil
}

func (p pushing) tellSaved(outcome remote.Outcome) {
	switch {
	case p.Successor:
		tell("Started the successor, with revision %d on %s. No approval carries over to it.\n", outcome.Plan.Revision, remote.Place(outcome.Plan))
	case outcome.IsSaved():
		tell("Saved revision %d on %s\n", outcome.Plan.Revision, remote.Place(outcome.Plan))
	default:
		tell("Nothing to save. The text is that of revision %d on %s\n", outcome.Plan.Revision, remote.Place(outcome.Plan))
	}
	tellWritten(outcome)
	if outcome.NotWritten != nil {
		tell("That could not be noted in the file: %s. A later text that takes it in can be pushed with --plan %s --revision %d.\n",
			outcome.NotWritten, outcome.Plan.ID, outcome.Plan.Revision)
	}
	if left := p.copy.LeftOut; len(left) > 0 && outcome.IsSaved() {
		tell("Only Markdown is part of a plan, so %s stayed here: %s\n", citation.Counted(len(left), "file"), source.Printable(strings.Join(left, ", "), 300))
	}
}

// tellFindings prints what the service found, and how the clone differs from what it was checked against.
func (p pushing) tellFindings(ctx context.Context, outcome remote.Outcome) error {
	saved := outcome.Plan
	if saved.PlainText != "" {
		tellLines(saved.PlainText)
	}
	var result offline.Result // a plan has its findings in the same shape
	encoded, err := json.Marshal(saved)
	if err == nil {
		err = json.Unmarshal(encoded, &result)
	}
	if err != nil {
		return err
	}
	repository := source.Repository{Owner: saved.Repository.Owner, Name: saved.Repository.Name}
	gap, err := offline.GapTo(ctx, p.clone, source.Pin{Repository: repository, Commit: source.ObjectID(saved.Repository.Commit)})
	if err != nil {
		return err
	}
	gap.Explain(&result)
	if err := offline.Text.Print(os.Stderr, outcome.Copy.PlacesOf(saved.Document.Body).Split(result)); err != nil {
		return err
	}
	if checked := offline.WhatWasChecked([]offline.Result{result}); checked != "" {
		tellLines(checked)
	}
	tell("%s", gap.Report(result, p.Path))
	return nil
}

func (p pushing) share(ctx context.Context, id api.PlanID) error {
	if p.Share {
		shared, err := p.there.Share(ctx, id)
		if err != nil {
			return err
		}
		tellLines(shared)
	}
	if len(p.Review) == 0 {
		return nil
	}
	asked, err := p.there.AskForReview(ctx, id, p.Review)
	if err == nil {
		tellLines(asked)
	}
	return err
}
