//go:build unix

package localpg

import (
	"errors"
	"os"
	"path/filepath"
)

// folder is the absolute path of this package's part of the data folder.
type folder string

func makeFolder(dataDir string) (folder, error) {
	if dataDir == "" {
		return "", errors.New("no data folder is set")
	}
	path, err := filepath.Abs(filepath.Join(dataDir, "postgres"))
	if err != nil {
		return "", err
	}
	return folder(path), os.MkdirAll(path, 0o700)
}

// cluster exists only once it is complete; staging is where it is built.
func (f folder) cluster() string { return f.path("cluster") }
func (f folder) staging() string { return f.path("cluster.new") }

// holdersLock is shared by the server's users, and exclusive while the keeper stops it.
func (f folder) holdersLock() string { return f.path("holders.lock") }

// serverLock is inherited by every process that works on the cluster, so it is
// free exactly when none is left.
func (f folder) serverLock() string { return f.path("server.lock") }

func (f folder) leavingLock() string { return f.path("leaving.lock") }
func (f folder) addressFile() string { return f.path("address.json") }
func (f folder) log() string         { return f.path("server.log") }

func (f folder) path(name string) string { return filepath.Join(string(f), name) }

// remove deletes the folder, and the data folder if nothing else is in it.
func (f folder) remove() error {
	err := os.RemoveAll(string(f))
	_ = os.Remove(filepath.Dir(string(f)))
	return err
}

// sync makes a rename in the folder durable.
func (f folder) sync() error {
	dir, err := os.Open(string(f))
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}
