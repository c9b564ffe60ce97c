//go:build unix

package checkout

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// fileType is the type bits of a file's mode.
type fileType uint32

const (
	regularFile fileType = unix.S_IFREG
	folder      fileType = unix.S_IFDIR
	symlink     fileType = unix.S_IFLNK
)

// openEntry opens an entry of dir that has the wanted type. os.Root would follow a link that stays
// inside the root, whatever the flags, so this asks the kernel. It looks first, so as not to open a
// device, and again afterwards, in case the entry was swapped.
func openEntry(dir *os.File, name string, want fileType) (*os.File, error) {
	got, err := typeOf(dir, name)
	if err != nil {
		return nil, refuseErrno(err)
	}
	if got != want {
		return nil, refuseType(got, want)
	}
	fd := -1
	err = uninterrupted(func() (err error) {
		fd, err = unix.Openat(int(dir.Fd()), name, readFlags|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
		return err
	})
	if err != nil {
		return nil, refuseErrno(err)
	}
	var stat unix.Stat_t
	err = uninterrupted(func() error { return unix.Fstat(fd, &stat) })
	if got := fileType(stat.Mode & unix.S_IFMT); err == nil && got != want {
		err = refuseType(got, want)
	}
	if err != nil {
		_ = unix.Close(fd)
		return nil, err
	}
	return os.NewFile(uintptr(fd), name), nil
}

func typeOf(dir *os.File, name string) (fileType, error) {
	var stat unix.Stat_t
	err := uninterrupted(func() error { return unix.Fstatat(int(dir.Fd()), name, &stat, unix.AT_SYMLINK_NOFOLLOW) })
	return fileType(stat.Mode & unix.S_IFMT), err
}

func refuseType(got, want fileType) error {
	switch {
	case got == symlink:
		return link()
	case want == folder:
		return missing()
	}
	return notAFile()
}

func refuseErrno(err error) error {
	switch {
	case errors.Is(err, unix.ENOENT), errors.Is(err, unix.ENAMETOOLONG):
		return missing()
	case errors.Is(err, unix.ELOOP):
		return link()
	}
	return err
}

func uninterrupted(call func() error) error {
	for {
		if err := call(); !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}
