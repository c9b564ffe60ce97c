package limit

import (
	"context"
	"runtime"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"
)

const (
	// While others are active, an account's heavy work may take processorBurst at once, and from then
	// on this share of the cores.
	processorShare = 0.25
	processorBurst = 250 * time.Millisecond
	// activeFor is how long after a request its account counts as active.
	activeFor = time.Second
	// longestCharge bounds the wait that one piece of work can cause.
	longestCharge = 5 * time.Second
	// costPerByte is about what it takes to receive or send a byte: to code it as JSON, hash, compress and store it.
	costPerByte = 60 * time.Nanosecond
	// costPerBodyByte is more, since a request's body is also checked, stored, read back and answered. Charging that
	// beforehand keeps many large requests from starting at once.
	costPerBodyByte = 500 * time.Nanosecond
	// manyBytes take a few milliseconds to decode.
	manyBytes = 64 << 10
	// queueSpacing is charged for each request that has to wait, so that those who waited do not all start at once.
	queueSpacing = 10 * time.Millisecond
)

// Processor shares a replica's cores between accounts. Heavy work is whatever takes time in proportion
// to a document or a file: parsing, redacting, comparing, searching. An account that has the replica to
// itself is never slowed.
type Processor struct {
	cores   int
	pieces  *Slots
	budgets *lru.Cache[string, *rate.Limiter] // of microseconds

	mu sync.Mutex
	// latest is the last request, and the last one before it of any other account.
	latest [2]activity
}

type activity struct {
	account string
	at      time.Time
}

// NewProcessor returns a processor with all the cores that Go may use.
func NewProcessor() *Processor {
	cores := runtime.GOMAXPROCS(0)
	budgets, _ := lru.New[string, *rate.Limiter](rememberedKeys)
	return &Processor{cores: cores, pieces: NewSlots(max(1, cores/2)), budgets: budgets}
}

// NoteRequest tells the processor that an account is active.
func (p *Processor) NoteRequest(account string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.latest[0].account != account {
		p.latest[1] = p.latest[0]
	}
	p.latest[0] = activity{account, time.Now()}
}

// For returns an account's share. That of a nil Processor has no limit.
func (p *Processor) For(account string) Share { return Share{p, account} }

// Share is one account's use of the processor. The zero value has no limit.
type Share struct {
	processor *Processor
	account   string
}

// Account is whose share it is.
func (s Share) Account() string { return s.account }

// Run does a piece of heavy work that cannot be interrupted, once the account is within its share. An account
// runs pieces on at most half the cores, which bounds their memory too. work must not wait for anything, or
// call Run. If ctx ends first, work is not called and the error is the context's.
func (s Share) Run(ctx context.Context, work func() error) error {
	end, err := s.begin(ctx)
	if err != nil {
		return err
	}
	defer end()
	return work()
}

// begin waits for the account's turn to do a piece of heavy work. end charges for it, and gives the turn to the next.
func (s Share) begin(ctx context.Context) (end func(), err error) {
	if s.processor == nil {
		return func() {}, nil
	}
	release, err := s.processor.pieces.Wait(ctx, s.account)
	if err != nil {
		return nil, err
	}
	meter := s.Meter()
	if !meter.Proceed(ctx) {
		release()
		return nil, ctx.Err()
	}
	return func() {
		meter.charge()
		release()
	}, nil
}

// AdmitDecoding is for bytes that have arrived, and are about to be decoded by code that Run cannot be put around. While others
// are active, many bytes wait their turn as a piece of heavy work, which lasts until end is called. Nothing tells beforehand
// how large an answer will be, so without this all that an account has asked for would be decoded at once.
func (s Share) AdmitDecoding(ctx context.Context, bytes int64) (end func(), err error) {
	if bytes < manyBytes || !s.contended() {
		return func() {}, nil
	}
	return s.begin(ctx)
}

// Admit waits, before a request is served, until the account has paid for what it has used and for the request's body.
func (s Share) Admit(ctx context.Context, bodyBytes int64) {
	if s.contended() && s.budget().Tokens() < 0 {
		s.spend(queueSpacing)
	}
	pause(ctx, min(s.spend(time.Duration(bodyBytes)*costPerBodyByte), longestCharge))
}

// Moved charges for bytes that were received or sent. The account's next work waits for that.
func (s Share) Moved(bytes int64) { s.spend(time.Duration(bytes) * costPerByte) }

// Move is Moved for bytes that are about to be, and waits until the account's share covers them.
func (s Share) Move(ctx context.Context, bytes int64) {
	pause(ctx, min(s.spend(time.Duration(bytes)*costPerByte), longestCharge))
}

// Meter paces heavy work that can stop often. Each goroutine has its own.
type Meter struct {
	share Share
	since time.Time
}

// Meter starts measuring the calling goroutine's work.
func (s Share) Meter() *Meter { return &Meter{s, time.Now()} }

// Proceed charges the time since the last call, waits until the account is within its share, and reports
// whether ctx still wants the work.
func (m *Meter) Proceed(ctx context.Context) bool {
	pause(ctx, m.charge())
	m.since = time.Now()
	return ctx.Err() == nil
}

// Step does one step of the work and then proceeds. While others are active, a long step waits its turn among the
// account's pieces; see Share.Run.
func (m *Meter) Step(ctx context.Context, long bool, work func()) error {
	if !long || !m.share.contended() {
		work()
		m.Proceed(ctx)
		return ctx.Err()
	}
	m.charge()
	err := m.share.Run(ctx, func() error { work(); return nil })
	m.since = time.Now()
	return err
}

func (m *Meter) charge() (rest time.Duration) { return m.share.spend(time.Since(m.since)) }

// spend returns how long the account must rest after so much work.
func (s Share) spend(work time.Duration) (rest time.Duration) {
	if !s.contended() {
		return 0
	}
	now, budget := time.Now(), s.budget()
	for owed := min(work, longestCharge); ; owed -= processorBurst {
		reserved := budget.ReserveN(now, int(min(owed, processorBurst).Microseconds()))
		if owed <= processorBurst {
			return reserved.DelayFrom(now)
		}
	}
}

// contended reports whether any other account is active.
func (s Share) contended() bool {
	if s.processor == nil {
		return false
	}
	s.processor.mu.Lock()
	defer s.processor.mu.Unlock()
	other := s.processor.latest[0]
	if other.account == s.account {
		other = s.processor.latest[1]
	}
	return time.Since(other.at) < activeFor
}

func (s Share) budget() *rate.Limiter {
	budgets := s.processor.budgets
	if known, ok := budgets.Get(s.account); ok {
		return known
	}
	perSecond := rate.Limit(processorShare * float64(s.processor.cores) * float64(time.Second.Microseconds()))
	fresh := rate.NewLimiter(perSecond, int(processorBurst.Microseconds()))
	if earlier, raced, _ := budgets.PeekOrAdd(s.account, fresh); raced {
		return earlier
	}
	return fresh
}
