// Package hosted runs the check on a commit that is on GitHub, from its snapshot or from the few files that a plan cites.
package hosted

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/groundplan/groundplan/internal/base/cache"
	"github.com/groundplan/groundplan/internal/base/limit"
	"github.com/groundplan/groundplan/internal/check"
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/lang"
	"github.com/groundplan/groundplan/internal/repo/gitdata"
	"github.com/groundplan/groundplan/internal/repo/history"
	"github.com/groundplan/groundplan/internal/repo/past"
	"github.com/groundplan/groundplan/internal/repo/redact"
	"github.com/groundplan/groundplan/internal/repo/search"
	"github.com/groundplan/groundplan/internal/repo/snapshot"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/repo/symbol"
)

const (
	// Without a snapshot, one check fetches at most this much that it has not fetched before. The next goes on from there.
	maxFilesFetched = 200
	maxBytesFetched = 32 << 20
	// snapshotPatience is how long a check that has names to look for waits for a snapshot that is being made.
	snapshotPatience = 3 * time.Second
)

// Service checks plans on GitHub.
type Service struct {
	Sources
	fetched *cache.Cache[source.ObjectID, bool]
}

// Sources are what a Service reads commits with.
type Sources struct {
	Data      *gitdata.Store
	Snapshots *snapshot.Store // nil when they are off
	History   *history.Service
	Redactor  *redact.Redactor
	Parsers   *symbol.Parsers
	Processor *limit.Processor
}

// NewService returns a service.
func NewService(sources Sources) *Service {
	return &Service{
		Sources: sources, fetched: cache.New[source.ObjectID, bool](16 << 20),
	}
}

// Check holds claims against the access's commit, from its snapshot if that can be had soon. Without one, short names and
// definitions are still checked, but nothing is looked for in other files.
func (s *Service) Check(ctx context.Context, access source.Access, claims *claim.Plan) (citation.Report, error) {
	checker := check.Checker{Parsers: s.Parsers, Redactor: s.Redactor, Share: s.Processor.For(access.Credential.Holder), Repository: access.Repository.Name}
	commits := onGitHub{s, access}
	if s.Snapshots != nil && (s.Snapshots.Ready(access.Pin) || needsSearch(claims) && s.awaitSnapshot(ctx, access, snapshotPatience)) {
		return snapshot.Read(ctx, s.Snapshots, access, func(ctx context.Context, in *snapshot.Snapshot) (citation.Report, error) {
			checker.Commit = inSnapshot{commits, search.Reader{Snapshot: in, Share: checker.Share}}
			return reportOf(checker.Check(ctx, claims))
		})
	}
	view := s.Data.View(access)
	tree, err := treeFor(ctx, view, access.Commit, claims.Mentions)
	if err != nil {
		return citation.Report{}, err
	}
	piecemeal := &fetchedPiecemeal{onGitHub: commits, view: view, tree: tree}
	checker.Commit = piecemeal
	report, err := reportOf(checker.Check(ctx, claims))
	report.Final = report.Final && (s.Snapshots == nil || !piecemeal.wasAskedToSearch)
	return report, err
}

// needsSearch reports whether a plan has names to look for, or takes something away whose uses must be found.
func needsSearch(claims *claim.Plan) bool {
	return len(claims.Names)+len(claims.Usages) > 0 ||
		slices.ContainsFunc(claims.Orders, func(order claim.Order) bool { return order.Deed != claim.Defines }) ||
		slices.ContainsFunc(claims.Mentions, func(m claim.Mention) bool { return m.Intent == claim.Delete || m.Before.Has(lang.Move) })
}

func reportOf(result check.Result, err error) (citation.Report, error) {
	if err != nil {
		return citation.Report{}, err
	}
	return result.Report(), nil
}

func (s *Service) awaitSnapshot(ctx context.Context, access source.Access, patience time.Duration) bool {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	ready, _ := snapshot.Read(ctx, s.Snapshots, access, func(context.Context, *snapshot.Snapshot) (bool, error) { return true, nil })
	return ready
}

// onGitHub is the part of a Commit that only GitHub can answer.
type onGitHub struct {
	service *Service
	access  source.Access
}

func (g onGitHub) HasCommit(ctx context.Context, id string) (bool, error) {
	if strings.HasPrefix(string(g.access.Commit), id) {
		return true, nil
	}
	_, err := g.service.History.Resolve(ctx, g.access, "commit", id)
	if reason := source.ReasonOf(err); reason == source.NotFound || reason == source.InvalidArguments {
		return false, nil
	}
	return err == nil, err
}

func (g onGitHub) Past(context.Context) past.Log {
	if g.service.Snapshots == nil {
		return nil
	}
	return g.service.Snapshots.Past(g.access)
}

// HasHistory reports whether a check of a commit would now have its history.
func (s *Service) HasHistory(pin source.Pin) bool {
	return s.Snapshots != nil && s.Snapshots.HasPast(pin)
}

type inSnapshot struct {
	onGitHub
	search.Reader
}

func (s inSnapshot) Tree() source.Tree { return s.Snapshot.Tree }

func (s inSnapshot) Texts(_ context.Context, files []source.Entry) (map[string][]byte, error) {
	texts := map[string][]byte{}
	for _, entry := range files {
		texts[entry.Path] = bytes.Clone(s.Snapshot.Checked(s.Snapshot.Tree.Seek(entry.Path)))
	}
	return texts, nil
}

func (s inSnapshot) Skim(ctx context.Context, files []source.Entry, room int) (map[string][]byte, error) {
	for i, entry := range files {
		if room -= s.Snapshot.Files[s.Snapshot.Tree.Seek(entry.Path)].Length; room < 0 {
			return s.Texts(ctx, files[:i])
		}
	}
	return s.Texts(ctx, files)
}

// fetchedPiecemeal is a commit of which only the cited files are fetched.
type fetchedPiecemeal struct {
	onGitHub
	view             *gitdata.View
	tree             source.Tree
	files            int
	bytes            int64
	wasAskedToSearch bool
}

func (p *fetchedPiecemeal) Tree() source.Tree { return p.tree }

func (p *fetchedPiecemeal) Sightings(context.Context, []symbol.Sought) (map[string]symbol.Sighting, error) {
	p.wasAskedToSearch = true
	return nil, nil
}

func (p *fetchedPiecemeal) Holders(context.Context, []string) (map[string][]string, error) {
	p.wasAskedToSearch = true
	return nil, nil
}

func (p *fetchedPiecemeal) Skim(ctx context.Context, files []source.Entry, room int) (map[string][]byte, error) {
	return p.Texts(ctx, slices.DeleteFunc(slices.Clone(files), func(entry source.Entry) bool {
		room -= int(entry.Bytes())
		return room < 0
	}))
}

func (p *fetchedPiecemeal) Texts(ctx context.Context, files []source.Entry) (map[string][]byte, error) {
	var wanted []source.Entry
	for _, entry := range files {
		if _, known := p.service.fetched.Get(entry.ID); !known {
			p.files, p.bytes = p.files+1, p.bytes+entry.Bytes()
			if p.files > maxFilesFetched || p.bytes > maxBytesFetched {
				continue
			}
		}
		wanted = append(wanted, entry)
	}
	return p.service.texts(ctx, p.access, p.view, wanted)
}

// treeFor returns a commit's tree or, if GitHub cannot list it whole, as much as settles the mentions.
func treeFor(ctx context.Context, view *gitdata.View, commit source.ObjectID, mentions []claim.Mention) (source.Tree, error) {
	tree, complete, err := view.Whole(ctx, commit)
	if err != nil || complete {
		return tree, err
	}
	entries, added := append([]source.Entry{}, tree...), map[string]bool{}
	for _, m := range mentions[:min(len(mentions), citation.MaxChecked)] {
		if m.Naming != claim.Named || m.Commit != "" || m.Absolute {
			continue
		}
		for _, path := range []string{m.Path, source.Parent(m.Path)} {
			if _, listed := tree.Find(path); listed || added[path] || path == "" {
				continue
			}
			entry, err := view.Lookup(ctx, commit, path)
			added[path] = true
			if source.FromGitHub(err) {
				return nil, err
			} else if _, listed := tree.Find(entry.Path); err == nil && !listed && (entry.Path == path || !added[entry.Path]) {
				added[entry.Path] = true
				entries = append(entries, entry)
			}
		}
	}
	return source.NewTree(entries), nil
}
