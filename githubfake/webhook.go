package githubfake

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/http"
	"strings"
)

// Event is a webhook's type and action.
type Event struct{ Type, Action string }

// The events that every GitHub App receives.
var (
	AuthorizationRevoked = Event{"github_app_authorization", "revoked"}
	InstallationDeleted  = Event{"installation", "deleted"}
	RepositoriesRemoved  = Event{"installation_repositories", "removed"}
)

// Webhook returns the signed request in which GitHub would deliver an event that sender caused. It
// changes nothing, and the caller sends it, so a test can deliver it late, twice or altered.
func (a *App) Webhook(ctx context.Context, address string, event Event, sender *User) (*http.Request, error) {
	body := fmt.Sprintf(`{"action":%q,"sender":{"login":%q,"id":%d,"type":"User"}}`, event.Action, sender.login, sender.id)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	signature := hmac.New(sha256.New, []byte(a.WebhookSecret))
	signature.Write([]byte(body))
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("X-GitHub-Event", event.Type)
	request.Header.Set("X-GitHub-Delivery", randomText(32))
	request.Header.Set("X-Hub-Signature-256", "sha256="+hex.EncodeToString(signature.Sum(nil)))
	return request, nil
}
