package checkout

import (
	"errors"
	"io/fs"
	"os"
)

// Only the service reads checkouts, and it does not run on Windows. These let the commands that do run there be built.

type fileType fs.FileMode

const (
	regularFile fileType = 0
	folder               = fileType(fs.ModeDir)
)

func openEntry(*os.File, string, fileType) (*os.File, error) { return nil, errors.ErrUnsupported }

func typeOf(*os.File, string) (fileType, error) { return 0, errors.ErrUnsupported }
