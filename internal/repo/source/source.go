// Package source holds the rules of reading a repository: paths, secrets, decoding, windows and the
// reasons for a refusal. It does no I/O, and every way of reading goes through it.
package source

import (
	"crypto/sha1" //nolint:gosec // Git names its objects by SHA-1
	"encoding/hex"
	"log/slog"
	"slices"
	"strconv"
	"strings"
)

// ObjectID is a full Git object id in lower-case hex.
type ObjectID string

// EmptyBlob is the id of a file with no bytes.
const EmptyBlob ObjectID = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391"

// Valid reports whether id is 40 lower-case hex digits, and so safe in a URL or an argument.
func (id ObjectID) Valid() bool {
	return len(id) == 40 && strings.Trim(string(id), "0123456789abcdef") == ""
}

// Short is the id as people quote it.
func (id ObjectID) Short() string { return string(id[:min(7, len(id))]) }

// BlobID returns the id that Git gives a file with these bytes.
func BlobID(data []byte) ObjectID {
	hash := sha1.New() //nolint:gosec // Git names its objects by SHA-1
	hash.Write([]byte("blob " + strconv.Itoa(len(data)) + "\x00"))
	hash.Write(data)
	return ObjectID(hex.EncodeToString(hash.Sum(nil)))
}

// Repository is a repository on GitHub. ID is its identity; names change and get reused.
type Repository struct {
	ID    int64  `json:"-"`
	Owner string `json:"owner"`
	Name  string `json:"name"`
}

func (r Repository) String() string { return r.Owner + "/" + r.Name }

// Pin is one commit of one repository.
type Pin struct {
	Repository Repository `json:"repository"`
	Commit     ObjectID   `json:"commit,omitempty"`
}

// Credential is an account's GitHub token. It prints, logs and encodes without the token.
type Credential struct {
	// Holder is the same for every token of one account; caches and limits are keyed on it.
	Holder string
	token  *string // behind a pointer, so that no formatting verb reaches it
}

// NewCredential wraps holder's token.
func NewCredential(holder, token string) Credential {
	return Credential{Holder: holder, token: &token}
}

// Reveal returns the token, for an Authorization header.
func (c Credential) Reveal() string {
	if c.token == nil {
		return ""
	}
	return *c.token
}

// LogValue keeps the token out of logs.
func (Credential) LogValue() slog.Value { return slog.StringValue("[credential]") }

// LineRange is a run of lines, counted from 1, both ends included.
type LineRange struct {
	Start int `json:"startLine"`
	End   int `json:"endLine"`
}

// Length returns how many lines the range has.
func (r LineRange) Length() int { return r.End - r.Start + 1 }

// Overlaps reports whether two ranges have a line in common.
func (r LineRange) Overlaps(other LineRange) bool {
	return r.Start <= other.End && other.Start <= r.End
}

// Excerpt says which part of a path a read returned. A folder has no blob and no lines.
type Excerpt struct {
	Path  string
	Blob  ObjectID
	Lines []LineRange
	// Glimpsed are those of Lines, in order, of which only a part was shown.
	Glimpsed []int
}

// Whole returns the excerpt without the lines that were only glimpsed.
func (e Excerpt) Whole() Excerpt {
	whole := Excerpt{Path: e.Path}
	for _, r := range e.Lines {
		first, _ := slices.BinarySearch(e.Glimpsed, r.Start)
		for _, line := range e.Glimpsed[first:] {
			if line > r.End {
				break
			}
			if line > r.Start {
				whole.Lines = append(whole.Lines, LineRange{r.Start, line - 1})
			}
			r.Start = line + 1
		}
		if r.Start <= r.End {
			whole.Lines = append(whole.Lines, r)
		}
	}
	return whole
}

// Item is what a path holds: the bytes of a file, or the entries of a folder.
type Item struct {
	// Path is the path as it was committed. It may be empty when that is the one that was asked for.
	Path    string
	Blob    ObjectID
	Data    []byte
	Entries Tree
}

// IsDir reports whether the item is a folder.
func (i Item) IsDir() bool { return i.Blob == "" }
