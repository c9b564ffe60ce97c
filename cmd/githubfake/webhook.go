package main

import (
	"context"
	"fmt"
	"io"
	"net/url"
	"time"

	"github.com/groundplan/groundplan/githubfake"
)

const webhookDeadline = 10 * time.Second // as GitHub's

// deliverPush sends the push webhook of a merge, and notes the outcome. Like GitHub, it tries once and
// follows no redirect.
func deliverPush(ctx context.Context, app *githubfake.App, address *url.URL, merged githubfake.Merged, notes io.Writer) {
	outcome, err := sendPush(ctx, app, address, merged)
	if err != nil {
		outcome = "not delivered: " + err.Error()
	}
	_, _ = fmt.Fprintf(notes, "Push webhook for %s#%d: %s\n", merged.Repo.FullName(), merged.Number, outcome)
}

func sendPush(ctx context.Context, app *githubfake.App, address *url.URL, merged githubfake.Merged) (status string, err error) {
	request, err := app.PushWebhook(ctx, address.String(), merged.Repo, merged.Branch, merged.Commit)
	if err != nil {
		return "", err
	}
	response, err := directClient(webhookDeadline).Do(request)
	if err != nil {
		return "", err
	}
	return response.Status, response.Body.Close()
}
