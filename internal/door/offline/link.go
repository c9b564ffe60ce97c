package offline

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"
	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"

	"github.com/groundplan/groundplan/internal/check/doc"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/repo/history"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// Link ties a file to a plan on the service. The file keeps it in its front matter, under the key "groundplan".
type Link struct {
	Plan plan.ID
	// Revision is the last one that the file is known to hold, and Commit is the plan's.
	Revision int
	Commit   source.ObjectID
	// Branch is the plan's base, or "" for the default branch.
	Branch string
	// OfFolder says that the plan is the whole folder that the file is in, or is below.
	OfFolder bool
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
			Plan, Commit, Branch string
			Revision             int
			Folder               bool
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
	link := Link{Plan: id, Revision: keys.Groundplan.Revision, Commit: source.ObjectID(keys.Groundplan.Commit), Branch: keys.Groundplan.Branch}
	link.OfFolder = keys.Groundplan.Folder
	if !link.Commit.Valid() { // they go into Git's commands, and the next push writes them again
		link.Commit = ""
	}
	if !history.IsRefName(link.Branch) {
		link.Branch = ""
	}
	return link, nil
}

// linkLines returns the lines that are there only for the link.
func (f File) linkLines() lineRange {
	found := f.front()
	if found.hasOtherKeys {
		return found.link
	}
	return found.matter
}

// withoutLink returns the file's text without the lines that are there only for the link.
func (f File) withoutLink() string {
	left := f.linkLines()
	return strings.Join(slices.Delete(strings.SplitAfter(f.text, "\n"), left.start, left.end), "")
}

// line returns the key as front matter has it. The zero link has none.
func (l Link) line(isTOML bool) string {
	if l == (Link{}) {
		return ""
	}
	format, equals := "groundplan: {plan: %s, revision: %d, commit: %q%s}\n", ": "
	if isTOML {
		format, equals = "groundplan = {plan = %q, revision = %d, commit = %q%s}\n", " = "
	}
	more := ""
	if l.Branch != "" {
		more = ", branch" + equals + strconv.Quote(l.Branch)
	}
	if l.OfFolder {
		more += ", folder" + equals + "true"
	}
	return fmt.Sprintf(format, l.Plan, l.Revision, l.Commit, more)
}

// withLink returns the file's text with a link in place of any that it has. No other line changes.
func (f File) withLink(link Link) string {
	if own, err := f.Link(); err == nil && own == link {
		return f.text
	}
	found := f.front()
	switch {
	case link == Link{}:
		return f.withoutLink()
	case found.matter.end == 0:
		return "---\n" + link.line(false) + "---\n" + f.text
	}
	return strings.Join(slices.Replace(strings.SplitAfter(f.text, "\n"), found.link.start, found.link.end, link.line(found.isTOML)), "")
}

var (
	// fencedMatter matches a block of code at the top of a text, and captures what is in it.
	fencedMatter = regexp.MustCompile(`\A~~~[ \t]*\n((?:.*\n)*?)~~~[ \t]*(?:\n|\z)`)
	matterEnd    = regexp.MustCompile(`(?m)^(?:---|\+\+\+|\.\.\.)[ \t]*$`)
	tomlKey      = regexp.MustCompile(`\A(?:#.*\n|\n)*[\w"'-]+[ \t]*=`)
)

// unfenced returns the text that is to replace the file's: a body, whose front matter is that again, and a link.
func (f File) unfenced(body string, link Link) string {
	old := f.front()
	if own := fencedMatter.FindString(bodyOf(f.text)); old.hasOtherKeys && own != "" && !fencedMatter.MatchString(body) {
		if above, below, isThere := strings.Cut(body, "\n"+own); isThere { // somebody has typed above it, where a file can have nothing
			body = own + above + "\n" + below
		}
	}
	block := fencedMatter.FindStringSubmatch(body)
	isMatter := block != nil && !matterEnd.MatchString(block[1])
	if isMatter && !old.hasOtherKeys { // it may be what it looks like, above all if the file has it so
		isMatter = !fencedMatter.MatchString(f.withoutLink()) && doc.FrontMatter.MatchString("---\n"+block[1]+"---\n")
	}
	keys, opening, closing := "", "---", "---"
	switch {
	case !isMatter && link == Link{}:
		return body
	case !isMatter:
	case old.hasOtherKeys:
		lines := strings.Split(f.text, "\n")
		keys, body, opening, closing = block[1], body[len(block[0]):], lines[0], lines[old.matter.end-1]
	case tomlKey.MatchString(block[1]):
		keys, body, opening, closing = block[1], body[len(block[0]):], "+++", "+++"
	default:
		keys, body = block[1], body[len(block[0]):]
	}
	return opening + "\n" + link.line(opening[0] == '+') + keys + closing + "\n" + body
}
