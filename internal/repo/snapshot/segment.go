package snapshot

import (
	"os"
	"sync/atomic"

	"github.com/groundplan/groundplan/internal/base/trigram"
	"github.com/groundplan/groundplan/internal/repo/redact"
	"github.com/groundplan/groundplan/internal/repo/source"
)

const recordHeap = 230 // bytes for a record and its place in a map

// blobKey is all that decides the text of a file, within one repository's folder.
type blobKey struct {
	ID source.ObjectID
	// Kind is as much of the file's name as redaction sees.
	Kind string
}

func keyOf(entry source.Entry) blobKey {
	if entry.Type == source.TypeSymlink {
		return blobKey{entry.ID, string(source.TypeSymlink)}
	}
	return blobKey{entry.ID, redact.FileKind(entry.Path)}
}

// record is a blob in a segment.
type record struct {
	Key blobKey
	Content
	// LooksDerived says that the text is generated or minified.
	LooksDerived bool
	// Offset is where the text starts, and Chunk is the chunk there.
	Offset int64
	Chunk  int
}

type segmentManifest struct {
	Name    string // so that a file in the wrong folder is not taken for another repository's
	Records []record
	// Chunks are the offsets of the runs of whole lines that the index treats as one, and of the text's end.
	Chunks []int64
}

// segment is a file of texts and their trigram index, mapped into memory. It never changes, and any commit of its
// repository may use it.
type segment struct {
	segmentManifest
	byKey               map[blobKey]*record
	mapped, text, index []byte
	file                os.FileInfo // as it was when its checksum held
	// dropped is set once the store no longer offers the segment.
	dropped atomic.Bool

	users int // guarded by the store's lock
}

func openSegment(path, name string) (*segment, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	g := &segment{}
	if g.file, err = file.Stat(); err != nil || g.file.Size() < footerBytes {
		return nil, errDamaged
	}
	if g.mapped, err = mapFile(file, int(g.file.Size())); err != nil {
		return nil, err
	}
	intact := false
	if !survives(func() { intact = g.load(name) }) || !intact {
		g.unmap()
		return nil, errDamaged
	}
	return g, nil
}

func (g *segment) load(name string) bool {
	body, intact := unseal(g.mapped, &g.segmentManifest)
	if !intact || g.Name != name || !g.fits(int64(len(body))) {
		return false
	}
	textEnd := g.Chunks[len(g.Chunks)-1]
	g.text, g.index, g.byKey = body[:textEnd:textEnd], body[textEnd:], make(map[blobKey]*record, len(g.Records))
	for i := range g.Records {
		g.byKey[g.Records[i].Key] = &g.Records[i]
	}
	return true
}

// fits reports whether the manifest describes a body of that size, and points only into it.
func (m *segmentManifest) fits(size int64) bool {
	var textEnd int64
	for _, offset := range m.Chunks {
		if offset < textEnd || offset > size {
			return false
		}
		textEnd = offset
	}
	chunks := len(m.Chunks) - 1
	blocks := (chunks + trigram.BlockChunks - 1) / trigram.BlockChunks
	if chunks < 0 || size-textEnd != int64(blocks)*trigram.BlockBytes {
		return false
	}
	for _, r := range m.Records {
		if r.Offset < 0 || r.Length < 0 || int64(r.Length) > textEnd-r.Offset ||
			r.Length > 0 && (r.Chunk < 0 || r.Chunk >= chunks || r.Offset < m.Chunks[r.Chunk] || r.Offset >= m.Chunks[r.Chunk+1]) {
			return false
		}
	}
	return true
}

func (g *segment) textOf(r *record) []byte {
	if r.Length == 0 {
		return nil
	}
	return g.text[r.Offset:][:r.Length:r.Length]
}

func (g *segment) blocks() int { return len(g.index) / trigram.BlockBytes }

func (g *segment) heap() int64 { return mappingCost + int64(len(g.Records))*recordHeap }

func (g *segment) unmap() { unmapFile(g.mapped) }

// unchanged reports whether the file at path is still the one that was checked.
func (g *segment) unchanged(path string) bool {
	now, err := os.Stat(path)
	return err == nil && os.SameFile(now, g.file) && now.Size() == g.file.Size() && now.ModTime().Equal(g.file.ModTime())
}

// finder looks blobs up in some segments.
type finder struct {
	segments []*segment
	last     int // neighbouring files are mostly in one segment
}

func (f *finder) find(key blobKey) (*segment, *record) {
	for range f.segments {
		if r := f.segments[f.last].byKey[key]; r != nil {
			return f.segments[f.last], r
		}
		f.last = (f.last + 1) % len(f.segments)
	}
	return nil, nil
}
