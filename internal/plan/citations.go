package plan

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/groundplan/groundplan/internal/check"
	"github.com/groundplan/groundplan/internal/check/doc"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// CheckTimeout is how long a save or a page waits for GitHub before it leaves citations unchecked.
const CheckTimeout = 8 * time.Second

// fullCheckTimeout is for work that cannot go on with unchecked citations.
const fullCheckTimeout = time.Minute

// Site tells a permalink to the plan's commit from any other link.
func (h *Handle) Site() claim.Site { return claim.Site{Host: h.service.GitHubWeb.Host, Pin: h.Pin} }

// Parse returns the parse of one of the plan's texts, which must not be changed. The handle keeps the latest unless that is far
// shorter, as an assumption is. So the check, the steps and the anchors of one request share the body's.
func (h *Handle) Parse(text string) (*doc.Document, error) {
	kept := h.parsed.Load()
	if kept != nil && kept.text == text {
		return kept.document, kept.err
	}
	document, err := doc.Parse(text)
	if kept == nil || 2*len(text) > len(kept.text) {
		h.parsed.Store(&parsedText{text, document, err})
	}
	return document, err
}

type parsedText struct {
	text     string
	document *doc.Document
	err      error
}

// Claims returns those of a plan's body and assumptions, and says which of these is plain text, if any is.
func (h *Handle) Claims(document Document) (claims *claim.Plan, plainText string) {
	const notice = "%s is plain text and its citations are not checked, because %s."
	claims = &claim.Plan{}
	for number, text := range document.Texts() {
		switch parsed, err := h.Parse(text); {
		case err == nil:
			claims.Add(number, parsed, h.Site())
			if number == 0 {
				claims.AddSteps(number, parsed)
				claims.AddFolder(parsed)
			}
		case plainText != "":
		case number == 0:
			plainText = fmt.Sprintf(notice, "The body", err)
		default:
			plainText = fmt.Sprintf(notice, fmt.Sprint("Assumption ", number), err)
		}
	}
	return claims, plainText
}

// Texts returns the body and then each assumption, in the order in which mentions number them.
func (d Document) Texts() []string {
	texts := []string{d.Body}
	for _, assumption := range d.Assumptions {
		texts = append(texts, assumption.Text)
	}
	return texts
}

// fillReport fills in a plan's report, unless one by today's rules is stored. The commit never changes, so a final
// report is stored for good, but for one that was made before the commit's history was at hand. On an error the citations are unchecked.
func (h *Handle) fillReport(ctx context.Context, p *Plan, patience time.Duration) (err error) {
	if p.Version == citation.Version && (!p.WithoutHistory || !h.service.Citations.HasHistory(h.Pin)) {
		return nil
	}
	claims := &claim.Plan{}
	err = h.Share().Run(ctx, func() error {
		claims, p.PlainText = h.Claims(p.Document)
		return nil
	})
	if claims.IsEmpty() {
		p.Report = citation.EmptyReport()
		return err
	}
	p.Report, err = h.checkClaims(ctx, claims, patience)
	if err == nil && p.Final && p.PlainText == "" { // a stored report would lose the notice
		_ = h.service.Store.PutReport(ctx, h.ref, p.Revision, p.Report) // otherwise the next reader checks again
	}
	return err
}

// checkClaims holds claims against the commit. On an error the citations are unchecked.
func (h *Handle) checkClaims(ctx context.Context, claims *claim.Plan, patience time.Duration) (citation.Report, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	report, err := source.Read(ctx, h.Repo(), func(ctx context.Context, access source.Access) (citation.Report, error) {
		return h.service.Citations.Check(ctx, access, claims)
	})
	if err != nil {
		return check.Unasked(claims), err
	}
	return report, nil
}

// withReport adds the report to a plan that was just loaded or saved, with those citations verified whose lines were
// served. It cannot fail, since a save has been committed by now: what cannot be learnt leaves them unchecked.
func (h *Handle) withReport(ctx context.Context, p Plan) Plan {
	isStored := p.Version == citation.Version
	if p.CheckFailure = h.fillReport(ctx, &p, CheckTimeout); p.CheckFailure != nil {
		return p
	}
	var (
		served []source.Excerpt
		err    error
	)
	if isStored && p.QuotesRepository() {
		err = h.authorize(ctx)
	}
	if err == nil && len(p.Citations) > 0 {
		served, err = h.service.Store.ServedLines(ctx, h.ref)
	}
	if err != nil {
		claims, _ := h.Claims(p.Document)
		p.CheckFailure, p.HiddenErrors = err, p.CountErrors()
		p.Report = check.Unasked(claims)
		return p
	}
	p.Citations = citation.Verify(p.Citations, served)
	return p
}

// authorize asks GitHub whether the caller may read the plan's commit now.
func (h *Handle) authorize(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, CheckTimeout)
	defer cancel()
	_, err := source.Read(ctx, h.Repo(), func(context.Context, source.Access) (struct{}, error) { return struct{}{}, nil })
	return err
}

// GetChecked returns the plan for work that needs every citation checked. The report may be a stored one, so that work must
// have GitHub's yes before it shows any of it.
func (h *Handle) GetChecked(ctx context.Context) (Plan, error) {
	ref, err := h.For(Reading)
	if err != nil {
		return Plan{}, err
	}
	p, err := h.service.Store.Plan(ctx, ref)
	if err != nil {
		return Plan{}, err
	}
	p = h.withRelatives(ctx, p)
	err = h.fillReport(ctx, &p, fullCheckTimeout)
	return p, err
}

// GetAuthorized is GetChecked for work that shows the report, and asks nothing else of GitHub.
func (h *Handle) GetAuthorized(ctx context.Context) (Plan, error) {
	p, err := h.GetChecked(ctx)
	if err == nil && p.QuotesRepository() {
		err = h.authorize(ctx)
	}
	return p, err
}

// Rewrite returns a copy of a document in which each text has the replacements that change gives for its mentions.
func (h *Handle) Rewrite(
	ctx context.Context, document Document, change func(text string, mentions []claim.Mention) []doc.Replacement,
) (Document, error) {
	texts := document.Texts()
	err := h.Share().Run(ctx, func() error {
		for number, text := range texts {
			texts[number] = doc.Apply(text, change(text, claim.MentionsIn(number, text, h.Site())))
		}
		return nil
	})
	document.Body, document.Assumptions = texts[0], slices.Clone(document.Assumptions)
	for i := range document.Assumptions {
		document.Assumptions[i].Text = texts[i+1]
	}
	return document, err
}
