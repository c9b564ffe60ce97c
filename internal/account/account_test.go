package account_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/testing/servicetest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// errorOf drops a call's value.
func errorOf[T any](_ T, err error) error { return err }

func TestKeyIsNoStrongerThanItsMaker(t *testing.T) {
	store, ctx := servicetest.NewStore(t), t.Context()
	accounts, owner := account.NewService(store.DB), store.NewAccount("ada")
	tomorrow, manage := time.Now().Add(24*time.Hour).Truncate(time.Second), []account.Scope{account.Manage}
	_, token, err := accounts.CreateKey(ctx, owner, "maker", manage, &tomorrow)
	store.Must(err)
	maker, err := accounts.AuthenticateKey(ctx, token)
	store.Must(err)
	limited, reader := owner, servicetest.WithScopes(owner, account.ReadPlans)
	limited.Plans = []uuid.UUID{uuid.New()}
	for name, c := range map[string]struct {
		by     account.Caller
		scopes []account.Scope
		expiry *time.Time
		want   fault.Code
	}{
		"a scope that the maker lacks": {maker, []account.Scope{account.Manage, account.ReadPlans}, nil, fault.Forbidden},
		"an unknown scope":             {owner, []account.Scope{"root"}, nil, fault.Forbidden},
		"no scope":                     {owner, nil, nil, fault.InvalidRequest},
		"a later expiry":               {maker, manage, new(tomorrow.Add(time.Second)), fault.Forbidden},
		"the same expiry":              {maker, manage, &tomorrow, ""},
		"a past expiry":                {owner, manage, new(time.Now()), fault.InvalidRequest},
		"a maker limited to a plan":    {limited, manage, nil, fault.Forbidden},
		"a maker that cannot manage":   {reader, reader.Scopes, nil, fault.Forbidden},
	} {
		_, _, err := accounts.CreateKey(ctx, c.by, "key", c.scopes, c.expiry)
		testkit.Equal(t, name, servicetest.Code(err), c.want)
	}
	child, _, err := accounts.CreateKey(ctx, maker, "child", manage, nil)
	store.Must(err)
	testkit.Equal(t, "the expiry of a key that asked for none", child.ExpiresAt, &tomorrow)
}

func TestCredentialWorksUntilItIsEnded(t *testing.T) {
	store, ctx := servicetest.NewStore(t), t.Context()
	accounts, owner := account.NewService(store.DB), store.NewAccount("ada")
	key, keyToken, err := accounts.CreateKey(ctx, owner, "CI", []account.Scope{account.ReadPlans}, nil)
	store.Must(err)
	session, err := accounts.StartSession(ctx, owner.Account)
	store.Must(err)
	want := func(when string, ofKey, ofSession fault.Code) {
		t.Helper()
		testkit.Equal(t, "the key "+when, servicetest.Code(errorOf(accounts.AuthenticateKey(ctx, keyToken))), ofKey)
		testkit.Equal(t, "the session "+when, servicetest.Code(errorOf(accounts.AuthenticateSession(ctx, session))), ofSession)
	}
	testkit.Equal(t, "a session as a key", servicetest.Code(errorOf(accounts.AuthenticateKey(ctx, session))), fault.InvalidToken)
	testkit.Equal(t, "a key as a session", servicetest.Code(errorOf(accounts.AuthenticateSession(ctx, keyToken))), fault.InvalidToken)
	testkit.Equal(t, "revoked by a stranger", servicetest.Code(accounts.RevokeKey(ctx, store.NewAccount("grace"), key.ID)), fault.NotFound)
	want("at first", "", "")
	store.Must(accounts.RevokeKey(ctx, owner, key.ID))
	want("after the key is revoked", fault.InvalidToken, "")
	store.Must(accounts.EndSession(ctx, session))
	want("after signing out", fault.InvalidToken, fault.InvalidToken)
	store.DB.Close()
	want("without the database", fault.Unavailable, fault.Unavailable) // a client that is told otherwise throws its credential away
}

func TestReplaceKeyEndsOnlyItsNamesake(t *testing.T) {
	store, ctx := servicetest.NewStore(t), t.Context()
	accounts, owner := account.NewService(store.DB), store.NewAccount("ada")
	var tokens []string
	for _, name := range []string{"demo", "other", "demo"} {
		token, err := accounts.ReplaceKey(ctx, owner, name)
		store.Must(err)
		tokens = append(tokens, token)
	}
	for i, want := range []fault.Code{fault.InvalidToken, "", ""} {
		testkit.Equal(t, "key", servicetest.Code(errorOf(accounts.AuthenticateKey(ctx, tokens[i]))), want)
	}
}

func TestIdentityHasOneAccountUntilItIsDeleted(t *testing.T) {
	store, ctx := servicetest.NewStore(t), t.Context()
	accounts, owner := account.NewService(store.DB), store.NewAccount("ada")
	testkit.Equal(t, "on second sight", store.NewAccount("ada").Account, owner.Account)
	namesake, err := accounts.Owner(ctx, account.Identity{Issuer: "another", Subject: "ada"}, "ada")
	store.Must(err)
	testkit.Equal(t, "another issuer's subject has the same account", namesake.Account == owner.Account, false)

	reader := servicetest.WithScopes(owner, account.ReadPlans, account.WritePlans)
	for name, err := range map[string]error{
		"Delete": accounts.Delete(ctx, reader), "RevokeKey": accounts.RevokeKey(ctx, reader, uuid.New()),
		"Keys": errorOf(accounts.Keys(ctx, reader)), "Sessions": errorOf(accounts.Sessions(ctx, reader)),
		"Identity": errorOf(accounts.Identity(ctx, reader)),
	} {
		testkit.Equal(t, name+" without the scope", servicetest.Code(err), fault.Forbidden)
	}
	accounts.Erase = (&plan.Service{Store: store.DB}).EraseAccount
	held := errors.New("still held")
	accounts.BeforeDelete = []func(context.Context, account.Caller) error{func(context.Context, account.Caller) error { return held }}
	testkit.Equal(t, "while something is held", errors.Is(accounts.Delete(ctx, owner), held), true)
	store.Must(errorOf(accounts.Get(ctx, owner)))
	held = nil
	store.Must(accounts.Delete(ctx, owner))
	testkit.Equal(t, "afterwards", servicetest.Code(errorOf(accounts.Get(ctx, owner))), fault.NotFound)
	store.Must(errorOf(accounts.Get(ctx, namesake)))
}

func TestNameIsOneShortLine(t *testing.T) {
	longest := strings.Repeat("é", account.MaxNameChars)
	for given, want := range map[string]string{
		" Ada\n": "Ada", "a\tb": "a\tb", longest: longest,
		longest + "x": "", " ": "", "a\nb": "", "a\x1b[0m": "", "\xff": "",
	} {
		got, err := account.CleanName("name", given)
		if got != want || fault.Is(err, fault.InvalidRequest) != (want == "") {
			t.Errorf("CleanName(%q) = %q, %v", given, got, err)
		}
	}
}
