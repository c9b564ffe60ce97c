// Command groundplan is the Groundplan service and its operator's tools.
package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/groundplan/groundplan/internal/base/inert"
	"github.com/groundplan/groundplan/internal/base/logging"
	"github.com/groundplan/groundplan/internal/config"
)

// version is set by the linker in a release.
var version string

type commands struct {
	Demo      demoCommand      `cmd:"" help:"Try Groundplan on a local repository and a sample plan, with no account or network."`
	Check     checkCommand     `cmd:"" help:"Check what plans claim against a local repository, with no server."`
	Setup     setupCommand     `cmd:"" help:"Put the check into your coding agents: hooks, a skill and the MCP server."`
	Hook      hookCommand      `cmd:"" help:"Run as a hook of a coding agent."`
	CI        ciCommand        `cmd:"" name:"ci" help:"Find the plans of a pull request, check them, and verify the one that it carries out."`
	PreCommit preCommitCommand `cmd:"" help:"Check the plans among the files of a commit, as a hook of Git."`

	Login   loginCommand   `cmd:"" help:"Sign in to a running service, through a browser."`
	Logout  logoutCommand  `cmd:"" help:"Sign out of it, and revoke the credential."`
	List    listCommand    `cmd:"" help:"List your plans, and those that await your review."`
	Push    pushCommand    `cmd:"" help:"Save a file or a folder to its plan on the service, or start one, and print its address."`
	Pull    pullCommand    `cmd:"" help:"Bring a plan's changes into its file or folder, or print its handoff."`
	Verify  verifyCommand  `cmd:"" help:"Hold a change against its plan, in a clone or on a running service."`
	Local   localCommand   `cmd:"" help:"Serve one person on loopback, connected with GITHUB_TOKEN or the gh command's token."`
	Serve   serveCommand   `cmd:"" help:"Migrate the database, then run the hosted service."`
	Plan    planCommand    `cmd:"" help:"Have the model of a running service plan a change, and print the handoff."`
	Migrate migrateCommand `cmd:"" help:"Migrate the database and exit."`
	Account struct {
		Create   accountCreateCommand   `cmd:"" help:"Create an account, and print its id, name and API key as JSON."`
		List     accountListCommand     `cmd:"" help:"List the accounts, with their GitHub logins and how many plans they own."`
		HandOver accountHandOverCommand `cmd:"" help:"Make another account the owner of an account's plans."`
		Link     accountLinkCommand     `cmd:"" help:"Print a link that signs one browser in to an account, once, within an hour."`
		Disable  accountDisableCommand  `cmd:"" help:"Stop an account's keys, sessions, grants and signing in. Nothing is deleted."`
		Enable   accountEnableCommand   `cmd:"" help:"Let a disabled account work again."`
	} `cmd:"" help:"Manage accounts."`
	RotateSecrets rotateCommand  `cmd:"" help:"Encrypt every stored credential under the first of GROUNDPLAN_SECRET_KEYS."`
	Doctor        doctorCommand  `cmd:"" help:"Try the coding agents and everything that the settings name, and say what to fix."`
	Version       versionCommand `cmd:"" help:"Print the version."`
}

const description = `Plans that are pinned to one commit of a GitHub repository.

Settings come from the environment; docs/configuration.md lists them all. The main ones:

    DATABASE_URL            PostgreSQL; unset, a private one runs in the data folder
    GROUNDPLAN_SECRET_KEYS  encrypts credentials; required with DATABASE_URL
    GROUNDPLAN_DATA_DIR     the data folder
    GROUNDPLAN_LISTEN       default 127.0.0.1:8080
    GROUNDPLAN_GITHUB_URL   default https://github.com`

func main() {
	if len(os.Args) == 1 {
		os.Args = append(os.Args, "--help")
	}
	if os.Args[1] == "--version" {
		os.Args[1] = "version"
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	parsed := kong.Parse(&commands{}, kong.Name("groundplan"), kong.Description(description), kong.ShortUsageOnError(),
		kong.Exit(exit), kong.Writers(os.Stdout, inert.Writer(os.Stderr)),
		kong.BindTo(ctx, (*context.Context)(nil)),
		kong.BindToProvider(func() (config.Config, error) { return config.Load(os.Environ()) }))
	err := parsed.Run()
	if status, isQuiet := errors.AsType[exitStatus](err); isQuiet {
		os.Exit(int(status))
	}
	parsed.FatalIfErrorf(err)
}

// exit ends the process after help or an error. A check that was called wrongly is one that could not check.
func exit(status int) {
	if status != 0 && (os.Args[1] == "check" || os.Args[1] == "verify" || os.Args[1] == "ci" || os.Args[1] == "pre-commit") {
		status = exitNotChecked
	}
	os.Exit(status)
}

// terminalLog is for commands that a person watches: plain, and quiet unless a level is set.
func terminalLog(settings config.Config) *slog.Logger {
	if os.Getenv("GROUNDPLAN_LOG_LEVEL") == "" {
		settings.LogLevel = slog.LevelWarn
	}
	return logging.New(os.Stderr, settings.LogLevel, true)
}

func currentVersion() string {
	if info, ok := debug.ReadBuildInfo(); version == "" && ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	if version == "" {
		return "dev"
	}
	return version
}

type versionCommand struct{}

func (versionCommand) Run() error {
	_, err := fmt.Println("groundplan", currentVersion())
	return err
}
