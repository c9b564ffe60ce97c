package watch

import (
	"context"
	"slices"
	"time"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/drift"
	"github.com/groundplan/groundplan/internal/check/verify"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// Drift is a plan's citations against its base.
type Drift struct {
	drift.Drift
	Plan plan.Plan
	Head source.Head
	// Shaken are the assumptions that cite something edited or deleted.
	Shaken []ShakenAssumption
	// Merged are the steps whose work the head has. Taken are the files that the plan would create, and that somebody else has.
	Merged []verify.Step
	Taken  map[string]bool

	// UsesIncomplete says that new uses of what the plan changes could not all be looked for.
	UsesIncomplete bool
	// watched are the paths that the plan cites or changes.
	watched []string

	byCitation map[citationKey]drift.Drifted
}

type citationKey struct {
	citation.Target
	symbol string
}

// ShakenAssumption is an assumption, counted from 0, whose evidence changed.
type ShakenAssumption struct {
	Index int    `json:"index"`
	Text  string `json:"text"`
}

// Drift compares a plan's citations with its base as it is now, which also refreshes its freshness, or with a head
// found earlier.
func (s *Service) Drift(ctx context.Context, h *plan.Handle, head source.Head) (Drift, error) {
	askedAt := time.Now()
	d, err := s.Compare(ctx, h, head, nil)
	if err == nil && head.Commit == "" {
		_ = s.keep(ctx, h, d.comparison(askedAt)) // otherwise the next comparison does
	}
	return d, err
}

// Locate returns where a plan's base stands or, if that has ended, the branch where its work went.
func (s *Service) Locate(ctx context.Context, access source.Access, p plan.Summary) (source.Head, error) {
	byDefault, err := s.GitHub.Head(ctx, access.Credential, p.Repository)
	if err != nil {
		return source.Head{}, err
	}
	return s.Plans.Bases.Follow(ctx, access, byDefault, p.Started())
}

// Compare is Drift that stores nothing. It also follows some lines that were served to the head.
func (s *Service) Compare(ctx context.Context, h *plan.Handle, head source.Head, served []source.Excerpt) (Drift, error) {
	p, err := h.GetChecked(ctx)
	if err != nil {
		return Drift{}, err
	}
	promised, err := s.Steps.Promised(ctx, h, &p)
	if err != nil {
		return Drift{}, err
	}
	d, err := source.Read(ctx, h.Repo(), func(ctx context.Context, access source.Access) (d Drift, err error) {
		d = Drift{Plan: p, Head: head, watched: promised.Watched(), byCitation: map[citationKey]drift.Drifted{}}
		if head.Commit == "" {
			if d.Head, err = s.Locate(ctx, access, p.Summary); err != nil {
				return d, err
			}
		}
		if d.Drift, err = s.Plans.Drifts.Follow(ctx, access, d.Head.Commit, p.Citations, served); err == nil {
			err = s.findOwn(ctx, access, &d, promised)
		}
		if err == nil {
			err = s.findNewUses(ctx, h, access, &d)
		}
		return d, err
	})
	if err != nil {
		return Drift{}, err
	}
	for i, drifted := range d.Citations {
		if drifted.Change != drift.Used {
			d.byCitation[citationKey{drifted.Target, drifted.Symbol}] = drifted
		}
		if drifted.IsOwn {
			d.Citations[i].Change = drift.Own
		}
	}
	err = h.Share().Run(ctx, func() error {
		for i, assumption := range p.Document.Assumptions {
			if slices.ContainsFunc(claim.MentionsIn(i+1, assumption.Text, h.Site()), func(m claim.Mention) bool { return d.Of(m).Stale() }) {
				d.Shaken = append(d.Shaken, ShakenAssumption{i, assumption.Text})
			}
		}
		return nil
	})
	return d, err
}

// CompareWithCommit is Compare with a commit that somebody has named, perhaps by the start of its id.
func (s *Service) CompareWithCommit(ctx context.Context, h *plan.Handle, id string) (Drift, error) {
	commit, err := source.Read(ctx, h.Repo(), func(ctx context.Context, access source.Access) (source.ObjectID, error) {
		return s.History.Resolve(ctx, access, "commit", id)
	})
	if err != nil {
		return Drift{}, err
	}
	return s.Compare(ctx, h, source.Head{Pin: source.Pin{Repository: h.Repository, Commit: commit}}, nil)
}

// Of returns what became of the place that a mention names, which is the zero value if it was not compared. The plan's own work is
// given as an edit or a deletion that IsOwn.
func (d Drift) Of(m claim.Mention) drift.Drifted {
	c, _ := d.Plan.Own(m)
	if !c.IsPlace() || m.Gone {
		return drift.Drifted{}
	}
	drifted := d.byCitation[citationKey{c.Target, c.Symbol}]
	if drifted.OfFile != nil && m.Symbol == nil {
		ofFile := *drifted.OfFile
		ofFile.IsOwn = drifted.IsOwn
		return ofFile
	}
	return drifted
}
