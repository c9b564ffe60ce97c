//go:build linux

package load

import (
	"sync/atomic"
	"time"
)

// runCostlyFlood times the reads of well-behaved accounts, in turns with and without one that sends a
// costly input without pause. Each of its connections has an input of its own, which is set up beforehand, and
// sent once to another replica so that GitHub's answers can be replayed. The limits are the default ones.
func runCostlyFlood(r *rig) {
	r.addSample(floodFiles)
	github := r.newReplayer()
	p := r.startReplica(r.postgres.newDatabase(), github.env()...)
	others, length, random := p.newPlanners(20), sized(r, time.Second, 15*time.Second), r.newRandom(0)
	r.each(floodFiles, 1, func(i int) { p.want(others[i%len(others)].read(others[i%len(others)].plan, filePath(i))) })
	for _, input := range p.costlyInputs() {
		var (
			quiet, flooded times
			sent           atomic.Int64
		)
		flooder, sends := p.newPlanners(1)[0], make([]func(), costlySenders)
		r.each(costlySenders, 2, func(i int) { sends[i] = input.prepare(flooder, input.size) })
		github.record(func() { p.rehearse(github, sends) })
		p.readPolitely(others, random, length, &quiet)
		until := time.Now().Add(length)
		r.each(costlySenders+1, costlySenders+1, func(i int) {
			if i == costlySenders {
				p.readPolitely(others, random, length, &flooded)
			}
			for i < costlySenders && time.Now().Before(until) {
				sends[i]()
				sent.Add(1)
			}
		})
		ratio := flooded.percentile(99) / quiet.percentile(99)
		r.say("%-30s sent %4d times: the others' p99 is %5.1f ms against %5.1f, %.2fx  %s", input.name, sent.Load(),
			flooded.percentile(99), quiet.percentile(99), ratio, verdict(ratio <= floodTarget))
	}
	r.say("peak resident memory %.0f MB", p.peakMegabytes())
}

// rehearse has some senders' requests go to a stand-in on the same database, so that the replica learns nothing from them.
func (p *replica) rehearse(github *replayer, sends []func()) {
	standIn, own := p.rig.startReplica(p.db, github.env()...), p.url
	p.url = standIn.url
	p.rig.each(len(sends), 2, func(i int) { sends[i]() })
	p.url = own
	standIn.kill()
}
