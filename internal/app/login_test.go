package app_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/internal/account/oauth"
	"github.com/groundplan/groundplan/internal/testing/apptest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func TestTheCommandSignsInWithACode(t *testing.T) {
	s := newScene(t, shop)
	command, browser := s.Client("").Command(), s.SignedIn(s.user)
	answer := func(decision, code string) string {
		return string(browser.Post("/login", url.Values{"decision": {decision}, "code": {code}}).Want(http.StatusOK).Body)
	}
	login := command.BeginLogin()
	testkit.Equal(t, "before the code is entered", command.Poll(login).Error, "authorization_pending")
	testkit.Lacks(t, string(browser.Visit("/login?code="+login.UserCode).Body), login.UserCode)
	testkit.Contains(t, answer("approve", "BBBB-BBBB"), "No command is waiting")
	testkit.Contains(t, answer("approve", " "+strings.ToLower(strings.Replace(login.UserCode, "-", " – ", 1))), "is signed in")
	testkit.Contains(t, answer("approve", login.UserCode), "No command is waiting")
	other := s.Client("").Register(nil)
	testkit.Equal(t, "another client, with the same code", other.Poll(login).Error, "invalid_grant")
	testkit.Equal(t, "as a code of the other kind", command.Exchange(login.DeviceCode).Error, "invalid_grant")

	tokens := command.Poll(login)
	testkit.Equal(t, "scopes", tokens.Scope, "plans:read plans:write plans:share")
	renewed := command.Refresh(tokens.RefreshToken)
	testkit.Equal(t, "a second command that renews at the same moment", command.Refresh(tokens.RefreshToken).Status, http.StatusOK)
	testkit.Equal(t, "whose", s.Client(renewed.AccessToken).Me().Account.ID, s.user.Account)
	command.Post("/oauth/revoke", url.Values{"client_id": {oauth.CommandID}, "token": {renewed.RefreshToken}}).Want(http.StatusOK)
	s.Client(renewed.AccessToken).Visit("/api/me").Want(http.StatusUnauthorized)

	declined, late := command.BeginLogin(), command.BeginLogin()
	answer("deny", declined.UserCode)
	testkit.Equal(t, "declined", command.Poll(declined).Error, "access_denied")
	s.Exec("UPDATE oauth_logins SET expires_at = now()")
	testkit.Contains(t, answer("approve", late.UserCode), "No command is waiting")
	testkit.Equal(t, "late", command.Poll(late).Error, "expired_token")
	testkit.Contains(t, string(other.Post("/oauth/device", url.Values{"client_id": {other.ID}}).Want(http.StatusBadRequest).Body), "unauthorized_client")
	browser.Visit(apptest.OAuthClient{ID: oauth.CommandID, Redirect: other.Redirect}.AuthorizePath()).Want(http.StatusBadRequest)
}
