// Package gitcmd runs git so that nothing but its arguments decides what it does: no user or system
// configuration, no hooks, no prompts, and no lazy fetch.
package gitcmd

import (
	"context"
	"os"
	"os/exec"
	"strconv"
	"time"

	"github.com/groundplan/groundplan/internal/base/procgroup"
)

// Setting is one item of Git configuration. Settings travel in the environment, where no process
// list shows them.
type Setting struct{ Key, Value string }

// largestAllocation stops git from unpacking an object that is made to exhaust memory.
const largestAllocation = "512m"

// New returns git with these arguments, on the repository at gitDir. When ctx ends, git and all that
// it started are killed.
func New(ctx context.Context, gitDir string, settings []Setting, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, "git", args...)
	command.Env = []string{
		"PATH=" + os.Getenv("PATH"), "LC_ALL=C", "GIT_DIR=" + gitDir,
		"GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_ATTR_NOSYSTEM=1",
		"GIT_TERMINAL_PROMPT=0", "GIT_NO_LAZY_FETCH=1", "GIT_NO_REPLACE_OBJECTS=1", "GIT_OPTIONAL_LOCKS=0",
		"GIT_ALLOW_PROTOCOL=", "GIT_ALLOC_LIMIT=" + largestAllocation,
	}
	settings = append([]Setting{{"core.hooksPath", os.DevNull}, {"core.fsmonitor", "false"},
		{"gc.auto", "0"}, {"maintenance.auto", "false"}}, settings...)
	command.Env = append(command.Env, "GIT_CONFIG_COUNT="+strconv.Itoa(len(settings)))
	for i, setting := range settings {
		n := strconv.Itoa(i)
		command.Env = append(command.Env, "GIT_CONFIG_KEY_"+n+"="+setting.Key, "GIT_CONFIG_VALUE_"+n+"="+setting.Value)
	}
	command.SysProcAttr = procgroup.New()
	command.Cancel = func() error { return procgroup.Kill(command.Process) }
	command.WaitDelay = time.Second
	return command
}
