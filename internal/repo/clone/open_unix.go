//go:build unix

package clone

import (
	"os"
	"syscall"
)

// openPlain opens a file for reading. It follows no link, and waits for no pipe's writer.
func openPlain(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_RDONLY|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, 0)
}
