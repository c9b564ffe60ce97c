package app_test

import (
	"crypto/sha256"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/groundplan/groundplan/internal/app"
	"github.com/groundplan/groundplan/internal/config"
	"github.com/groundplan/groundplan/internal/door/download"
	"github.com/groundplan/groundplan/internal/testing/apptest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func checksumLine(name string, content []byte) string {
	return fmt.Sprintf("%x  %s\n", sha256.Sum256(content), name)
}

// releaseFolder has some files, each of which holds its own name, and their checksums.
func releaseFolder(w *apptest.World, names ...string) (folder string) {
	folder, list := w.T.TempDir(), ""
	for _, name := range names {
		w.Must(os.WriteFile(filepath.Join(folder, name), []byte(name), 0o600))
		list += checksumLine(name, []byte(name))
	}
	w.Must(os.WriteFile(filepath.Join(folder, download.Checksums), []byte(list), 0o600))
	return folder
}

func TestTheServiceOffersItsOwnExecutable(t *testing.T) {
	t.Parallel()
	service := apptest.Start(t)
	path, err := os.Executable()
	service.Must(err)
	own, err := os.ReadFile(path)
	service.Must(err)
	nobody, address := service.Client(""), "/download/"+download.OwnName()
	testkit.Equal(t, "checksums", string(nobody.Visit("/download/SHA256SUMS").Want(http.StatusOK).Body), checksumLine(download.OwnName(), own))
	part := nobody.Do(http.MethodGet, address, nil, "Range", "bytes=1000-1999").Want(http.StatusPartialContent)
	testkit.Equal(t, "a part of it", part.Body, own[1000:2000])
	testkit.Contains(t, string(nobody.Visit("/download").Want(http.StatusOK).Body), `href="`+address+`"`, service.URL+address)
	testkit.Contains(t, nobody.Do(http.MethodGet, "/download/groundplan-plan9-386", nil).Failure(http.StatusNotFound).Message, "SHA256SUMS lists")
}

func TestTheServiceOffersTheFilesOfItsRelease(t *testing.T) {
	t.Parallel()
	w := apptest.NewWorld(t)
	const archive, windows = "groundplan_test_darwin_arm64.tar.gz", "groundplan-windows-amd64.exe"
	folder := releaseFolder(w, download.OwnName(), windows, archive)
	w.Must(os.Remove(filepath.Join(folder, archive)))
	w.Must(os.WriteFile(filepath.Join(folder, "groundplan.env"), []byte("Not listed"), 0o600))
	nobody := w.Start("GROUNDPLAN_DOWNLOADS=" + folder).Client("")

	w.Must(os.Remove(filepath.Join(folder, windows))) // as an upgrade would
	want := ""
	for _, name := range []string{download.OwnName(), windows} {
		testkit.Equal(t, name, string(nobody.Visit("/download/"+name).Want(http.StatusOK).Body), name)
		want += checksumLine(name, []byte(name))
	}
	testkit.Equal(t, "checksums", string(nobody.Visit("/download/SHA256SUMS").Body), want)
	for _, name := range []string{archive, "groundplan.env", "..%2F" + filepath.Base(folder) + "%2Fgroundplan.env"} {
		nobody.Do(http.MethodGet, "/download/"+name, nil).Want(http.StatusNotFound)
	}
}

func TestTheFolderOfAnotherReleaseIsRefused(t *testing.T) {
	t.Parallel()
	w := apptest.NewWorld(t)
	for folder, want := range map[string]string{
		releaseFolder(w, "groundplan_1.2.30_linux_amd64.tar.gz"): "does not hold version 1.2.3",
		t.TempDir(): "name the folder of a release",
	} {
		settings, err := config.Load(slices.Concat(w.Env, []string{"GROUNDPLAN_DATA_DIR=" + t.TempDir(), "GROUNDPLAN_DOWNLOADS=" + folder}))
		w.Must(err)
		_, err = app.Open(t.Context(), settings, "1.2.3", slog.New(slog.DiscardHandler))
		testkit.Contains(t, fmt.Sprint(err), "GROUNDPLAN_DOWNLOADS: ", want)
	}
}

func TestSlowDownloadsCostOnlyOtherDownloads(t *testing.T) {
	t.Parallel()
	service := apptest.Start(t, "GROUNDPLAN_TRUSTED_PROXIES=127.0.0.1/32")
	// begin reads nothing of the answer, which is larger than a connection's buffers.
	begin := func(address int) (status int, leave func()) {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, service.URL+"/download/"+download.OwnName(), nil)
		service.Must(err)
		request.Header.Set("X-Forwarded-For", fmt.Sprint("192.0.2.", address))
		answer, err := http.DefaultClient.Do(request)
		service.Must(err)
		leave = func() { _ = answer.Body.Close() }
		t.Cleanup(leave)
		return answer.StatusCode, leave
	}
	var status int
	var leaveLast func()
	for address := range 8 {
		for range 8 {
			status, leaveLast = begin(address)
			testkit.Equal(t, "within the limits", status, http.StatusOK)
		}
		status, _ = begin(address)
		testkit.Equal(t, "the ninth from one address", status, http.StatusTooManyRequests)
	}
	status, _ = begin(100)
	testkit.Equal(t, "the 65th of all", status, http.StatusTooManyRequests)
	service.NewUser("ada").Me()
	leaveLast()
	testkit.Eventually(t, "a download that is left frees its place", func() bool {
		status, _ := begin(100)
		return status == http.StatusOK
	})
}
