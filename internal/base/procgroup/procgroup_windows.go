package procgroup

import (
	"os"
	"syscall"
)

// New returns the attributes with which a child leads a group of its own, out of reach of Ctrl-C.
func New() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// Kill ends only the leader: Windows has no call that ends a group.
func Kill(leader *os.Process) error { return leader.Kill() }
