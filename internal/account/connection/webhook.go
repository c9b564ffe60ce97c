package connection

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// recheckedEvents are those after which the sender's connection may have less access than before.
var recheckedEvents = []string{"github_app_authorization", "installation", "installation_repositories"}

// Webhooks acts on the events that GitHub delivers for the app.
type Webhooks struct {
	Connections *Service
	// Pushed stores that a branch has moved.
	Pushed func(context.Context, source.Push) error
	Secret string
	// IsSigned reports whether signature is GitHub's for the body under the secret.
	IsSigned func(body []byte, signature, secret string) bool
}

// Receive takes one delivery. It calls readBody only if webhooks are set up. A wrong signature is a fault.InvalidToken.
func (w *Webhooks) Receive(ctx context.Context, eventType, signature string, readBody func() ([]byte, error)) error {
	if w.Secret == "" {
		return fault.New(fault.Forbidden, "Webhooks are refused until GROUNDPLAN_GITHUB_WEBHOOK_SECRET is set.")
	}
	body, err := readBody()
	if err != nil {
		return err
	}
	if !w.IsSigned(body, signature, w.Secret) {
		return fault.New(fault.InvalidToken, "X-Hub-Signature-256 is missing, or does not match the body and the webhook secret.")
	}
	if eventType != "push" && !slices.Contains(recheckedEvents, eventType) {
		return nil
	}
	var event struct {
		Sender     User
		Ref        string
		Repository struct {
			ID            int64
			DefaultBranch string `json:"default_branch"`
		}
	}
	switch {
	case json.Unmarshal(body, &event) != nil:
		return fault.Invalid("", "The event is not JSON. Set the webhook's content type to application/json.")
	case eventType != "push":
		return w.Connections.Recheck(ctx, event.Sender.ID)
	case !strings.HasPrefix(event.Ref, "refs/tags/"): // it is only a hint: the heads come from GitHub
		isToDefault := event.Repository.DefaultBranch == "" || event.Ref == "refs/heads/"+event.Repository.DefaultBranch
		return w.Pushed(ctx, source.Push{Repository: event.Repository.ID, IsToDefault: isToDefault})
	}
	return nil
}
