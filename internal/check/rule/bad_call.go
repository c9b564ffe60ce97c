package rule

import (
	"fmt"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/code"
)

var badCall = &Rule{
	ID: "bad-call", Severity: citation.Error,
	Doc: "Proposed code in Python, TypeScript or Go calls one of the repository's functions with arguments that it cannot take. It keeps " +
		"quiet if the plan may change that function. Methods are not checked.",
	Run: func(pass *Pass) {
		for _, b := range pass.borrowings() {
			d := b.Definition
			if d == nil || d.Parameters == nil || d.IsOverloaded || d.IsWrapped() || !slices.Contains([]string{"py", "ts", "tsx", "go"}, claim.Extension(d.Path)) {
				continue
			}
			if strings.Contains(b.listing.Code, "TypeError") || strings.Contains(b.listing.Code, "@ts-expect-error") { // it is meant to fail
				continue
			}
			signature := d.Signature()
			for _, use := range b.Calls {
				call := signature.CallOf(use.Arguments)
				misfit := signature.Misfit(call)
				givesSeveral := claim.Extension(d.Path) == "go" && len(use.Arguments) == 1 && strings.HasSuffix(use.Arguments[0], ")")
				if misfit == (code.Misfit{}) || call.IsOpen || givesSeveral || pass.mayResign(d.Name, d.Path) {
					continue
				}
				name := citation.Code(d.Name) + " (" + citation.Code(fmt.Sprint(d.Path, ":", d.Line)) + ")"
				switch {
				case misfit.Unknown != "":
					pass.sayAt(b.at(use.Line), "%s has no parameter %s.", name, citation.Code(misfit.Unknown))
				case misfit.IsTooMany:
					pass.sayAt(b.at(use.Line), "%s cannot take %s.", name, citation.Counted(call.Positional, "argument"))
				default:
					pass.sayAt(b.at(use.Line), "%s needs %s, and is not given them all.", name, citation.Counted(signature.Required(), "argument"))
				}
				break
			}
		}
	},
}

// mayResign reports whether the plan may give a function other parameters.
func (p *Pass) mayResign(name, file string) bool {
	isOrdered := slices.ContainsFunc(p.Plan.Orders, func(order claim.Order) bool { return order.Name.Word() == name })
	return isOrdered || p.search.Names(file) && p.Plan.Uses[name] > 0
}
