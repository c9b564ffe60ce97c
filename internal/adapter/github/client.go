// Package github is the adapter for GitHub: its REST API through go-github, and its MCP endpoint
// through go-sdk. Every error that leaves it is in our own words, and a token goes only into the
// Authorization header of a request to a configured host.
package github

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"time"

	gh "github.com/google/go-github/v66/github"

	"github.com/groundplan/groundplan/internal/base/cache"
	"github.com/groundplan/groundplan/internal/base/limit"
	"github.com/groundplan/groundplan/internal/repo/source"
)

const (
	maxRESTBytes   = 32 << 20
	maxRedirects   = 3
	pingAfter      = 10 * time.Second
	etagCacheBytes = 32 << 20
	noteCacheBytes = 1 << 20 // for each kind of small thing that is remembered
)

// Options configure a Client.
type Options struct {
	Host    Host
	App     App
	Version string        // of this service
	Timeout time.Duration // of a REST request, or an MCP session
	// PerMinute is the most requests that one account sends in any minute; 0 is no limit.
	PerMinute int
	// Processor admits the decoding of large answers. It may be nil.
	Processor *limit.Processor
}

// Client talks to one GitHub for any number of accounts.
type Client struct {
	options    Options
	transport  *http.Transport
	calls      *limit.Slots // by account
	answers    *cache.Cache[answerKey, answer]
	names      *cache.Cache[int64, source.Repository] // present names of renamed repositories
	pace       *pace
	blameWaits *cache.Cache[[sha256.Size]byte, time.Time] // by token, when GraphQL may be asked again
}

// NewClient returns a client.
func NewClient(options Options) *Client {
	transport := http.DefaultTransport.(*http.Transport).Clone() //nolint:forcetypeassert // always is one
	transport.MaxIdleConns, transport.MaxIdleConnsPerHost = 256, 256
	// All accounts share a connection, so one that has silently died must be found out.
	transport.HTTP2 = &http.HTTP2Config{SendPingTimeout: pingAfter, PingTimeout: pingAfter}
	return &Client{
		options:    options,
		transport:  transport,
		calls:      limit.NewQueuedSlots(callsPerAccount, callsQueued),
		answers:    cache.New[answerKey, answer](etagCacheBytes),
		names:      cache.New[int64, source.Repository](noteCacheBytes),
		pace:       newPace(options.PerMinute, min(longestPause, options.Timeout/2)),
		blameWaits: cache.New[[sha256.Size]byte, time.Time](noteCacheBytes),
	}
}

// Host returns where the client sends its requests.
func (c *Client) Host() Host { return c.options.Host }

// Close ends idle connections.
func (c *Client) Close() { c.transport.CloseIdleConnections() }

// rest returns a go-github client for one call. They are not shared, because each keeps rate-limit
// state that would leak between accounts.
func (c *Client) rest(credential source.Credential) *gh.Client {
	client := gh.NewClient(&http.Client{
		Timeout: c.options.Timeout,
		Transport: roundTripFunc(func(request *http.Request) (*http.Response, error) {
			return c.sendInTurn(request, credential, destination{"rest", c.options.Host.API, maxRESTBytes})
		}),
		CheckRedirect: func(_ *http.Request, via []*http.Request) error {
			if len(via) > maxRedirects {
				return http.ErrUseLastResponse
			}
			return nil
		},
	})
	client.BaseURL = c.options.Host.API
	return client
}

// get decodes the answer for an API path into a pointer, or copies it to an io.Writer.
func (c *Client) get(
	ctx context.Context, credential source.Credential, path string, into any, options ...gh.RequestOption,
) (*gh.Response, error) {
	client := c.rest(credential)
	request, err := client.NewRequest(http.MethodGet, path, nil, options...)
	if err != nil {
		return nil, source.Outage("the request cannot be formed")
	}
	response, err := client.BareDo(ctx, request)
	if err == nil {
		err = c.decode(ctx, credential, response.Response, into)
	}
	return response, classify(response, err)
}

// decode reads an answer into a pointer or an io.Writer. An empty one leaves that as it is.
func (c *Client) decode(ctx context.Context, credential source.Credential, answer *http.Response, into any) error {
	defer func() { _ = answer.Body.Close() }()
	if writer, isRaw := into.(io.Writer); isRaw {
		_, err := io.Copy(writer, answer.Body)
		return err
	}
	if into == nil || answer.ContentLength == 0 {
		return nil
	}
	end, err := c.options.Processor.For(credential.Holder).AdmitDecoding(ctx, answer.ContentLength)
	if err != nil {
		return err
	}
	defer end()
	return json.NewDecoder(answer.Body).Decode(into)
}

func withHeader(name, value string) gh.RequestOption {
	return func(request *http.Request) {
		if value != "" {
			request.Header.Set(name, value)
		}
	}
}

// inRepository is the API path of something in a repository, addressed by its id.
func inRepository(repository source.Repository, format string, args ...any) string {
	return fmt.Sprintf("repositories/%d", repository.ID) + fmt.Sprintf(format, args...)
}

type answerKey struct {
	token [sha256.Size]byte // an ETag is good for one token only
	path  string
}

// answer is what was made of a response, kept to be used again when GitHub says that it still holds.
type answer struct {
	etag  string
	value any
}

// getConditional is get with an ETag, for which GitHub charges no quota. keep reduces the body to
// what is needed, and estimates its bytes. The response is returned for its headers.
func getConditional[Body, Kept any](
	ctx context.Context, c *Client, credential source.Credential, path string, keep func(Body, *gh.Response) (Kept, int, error),
) (Kept, *gh.Response, error) {
	key := answerKey{sha256.Sum256([]byte(credential.Reveal())), path}
	earlier, _ := c.answers.Get(key)
	var body Body
	response, err := c.get(ctx, credential, path, &body, withHeader("If-None-Match", earlier.etag))
	if kept, ok := earlier.value.(Kept); ok && response != nil && response.StatusCode == http.StatusNotModified {
		return kept, response, nil
	}
	if err != nil {
		return *new(Kept), response, err
	}
	kept, bytes, err := keep(body, response)
	if etag := response.Header.Get("ETag"); err == nil && etag != "" {
		c.answers.Put(key, answer{etag, kept}, bytes)
	}
	return kept, response, err
}
