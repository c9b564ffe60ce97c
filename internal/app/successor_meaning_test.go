package app_test

import (
	"strings"
	"testing"

	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func TestSuccessorKeepsWhatEachSentenceMeans(t *testing.T) {
	text := githubfake.Text
	client, old, shelf := statements(1, 9), statements(21, 29), statements(31, 39)
	s := newScene(t, githubfake.Files(text("v1/client.ts", client), text("src/old.ts", old), text("src/shelf.ts", shelf)))
	s.repo.MustPush("main",
		githubfake.Remove("v1/client.ts"), text("v2/client.ts", client),
		githubfake.Remove("src/old.ts"), text("lib/old.ts", old), githubfake.Remove("src/shelf.ts"), text("lib/shelf.ts", shelf))
	since := " since " + s.plan.Repository.Commit[:7] + ")"
	cases := [][2]string{
		{"Create: `v2/client.ts`", "Create: `v2/client.ts` (created" + since},
		{"Delete: `v1/client.ts`", "Delete: `v1/client.ts` (deleted" + since}, // the plan's own move is done
		{"Delete: `src/old.ts`", "Delete: `lib/old.ts`"},                      // someone else moved it
		{"Read @src/shelf.ts first.", "Read @lib/shelf.ts first."},
	}
	var written, want []string
	for _, c := range cases {
		written, want = append(written, c[0]), append(want, c[1])
	}
	save(s.plan, strings.Join(written, "\n\n"))
	testkit.Equal(t, "the successor", strings.Split(succeed(s.plan).Document.Body, "\n\n"), want)
}
