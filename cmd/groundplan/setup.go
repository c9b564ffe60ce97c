package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/adapter/credentials"
	"github.com/groundplan/groundplan/internal/base/inert"
	"github.com/groundplan/groundplan/internal/door/hook/event"
	"github.com/groundplan/groundplan/internal/door/setup"
)

type setupCommand struct {
	Agents  []event.Agent `arg:"" optional:"" name:"agent" enum:"claude-code,codex,gemini,copilot,opencode" help:"claude-code, codex, gemini, copilot or opencode; by default each that is installed."`
	Project bool          `help:"Use this repository's settings, to be committed for the team, and not your own."`
	Remove  bool          `help:"Take out what setup put in."`
	DryRun  bool          `help:"Say what would change, and change nothing."`
}

func (setupCommand) Help() string {
	return "It installs the hooks and a skill, and the MCP server if you are signed in or GROUNDPLAN_KEY is set. " +
		"The rest of the settings stays as it is, and no credential is written."
}

func (c setupCommand) Run() error {
	request, err := c.request()
	if err != nil {
		return err
	}
	agents := slices.DeleteFunc(slices.Clone(setup.Agents), func(agent setup.Agent) bool {
		if c.Agents != nil {
			return !slices.Contains(c.Agents, agent.ID)
		}
		return !c.Remove && !agent.IsInstalled()
	})
	if len(agents) == 0 {
		return errors.New("no coding agent was found; name one of claude-code, codex, gemini, copilot and opencode to set it up all the same")
	}
	var failures error
	for _, agent := range agents {
		if err := c.setUp(agent, request); err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", agent.Name, err))
		}
	}
	switch {
	case c.DryRun:
		show("This was a dry run, so nothing has changed.")
	case !c.Remove && failures == nil:
		show("Agents that are running take this up when they next start.")
	}
	return failures
}

func (c setupCommand) setUp(agent setup.Agent, request setup.Request) error {
	changes, err := request.Changes(agent)
	if err != nil {
		return err
	}
	verb, standing := "add", "is set up already"
	if c.Remove {
		verb, standing = "remove", "has nothing to remove"
	}
	if len(changes) == 0 {
		show("%s %s.", agent.Name, standing)
	} else {
		show("%s:", agent.Name)
	}
	for _, change := range changes {
		show("  %s %s", change.Verb(), change.Path)
		for _, part := range change.Parts {
			show("    %s %s", verb, part)
		}
		for _, part := range change.Kept {
			show("    keep what is there for %s", part)
		}
		if !c.DryRun {
			if err := change.Apply(); err != nil {
				return err
			}
		}
	}
	if !c.Remove {
		for _, toDo := range append(agent.Obstacles(request), agent.Afterwards(request, changes)...) {
			show("  Left to do: %s", toDo)
		}
	}
	return nil
}

func show(format string, args ...any) { fmt.Println(inert.Line(fmt.Sprintf(format, args...))) }

func (c setupCommand) request() (request setup.Request, err error) {
	if _, err := os.UserHomeDir(); err != nil {
		return request, fmt.Errorf("the agents' settings cannot be found: %w", err)
	}
	request = setup.Request{Program: setup.OnPath, Remove: c.Remove}
	if c.Project {
		if request.Project = currentProject(); request.Project == "" {
			return request, errors.New("--project is for a repository, and this folder is in none")
		}
	} else if request.Program, err = ownPath(); err != nil && !c.Remove {
		return request, err
	}
	if c.Remove {
		return request, nil
	}
	request.Server, err = teamServer()
	return request, err
}

// currentProject returns the top of the repository that the command runs in, or "".
func currentProject() string {
	folder, err := os.Getwd()
	if err != nil {
		return ""
	}
	return event.RepositoryOf(folder)
}

// ownPath returns where this program lies, since an agent that is started from the desktop has not the shell's PATH. The path by which PATH
// leads to it comes first: a package manager keeps that through an upgrade.
func ownPath() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return setup.OnPath, err
	}
	if found, err := exec.LookPath(setup.OnPath); err == nil && isSameFile(found, path) {
		return found, nil
	}
	if strings.Contains(path, "go-build") {
		return setup.OnPath, errors.New("`go run` deletes this binary, so no hook could run it; use `go install ./cmd/groundplan` first")
	}
	return path, nil
}

func isSameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// teamServer returns the MCP server of the service that the commands would use. It is zero if they have no credential for it.
func teamServer() (setup.Server, error) {
	address, err := service{URL: os.Getenv("GROUNDPLAN_URL")}.address()
	if err != nil {
		return setup.Server{}, err
	}
	server := setup.Server{URL: address + "/mcp", UsesKey: strings.TrimSpace(os.Getenv("GROUNDPLAN_KEY")) != ""}
	if !server.UsesKey && !credentials.Has(address) {
		return setup.Server{}, nil
	}
	return server, checkServiceAddress(address, address)
}
