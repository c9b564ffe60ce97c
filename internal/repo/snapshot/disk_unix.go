//go:build unix

package snapshot

import (
	"os"

	"golang.org/x/sys/unix"
)

// mapFile maps the start of a file into memory, for reading.
func mapFile(file *os.File, size int) ([]byte, error) {
	return unix.Mmap(int(file.Fd()), 0, size, unix.PROT_READ, unix.MAP_SHARED)
}

func unmapFile(mapped []byte) { _ = unix.Munmap(mapped) }

// diskSpace returns the free and total bytes of the folder's disk. One that does not say counts as endless.
func diskSpace(dir string) (free, total int64) {
	var disk unix.Statfs_t
	if unix.Statfs(dir, &disk) != nil || disk.Blocks == 0 {
		return endless, endless
	}
	size := func(blocks uint64) int64 { return int64(min(blocks*uint64(disk.Bsize), endless)) }
	return size(disk.Bavail), size(disk.Blocks)
}
