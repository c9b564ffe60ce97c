//go:build unix

package procgroup

import (
	"os"
	"syscall"
)

// New returns the attributes with which a child leads a group of its own, out of reach of the terminal's signals.
func New() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// Kill ends a group's leader, and all that it started.
func Kill(leader *os.Process) error { return syscall.Kill(-leader.Pid, syscall.SIGKILL) }
