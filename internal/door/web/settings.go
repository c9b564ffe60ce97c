package web

import (
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/account/oauth"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/turn"
	"github.com/groundplan/groundplan/internal/plan/webhook"
)

const usageDaysShown = 14

type settingsPage struct {
	connecting
	Keys            []keyView
	Grants          []grantView
	Usage           []turn.DayUsage
	Storage         plan.Storage
	DailyTokens     int64
	MCP             string
	NewKey, Problem string
	// section has the form that was sent.
	section  string
	Webhooks []webhook.Webhook
	Events   []plan.EventType
	// NewSecret is that of a webhook that was just made.
	NewSecret string
}

// sectionOf gives the id of the section that has each form. Those of the first section have none.
var sectionOf = map[string]string{
	"create-key": "keys", "revoke-key": "keys", "revoke-grant": "clients",
	"create-webhook": "webhooks", "delete-webhook": "webhooks", "delete-account": "data",
}

// ProblemIn returns the problem, if it is of a form in that section.
func (page settingsPage) ProblemIn(section string) string {
	if section != page.section {
		return ""
	}
	return page.Problem
}

// keyChoice is a value that a field of a new key's form offers.
type keyChoice struct {
	Value, Label string
	IsDefault    bool
}

// Lifetimes are in days.
func (settingsPage) Lifetimes() []keyChoice {
	return []keyChoice{{"30", "In 30 days", true}, {"365", "In a year", false}, {"0", "Never", false}}
}

// Scopes are all that a key can have.
func (settingsPage) Scopes() (choices []keyChoice) {
	for _, scope := range []account.Scope{account.ReadPlans, account.WritePlans, account.SharePlans, account.Manage} {
		choices = append(choices, keyChoice{string(scope), capital(scopeWords[scope]), scope == account.ReadPlans})
	}
	return choices
}

type keyView struct {
	account.Key
	IsExpired bool
}

type grantView struct {
	oauth.Grant
	// Named are those of its chosen plans that can still be opened, and Lost counts the others.
	Named []plan.Summary
	Lost  int
}

func (v visit) keys() (views []keyView, err error) {
	keys, err := v.Accounts.Keys(v.r.Context(), v.caller)
	for _, key := range keys {
		views = append(views, keyView{key, key.ExpiresAt != nil && key.ExpiresAt.Before(time.Now())})
	}
	return views, err
}

func (v visit) grants() (views []grantView, err error) {
	grants, err := v.OAuth.Grants(v.r.Context(), v.caller)
	var chosen []plan.ID
	for _, grant := range grants {
		chosen = append(chosen, grant.Plans...)
	}
	byID := map[plan.ID]plan.Summary{}
	if len(chosen) > 0 {
		plans, _ := v.plansAmong(chosen) // a client can be revoked without their names
		for _, p := range plans {
			byID[p.ID] = p
		}
	}
	for _, grant := range grants {
		view := grantView{Grant: grant}
		for _, id := range grant.Plans {
			if p, isKnown := byID[id]; isKnown {
				view.Named = append(view.Named, p)
			}
		}
		view.Lost = len(grant.Plans) - len(view.Named)
		views = append(views, view)
	}
	return views, err
}

func settings(v visit) error { return showSettings(v, settingsPage{}) }

func showSettings(v visit, page settingsPage) error {
	ctx := v.r.Context()
	var failures [6]error
	page.connecting, failures[0] = v.connecting()
	page.Keys, failures[1] = v.keys()
	page.Grants, failures[2] = v.grants()
	page.Usage, failures[3] = v.Turns.Usage(ctx, v.caller)
	page.Webhooks, failures[4] = v.Webhooks.List(ctx, v.caller)
	page.Storage, failures[5] = v.Plans.Storage(ctx, v.caller)
	page.Events, page.section = webhook.Events(), sectionOf[v.text("do")]
	if err := errors.Join(failures[:]...); err != nil {
		return err
	}
	page.Usage, page.DailyTokens, page.MCP = page.Usage[:min(len(page.Usage), usageDaysShown)], v.Turns.Limits.DailyTokens, v.OAuth.Resource()
	return render(v, http.StatusOK, "settings", page)
}

func changeSettings(v visit) (err error) {
	ctx, onward, connected := v.r.Context(), "/settings", v.onceConnected()
	if section := sectionOf[v.text("do")]; section != "" {
		onward += "#" + section
	}
	switch v.text("do") {
	case "connect":
		onward, err = v.SignIn.ConnectLink(ctx, v.caller, connected)
	case "token":
		_, err = v.Connections.Connect(ctx, v.caller, v.text("token"))
		onward = connected
	case "disconnect":
		err = v.Connections.Disconnect(ctx, v.caller)
	case "create-key":
		return createKey(v)
	case "revoke-key":
		err = okIfGone(v.Accounts.RevokeKey(ctx, v.caller, parseID(v.text("id"))))
	case "revoke-grant":
		err = okIfGone(v.OAuth.RevokeGrant(ctx, v.caller, parseID(v.text("id"))))
	case "create-webhook":
		return createWebhook(v)
	case "delete-webhook":
		err = okIfGone(v.Webhooks.Delete(ctx, v.caller, parseID(v.text("id"))))
	case "delete-account":
		err = fault.Invalid("confirm", `Type "delete" to delete the account.`)
		if v.text("confirm") == "delete" {
			err, onward = okIfGone(v.Accounts.Delete(ctx, v.caller)), "/"
		}
	}
	if err != nil {
		v, problem := v.problem(err)
		return showSettings(v, settingsPage{Problem: problem})
	}
	return v.goTo("%s", onward)
}

// onceConnected is where connecting GitHub leads: for someone who came by a link to a plan, to all that the link said.
func (v visit) onceConnected() string {
	if v.text("plan") == "" {
		return "/"
	}
	address, within := "/plans/"+parseID(v.text("plan")).String(), v.text("within")
	if strings.IndexAny(within, "/?#") == 0 && v.SignIn.MayReturnTo(address+within) {
		return address + within
	}
	return address
}

func createKey(v visit) error {
	var scopes []account.Scope
	for _, scope := range v.r.PostForm["scope"] {
		scopes = append(scopes, account.Scope(scope))
	}
	var expiry *time.Time
	if days := v.number("days"); v.text("days") != "0" {
		expiry = new(time.Now().AddDate(0, 0, days))
	}
	_, key, err := v.Accounts.CreateKey(v.r.Context(), v.caller, v.text("name"), scopes, expiry)
	if err != nil {
		v, problem := v.problem(err)
		return showSettings(v, settingsPage{Problem: problem})
	}
	return showSettings(v, settingsPage{NewKey: key})
}

func createWebhook(v visit) error {
	var events []plan.EventType
	for _, event := range v.r.PostForm["event"] {
		events = append(events, plan.EventType(event))
	}
	err, secret := error(fault.Invalid("event", "Choose at least one event to send.")), ""
	if len(events) > 0 {
		_, secret, err = v.Webhooks.Create(v.r.Context(), v.caller, webhook.Webhook{
			URL: v.text("url"), Events: events, Format: webhook.Format(v.text("format")), Shared: v.text("shared") == "on",
		})
	}
	if err != nil {
		v, problem := v.problem(err)
		return showSettings(v, settingsPage{Problem: problem})
	}
	if webhook.Format(v.text("format")) == webhook.Slack { // which checks no signature
		return v.goTo("/settings#webhooks")
	}
	return showSettings(v, settingsPage{NewSecret: secret})
}
