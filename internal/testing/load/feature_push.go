//go:build linux

package load

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// push has the author change the plan in a file while it is saved elsewhere, so that the command must merge the two.
func (f *feature) push() {
	file := filepath.Join(f.folder, f.name+".md")
	f.command("pull", f.plan.String(), "--into", file)
	f.saveNext(f.text("Why, at length.", "None."))
	pulled, err := os.ReadFile(file)
	f.must(err)
	f.must(os.WriteFile(file, bytes.Replace(pulled, []byte("None."), []byte("Some."), 1), 0o600))
	f.command("push", file)

	merged := f.text("Why, at length.", "Some.")
	f.bodies = append(f.bodies, merged)
	saved, got := f.planOf(f.plan, f.author)
	f.require(saved.Revision == len(f.bodies) && saved.Document.Body == merged, "a plan after a push that merges", got)
	pushed, err := os.ReadFile(file)
	f.must(err)
	if !strings.HasSuffix(string(pushed), merged) {
		f.Errorf("a push that merged left its file as %q", pushed)
	}
}

// command runs groundplan as the author until it succeeds.
func (t *team) command(args ...string) {
	var said []byte
	if !t.within(teamPatience, func() bool {
		command := exec.CommandContext(t.ctx, t.Binary, args...)
		command.Dir = t.folder
		command.Env = []string{
			"PATH=" + os.Getenv("PATH"), "HOME=" + t.folder, "GROUNDPLAN_URL=" + t.nextReplica().url, "GROUNDPLAN_KEY=" + t.author.key,
		}
		var err error
		if said, err = command.CombinedOutput(); err != nil {
			t.tally.add("(commands that failed, and were run again)")
		}
		return err == nil
	}) {
		t.Fatalf("groundplan %s still fails after %s: %.500s", args[0], teamPatience, said)
	}
}
