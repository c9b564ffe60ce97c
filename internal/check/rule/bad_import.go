package rule

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check/change"
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/uses"
)

var badImport = &Rule{
	ID: "bad-import", Severity: citation.Error,
	Doc: "Proposed code in Python, JavaScript, TypeScript or Go takes a name from one of the repository's modules, which does not have it. " +
		"It keeps quiet if the plan changes that module or brings the name in.",
	Run: func(pass *Pass) {
		for _, b := range pass.borrowings() {
			if b.IsLacking && !pass.changesModule(b.Module) && !pass.speaksOf(b.Name) && !b.isMarkedNew() {
				names, _ := pass.Code.Functions(b.Module)
				pass.sayAt(b.at(b.Line), "%s has no %s.%s", citation.Code(b.Module), citation.Code(b.Name), pass.similarIn(b.Module, b.Name, names))
			}
		}
	},
}

// borrowing is a name of the repository's that a listing takes.
type borrowing struct {
	uses.Borrowed
	listing claim.Listing
}

// at returns a line of the listing as a place in the plan.
func (b borrowing) at(line int) claim.At {
	at := b.listing.At
	if !b.listing.IsDiff {
		at.Line += line
	}
	return at
}

var newInComment = regexp.MustCompile(`(?i)(?:#|//).*\b(?:new|add|create)`)

// isMarkedNew reports whether a comment beside the name says that it is yet to be written.
func (b borrowing) isMarkedNew() bool {
	_, rest, _ := strings.Cut(b.listing.Code, b.Name)
	line, _, _ := strings.Cut(rest, "\n")
	return newInComment.MatchString(line)
}

// borrowings returns what the plan's proposed code takes from the repository.
func (p *Pass) borrowings() []borrowing {
	const mostListings = 200
	if p.borrowed != nil {
		return p.borrowed
	}
	p.borrowed = []borrowing{}
	if len(p.Plan.Listings) > mostListings {
		p.unchecked = append(p.unchecked, pastLimit{p.Plan.Listings[mostListings].At, mostListings, "blocks of code"})
	}
	for _, listing := range p.Plan.Listings[:min(len(p.Plan.Listings), mostListings)] {
		files := p.filesAt(listing.Text, listing.Files)
		isSure := listing.IsFileSure && len(files) > 0
		if listing.IsDoubted || p.Plan.IsBackground(listing.Text, listing.Line) || !slices.Contains([]string{"py", "ts", "go"}, listing.Extension) {
			continue
		}
		for _, borrowed := range p.Code.Borrowings(append(files, "listing."+listing.Extension)[0], listing.Code, isSure) {
			p.borrowed = append(p.borrowed, borrowing{borrowed, listing})
		}
	}
	return p.borrowed
}

// changesModule reports whether the plan may change a file, or anything directly in a folder.
func (p *Pass) changesModule(module string) bool {
	return slices.ContainsFunc(p.Changes, func(c change.Planned) bool {
		isInside := path.Dir(c.Path) == module || path.Dir(c.To) == module
		return c.Path == module || isInside && !uses.IsTest(c.Path) || c.IsFolder && strings.HasPrefix(module+"/", c.Path+"/") ||
			c.Kind == change.Create && path.Dir(c.Path) == uses.ModuleOf(module)
	})
}

// speaksOf reports whether the plan says what will become of a name, or has it in a code span.
func (p *Pass) speaksOf(name string) bool {
	return p.Plan.Uses[name] > 0 || slices.ContainsFunc(p.Plan.Orders, func(order claim.Order) bool { return order.Name.Word() == name || order.To == name })
}
