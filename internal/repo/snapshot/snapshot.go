// Package snapshot keeps whole commits on disk, for the reads that need all of one. A snapshot holds
// text as it may be shown: checked, decoded and redacted, and nothing of secret paths. No search can
// therefore depend on a credential.
//
// The commits of a repository share their texts. Each commit is a list of paths and blob ids, and the texts are in
// segments that never change, so a new commit adds only a list and the blobs that no segment has. A snapshot serves
// only what its own list names.
package snapshot

import (
	"bytes"
	"errors"
	"hash/crc32"
	"slices"
	"sort"
	"sync"
	"sync/atomic"
	"time"

	"github.com/groundplan/groundplan/internal/base/trigram"
	"github.com/groundplan/groundplan/internal/repo/filekind"
	"github.com/groundplan/groundplan/internal/repo/rank"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/repo/symbol"
)

const (
	entryHeap = 260 // bytes for an entry, besides its path
	pieceHeap = 16
)

var errIncomplete = errors.New("no segment has some of the commit's files")

// Content is what is known of a blob, at whatever path.
type Content struct {
	// Skipped says why there is no text. It is "" for text and for folders.
	Skipped    source.Reason
	Encoding   source.Encoding
	Lines      int
	Redactions int
	Length     int
	Checksum   uint32
	// Target is where a symbolic link points. It serves only to find another entry, and is never shown.
	Target string
}

// File is what a snapshot knows of an entry.
type File struct {
	Content
	Kind filekind.Kind
	// Offset is the length of all the commit's texts before this one, so it is the same however they are stored.
	Offset int64

	text []byte
}

// Piece is a run of whole lines of one file, for which the index gives one answer.
type Piece struct {
	file, from, to int32
	chunk          int32 // counted through the blocks of all the snapshot's segments
}

// File is the index of the piece's entry.
func (p Piece) File() int { return int(p.file) }

// Span is where the piece is in its file's text.
func (p Piece) Span() (from, to int) { return int(p.from), int(p.to) }

// Snapshot is one commit, mapped into memory. It may be used only within Read.
type Snapshot struct {
	Tree    source.Tree
	Files   []File // beside Tree
	Skipped []int  // the indexes of the entries that are skipped
	// TextBytes is the length of all texts.
	TextBytes int64

	name     string
	segments []*segment
	pieces   []Piece // in the order of path and line
	damaged  atomic.Bool

	rankOnce sync.Once
	ranked   chan struct{}
	ranking  *rank.Index

	// Guarded by the store's lock.
	users    int
	retired  bool
	lastUsed time.Time
	heap     int64
}

// assemble joins a commit's entries to their texts.
func assemble(name string, tree source.Tree, segments []*segment) (*Snapshot, error) {
	s := &Snapshot{Tree: tree, Files: make([]File, len(tree)), name: name, ranked: make(chan struct{})}
	blobs, firstChunks, chunks := finder{segments: segments}, map[*segment]int{}, 0
	for i, entry := range tree {
		file := File{Content: Content{Skipped: skipReason(entry)}, Kind: filekind.OfPath(entry.Path), Offset: s.TextBytes}
		if wanted(entry) {
			g, r := blobs.find(keyOf(entry))
			if r == nil {
				return nil, errIncomplete
			}
			if _, isUsed := firstChunks[g]; !isUsed {
				s.segments, firstChunks[g] = append(s.segments, g), chunks
				chunks += g.blocks() * trigram.BlockChunks
			}
			if file.Content, file.text = r.Content, g.textOf(r); r.LooksDerived {
				file.Kind = filekind.Derived
			}
			s.addPieces(i, g, r, firstChunks[g])
		}
		if file.Skipped != "" {
			s.Skipped = append(s.Skipped, i)
		}
		s.Files[i], s.TextBytes = file, s.TextBytes+int64(file.Length)
		s.heap += int64(len(entry.Path)) + entryHeap
	}
	s.heap += int64(cap(s.pieces)) * pieceHeap
	return s, nil
}

func (s *Snapshot) addPieces(file int, g *segment, r *record, firstChunk int) {
	for chunk, from := r.Chunk, 0; from < r.Length; chunk++ {
		to := int(min(g.Chunks[chunk+1]-r.Offset, int64(r.Length)))
		s.pieces = append(s.pieces, Piece{int32(file), int32(from), int32(to), int32(firstChunk + chunk)})
		from = to
	}
}

// Candidates returns the pieces, from an offset on, that the index does not rule out. mayHold gives a bit for each
// chunk of a block. The offset must be the start of a line.
func (s *Snapshot) Candidates(mayHold func(trigram.Block) uint64, from int64) []Piece {
	var may []uint64
	for _, g := range s.segments {
		for block := range slices.Chunk(g.index, trigram.BlockBytes) {
			may = append(may, mayHold(block))
		}
	}
	first := sort.Search(len(s.pieces), func(i int) bool { return s.Files[s.pieces[i].file].Offset+int64(s.pieces[i].to) > from })
	var pieces []Piece
	for _, p := range s.pieces[first:] {
		if may[uint32(p.chunk)/trigram.BlockChunks]>>(uint32(p.chunk)%trigram.BlockChunks)&1 != 0 {
			pieces = append(pieces, p)
		}
	}
	if len(pieces) > 0 {
		pieces[0].from = int32(max(int64(pieces[0].from), from-s.Files[pieces[0].file].Offset))
	}
	return pieces
}

// Len implements rank.Corpus.
func (s *Snapshot) Len() int { return len(s.Tree) }

// Path implements rank.Corpus.
func (s *Snapshot) Path(i int) string { return s.Tree[i].Path }

// Text returns an entry's text, or nil. It must be copied to outlive Read.
func (s *Snapshot) Text(i int) []byte { return s.Files[i].text }

// Checked is Text for a file that is about to be shown. If the bytes have changed on disk, Read
// discards the call's result and rebuilds the snapshot.
func (s *Snapshot) Checked(i int) []byte {
	text := s.Text(i)
	if crc32.Checksum(text, checksums) != s.Files[i].Checksum {
		s.damaged.Store(true)
	}
	return text
}

// Parsable returns entries as files for the parsers. They may be used only within Read.
func (s *Snapshot) Parsable(entries ...int) []symbol.File {
	files := make([]symbol.File, len(entries))
	for n, i := range entries {
		files[n] = symbol.File{Path: s.Path(i), Blob: s.Tree[i].ID, Size: s.Files[i].Length, Text: func() (text []byte) {
			s.Guard(func() { text = bytes.Clone(s.Checked(i)) })
			if s.damaged.Load() {
				return nil
			}
			return text
		}}
	}
	return files
}

// Guard runs fn on the calling goroutine. If a file is cut short or its disk fails meanwhile, that
// marks the snapshot as damaged instead of ending the process.
func (s *Snapshot) Guard(fn func()) {
	if !survives(fn) {
		s.damaged.Store(true)
	}
}
