package githubfake

import (
	"bytes"
	"crypto/sha1" //nolint:gosec // Git names objects by SHA-1.
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"
	"time"
)

type objectKind string

const (
	kindBlob   objectKind = "blob"
	kindTree   objectKind = "tree"
	kindCommit objectKind = "commit"
	kindTag    objectKind = "tag"
)

// gitMode is a tree entry's mode as the API spells it.
type gitMode string

const (
	modeFile       gitMode = "100644"
	modeExecutable gitMode = "100755"
	modeSymlink    gitMode = "120000"
	modeSubmodule  gitMode = "160000"
	modeTree       gitMode = "040000"
)

func (m gitMode) kind() objectKind {
	switch m {
	case modeTree:
		return kindTree
	case modeSubmodule:
		return kindCommit
	default:
		return kindBlob
	}
}

type object struct {
	id   string
	kind objectKind
	size int
	data []byte // nil when only the header was read
}

type treeEntry struct {
	name string
	mode gitMode
	id   string
}

type commit struct {
	id, tree          string
	parents           []string
	author, committer signature
	message           string
}

type signature struct {
	Name  string    `json:"name"`
	Email string    `json:"email"`
	Date  time.Time `json:"date"`
}

func (s signature) at(date time.Time) signature {
	s.Date = date
	return s
}

// header is the signature as a commit or tag has it.
func (s signature) header() string {
	return fmt.Sprintf("%s <%s> %d +0000", s.Name, s.Email, s.Date.Unix())
}

func objectHeader(kind objectKind, size int) []byte {
	return fmt.Appendf(nil, "%s %d\x00", kind, size)
}

func objectID(kind objectKind, data []byte) string {
	hash := sha1.New() //nolint:gosec // Git names objects by SHA-1.
	hash.Write(objectHeader(kind, len(data)))
	hash.Write(data)
	return hex.EncodeToString(hash.Sum(nil))
}

func isHex(s string) bool { return strings.Trim(s, "0123456789abcdef") == "" }

func isObjectID(s string) bool { return len(s) == 2*sha1.Size && isHex(s) }

func parseTree(data []byte) ([]treeEntry, error) {
	var entries []treeEntry
	for len(data) > 0 {
		header, rest, _ := bytes.Cut(data, []byte{0})
		mode, name, ok := strings.Cut(string(header), " ")
		if !ok || len(rest) < sha1.Size {
			return nil, fmt.Errorf("malformed tree entry %q", header)
		}
		if "0"+mode == string(modeTree) {
			mode = string(modeTree)
		}
		entries = append(entries, treeEntry{name: name, mode: gitMode(mode), id: hex.EncodeToString(rest[:sha1.Size])})
		data = rest[sha1.Size:]
	}
	return entries, nil
}

func parseCommit(id string, data []byte) *commit {
	headers, message, _ := strings.Cut(string(data), "\n\n")
	c := &commit{id: id, message: strings.TrimRight(message, "\n")}
	for line := range strings.SplitSeq(headers, "\n") {
		switch key, value, _ := strings.Cut(line, " "); key {
		case "tree":
			c.tree = value
		case "parent":
			c.parents = append(c.parents, value)
		case "author":
			c.author = parseSignature(value)
		case "committer":
			c.committer = parseSignature(value)
		}
	}
	return c
}

// parseSignature reads "NAME <EMAIL> SECONDS ZONE".
func parseSignature(s string) signature {
	name, rest, _ := strings.Cut(s, " <")
	email, rest, _ := strings.Cut(rest, "> ")
	stamp, _, _ := strings.Cut(rest, " ")
	seconds, _ := strconv.ParseInt(stamp, 10, 64) // Git too shows a broken date as the epoch
	return signature{Name: name, Email: email, Date: time.Unix(seconds, 0).UTC()}
}
