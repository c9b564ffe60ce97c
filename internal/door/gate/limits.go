package gate

import (
	"context"
	"io"
	"net/http"
	"net/netip"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/base/limit"
	"github.com/groundplan/groundplan/internal/base/logging"
	"github.com/groundplan/groundplan/internal/base/secret"
)

const (
	// A body above largeBodyBytes takes several times its size to decode, so a sender's are read a few at a time.
	largeBodyBytes    = 256 << 10
	largeBodiesAtOnce = 2
	// lookupsAtOnce is how many credentials are looked up at once for an address that is past its limit.
	lookupsAtOnce     = 2
	rememberedSpender = 10_000
)

// Limits say how many requests a minute are let in. 0 is no limit.
type Limits struct {
	PerAccount int
	// PerAddress counts requests that have no account: signing in, OAuth, and bad credentials.
	PerAddress int
	// TrustedProxies may say whom they forward for.
	TrustedProxies []netip.Prefix
	// Processor is told of each account that is let in.
	Processor *limit.Processor
}

type limiter struct {
	proxies              []netip.Prefix
	processor            *limit.Processor
	accounts, addresses  *limit.Rate
	largeBodies, lookups *limit.Slots
	// spenders holds the account of each credential that was refused for its rate, so that refusing it
	// again needs no query. It never lets a request in.
	spenders *lru.Cache[string, account.ID]
}

func newLimiter(limits Limits) limiter {
	spenders, _ := lru.New[string, account.ID](rememberedSpender)
	return limiter{
		proxies:     limits.TrustedProxies,
		processor:   limits.Processor,
		accounts:    limit.NewRate(limit.Requests, limits.PerAccount, "requests from one account"),
		addresses:   limit.NewRate(limit.Address, limits.PerAddress, "requests from one address without a good credential"),
		largeBodies: limit.NewSlots(largeBodiesAtOnce), lookups: limit.NewSlots(lookupsAtOnce), spenders: spenders,
	}
}

// Admit authenticates a request, and counts it for its account or, if it has none, for its address.
// A good credential is never refused for what others at its address have done.
func (g *Gate) Admit(r *http.Request, authenticate func(*http.Request) (account.Caller, error)) (account.Caller, error) {
	ctx := r.Context()
	credential := secret.HashOf(r.Header.Get("Authorization") + "\n" + g.cookie(r, sessionCookie)).String()
	spender, counted := g.limits.spenders.Get(credential)
	if counted = counted && g.limits.accounts.Spent(spender.String()); counted {
		logging.NoteAccount(ctx, spender.String())
		if err := g.limits.accounts.Take(ctx, spender.String()); err != nil {
			return account.Caller{}, err
		}
	}
	caller, err := g.lookUp(r, authenticate)
	if fault.Is(err, fault.InvalidToken) {
		if refusal := g.Anonymous(r); refusal != nil {
			return caller, refusal
		}
	}
	if err != nil {
		return caller, err
	}
	owner := caller.Account.String()
	logging.NoteAccount(ctx, owner)
	if !counted {
		if err := g.limits.accounts.Take(ctx, owner); err != nil {
			g.limits.spenders.Add(credential, caller.Account)
			return account.Caller{}, err
		}
	}
	g.limits.processor.NoteRequest(owner)
	g.limits.processor.For(owner).Admit(ctx, max(r.ContentLength, 0))
	g.meter(r, owner)
	return caller, nil
}

// Served charges a request's account, if it has one, for the bytes of its answer.
func (g *Gate) Served(r *http.Request, answerBytes int64) {
	if owner := logging.Account(r.Context()); owner != "" {
		g.limits.processor.For(owner).Moved(answerBytes)
	}
}

// lookUp keeps a flood of bad credentials from taking the database's connections.
func (g *Gate) lookUp(r *http.Request, authenticate func(*http.Request) (account.Caller, error)) (account.Caller, error) {
	if address := g.Address(r); g.limits.addresses.Spent(address) {
		release, err := g.limits.lookups.Wait(r.Context(), address)
		if err != nil {
			return account.Caller{}, err
		}
		defer release()
	}
	return authenticate(r)
}

// Anonymous counts a request that has no account for its address.
func (g *Gate) Anonymous(r *http.Request) error {
	address := g.Address(r)
	g.meter(r, address)
	return g.limits.addresses.Take(r.Context(), address)
}

// Meter is for a request that is not counted until its body has been read. An address's large bodies are read a few at a time.
func (g *Gate) Meter(r *http.Request) { g.meter(r, g.Address(r)) }

// meter makes a body that turns out to be large wait for a slot, which it holds as long as the request.
func (g *Gate) meter(r *http.Request, sender string) {
	if r.ContentLength >= 0 && r.ContentLength <= largeBodyBytes {
		return
	}
	ctx := r.Context()
	r.Body = &meteredBody{ReadCloser: r.Body, await: sync.OnceValue(func() error {
		release, err := g.limits.largeBodies.Wait(ctx, sender)
		if err == nil {
			context.AfterFunc(ctx, release)
		}
		return err
	})}
}

type meteredBody struct {
	io.ReadCloser
	read  int
	await func() error
}

func (b *meteredBody) Read(p []byte) (int, error) {
	if b.read > largeBodyBytes {
		if err := b.await(); err != nil {
			return 0, err
		}
	}
	n, err := b.ReadCloser.Read(p)
	b.read += n
	return n, err
}
