package tool

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/repo/search"
	"github.com/groundplan/groundplan/internal/repo/snapshot"
	"github.com/groundplan/groundplan/internal/repo/source"
)

const getOverviewName = "get_overview"

var getOverview = define(Tool{
	Name: getOverviewName,
	Description: "A map of the commit: languages, the main folders with their most used definitions, and the start of the README and of " +
		"agent instructions.",
	offered: hasSnapshots,
}, func(ctx context.Context, c *call, _ struct{}) (Result, error) {
	return inSnapshot(ctx, c, func(ctx context.Context, in *snapshot.Snapshot) (Result, error) {
		result := Overview{Origin: c.origin("overview")}
		err := c.plan.Share().Run(ctx, func() error {
			result.Overview = c.reading(in).Survey()
			return nil
		})
		return result, err
	})
})

// Overview is a first look at a commit.
type Overview struct {
	Origin
	search.Overview
	More[struct{}]
}

// Outcome implements Result.
func (o Overview) Outcome() Outcome { return o.outcome(o.Excerpts...) }

// writeOutline writes the languages and the top of the tree, in about so many characters.
func (o Overview) writeOutline(text *strings.Builder, room int) {
	languages := make([]string, len(o.Languages))
	for i, language := range o.Languages {
		languages[i] = fmt.Sprintf("%s %d", language.Name, language.Files)
	}
	var top []string
	for _, branch := range o.Tree {
		if source.Parent(branch.Path) == "" && branch.Type == source.TypeDir {
			top = append(top, fmt.Sprintf("%s/ (%d)", branch.Path, branch.Files))
		}
	}
	for _, branch := range o.Tree {
		if source.Parent(branch.Path) == "" && branch.Type != source.TypeDir {
			top = append(top, branch.Path)
		}
	}
	writeList(text, "Files by language", languages, room/4)
	writeList(text, "At the top", top, room*3/4)
}

func (o Overview) instructionPaths() (paths []string) {
	for _, document := range o.Documents {
		if document.Kind == search.AgentInstructions {
			paths = append(paths, document.Path)
		}
	}
	return paths
}

// Text implements Result.
func (o Overview) Text() string {
	text := o.heading("%s", counted(o.TotalFiles, "file"))
	o.writeOutline(text, 1200)
	nested := slices.DeleteFunc(slices.Clone(o.Manifests), func(path string) bool { return source.Parent(path) == "" })
	writeList(text, "Other manifests", nested, 400)
	if o.Omitted > 0 {
		fmt.Fprintf(text, "[%d more entries and manifests are left out; list_files has them.]\n", o.Omitted)
	}
	if len(o.Map) > 0 {
		text.WriteString("The main folders of code, with their files and most used definitions:\n")
	}
	for _, folder := range o.Map {
		names := make([]string, len(folder.Definitions))
		for i, definition := range folder.Definitions {
			names[i] = definition.Name
		}
		fmt.Fprintln(text, strings.TrimSpace(oneLine(fmt.Sprintf("%s/ (%d) %s", cmp.Or(folder.Path, "."), folder.Files, strings.Join(names, " ")))))
	}
	for _, document := range o.Documents {
		about := document.Kind
		if len(document.LinkedFrom) > 0 {
			about += ", linked from " + strings.Join(document.LinkedFrom, " and ")
		}
		fmt.Fprintf(text, "%s (%s), lines %d-%d of %d:\n", oneLine(document.Path), oneLine(about),
			document.StartLine, document.EndLine, document.TotalLines)
		writeNumbered(text, document.Content, document.StartLine, nil)
	}
	return text.String()
}

// writeList writes as many items on one line as fit in about that many characters.
func writeList(text *strings.Builder, title string, items []string, room int) {
	if len(items) == 0 {
		return
	}
	for i, item := range items {
		if room -= len(item) + 2; room < 0 {
			items = append(items[:i:i], fmt.Sprintf("and %d more", len(items)-i))
			break
		}
	}
	fmt.Fprintf(text, "%s: %s\n", title, oneLine(strings.Join(items, ", ")))
}
