package main

import (
	"fmt"
	"io"
	"os"

	"github.com/groundplan/groundplan/internal/base/inert"
)

// printError reports why a check could not be made. The error may quote a plan, a file's name or the service.
func printError(err error) {
	fmt.Fprintln(os.Stderr, "groundplan: error:", inert.Text(forTerminal(err.Error())))
}

// forDocument returns where to print a plan or a model's words. They are wanted as they were written, so workflow commands in them
// are disarmed only where they may reach the runner of GitHub Actions.
func forDocument(stream *os.File) io.Writer {
	info, err := stream.Stat()
	if isFile := err == nil && info.Mode().IsRegular(); isFile || os.Getenv("GITHUB_ACTIONS") != "true" {
		return stream
	}
	return inert.Writer(stream)
}

// tell prints for a person, on standard error. The text may quote a plan, a comment or the service.
func tell(format string, args ...any) {
	fmt.Fprint(os.Stderr, inert.Text(forTerminal(fmt.Sprintf(format, args...))))
}

func tellLines(lines ...string) {
	for _, line := range lines {
		tell("%s\n", line)
	}
}
