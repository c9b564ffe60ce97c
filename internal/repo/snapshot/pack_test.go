package snapshot

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// packOf returns Git's own pack of a commit, and the commit's files. Of the two that are alike, one is packed as a delta.
func packOf(t testing.TB, flags ...string) (pack []byte, files source.Tree) {
	folder, long := t.TempDir(), testkit.Noise(1, "abcdef \n", 3000)
	for name, text := range map[string]string{
		"alike-1": long + "one more line\n", "alike-2": long, "empty": "", "same.go": "package a\n", "same.txt": "package a\n", "z": "last\n",
	} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	dir := testkit.CommitFolder(t, folder)
	files, err := listTree(t.Context(), dir, "HEAD", Limits{Files: 10, Bytes: 1 << 20})
	if err != nil {
		t.Fatal(err)
	}
	return []byte(testkit.Git(t, dir, append([]string{"pack-objects", "--all", "--stdout", "--quiet"}, flags...)...)), files
}

// pathsIn returns the files that a pack gives, and fails if one comes with another's bytes.
func pathsIn(t *testing.T, pack io.Reader, files source.Tree) (paths []string) {
	readPackedBlobs(pack, files, func(entry source.Entry, blob []byte) {
		testkit.Equal(t, "the id of "+entry.Path, source.BlobID(blob), entry.ID)
		testkit.Equal(t, entry.Path+" is taken for a link that was not followed", blob == nil, false)
		paths = append(paths, entry.Path)
	})
	return paths
}

func TestAPackGivesEveryFileThatIsNoDelta(t *testing.T) {
	for _, deltas := range []string{"--delta-base-offset", "--no-delta-base-offset"} {
		pack, files := packOf(t, deltas)
		all := pathsIn(t, bytes.NewReader(pack), files)
		testkit.Contains(t, all[0], "alike-")
		testkit.Equal(t, deltas, all[1:], []string{"empty", "same.go", "same.txt", "z"})
		for length := range pack {
			if some := pathsIn(t, bytes.NewReader(pack[:length]), files); !slices.Equal(some, all[:len(some)]) {
				t.Fatalf("the first %d bytes give %v", length, some)
			}
		}
	}
}

func TestAPackIsReadAsGitWritesAndRenamesIt(t *testing.T) {
	gitDir, fetched := t.TempDir(), make(chan struct{})
	folder := filepath.Join(gitDir, "objects", "pack")
	pack := &arrivingPack{ctx: t.Context(), gitDir: gitDir, fetched: fetched}
	defer pack.close()
	firstPartRead := make(chan struct{})
	go func() {
		defer close(fetched)
		_ = os.MkdirAll(folder, 0o700)
		file, _ := os.Create(filepath.Join(folder, "tmp_pack_a1"))
		_, _ = fmt.Fprint(file, "first")
		<-firstPartRead
		_, _ = fmt.Fprint(file, ", second")
		_ = file.Close()
		_ = os.Rename(file.Name(), filepath.Join(folder, "pack-1.pack"))
	}()
	var read strings.Builder
	_, _ = io.CopyN(&read, pack, int64(len("first")))
	close(firstPartRead)
	_, err := io.Copy(&read, pack)
	testkit.Equal(t, "read", fmt.Sprint(read.String(), err), "first, second<nil>")

	ended, end := context.WithCancel(t.Context())
	end()
	_, err = (&arrivingPack{ctx: ended, gitDir: t.TempDir()}).Read(make([]byte, 1))
	testkit.Equal(t, "a build that has ended", fmt.Sprint(err), "context canceled")
}

// FuzzReadPackedBlobs holds that no pack gives a file with the wrong bytes.
func FuzzReadPackedBlobs(f *testing.F) {
	pack, files := packOf(f, "--delta-base-offset")
	f.Add(pack)
	f.Add([]byte("PACK\x00\x00\x00\x02\xff\xff\xff\xff\xbf\xff\xff\xff\xff\xff\xff\xff\x7f"))
	f.Fuzz(func(t *testing.T, pack []byte) { pathsIn(t, bytes.NewReader(pack), files) })
}
