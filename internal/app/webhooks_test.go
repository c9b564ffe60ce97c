package app_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/internal/testing/apptest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func TestWebhooksCarryNamesAndLinksOnly(t *testing.T) {
	s := newTurnScene(t, "openai", shop, withPrivateWebhooks)
	mate := s.newTeammate("grace", s.repo.Grant)
	receiver, hers := s.user.NewReceiver(api.WebhookRequest{URL: "/in?key=private"}), mate.NewReceiver(api.WebhookRequest{})
	save(s.plan, "A private text.")
	share(s.plan, "writers", "commenter")
	s.plan.Say("A private message.")
	comment(mate.plan, args{"body": "A private remark.", "quote": "private text"})
	s.judge(mate.User, "approve")

	receiver.Until("turn.ended")
	testkit.Contains(t, receiver.Until("comment.created").Body, `"by":"grace"`, `"planName":"A plan"`, s.URL+"/plans/"+s.plan.ID.String())
	testkit.Contains(t, receiver.Until("review.submitted").Body, `"verdict":"approve"`)
	testkit.Contains(t, receiver.Until("plan.status-changed").Body, `"status":"approved"`)
	listed := s.user.Do(http.MethodGet, "/api/webhooks", nil).Want(http.StatusOK).Body
	stored := apptest.Column[string](s.World, "SELECT encode(sealed, 'escape') FROM webhooks UNION ALL SELECT d::text FROM deliveries d")
	testkit.Lacks(t, apptest.JSON(receiver.Seen)+string(listed)+strings.Join(stored, ""), "private", receiver.Secret)
	testkit.Equal(t, "of a plan that is only shared with her", apptest.Get[api.WebhookList](mate.Client, "/api/webhooks").Webhooks[0].Deliveries, nil)

	s.user.Do(http.MethodDelete, "/api/webhooks/"+hers.Webhook.ID.String(), nil).Want(http.StatusNotFound)
	s.user.Do(http.MethodDelete, "/api/webhooks/"+receiver.Webhook.ID.String(), nil).Want(http.StatusOK)
	testkit.Equal(t, "deliveries that are left", apptest.Column[int](s.World, "SELECT 1 FROM deliveries"), nil)
}

func TestADeliveryIsTriedAgainByAnyReplica(t *testing.T) {
	s := newScene(t, shop, withPrivateWebhooks)
	receiver := s.user.NewReceiver(api.WebhookRequest{}, http.StatusServiceUnavailable)
	comment(s.plan, args{"body": "Hello"})
	first := receiver.Until("comment.created")
	s.Stop()
	client := s.Start(withPrivateWebhooks).Client(s.user.Key)
	again := receiver.Until("comment.created")
	testkit.Equal(t, "the same delivery", again.Header.Get("Webhook-Id"), first.Header.Get("Webhook-Id"))
	testkit.Eventually(t, "it is shown as delivered", func() bool {
		last := apptest.Get[api.WebhookList](client, "/api/webhooks").Webhooks[0].Deliveries[0]
		return last.State == "delivered" && last.Attempts == 2 && last.Status == http.StatusNoContent
	})
}

func TestWebhooksGoToPublicAddressesOnly(t *testing.T) {
	s := newScene(t, shop, withPrivateWebhooks)
	s.user.NewReceiver(api.WebhookRequest{})
	s.Stop()
	plan := s.plan.On(s.Start())
	for address, why := range map[string]string{
		"https://127.0.0.1:1/": "not public", "http://127.0.0.1:1/": "HTTPS", "https://a:b@127.0.0.1:1/": "password", "hooks": "must start with",
	} {
		testkit.Contains(t, plan.Do(http.MethodPost, "/api/webhooks", args{"url": address}).Failure(http.StatusBadRequest).Message, why)
	}
	comment(plan, args{"body": "Hello"})
	testkit.Eventually(t, "one that was added under another setting is tried, and not reached", func() bool {
		last := apptest.Get[api.WebhookList](plan.Client, "/api/webhooks").Webhooks[0].Deliveries[0]
		return last.Attempts > 1 && last.Status == 0
	})
}

func TestWebhooksTellOfRequestsAndOfSharedPlans(t *testing.T) {
	s := newScene(t, shop, withPrivateWebhooks)
	grace, bot, left := s.newTeammate("grace", s.repo.Grant), s.newTeammate("bot", s.repo.Grant), s.newTeammate("left", s.repo.Grant)
	reader := s.newTeammate("reader", s.repo.GrantRead)
	owners, hers := s.user.NewReceiver(api.WebhookRequest{URL: "/slack", Format: "slack"}), grace.NewReceiver(api.WebhookRequest{})
	bots := bot.NewReceiver(api.WebhookRequest{Shared: true})
	left.NewReceiver(api.WebhookRequest{Shared: true})
	reader.NewReceiver(api.WebhookRequest{Shared: true})
	s.repo.Withdraw(left.GitHub)
	save(s.plan, "A text.")
	comment(s.plan, args{"body": "While it is private"})

	s.plan.Do(http.MethodPost, s.plan.Path("/review-requests"), args{"logins": []string{"grace", "left"}}).Want(http.StatusCreated)
	testkit.Contains(t, owners.Until("to review").Body, "ada asked grace, left to review")
	testkit.Contains(t, hers.Until("review.requested").Body, `"by":"ada"`, `"reviewers":["grace","left"]`)
	share(s.plan, "writers", "commenter", "grace:commenter", "left:commenter")
	comment(grace.plan, args{"body": "Once it is shared"})
	testkit.Contains(t, bots.Until("comment.created").Body, `"by":"grace"`)

	const deliveries = "SELECT a.name || ' ' || d.event FROM deliveries d JOIN accounts a ON a.id = d.account_id WHERE a.name <> 'ada' ORDER BY 1"
	testkit.Eventually(t, "those for whom GitHub says no are dropped", func() bool {
		return strings.Join(apptest.Column[string](s.World, deliveries), ", ") == "bot comment.created, grace review.requested"
	})
	s.plan.Do(http.MethodDelete, s.plan.Path(""), nil).Want(http.StatusOK)
	testkit.Equal(t, "once the plan is deleted", apptest.Column[string](s.World, deliveries), nil)
}
