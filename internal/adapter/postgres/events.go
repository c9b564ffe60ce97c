package postgres

import (
	"context"
	"sync"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/groundplan/groundplan/internal/adapter/postgres/query"
	"github.com/groundplan/groundplan/internal/base/task"
	"github.com/groundplan/groundplan/internal/plan"
)

const (
	relistenAfter = 500 * time.Millisecond
	listenerPing  = 20 * time.Second
)

// ListEvents implements plan.Store.
func (db *DB) ListEvents(ctx context.Context, ref plan.Ref, after int64, limit int, withCheckout bool) ([]plan.Event, error) {
	rows, err := db.on(ref).EventList(ctx, query.EventListParams{
		AccountID: ref.Tenant().ID(), PlanID: ref.Plan(), After: after, PageSize: limit, WithCheckout: withCheckout,
	})
	return mapSlice(rows, func(row query.EventListRow) plan.Event {
		return plan.Event{ID: row.ID, Type: plan.EventType(row.Type), Data: row.Data}
	}), db.translate("plan", err)
}

// Listener implements plan.Listener, with one connection for all of a replica's waiters.
type Listener struct {
	config  *pgx.ConnConfig
	mu      sync.Mutex
	waiters map[plan.ID]map[chan struct{}]bool
}

// NewListener returns a listener, which hears nothing until Run.
func (db *DB) NewListener() *Listener {
	return &Listener{config: db.direct.Config().ConnConfig, waiters: map[plan.ID]map[chan struct{}]bool{}}
}

// Listen implements plan.Listener.
func (l *Listener) Listen(id plan.ID) (<-chan struct{}, func()) {
	changed := make(chan struct{}, 1)
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.waiters[id] == nil {
		l.waiters[id] = map[chan struct{}]bool{}
	}
	l.waiters[id][changed] = true
	return changed, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		if delete(l.waiters[id], changed); len(l.waiters[id]) == 0 {
			delete(l.waiters, id)
		}
	}
}

// Run listens until ctx ends, and connects again whenever it must.
func (l *Listener) Run(ctx context.Context) {
	for ctx.Err() == nil {
		l.receive(ctx)
		_ = task.Sleep(ctx, relistenAfter)
	}
}

func (l *Listener) receive(ctx context.Context) {
	conn, err := pgx.ConnectConfig(ctx, l.config)
	if err != nil {
		return
	}
	defer func() { _ = conn.Close(ctx) }()
	if _, err := conn.Exec(ctx, "LISTEN groundplan_events"); err != nil {
		return
	}
	l.mu.Lock()
	for _, waiters := range l.waiters { // for whatever happened while nobody listened
		signal(waiters)
	}
	l.mu.Unlock()
	for {
		waiting, cancel := context.WithTimeout(ctx, listenerPing)
		notification, err := conn.WaitForNotification(waiting)
		cancel()
		if err != nil {
			pinging, cancel := context.WithTimeout(ctx, connectTimeout)
			err = conn.Ping(pinging)
			if cancel(); err != nil {
				return
			}
		} else if id, err := uuid.Parse(notification.Payload); err == nil {
			l.mu.Lock()
			signal(l.waiters[id])
			l.mu.Unlock()
		}
	}
}

func signal(waiters map[chan struct{}]bool) {
	for changed := range waiters {
		select {
		case changed <- struct{}{}:
		default:
		}
	}
}
