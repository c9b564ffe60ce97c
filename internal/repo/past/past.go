// Package past says which files the latest commits of a history changed. One run of Git gives all of it, and needs no file's text.
package past

import (
	"bufio"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"

	"github.com/groundplan/groundplan/internal/repo/source"
)

const (
	// Depth is how many commits are looked at. A merge counts as one, with all that it brought in.
	Depth = 300
	// maxFiles is the most that a commit may change and still say which files belong together.
	maxFiles = 100
	// maxPrintedBytes bounds what is read of all the commits' paths.
	maxPrintedBytes = 256 << 20
	commitMark      = "commit"
)

// Commit is the paths that one changed.
type Commit []string

// Log is the latest commits, the newest first. It may be shared, so it must not be changed.
type Log []Commit

// Arguments are those with which Git prints a history.
func Arguments(head source.ObjectID) []string {
	return []string{
		"log", "--first-parent", "-m", "--min-parents=1", "--no-renames", "--no-relative", "--no-show-signature", "--name-status", "-z",
		"--format=tformat:" + commitMark, "--max-count=" + strconv.Itoa(Depth), string(head), "--",
	}
}

// Read runs Git with those arguments. Unless there is an error the log is not nil, even if it is empty.
func Read(git *exec.Cmd) (Log, error) {
	printed, err := git.StdoutPipe()
	if err == nil {
		err = git.Start()
	}
	if err != nil {
		return nil, err
	}
	log, fields := Log{}, bufio.NewReader(io.LimitReader(printed, maxPrintedBytes))
	var commit Commit
	finish := func() {
		if len(commit) > 0 && len(commit) <= maxFiles {
			log = append(log, commit)
		}
		commit = nil
	}
	for {
		status, err := fields.ReadString(0)
		if err != nil {
			break
		}
		if strings.Trim(status, "\n\x00") == commitMark {
			finish()
			continue
		}
		path, _ := fields.ReadString(0)
		if len(commit) <= maxFiles {
			commit = append(commit, strings.TrimSuffix(path, "\x00"))
		}
	}
	finish()
	_ = printed.Close() // which ends a Git that has more to say than is read
	if err := git.Wait(); err != nil {
		return nil, fmt.Errorf("git log: %w", err)
	}
	return log, nil
}

// Bytes is about how much memory the log holds.
func (l Log) Bytes() (total int) {
	const perPath = 32
	for _, commit := range l {
		for _, path := range commit {
			total += len(path) + perPath
		}
	}
	return total
}
