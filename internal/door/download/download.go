// Package download holds the binaries that a service hands to its team: its own executable, and the files of the release that it is of.
package download

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/groundplan/groundplan/internal/base/self"
)

// Checksums is the name of the list of checksums, in a release's folder and on the service.
const Checksums = "SHA256SUMS"

// checksumLine is one of sha256sum's. The name can lead to no other folder, and needs no escaping in an address or a header.
var checksumLine = regexp.MustCompile(`(?m)^([0-9a-f]{64}) [ *](groundplan[\w.+~-]*)\r?$`)

// File is one that is offered. It is held open, so an upgrade that replaces it on disk does not part it from its checksum.
type File struct {
	Name string
	Size int64
	// SHA256 returns its checksum in hex.
	SHA256 func() (string, error)

	open *os.File
}

// Content returns a new reader of its bytes.
func (f File) Content() io.ReadSeeker { return io.NewSectionReader(f.open, 0, f.Size) }

// Shelf is all that a service offers. It is safe for concurrent use.
type Shelf struct {
	Version string
	// Files are in the order of their names.
	Files []File
}

// OwnName is the name under which the binary for this platform is offered.
func OwnName() string { return "groundplan-" + runtime.GOOS + "-" + runtime.GOARCH }

// Open returns the files of the release in a folder, which may be "", and the running executable unless the folder has one for its
// platform. It refuses the folder of another version.
func Open(folder, version string) (*Shelf, error) {
	shelf := &Shelf{Version: version}
	if folder != "" {
		if err := shelf.addRelease(folder); err != nil {
			shelf.Close()
			return nil, err
		}
	}
	if _, isThere := shelf.Find(OwnName()); !isThere {
		shelf.addOwnExecutable()
	}
	slices.SortFunc(shelf.Files, func(a, b File) int { return strings.Compare(a.Name, b.Name) })
	return shelf, nil
}

// addRelease passes over what is listed and not there, so that an operator may copy only the files that a team needs.
func (s *Shelf) addRelease(folder string) error {
	list, err := os.ReadFile(filepath.Join(folder, Checksums))
	if err != nil {
		return fmt.Errorf("name the folder of a release, which has its %s: %w", Checksums, err)
	}
	// The archives have the version in their names.
	if !strings.Contains(string(list), "groundplan_"+strings.TrimPrefix(s.Version, "v")+"_") {
		return fmt.Errorf("%s does not hold version %s, which this service is; name the folder of that release", folder, s.Version)
	}
	for _, line := range checksumLine.FindAllStringSubmatch(string(list), -1) {
		file, err := openFile(filepath.Join(folder, line[2]), line[2])
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return err
		}
		file.SHA256 = func() (string, error) { return line[1], nil }
		s.Files = append(s.Files, file)
	}
	return nil
}

// addOwnExecutable adds nothing if the program may be run but not read. Its checksum is worked out when it is first asked for.
func (s *Shelf) addOwnExecutable() {
	path, _ := self.Executable()
	file, err := openFile(path, OwnName())
	if err != nil {
		return
	}
	content := file.Content()
	file.SHA256 = sync.OnceValues(func() (string, error) {
		hash := sha256.New()
		_, err := io.Copy(hash, content)
		return hex.EncodeToString(hash.Sum(nil)), err
	})
	s.Files = append(s.Files, file)
}

func openFile(path, name string) (File, error) {
	open, err := os.Open(path)
	if err != nil {
		return File{}, err
	}
	info, err := open.Stat()
	if err != nil {
		return File{}, errors.Join(err, open.Close())
	}
	return File{Name: name, Size: info.Size(), open: open}, nil
}

// Find returns the file that has a name.
func (s *Shelf) Find(name string) (File, bool) {
	at := slices.IndexFunc(s.Files, func(file File) bool { return file.Name == name })
	if at < 0 {
		return File{}, false
	}
	return s.Files[at], true
}

// Checksums lists the files as sha256sum does.
func (s *Shelf) Checksums() (string, error) {
	var list strings.Builder
	for _, file := range s.Files {
		sum, err := file.SHA256()
		if err != nil {
			return "", fmt.Errorf("work out the checksum of %s: %w", file.Name, err)
		}
		list.WriteString(sum + "  " + file.Name + "\n")
	}
	return list.String(), nil
}

// Close releases the files.
func (s *Shelf) Close() {
	for _, file := range s.Files {
		_ = file.open.Close()
	}
}
