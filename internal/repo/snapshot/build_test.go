package snapshot

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func TestRepositoryToFetchIntoHasGitHubsHashWhateverGitsDefault(t *testing.T) {
	git, err := exec.LookPath("git")
	if err != nil {
		t.Fatal(err)
	}
	programs := t.TempDir()
	likeGit3 := fmt.Sprintf("#!/bin/sh\nGIT_DEFAULT_HASH=sha256 exec '%s' \"$@\"\n", git)
	if err := os.WriteFile(filepath.Join(programs, "git"), []byte(likeGit3), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", programs)

	b := &builder{gitDir: filepath.Join(t.TempDir(), "git")}
	if err := b.newGitDir(t.Context()); err != nil {
		t.Fatal(err)
	}
	testkit.Equal(t, "object format", testkit.Git(t, b.gitDir, "--git-dir=.", "rev-parse", "--show-object-format"), "sha1\n")
}
