//go:build linux

package load

import (
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/groundplan/groundplan/githubfake"
)

const recoveryTarget = 10 * time.Second

// fault does its harm, undoes it, and returns when it ended.
type fault struct {
	name    string
	times   int
	inflict func() (ended time.Time)
}

// cluster is two replicas and the accounts that use them.
type cluster struct {
	*rig
	db       *database
	replicas []*replica
	disks    []disk
	users    []*user
	teams    []*team
	tally    *tally
	receiver *receiver
}

// runFaults keeps two replicas under mixed load through one fault after another.
func runFaults(r *rig) {
	c := &cluster{rig: r, db: r.postgres.newDatabase(), tally: &tally{counts: map[string]int{}}, receiver: r.newReceiver()}
	r.model.Script(planningScript)
	settings := []string{noRateLimit, "GROUNDPLAN_WEBHOOKS_PRIVATE=on", sized(r, "GROUNDPLAN_TURN_LEASE=2s", "")}
	if r.PgBouncer {
		settings = append(settings, c.db.behindPgBouncer()...)
		r.say("the replicas are behind PgBouncer, in transaction mode")
	}
	for range 2 {
		cache := r.newDisk()
		env := append(slices.Clone(settings), "GROUNDPLAN_DATA_DIR="+cache.dir)
		c.disks, c.replicas = append(c.disks, cache), append(c.replicas, r.newReplica(c.db, env...))
	}
	r.each(2, 2, func(i int) { c.replicas[i].start() }) // together, on an empty database
	for range sized(r, 4, 12) + 1 {
		c.users = append(c.users, c.newUser())
	}
	for range sized(r, 1, 2) {
		c.teams = append(c.teams, c.newTeam())
	}

	prober, workers, leaving := c.users[0], c.users[1:], c.newLeavers()
	var stopped atomic.Bool
	var working sync.WaitGroup
	defer working.Wait()
	defer stopped.Store(true)
	working.Go(func() { leaving.run(&stopped) })
	for _, t := range c.teams {
		working.Go(func() { t.run(&stopped) })
	}
	for _, worker := range workers {
		working.Go(func() {
			for !stopped.Load() {
				worker.act()
				r.sleep(time.Duration(worker.random.IntN(60)) * time.Millisecond)
			}
		})
	}
	began, random := time.Now(), r.newRandom(0)
	faults := c.faults(random)
	var schedule []fault
	for _, f := range faults {
		schedule = append(schedule, slices.Repeat([]fault{f}, f.times)...)
	}
	random.Shuffle(len(schedule), func(i, j int) { schedule[i], schedule[j] = schedule[j], schedule[i] })
	slowest := map[string]time.Duration{}
	for _, f := range schedule {
		r.sleep(time.Duration(random.IntN(sized(r, 200, 3000))) * time.Millisecond)
		ended := f.inflict()
		c.awaitFullService(prober, f.name, ended)
		slowest[f.name] = max(slowest[f.name], time.Since(ended))
	}
	stopped.Store(true)
	working.Wait()
	lasted := time.Since(began)

	c.awaitFullService(prober, "the load", time.Now())
	c.checkCrampedDisk()
	var audited atomic.Int64
	r.each(len(c.users), 4, func(i int) { audited.Add(int64(c.users[i].audit())) })
	var features atomic.Int64
	r.each(len(c.teams), len(c.teams), func(i int) {
		audited.Add(int64(c.teams[i].audit()))
		features.Add(int64(len(c.teams[i].finished)))
	})
	for _, f := range faults {
		r.say("%-26s x%-2d  full service after at most %4.1f s  %s", f.name, f.times,
			slowest[f.name].Seconds(), verdict(slowest[f.name] <= recoveryTarget))
	}
	r.say("%.0f s of load from %d accounts; %d acknowledged writes were looked for afterwards", lasted.Seconds(),
		len(c.users)+2*len(c.teams), audited.Load())
	r.say("%d features went from a plan on their branch to a merge", features.Load())
	leaving.audit()
	for _, outcome := range slices.Sorted(maps.Keys(c.tally.counts)) {
		r.say("%8d  %s", c.tally.counts[outcome], outcome)
	}
}

func (c *cluster) faults(random *rand.Rand) []fault {
	const everywhere = githubfake.REST | githubfake.MCP | githubfake.Git
	length, times := sized(c.rig, time.Second, 5*time.Second), sized(c.rig, 1, 2)
	lasting := func(name string, begin func() (end func())) fault {
		return fault{name, times, func() time.Time {
			end := begin()
			c.sleep(length)
			end()
			return time.Now()
		}}
	}
	injected := func(name string, f githubfake.Fault) fault {
		return lasting(name, func() func() { return c.github.Inject(f) })
	}
	limited := func(name string, limit func(*githubfake.User, time.Duration)) fault {
		return lasting(name, func() func() {
			for _, u := range c.users {
				limit(u.user, length)
			}
			for _, t := range c.teams {
				limit(t.author.user, length)
				limit(t.reviewer.user, length)
			}
			return func() {}
		})
	}
	return []fault{
		{"SIGKILL of a replica", sized(c.rig, 2, 20), func() time.Time {
			victim := c.replicas[random.IntN(len(c.replicas))]
			victim.kill()
			killed := time.Now()
			victim.start()
			return killed
		}},
		lasting("PostgreSQL restarted", func() func() {
			c.postgres.stop()
			return c.postgres.start
		}),
		{"PostgreSQL crashed", times, func() time.Time {
			c.postgres.crash()
			return time.Now()
		}},
		lasting("GitHub slow", func() func() {
			c.github.SetLatency(length / 2)
			return func() { c.github.SetLatency(0) }
		}),
		injected("GitHub failing", githubfake.Fault{Surface: everywhere, Status: http.StatusBadGateway}),
		injected("GitHub garbling", githubfake.Fault{Surface: everywhere, Kind: githubfake.Garbled}),
		lasting("GitHub sending wrong bytes", func() func() {
			c.github.CorruptBlobs(githubfake.REST | githubfake.MCP)
			return func() { c.github.CorruptBlobs(0) }
		}),
		limited("GitHub's primary limit", (*githubfake.User).PrimaryLimit),
		limited("GitHub's secondary limit", (*githubfake.User).SecondaryLimit),
		{"cache disks full", times, func() time.Time { return c.fillDisks(length) }},
	}
}

// fillDisks first leaves the replicas to make room by dropping snapshots, and then takes that room too.
func (c *cluster) fillDisks(length time.Duration) (ended time.Time) {
	prober, p := c.users[0], c.replicas[0]
	newCommit := func(use func(*replica, *knownPlan) bool) func() bool {
		return func() bool { return prober.startPlan(p) && use(p, prober.newest()) }
	}
	if c.disks[0].fill(); !c.within(recoveryTarget, newCommit(prober.search)) {
		c.Errorf("a replica does not make room on a full disk")
	}
	c.within(length, func() bool {
		for _, cache := range c.disks {
			cache.fill()
		}
		if !newCommit(prober.readFile)() {
			c.Errorf("a full disk stopped a read")
		}
		prober.search(p, prober.newest())
		return false
	})
	for _, cache := range c.disks {
		cache.free()
	}
	return time.Now()
}

// awaitFullService returns once each replica has done everything for a new commit, every account can read
// again, and every turn that was acknowledged before ended has run to its end.
func (c *cluster) awaitFullService(prober *user, after string, ended time.Time) {
	const patience = time.Minute
	for _, p := range c.replicas {
		if !c.within(patience, func() bool {
			if !prober.startPlan(p) {
				return false
			}
			plan := prober.newest()
			return prober.readFile(p, plan) && prober.search(p, plan) && prober.saveDocument(p, plan)
		}) {
			c.Fatalf("no full service after %s: %s", after, p.logTail())
		}
	}
	for i, u := range c.users {
		if !c.within(patience, func() bool { return c.replicas[i%2].ask(u.read(u.first, filePath(0))).ok() }) {
			c.Fatalf("an account cannot read after %s", after)
		}
	}
	if !c.within(patience, func() bool { return prober.startTurn(c.replicas[0], prober.newest()) }) || !c.within(patience, func() bool {
		return c.db.count("SELECT count(*) FROM turns WHERE ended_at IS NULL AND (created_at < $1 OR account_id = $2)", ended, prober.id) == 0
	}) {
		c.Fatalf("turns do not run to their end after %s", after)
	}
}
