package github

import (
	"context"
	"strconv"

	gh "github.com/google/go-github/v66/github"

	"github.com/groundplan/groundplan/internal/repo/source"
)

// QuotaLeft implements plan.GitHub. It reads the headers of a conditional request, which GitHub calls the authority: the
// answer of /rate_limit may differ from them. Those of an earlier answer would miss what other replicas and apps have spent.
func (c *Client) QuotaLeft(ctx context.Context, credential source.Credential) (float64, error) {
	_, response, err := getConditional(ctx, c, credential, "user", func(struct{}, *gh.Response) (struct{}, int, error) {
		return struct{}{}, 0, nil
	})
	if response == nil || response.Response == nil {
		return 0, err
	}
	limit, _ := strconv.Atoi(response.Header.Get("X-RateLimit-Limit"))
	remaining, unreadable := strconv.Atoi(response.Header.Get("X-RateLimit-Remaining"))
	switch {
	case limit <= 0 || unreadable != nil: // an Enterprise Server without rate limits sends neither
		return 1, err
	case remaining == 0 && source.ReasonOf(err) == source.RateLimited:
		return 0, nil
	}
	return float64(remaining) / float64(limit), err
}
