package offline

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/groundplan/groundplan/internal/check/change"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/verify"
	"github.com/groundplan/groundplan/internal/repo/clone"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// Verification asks for the work in a clone to be held against a plan that is a file or a folder.
type Verification struct {
	// Repo and Ref are as for Open. Base is the branch that the work is for, or "" for the plan's own.
	Path, Repo, Ref, Base string
	// RefBranch is the branch that Ref is on, if Ref is a commit's id.
	RefBranch string
	// PullBase and PullHead are the branches of the pull request that is being built, if one is.
	PullBase, PullHead string
	// Since is a commit after which all is part of the work, also what was committed to the default branch. It may be "".
	Since source.ObjectID
	// Ask returns what the service knows of a linked plan. It may be nil.
	Ask func(context.Context, Copy) Standing
	// Steps is what the work answers for, and Skips what it leaves out and why. Description is a pull request's, which may say both.
	Steps       string
	Skips       []string
	Description string
}

// Verify needs only git.
func (v Verification) Verify(ctx context.Context) (Verdict, error) {
	files, err := ReadPlan(v.Path)
	if err != nil {
		return Verdict{}, err
	}
	return v.VerifyFiles(ctx, files)
}

// VerifyFiles is Verify for a plan that has been read. Path is "" if it has no file.
func (v Verification) VerifyFiles(ctx context.Context, files []File) (Verdict, error) {
	c, err := Open(ctx, v.Repo, v.Ref, []string{v.Path})
	if err != nil {
		return Verdict{}, err
	}
	defer c.Close()
	link, standing, err := v.standingOf(ctx, files)
	if err != nil {
		return Verdict{}, err
	}
	start, err := v.startOf(ctx, c, link)
	if err != nil {
		return Verdict{}, err
	}
	request, places, err := c.requestFrom(ctx, files, &start, link)
	if err != nil {
		return Verdict{}, err
	}
	standing.applyTo(request.Plan.Steps)
	verdict := Verdict{
		Name: files[0].Title(), Base: start.commit, Head: c.clone.Commit, Compared: v.describe(start, c.clone.Commit, link), planFiles: places,
		Address: standing.Address, Revision: standing.Link.Revision, Approval: standing.Approval, NotApproved: standing.Problem,
	}
	if start.isBeforePlan {
		verdict.Warning = verify.PinnedAfterTheWork
	}
	if request.Scope, err = v.scope(request.Plan.Steps); err != nil {
		return Verdict{}, err
	}
	verdict.lacksHistory = request.Past.Before == request.Past.After && c.clone.IsShallow(ctx)
	verdict.Report, err = c.verifier().Verify(ctx, request)
	return verdict, err
}

func (v Verification) describe(start startingPoint, head source.ObjectID, link Link) string {
	left := "where it left " + start.branch
	if v.Ref == "" {
		left = "where they left " + start.branch
	}
	if start.commit != start.fork {
		left = verify.WithoutEarlier(link.Branch, start.earlier)
	}
	if v.Ref == "" {
		return fmt.Sprintf("The files on disk, from %s, %s.", start.commit.Short(), left)
	}
	return fmt.Sprintf("The ref %q, from %s, %s, to %s.", v.Ref, start.commit.Short(), left, head.Short())
}

func (v Verification) scope(steps []verify.Step) (verify.Scope, error) {
	scope, err := verify.ReadScope(steps, v.Steps, v.Description)
	if err != nil {
		return scope, fmt.Errorf("steps: %w", err)
	}
	for _, skip := range v.Skips {
		if err := scope.Skip(steps, skip); err != nil {
			return scope, fmt.Errorf("--skip: %w", err)
		}
	}
	return scope, nil
}

// requestFor reads a plan against the commit that it was written for. It also returns how a message names each of its files.
func (c *Checker) requestFor(ctx context.Context, files []File, baseCommit source.ObjectID, link Link) (request verify.Request, names []planFile, err error) {
	plan, err := c.claimsOf(files)
	if err != nil {
		return request, nil, err
	}
	base, err := c.clone.At(ctx, baseCommit)
	if err != nil {
		return request, nil, err
	}
	writtenAt := link.Commit
	if writtenAt == "" || c.clone.MergeBase(ctx, writtenAt, baseCommit) != writtenAt {
		writtenAt = cmp.Or(c.birthOf(ctx, plan, baseCommit).Before, baseCommit)
	}
	written, err := base.At(ctx, writtenAt)
	if err != nil {
		return request, nil, err
	}
	checked, err := c.checkAt(ctx, written, plan)
	if err != nil {
		return request, nil, err
	}
	if request.Formerly, err = c.formerPromises(ctx, files, plan, base, written); err != nil {
		return request, nil, err
	}
	request.Plan = c.promisedUpTo(ctx, files, checked, written.Commit, baseCommit)
	if request.Past, err = workBetween(ctx, written, base); err == nil {
		request.Work, err = workBetween(ctx, base, c.clone)
	}
	for i, file := range files {
		names = append(names, planFile{file.Name, plan.Files[i]})
	}
	return request, names, err
}

// formerPromises returns the changes of a plan as the base has it, or nil if it has none or the same.
func (c *Checker) formerPromises(ctx context.Context, files []File, plan *claim.Plan, base, written *clone.Clone) ([]change.Planned, error) {
	former := slices.Clone(files)
	for i, file := range files {
		if _, exists := base.Tree().Find(plan.Files[i]); exists && base != written {
			saved, _ := base.Git(ctx, "cat-file", "blob", string(base.Commit)+":"+plan.Files[i]) // what cannot be read promised nothing
			former[i], _ = NewFile(file.Name, []byte(saved))
		}
	}
	if slices.EqualFunc(former, files, func(a, b File) bool { return a.text == b.text }) {
		return nil, nil
	}
	claims, err := c.claimsOf(former)
	if err != nil {
		return nil, nil //nolint:nilerr // a text that is no Markdown promised nothing
	}
	checked, err := c.checkAt(ctx, written, claims)
	return checked.Changes, err
}
