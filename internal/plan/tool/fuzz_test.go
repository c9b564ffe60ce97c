package tool

import (
	"bytes"
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/groundplan/groundplan/internal/base/cursor"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// FuzzGoingOn holds that the arguments in a cut result make the same call again, and that pages add up to their list.
func FuzzGoingOn(f *testing.F) {
	id := uuid.UUID{1}
	f.Add(`{"planId":" `+id.String()+`","path":"a\n<b>","startLine":3}`, []byte{0, 200, 100, 255})
	f.Add(`{"planId":"`+id.String()+`"}`, []byte{})
	added, budget := getFileContents.addedForAgent(), AnyAgent.budget()
	f.Fuzz(func(t *testing.T, text string, sizes []byte) {
		if named, rest, err := takePlanID(added, []byte(text)); err == nil && named != (plan.ID{}) {
			last := withPlanID(named, rest)
			planAgain, restAgain, err := takePlanID(added, last)
			if err != nil || planAgain != named || !bytes.Equal(restAgain, rest) {
				t.Fatalf("%q goes on with %q, %v", text, last, err)
			}
		} else if err != nil && !fault.Is(err, fault.InvalidRequest) {
			t.Fatalf("%q: %v", text, err)
		}

		var lines []string
		for _, size := range sizes[:min(len(sizes), 8)] {
			lines = append(lines, strings.Repeat("x", 100*int(size))+"\n")
		}
		at, _ := cursor.Decode[listPosition](text)
		at.fit(budget, lines, "")
		joined := ""
		for at = (listPosition{}); at.Page == ""; {
			page, next := at.fit(budget, lines, "next")
			if budget.Cost(page) > budget.Chars && strings.Count(page, "\n") > 1 || page == "" && len(lines) > 0 {
				t.Fatalf("%v gave a page of %d bytes", sizes, len(page))
			}
			joined += page
			at, _ = cursor.Decode[listPosition](next)
		}
		testkit.Equal(t, "pages", joined, strings.Join(lines, ""))
	})
}
