package app

import (
	"log/slog"

	"github.com/groundplan/groundplan/internal/account/connection"
	"github.com/groundplan/groundplan/internal/adapter/postgres"
	"github.com/groundplan/groundplan/internal/base/limit"
	"github.com/groundplan/groundplan/internal/config"
	"github.com/groundplan/groundplan/internal/plan"
)

// PlansForOperator returns as much of the service of plans as lists them and hands them over, and what releases it.
func PlansForOperator(settings config.Config, db *postgres.DB, version string, log *slog.Logger) (*plan.Service, func(), error) {
	keyring, err := Keyring(settings)
	if err != nil {
		return nil, nil, err
	}
	gh, _, err := GitHub(settings, version, limit.NewProcessor())
	if err != nil {
		return nil, nil, err
	}
	connections := connection.NewService(db, gh, keyring, log)
	plans := &plan.Service{
		Store: db, GitHub: gh, Tokens: connections, PerAccount: settings.PlansPerAccount, StoragePerAccount: int64(settings.StoragePerAccount),
	}
	return plans, func() {
		connections.Wait() // for a token that is being renewed
		gh.Close()
	}, nil
}
