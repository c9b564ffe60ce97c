// Package postgres stores everything that replicas share. It implements the Store interfaces of the
// services, and is the only package that speaks SQL. It holds queries, and the services hold the rules. A query that changes a
// plan takes a *plan.Tx, but for the few that writes_test.go lists with their reasons.
//
// So that no two transactions wait for each other, each takes its locks in this order:
//
//  1. accounts, by their ids, to count or delete what they hold;
//  2. plans, by their owner's id and then by their own;
//  3. the rows that belong to those;
//  4. the jobs that send webhooks, by their accounts' ids.
//
// A trigger or a foreign key locks the plan too, but only after the row that is written. A write with either therefore locks
// the plan first. A statement that updates rows of many plans locks the plans in order, or skips rows that are locked.
package postgres

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"

	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/base/limit"
)

const queryTimeout = 10 * time.Second

// DB is the database.
type DB struct {
	pool   *pgxpool.Pool
	direct *pgxpool.Pool         // for what needs a session; the same as pool unless that is behind a pooler
	shares *limit.Slots          // of the pool, by account
	jobs   *river.Client[pgx.Tx] // only inserts
}

// Ready reports whether the database can be reached and written.
func (db *DB) Ready(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	var readOnly bool
	err := db.pool.QueryRow(ctx, "SELECT current_setting('transaction_read_only')::boolean").Scan(&readOnly)
	if err == nil && readOnly {
		db.pool.Reset() // a new connection may reach a server that can be written
		err = errors.New("the database is read-only")
	}
	if err != nil {
		return unavailable(err)
	}
	return nil
}

// Role describes the role that the service connects as.
type Role struct {
	Name          string
	ServerVersion string
	BypassesRLS   bool
}

// Role returns the connected role.
func (db *DB) Role(ctx context.Context) (Role, error) {
	var role Role
	err := db.pool.QueryRow(ctx, `SELECT rolname, current_setting('server_version'), rolsuper OR rolbypassrls
		FROM pg_roles WHERE rolname = current_user`).Scan(&role.Name, &role.ServerVersion, &role.BypassesRLS)
	return role, db.translate("role", err)
}

// SQLSTATE classes and codes that mean the server cannot answer now, not that the query is wrong.
var outageStates = []string{"08", "25006", "28", "3D", "40", "53", "55", "57", "58"}

// hasState reports whether the error has one of the SQLSTATE classes or codes.
func hasState(err *pgconn.PgError, states ...string) bool {
	return slices.ContainsFunc(states, func(state string) bool { return strings.HasPrefix(err.Code, state) })
}

// translate maps a driver error about the named kind of thing to a fault.
func (db *DB) translate(thing string, err error) error {
	if err == nil {
		return nil
	}
	if own, ok := errors.AsType[callbackError](err); ok {
		return own.error
	}
	server, fromServer := errors.AsType[*pgconn.PgError](err)
	switch {
	case errors.Is(err, pgx.ErrNoRows):
		return fault.New(fault.NotFound, "There is no such %s.", thing)
	case fromServer && server.Code == "23503": // its parent was deleted meanwhile
		return fault.New(fault.NotFound, "The %s, or what it belongs to, no longer exists.", thing)
	case fromServer && !hasState(server, outageStates...):
		return fmt.Errorf("query %s: %w", thing, err)
	case fromServer && hasState(server, "25006", "57P"):
		db.pool.Reset() // after a restart or a failover, the other connections are useless too
	}
	return unavailable(err)
}

func unavailable(cause error) error {
	return &fault.Error{Code: fault.Unavailable, Message: "The database cannot answer right now. Try again shortly.", Cause: cause}
}

// callbackError carries a service's own error out of a transaction untranslated.
type callbackError struct{ error }

func (e callbackError) Unwrap() error { return e.error }

// fromCallback marks the error of a service's function, if there is one.
func fromCallback(err error) error {
	if err == nil {
		return nil
	}
	return callbackError{err}
}

func mapSlice[From, To any](from []From, convert func(From) To) []To {
	to := make([]To, len(from))
	for i, value := range from {
		to[i] = convert(value)
	}
	return to
}

func recast[To, From ~string](from []From) []To {
	return mapSlice(from, func(value From) To { return To(value) })
}

// orNull is for a column that is null where the value is zero.
func orNull[Value comparable](value Value) *Value {
	if value == *new(Value) {
		return nil
	}
	return &value
}

// toJSON encodes a value of plain fields for a JSON column.
func toJSON[Value any](value Value) []byte {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic("postgres: a value cannot be encoded: " + err.Error())
	}
	return encoded
}
