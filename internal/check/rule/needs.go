package rule

import (
	"fmt"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check/change"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/command"
)

// maxNeeds is how many different things that a plan's commands need are looked for.
const maxNeeds = 300

// need is something that a command of the plan needs, where it first does.
type need struct {
	command.Need
	at claim.At
}

// needs returns what the plan's commands need. Those of a text that only explains the plan are left out.
func (p *Pass) needs() []need {
	if p.needed != nil {
		return p.needed
	}
	p.needed = []need{}
	isSeen := map[string]bool{}
	for _, c := range p.Plan.Commands {
		if len(p.needed) >= maxNeeds {
			p.unchecked = append(p.unchecked, pastLimit{c.At, maxNeeds, "commands"})
			break
		}
		if p.Plan.IsBackground(c.Text, c.Line) {
			continue
		}
		if command.IsTooLong(c.Script) {
			p.skip(c.At, "This script is too long, or has too many brackets, so its commands were not checked.")
		}
		for _, needed := range command.Needs(c.Script) {
			if len(needed.Folders) > 0 && p.foldersOf(need{Need: needed}) == nil { // the folder is yet to be made, or cloned
				continue
			}
			at := c.At
			if c.IsBlock {
				at.Line += needed.Line
			}
			if key := fmt.Sprint(needed.Kind, needed.Manifest, needed.Name, needed.Path, needed.Folders); !isSeen[key] {
				isSeen[key], p.needed = true, append(p.needed, need{needed, at})
			}
		}
	}
	return p.needed
}

// foldersOf returns those of the tree that a command may run in. It returns none if it may run anywhere, or in one that is not there.
func (p *Pass) foldersOf(n need) []string {
	folders := slices.DeleteFunc(slices.Clone(n.Folders), func(folder string) bool { return folder != "." && !p.Paths.IsFolder(folder) })
	if slices.Equal(folders, []string{"."}) && len(n.Folders) > 1 || slices.ContainsFunc(n.Folders, p.isMade) {
		return nil
	}
	return folders
}

// isMade reports whether a folder is not there, and the plan creates something in it.
func (p *Pass) isMade(folder string) bool {
	return !p.Paths.Has(folder) && slices.ContainsFunc(p.Changes, func(c change.Planned) bool { return strings.HasPrefix(c.Path, folder+"/") })
}
