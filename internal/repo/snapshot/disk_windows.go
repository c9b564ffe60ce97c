package snapshot

import (
	"errors"
	"os"
)

// Only the service keeps snapshots, and it does not run on Windows. These let the commands that do run there be built.

func mapFile(*os.File, int) ([]byte, error) { return nil, errors.ErrUnsupported }

func unmapFile([]byte) {}

func diskSpace(string) (free, total int64) { return endless, endless }
