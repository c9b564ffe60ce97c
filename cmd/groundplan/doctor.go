package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/groundplan/groundplan/internal/account/connection"
	"github.com/groundplan/groundplan/internal/account/signin"
	"github.com/groundplan/groundplan/internal/adapter/hostauth"
	"github.com/groundplan/groundplan/internal/adapter/postgres"
	"github.com/groundplan/groundplan/internal/app"
	"github.com/groundplan/groundplan/internal/base/limit"
	"github.com/groundplan/groundplan/internal/base/telemetry"
	"github.com/groundplan/groundplan/internal/config"
	"github.com/groundplan/groundplan/internal/plan/turn"
	"github.com/groundplan/groundplan/internal/repo/snapshot"
	"github.com/groundplan/groundplan/internal/repo/symbol"
	"github.com/groundplan/groundplan/internal/repo/syntax"
)

type doctorCommand struct {
	Agents bool `help:"Only say which coding agents are set up. That needs no settings, database or network."`
}

func (doctorCommand) Help() string {
	return "It migrates nothing and sends no account's credential. " +
		"It has the model, if there is one, make a tool call, for about 15,000 tokens. The exit status is 1 if a check fails."
}

// warning is a finding that does not stop the service.
type warning struct{ error }

type check struct {
	name string
	run  func(context.Context, config.Config) (string, error)
}

func (d doctorCommand) Run(ctx context.Context) error {
	if found := reportAgents(); d.Agents {
		if found == 0 {
			show("No coding agent was found.")
		}
		return nil
	}
	settings, err := config.Load(os.Environ())
	if err != nil {
		return err
	}
	failed := 0
	for _, c := range []check{
		{"database", checkDatabase}, {"secret keys", checkKeys}, {"data folder", checkDataFolder}, {"git", checkGit},
		{"parsers", checkParsers},
		{"GitHub REST", checkREST}, {"GitHub MCP", checkMCP}, {"sign-in", checkSignIn}, {"OIDC issuer", checkIssuer}, {"model", checkModel},
		{"traces", checkCollector},
	} {
		verdict := "ok"
		found, err := c.run(ctx, settings)
		if errors.As(err, new(warning)) {
			verdict, found = "warn", err.Error()
		} else if err != nil {
			verdict, found = "FAIL", err.Error()
			failed++
		}
		printFinding(verdict, c.name, found)
	}
	if failed > 0 {
		return fmt.Errorf("%d of the checks failed", failed)
	}
	return nil
}

func printFinding(verdict, name, found string) {
	show("%-4s  %-12s %s", verdict, name, strings.Join(strings.Fields(found), " "))
}

func checkDatabase(ctx context.Context, settings config.Config) (string, error) {
	database, err := app.OpenDatabase(ctx, settings, terminalLog(settings))
	if postgres.IsAway(err) {
		return "", fmt.Errorf("%w. Check DATABASE_URL; without it a private server is used", err)
	}
	if err != nil {
		return "", err
	}
	defer database.Close()
	if err := database.Ready(ctx); err != nil {
		return "", err
	}
	role, err := database.Role(ctx)
	if err != nil {
		return "", err
	}
	schema, err := database.Schema(ctx)
	if err != nil {
		return "", err
	}
	exposures, err := database.Exposures(ctx)
	if err != nil {
		return "", err
	}
	if len(exposures) > 0 {
		return "", fmt.Errorf("a data API can reach %d of our tables, sequences and functions, such as %s (granted to %s). "+
			"Run `groundplan migrate` as their owner, which revokes that", len(exposures), exposures[0].Object, exposures[0].Roles)
	}
	if role.BypassesRLS {
		return "", warning{fmt.Errorf("the role %s bypasses row-level security. Connect as one that is NOSUPERUSER and NOBYPASSRLS", role.Name)}
	}
	found := fmt.Sprintf("PostgreSQL %s as %s, schema version %d", role.ServerVersion, role.Name, schema.Version)
	if settings.DatabaseDirectURL != "" {
		found += ", at both URLs"
	}
	if schema.Version < schema.Latest {
		found += fmt.Sprintf(" (serve or migrate will bring it to %d)", schema.Latest)
	}
	return found, nil
}

func checkKeys(ctx context.Context, settings config.Config) (string, error) {
	const sample = 1000
	found := "from GROUNDPLAN_SECRET_KEYS"
	if settings.SecretKeys == "" {
		found = "generated, and kept in " + settings.DataDir
	}
	keyring, err := app.Keyring(settings)
	if err != nil {
		return "", err
	}
	// A database that is away, or not migrated yet, is the other check's to report.
	if database, err := app.OpenDatabase(ctx, settings, terminalLog(settings)); err == nil {
		defer database.Close()
		if unreadable, tried, _ := connection.NewService(database.DB, nil, keyring,
			terminalLog(settings)).Unreadable(ctx, sample); unreadable > 0 {
			return "", warning{fmt.Errorf("no key opens %d of the %d stored GitHub credentials that were tried. "+
				"Add the key that does, or those accounts must connect again", unreadable, tried)}
		}
	}
	return found, nil
}

func checkDataFolder(_ context.Context, settings config.Config) (string, error) {
	if !settings.Snapshots {
		return "snapshots are off", nil
	}
	const ample = 256 << 20
	room, problem := snapshot.CheckFolder(app.SnapshotDir(settings))
	if problem != nil {
		return "", problem
	}
	found := fmt.Sprintf("%s can be written, and has room for %d MiB of snapshots", settings.DataDir, room>>20)
	if room < ample {
		return "", warning{fmt.Errorf("%s. A larger commit cannot be searched until there is more", found)}
	}
	return found, nil
}

func checkCollector(ctx context.Context, settings config.Config) (string, error) {
	if settings.TracesURL == "" {
		return "off", nil
	}
	if err := telemetry.Ping(ctx, settings.TracesURL); err != nil {
		return "", warning{fmt.Errorf("%w. Traces will be dropped; check OTEL_EXPORTER_OTLP_ENDPOINT, which must take HTTP", err)}
	}
	return "the collector answers", nil
}

func checkGit(ctx context.Context, _ config.Config) (string, error) {
	found, err := exec.CommandContext(ctx, "git", "--version").Output()
	if err != nil {
		return "", errors.New("git does not run. Install it, and put it on PATH")
	}
	return string(found), nil
}

// checkParsers starts a worker, since a sandbox may forbid that.
func checkParsers(ctx context.Context, _ config.Config) (string, error) {
	parsers := symbol.NewParsers()
	defer parsers.Close()
	parsed, err := parsers.Parse(ctx, limit.Share{}, []symbol.File{symbol.NewFile("a.go", "", []byte("package a"))}, time.Minute)
	switch {
	case err != nil:
		return "", err
	case parsed[0].Skipped != "":
		return "", errors.New(symbol.Explain(parsed[0].Skipped))
	case !syntax.HasGrammars:
		return "", warning{errors.New("this binary was built without a C compiler, so it parses only " + syntax.Parsed())}
	}
	return syntax.Parsed(), nil
}

func checkREST(ctx context.Context, settings config.Config) (string, error) {
	client, _, err := app.GitHub(settings, currentVersion(), nil)
	if err != nil {
		return "", err
	}
	if err := client.Ping(ctx); err != nil {
		return "", fmt.Errorf("%s: %w. Check GROUNDPLAN_GITHUB_URL, and HTTPS_PROXY if there is a proxy", client.Host().API, err)
	}
	return client.Host().API.String() + " answers", nil
}

func checkMCP(ctx context.Context, settings config.Config) (string, error) {
	client, endpoint, err := app.GitHub(settings, currentVersion(), nil)
	if err != nil || endpoint == nil {
		return "off: reads go through REST", err
	}
	if err := endpoint.Ping(ctx); err != nil {
		return "", warning{
			fmt.Errorf("%s: %w. Reads will fall back to REST; correct GROUNDPLAN_GITHUB_MCP_URL, or set it to off", client.Host().MCP, err),
		}
	}
	return client.Host().MCP + " answers", nil
}

func checkSignIn(_ context.Context, settings config.Config) (string, error) {
	if settings.GitHubClientID == "" {
		return "off: accounts come from `account create` and connect with a token", nil
	}
	callback := "the app's callback address must be " + cmp.Or(settings.PublicURL, "http://"+settings.Listen) + signin.CallbackPath
	switch {
	case len(settings.AllowedUsers)+len(settings.AllowedOrganizations) == 0:
		return "", warning{fmt.Errorf("nobody can make an account. Set GROUNDPLAN_ALLOWED_USERS or GROUNDPLAN_ALLOWED_ORGS, "+
			"or GROUNDPLAN_ALLOWED_USERS=* for any GitHub user; %s", callback)}
	case slices.Contains(settings.AllowedUsers, signin.Everyone):
		return "open to any GitHub user; " + callback, nil
	}
	return "open to those on the allow-lists; " + callback, nil
}

func checkIssuer(ctx context.Context, settings config.Config) (string, error) {
	if settings.OIDCIssuer == "" {
		return "none", nil
	}
	if err := hostauth.NewVerifier(settings.OIDCIssuer, settings.OIDCAudience).Ping(ctx); err != nil {
		return "", fmt.Errorf("%.300s. Check GROUNDPLAN_OIDC_ISSUER, and its trailing slash", err.Error())
	}
	return settings.OIDCIssuer + " answers", nil
}

func checkModel(ctx context.Context, settings config.Config) (string, error) {
	model, err := app.Model(settings)
	if err != nil || model == nil {
		return "none: turns are refused until GROUNDPLAN_MODEL is set", err
	}
	ctx, cancel := context.WithTimeout(ctx, settings.ModelStall)
	defer cancel()
	err = turn.Probe(ctx, model, turn.Instructions)
	switch {
	case err == nil:
		return model.Name() + " calls a tool and takes its result", nil
	case errors.Is(err, turn.ErrNoCall):
		return "", warning{fmt.Errorf("%s: %w. Turns need a model, and a server, that can call tools", model.Name(), err)}
	case strings.Contains(err.Error(), "/responses"):
		return "", fmt.Errorf("%s: %w. Set GROUNDPLAN_MODEL_API=responses", model.Name(), err)
	}
	return "", fmt.Errorf("%s: %w. Check the GROUNDPLAN_MODEL settings, and GROUNDPLAN_MODEL_KEY", model.Name(), err)
}
