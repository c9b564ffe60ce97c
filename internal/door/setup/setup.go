// Package setup puts Groundplan into coding agents: its hooks, a skill, and the team's MCP server. It changes only what is its own in
// their settings, and can take that out again to the byte. The Claude Code plugin and the Gemini extension are made from the same parts.
package setup

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/groundplan/groundplan/internal/door/offline"
)

// maxSettingsBytes is far above the size of any settings. Claude Code keeps its history in one of the files.
const maxSettingsBytes = 256 << 20

// Request says where to set agents up, and with what.
type Request struct {
	// Project is the top of a repository, for settings that its team shares. It is "" for the user's own.
	Project string
	// Program is how a hook runs Groundplan: its path, or its name if that is on PATH.
	Program string
	// Server is the team's. If it is zero, any that is set up already stays.
	Server Server
	// Remove asks for all of it to be taken out.
	Remove bool
}

// Server is an MCP server.
type Server struct {
	URL string
	// UsesKey says that the agent is to send the key in GROUNDPLAN_KEY. Otherwise it signs in by itself. No credential is ever written.
	UsesKey bool
}

// A part is one thing that an agent is given, in one file. Its methods take the file's text, which is empty if there is no file.
type part interface {
	// String says what it is, for a person.
	String() string
	// addTo and removeFrom return the same text if there is nothing to do, and an empty one if nothing else is left.
	addTo(text []byte) ([]byte, error)
	removeFrom(text []byte) ([]byte, error)
}

// errNotOurs says that somebody else has written what a part would replace.
var errNotOurs = errors.New("setup did not write it, or it has been edited since")

// placed is a part and its file.
type placed struct {
	path string
	part part
}

// Change is what is to become of one file.
type Change struct {
	Path string
	// Parts name what is added to it, renewed or removed. Kept name what is left alone because it is the user's, and why.
	Parts, Kept []string

	before, after []byte
	// home is the agent's own folder, which stays even if it is left empty.
	home string
}

// Changes returns what a request would do for an agent, and does nothing. A file that is as it should be is left out.
func (r Request) Changes(agent Agent) (changes []Change, err error) {
	for _, each := range agent.parts(r) {
		if len(changes) == 0 || changes[len(changes)-1].Path != each.path {
			text, err := read(each.path)
			if err != nil {
				return nil, err
			}
			changes = append(changes, Change{Path: each.path, before: text, after: text, home: agent.home()})
		}
		if err := changes[len(changes)-1].include(each.part, r.Remove); err != nil {
			return nil, fmt.Errorf("%s: %w", each.path, err)
		}
	}
	return slices.DeleteFunc(changes, func(c Change) bool { return len(c.Parts)+len(c.Kept) == 0 }), nil
}

func (c *Change) include(p part, isRemoval bool) error {
	edit := p.addTo
	if isRemoval {
		edit = p.removeFrom
	}
	switch edited, err := edit(c.after); {
	case errors.Is(err, errNotOurs):
		c.Kept = append(c.Kept, fmt.Sprintf("%s: %s", p, err))
	case err != nil:
		return err
	case !bytes.Equal(edited, c.after):
		c.Parts, c.after = append(c.Parts, p.String()), edited
	}
	return nil
}

// Verb says what happens to the file.
func (c Change) Verb() string {
	switch {
	case len(c.Parts) == 0:
		return "leave"
	case len(c.before) == 0:
		return "create"
	case len(c.after) == 0:
		return "delete"
	}
	return "change"
}

// Apply makes the change in one step, unless the file has changed since it was read. A link stays a link.
func (c Change) Apply() (err error) {
	info, absence := os.Lstat(c.Path)
	switch {
	case len(c.Parts) == 0, absence != nil && len(c.after) == 0:
	case absence != nil:
		err = create(c.Path, c.after)
	case len(c.after) == 0 && info.Mode().IsRegular():
		err = os.Remove(c.Path)
		c.removeEmptyFolders()
	case len(c.after) == 0 && filepath.Ext(c.Path) == ".json":
		err = offline.Replace(c.Path, c.before, []byte("{}\n"))
	default:
		err = offline.Replace(c.Path, c.before, c.after)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", c.Path, err)
	}
	return nil
}

// removeEmptyFolders removes those above the file, up to the agent's own. It stops at a link, which os.Remove would take away whatever is in it.
func (c Change) removeEmptyFolders() {
	for folder := filepath.Dir(c.Path); folder != c.home; folder = filepath.Dir(folder) {
		if info, err := os.Lstat(folder); err != nil || !info.IsDir() || os.Remove(folder) != nil {
			return
		}
	}
}

func create(path string, text []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(text)
	return errors.Join(err, file.Close())
}

// read returns a file's text, which is empty if there is no file.
func read(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular() || info.Size() > maxSettingsBytes:
		return nil, fmt.Errorf("%s is not an ordinary file of up to %d MiB", path, maxSettingsBytes>>20)
	}
	return os.ReadFile(path)
}
