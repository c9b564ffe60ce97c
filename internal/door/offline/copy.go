package offline

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check/doc"
	"github.com/groundplan/groundplan/internal/repo/clone"
)

// Copy is a plan on disk that is kept in step with one on the service: a file, or a folder's Markdown files.
type Copy struct {
	// Name is the path as the user gave it.
	Name     string
	IsFolder bool
	Link     Link
	Content  Content
	// LeftOut are a folder's files that are no part of the plan.
	LeftOut []string

	// files has the file of each of the content's, by its name there.
	files map[string]File
	// linkedIn and assumedIn are the names of those that have the link, and the list of assumptions.
	linkedIn, assumedIn string
	hasAssumptions      bool
}

// readingOrder is that of the files which the usual tools write. Any others come after them, and the tasks last.
var readingOrder = []string{"README.md", "proposal.md", "spec.md", "requirements.md", "plan.md", "design.md"}

func rankOf(name string) int {
	if at := slices.Index(readingOrder, name); at >= 0 {
		return at
	}
	if doc.HoldsSteps(name) {
		return len(readingOrder) + 1
	}
	return len(readingOrder)
}

// OpenCopy reads a file, a folder or standard input. It refuses one that has the marks of a conflict.
func OpenCopy(name string) (Copy, error) {
	names, err := filesOf(name)
	if err != nil {
		return Copy{}, err
	}
	if !slices.Equal(names, []string{name}) && !slices.ContainsFunc(names, isMarkdown) {
		return Copy{Name: name, IsFolder: true, LeftOut: names}, nil
	}
	files, err := ReadPlan(name)
	if err != nil {
		return Copy{}, err
	}
	c, err := copyOf(name, files)
	if c.IsFolder {
		c.LeftOut = slices.DeleteFunc(names, isMarkdown)
	}
	return c, err
}

// copyOf takes the files that ReadPlan returned for a name.
func copyOf(name string, files []File) (Copy, error) {
	c := Copy{Name: name, IsFolder: files[0].Name != name, files: map[string]File{}}
	for _, file := range files {
		if err := c.add(file); err != nil {
			return Copy{}, err
		}
	}
	slices.SortStableFunc(c.Content.Files, func(a, b doc.File) int { return rankOf(a.Name) - rankOf(b.Name) })
	return c, nil
}

// OpenCopyFor is OpenCopy for where a plan is to be written, which need not exist yet.
func OpenCopyFor(name string, isFolder bool) (Copy, error) {
	if _, err := os.Lstat(name); errors.Is(err, fs.ErrNotExist) {
		return Copy{Name: name, IsFolder: isFolder && !isMarkdown(name) || os.IsPathSeparator(name[len(name)-1])}, nil
	}
	return OpenCopy(name)
}

func (c *Copy) add(file File) error {
	name := ""
	if c.IsFolder {
		within, _ := filepath.Rel(c.Name, file.Name) // it was found there
		name = filepath.ToSlash(within)
		isTaken := slices.ContainsFunc(c.Content.Files, func(other doc.File) bool { return strings.EqualFold(other.Name, name) })
		if !doc.IsPartName(name) || isTaken {
			return fmt.Errorf("%s: not every system could have a file of this name in the plan's folder; rename it", file.Name)
		}
	}
	if line := conflictIn(file.text); line > 0 {
		advice := "keep what should stay"
		if len(linkKey.FindAllStringIndex(file.text, 2)) == 2 { // Git has merged two copies
			advice += `, and of the two keys "groundplan" the one with the later revision`
		}
		return fmt.Errorf("%s:%d: a conflict is still marked here; %s, and delete the marks", file.Name, line, advice)
	}
	if line := file.strayByteAt(); line > 0 {
		return fmt.Errorf("%s:%d: this line is not UTF-8, as the rest of the file is; type its odd character again", file.Name, line)
	}
	link, err := file.Link()
	if err != nil {
		return err
	}
	text, list, err := cutAssumptions(bodyOf(file.text))
	switch {
	case err != nil:
		return fmt.Errorf("%s: %w", file.Name, err)
	case link != Link{} && c.Link != Link{}:
		return fmt.Errorf(`%s and %s both name a plan, but a folder is one plan; give one file, or delete the key "groundplan" from one`,
			c.files[c.linkedIn].Name, file.Name)
	case list.exists && c.hasAssumptions:
		return fmt.Errorf("%s and %s both list the plan's assumptions; make one list of the two", c.files[c.assumedIn].Name, file.Name)
	}
	if link != (Link{}) {
		c.Link, c.linkedIn = link, name
	}
	if list.exists {
		c.Content.Assumptions, c.assumedIn, c.hasAssumptions = list.entries, name, true
	}
	c.files[name], c.Content.Files = file, append(c.Content.Files, doc.File{Name: name, Text: text})
	return nil
}

// maxDepthInFolder is how far above a file the link of its folder is looked for.
const maxDepthInFolder = 4

// RequireWhole refuses a copy that names no plan, but is part of a folder that does. Pushed alone, it would start a second plan.
func (c Copy) RequireWhole() error {
	if c.Link != (Link{}) || c.Name == StandardInput {
		return nil
	}
	folder := c.Name
	for range maxDepthInFolder {
		folder = filepath.Join(folder, "..")
		entries, _ := os.ReadDir(folder) // what cannot be read names no plan
		for _, entry := range entries[:min(len(entries), doc.MaxFolderFiles)] {
			if !entry.Type().IsRegular() || !isMarkdown(entry.Name()) {
				continue
			}
			file, _ := ReadFile(filepath.Join(folder, entry.Name()))
			if link, _ := file.Link(); link.OfFolder {
				return fmt.Errorf("%s is part of the plan in %s; give the folder", c.Name, folder)
			}
		}
		if _, err := os.Lstat(filepath.Join(folder, ".git")); err == nil {
			break
		}
	}
	return nil
}

// PlaceIn notes where a folder lies in a clone, so that the service can tell the plan's own files from the repository's.
func (c *Copy) PlaceIn(local *clone.Clone) {
	if path, isInside := local.PathOf(c.Name); c.IsFolder && isInside {
		c.Content.Path = filepath.ToSlash(path)
	}
}

// Title is the heading that the plan starts with, or else the name of its file or folder.
func (c Copy) Title() string {
	if !c.IsFolder {
		return c.files[""].Title()
	}
	if len(c.Content.Files) > 0 && c.Content.Files[0].Name != "requirements.md" { // which always has the same heading
		first := c.files[c.Content.Files[0].Name]
		if title := first.Title(); strings.Contains("\n"+first.text, "\n# "+title) { // a lesser heading, such as "Why", names no plan
			return title
		}
	}
	whole, _ := filepath.Abs(c.Name)
	return filepath.Base(cmp.Or(whole, c.Name))
}

// pathOf returns where a file of the content is on disk.
func (c Copy) pathOf(name string) string {
	if !c.IsFolder {
		return c.Name
	}
	return filepath.Join(c.Name, filepath.FromSlash(name))
}

// anchorAmong returns which of some files is to have the link.
func (c Copy) anchorAmong(files []doc.File) string {
	for _, name := range []string{c.linkedIn, "plan.md", "proposal.md"} {
		if slices.ContainsFunc(files, func(file doc.File) bool { return file.Name == name }) {
			return name
		}
	}
	if len(files) == 0 {
		return "plan.md"
	}
	return files[0].Name
}

// Shaped returns a revision's content as the copy could hold it. In a folder, a plain text is the file that has the link.
func (c Copy) Shaped(content Content) (Content, error) {
	switch {
	case !c.IsFolder && !content.IsOneText():
		return content, fmt.Errorf("that plan is a folder of several files, and %s is one file; give the folder", c.Name)
	case c.IsFolder && content.IsEmpty() && content.IsOneText():
		content.Files = nil
	case c.IsFolder && content.IsOneText():
		content.Files = []doc.File{{Name: c.anchorAmong(c.Content.Files), Text: content.Files[0].Text}}
	}
	return content, nil
}
