//go:build unix

package localpg

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
)

const (
	anyMajor     = 0 // no cluster exists yet, so any supported version will do
	minMajor     = 15
	defaultMajor = 17 // downloaded or suggested for a new cluster

	binSetting = "GROUNDPLAN_POSTGRES_BIN"
)

// installPatterns match the places of packaged binaries that are not on PATH.
var installPatterns = []string{
	"/usr/lib/postgresql/*/bin",
	"/opt/homebrew/opt/postgresql*/bin",
	"/usr/local/opt/postgresql*/bin",
	"/home/linuxbrew/.linuxbrew/opt/postgresql*/bin",
	"/usr/pgsql-*/bin",
}

var versionPattern = regexp.MustCompile(`\(PostgreSQL\) (\d+)`)

// findBinaries returns a folder with postgres and initdb of the given major
// version that as can run.
func findBinaries(ctx context.Context, opts Options, major int, as identity) (string, error) {
	if opts.BinDir != "" {
		dir, err := filepath.Abs(opts.BinDir)
		if err == nil {
			err = checkBinaries(ctx, dir, major, as)
		}
		if err != nil {
			return "", fmt.Errorf("%s: %w", binSetting, err)
		}
		return dir, nil
	}

	var rejected []error
	for _, dir := range installedDirs() {
		err := checkBinaries(ctx, dir, major, as)
		if err == nil {
			return dir, nil
		}
		rejected = append(rejected, err)
	}
	if err := ctx.Err(); err != nil {
		return "", err
	}
	dir, err := downloadToCache(ctx, major, opts.Logger)
	if err == nil {
		err = checkBinaries(ctx, dir, major, as)
	}
	if err != nil {
		return "", missingBinaries(major, append(rejected, err))
	}
	return dir, nil
}

func missingBinaries(major int, reasons []error) error {
	wanted := fmt.Sprintf("PostgreSQL %d or later", minMajor)
	if major != anyMajor {
		wanted = fmt.Sprintf("PostgreSQL %d, which made this cluster,", major)
	}
	return fmt.Errorf("%s was not found: install it with `%s`, or set %s to the folder that has its initdb\n%w",
		wanted, installCommand(major), binSetting, errors.Join(reasons...))
}

// installedDirs lists the folders that have a postgres: those on PATH, then the
// packagers' places, newest first. Links are followed, because the rest of an
// installation is beside the real file.
func installedDirs() []string {
	places := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool { return !filepath.IsAbs(dir) })
	for _, pattern := range installPatterns {
		matches, _ := filepath.Glob(pattern) // fails only on a malformed pattern
		slices.Reverse(matches)
		places = append(places, matches...)
	}
	var dirs []string
	for _, place := range places {
		program, err := filepath.EvalSymlinks(filepath.Join(place, "postgres"))
		if err == nil && !slices.Contains(dirs, filepath.Dir(program)) {
			dirs = append(dirs, filepath.Dir(program))
		}
	}
	return dirs
}

func checkBinaries(ctx context.Context, dir string, major int, as identity) error {
	if _, err := exec.LookPath(filepath.Join(dir, "initdb")); err != nil {
		return fmt.Errorf("%s has no initdb", dir)
	}
	out, err := run(ctx, as.command(ctx, filepath.Join(dir, "postgres"), "--version"))
	if errors.Is(err, os.ErrPermission) && as.borrowed() {
		return fmt.Errorf("%s is closed to user %d, who runs PostgreSQL in place of root: %w", dir, as.UID, err)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", dir, err)
	}
	match := versionPattern.FindStringSubmatch(out)
	if match == nil {
		return fmt.Errorf("%s: postgres gave no version: %q", dir, out)
	}
	switch found, _ := strconv.Atoi(match[1]); {
	case major != anyMajor && found != major:
		return fmt.Errorf("%s has PostgreSQL %d, but the cluster was made by PostgreSQL %d", dir, found, major)
	case found < minMajor:
		return fmt.Errorf("%s has PostgreSQL %d, but %d or later is needed", dir, found, minMajor)
	}
	return nil
}
