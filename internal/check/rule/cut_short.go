package rule

import (
	"fmt"

	"github.com/groundplan/groundplan/internal/check/change"
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/omission"
)

var cutShort = &Rule{
	ID: "cut-short", Severity: citation.Note,
	Doc: "Not all the uses of something that the plan changes are listed, or not all of its commands, values or code were checked. There are " +
		"more than a check reads, or the commit could not be searched.",
	Run: func(pass *Pass) {
		for _, limit := range pass.pastLimits() {
			pass.sayAt(limit.at, "The check was cut short after %d %s, so it says nothing of those from here on.", limit.most, limit.what)
		}
		for _, skipped := range pass.skipped {
			pass.sayAt(skipped.at, "%s", skipped.why)
		}
		for _, cut := range pass.Cuts {
			switch {
			case pass.Code.IsBlind:
				pass.sayAt(cut.At, "The commit could not be searched, so the uses of %s, and of all else that the plan changes, were not looked for.",
					cut.Subject())
			case cut.Unread > 0:
				pass.sayAt(cut.At, "The search for uses of %s was cut short: %s that %s the name went unread.", cut.Subject(),
					citation.Counted(cut.Unread, "more file"), map[bool]string{true: "has", false: "have"}[cut.Unread == 1])
			case cut.Unlisted > 0:
				pass.sayAt(cut.At, "The list is cut short: %s is used in %s.", cut.Subject(), citation.Counted(cut.Unlisted, "more file"))
			default:
				pass.sayAt(cut.At, "The search was cut short, since it follows %d changes and lists %d files. The uses of %s and of what follows it were "+
					"not looked for.", omission.MaxBreaks, omission.MaxCertain, cut.Subject())
			}
		}
	},
}

// skippedClaim is one that would take more than a check reads.
type skippedClaim struct {
	at  claim.At
	why string
}

// skip has cutShort say why another rule kept quiet.
func (p *Pass) skip(at claim.At, format string, args ...any) {
	p.skipped = append(p.skipped, skippedClaim{at, fmt.Sprintf(format, args...)})
}

// pastLimit is the first of some claims that is one too many.
type pastLimit struct {
	at   claim.At
	most int
	what string
}

func (p *Pass) pastLimits() []pastLimit {
	limits := p.unchecked
	if values := p.Plan.Values; len(values) > maxValues {
		limits = append(limits, pastLimit{values[maxValues].At, maxValues, "values"})
	}
	if usages := p.Plan.Usages; len(usages) > maxUsages {
		limits = append(limits, pastLimit{usages[maxUsages].At, maxUsages, "claims of who uses something"})
	}
	if _, unsought := change.Sought(p.Plan); unsought != nil {
		limits = append(limits, pastLimit{unsought.At, change.MaxSought, "names that are to go"})
	}
	if cut := p.ChangesCut; cut != nil {
		limits = append(limits, pastLimit{cut.At, cut.Most, cut.What})
	}
	return limits
}
