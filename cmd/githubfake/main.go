// Command githubfake serves a stand-in for GitHub's REST API and MCP endpoint
// over local Git repositories, and opens and merges pull requests on one that is running.
package main

import (
	"context"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"
)

const description = `Serve a stand-in for GitHub's REST API and MCP endpoint over local repositories.

Each repository is private to one user and their colleagues, whose tokens are printed, and has a GitHub App installed. A Git repository is never written to, and its new commits show up at once. After a pull request is merged, those on its base branch show up once they include the merge. Stop with Ctrl-C.

Example:

  githubfake --repo acme/shop=. --repo acme/docs=docs.txtar`

type commands struct {
	Serve serveCommand `cmd:"" default:"withargs" help:"Serve repositories. This is the default command."`
	Pull  pullCommand  `cmd:"" help:"Open and merge pull requests on the running fake at GROUNDPLAN_GITHUB_URL."`
}

// console is where a command prints: its result to out, and what is only for a person to notes.
type console struct{ out, notes io.Writer }

func newParser(ctx context.Context, to console) *kong.Kong {
	return kong.Must(&commands{}, kong.Name("githubfake"), kong.Description(description), kong.ShortUsageOnError(),
		kong.BindTo(ctx, (*context.Context)(nil)), kong.Bind(to))
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	parser := newParser(ctx, console{out: os.Stdout, notes: os.Stderr})
	parsed, err := parser.Parse(os.Args[1:])
	if err == nil {
		err = parsed.Run()
	}
	stop()
	parser.FatalIfErrorf(err)
}
