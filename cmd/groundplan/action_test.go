package main

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/door/download"
	"github.com/groundplan/groundplan/internal/testing/apptest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

const actionFolder = "../../.github/actions/groundplan"

type inputs map[string]string

// action is as much of a composite action as ours uses.
type action struct {
	Inputs map[string]struct{ Default string }
	Runs   struct {
		Steps []struct {
			If, Run string
			Env     map[string]string
		}
	}
}

var (
	expression = regexp.MustCompile(`\$\{\{ (\S+) \}\}`)
	comparison = regexp.MustCompile(`^(\S+) ([!=])= '(.*)'$`)
)

// holds evaluates a step's condition, which is comparisons joined by && and ||.
func (j *job) holds(condition string, values map[string]string) bool {
	isFalse := func(text string) bool {
		parts := comparison.FindStringSubmatch(text)
		if parts == nil {
			j.t.Fatalf("the condition %q is more than this test can read", text)
		}
		return (values[parts[1]] == parts[3]) != (parts[2] == "=")
	}
	return condition == "" || slices.ContainsFunc(strings.Split(condition, " || "), func(all string) bool {
		return !slices.ContainsFunc(strings.Split(all, " && "), isFalse)
	})
}

// runAction runs the action's shell steps as the runner does, up to the first that fails. The step that sets up Go has none.
func (j *job) runAction(status int, given inputs, env ...string) string {
	j.t.Helper()
	j.prepare()
	folder, err := filepath.Abs(actionFolder)
	j.must(err)
	var ours action
	j.must(yaml.Unmarshal([]byte(j.in(folder).read("action.yml")), &ours))
	values := map[string]string{"github.token": j.token}
	for name, input := range ours.Inputs {
		values["inputs."+name] = cmp.Or(given[name], input.Default)
	}
	runner := []string{
		asCommand + "=1", "PATH=" + os.Getenv("PATH"), "GITHUB_ACTION_PATH=" + folder, "RUNNER_TEMP=" + j.t.TempDir(),
		"RUNNER_OS=" + map[string]string{"linux": "Linux", "darwin": "macOS"}[runtime.GOOS],
		"RUNNER_ARCH=" + map[string]string{"amd64": "X64", "arm64": "ARM64"}[runtime.GOARCH],
	}
	printed, ended := "", 0
	for _, step := range ours.Runs.Steps {
		testkit.Lacks(j.t, step.Run, "${{") // which the runner would paste into the script
		if step.Run == "" || ended != 0 || !j.holds(step.If, values) {
			continue
		}
		command := exec.Command("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step.Run)
		command.Dir, command.Env = j.dir, slices.Concat(runner, j.env, env)
		for _, name := range slices.Sorted(maps.Keys(step.Env)) {
			command.Env = append(command.Env, name+"="+values[expression.ReplaceAllString(step.Env[name], "$1")])
		}
		output, _ := command.CombinedOutput()
		printed, ended = printed+string(output), command.ProcessState.ExitCode()
	}
	if ended != status {
		j.t.Fatalf("the action ended with %d, want %d:\n%s", ended, status, printed)
	}
	return printed
}

// The service offers this test's own executable, which runs as the command.
func TestActionRunsTheServicesBinary(t *testing.T) {
	t.Parallel()
	j, plan := linkedJob(t)
	j.description += "\n$(touch injected) `touch injected`"
	printed := j.runAction(1, inputs{"url": plan.URL + "/", "key": plan.Key})
	testkit.Contains(t, printed, download.OwnName()+": OK", "::error file=main.go")
	testkit.Contains(t, j.comment(), "does not pass")
	testkit.Equal(t, "what the run left in the checkout", j.git("status", "--porcelain"), "")

	j.push(secondStep).runAction(0, inputs{"url": plan.URL, "key": plan.Key, "comment": "false"})
	testkit.Contains(t, j.summary(), "follows the plan")
	testkit.Contains(t, j.comment(), "does not pass")
	testkit.Contains(t, j.runAction(1, inputs{"url": plan.URL, "key": plan.Key, "strict": "true"}), "is not approved")
}

func TestActionRunsNoBinaryThatItCannotTrust(t *testing.T) {
	t.Parallel()
	j := newJob(t).push(firstStep)
	release := j.in(t.TempDir())
	release.write(download.OwnName(), "#!/bin/sh\necho It ran.\n")
	release.write(download.Checksums, fmt.Sprintf("%x  %s\n%[1]x  groundplan_test_linux_amd64.deb\n", sha256.Sum256(nil), download.OwnName()))
	url := apptest.Start(t, "GROUNDPLAN_DOWNLOADS="+release.dir).URL
	printed := j.runAction(2, inputs{"url": url})
	testkit.Contains(t, printed, "does not have its checksum")
	testkit.Lacks(t, printed, "It ran.")
	testkit.Contains(t, j.runAction(2, inputs{"url": url}, "RUNNER_OS=Windows"), "offers no groundplan-windows-")
	testkit.Contains(t, j.runAction(2, inputs{"url": strings.TrimPrefix(url, "http://")}), "must start with https://")
}

func TestActionBuildsItsOwnSource(t *testing.T) {
	t.Parallel()
	j := newJob(t).push(githubfake.Text(planPath, refundsPlan))
	caches, err := exec.Command("go", "env", "GOCACHE", "GOMODCACHE").Output()
	j.must(err)
	build, modules, _ := strings.Cut(strings.TrimSpace(string(caches)), "\n")
	j.runAction(0, nil, "GOCACHE="+build, "GOMODCACHE="+modules, "GOPROXY=off")
	testkit.Contains(t, j.comment(), "No error was found")
	testkit.Contains(t, j.runAction(2, nil, "GITHUB_ACTION_PATH="+j.temp), "no source to build")
}
