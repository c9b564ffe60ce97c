//go:build unix

package localpg

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"

	embedded "github.com/fergusstrange/embedded-postgres"
	"github.com/ulikunitz/xz"
)

// fakeInstallation has programs that can only tell their version.
func fakeInstallation(version string) fstest.MapFS {
	program := &fstest.MapFile{Mode: 0o755, Data: []byte(
		"#!/bin/sh\n[ \"$1\" = --version ] && echo 'postgres (PostgreSQL) " + version + "'\n")}
	return fstest.MapFS{"bin": {Mode: os.ModeDir | 0o755}, "bin/postgres": program, "bin/initdb": program, "bin/pg_ctl": program}
}

// fakeBinDir is a fake installation that root's stand-in can reach too. Tests
// that use it are not parallel: a concurrent fork would make its files busy.
func fakeBinDir(t *testing.T, version string) string {
	t.Helper()
	dir, err := os.MkdirTemp("/tmp", "groundplan-fake-")
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(dir)) })
	must(t, os.CopyFS(dir, fakeInstallation(version)))
	for _, name := range []string{".", "bin", "bin/postgres"} {
		must(t, os.Chmod(filepath.Join(dir, name), 0o755))
	}
	return filepath.Join(dir, "bin")
}

func folderWithCluster(t *testing.T, version string) string {
	t.Helper()
	dir := t.TempDir()
	must(t, os.CopyFS(dir, fstest.MapFS{"postgres/cluster/PG_VERSION": {Data: []byte(version + "\n")}}))
	return dir
}

func TestUnsuitableBinariesAreExplained(t *testing.T) {
	expectRefusal(t, Options{Dir: t.TempDir(), BinDir: t.TempDir()}, binSetting, "has no initdb")
	expectRefusal(t, Options{Dir: t.TempDir(), BinDir: fakeBinDir(t, "14.9")}, "has PostgreSQL 14, but 15 or later")
	expectRefusal(t, Options{Dir: folderWithCluster(t, "16"), BinDir: fakeBinDir(t, "17.2")},
		"has PostgreSQL 17, but the cluster was made by PostgreSQL 16")
	expectRefusal(t, Options{Dir: folderWithCluster(t, "9.6")}, `version "9.6"`)
	// No download of this version exists, so none is tried.
	expectRefusal(t, Options{Dir: folderWithCluster(t, "99")}, "PostgreSQL 99", installCommand(99), binSetting)
}

func TestSearchPicksTheClustersVersion(t *testing.T) {
	old, first, second := fakeBinDir(t, "14.1"), fakeBinDir(t, "98beta1"), fakeBinDir(t, "97.3 (Debian)")
	t.Setenv("PATH", old+":"+first+":"+second)
	for major, want := range map[int]string{anyMajor: first, 97: second} {
		want, err := filepath.EvalSymlinks(want)
		must(t, err)
		if got, err := findBinaries(t.Context(), Options{}, major, identity{}); got != want {
			t.Errorf("binaries for version %d = %q, %v; want %q", major, got, err, want)
		}
	}
}

func TestDownloadIsWholeAndHappensOnce(t *testing.T) {
	cache := t.TempDir()
	t.Setenv("TMPDIR", t.TempDir()) // the library leaves a log there
	var jar atomic.Pointer[[]byte]
	host := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body := jar.Load(); body != nil && strings.HasSuffix(r.URL.Path, ".jar") {
			_, _ = w.Write(*body)
			return
		}
		http.NotFound(w, r)
	}))
	defer host.Close()
	fetch := func(body *[]byte) (string, error) {
		jar.Store(body)
		return download(t.Context(), embedded.DefaultConfig().BinaryRepositoryURL(host.URL), cache, anyMajor, slog.New(slog.DiscardHandler))
	}

	archive := packInstallation(t)
	for name, body := range map[string]*[]byte{"missing": nil, "cut short": packJar(t, archive[:len(archive)/2])} {
		if _, err := fetch(body); err == nil {
			t.Fatalf("a download that was %s succeeded", name)
		}
	}
	for _, body := range []*[]byte{packJar(t, archive), nil} {
		dir, err := fetch(body)
		must(t, err)
		must(t, checkBinaries(t.Context(), dir, defaultMajor, identity{}))
	}
}

func packInstallation(t *testing.T) []byte {
	t.Helper()
	var buf bytes.Buffer
	compressed, err := xz.NewWriter(&buf)
	must(t, err)
	archive := tar.NewWriter(compressed)
	must(t, archive.AddFS(fakeInstallation(string(downloadable[defaultMajor]))))
	must(t, archive.Close())
	must(t, compressed.Close())
	return buf.Bytes()
}

func packJar(t *testing.T, archive []byte) *[]byte {
	t.Helper()
	var buf bytes.Buffer
	jar := zip.NewWriter(&buf)
	must(t, jar.AddFS(fstest.MapFS{"postgres.txz": {Data: archive}}))
	must(t, jar.Close())
	return new(buf.Bytes())
}
