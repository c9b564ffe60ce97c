package github

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	gh "github.com/google/go-github/v66/github"

	"github.com/groundplan/groundplan/internal/repo/source"
)

const (
	defaultWait = time.Minute // GitHub's advice when it names no time
	longestWait = time.Hour
)

// errGarbled is a successful answer that does not hold what it must.
func errGarbled() error { return source.Outage("the answer is garbled") }

// classify turns the outcome of a go-github call into nil or a *source.Refusal. It goes by status,
// since go-github's error types miss a 429 and their text holds URLs.
func classify(response *gh.Response, err error) error {
	switch own, unsent := errors.AsType[*source.Refusal](err); {
	case err == nil:
		return nil
	case unsent:
		return own
	case response == nil || response.Response == nil || response.StatusCode < http.StatusMultipleChoices:
		return source.Outage(transportCause(err))
	}
	var message string
	if plain, ok := errors.AsType[*gh.ErrorResponse](err); ok {
		message = plain.Message
	} else if secondary, ok := errors.AsType[*gh.AbuseRateLimitError](err); ok {
		message = "rate limit " + secondary.Message
	}
	return refusalFor(response.StatusCode, response.Header, message)
}

// refusalFor reads a failed response. A 404 is repository-unavailable; callers for whom it can mean
// something narrower say so.
func refusalFor(status int, header http.Header, message string) *source.Refusal {
	message = strings.ToLower(message)
	switch status {
	case http.StatusUnauthorized:
		return source.Revoked()
	case http.StatusTooManyRequests:
		return source.Throttled(waitIn(header))
	case http.StatusForbidden:
		if header.Get("X-RateLimit-Remaining") == "0" || header.Get("Retry-After") != "" || strings.Contains(message, "rate limit") {
			return source.Throttled(waitIn(header))
		}
		return forbidden(header, message)
	case http.StatusUnavailableForLegalReasons:
		return source.Barred(source.Blocked)
	case http.StatusNotFound, http.StatusConflict, http.StatusGone, http.StatusUnprocessableEntity:
		return source.Withdrawn()
	}
	return source.Outage(fmt.Sprintf("status %d", status))
}

// signOnPage finds the page in X-GitHub-SSO, without the query that belongs to one token.
var signOnPage = regexp.MustCompile(`\burl=https?://([\w.:-]{1,100}/(?:orgs|enterprises)/[\w-]{1,100}/sso)\b`)

// permissionNames has the permissions that our requests need, as GitHub's settings name them.
var permissionNames = map[string]string{
	"contents": "Contents", "metadata": "Metadata", "pull_requests": "Pull requests", "issues": "Issues", "members": "Members",
}

// forbidden reads a 403 that is not a rate limit.
func forbidden(header http.Header, message string) *source.Refusal {
	if match := signOnPage.FindStringSubmatch(header.Get("X-GitHub-SSO")); match != nil {
		return source.NeedsSignOn(match[1])
	}
	// The header comes with every answer of an endpoint, so only the message shows that a permission is missing.
	if strings.Contains(message, "resource not accessible by") {
		first, _, _ := strings.Cut(header.Get("X-Accepted-GitHub-Permissions"), "=")
		return source.LacksPermission(cmp.Or(permissionNames[first], "Contents")) // MCP and GraphQL send no header, and read only contents
	}
	return source.Barred(policyIn(header, message))
}

func policyIn(header http.Header, message string) source.Policy {
	switch {
	case strings.HasPrefix(header.Get("X-GitHub-SSO"), "required"), strings.Contains(message, "saml enforcement"):
		return source.SSORequired
	case strings.Contains(message, "ip allow list"):
		return source.IPAllowList
	case strings.Contains(message, "oauth app access restrictions"):
		return source.OAuthRestricted
	case strings.Contains(message, "access blocked"):
		return source.Blocked
	}
	return ""
}

func waitIn(header http.Header) time.Duration {
	if seconds, err := strconv.ParseInt(header.Get("Retry-After"), 10, 32); err == nil {
		return min(time.Duration(seconds)*time.Second, longestWait)
	}
	if reset, err := strconv.ParseInt(header.Get("X-RateLimit-Reset"), 10, 64); err == nil && header.Get("X-RateLimit-Remaining") == "0" {
		return min(time.Until(time.Unix(reset, 0)), longestWait)
	}
	return defaultWait
}

// transportCause names a failure for the log without quoting anything that GitHub sent.
func transportCause(err error) string {
	network, isNetwork := errors.AsType[net.Error](err)
	switch {
	case errors.Is(err, context.Canceled):
		return "cancelled"
	case errors.Is(err, errForeignHost):
		return errForeignHost.Error()
	case errors.As(err, new(*http.MaxBytesError)):
		return "the answer is too long"
	case errors.As(err, new(*net.DNSError)):
		return "the host name does not resolve"
	case errors.As(err, new(*tls.CertificateVerificationError)):
		return "the certificate is not trusted"
	case isNetwork && network.Timeout():
		return "timed out"
	case isNetwork:
		return "the connection failed"
	}
	return "the answer is garbled"
}

// absent reports whether GitHub answered that there is no such thing.
func absent(err error) bool { return source.ReasonOf(err) == source.RepositoryUnavailable }
