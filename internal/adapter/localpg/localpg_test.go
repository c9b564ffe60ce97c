//go:build unix

package localpg

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestOpenServesAPrivateDatabaseThatPersists(t *testing.T) {
	base := t.TempDir()
	must(t, os.Chmod(base, 0o700))
	t.Chdir(base)
	opts := testOptions(filepath.Join(`it's "my" $data, 100%`, strings.Repeat("long é ", 25)))
	opts.NoSync = false
	server := mustOpen(t, opts)

	for sql, want := range map[string]string{
		"SELECT current_database()": "groundplan",
		"SELECT rolsuper OR rolbypassrls OR rolcreaterole FROM pg_roles WHERE rolname = user":       "f",
		"SELECT pg_get_userbyid(datdba) = user FROM pg_database WHERE datname = current_database()": "t",
		"SELECT upper('é') = 'É' AND 'Z' < 'a'":                                                     "t",
		"SHOW server_encoding":  "UTF8",
		"SHOW listen_addresses": "",
		"SHOW fsync":            "on",
	} {
		expect(t, server.URL(), sql, want)
	}
	expect(t, server.AdminURL("postgres"), "SELECT current_setting('is_superuser') || current_database()", "onpostgres")
	expect(t, server.AdminURL("postgres"), "SELECT pg_reload_conf()", "t")
	for _, dir := range []string{base, opts.Dir, server.address.SocketDir} {
		info, err := os.Stat(dir)
		must(t, err)
		if mode := info.Mode().Perm(); mode != 0o700 {
			t.Errorf("%s has mode %o, want 700", dir, mode)
		}
	}

	query(t, server.URL(), "CREATE TABLE kept AS SELECT 42")
	must(t, server.Close())
	must(t, server.Close())
	if exists(server.address.SocketDir) || exists(filepath.Join(homeOf(opts).cluster(), "postmaster.pid")) {
		t.Error("Close returned before the server had shut down")
	}

	// As if restored from a copy, which for root changes the owner.
	must(t, filepath.WalkDir(homeOf(opts).cluster(), func(path string, _ fs.DirEntry, err error) error {
		must(t, err)
		return os.Lchown(path, os.Getuid(), os.Getgid())
	}))
	expect(t, mustOpen(t, opts).URL(), "TABLE kept", "42")
}

func TestAFailedStartQuotesTheLogAndBlocksNothing(t *testing.T) {
	t.Parallel()
	opts := testOptions(t.TempDir())
	must(t, mustOpen(t, opts).Close())
	config := filepath.Join(homeOf(opts).cluster(), "postgresql.auto.conf")

	must(t, os.WriteFile(config, []byte("no_such_setting = 1\n"), 0o600))
	expectRefusal(t, opts, "no_such_setting", homeOf(opts).log())

	must(t, os.WriteFile(config, nil, 0o600))
	expect(t, mustOpen(t, opts).URL(), "SELECT 1", "1")
}

func TestOpenRefusesABadFolder(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(file, nil, 0o600))
	expectRefusal(t, testOptions(""), "no data folder")
	expectRefusal(t, testOptions(file), "not a directory")
}

func expectRefusal(t *testing.T, opts Options, wants ...string) {
	t.Helper()
	server, err := Open(t.Context(), opts)
	if err == nil {
		must(t, server.Close())
		t.Fatalf("Open succeeded, want an error with %q", wants)
	}
	for _, want := range wants {
		if !strings.Contains(err.Error(), want) {
			t.Errorf("error %q lacks %q", err, want)
		}
	}
}
