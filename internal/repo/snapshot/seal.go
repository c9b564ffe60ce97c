package snapshot

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"hash"
	"hash/crc32"
	"io"
	"os"
	"runtime/debug"
)

// Every file of the cache is a body, the gob of a manifest, the manifest's offset (8 bytes), and a CRC-32C of all that
// (4 bytes). A file is checked whole when it is opened, which is why writing one needs no fsync. A change of the layout
// or of the source rules takes a new format, and no migration.
const (
	format      = "6"
	footerBytes = 12
)

var (
	errDamaged = errors.New("the snapshot is damaged")
	checksums  = crc32.MakeTable(crc32.Castagnoli)
)

// sealer writes a file's body, and then what lets the file be checked.
type sealer struct {
	file    *os.File
	out     *bufio.Writer
	sum     hash.Hash32
	written int64
}

func newSealer(path string) (*sealer, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	sum := crc32.New(checksums)
	return &sealer{file: file, out: bufio.NewWriterSize(io.MultiWriter(file, sum), 256<<10), sum: sum}, err
}

func (s *sealer) Write(p []byte) (int, error) {
	n, err := s.out.Write(p)
	s.written += int64(n)
	return n, err
}

// seal ends the file with its manifest, and closes it.
func seal[M segmentManifest | listManifest](s *sealer, manifest *M) error {
	return errors.Join(
		gob.NewEncoder(s.out).Encode(manifest),
		binary.Write(s.out, binary.LittleEndian, s.written),
		s.out.Flush(),
		binary.Write(s.file, binary.LittleEndian, s.sum.Sum32()),
		s.file.Close(),
	)
}

// unseal checks a file, decodes its manifest, and returns its body.
func unseal[M segmentManifest | listManifest](file []byte, manifest *M) (body []byte, intact bool) {
	if len(file) < footerBytes {
		return nil, false
	}
	sealed, footer := file[:len(file)-footerBytes], file[len(file)-footerBytes:]
	manifestAt := binary.LittleEndian.Uint64(footer)
	if crc32.Checksum(file[:len(file)-4], checksums) != binary.LittleEndian.Uint32(footer[8:]) || manifestAt > uint64(len(sealed)) {
		return nil, false
	}
	return sealed[:manifestAt:manifestAt], gob.NewDecoder(bytes.NewReader(sealed[manifestAt:])).Decode(manifest) == nil
}

// survives runs fn, which reads mapped files. It reports false if one was cut short or its disk failed meanwhile, which
// would otherwise end the process.
func survives(fn func()) (survived bool) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		cause := recover()
		if _, isFault := cause.(interface{ Addr() uintptr }); !isFault && cause != nil {
			panic(cause)
		}
	}()
	fn()
	return true
}
