package webhook_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/adapter/publicweb"
	"github.com/groundplan/groundplan/internal/base/secret"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/review"
	"github.com/groundplan/groundplan/internal/plan/webhook"
	"github.com/groundplan/groundplan/internal/testing/servicetest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// scene has no queue unless a test runs one, so a delivery is sent when the test calls send.
type scene struct {
	servicetest.Planning
	webhooks *webhook.Service
}

func newScene(t *testing.T) scene {
	p := servicetest.NewPlanning(t, githubfake.Files(githubfake.Text("README.md", "A shop.\n")))
	poster := publicweb.New(nil)
	poster.AllowsPrivate = true
	return scene{p, &webhook.Service{
		Store: p.DB, Accounts: account.NewService(p.DB), Poster: poster, Keyring: p.Keyring(secret.NewKey()), PublicURL: "https://plans.example",
	}}
}

// receive gives the owner a webhook for comments, and returns the bodies that reach it. answer may be nil.
func (s scene) receive(format webhook.Format, answer http.HandlerFunc) <-chan string {
	bodies := make(chan string, 1000)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		bodies <- string(body)
		if answer != nil {
			answer(w, r)
		}
	}))
	s.T.Cleanup(server.Close)
	_, _, err := s.webhooks.Create(s.T.Context(), s.Owner, webhook.Webhook{
		URL: server.URL + "/services/token", Events: []plan.EventType{plan.CommentCreated}, Format: format,
	})
	s.Must(err)
	return bodies
}

func (s scene) comment() string {
	return s.Comment(s.Owner, review.CommentInput{Body: "Hello"}).ID.String()
}

// send sends what is due, and returns the webhook as it then is.
func (s scene) send() webhook.Webhook {
	s.Must(s.webhooks.SendDue(s.T.Context(), s.Owner.Account))
	hooks, err := s.webhooks.List(s.T.Context(), s.Owner)
	s.Must(err)
	return hooks[0]
}

// pass moves the stored times back, as if some time had passed.
func (s scene) pass(length time.Duration) {
	s.Exec("UPDATE deliveries SET due_at = due_at - $1::interval", length)
	s.Exec("UPDATE webhooks SET paused_until = paused_until - $1::interval", length)
}

func TestADeliveryIsTriedNineTimesOverADay(t *testing.T) {
	s := newScene(t)
	bodies := s.receive(webhook.JSON, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusInternalServerError) })
	s.comment()
	var waited time.Duration
	delivery := s.send().Deliveries[0]
	for ; delivery.State == webhook.Pending; delivery = s.send().Deliveries[0] {
		pause := time.Until(delivery.NextAttemptAt) + time.Second
		waited += pause
		s.pass(pause)
	}
	testkit.Equal(t, "the end", fmt.Sprint(delivery.State, " ", delivery.Attempts, delivery.Status, len(bodies), waited.Round(time.Hour)), "failed 9 500 9 23h0m0s")
}

func TestRetryAfterHoldsBackAllOfAWebhooksDeliveriesInOrder(t *testing.T) {
	for form, retryAfter := range map[string]string{"seconds": "3600", "date": time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)} {
		t.Run(form, func(t *testing.T) {
			s := newScene(t)
			var once sync.Once
			bodies := s.receive(webhook.JSON, func(w http.ResponseWriter, _ *http.Request) {
				once.Do(func() {
					w.Header().Set("Retry-After", retryAfter)
					w.WriteHeader(http.StatusTooManyRequests)
				})
			})
			comments := []string{s.comment(), s.comment()}
			s.send()
			comments = append(comments, s.comment())
			var attempts []int
			for _, delivery := range s.send().Deliveries {
				attempts = append(attempts, delivery.Attempts)
				testkit.Equal(t, "it waits", time.Until(delivery.NextAttemptAt) > 30*time.Minute, true)
			}
			testkit.Equal(t, "attempts, newest first", attempts, []int{0, 0, 1})
			testkit.Contains(t, <-bodies, comments[0])
			testkit.Equal(t, "further requests", len(bodies), 0)

			s.pass(2 * time.Hour)
			s.send()
			for _, comment := range comments {
				testkit.Contains(t, <-bodies, comment)
			}
		})
	}
}

func TestAWebhookThatIsGoneIsSentNothingMore(t *testing.T) {
	s := newScene(t)
	bodies := s.receive(webhook.JSON, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusGone) })
	s.comment()
	s.comment()
	s.send()
	s.comment()
	hook := s.send()
	testkit.Equal(t, "disabled, requests and deliveries", fmt.Sprint(hook.Disabled, len(bodies), len(hook.Deliveries)), "true 1 2")
	testkit.Equal(t, "states", []webhook.State{hook.Deliveries[0].State, hook.Deliveries[1].State}, []webhook.State{webhook.Failed, webhook.Failed})
}

func TestANameIsNoMentionOrLinkInSlack(t *testing.T) {
	s := newScene(t)
	bodies := s.receive(webhook.Slack, nil)
	_, err := s.Open(s.Owner, plan.Writing).Rename(t.Context(), "<!channel> @here #general <https://a.example|b> c.example")
	s.Must(err)
	s.comment()
	testkit.Lacks(t, s.send().URL, "token")
	sentence, link, _ := strings.Cut(strings.NewReplacer(`\u003c`, "<", `\u003e`, ">").Replace(<-bodies), "<")
	testkit.Contains(t, sentence, "ada commented on")
	testkit.Lacks(t, sentence, "@here", "#general", "https://", ".example")
	testkit.Equal(t, "what follows the first <", strings.HasPrefix(link, "https://plans.example/plans/") && !strings.Contains(link, "<"), true)
}
