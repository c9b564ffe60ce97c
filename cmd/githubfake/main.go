// Command githubfake serves a stand-in for GitHub's REST API and MCP endpoint
// over local Git repositories.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/alecthomas/kong"

	"github.com/groundplan/groundplan/githubfake"
)

const description = `Serve a stand-in for GitHub's REST API and MCP endpoint over local repositories.

Each repository is private to one user and their colleagues, whose tokens are printed, and has a GitHub App installed. A Git repository is never written to, and its new commits show up at once. Stop with Ctrl-C.

Example:

  githubfake --repo acme/shop=. --repo acme/docs=docs.txtar`

type options struct {
	Listen    string                `default:"127.0.0.1:0" placeholder:"ADDR" help:"Address to listen on (default: a free loopback port)."`
	Repo      []string              `required:"" sep:"none" placeholder:"OWNER/NAME=DIR" help:"Repository to serve; repeatable. DIR is a Git repository, a plain folder, a Git bundle or a txtar archive."`
	MCP       githubfake.MCPVersion `name:"mcp-version" default:"1.10" placeholder:"VERSION" help:"Release of github-mcp-server to act as: 1.10 (default) or 1.0."`
	Latency   time.Duration         `placeholder:"DURATION" help:"Delay added to each request, such as 50ms."`
	RateLimit int                   `placeholder:"N" help:"Requests allowed each hour, at most 900 a minute (default: no limit)."`
	User      string                `default:"octocat" help:"Login of the user."`
	Token     string                `help:"The user's token, with one of GitHub's prefixes such as ghp_ (default: random)."`
	Writer    []string              `placeholder:"LOGIN" help:"Another user, who can push to every repository; repeatable."`
	Reader    []string              `placeholder:"LOGIN" help:"Another user, who can only read them; repeatable."`
	Outsider  []string              `placeholder:"LOGIN" help:"Another user, who cannot read them; repeatable."`
}

// Validate is called by kong.
func (o *options) Validate() error {
	switch {
	case o.Token != "" && !githubfake.HasTokenShape(o.Token):
		return errors.New("--token must start with ghp_, github_pat_, gho_ or ghu_, or the MCP endpoint would refuse it")
	case o.Latency < 0 || o.RateLimit < 0:
		return errors.New("--latency and --rate-limit cannot be negative")
	}
	return nil
}

func main() {
	var opts options
	cli := kong.Parse(&opts, kong.Name("githubfake"), kong.Description(description), kong.ShortUsageOnError())
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := serve(ctx, opts, os.Stdout)
	stop()
	cli.FatalIfErrorf(err)
}

// serve runs the fake until ctx ends.
func serve(ctx context.Context, opts options, out io.Writer) (err error) {
	if opts.RateLimit == 0 {
		opts.RateLimit = githubfake.Unlimited
	}
	fake := githubfake.New(githubfake.Options{MCP: opts.MCP, Latency: opts.Latency, RateLimit: opts.RateLimit})
	defer func() { err = errors.Join(err, fake.Close()) }()

	user := fake.AddUser(opts.User)
	if opts.Token == "" {
		opts.Token = user.NewToken(githubfake.FineGrained)
	} else {
		user.AddToken(opts.Token)
	}
	app := fake.AddApp(githubfake.AppOptions{TokenLifetime: 8 * time.Hour})
	var details string
	installed := map[string]bool{}
	for _, spec := range opts.Repo {
		name, path, _ := strings.Cut(spec, "=")
		if path == "" {
			return fmt.Errorf("--repo %q is not OWNER/NAME=DIR", spec)
		}
		repo, err := fake.AddRepo(githubfake.RepoOptions{
			Name: name, Source: githubfake.Path(path), Private: true, Members: []*githubfake.User{user},
		})
		if err != nil {
			return err
		}
		for _, login := range opts.Reader {
			repo.GrantRead(fake.AddUser(login))
		}
		for _, login := range opts.Writer {
			repo.Grant(fake.AddUser(login))
		}
		if owner, _, _ := strings.Cut(name, "/"); !installed[strings.ToLower(owner)] {
			app.Install(owner)
			installed[strings.ToLower(owner)] = true
		}
		details += fmt.Sprintf("Repository  %s (%s)\n", repo.FullName(), repo.DefaultBranch())
	}
	for _, login := range slices.Concat(opts.Writer, opts.Reader, opts.Outsider) {
		details += fmt.Sprintf("User        %s %s\n", login, fake.AddUser(login).NewToken(githubfake.FineGrained))
	}
	if err := fake.Listen(opts.Listen); err != nil {
		return err
	}

	if _, err := fmt.Fprintf(out, `URL         %[1]s
MCP URL     %[2]s
Token       %[3]s
%[4]s
To point Groundplan at it:

export GROUNDPLAN_GITHUB_URL=%[1]s
export GROUNDPLAN_GITHUB_MCP_URL=%[2]s
export GROUNDPLAN_GITHUB_CLIENT_ID=%[5]s
export GROUNDPLAN_GITHUB_CLIENT_SECRET=%[6]s
export GROUNDPLAN_ALLOWED_USERS='*'
`, fake.URL(), fake.MCPURL(), opts.Token, details, app.ClientID, app.ClientSecret); err != nil {
		return err
	}
	<-ctx.Done()
	return nil
}
