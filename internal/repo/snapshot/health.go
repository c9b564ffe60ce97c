package snapshot

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/groundplan/groundplan/internal/base/gitcmd"
	"github.com/groundplan/groundplan/internal/repo/source"
)

const (
	// leastRoom is the room below which a disk counts as full.
	leastRoom    = 1 << 20
	checkTimeout = 10 * time.Second
)

// Cause names something on this machine that keeps snapshots from being made.
type Cause string

// The causes.
const (
	NoGit      Cause = "no-git"
	DiskFull   Cause = "disk-full"
	Unwritable Cause = "unwritable"
)

// Causes lists them all.
var Causes = []Cause{NoGit, DiskFull, Unwritable}

// wordings say what is wrong, and what the operator has to do.
var wordings = map[Cause]struct{ what, fix string }{
	NoGit:      {"git is not installed, or does not run", "install git and put it on PATH"},
	DiskFull:   {"the snapshot disk is full", "free disk space"},
	Unwritable: {"the data folder cannot be written", "check GROUNDPLAN_DATA_DIR"},
}

// Problem is a cause, with the system's own error. Its text is for the operator.
type Problem struct {
	Cause Cause
	Err   error
}

func (p *Problem) Error() string {
	return fmt.Sprintf("%s (%v): %s", wordings[p.Cause].what, p.Err, wordings[p.Cause].fix)
}

// refusal words the problem for a caller, who is not shown the machine's paths.
func (p *Problem) refusal() *source.Refusal {
	refusal := source.Unsearchable(wordings[p.Cause].what, "Ask the operator to "+wordings[p.Cause].fix+".")
	refusal.Cause = p.Err.Error()
	return refusal
}

// Problems tries git and the folder of snapshots, and returns what would make any build fail now.
func Problems(ctx context.Context, dir string) []*Problem {
	// A caller that leaves must not make git look broken.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), checkTimeout)
	defer cancel()
	var problems []*Problem
	if err := gitcmd.New(ctx, dir, nil, "--version").Run(); err != nil {
		problems = append(problems, &Problem{NoGit, err})
	}
	if _, problem := CheckFolder(dir); problem != nil {
		problems = append(problems, problem)
	}
	return problems
}

// CheckFolder writes to the folder of snapshots, and returns how many bytes a build could have there.
func CheckFolder(dir string) (int64, *Problem) {
	err := tryWriting(dir)
	room, stored := roomIn(dir)
	switch {
	case err != nil && !isFull(err):
		return 0, &Problem{Unwritable, err}
	case err != nil && stored == 0: // else a build would evict some
		return 0, &Problem{DiskFull, err}
	case room < leastRoom:
		return room, &Problem{DiskFull, fmt.Errorf("%s has room for %d KiB", dir, room>>10)}
	}
	return room, nil
}

// tryWriting finds what free space does not show: permissions, a read-only disk, a quota, or no inodes.
func tryWriting(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	probe, err := os.MkdirTemp(dir, workPrefix)
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(probe) }()
	return os.WriteFile(filepath.Join(probe, "probe"), make([]byte, 4<<10), 0o600)
}

func isFull(err error) bool { return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) }

// endless is more than any disk holds, and safe to add to.
const endless = math.MaxInt64 / 2

// roomIn returns the bytes that would be free if every snapshot were evicted, and how many of those the snapshots take.
func roomIn(dir string) (room, stored int64) {
	repositories, _ := survey(dir)
	stored = totalBytes(repositories)
	free, _ := diskSpace(dir)
	return free + stored, stored
}
