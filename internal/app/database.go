package app

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/groundplan/groundplan/internal/adapter/localpg"
	"github.com/groundplan/groundplan/internal/adapter/postgres"
	"github.com/groundplan/groundplan/internal/base/secret"
	"github.com/groundplan/groundplan/internal/config"
)

// Database is the configured PostgreSQL, or the private one.
type Database struct {
	*postgres.DB
	private *localpg.Server
}

// OpenDatabase connects to DATABASE_URL or, without one, starts or joins the private server.
func OpenDatabase(ctx context.Context, settings config.Config, log *slog.Logger) (*Database, error) {
	if err := CheckPlatform(); err != nil {
		return nil, err
	}
	database, address := &Database{}, postgres.Address{URL: settings.DatabaseURL, DirectURL: settings.DatabaseDirectURL}
	if address.URL == "" && address.DirectURL != "" {
		return nil, errors.New("GROUNDPLAN_DATABASE_DIRECT_URL is set without DATABASE_URL")
	}
	var err error
	if address.URL == "" {
		database.private, err = localpg.Open(ctx, localpg.Options{Dir: settings.DataDir, BinDir: settings.PostgresBin, Logger: log})
		if err != nil {
			return nil, fmt.Errorf("start the private PostgreSQL: %w", err)
		}
		address.URL = database.private.URL()
	}
	if database.DB, err = postgres.Open(ctx, address); err != nil {
		database.Close()
		return nil, err
	}
	return database, nil
}

// Close disconnects, and lets the private server stop if no other command holds it.
func (d *Database) Close() {
	if d.DB != nil {
		d.DB.Close()
	}
	if d.private != nil {
		_ = d.private.Close()
	}
}

// Keyring returns the configured keys or, for the private database, the one kept beside it.
func Keyring(settings config.Config) (*secret.Keyring, error) {
	keys, origin := settings.SecretKeys, "GROUNDPLAN_SECRET_KEYS"
	if keys == "" && settings.DatabaseURL != "" {
		return nil, errors.New("GROUNDPLAN_SECRET_KEYS is required with DATABASE_URL: make a key with `openssl rand -base64 32`, and " +
			"give every replica the same")
	}
	if keys == "" {
		origin = filepath.Join(settings.DataDir, "secret.key")
		var err error
		if keys, err = readOrCreate(origin, secret.NewKey()+"\n"); err != nil {
			return nil, fmt.Errorf("keep the generated key: %w", err)
		}
	}
	keyring, err := secret.ParseKeyring(keys)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", origin, err)
	}
	return keyring, nil
}

// readOrCreate returns a file's text. A missing file appears whole, and once, however many commands race.
func readOrCreate(path, initial string) (string, error) {
	text, err := os.ReadFile(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return string(text), err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), ".draft-*")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.Remove(draft.Name()) }()
	_, err = draft.WriteString(initial)
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return "", err
	}
	if err := os.Link(draft.Name(), path); err != nil && !errors.Is(err, fs.ErrExist) {
		return "", err
	}
	text, err = os.ReadFile(path)
	return string(text), err
}
