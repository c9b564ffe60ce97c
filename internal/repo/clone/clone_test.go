package clone

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/repo/symbol"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// workedOn returns a repository with one commit, and changes of every kind since.
func workedOn(t *testing.T) string {
	dir := t.TempDir()
	write := func(name, text string) {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o750))
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	write(".gitignore", "built\n# inBoth\n")
	write("a/é b.go", "func oldName() {}\n")
	write("gone/file", "x")
	write("turned", "x")
	testkit.Git(t, dir, "init", "--quiet")
	testkit.Git(t, dir, "add", "--all")
	testkit.Git(t, dir, "commit", "--quiet", "--message", "First")
	must(t, os.Remove(filepath.Join(dir, "gone/file")))
	must(t, os.Remove(filepath.Join(dir, "turned")))
	write("a/é b.go", "func newName() { db }")
	write("turned/inner", "x")
	write("built", "onlyBuilt")
	write("plan.md", "onlyPlanned")
	return dir
}

func TestDiskAndRevision(t *testing.T) {
	t.Parallel()
	dir := workedOn(t)
	for ref, want := range map[string]struct{ paths, text, seen string }{
		"":     {".gitignore|a|a/é b.go|plan.md|turned|turned/inner", "func newName() { db }", "newName db inBoth"},
		"HEAD": {".gitignore|a|a/é b.go|gone|gone/file|turned", "func oldName() {}\n", "oldName inBoth"},
	} {
		c, err := Open(t.Context(), filepath.Join(dir, "a"), ref)
		must(t, err)
		var paths, seen []string
		for _, entry := range c.Tree() {
			paths = append(paths, entry.Path)
		}
		testkit.Equal(t, "paths", strings.Join(paths, "|"), want.paths)

		entry, _ := c.Tree().Find("a/é b.go")
		texts, err := c.Texts(t.Context(), []source.Entry{entry})
		must(t, err)
		testkit.Equal(t, "text", string(texts[entry.Path]), want.text)

		c.Unsearched["plan.md"] = true
		var sought []symbol.Sought
		for _, word := range strings.Fields("oldName newName db id Name onlyBuilt onlyPlanned inBoth") {
			sought = append(sought, symbol.Sought{Word: word, Files: 1})
		}
		sightings, err := c.Sightings(t.Context(), sought)
		must(t, err)
		for _, s := range sought {
			if len(sightings[s.Word].Files) > 0 {
				seen = append(seen, s.Word)
			}
		}
		testkit.Equal(t, "words seen", strings.Join(seen, " "), want.seen)
	}
}

func TestBlobThatIsGoneLeavesTheOthersReadable(t *testing.T) {
	t.Parallel()
	dir := workedOn(t)
	c, err := Open(t.Context(), dir, "HEAD")
	must(t, err)
	gone, _ := c.Tree().Find("turned")
	kept, _ := c.Tree().Find("a/é b.go")
	must(t, os.Remove(filepath.Join(dir, ".git/objects", string(gone.ID[:2]), string(gone.ID[2:]))))
	texts, err := c.Texts(t.Context(), []source.Entry{gone, kept})
	must(t, err)
	testkit.Equal(t, "texts", texts, map[string][]byte{kept.Path: []byte("func oldName() {}\n")})
}

func TestChangedSince(t *testing.T) {
	t.Parallel()
	c, err := Open(t.Context(), workedOn(t), "")
	must(t, err)
	changed, err := c.ChangedSince(t.Context(), c.Head(t.Context()))
	must(t, err)
	testkit.Equal(t, "changed", strings.Join(changed, "|"), "a/é b.go|gone/file|plan.md|turned|turned/inner")
}

func TestParseRemote(t *testing.T) {
	t.Parallel()
	for address, wantHost := range map[string]string{
		"https://github.com/acme/shop":                "github.com",
		"https://ada:secret@github.com/acme/shop.git": "github.com",
		"https://ghe.example:8443/acme/shop/":         "ghe.example:8443",
		"git@github.com:acme/shop.git":                "github.com",
		"git@github.com-work:acme/shop.git":           "github.com",
		"work:acme/shop":                              "github.com",
		"ssh://git@ssh.github.com:443/acme/shop.git":  "github.com",
		"/acme/shop":                             "",
		"../acme/shop":                           "",
		"file:///acme/shop":                      "",
		"https://gitlab.example/group/acme/shop": "",
	} {
		remote, isHosted := parseRemote(address)
		testkit.Equal(t, address, isHosted, wantHost != "")
		if isHosted {
			testkit.Equal(t, address, remote, Remote{wantHost, source.Repository{Owner: "acme", Name: "shop"}})
		}
	}
}
