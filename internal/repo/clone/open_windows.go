package clone

import (
	"io"
	"io/fs"
	"os"
)

// openPlain opens a file for reading, unless it is a link.
func openPlain(path string) (io.ReadCloser, error) {
	if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		return nil, &fs.PathError{Op: "open", Path: path, Err: fs.ErrInvalid}
	}
	return os.Open(path)
}
