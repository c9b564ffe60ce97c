package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"

	"github.com/google/go-github/v66/github"

	"github.com/groundplan/groundplan/githubfake"
)

type pullCommand struct {
	Token string `env:"GITHUB_TOKEN" help:"A token that the fake printed."`

	Open  openCommand  `cmd:"" help:"Open a pull request, and print its number."`
	Merge mergeCommand `cmd:"" help:"Merge a pull request, and print the base branch's new commit."`
}

// repoName is OWNER/NAME.
type repoName struct{ owner, name string }

var repoNamePattern = regexp.MustCompile(`^([\w-]+)/([\w.-]+)$`)

// UnmarshalText is called by kong.
func (r *repoName) UnmarshalText(text []byte) error {
	parts := repoNamePattern.FindStringSubmatch(string(text))
	if parts == nil || parts[2] == "." || parts[2] == ".." {
		return fmt.Errorf("%q is not OWNER/NAME", text)
	}
	r.owner, r.name = parts[1], parts[2]
	return nil
}

func (r repoName) String() string { return r.owner + "/" + r.name }

type openCommand struct {
	Repo  repoName `arg:"" name:"owner/name" help:"The repository."`
	Head  string   `required:"" placeholder:"BRANCH" help:"Branch with the changes."`
	Base  string   `placeholder:"BRANCH" help:"Branch to merge into (default: the default branch)."`
	Title string   `help:"Title (default: the name of the head branch)."`
	Body  string   `placeholder:"TEXT" help:"Description."`
}

// Run opens the pull request.
func (o *openCommand) Run(ctx context.Context, pull *pullCommand, to console) error {
	if o.Head == "" {
		return errors.New("--head is empty")
	}
	fake, err := connect(ctx, pull.Token)
	if err != nil {
		return err
	}
	failed := func(err error) error {
		return fmt.Errorf("open a pull request on %s: %w", o.Repo, explain(err, "there is no such repository, or the token cannot see it"))
	}
	repo, _, err := fake.Repositories.Get(ctx, o.Repo.owner, o.Repo.name)
	if err != nil {
		return failed(err)
	}
	opened, _, err := fake.PullRequests.Create(ctx, o.Repo.owner, o.Repo.name, &github.NewPullRequest{
		Title: new(cmp.Or(o.Title, o.Head)), Body: &o.Body, Head: &o.Head, Base: new(cmp.Or(o.Base, repo.GetDefaultBranch())),
	})
	if err != nil {
		return failed(err)
	}
	_, err = fmt.Fprintln(to.out, opened.GetNumber())
	return err
}

type mergeCommand struct {
	Repo   repoName               `arg:"" name:"owner/name" help:"The repository."`
	Number int                    `arg:"" help:"The pull request."`
	Method githubfake.MergeMethod `enum:"merge,squash,rebase" default:"merge" help:"How to merge: merge, squash or rebase."`
}

// Run merges the pull request, and says how to get the result into a checkout.
func (m *mergeCommand) Run(ctx context.Context, pull *pullCommand, to console) error {
	fake, err := connect(ctx, pull.Token)
	if err != nil {
		return err
	}
	base, commit, err := m.merge(ctx, fake)
	if err != nil {
		return fmt.Errorf("merge %s#%d: %w", m.Repo, m.Number, err)
	}
	if _, err := fmt.Fprintln(to.out, commit); err != nil {
		return err
	}
	_, err = fmt.Fprintf(to.notes, `Merged into %[1]s on the fake. New commits on your own %[1]s show up once it has the merge:

git switch %[2]s && git pull --rebase %[3]s %[2]s
`, base, shellWord(base), shellWord(fake.gitURL(m.Repo)))
	return err
}

func (m *mergeCommand) merge(ctx context.Context, fake *client) (base, commit string, err error) {
	found, _, err := fake.PullRequests.Get(ctx, m.Repo.owner, m.Repo.name, m.Number)
	switch {
	case err != nil:
		return "", "", explain(err, "there is no such pull request, or the token cannot see the repository")
	case found.GetMerged():
		return "", "", errors.New("it is already merged")
	case found.GetState() == "closed":
		return "", "", errors.New("it is closed")
	}
	result, _, err := fake.PullRequests.Merge(ctx, m.Repo.owner, m.Repo.name, m.Number, "", &github.PullRequestOptions{MergeMethod: string(m.Method)})
	if err != nil {
		return "", "", explain(err, "the token's user cannot push to the repository")
	}
	return found.GetBase().GetRef(), result.GetSHA(), nil
}
