package app

import (
	"context"
	"os"
	"path/filepath"

	"github.com/groundplan/groundplan/internal/adapter/github"
	"github.com/groundplan/groundplan/internal/config"
	"github.com/groundplan/groundplan/internal/repo/gitdata"
	"github.com/groundplan/groundplan/internal/repo/redact"
	"github.com/groundplan/groundplan/internal/repo/snapshot"
)

// SnapshotDir is the folder of a replica's snapshots.
func SnapshotDir(settings config.Config) string { return filepath.Join(settings.DataDir, "snapshots") }

// openSnapshots sets up the snapshot store or, if snapshots are off, removes what an earlier run left.
func (a *App) openSnapshots(
	ctx context.Context, settings config.Config, gh *github.Client, data *gitdata.Store, redactor *redact.Redactor,
) error {
	dir := SnapshotDir(settings)
	if !settings.Snapshots {
		return os.RemoveAll(dir)
	}
	a.snapshots = snapshot.NewStore(a.telemetry.Attach(ctx), snapshot.Options{
		Dir: dir, Variant: gh.Host().Web.Host + " " + redactor.Rules(),
		Limits:    snapshot.Limits{Files: settings.SnapshotMaxFiles, Bytes: int64(settings.SnapshotMaxSize)},
		DiskBytes: int64(settings.SnapshotDisk), MemoryBytes: int64(settings.SnapshotMemory), Patience: settings.SnapshotWait,
		Processor: a.processor, WithHistory: bool(settings.SnapshotHistory),
	}, gh, data, redactor, a.log)
	a.onClose(a.snapshots.Close)
	a.health = &snapshotHealth{dir: dir, log: a.log}
	a.health.check(ctx)
	a.telemetry.Flags("snapshots_broken", "1 while the cause keeps this replica from preparing any commit for searching.", "cause",
		func() map[string]bool { return a.health.check(ctx) })
	return nil
}
