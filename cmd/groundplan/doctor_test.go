package main

import (
	"testing"

	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/testing/apptest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func TestDoctorSaysWhoCanSignIn(t *testing.T) {
	t.Parallel()
	w := apptest.NewWorld(t)
	w.UseApp(githubfake.AppOptions{})
	for users, want := range map[string]string{
		"":    "warn  sign-in      nobody can make an account. Set GROUNDPLAN_ALLOWED_USERS",
		"*":   "ok    sign-in      open to any GitHub user",
		"ada": "ok    sign-in      open to those on the allow-lists",
	} {
		testkit.Contains(t, groundplan(w, []string{"GROUNDPLAN_ALLOWED_USERS=" + users}, "doctor").Exits(0), want)
	}
}
