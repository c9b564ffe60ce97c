package verify

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// Group is unplanned files of one kind, which a reviewer can take in at once.
type Group struct {
	Kind GroupKind `json:"kind"`
	// Folder is the one that they are all in or below. It is "" for the top.
	Folder string   `json:"folder,omitempty"`
	Paths  []string `json:"paths"`
}

// GroupKind is what the files of a group have in common.
type GroupKind string

// groupKinds are in the order in which groups are shown: what is gone comes first, since nothing else in a review shows it.
var groupKinds = []GroupKind{"deleted", "moved", "added", "edited", "tests", "documents", "generated"}

// mostInOneGroup is how many files of a kind stay together. More are parted by their first two folders.
const mostInOneGroup = 8

func (g Group) String() string {
	what := map[GroupKind]string{
		"deleted": "Deleted", "moved": "Moved", "added": "Added", "edited": "Edited",
		"tests": "Tests changed", "documents": "Documents changed", "generated": "Generated files changed",
	}[g.Kind]
	if g.Folder != "" {
		what += " in " + citation.Code(g.Folder+"/")
	}
	var names []string
	for _, path := range g.Paths[:min(len(g.Paths), mostInOneGroup)] {
		if g.Folder != "" {
			path = path[len(g.Folder+"/"):]
		}
		names = append(names, path)
	}
	text := what + " beyond the plan: " + citation.CodeList(names)
	if more := len(g.Paths) - len(names); more > 0 {
		text += fmt.Sprintf(", and %d more", more)
	}
	return text + "."
}

// listUnplanned tells what goes with the planned files from what is unplanned.
func (j *judge) listUnplanned(r *Report) (findings []Finding) {
	r.Unplanned, r.Accompanying, r.Groups = []string{}, []string{}, []Group{}
	company := newCompany()
	for _, d := range j.work.diffs {
		if d.isClaimed {
			company.add(d.Change)
		}
	}
	byKind := map[GroupKind][]string{}
	for _, d := range j.work.diffs {
		if d.isClaimed {
			continue
		} else if company.includes(d.Change) {
			r.Accompanying = append(r.Accompanying, d.Path())
			continue
		}
		path, predicate := j.describeUnplanned(d)
		r.Unplanned, byKind[groupKindOf(d)] = append(r.Unplanned, path), append(byKind[groupKindOf(d)], path)
		findings = append(findings, Finding{Kind: IsUnplanned, Path: path, Message: citation.Code(path) + " " + predicate})
	}
	rank := map[string]int{}
	for _, kind := range groupKinds {
		for _, group := range grouped(kind, byKind[kind]) {
			r.Groups = append(r.Groups, group)
			for _, path := range group.Paths {
				rank[path] = len(r.Groups)
			}
		}
	}
	slices.SortStableFunc(findings, func(a, b Finding) int { return rank[a.Path] - rank[b.Path] })
	return findings
}

func (j *judge) describeUnplanned(d *diff) (path, predicate string) {
	switch {
	case d.isDeleted():
		return d.Old.Path, "was deleted, and the plan does not ask for that. If that is meant, mark it (delete)."
	case removesTest(d.Change):
		return d.Old.Path, "was moved to " + citation.Code(d.New.Path) + ", and the plan does not ask for that."
	case j.Cited[d.Path()]:
		return d.Path(), "changed, but the plan cites it only as evidence. If that is meant, mark it (edit)."
	}
	return d.Path(), "changed, and the plan does not name it."
}

func groupKindOf(d *diff) GroupKind {
	switch kind := d.class; {
	case d.isDeleted() || removesTest(d.Change):
		return "deleted"
	case kind != product:
		return map[class]GroupKind{test: "tests", document: "documents", derived: "generated"}[kind]
	case d.isAdded():
		return "added"
	case d.Old.Path != d.New.Path:
		return "moved"
	}
	return "edited"
}

func grouped(kind GroupKind, paths []string) (groups []Group) {
	index := map[string]int{}
	for _, path := range paths {
		folder := ""
		for above := source.Parent(path); len(paths) > mostInOneGroup && above != ""; above = source.Parent(above) {
			if folder = above; source.Parent(source.Parent(above)) == "" {
				break
			}
		}
		if _, exists := index[folder]; !exists {
			index[folder], groups = len(groups), append(groups, Group{Kind: kind, Folder: folder})
		}
		groups[index[folder]].Paths = append(groups[index[folder]].Paths, path)
	}
	slices.SortStableFunc(groups, func(a, b Group) int { return cmp.Compare(len(b.Paths), len(a.Paths)) })
	return groups
}
