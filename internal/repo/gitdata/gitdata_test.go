package gitdata_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/groundplan/groundplan/internal/repo/gitdata"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// files has each path's content. One that starts with "link:" or "module:" is the target of a symbolic link or a submodule.
type files map[string]string

// github holds Git's objects, and cuts a recursive listing short after limit entries.
type github struct {
	limit    int
	trees    map[source.ObjectID][]source.Entry
	blobs    map[source.ObjectID][]byte
	requests atomic.Int64
}

// atEachSize runs a test where GitHub lists a commit at once, and where it does not.
func atEachSize(t *testing.T, test func(*testing.T, *github, *gitdata.View)) {
	for name, limit := range map[string]int{"listed at once": 100_000, "too large to list": 2} {
		t.Run(name, func(t *testing.T) {
			gh, view := newGitHub(limit)
			test(t, gh, view)
		})
	}
}

func newGitHub(limit int) (*github, *gitdata.View) {
	gh := &github{limit: limit, trees: map[source.ObjectID][]source.Entry{}, blobs: map[source.ObjectID][]byte{}}
	return gh, gitdata.NewStore(gh, nil).View(source.Access{})
}

func (g *github) commit(content files) source.ObjectID {
	var entries []source.Entry
	folders := map[string]files{}
	for path, text := range content {
		if folder, rest, isBelow := strings.Cut(path, "/"); isBelow {
			if folders[folder] == nil {
				folders[folder] = files{}
			}
			folders[folder][rest] = text
			continue
		}
		entry := source.Entry{Path: path, Type: source.TypeFile, ID: source.BlobID([]byte(text)), Size: new(int64(len(text)))}
		switch kind, target, _ := strings.Cut(text, ":"); kind {
		case "link":
			entry, text = source.Entry{Path: path, Type: source.TypeSymlink, ID: source.BlobID([]byte(target))}, target
		case "module":
			entry = source.Entry{Path: path, Type: source.TypeSubmodule, ID: source.ObjectID(target)}
		}
		entries, g.blobs[entry.ID] = append(entries, entry), []byte(text)
	}
	for name, below := range folders {
		entries = append(entries, source.Entry{Path: name, Type: source.TypeDir, ID: g.commit(below)})
	}
	id := source.BlobID(fmt.Append(nil, content))
	g.trees[id] = source.NewTree(entries)
	return id
}

func (g *github) below(id source.ObjectID, prefix string, recursive bool) (entries []source.Entry) {
	for _, entry := range g.trees[id] {
		entry.Path = prefix + entry.Path
		entries = append(entries, entry)
		if recursive {
			entries = append(entries, g.below(entry.ID, entry.Path+"/", true)...)
		}
	}
	return entries
}

func (g *github) Tree(_ context.Context, _ source.Access, id source.ObjectID, recursive bool) ([]source.Entry, bool, error) {
	g.requests.Add(1)
	entries := g.below(id, "", recursive)
	if recursive && len(entries) > g.limit {
		return entries[:g.limit], true, nil
	}
	return entries, false, nil
}

func (g *github) Blob(_ context.Context, _ source.Access, id source.ObjectID) ([]byte, error) {
	g.requests.Add(1)
	return g.blobs[id], nil
}

// describe gives a file's text, a folder's entries, or a refusal's facts.
func describe(item source.Item, err error) string {
	if refusal, ok := errors.AsType[*source.Refusal](err); ok {
		return strings.Join(strings.Fields(fmt.Sprint(refusal.Reason, " ", refusal.Target, " ", strings.Join(refusal.Suggestions, " "))), " ")
	}
	var entries []string
	for _, entry := range item.Entries {
		entries = append(entries, fmt.Sprint(entry.Path, " ", entry.Type, " ", entry.Bytes()))
	}
	return string(item.Data) + strings.Join(entries, ", ")
}

func TestAPathIsFoundInACommitOfAnySize(t *testing.T) {
	atEachSize(t, func(t *testing.T, gh *github, view *gitdata.View) {
		commit := gh.commit(files{
			"README.md": "Relay", "app/[...slug]/page.tsx": "Page", "big.txt": strings.Repeat("a", 100), "docs/re\u0301sume\u0301 notes.md": "Résumé",
			"empty.txt": "", "links/folder": "link:../src", "src/auth/signup.go": "SignUp", "vendor/lib": "module:1111",
		})
		for path, want := range map[string]string{
			"README.md":                      "Relay",
			"app/[...slug]/page.tsx":         "Page",
			"docs/r\u00e9sum\u00e9 notes.md": "Résumé",
			"empty.txt":                      "",
			"src/auth/signup.go":             "SignUp",
			"":                               "README.md file 5, app dir 0, big.txt file 100, docs dir 0, empty.txt file 0, links dir 0, src dir 0, vendor dir 0",
			"src/auth":                       "src/auth/signup.go file 6",
			"links":                          "links/folder symlink 0",
			"vendor":                         "vendor/lib submodule 0",
			"big.txt":                        "too-large",
			"links/folder":                   "symlink ../src",
			"links/folder/auth":              "symlink ../src",
			"vendor/lib/x.go":                "submodule 1111",
			"README.md/x":                    "not-found",
			"src/auth/singup.go":             "not-found src/auth/signup.go",
		} {
			testkit.Equal(t, path, describe(view.Item(t.Context(), commit, path, 100)), want)
		}
	})
}

// names gives each change as "OLD>NEW".
func names(changes []gitdata.Change) string {
	var all []string
	for _, change := range changes {
		all = append(all, change.Old.Path+">"+change.New.Path)
	}
	return strings.Join(all, " ")
}

func TestChangesBetweenCommitsOfAnySize(t *testing.T) {
	const lines = "one line\nand another\nand a third\nand a fourth\n"
	atEachSize(t, func(t *testing.T, gh *github, view *gitdata.View) {
		for _, c := range []struct {
			before, after files
			want          string
		}{
			{files{"a/b/c": "1", "d": "2"}, files{"a/b/c": "1", "d": "2"}, ""},
			{files{"a/b/c": "1", "a/d": "2"}, files{"a/b/c": "3", "a/d": "2"}, "a/b/c>a/b/c"},
			{files{"d": "1", "src/order.go": "2"}, files{"a/b/c": "", "d": "1", "src": "now a file"}, ">a/b/c >src src/order.go>"},
			{files{"a/x": "1", "a/y": "1"}, files{"b/y": "1"}, "a/x> a/y>b/y"},
			{files{"a/b/old": lines}, files{"a/b/new": lines + "more\n"}, "a/b/old>a/b/new"},
			{files{"a/b/old": lines}, files{"a/b/new": strings.ToUpper(lines)}, ">a/b/new a/b/old>"},
		} {
			changes, err := view.Changes(t.Context(), gh.commit(c.before), gh.commit(c.after))
			testkit.Equal(t, "error", err, nil)
			changes, complete, err := view.FindRenames(t.Context(), changes, func(string) bool { return true })
			testkit.Equal(t, c.want, []any{names(changes), complete, err}, []any{c.want, true, nil})
		}
	})
}

func TestALargeComparisonCostsWhatIsAskedFor(t *testing.T) {
	gh, view := newGitHub(2)
	before, after := files{}, files{}
	for i := range 600 {
		path := fmt.Sprintf("team%d/file", i)
		before[path], after[path] = fmt.Sprint("old ", i), fmt.Sprint("new ", i)
	}
	base, head := gh.commit(before), gh.commit(after)
	found, err := view.CompareAt(t.Context(), base, head, []string{"team7/file"}, nil)
	testkit.Equal(t, "one path", []any{names(found.Files), found.Complete, err}, []any{"team7/file>team7/file", false, nil})
	testkit.Equal(t, "requests", gh.requests.Load(), 6)

	_, err = view.Changes(t.Context(), base, head)
	testkit.Equal(t, "all of them", source.ReasonOf(err), source.TooLarge)
}
