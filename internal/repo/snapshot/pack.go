package snapshot

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/klauspost/compress/zlib"

	"github.com/groundplan/groundplan/internal/repo/source"
)

// Git indexes a pack on one core as it arrives, and serves none of it until all has come. So a build reads the pack's file too, while
// it grows, and works on the blobs that it holds whole. That only saves time: Git is asked afterwards for the blobs that the pack
// has as deltas, and for any that were missed here. gitformat-pack(5) has the format.

// packPoll is how long a reader that has caught up with Git waits for more.
const packPoll = 5 * time.Millisecond

// The types of a pack's objects that are told apart here.
const (
	packedBlob        = 3
	packedOffsetDelta = 6
	packedIDDelta     = 7
)

var errUnreadPack = errors.New("the rest of the pack is left to git")

// arrivingPack reads the pack of a running fetch. It waits for more at the file's end, until fetched is closed or ctx ends.
type arrivingPack struct {
	ctx     context.Context
	gitDir  string
	fetched <-chan struct{}
	file    *os.File // nil until Git has made it
}

func (p *arrivingPack) Read(into []byte) (int, error) {
	for isLastTry := false; p.ctx.Err() == nil; {
		if p.file == nil {
			p.file = openPack(p.gitDir)
		}
		if p.file != nil {
			if count, err := p.file.Read(into); !errors.Is(err, io.EOF) {
				return count, err
			}
		}
		if isLastTry {
			return 0, io.EOF
		}
		select {
		case <-p.fetched:
			isLastTry = true
		case <-time.After(packPoll):
		}
	}
	return 0, p.ctx.Err()
}

func (p *arrivingPack) close() {
	if p.file != nil {
		_ = p.file.Close()
	}
}

// openPack returns a repository's one pack, finished or not, or nil.
func openPack(gitDir string) *os.File {
	folder := filepath.Join(gitDir, "objects", "pack")
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if name := entry.Name(); strings.HasPrefix(name, "tmp_pack_") || strings.HasSuffix(name, ".pack") {
			file, _ := os.Open(filepath.Join(folder, name)) // Git may just have renamed it
			return file
		}
	}
	return nil
}

// readPackedBlobs emits those of the entries whose blobs a pack holds whole. It stops at the first thing that it cannot read.
func readPackedBlobs(pack io.Reader, entries []source.Entry, emit func(source.Entry, []byte)) {
	sought := map[source.ObjectID][]source.Entry{}
	for _, entry := range entries {
		if entry.Type == source.TypeFile {
			sought[entry.ID] = append(sought[entry.ID], entry)
		}
	}
	objects := packReader{input: bufio.NewReaderSize(pack, 256<<10)}
	var header struct{ Signature, Version, Objects uint32 }
	if binary.Read(objects.input, binary.BigEndian, &header) != nil {
		return
	}
	for left := header.Objects; left > 0 && len(sought) > 0; left-- {
		kind, data, err := objects.next()
		if err != nil {
			return
		}
		if kind != packedBlob {
			continue
		}
		id := source.BlobID(data)
		for _, entry := range sought[id] {
			if entry.Bytes() == int64(len(data)) {
				emit(entry, data)
			}
		}
		delete(sought, id)
	}
}

// packReader reads the objects that follow a pack's header.
type packReader struct {
	input    *bufio.Reader
	inflater io.ReadCloser
}

// next returns an object's type and its bytes.
func (r *packReader) next() (kind byte, data []byte, err error) {
	kind, size, err := r.objectHeader()
	if err != nil {
		return 0, nil, err
	}
	if reused, isOpen := r.inflater.(zlib.Resetter); isOpen {
		err = reused.Reset(r.input, nil)
	} else {
		r.inflater, err = zlib.NewReader(r.input)
	}
	if err != nil {
		return 0, nil, err
	}
	inflated := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead)) // with that much to spare, it never grows
	count, err := inflated.ReadFrom(io.LimitReader(r.inflater, size+1))
	if err == nil && count != size {
		err = errUnreadPack
	}
	return kind, inflated.Bytes(), err
}

// objectHeader reads what stands before an object's compressed bytes: its type, its size and, for a delta, its base.
func (r *packReader) objectHeader() (kind byte, size int64, err error) {
	header, err := binary.ReadUvarint(r.input) // three bits of type stand above the size's lowest four
	kind, size = byte(header>>4&7), int64(header>>7<<4|header&15)
	switch {
	case err != nil:
	case size > source.MaxTextBytes:
		err = errUnreadPack
	case kind == packedOffsetDelta:
		_, err = binary.ReadUvarint(r.input) // it is coded otherwise, but ends in the same way
	case kind == packedIDDelta:
		_, err = r.input.Discard(idBytes)
	}
	return kind, size, err
}
