package offline

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/groundplan/groundplan/internal/check/citation"
)

const (
	// maxDenials is how many times in a row a session's plan is sent back.
	maxDenials     = 3
	denialsKeptFor = 7 * 24 * time.Hour
)

// denials is the file that remembers why a session's plan was sent back: a hash of its errors for each time. A hook is a new
// process each time, so this is all that keeps it from looping. It is "" if the user has no cache folder.
type denials string

func denialsOf(session string) denials {
	cache, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return denials(filepath.Join(cache, "groundplan", "hook", hashOf(session)))
}

func hashOf(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

// allowAnother reports whether a plan with these errors may be sent back, and if so records that it was. It may not if the agent
// has been told of just these before, has had all its tries, or if nothing can be recorded.
func (d denials) allowAnother(errors []citation.Diagnostic) bool {
	if d == "" {
		return false
	}
	messages := make([]string, len(errors))
	for i, e := range errors {
		messages[i] = e.Message
	}
	slices.Sort(messages)
	hash := hashOf(strings.Join(messages, "\n"))
	recorded, err := os.ReadFile(string(d))
	if err != nil && !os.IsNotExist(err) {
		return false
	}
	earlier := strings.Fields(string(recorded))
	if len(earlier) >= maxDenials || slices.Contains(earlier, hash) {
		return false
	}
	folder := filepath.Dir(string(d))
	removeAbandoned(folder)
	return os.MkdirAll(folder, 0o700) == nil && os.WriteFile(string(d), []byte(strings.Join(append(earlier, hash), "\n")), 0o600) == nil
}

// forget gives the session's next plan all its tries.
func (d denials) forget() { _ = os.Remove(string(d)) }

// removeAbandoned removes the records of sessions that ended on a denial.
func removeAbandoned(folder string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > denialsKeptFor {
			_ = os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
}
