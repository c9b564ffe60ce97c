// Package clone reads a local repository, on disk or at a revision, for the commands that check a plan with no server.
// It runs the user's own git, with their configuration. What is read may be printed to a log or told to a model, so it is redacted
// as on the service.
package clone

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/groundplan/groundplan/internal/base/task"
	"github.com/groundplan/groundplan/internal/repo/filekind"
	"github.com/groundplan/groundplan/internal/repo/past"
	"github.com/groundplan/groundplan/internal/repo/redact"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// Clone is one state of a local repository.
type Clone struct {
	// Root is the folder at the top of the work tree.
	Root string
	// Commit is the one that is read. It is "" for the files on disk.
	Commit source.ObjectID
	// Unsearched are paths in which no word is looked for, such as the plans that are being checked.
	Unsearched map[string]bool
	// Redactor hides the credentials in all that is read.
	Redactor *redact.Redactor

	tree        source.Tree
	hasWorkTree bool
	// leftOut has the blob of each file that a sparse checkout keeps off the disk.
	leftOut map[string]source.ObjectID
	// unfetched are the objects that a partial clone lacks.
	unfetched map[source.ObjectID]bool
	// strangers are the repositories in the work tree that Git does not track.
	strangers map[string]bool
	// byKind has the files in which words are looked for, once they are sorted.
	byKind [filekind.Derived + 1][]source.Entry
	sorted sync.Once
	// past is the history, once it has been read.
	past     past.Log
	pastRead sync.Once
}

// Open returns the repository that dir is in, at a revision or, if ref is "", as it is on disk: what Git tracks or
// would offer to.
func Open(ctx context.Context, dir, ref string) (*Clone, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	c := &Clone{Root: dir, Unsearched: map[string]bool{}, Redactor: redact.New(redact.Standard)}
	task.Start(func() error { c.Redactor.Load(); return nil }) // while Git lists the files
	if root, noTop := c.Git(ctx, "rev-parse", "--show-toplevel"); noTop == nil {
		c.Root, c.hasWorkTree = strings.TrimSuffix(root, "\n"), true
	} else if kind, err := c.Git(ctx, "rev-parse", "--is-bare-repository"); err != nil { // a bare repository has revisions, but no top
		return nil, err
	} else if ref == "" && strings.TrimSpace(kind) == "true" {
		return nil, fmt.Errorf("%s is a bare repository, which has no files on disk; name a revision", dir)
	} else if ref == "" {
		return nil, noTop
	}
	if ref == "" {
		return c, c.listDisk(ctx)
	}
	commit, err := c.Git(ctx, "rev-parse", "--verify", "--end-of-options", ref+"^{commit}")
	if err != nil {
		return nil, fmt.Errorf("%q names no commit in %s", ref, c.Root)
	}
	c.Commit = source.ObjectID(strings.TrimSpace(commit))
	return c, c.listCommit(ctx)
}

func (c *Clone) command(ctx context.Context, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, "git", append([]string{"-C", c.Root}, args...)...)
	command.Env = append(os.Environ(), "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1")
	return command
}

// Git runs git in the repository, and returns what it printed. Its error has git's own reason.
func (c *Clone) Git(ctx context.Context, args ...string) (string, error) {
	output, err := c.command(ctx, args...).Output()
	if exit, failed := errors.AsType[*exec.ExitError](err); failed {
		return "", fmt.Errorf("git %s in %s: %s", args[0], c.Root, reasonIn(string(exit.Stderr)))
	}
	return string(output), err
}

// reasonIn returns the line that says why git failed, which warnings may precede.
func reasonIn(complaints string) string {
	if _, fatal, exists := strings.Cut(complaints, "fatal: "); exists {
		complaints = fatal
	}
	reason, _, _ := strings.Cut(strings.TrimSpace(complaints), "\n")
	return reason
}

func records(listing string) []string {
	return strings.FieldsFunc(listing, func(r rune) bool { return r == 0 })
}

func (c *Clone) listCommit(ctx context.Context) error {
	if err := c.listUnfetched(ctx, c.Commit); err != nil {
		return err
	}
	listing, err := c.Git(ctx, "ls-tree", "-r", "-t", "-z", "--full-tree", string(c.Commit))
	if err != nil && len(c.unfetched) > 0 {
		return fmt.Errorf("this partial clone has not fetched the folders of %s. %s", c.Commit.Short(), HowToFetchAll)
	}
	var entries []source.Entry
	for _, record := range records(listing) {
		about, path, _ := strings.Cut(record, "\t")
		if fields := strings.Fields(about); len(fields) == 3 { // mode, type, id
			entries = append(entries, source.Entry{Path: path, Type: source.TypeOfMode(fields[0]), ID: source.ObjectID(fields[2])})
		}
	}
	c.tree = source.NewTree(entries)
	return err
}

func (c *Clone) listDisk(ctx context.Context) error {
	listing, err := c.Git(ctx, "ls-files", "-z", "-t", "--stage", "--cached", "--deleted", "--others", "--exclude-standard")
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(records(listing), func(record string) bool { return record[0] != '?' }) {
		if committed, _ := c.Git(ctx, "ls-tree", "--name-only", "HEAD"); committed != "" { // without a commit, nothing is lacking
			return fmt.Errorf("no file is checked out in %s; check out a branch, or name a revision, as with --ref HEAD", c.Root)
		}
	}
	types := map[string]source.EntryType{}
	c.leftOut, c.strangers = map[string]source.ObjectID{}, map[string]bool{}
	for _, record := range records(listing) {
		about, path, _ := strings.Cut(record[len("H "):], "\t")
		switch fields := strings.Fields(about); { // of a tracked file: mode, id, stage
		case record[0] == 'R': // it follows the path's entry in the index
			delete(types, path)
		case record[0] != '?':
			types[path] = source.TypeOfMode(fields[0])
			if record[0] == 'S' {
				c.leftOut[path] = source.ObjectID(fields[1])
			}
		case strings.HasSuffix(record, "/"): // another repository
			stranger := strings.TrimSuffix(record[len("? "):], "/")
			types[stranger], c.strangers[stranger] = source.TypeSubmodule, true
		default:
			types[record[len("? "):]] = source.TypeFile
		}
	}
	var entries []source.Entry
	folders := map[string]bool{}
	for path := range types {
		for dir := source.Parent(path); dir != "" && !folders[dir]; dir = source.Parent(dir) {
			entries, folders[dir] = append(entries, source.Entry{Path: dir, Type: source.TypeDir}), true
		}
	}
	for path, kind := range types {
		if !folders[path] { // the index still has a file that a folder has replaced
			entries = append(entries, source.Entry{Path: path, Type: kind})
		}
	}
	c.tree = source.NewTree(entries)
	if len(c.leftOut) == 0 {
		return nil
	}
	return c.listUnfetched(ctx, c.Head(ctx))
}

// Tree returns every path. The entries have no sizes, and on disk no ids.
func (c *Clone) Tree() source.Tree { return c.tree }

// HasCommit reports whether the repository has a commit whose id starts so.
func (c *Clone) HasCommit(ctx context.Context, id string) (bool, error) {
	_, err := c.Git(ctx, "cat-file", "-e", id+"^{commit}")
	return err == nil, ctx.Err()
}

// Texts returns files, decoded and redacted. One that is not text has no bytes, and one that cannot be read or is too large is left out.
func (c *Clone) Texts(ctx context.Context, files []source.Entry) (map[string][]byte, error) {
	texts := map[string][]byte{}
	err := c.each(ctx, files, func(entry source.Entry, data []byte) bool {
		decoded, _ := source.Decode(entry.Path, bytes.Clone(data))
		texts[entry.Path] = source.Hide(decoded.Text, c.Redactor.Scan(entry.Path, decoded.Text))
		return true
	})
	return texts, err
}

// each calls visit with the bytes of each file that can be read, until that returns false. The bytes last only for the call.
func (c *Clone) each(ctx context.Context, files []source.Entry, visit func(source.Entry, []byte) bool) error {
	if c.Commit != "" {
		return c.eachBlob(ctx, files, visit)
	}
	buffer := readBuffers.Get().(*readBuffer)
	defer readBuffers.Put(buffer)
	var leftOut []source.Entry
	for _, entry := range files {
		text, isOnDisk := buffer.read(filepath.Join(c.Root, entry.Path), func([]byte) bool { return false })
		if isOnDisk && !visit(entry, text) || ctx.Err() != nil {
			return ctx.Err()
		}
		if !isOnDisk && c.blobOf(entry) != "" {
			leftOut = append(leftOut, entry)
		}
	}
	return c.eachBlob(ctx, leftOut, visit)
}

func (c *Clone) eachBlob(ctx context.Context, files []source.Entry, visit func(source.Entry, []byte) bool) error {
	files = slices.DeleteFunc(slices.Clone(files), func(entry source.Entry) bool { return c.unfetched[c.blobOf(entry)] })
	if len(files) == 0 {
		return nil
	}
	var ids, complaints strings.Builder
	for _, entry := range files {
		ids.WriteString(string(c.blobOf(entry)) + "\n")
	}
	ctx, stop := context.WithCancel(ctx)
	command := c.command(ctx, "cat-file", "--batch", "--buffer")
	command.Stdin, command.Stderr = strings.NewReader(ids.String()), &complaints
	pipe, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		stop()
		return err
	}
	defer func() { stop(); _ = command.Wait() }() // it is killed if visit has had enough
	endedAt := func(entry source.Entry, err error) error {
		_ = command.Wait() // for the last of its complaints
		return fmt.Errorf("git cannot read %s: %s", entry.Path, cmp.Or(reasonIn(complaints.String()), err.Error()))
	}
	output := bufio.NewReaderSize(pipe, 1<<16)
	var buffer bytes.Buffer
	for _, entry := range files {
		header, err := output.ReadString('\n')
		if err != nil {
			return endedAt(entry, err)
		}
		size, err := strconv.ParseInt(strings.TrimSpace(header[strings.LastIndexByte(header, ' '):]), 10, 64)
		if err != nil {
			continue // Git says "missing", as in a mirror that was stripped of its large files
		}
		var into io.Writer = &buffer
		if buffer.Reset(); size > source.MaxTextBytes {
			into = io.Discard
		}
		if _, err := io.CopyN(into, output, size+1); err != nil {
			return endedAt(entry, err)
		}
		if size <= source.MaxTextBytes && !visit(entry, buffer.Bytes()[:size]) {
			break
		}
	}
	return nil
}
