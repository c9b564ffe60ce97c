package successor_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/review"
	"github.com/groundplan/groundplan/internal/testing/servicetest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// statements returns lines that no other file has, so that Git sees a rename.
func statements(first int) string {
	var text strings.Builder
	for i := first; i < first+9; i++ {
		fmt.Fprintf(&text, "value%d = compute%[1]d(argument%[1]d)\n", i)
	}
	return text.String()
}

func TestSuccessorKeepsWhatEachSentenceMeans(t *testing.T) {
	text := githubfake.Text
	client, loan, old, shelf := statements(1), statements(11), statements(21), statements(31)
	p := servicetest.NewPlanning(t, githubfake.Files(text("v1/client.ts", client), text("src/loan.ts", loan), text("src/old.ts", old), text("src/shelf.ts", shelf)))
	p.Repo.MustPush("main",
		githubfake.Remove("v1/client.ts"), text("v2/client.ts", client), githubfake.Remove("src/loan.ts"), text("lib/loan.ts", loan),
		githubfake.Remove("src/old.ts"), text("lib/old.ts", old), githubfake.Remove("src/shelf.ts"), text("lib/shelf.ts", shelf))
	done := " (done at " + p.Repo.Head()[:7] + ")"
	cases := [][2]string{
		{"Create: `v2/client.ts`", "Create: `v2/client.ts`" + done},
		{"Delete: `v1/client.ts`", "Delete: `v1/client.ts`" + done}, // the plan's own move is done
		{"Delete: `src/old.ts`", "Delete: `lib/old.ts`"},            // someone else moved it
		{"不要修改src/loan.ts的内容。", "不要修改lib/loan.ts的内容。"},
		{"Read @src/shelf.ts first.", "Read @lib/shelf.ts first."},
	}
	var written, want []string
	for _, c := range cases {
		written, want = append(written, c[0]), append(want, c[1])
	}
	p.Save(p.Owner, strings.Join(written, "\n\n"))
	testkit.Equal(t, "the successor", strings.Split(p.Succeed(p.Owner).Now().Document.Body, "\n\n"), want)
}

func TestSuccessorPutsItsNotesWhereTheyAreReadAgain(t *testing.T) {
	text := githubfake.Text
	p := servicetest.NewPlanning(t, githubfake.Files(text("model.go", statements(1)), text("tox.ini", "[tox]\n"), text("old/run.py", statements(11))))
	p.Repo.MustPush("main", text("model.go", strings.Replace(statements(1), "compute5", "guess", 1)), githubfake.Remove("tox.ini"),
		githubfake.Remove("old/run.py"), text("new/run.py", statements(11)))
	since := " since " + p.Now().Commit.Short() + ")"
	p.Save(p.Owner, "See model.go:~5 and `model.go:~5`, then `tox.ini`. Run `python old/run.py model.go`.")

	next := p.Succeed(p.Owner).Now()
	testkit.Equal(t, "the successor", next.Document.Body,
		"See model.go:~5 (edited"+since+" and `model.go:~5` (edited"+since+", then `tox.ini` (deleted"+since+". Run `python new/run.py model.go`.")
	testkit.Equal(t, "what is deleted", fmt.Sprint(next.Citations[1].Path, " ", next.Citations[1].State), "tox.ini missing")
}

func TestASuccessorKeepsSharingAndOpenThreads(t *testing.T) {
	p := servicetest.NewPlanning(t, githubfake.Files(githubfake.Text("src/order.go", statements(1))))
	grace := p.NewTeammate("grace", p.Repo.Grant).Caller
	p.Save(p.Owner, "The total is in `src/order.go:3-5`, and that is all.")
	p.Share(plan.Private, plan.Viewer, "grace")
	p.Comment(grace, review.CommentInput{Body: "Open", Quote: "`src/order.go:3-5`"})
	p.Comment(grace, review.CommentInput{Body: "Settled", Resolve: true})
	p.Judge(grace, plan.Approve)
	p.Repo.MustPush("main", githubfake.Text("src/order.go", strings.Repeat("// more\n", 10)+statements(1)))
	asGrace := func(of servicetest.Planning) plan.Plan {
		got, err := of.Open(grace, plan.Reading).Get(t.Context())
		p.Must(err)
		return got
	}

	next := p.Succeed(grace)
	started := asGrace(next)
	testkit.Equal(t, "the successor", fmt.Sprint(started.Owner.Login, " ", started.Role, " ", started.State), "ada editor {draft none 0}")
	carried, _, err := p.Reviews.Threads(t.Context(), next.Open(p.Owner, plan.Reading), "", true)
	p.Must(err)
	testkit.Equal(t, "its threads", fmt.Sprint(len(carried), " ", carried[0].Quote, " ", carried[0].IsOutdated()), "1 src/order.go:13-15 false")
	testkit.Equal(t, "links", []plan.ID{*started.Predecessor, asGrace(p).Successors[0]}, []plan.ID{p.Plan, next.Plan})
	next.Share(plan.Private, plan.Viewer)
	testkit.Equal(t, "a successor that is not shared", len(asGrace(p).Successors), 0)
}

func TestLinesThatWereNotSoughtEverywhereAreNotCalledJustDeleted(t *testing.T) {
	for others, note := range map[int]string{10: "deleted", 50: "deleted or moved"} {
		t.Run(note, func(t *testing.T) {
			p := servicetest.NewPlanning(t, githubfake.Files(githubfake.Text("src/loan.ts", statements(1)+statements(11)), githubfake.Text("tox.ini", "[tox]\n")))
			changes := []githubfake.File{githubfake.Text("src/loan.ts", statements(11)), githubfake.Remove("tox.ini")}
			for i := range others {
				changes = append(changes, githubfake.Text(fmt.Sprintf("src/new%d.ts", i), fmt.Sprintln("export const n =", i)))
			}
			p.Repo.MustPush("main", changes...)
			since := " since " + p.Now().Commit.Short() + ")"
			p.Save(p.Owner, "See `src/loan.ts:1-9` and `tox.ini`.")

			next := p.Succeed(p.Owner).Now()
			testkit.Equal(t, "the successor", next.Document.Body, "See `src/loan.ts:1-9` ("+note+since+" and `tox.ini` (deleted"+since+".")
			testkit.Equal(t, "the lines", string(next.Citations[0].State), "missing")
		})
	}
}

func TestRangesThatPartInTheHeadOfABlockAreAllKept(t *testing.T) {
	text := githubfake.Text
	p := servicetest.NewPlanning(t, githubfake.Files(text("a.py", statements(1)+statements(11)+statements(21))))
	p.Repo.MustPush("main", text("a.py", statements(1)+strings.Replace(statements(21), "compute25", "guess", 1)), text("b.py", statements(11)))
	edited := " (edited since " + p.Now().Commit.Short() + ")"
	cases := [][2]string{
		{"```python\n# a.py:1-9,10-18\npass\n```\nThen more.", "```python\n# a.py:1-9\npass\n```\n\n`b.py:1-9`\n\nThen more."},
		{"> 1. ~~~~python\n>    # a.py:1-9,19-27\n>    ~~~\n>    ~~~~", "> 1. ~~~~python\n>    # a.py:1-9\n>    ~~~\n>    ~~~~\n>\n>    `a.py:10-18`" + edited},
		{"```python\n# a.py:2-3,10-18\n", "```python\n# a.py:2-3, `b.py:1-9`\n"}, // a block with no end has nothing after it
	}
	var written, want []string
	for _, c := range cases {
		written, want = append(written, c[0]), append(want, c[1])
	}
	p.Save(p.Owner, strings.Join(written, "\n\n"))

	next := p.Succeed(p.Owner).Now()
	testkit.Equal(t, "the successor", next.Document.Body, strings.Join(want, "\n\n"))
	var cited []string
	for _, c := range next.Citations {
		cited = append(cited, c.String())
	}
	testkit.Contains(t, fmt.Sprint(cited), "a.py:1-9 b.py:1-9 a.py:1-9 a.py:10-18")
}
