package app_test

import (
	"bufio"
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/internal/testing/apptest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func firstWebhook(client apptest.Client) api.Webhook {
	return apptest.Get[api.WebhookList](client, "/api/webhooks").Webhooks[0]
}

func TestAWebhookThatIsGoneIsShownAsDisabled(t *testing.T) {
	s := newScene(t, shop, withPrivateWebhooks)
	s.user.NewReceiver(api.WebhookRequest{}, http.StatusGone)
	comment(s.plan, args{"body": "Hello"})
	testkit.Eventually(t, "the delivery has failed", func() bool { return firstWebhook(s.user.Client).Deliveries[0].State == "failed" })
	testkit.Contains(t, string(s.user.Do(http.MethodGet, "/api/webhooks", nil).Body), `"disabled":true`)
	testkit.Contains(t, string(s.SignedIn(s.user).Visit("/settings").Body), "nothing more is sent")
}

func TestGitHubsLargestWebhookIsTaken(t *testing.T) {
	s := newWatchedScene(t, shop)
	save(s.plan, "See `src/order.go:3-5`.")
	head := s.repo.MustPush("main", orderReturning(1))
	body := fmt.Sprintf(`{"commits":[{"message":%q}],"ref":"refs/heads/main","repository":{"id":%d,"default_branch":"main"}}`,
		strings.Repeat("a", 25<<20-200), s.repo.ID())
	postSignedWebhook(s.Replica, s.app.WebhookSecret, "push", body).Want(http.StatusNoContent)
	testkit.Eventually(t, "the plan is refreshed", func() bool { return listedFreshness(s.plan) == head+" 0 1 0" })
}

func TestUnsignedWebhooksHoldBoundedMemory(t *testing.T) {
	s := newScene(t, shop, "GROUNDPLAN_GITHUB_WEBHOOK_SECRET=secret", "GROUNDPLAN_TRUSTED_PROXIES=127.0.0.1")
	const senders, each = 5, 24 << 20 // which is more than the room for all
	body, statuses := bytes.Repeat([]byte(" "), each), make(chan int, senders)
	var unfinished []*io.PipeWriter
	for i := range senders {
		rest, end := io.Pipe()
		defer func() { _ = end.Close() }()
		unfinished = append(unfinished, end)
		connection, err := new(net.Dialer).DialContext(t.Context(), "tcp", strings.TrimPrefix(s.LocalURL(), "http://"))
		s.Must(err)
		defer func() { _ = connection.Close() }()
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, s.URL+"/webhooks/github", io.MultiReader(bytes.NewReader(body), rest))
		s.Must(err)
		request.Header.Set("X-Forwarded-For", fmt.Sprint("192.0.2.", i))
		// The answer is read while the body is still being sent, which http.Client would report as a failure to send.
		go func() { _ = request.Write(connection) }()
		go func() {
			status := 0
			if response, err := http.ReadResponse(bufio.NewReader(connection), request); err == nil {
				status = response.StatusCode
				_ = response.Body.Close()
			}
			statuses <- status
		}()
	}
	testkit.Equal(t, "the first answer", <-statuses, http.StatusTooManyRequests)
	postSignedWebhook(s.Replica, "secret", "ping", "{}").Want(http.StatusNoContent)

	for _, end := range unfinished {
		s.Must(end.Close())
	}
	for range senders - 1 {
		<-statuses
	}
	postSignedWebhook(s.Replica, "secret", "ping", string(body)).Want(http.StatusNoContent)
}

func postSignedWebhook(to *apptest.Replica, secret, event, body string) apptest.Response {
	signature := hmac.New(sha256.New, []byte(secret))
	signature.Write([]byte(body))
	return to.Client("").Do(http.MethodPost, "/webhooks/github", body,
		"X-GitHub-Event", event, "X-Hub-Signature-256", "sha256="+hex.EncodeToString(signature.Sum(nil)))
}
