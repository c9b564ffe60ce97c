package account_test

import (
	"testing"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func TestLoginsAsPeopleTypeThem(t *testing.T) {
	for typed, want := range map[string]string{
		" Ada ": "Ada", "@ada-l": "ada-l", "https://github.com/ada/": "ada", "ada_corp": "ada_corp", "acme/team": "", "a b": "", "": "", "../x": "",
	} {
		got, _ := account.ParseLogin(typed)
		testkit.Equal(t, typed, got, want)
	}
}
