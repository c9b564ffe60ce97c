package plan

import (
	"context"
	"time"

	"github.com/groundplan/groundplan/internal/citation"
	"github.com/groundplan/groundplan/internal/connection"
	"github.com/groundplan/groundplan/internal/mention"
	"github.com/groundplan/groundplan/internal/source"
)

// checkTimeout is how long a save or a look waits for GitHub before it leaves citations unchecked.
const checkTimeout = 8 * time.Second

// Site tells a permalink to the commit from any other link.
func (s *Service) Site(pin source.Pin) mention.Site {
	return mention.Site{Host: s.GitHubWeb.Host, Pin: pin}
}

func (s *Service) mentions(p Plan) []mention.Mention {
	mentions := mention.Parse(p.Document.Body, s.Site(p.Pin))
	for _, assumption := range p.Document.Assumptions {
		mentions = append(mentions, mention.Parse(assumption.Text, s.Site(p.Pin))...)
	}
	return mentions
}

// check fills in a plan's citations, unless they are stored. The commit never changes, so a final
// report is stored for good. On an error they are unchecked.
func (s *Service) check(ctx context.Context, ref Ref, p *Plan) error {
	if p.Citations != nil {
		return nil
	}
	mentions := s.mentions(*p)
	if len(mentions) == 0 {
		p.Citations = []citation.Citation{}
		return nil
	}
	report, err := connection.Use(ctx, s.Tokens, ref.Account, func(credential source.Credential) (citation.Report, error) {
		return s.Citations.Check(ctx, source.Access{Pin: p.Pin, Credential: credential}, mentions)
	})
	if p.Citations = report.Citations; err != nil {
		p.Citations = citation.Unasked(mentions)
	} else if report.Final {
		_ = s.Store.PutCitations(ctx, ref, p.Revision, report.Citations) // otherwise the next look checks again
	}
	return err
}

// cited returns a plan that was just loaded or saved, with its citations as they stand. Nothing about
// a citation makes it fail: a save has been committed by now.
func (s *Service) cited(ctx context.Context, ref Ref, p Plan, err error) (Plan, error) {
	if err != nil {
		return Plan{}, err
	}
	timed, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	if s.check(timed, ref, &p) != nil || len(p.Citations) == 0 {
		return p, nil
	}
	served, err := s.Store.ServedLines(ctx, ref)
	if p.Citations = citation.Verify(p.Citations, served); err != nil {
		p.Citations = citation.Unasked(s.mentions(p))
	}
	return p, nil
}

// checked loads a plan for work that needs every citation checked.
func (s *Service) checked(ctx context.Context, ref Ref) (Plan, error) {
	p, err := s.Store.Plan(ctx, ref)
	if err == nil {
		err = s.check(ctx, ref, &p)
	}
	return p, err
}
