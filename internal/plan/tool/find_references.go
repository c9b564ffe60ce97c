package tool

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/repo/search"
	"github.com/groundplan/groundplan/internal/repo/snapshot"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/repo/syntax"
)

type referencesArguments struct {
	Name string      `json:"name" required:"true" min:"1" max:"500"`
	Role syntax.Role `json:"role,omitempty" max:"20" about:"Only call, extends (also implements), import or other"`
	nameScope
}

var findReferences = define(Tool{
	Name: "find_references",
	Description: "The lines of code that use a name, with their enclosing definitions. " +
		"It goes by name, not type, and skips comments and strings.",
	offered: hasSnapshots,
}, func(ctx context.Context, c *call, arguments referencesArguments) (Result, error) {
	query, err := arguments.query(arguments.Name, defaultMatches)
	if err != nil {
		return nil, err
	}
	if arguments.Role != "" && !slices.Contains(search.Roles, arguments.Role) {
		return nil, source.BadArgument("role", "role is call, extends, import or other.")
	}
	return inSnapshot(ctx, c, func(ctx context.Context, in *snapshot.Snapshot) (Result, error) {
		page, err := c.reading(in).FindReferences(ctx, query, arguments.Role)
		result := References{Origin: c.origin("references"), References: page, name: query.Name.Last}
		if next := arguments; page.Cursor != "" {
			next.Cursor = page.Cursor
			result.More = goOn(c, next)
		}
		return result, err
	})
})

// References is a page of the uses of a name.
type References struct {
	Origin
	search.References
	More[referencesArguments]

	name string
}

// Outcome implements Result.
func (r References) Outcome() Outcome { return r.outcome(r.Excerpts...) }

// Text implements Result. It leaves out the roles, which a line shows.
func (r References) Text() string {
	found := r.References.References
	text := r.heading("%s of %s", shownOf(len(found), r.Total-r.ImportsLeftOut, r.TotalIsFloor, "use"), r.name)
	if r.Definitions > 0 {
		places := make([]string, len(r.Defined))
		for i, d := range r.Defined {
			places[i] = oneLine(d.Path) + ":" + lineSpan(d.StartLine, d.EndLine)
		}
		if more := r.Definitions - len(places); more > 0 {
			places = append(places, fmt.Sprintf("%d more", more))
		}
		fmt.Fprintf(text, "[Defined at %s]\n", strings.Join(places, ", "))
	}
	matches := make([]search.Match, len(found))
	for i, reference := range found {
		matches[i] = reference.Match
	}
	writeMatches(text, matches)
	if len(r.Implementers) > 0 {
		text.WriteString("Types with methods of the same names and numbers of parameters, and the line of one:")
	}
	for i, found := range r.Implementers {
		if i == 0 || found.Path != r.Implementers[i-1].Path {
			fmt.Fprintf(text, "\n%s:", oneLine(found.Path))
		}
		fmt.Fprintf(text, " %s %d", oneLine(found.Name), found.Line)
	}
	if len(r.Implementers) > 0 {
		text.WriteString("\n")
	}
	if r.ImplementersIncomplete {
		text.WriteString("[A type that gets any of the methods by embedding is not listed.]\n")
	}
	if r.ImportsLeftOut > 0 {
		fmt.Fprintf(text, "[And %s, which role \"import\" lists.]\n", counted(r.ImportsLeftOut, "import"))
	}
	writeCoverage(text, r.Coverage)
	return r.finish(text)
}
