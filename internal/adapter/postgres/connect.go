package postgres

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/groundplan/groundplan/internal/base/limit"
)

const (
	connectTimeout  = 5 * time.Second
	defaultPoolSize = 16
	defaultIdleTime = time.Minute // after which a connection of the pool is given back

	urlSetting    = "DATABASE_URL"
	directSetting = "GROUNDPLAN_DATABASE_DIRECT_URL"
)

// Address is where the database is.
type Address struct {
	// URL takes the queries.
	URL string
	// DirectURL takes what needs a session of its own: migrations and LISTEN. It is needed when URL is a
	// pooler in transaction mode.
	DirectURL string
}

// Open connects to the database. It refuses an address at which sessions would not work.
func Open(ctx context.Context, address Address) (*DB, error) {
	db := &DB{}
	if err := db.open(ctx, address); err != nil {
		db.Close()
		return nil, err
	}
	return db, nil
}

func (db *DB) open(ctx context.Context, address Address) error {
	config, err := parseURL(urlSetting, address.URL)
	if err != nil {
		return err
	}
	pooled := address.DirectURL != ""
	if pooled && !strings.Contains(address.URL, "default_query_exec_mode") {
		// A named statement stays on the server connection that prepared it, and not every pooler makes up for that.
		config.ConnConfig.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	}
	if db.pool, err = connect(ctx, urlSetting, config); err != nil {
		return err
	}
	db.direct, db.shares = db.pool, limit.NewSlots(max(1, int(config.MaxConns)/2))
	if pooled {
		err = db.openDirect(ctx, address.DirectURL)
	} else {
		err = requireSessions(ctx, db.pool, errPoolerAlone)
	}
	if err != nil {
		return err
	}
	db.jobs, err = newJobInserter(db)
	return err
}

func (db *DB) openDirect(ctx context.Context, url string) error {
	config, err := parseURL(directSetting, url)
	if err != nil {
		return err
	}
	if db.direct, err = connect(ctx, directSetting, config); err != nil {
		return err
	}
	if err := requireSessions(ctx, db.direct, errDirectIsPooler); err != nil {
		return err
	}
	return db.requireOneDatabase(ctx)
}

// parseURL reads a setting's URL, and fills in our defaults.
func parseURL(setting, url string) (*pgxpool.Config, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil { // its text may hold the password
		return nil, fmt.Errorf("%s is not a PostgreSQL URL such as postgres://user:password@host:5432/groundplan", setting)
	}
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = connectTimeout
	}
	if !strings.Contains(url, "pool_max_conns") {
		config.MaxConns = defaultPoolSize
	}
	if !strings.Contains(url, "pool_max_conn_idle_time") {
		config.MaxConnIdleTime, config.HealthCheckPeriod = defaultIdleTime, defaultIdleTime/4
	}
	if config.ConnConfig.RuntimeParams["application_name"] == "" {
		config.ConnConfig.RuntimeParams["application_name"] = "groundplan"
	}
	config.AfterConnect = func(_ context.Context, conn *pgx.Conn) error {
		useMultirangeArrays(conn.TypeMap())
		return nil
	}
	return config, nil
}

// connect returns a pool whose server has answered.
func connect(ctx context.Context, setting string, config *pgxpool.Config) (*pgxpool.Pool, error) {
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, fmt.Errorf("open the database at %s: %w", setting, err)
	}
	// A pooler accepts the connection even while its server is away, and then holds the query.
	ctx, cancel := context.WithTimeout(ctx, config.ConnConfig.ConnectTimeout+queryTimeout)
	defer cancel()
	if err := pool.Ping(ctx); err != nil {
		pool.Close()
		return nil, fmt.Errorf("reach the database at %s: %w", setting, markAway(err))
	}
	return pool, nil
}

// awayError is a failure to reach the server that may pass by itself.
type awayError struct{ error }

func (e awayError) Unwrap() error { return e.error }

// markAway marks a failure to reach the server as passing, unless the server refused the role or has no such database.
func markAway(err error) error {
	if server, ok := errors.AsType[*pgconn.PgError](err); ok && !hasState(server, "08", "53", "57") {
		return err
	}
	return awayError{err}
}

// IsAway reports whether Open failed in a way that waiting may mend.
func IsAway(err error) bool { return errors.As(err, new(awayError)) }

// Close ends every connection.
func (db *DB) Close() {
	for _, pool := range []*pgxpool.Pool{db.pool, db.direct} {
		if pool != nil {
			pool.Close()
		}
	}
}
