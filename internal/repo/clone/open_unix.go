//go:build unix

package clone

import (
	"errors"
	"io"
	"syscall"
)

// plainFile is read without package os, which would double the system calls of a pass over all files.
type plainFile int

// openPlain opens a file for reading. It follows no link, and waits for no pipe's writer.
func openPlain(path string) (io.ReadCloser, error) {
	for {
		descriptor, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_NOFOLLOW|syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0)
		if !errors.Is(err, syscall.EINTR) {
			return plainFile(descriptor), err
		}
	}
}

func (f plainFile) Read(into []byte) (int, error) {
	count, err := syscall.Read(int(f), into)
	switch {
	case errors.Is(err, syscall.EINTR):
		return 0, nil
	case err == nil && count == 0:
		return 0, io.EOF
	}
	return max(count, 0), err
}

func (f plainFile) Close() error { return syscall.Close(int(f)) }
