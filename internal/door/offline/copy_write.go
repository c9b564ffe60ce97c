package offline

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check/doc"
)

// Written says what became of a copy's files, by their paths on disk.
type Written struct {
	// Changed have another text, or are new. A file of which only the link has changed is not among them.
	Changed, Deleted []string
	// Conflicts are where each file's first is marked, as PATH:LINE.
	Conflicts []string
}

// rewrite is one file as it is to be.
type rewrite struct {
	name, text string
	encoded    []byte
	isChanged  bool
}

// CanHold returns why a merge could not be written to the copy, if that is known before it is tried.
func (c Copy) CanHold(merged Merged) error {
	_, err := c.rewrites(merged, c.Link)
	return err
}

// Write gives the copy's files a merge and a link, each in the encoding and with the line ends that it had. It refuses to replace a
// file that has changed since it was read. The link is written last, so that what is cut short is merged again.
func (c Copy) Write(merged Merged, link Link) (written Written, err error) {
	if c.Name == StandardInput {
		return written, errors.New("it is standard input")
	}
	rewrites, err := c.rewrites(merged, link)
	if err != nil {
		return written, err
	}
	linked := rewrites[len(rewrites)-1]
	for _, name := range slices.Sorted(maps.Keys(c.files)) {
		if _, isKept := merged.textOf(name); !isKept && name != c.linkedIn {
			err = errors.Join(err, c.remove(name, &written))
		}
	}
	for i := 0; i < len(rewrites) && err == nil; i++ {
		err = c.put(rewrites[i], &written)
		if line := conflictIn(rewrites[i].text); line > 0 && merged.Conflicts > 0 {
			written.Conflicts = append(written.Conflicts, placeOf(c.pathOf(rewrites[i].name), line))
		}
	}
	if _, isKept := merged.textOf(c.linkedIn); err == nil && c.Link != (Link{}) && !isKept && linked.name != c.linkedIn {
		err = c.remove(c.linkedIn, &written)
	}
	return written, err
}

// rewrites returns the files of a merge, with the one that has the link last.
func (c Copy) rewrites(merged Merged, link Link) (rewrites []rewrite, err error) {
	files, anchor := merged.Files, c.anchorAmong(merged.Files)
	if len(files) == 0 {
		files = []doc.File{{Name: anchor}}
	}
	assumedIn := anchor
	if _, isKept := merged.textOf(c.assumedIn); c.hasAssumptions && isKept {
		assumedIn = c.assumedIn
	}
	var linked rewrite
	for _, file := range files {
		items, own := "", Link{}
		if file.Name == assumedIn {
			items = merged.items
		}
		if file.Name == anchor {
			own = link
			own.OfFolder = c.IsFolder
		}
		next, err := c.rewriteOf(file, items, own)
		if err != nil {
			return nil, err
		}
		if file.Name == anchor {
			linked = next
		} else {
			rewrites = append(rewrites, next)
		}
	}
	return append(rewrites, linked), nil
}

func (c Copy) rewriteOf(file doc.File, items string, link Link) (next rewrite, err error) {
	old, exists := c.files[file.Name]
	var oldItems strings.Builder
	for _, entry := range c.Content.Assumptions {
		if file.Name == c.assumedIn {
			oldItems.WriteString(itemOf(entry))
		}
	}
	oldText, _ := c.Content.textOf(file.Name)
	next = rewrite{name: file.Name, isChanged: !exists || paddingOf(oldText).lines != paddingOf(file.Text).lines || oldItems.String() != items}
	if next.isChanged {
		next.text = old.unfenced(withAssumptions(file.Text, items), link)
	} else {
		next.text = old.withLink(link)
	}
	if next.encoded, err = old.encode(next.text); err != nil {
		return next, fmt.Errorf("%s: %w", c.pathOf(file.Name), err)
	}
	return next, nil
}

func (c Copy) put(next rewrite, written *Written) (err error) {
	path := c.pathOf(next.name)
	if old, exists := c.files[next.name]; !exists {
		err = c.create(next.name, next.encoded)
	} else if !bytes.Equal(old.saved, next.encoded) {
		err = Replace(path, old.saved, next.encoded)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, withoutPath(err))
	}
	if next.isChanged {
		written.Changed = append(written.Changed, path)
	}
	return nil
}

// create makes a file that is not there. The name is the service's, so no link may lead it out of the folder.
func (c Copy) create(name string, content []byte) error {
	folder := c.Name
	if !c.IsFolder {
		folder, name = filepath.Dir(c.Name), filepath.Base(c.Name)
	}
	if err := os.MkdirAll(folder, 0o777); err != nil { //nolint:gosec // the user's umask decides, as for any file of theirs
		return err
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	if err := root.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Close())
}

func (c Copy) remove(name string, written *Written) error {
	path := c.pathOf(name)
	if now, err := readBytes(path); err != nil || !bytes.Equal(now, c.files[name].saved) {
		return fmt.Errorf("%s: %w", path, errChangedMeanwhile)
	}
	written.Deleted = append(written.Deleted, path)
	return os.Remove(path)
}
