// Package publicweb fetches small documents from addresses that strangers name. It connects to
// public addresses only, and to the very address that it checked.
package publicweb

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	timeout         = 10 * time.Second
	maxBytes        = 16 << 10
	defaultLifetime = 5 * time.Minute
	longestLifetime = 24 * time.Hour
)

// Fetcher fetches documents. Its fields are the network, so that a test can stand in for it.
type Fetcher struct {
	Resolve func(ctx context.Context, network, host string) ([]netip.Addr, error)
	Dial    func(ctx context.Context, network, address string) (net.Conn, error)
	TLS     *tls.Config
}

// New returns a fetcher on the real network.
func New() *Fetcher {
	return &Fetcher{Resolve: net.DefaultResolver.LookupNetIP, Dial: new(net.Dialer).DialContext}
}

// reserved is what IsGlobalUnicast and IsPrivate let through but is not the public internet, or can
// carry an address that is not.
var reserved = func() (prefixes []netip.Prefix) {
	for _, text := range []string{
		"0.0.0.0/8", "100.64.0.0/10", "192.0.0.0/24", "192.0.2.0/24", "192.88.99.0/24", "198.18.0.0/15", "198.51.100.0/24", "203.0.113.0/24", "240.0.0.0/4",
		"::/3", "4000::/2", "8000::/1", "2001::/23", "2001:db8::/32", "2002::/16",
	} {
		prefixes = append(prefixes, netip.MustParsePrefix(text))
	}
	return prefixes
}()

func isPublic(address netip.Addr) bool {
	address = address.Unmap()
	return address.IsGlobalUnicast() && !address.IsPrivate() && address.Zone() == "" &&
		!slices.ContainsFunc(reserved, func(prefix netip.Prefix) bool { return prefix.Contains(address) })
}

func (f *Fetcher) dialPublic(ctx context.Context, network, hostPort string) (conn net.Conn, err error) {
	host, port, _ := net.SplitHostPort(hostPort)
	addresses, err := f.Resolve(ctx, "ip", host)
	if err != nil || len(addresses) == 0 || slices.ContainsFunc(addresses, func(a netip.Addr) bool { return !isPublic(a) }) {
		return nil, errUnreachable
	}
	for _, address := range addresses {
		if conn, err = f.Dial(ctx, network, net.JoinHostPort(address.Unmap().String(), port)); err == nil {
			break
		}
	}
	return conn, err
}

// errUnreachable is one answer for several causes, so that nobody can map a private network with it.
var errUnreachable = errors.New("its host is not public, or does not answer over HTTPS")

var maxAge = regexp.MustCompile(`(?i)no-store|no-cache|\bmax-age=(\d+)`)

// Fetch implements oauth.Documents. It uses no proxy and follows no redirect, since either would
// escape the check.
func (f *Fetcher) Fetch(ctx context.Context, address string) ([]byte, time.Duration, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil || request.URL.Scheme != "https" {
		return nil, 0, errUnreachable
	}
	request.Header.Set("Accept", "application/json")
	transport := &http.Transport{DialContext: f.dialPublic, TLSClientConfig: f.TLS, TLSHandshakeTimeout: timeout, DisableKeepAlives: true, MaxResponseHeaderBytes: maxBytes}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return nil, 0, errUnreachable
	}
	defer func() { _ = response.Body.Close() }()
	document, err := io.ReadAll(io.LimitReader(response.Body, maxBytes+1))
	if err != nil || response.StatusCode != http.StatusOK || len(document) > maxBytes {
		return nil, 0, errors.New("it must answer with status 200 and at most 16 KiB")
	}
	return document, lifetimeOf(response.Header), nil
}

// lifetimeOf returns the shortest time that any Cache-Control directive allows.
func lifetimeOf(header http.Header) time.Duration {
	matches := maxAge.FindAllStringSubmatch(strings.Join(header.Values("Cache-Control"), ","), -1)
	if matches == nil {
		return defaultLifetime
	}
	lifetime := longestLifetime
	for _, match := range matches {
		seconds, _ := strconv.ParseInt(match[1], 10, 32) // too large a number becomes the largest
		lifetime = min(lifetime, time.Duration(seconds)*time.Second)
	}
	return lifetime
}
