package publicweb

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"net/url"
	"time"
)

// admitPatience is how long a new address may take to resolve. One that takes longer is checked when it is used.
const admitPatience = 3 * time.Second

// Admit implements webhook.Poster. It only spares a person a wait: each Post checks the address for itself.
func (f *Fetcher) Admit(ctx context.Context, address *url.URL) error {
	const advice = ". For a private address, the operator must set GROUNDPLAN_WEBHOOKS_PRIVATE=on"
	if f.AllowsPrivate {
		return nil
	}
	if address.Scheme != "https" {
		return errors.New("it does not use HTTPS" + advice)
	}
	ctx, cancel := context.WithTimeout(ctx, admitPatience)
	defer cancel()
	if addresses, err := f.Resolve(ctx, "ip", address.Hostname()); err == nil && !f.allows(addresses) {
		return errors.New("its host is not public" + advice)
	}
	return nil
}

// Post implements webhook.Poster. Like Fetch, it follows no redirect.
func (f *Fetcher) Post(ctx context.Context, address string, header http.Header, body []byte) (status int, answer http.Header, err error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil || request.URL.Scheme != "https" && !f.AllowsPrivate {
		return 0, nil, errUnreachable
	}
	request.Header = header
	transport := f.transportFor(request.URL.Hostname())
	defer transport.CloseIdleConnections()
	response, err := f.sendToPublic(transport, request)
	if err != nil {
		return 0, nil, err
	}
	_ = response.Body.Close()
	return response.StatusCode, response.Header, nil
}
