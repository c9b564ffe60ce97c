//go:build linux

package load

import (
	"bufio"
	"context"
	"net/http"
	"time"
)

const (
	streamsEach     = 100 // an account's limit
	streamMegabytes = 300
)

// footprint is what a replica holds open.
type footprint struct{ goroutines, descriptors, databaseConnections int }

func (p *replica) footprint() footprint {
	transport.CloseIdleConnections()
	return footprint{
		p.metric("go_goroutines"), p.metric("process_open_fds"),
		p.db.count("SELECT count(*) FROM pg_stat_activity WHERE datname = $1 AND application_name = 'groundplan'", p.db.name),
	}
}

// openStream returns a plan's events, line by line, or the refusal.
func (p *replica) openStream(ctx context.Context, of planner) (*bufio.Scanner, answer) {
	events, got := p.begin(ctx, of.get(planPath(of.plan, "/events")))
	return bufio.NewScanner(events), got
}

// runStreams holds 2,000 event streams open, sends an event down each, and hangs up.
func runStreams(r *rig) {
	const accounts, count = 20, 20 * streamsEach
	r.addSample(1)
	db := r.postgres.newDatabase()
	setup := r.startReplica(db, "GROUNDPLAN_SNAPSHOTS=off", "GROUNDPLAN_MODEL=")
	planners := setup.newPlanners(accounts)
	// The job queue's leader runs more goroutines. The first replica keeps that role after its death, so that it does
	// not pass to the measured one between the idle count and the last.
	if !r.within(time.Minute, func() bool { return db.count("SELECT count(*) FROM river_leader") == 1 }) {
		r.Fatalf("the job queue elected no leader")
	}
	setup.kill()
	db.exec("UPDATE river_leader SET expires_at = now() + interval '1 hour'")
	// A short run cannot wait for the pool's usual minute, or for the job queue, whose parts start one by one.
	p := r.startReplica(db, sized(r, []string{
		"DATABASE_URL=" + db.url + "&pool_max_conn_idle_time=200ms&pool_health_check_period=100ms", "GROUNDPLAN_MODEL=",
	}, nil)...)
	// The idle count moves a little with the polls and sweeps, so it is the most of a while.
	var idle footprint
	r.within(sized(r, time.Second, 15*time.Second), func() bool {
		now := p.footprint()
		idle = footprint{
			max(idle.goroutines, now.goroutines), max(idle.descriptors, now.descriptors), max(idle.databaseConnections, now.databaseConnections),
		}
		return false
	})
	idleMemory := p.peakMegabytes()

	ctx, hangUp := context.WithCancel(r.ctx)
	defer hangUp()
	streams := make([]*bufio.Scanner, count)
	r.each(count, 16, func(i int) {
		var got answer
		if streams[i], got = p.openStream(ctx, planners[i%accounts]); got.status != http.StatusOK {
			r.Fatalf("stream %d got %d", i, got.status)
		}
	})
	r.sleep(sized(r, 0, 35*time.Second)) // two heartbeats
	saved := time.Now()
	for _, planner := range planners {
		p.want(planner.save(planner.plan, 0, "A plan."))
	}
	for i, events := range streams {
		for events.Text() != "event: plan.saved" {
			if !events.Scan() {
				r.Fatalf("stream %d ended without its event", i)
			}
		}
	}
	r.say("%d streams open, and all had an event %.0f ms after the first of %d saves",
		p.metric("groundplan_streams"), milliseconds(time.Since(saved)), accounts)
	peak, busy := p.peakMegabytes(), p.footprint()
	r.say("peak resident memory %.0f MB, from %.0f MB  %s", peak, idleMemory, verdict(peak < streamMegabytes))

	hangUp()
	left := time.Now()
	var after footprint
	if !r.within(sized(r, 30*time.Second, 3*time.Minute), func() bool {
		after = p.footprint()
		return after.goroutines <= idle.goroutines && after.descriptors <= idle.descriptors &&
			after.databaseConnections <= idle.databaseConnections
	}) {
		r.Errorf("the replica does not return to %+v", idle)
	}
	r.say("idle %+v\n  open %+v\n  %.0f s later %+v", idle, busy, time.Since(left).Seconds(), after)
}
