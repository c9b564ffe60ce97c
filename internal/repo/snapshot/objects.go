package snapshot

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os/exec"
	"strconv"
	"strings"

	"github.com/groundplan/groundplan/internal/base/gitcmd"
	"github.com/groundplan/groundplan/internal/repo/source"
)

const (
	maxPathBytes      = 16 << 10
	maxLinkBytes      = 255 // of a target that is kept
	pathBytesPerEntry = 400 // on average, over a tree at the limit of entries
)

// Limits bound the commits that get a snapshot.
type Limits struct {
	Files int   // and folders
	Bytes int64 // of the files of up to source.MaxTextBytes, and of the pack
}

func (l Limits) exceeded() error {
	return source.Refuse(source.TooLarge, "The commit has more than %d files and folders, or more than %d MiB in them, so it "+
		"cannot be searched.", l.Files, l.Bytes>>20).Because(source.NoSnapshot)
}

type budget struct {
	limits           Limits
	entries          int
	bytes, pathBytes int64
}

func (l Limits) budget() *budget { return &budget{limits: l} }

func (b *budget) spend(entry source.Entry) error {
	b.entries, b.bytes, b.pathBytes = b.entries+1, b.bytes+wantedBytes(entry), b.pathBytes+int64(len(entry.Path))
	if b.entries > b.limits.Files || b.bytes > b.limits.Bytes || b.pathBytes > int64(b.limits.Files)*pathBytesPerEntry {
		return b.limits.exceeded()
	}
	return nil
}

// skipReason says why an entry's bytes are not looked at.
func skipReason(entry source.Entry) source.Reason {
	switch {
	case entry.Type == source.TypeDir:
	case entry.Type == source.TypeSymlink:
		return source.IsSymlink
	case entry.Type == source.TypeSubmodule:
		return source.IsSubmodule
	case source.IsSecret(entry.Path):
		return source.SecretPath
	case entry.Size == nil || *entry.Size > source.MaxTextBytes:
		return source.TooLarge
	}
	return ""
}

// wanted reports whether an entry's blob is read: a file's for its text, and a link's for its target.
func wanted(entry source.Entry) bool {
	return entry.Type == source.TypeSymlink || entry.Type == source.TypeFile && skipReason(entry) == ""
}

func wantedBytes(entry source.Entry) int64 {
	if entry.Bytes() > source.MaxTextBytes {
		return 0
	}
	return entry.Bytes()
}

// stream runs a command and hands its output to read. The command is killed if read gives up.
func stream(command *exec.Cmd, bufferBytes int, read func(*bufio.Reader) error) error {
	output, err := command.StdoutPipe()
	if err != nil {
		return err
	}
	if err := command.Start(); err != nil {
		return err
	}
	if err := read(bufio.NewReaderSize(output, bufferBytes)); err != nil {
		_ = command.Cancel()
		_ = command.Wait()
		return err
	}
	return command.Wait()
}

// listTree lists a fetched commit. It stops at the limits, however far the trees would expand.
func listTree(ctx context.Context, gitDir string, commit source.ObjectID, limits Limits) (source.Tree, error) {
	var tree source.Tree
	command := gitcmd.New(ctx, gitDir, nil, "ls-tree", "-r", "-t", "-l", "-z", "--end-of-options", string(commit))
	err := stream(command, maxPathBytes, func(output *bufio.Reader) (err error) {
		tree, err = readTree(output, limits)
		return err
	})
	return tree, err
}

// readTree reads the records of git ls-tree -l -z.
func readTree(output *bufio.Reader, limits Limits) (source.Tree, error) {
	var entries []source.Entry
	for budget := limits.budget(); ; {
		record, err := output.ReadSlice(0)
		switch {
		case errors.Is(err, io.EOF):
			return source.NewTree(entries), nil
		case errors.Is(err, bufio.ErrBufferFull):
			return nil, source.Refuse(source.TooLarge, "The commit has a path of over %d bytes, so it cannot be searched.", maxPathBytes).
				Because(source.NoSnapshot)
		case err != nil:
			return nil, err
		}
		about, path, _ := strings.Cut(string(record[:len(record)-1]), "\t")
		fields := strings.Fields(about) // mode, type, id, size
		if len(fields) != 4 {
			return nil, errors.New("git ls-tree printed an unknown record")
		}
		entry := source.Entry{Path: path, Type: source.TypeOfMode(fields[0]), ID: source.ObjectID(fields[2]), Executable: fields[0] == "100755"}
		if size, err := strconv.ParseInt(fields[3], 10, 64); err == nil && size >= 0 {
			entry.Size = &size
		}
		if err := budget.spend(entry); err != nil {
			return nil, err
		}
		if entry.Type != source.TypeFile { // a link's size counts toward the limit, but only files are listed with one
			entry.Size = nil
		}
		entries = append(entries, entry)
	}
}

// readBlobs emits entries with their bytes, in order.
func readBlobs(ctx context.Context, gitDir string, entries []source.Entry, emit func(source.Entry, []byte)) error {
	var ids strings.Builder
	for _, entry := range entries {
		ids.WriteString(string(entry.ID) + "\n")
	}
	command := gitcmd.New(ctx, gitDir, nil, "cat-file", "--batch=%(objectsize)", "--buffer")
	command.Stdin = strings.NewReader(ids.String())
	return stream(command, 256<<10, func(output *bufio.Reader) error {
		for _, entry := range entries {
			blob, err := readBlob(output, entry)
			if err != nil {
				return err
			}
			emit(entry, blob)
		}
		return nil
	})
}

// readBlob reads one answer of git cat-file. It returns nil for a link with a long target, which may not have been fetched.
func readBlob(output *bufio.Reader, entry source.Entry) ([]byte, error) {
	header, err := output.ReadString('\n')
	if err != nil {
		return nil, err
	}
	size, err := strconv.Atoi(strings.TrimSpace(header))
	switch isLink := entry.Type == source.TypeSymlink; {
	case isLink && strings.HasSuffix(header, " missing\n"):
		return nil, nil
	case isLink && size > maxLinkBytes:
		_, err := output.Discard(size + 1)
		return nil, err
	case err != nil || !isLink && int64(size) != entry.Bytes():
		return nil, errors.New("git cat-file does not have a blob as it was listed")
	}
	blob := make([]byte, size+1) // a line feed follows each
	_, err = io.ReadFull(output, blob)
	return blob[:size:size], err
}
