package offline

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check/doc"

	"github.com/google/uuid"
	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"

	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// Link ties a file to a plan on the service. The file keeps it in its front matter, under the key "groundplan".
type Link struct {
	Plan plan.ID
	// Revision is the last one that the file is known to hold, and Commit is the plan's.
	Revision int
	Commit   source.ObjectID
}

// lineRange is some lines of a file, counted from 0 and without the end.
type lineRange struct{ start, end int }

// linkKey matches the key with its value, which an editor may have spread over several lines.
var linkKey = regexp.MustCompile(`(?m)^["']?groundplan["']?[ \t]*[:=].*\n(?:(?:[ \t]*\n)*[ \t}].*\n)*`)

// front is where a file has its front matter and, within that, its link. Either may be empty.
type front struct {
	matter, link lineRange
	linkText     string
	isTOML       bool
	// hasOtherKeys says that the front matter is not there for the link alone.
	hasOtherKeys bool
}

func (f File) front() front {
	at := doc.FrontMatter.FindStringSubmatchIndex(f.text)
	if at == nil {
		return front{}
	}
	opening := strings.Index(f.text, "\n") + 1
	keys := f.text[opening:at[2]]
	found := front{matter: lineRange{0, strings.Count(keys, "\n") + 2}, link: lineRange{1, 1}, isTOML: f.text[0] == '+', hasOtherKeys: true}
	if key := linkKey.FindStringIndex(keys); key != nil {
		found.link = lineRange{1 + strings.Count(keys[:key[0]], "\n"), 1 + strings.Count(keys[:key[1]], "\n")}
		found.linkText, found.hasOtherKeys = keys[key[0]:key[1]], strings.TrimSpace(keys[:key[0]]+keys[key[1]:]) != ""
	}
	return found
}

// Link returns the file's link, or the zero one if it has none.
func (f File) Link() (Link, error) {
	var keys struct {
		Groundplan struct {
			Plan, Commit string
			Revision     int
		}
	}
	found, decode := f.front(), yaml.Unmarshal
	if found.linkText == "" {
		return Link{}, nil
	}
	if found.isTOML {
		decode = toml.Unmarshal
	}
	err := decode([]byte(found.linkText), &keys)
	id, isID := plan.ParseID(keys.Groundplan.Plan)
	if err != nil || !isID || id == uuid.Nil || keys.Groundplan.Revision < 0 {
		return Link{}, fmt.Errorf(`%s:%d: the key "groundplan" must be {plan: ID, revision: NUMBER, commit: COMMIT}; mend it or delete it`,
			f.Name, found.link.start+1)
	}
	return Link{Plan: id, Revision: keys.Groundplan.Revision, Commit: source.ObjectID(keys.Groundplan.Commit)}, nil
}

// linkLines returns the lines that are there only for the link.
func (f File) linkLines() lineRange {
	found := f.front()
	if found.hasOtherKeys {
		return found.link
	}
	return found.matter
}

// BodyWithoutLink is Body as the service keeps it.
func (f File) BodyWithoutLink() string {
	left := f.linkLines()
	return strings.Join(slices.Delete(strings.SplitAfter(f.Body(), "\n"), left.start, left.end), "")
}

// Locate makes the result of a check of BodyWithoutLink one of the file.
func (f File) Locate(result Result) Result {
	left := f.linkLines()
	inFile := func(line int) int {
		if line > left.start {
			return line + left.end - left.start
		}
		return line
	}
	result.File = f.Name
	for i, c := range result.Citations {
		result.Citations[i].Line = inFile(c.Line)
	}
	for i, name := range result.UnknownNames {
		result.UnknownNames[i].Line = inFile(name.Line)
	}
	for i, d := range result.Diagnostics {
		result.Diagnostics[i].Line = inFile(d.Line)
	}
	for i, left := range result.Omissions {
		result.Omissions[i].PlanLine = inFile(left.PlanLine)
	}
	return result
}

// Remember writes a link into the file, in place of any that it has, and returns the file as it then is. No other byte changes.
func (f File) Remember(link Link) (File, error) {
	if f.Name == StandardInput {
		return f, errors.New("it is standard input")
	}
	found := f.front()
	lines := []string{fmt.Sprintf("groundplan: {plan: %s, revision: %d, commit: %q}", link.Plan, link.Revision, link.Commit)}
	if found.isTOML {
		lines = []string{fmt.Sprintf("groundplan = {plan = %q, revision = %d, commit = %q}", link.Plan, link.Revision, link.Commit)}
	} else if found.matter.end == 0 {
		lines = []string{"---", lines[0], "---"}
	}
	ends, end := lineEnd.FindAllIndex(f.decoded.Text, found.link.end+1), "\n"
	if len(ends) > 0 {
		end = string(f.decoded.Text[ends[0][0]:ends[0][1]])
	}
	startOf := func(line int) int {
		if line == 0 {
			return 0
		}
		return ends[line-1][1]
	}
	written := []byte(strings.Join(lines, end) + end)
	encoded, isExact := f.decoded.Encode(slices.Concat(f.decoded.Text[:startOf(found.link.start)], written, f.decoded.Text[startOf(found.link.end):]))
	if !isExact {
		return f, fmt.Errorf("it cannot be written back in its encoding (%s)", f.decoded.Encoding)
	}
	if err := replace(f.Name, f.saved, encoded); err != nil {
		return f, withoutPath(err)
	}
	return newFile(f.Name, encoded)
}
