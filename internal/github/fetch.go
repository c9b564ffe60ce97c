package github

import (
	"context"
	"encoding/base64"
	"fmt"
	"os"
	"strings"

	"github.com/groundplan/groundplan/internal/gitcmd"
	"github.com/groundplan/groundplan/internal/source"
	"github.com/groundplan/groundplan/internal/telemetry"
)

// networkEnvironment maps what tells Go how to reach GitHub to what tells git.
var networkEnvironment = map[string]string{
	"HTTPS_PROXY": "HTTPS_PROXY", "https_proxy": "https_proxy", "NO_PROXY": "NO_PROXY", "no_proxy": "no_proxy",
	"SSL_CERT_FILE": "GIT_SSL_CAINFO", "SSL_CERT_DIR": "GIT_SSL_CAPATH",
}

// Fetch implements snapshot.GitHub. The remote is named for this one command only: a saved one would
// make later commands fetch the blobs that the filter left out.
func (c *Client) Fetch(ctx context.Context, access source.Access, gitDir string, largestBlob int64) error {
	filter := fmt.Sprintf("blob:limit=%d", largestBlob+1)
	cause := "git fetch failed"
	err := c.byName(ctx, access, func(repository source.Repository) error {
		command := gitcmd.New(ctx, gitDir, []gitcmd.Setting{
			{Key: "remote.github.url", Value: c.options.Host.Web.JoinPath(repository.Owner, repository.Name+".git").String()},
			{Key: "remote.github.promisor", Value: "true"},
			{Key: "remote.github.partialclonefilter", Value: filter},
			{Key: "http.extraHeader", Value: "Authorization: Basic " + base64.StdEncoding.EncodeToString([]byte("x-access-token:"+access.Credential.Reveal()))},
			{Key: "http.followRedirects", Value: "false"},
			{Key: "http.lowSpeedLimit", Value: "1"},
			{Key: "http.lowSpeedTime", Value: fmt.Sprint(max(1, int(5*c.options.Timeout.Seconds())))},
			{Key: "protocol.version", Value: "2"},
			{Key: "fetch.unpackLimit", Value: "1"},
			{Key: "core.fsync", Value: "none"},
		}, "fetch", "--quiet", "--depth=1", "--filter="+filter, "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules",
			"--end-of-options", "github", string(access.Commit))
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
		switch {
		case strings.Contains(string(complaint), "attempting to allocate"):
			return source.Refuse(source.TooLarge, "The commit holds an object that is too large to unpack.")
		case strings.Contains(string(complaint), "No space left"):
			cause = "the snapshot disk is full"
		}
		return source.Withdrawn() // git's words are not to be relied on, so REST is asked why
	})
	if !absent(err) {
		return err
	}
	if err := c.Authorize(ctx, access); err != nil {
		return err
	}
	return source.Outage(cause)
}

// head keeps the start of what is written to it.
type head []byte

func (h *head) Write(p []byte) (int, error) {
	const kept = 4096
	*h = append(*h, p[:min(len(p), kept-len(*h))]...)
	return len(p), nil
}
