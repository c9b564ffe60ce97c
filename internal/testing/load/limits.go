//go:build linux

package load

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

const (
	memoryCap = 1 << 30
	// linearSlack is how much more than in proportion a larger input may take, for noise.
	linearSlack  = 1.5
	quickRefusal = 250 * time.Millisecond
)

// bound is a stated limit, and a way to ask for so much of it.
type bound struct {
	name         string
	usual, limit int
	// within is the outcome up to the limit, and past the one above it.
	within, past string
	try          func(size int) answer
}

// limitsRig is a replica under a memory cap, with an account that has a plan on the sample.
type limitsRig struct {
	*replica
	planner
}

// runLimits asks for the usual size of everything that has a limit, ten times that, the limit, and one more.
func runLimits(r *rig) {
	r.addSample(200)
	db := r.postgres.newDatabase()
	capped := func(env ...string) limitsRig {
		p := r.startReplica(db, env...)
		// This limit counts the heap and every other private, writable mapping.
		r.must(unix.Prlimit(p.process.Process.Pid, unix.RLIMIT_DATA, &unix.Rlimit{Cur: memoryCap, Max: memoryCap}, nil))
		return limitsRig{p, p.newPlanners(1)[0]}
	}
	l := capped(noRateLimit, "GROUNDPLAN_ADDRESS_RATE_LIMIT=0", "GROUNDPLAN_GITHUB_WEBHOOK_SECRET="+webhookSecret,
		"GROUNDPLAN_TRUSTED_PROXIES=127.0.0.1",
		fmt.Sprint("GROUNDPLAN_SNAPSHOT_MAX_FILES=", snapshotFiles(r)), fmt.Sprintf("GROUNDPLAN_SNAPSHOT_MAX_SIZE=%dMiB", snapshotMebibytes(r)))
	rated := capped(fmt.Sprint("GROUNDPLAN_RATE_LIMIT=", ratePerMinute), fmt.Sprint("GROUNDPLAN_ADDRESS_RATE_LIMIT=", ratePerMinute),
		"GROUNDPLAN_TRUSTED_PROXIES=127.0.0.1")
	capped(noRateLimit).measureCostlyInputs()
	r.say("%-30s %9s %9s   ms at: usual      10x    limit     past", "", "usual", "limit")
	for _, b := range slices.Concat(l.inputBounds(), l.browserBounds(), l.commandBounds(), l.changeBounds(), l.repositoryBounds(),
		l.accountBounds(), rated.rateBounds()) {
		r.measure(b)
	}
	l.sendLargestBodies()
	r.say("peak resident memory %.0f MB, under a cap of %d MiB on private memory", l.peakMegabytes(), memoryCap>>20)
}

func (r *rig) measure(b bound) {
	at := func(size int, want string) float64 {
		var took times
		for range sized(r, 1, 3) {
			got := b.try(size)
			if got.outcome() != want {
				r.Errorf("%s of %d: want %s, got %s: %.200s", b.name, size, want, got.outcome(), got.body)
			}
			took.add(got.took)
		}
		return took.percentile(50)
	}
	usual, tenfold := at(b.usual, b.within), at(min(10*b.usual, b.limit), b.within)
	full, past := at(b.limit, b.within), at(b.limit+1, b.past)
	linear := tenfold <= usual*10*linearSlack && full <= usual*float64(b.limit)/float64(b.usual)*linearSlack
	r.say("%-30s %9d %9d %14.1f %8.1f %8.1f %8.1f  %s", b.name, b.usual, b.limit, usual, tenfold,
		full, past, verdict(linear && (b.past == b.within || past <= milliseconds(quickRefusal))))
}

// sendLargestBodies has one account send many bodies at once that are each as costly to decode as any can be.
func (l limitsRig) sendLargestBodies() {
	count := sized(l.rig, 16, 200)
	q := l.request("PATCH", planPath(l.plan, ""), []byte(`{"name": "`+strings.Repeat("n", maxBodyBytes-20)+`"}`))
	l.rig.each(count, count, func(int) {
		if got := l.ask(q); got.outcome() != invalidRequest {
			l.rig.Errorf("one of %d largest bodies at once got %s: %.200s", count, got.outcome(), got.body)
		}
	})
	l.rig.say("%d bodies of 8 MiB at once were each answered", count)
}
