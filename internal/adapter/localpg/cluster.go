//go:build unix

package localpg

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

// Single-user mode reads one statement a line.
const bootstrapSQL = "CREATE ROLE " + OwnerRole + " LOGIN NOSUPERUSER NOBYPASSRLS NOCREATEDB NOCREATEROLE\n" +
	"CREATE DATABASE " + databaseName + " OWNER " + OwnerRole + "\n"

// clusterMajor is the major version that made the cluster, or anyMajor if there
// is no cluster yet.
func clusterMajor(home folder) (int, error) {
	if _, err := os.Lstat(home.cluster()); errors.Is(err, fs.ErrNotExist) {
		return anyMajor, nil
	}
	data, err := os.ReadFile(filepath.Join(home.cluster(), "PG_VERSION"))
	if err != nil {
		return 0, fmt.Errorf("read the cluster's version: %w", err)
	}
	version := strings.TrimSpace(string(data))
	major, err := strconv.Atoi(version)
	if err != nil || major < minMajor {
		return 0, fmt.Errorf("the cluster is of version %q; PostgreSQL %d or later is needed", version, minMajor)
	}
	return major, nil
}

// createCluster builds the cluster, role and database aside and then renames
// them into place, so an interruption leaves only what the next call deletes.
func createCluster(ctx context.Context, home folder, running *lock, binDir string, as identity, noSync bool) error {
	if err := os.RemoveAll(home.staging()); err != nil {
		return err
	}
	if err := os.Mkdir(home.staging(), 0o700); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(home.staging()) }()
	if err := as.own(home.staging()); err != nil {
		return err
	}
	staging, err := os.Open(home.staging())
	if err != nil {
		return err
	}
	defer func() { _ = staging.Close() }()
	command := func(program string, args ...string) *exec.Cmd {
		return as.clusterCommand(ctx, staging, running, filepath.Join(binDir, program), args...)
	}

	initdb := command("initdb", append([]string{
		"--username=" + adminRole, "--auth-local=trust", "--auth-host=reject", "--encoding=UTF8", "--no-sync",
	}, localeArgs...)...)
	bootstrap := command("postgres", "--single", "-F", "-c", "exit_on_error=on", "postgres")
	bootstrap.Stdin = strings.NewReader(bootstrapSQL)
	steps := []*exec.Cmd{initdb, bootstrap}
	if !noSync {
		steps = append(steps, command("initdb", "--sync-only"))
	}
	for _, step := range steps {
		if _, err := run(ctx, step); err != nil {
			return fmt.Errorf("create the cluster: %w", err)
		}
	}
	if err := os.Rename(home.staging(), home.cluster()); err != nil {
		return err
	}
	return home.sync()
}

// run returns cmd's output, or an error that quotes its complaint.
func run(ctx context.Context, cmd *exec.Cmd) (string, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	switch {
	case err == nil:
		return string(out), nil
	case ctx.Err() != nil:
		return "", ctx.Err()
	case stderr.Len() == 0:
		return "", fmt.Errorf("%s: %w", filepath.Base(cmd.Path), err)
	default:
		return "", fmt.Errorf("%s: %w: %s", filepath.Base(cmd.Path), err, bytes.TrimSpace(stderr.Bytes()))
	}
}
