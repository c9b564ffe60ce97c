// Package localpg runs a private PostgreSQL server on a data folder, shared by
// every process that opens that folder. It touches the folder's "postgres"
// subfolder, a socket folder under /tmp and, to download binaries, the user's
// cache folder.
//
// Each process that uses the server holds a shared file lock. The server is the
// child of a keeper, a detached copy of the running program, which waits for
// that lock exclusively and stops the server when it gets it. The kernel
// releases locks however a process ends, so no process id is ever stored or
// trusted. Importing this package is what lets a program act as the keeper.
package localpg

import "log/slog"

// Options says where and how to run the server. Only Dir and Logger matter to
// a process that joins a running one.
type Options struct {
	// Dir is the data folder, made if missing. The cluster lives in a subfolder.
	Dir string
	// BinDir holds postgres and initdb. If empty, they are looked for on PATH,
	// then in Debian's and Homebrew's places, and failing that downloaded once.
	BinDir string
	// NoSync turns fsync off, so a power cut can corrupt the data. For tests only.
	NoSync bool
	// Ephemeral deletes the cluster, and Dir if that leaves it empty, when the
	// last holder has gone, even if it was killed. Give each use a new Dir.
	Ephemeral bool
	// Logger may be nil.
	Logger *slog.Logger
}
