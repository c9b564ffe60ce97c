package app

import (
	"errors"
	"runtime"
)

// CheckPlatform fails on a system where only the commands that need no database run.
func CheckPlatform() error {
	if runtime.GOOS == "windows" {
		return errors.New("the service does not run on Windows; run this command in WSL, or on Linux or macOS")
	}
	return nil
}
