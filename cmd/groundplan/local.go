package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"strings"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/app"
	"github.com/groundplan/groundplan/internal/config"
	"github.com/groundplan/groundplan/internal/github"
)

// localOwner is the one account of local and demo.
var localOwner = account.Identity{Issuer: "groundplan:local", Subject: "owner"}

type localCommand struct{}

func (localCommand) Help() string {
	return "Plans are kept in the private PostgreSQL from one run to the next; DATABASE_URL is ignored. Each start prints a new API key, which replaces the last one."
}

func (c localCommand) Run(ctx context.Context, settings config.Config) error {
	if host, _, _ := net.SplitHostPort(settings.Listen); host != "localhost" && !net.ParseIP(host).IsLoopback() {
		return errors.New("local listens on loopback only: change GROUNDPLAN_LISTEN, or use `groundplan serve`")
	}
	token, err := localToken(ctx, settings)
	if err != nil {
		return err
	}
	settings.DatabaseURL = "" // in a developer's shell it is usually another project's
	service, err := app.Open(ctx, settings, currentVersion(), terminalLog(settings))
	if err != nil {
		return err
	}
	defer service.Close()
	owner, key, err := ownerAndKey(ctx, service, "local")
	if err != nil {
		return err
	}
	status, err := service.Connections.Connect(ctx, owner, token)
	if err != nil {
		return fmt.Errorf("connect GitHub: %w", err)
	}
	fmt.Printf("Groundplan is serving at %s, connected to GitHub as %s.\n\n", service.URL, status.Login)
	printExports(service.URL, key)
	fmt.Printf("  %s $GROUNDPLAN_URL/api/github/repositories\n\nCtrl-C stops it.\n", curl)
	return service.Serve(ctx)
}

func ownerAndKey(ctx context.Context, service *app.App, name string) (account.Caller, string, error) {
	owner, err := service.Accounts.Owner(ctx, localOwner, name)
	if err != nil {
		return owner, "", err
	}
	key, err := service.Accounts.ReplaceKey(ctx, owner, "groundplan "+name)
	return owner, key, err
}

const curl = `curl -H "Authorization: Bearer $GROUNDPLAN_KEY"`

func printExports(url, key string) {
	fmt.Printf("  export GROUNDPLAN_URL=%s GROUNDPLAN_KEY=%s\n", url, key)
}

func localToken(ctx context.Context, settings config.Config) (string, error) {
	if token := os.Getenv("GITHUB_TOKEN"); strings.TrimSpace(token) != "" {
		return token, nil
	}
	host, err := github.ParseHost(settings.GitHubURL, settings.GitHubMCPURL)
	if err != nil {
		return "", err
	}
	token, err := exec.CommandContext(ctx, "gh", "auth", "token", "--hostname", host.Web.Host).Output()
	if err != nil {
		return "", errors.New("no GitHub token: set GITHUB_TOKEN or run `gh auth login`; `groundplan demo` needs neither")
	}
	return string(token), nil
}
