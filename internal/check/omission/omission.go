// Package omission finds the files that a plan does not account for: those that it is certain to break, and a few that usually go with
// such a change. A plan accounts for a file by naming it.
package omission

import (
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check/change"
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// Signal is the kind of evidence for an omission. The survey measures each by how often real work changed the file.
type Signal string

// Omission is one, with what in the plan gives rise to it.
type Omission struct {
	citation.Omission
	At     claim.At
	Signal Signal
}

// Plan is what a check has made of one.
type Plan struct {
	*claim.Plan
	Changes []change.Planned
	// Meant has the path that each mention means, by its text and its offset.
	Meant map[[2]int]string

	// written has every word of the plan that may be a path, by its last name. wide are the folders and patterns that it changes.
	written map[string][]string
	named   map[string]bool
	wide    []change.Planned
}

// NewPlan reads which files a plan names.
func NewPlan(claims *claim.Plan, changes []change.Planned, meant map[[2]int]string) *Plan {
	p := &Plan{Plan: claims, Changes: changes, Meant: meant, written: map[string][]string{}, named: map[string]bool{}}
	for _, path := range meant {
		p.named[path] = true
	}
	for _, path := range claims.Own {
		p.named[path] = true
	}
	const mostWide, mostOfOneName = 200, 50
	for _, c := range changes {
		p.named[c.Path] = true
		if (c.IsFolder && c.Kind != change.Create && c.Firm || c.IsPattern) && len(p.wide) < mostWide {
			p.wide = append(p.wide, c)
		}
	}
	for _, m := range claims.Mentions {
		if strings.Contains(m.Path, "*") && strings.Contains(m.Path, "/") && m.Stance == claim.Proposed && m.Form != claim.InCommand && len(p.wide) < mostWide {
			p.wide = append(p.wide, change.Planned{Change: change.Change{Path: m.Path}, IsPattern: true})
		}
	}
	for _, text := range claims.Sources {
		for word := range strings.FieldsFuncSeq(text, isNotOfPath) {
			word = strings.TrimRight(strings.TrimPrefix(word, "./"), ".")
			if !strings.Contains(word, "/") && strings.Contains(word, ".") && !claim.IsFileName(word) {
				word = strings.ReplaceAll(word, ".", "/") + ".py" // it may be a module of Python
			}
			if name := source.Base(word); claim.IsFileName(name) && len(p.written[name]) < mostOfOneName && !slices.Contains(p.written[name], word) {
				p.written[name] = append(p.written[name], word)
			}
		}
	}
	return p
}

func isNotOfPath(r rune) bool {
	return r <= ' ' || r > '~' || strings.ContainsRune("`\"'*,;:<>|{}()=#!?\\", r)
}

// Names reports whether the plan accounts for a file: by its path or the end of that, by a folder or a pattern that it changes, or by
// the one class after which the file is named.
func (p *Plan) Names(file string) bool {
	name := source.Base(file)
	class, _, _ := strings.Cut(name, ".")
	isEnd := func(written string) bool {
		return strings.HasSuffix("/"+file, "/"+written) && (written != name || !isCommonName(class)) || strings.HasSuffix(written, "/"+file)
	}
	covers := func(c change.Planned) bool {
		return c.IsPattern && citation.GlobMatches(c.Path, file) || strings.HasPrefix(file, c.Path+"/")
	}
	isClass := p.Uses[class] > 0 && slices.Contains([]string{"java", "kt", "cs", "swift", "php"}, claim.Extension(file))
	return p.named[file] || isClass || slices.ContainsFunc(p.written[name], isEnd) || slices.ContainsFunc(p.wide, covers)
}

// isCommonName reports whether many folders have a file of some name, so that the name alone says nothing.
func isCommonName(stem string) bool {
	return slices.Contains([]string{"index", "mod", "lib", "main", "__init__", "page", "route", "layout", "types", "README"}, stem)
}

// FilesAt returns the paths that some mentions of one text mean.
func (p *Plan) FilesAt(text int, offsets []int) (paths []string) {
	for _, offset := range offsets {
		if path := p.Meant[[2]int{text, offset}]; path != "" {
			paths = append(paths, path)
		}
	}
	return paths
}
