package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/groundplan/groundplan/githubfake"
)

type serveCommand struct {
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

	Webhook       *url.URL `placeholder:"URL" help:"Where to deliver a push webhook after each merge of a pull request."`
	WebhookSecret string   `placeholder:"SECRET" help:"Secret that signs the webhook (default: random)."`
}

// Validate is called by kong.
func (o *serveCommand) Validate() error {
	switch {
	case o.Token != "" && !githubfake.HasTokenShape(o.Token):
		return errors.New("--token must start with ghp_, github_pat_, gho_ or ghu_, or the MCP endpoint would refuse it")
	case o.Latency < 0 || o.RateLimit < 0:
		return errors.New("--latency and --rate-limit cannot be negative")
	case o.Webhook != nil && !isWebAddress(o.Webhook):
		return errors.New("--webhook must be an http or https address")
	case o.Webhook == nil && o.WebhookSecret != "":
		return errors.New("--webhook-secret needs --webhook")
	}
	return nil
}

// Run serves the fake until ctx ends.
func (o *serveCommand) Run(ctx context.Context, to console) (err error) {
	if o.RateLimit == 0 {
		o.RateLimit = githubfake.Unlimited
	}
	fake := githubfake.New(githubfake.Options{MCP: o.MCP, Latency: o.Latency, RateLimit: o.RateLimit})
	defer func() { err = errors.Join(err, fake.Close()) }()

	user := fake.AddUser(o.User)
	if o.Token == "" {
		o.Token = user.NewToken(githubfake.FineGrained)
	} else {
		user.AddToken(o.Token)
	}
	app := fake.AddApp(githubfake.AppOptions{TokenLifetime: 8 * time.Hour})
	var webhookSetting string
	if o.Webhook != nil {
		app.WebhookSecret = cmp.Or(o.WebhookSecret, app.WebhookSecret)
		webhookSetting = "export GROUNDPLAN_GITHUB_WEBHOOK_SECRET=" + shellWord(app.WebhookSecret) + "\n"
		fake.OnMerge(func(merged githubfake.Merged) { deliverPush(ctx, app, o.Webhook, merged, to.notes) })
	}
	var details string
	installed := map[string]bool{}
	for _, spec := range o.Repo {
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
		for _, login := range o.Reader {
			repo.GrantRead(fake.AddUser(login))
		}
		for _, login := range o.Writer {
			repo.Grant(fake.AddUser(login))
		}
		if owner, _, _ := strings.Cut(name, "/"); !installed[strings.ToLower(owner)] {
			app.Install(owner)
			installed[strings.ToLower(owner)] = true
		}
		details += fmt.Sprintf("Repository  %s (%s)\n", repo.FullName(), repo.DefaultBranch())
	}
	for _, login := range slices.Concat(o.Writer, o.Reader, o.Outsider) {
		details += fmt.Sprintf("User        %s %s\n", login, fake.AddUser(login).NewToken(githubfake.FineGrained))
	}
	if err := fake.Listen(o.Listen); err != nil {
		return err
	}

	if _, err := fmt.Fprintf(to.out, `URL         %[1]s
MCP URL     %[2]s
Token       %[3]s
%[4]s
To point Groundplan at it:

export GROUNDPLAN_GITHUB_URL=%[1]s
export GROUNDPLAN_GITHUB_MCP_URL=%[2]s
export GROUNDPLAN_GITHUB_CLIENT_ID=%[5]s
export GROUNDPLAN_GITHUB_CLIENT_SECRET=%[6]s
export GROUNDPLAN_ALLOWED_USERS='*'
%[7]s
To open and merge pull requests, set GROUNDPLAN_GITHUB_URL as above, and:

export GITHUB_TOKEN=%[3]s
githubfake pull --help
`, fake.URL(), fake.MCPURL(), o.Token, details, app.ClientID, app.ClientSecret, webhookSetting); err != nil {
		return err
	}
	<-ctx.Done()
	return nil
}
