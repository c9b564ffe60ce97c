package github

import (
	"context"
	"encoding/base64"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/base/gitcmd"
	"github.com/groundplan/groundplan/internal/base/telemetry"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// networkEnvironment maps what tells Go how to reach GitHub to what tells git.
var networkEnvironment = map[string]string{
	"HTTPS_PROXY": "HTTPS_PROXY", "https_proxy": "https_proxy", "NO_PROXY": "NO_PROXY", "no_proxy": "no_proxy",
	"SSL_CERT_FILE": "GIT_SSL_CAINFO", "SSL_CERT_DIR": "GIT_SSL_CAPATH",
}

// Fetch implements snapshot.GitHub.
func (c *Client) Fetch(ctx context.Context, access source.Access, gitDir string, largestBlob int64) error {
	return c.fetch(ctx, access, gitDir, fmt.Sprintf("blob:limit=%d", largestBlob+1), []source.ObjectID{access.Commit}, "--depth=1")
}

// FetchBlobs implements snapshot.GitHub, in the way that a partial clone gets the blobs that it lacks.
func (c *Client) FetchBlobs(ctx context.Context, access source.Access, gitDir string, ids []source.ObjectID) error {
	return c.fetch(ctx, access, gitDir, "blob:none", ids)
}

// FetchHistory implements snapshot.GitHub.
func (c *Client) FetchHistory(ctx context.Context, access source.Access, gitDir string, depth int) error {
	return c.fetch(ctx, access, gitDir, "blob:none", []source.ObjectID{access.Commit}, fmt.Sprint("--depth=", depth))
}

// fetch runs git fetch. The remote is named for this one command only: a saved one would make later commands fetch the
// blobs that the filter left out.
func (c *Client) fetch(ctx context.Context, access source.Access, gitDir, filter string, ids []source.ObjectID, flags ...string) error {
	var wants strings.Builder
	for _, id := range ids {
		wants.WriteString(string(id) + "\n")
	}
	arguments := slices.Concat([]string{"fetch", "--quiet", "--filter=" + filter}, flags,
		[]string{"--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--stdin", "github"})
	var failure *source.Refusal
	err := c.byName(ctx, access, func(repository source.Repository) error {
		command := gitcmd.New(ctx, gitDir, []gitcmd.Setting{
			{Key: "remote.github.url", Value: c.options.Host.Web.JoinPath(repository.Owner, repository.Name+".git").String()},
			{Key: "remote.github.promisor", Value: "true"},
			{Key: "remote.github.partialclonefilter", Value: filter},
			{Key: "http.extraHeader",
				Value: "Authorization: Basic " + base64.StdEncoding.EncodeToString([]byte("x-access-token:"+access.Credential.Reveal()))},
			{Key: "http.followRedirects", Value: "false"},
			{Key: "http.lowSpeedLimit", Value: "1"},
			{Key: "http.lowSpeedTime", Value: fmt.Sprint(max(1, int(5*c.options.Timeout.Seconds())))},
			{Key: "protocol.version", Value: "2"},
			{Key: "fetch.unpackLimit", Value: "1"},
			{Key: "core.fsync", Value: "none"},
			{Key: "fetch.negotiationAlgorithm", Value: "noop"},
		}, arguments...)
		command.Stdin = strings.NewReader(wants.String())
		command.Env = append(command.Env, "GIT_ALLOW_PROTOCOL="+c.options.Host.Web.Scheme)
		for from, to := range networkEnvironment {
			if value := os.Getenv(from); value != "" {
				command.Env = append(command.Env, to+"="+value)
			}
		}
		var complaint head
		command.Stderr = &complaint
		_, op := telemetry.Start(ctx, telemetry.GitHub, "git")
		if command.Run() == nil {
			op.End(telemetry.OK, false)
			return nil
		}
		op.End("failed", ctx.Err() == nil)
		if failure = explainFetch(string(complaint)); failure.Reason == source.TooLarge {
			return failure
		}
		return source.Withdrawn() // git's words are not to be relied on, so REST is asked why
	})
	if !absent(err) {
		return err
	}
	if err := c.Authorize(ctx, access); err != nil {
		return err
	}
	return failure
}

// lastingFailures are git's words for a fetch that will end in the same way until someone changes
// something, each with ours.
var lastingFailures = []struct {
	signs      []string
	cause, fix string
}{
	{
		[]string{"no space left", "disk quota exceeded"},
		"the snapshot disk is full", "Ask the operator to free disk space.",
	},
	{
		[]string{"ssl certificate problem", "certificate verification failed", "error setting certificate", "no alternative certificate"},
		"git does not trust GitHub's certificate", "Ask the operator to set SSL_CERT_FILE.",
	},
	{
		[]string{"returned error: 301", "returned error: 302", "returned error: 307", "returned error: 308", "not valid: is this a git"},
		"GitHub's address does not serve Git itself", "Ask the operator to check GROUNDPLAN_GITHUB_URL.",
	},
	{
		[]string{"returned error: 403", "authentication failed", "could not read username"},
		"GitHub accepts the token for its API but not for Git",
		"Connect GitHub with another token, or ask the operator whether a proxy bars Git.",
	},
	{
		[]string{"does not allow request for unadvertised object", "does not support shallow"},
		"the server does not let Git fetch one commit by its id", "Ask the operator to check the server, and any proxy before it.",
	},
	{
		[]string{"is not a git command", "unable to find remote helper", "unknown option"},
		"the installed git is too old or incomplete", "Ask the operator to install a current git.",
	},
}

// explainFetch words the failure of a fetch, for when the API says that the account may read the commit.
func explainFetch(complaint string) *source.Refusal {
	complaint = strings.ToLower(complaint)
	if strings.Contains(complaint, "attempting to allocate") {
		return source.Refuse(source.TooLarge,
			"The commit holds an object that is too large to unpack, so it cannot be searched.").Because(source.NoSnapshot)
	}
	for _, lasting := range lastingFailures {
		if slices.ContainsFunc(lasting.signs, func(sign string) bool { return strings.Contains(complaint, sign) }) {
			return source.Unsearchable(lasting.cause, lasting.fix)
		}
	}
	return source.Outage("git fetch failed")
}

// head keeps the start of what is written to it.
type head []byte

func (h *head) Write(p []byte) (int, error) {
	const kept = 4096
	*h = append(*h, p[:min(len(p), kept-len(*h))]...)
	return len(p), nil
}
