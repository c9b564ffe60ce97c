// Package session is what the hooks remember of one session of an agent. A hook is a new process each time, and several may run at once,
// so each fact is a file of its own in the user's cache folder, which only they can read.
//
// It runs before the rest of the program has set itself up, so it imports next to nothing; see package early.
package session

import (
	"encoding/hex"
	"errors"
	"hash/fnv"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// keptFor is how long a session is remembered after its last change.
const keptFor = 7 * 24 * time.Hour

// Shelf is a folder of texts by key. The zero one, of a user with no cache folder, keeps nothing.
type Shelf struct{ folder, session string }

// Session is all that is known of one.
type Session struct{ Shelf }

// Of returns an agent's session, or with other names what all sessions know of something.
func Of(agent, id string) Session {
	cache, err := os.UserCacheDir()
	if err != nil {
		return Session{}
	}
	folder := filepath.Join(cache, "groundplan", "hook", nameOf(agent+" "+id))
	return Session{Shelf{folder, folder}}
}

func nameOf(key string) string {
	hash := fnv.New128a()
	_, _ = hash.Write([]byte(key)) // it cannot fail
	return hex.EncodeToString(hash.Sum(nil))
}

// Named returns one of the session's shelves.
func (s Session) Named(name string) Shelf {
	if s.folder == "" {
		return Shelf{}
	}
	return Shelf{filepath.Join(s.folder, nameOf(name)), s.session}
}

// Plans is the shelf of the plans that the session has had to do with.
func (s Session) Plans() Shelf { return s.Named("plans") }

// Work is the shelf of the paths of the other files that it has written since it met the first of those.
func (s Session) Work() Shelf { return s.Named("work") }

func (s Shelf) pathOf(key string) string {
	if s.folder == "" {
		return ""
	}
	return filepath.Join(s.folder, "_"+nameOf(key))
}

// prepare makes the shelf's folder. The first of a session makes room, by removing the sessions that have been left.
func (s Shelf) prepare() error {
	if s.folder == "" {
		return errors.New("there is no cache folder")
	}
	if now := time.Now(); os.Chtimes(s.session, now, now) != nil {
		others, _ := os.ReadDir(filepath.Dir(s.session))
		for _, other := range others {
			if info, err := other.Info(); err == nil && now.Sub(info.ModTime()) > keptFor {
				_ = os.RemoveAll(filepath.Join(filepath.Dir(s.session), other.Name()))
			}
		}
	}
	return os.MkdirAll(s.folder, 0o700)
}

// Claim reports whether this is the first claim of a key, also among hooks that run at once. It is false if that cannot be recorded,
// so whatever is done once for a key never repeats.
func (s Shelf) Claim(key string) bool {
	if s.prepare() != nil {
		return false
	}
	file, err := os.OpenFile(s.pathOf(key), os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	return err == nil && file.Close() == nil
}

// Put keeps a text, in one step.
func (s Shelf) Put(key string, text []byte) error {
	if err := s.prepare(); err != nil {
		return err
	}
	next, err := os.CreateTemp(s.session, "next")
	if err != nil {
		return err
	}
	_, err = next.Write(text)
	if err = errors.Join(err, next.Close()); err != nil {
		return err
	}
	return os.Rename(next.Name(), s.pathOf(key))
}

// Get returns the text that was put under a key.
func (s Shelf) Get(key string) (text []byte, exists bool) {
	text, err := os.ReadFile(s.pathOf(key))
	return text, err == nil
}

// All returns the shelf's texts, the one that was put last first.
func (s Shelf) All() (texts [][]byte) {
	entries, _ := os.ReadDir(s.folder) // a shelf that was never used has no folder
	var infos []os.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			infos = append(infos, info)
		}
	}
	slices.SortFunc(infos, func(a, b os.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, info := range infos {
		if text, err := os.ReadFile(filepath.Join(s.folder, info.Name())); err == nil {
			texts = append(texts, text)
		}
	}
	return texts
}

// IsEmpty reports whether nothing has been put on the shelf.
func (s Shelf) IsEmpty() bool {
	entries, _ := os.ReadDir(s.folder)
	return len(entries) == 0
}

// Clear forgets all that is on the shelf.
func (s Shelf) Clear() { _ = os.RemoveAll(s.folder) }
