// Package history reads other revisions of a pinned repository: its refs, log, diffs and blame.
// They are fixed requests to GitHub, by the repository's id and full commit ids.
package history

import (
	"context"
	"regexp"
	"strings"
	"time"

	"github.com/groundplan/groundplan/internal/base/cache"
	"github.com/groundplan/groundplan/internal/base/limit"
	"github.com/groundplan/groundplan/internal/base/secret"
	"github.com/groundplan/groundplan/internal/repo/gitdata"
	"github.com/groundplan/groundplan/internal/repo/redact"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// RefKind is "branch" or "tag".
type RefKind string

// The kinds of ref.
const (
	Branch RefKind = "branch"
	Tag    RefKind = "tag"
)

// Ref is a branch or a tag, and the commit that it leads to.
type Ref struct {
	Name   string          `json:"name"`
	Kind   RefKind         `json:"kind"`
	Commit source.ObjectID `json:"commit"`
}

// Commit is one entry of a log.
type Commit struct {
	Commit  source.ObjectID   `json:"commit"`
	Parents []source.ObjectID `json:"parents"`
	Author  string            `json:"author"`
	Date    time.Time         `json:"date"`
	Message string            `json:"message"`
	// Path is the name that the file or folder asked about had in this commit.
	Path string `json:"path,omitempty"`
	// Cut is set when the message is longer than this.
	Cut        bool `json:"cut,omitempty"`
	Redactions int  `json:"redactions,omitempty"`
}

// BlameRange is lines that one commit last changed.
type BlameRange struct {
	source.LineRange
	Commit source.ObjectID `json:"commit"`
	Author string          `json:"author"`
	Date   time.Time       `json:"date"`
	// Subject is the first line of the commit's message. From GitHub it is the whole message, which is redacted as a whole.
	Subject string `json:"subject"`
}

// GitHub is what this package asks of GitHub. Its errors are *source.Refusal. Where a method returns
// an id, that is "" if there is no such thing.
type GitHub interface {
	// RefCommit resolves exactly that branch or tag.
	RefCommit(ctx context.Context, access source.Access, kind RefKind, name string) (source.ObjectID, error)
	// ExpandCommit resolves HEAD or hex digits. It also finds the commits of forks.
	ExpandCommit(ctx context.Context, access source.Access, name string) (source.ObjectID, error)
	// MergeBase returns the newest commit that both reach.
	MergeBase(ctx context.Context, access source.Access, a, b source.ObjectID) (source.ObjectID, error)
	Pull(ctx context.Context, access source.Access, number int) (PullRequest, error)
	// OpenPulls returns the latest that are open.
	OpenPulls(ctx context.Context, access source.Access) ([]PullRequest, error)
	RefPage(ctx context.Context, access source.Access, kind RefKind, page int) (refs []Ref, more bool, err error)
	// LogPage and the rest are of the access's commit.
	LogPage(ctx context.Context, access source.Access, path string, size, page int) (commits []Commit, more bool, err error)
	Parents(ctx context.Context, access source.Access) ([]source.ObjectID, error)
	Blame(ctx context.Context, access source.Access, path string) ([]BlameRange, error)
}

// Service reads history.
type Service struct {
	GitHub   GitHub
	Data     *gitdata.Store
	Redactor *redact.Redactor
	// Keyring seals cursors.
	Keyring *secret.Keyring

	processor *limit.Processor
	// What every page of a diff needs is kept, so that all pages together cost what the diff does.
	comparisons *cache.Cache[comparisonKey, comparison]
	patches     *cache.Cache[patchKey, FileDiff]
}

// NewService returns a service that reads from github.
func NewService(
	github GitHub, data *gitdata.Store, redactor *redact.Redactor, keyring *secret.Keyring, processor *limit.Processor,
) *Service {
	return &Service{
		GitHub: github, Data: data, Redactor: redactor, Keyring: keyring, processor: processor,
		comparisons: cache.New[comparisonKey, comparison](comparisonCacheBytes), patches: cache.New[patchKey, FileDiff](patchCacheBytes),
	}
}

// Item returns the folder, or the checked file, at a path of the access's commit.
func (s *Service) Item(ctx context.Context, access source.Access, path string) (source.Item, error) {
	return s.Data.View(access).Item(ctx, access.Commit, path, source.MaxTextBytes+1)
}

// Spelling returns a path as the access's commit has it, or as it is given if the commit has no such path.
func (s *Service) Spelling(ctx context.Context, access source.Access, path string) (string, error) {
	if !source.HasOtherSpellings(path) {
		return path, nil
	}
	return s.Data.View(access).Spelling(ctx, access.Commit, path)
}

// spellingInEither returns a path as the commit has it, or else as its base does. base may be "".
func spellingInEither(ctx context.Context, view *gitdata.View, commit, base source.ObjectID, path string) (string, error) {
	if base != "" && source.HasOtherSpellings(path) {
		if _, err := view.Lookup(ctx, commit, path); source.ReasonOf(err) == source.NotFound {
			commit = base
		}
	}
	return view.Spelling(ctx, commit, path)
}

var emailAddress = regexp.MustCompile(`[\pL\pN._%+\[\]-]+@[\pL\pN-]+(?:\.[\pL\pN-]+)*\.\pL{2,}|<[^<>\s@]+@[^<>\s]+>`)

// prose makes what a person wrote in a commit fit to show: without credentials or email addresses.
func (s *Service) prose(text string) string {
	text = s.Redactor.Redact(strings.ToValidUTF8(text, "\uFFFD"))
	if strings.Contains(text, "@") {
		text = emailAddress.ReplaceAllString(text, "[email]")
	}
	return text
}
