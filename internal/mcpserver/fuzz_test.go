package mcpserver

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/google/uuid"

	"github.com/groundplan/groundplan/internal/cursor"
	"github.com/groundplan/groundplan/internal/fault"
	"github.com/groundplan/groundplan/internal/testkit"
	"github.com/groundplan/groundplan/internal/tool"
)

// FuzzGoingOn holds that the arguments in a cut result make the same call again, and that pages add up to their list.
func FuzzGoingOn(f *testing.F) {
	id := uuid.UUID{1}
	f.Add(`{"planId":" `+id.String()+`","path":"a\n<b>","startLine":3}`, []byte{0, 200, 100, 255})
	f.Add(`{"planId":"`+id.String()+`"}`, []byte{})
	f.Add(tool.CutNotice+"{}]\nmore", []byte{1})
	added := openapi3.NewObjectSchema().WithProperty("planId", openapi3.NewStringSchema()).WithRequired([]string{"planId"})
	f.Fuzz(func(t *testing.T, text string, sizes []byte) {
		testkit.Equal(t, "a result that is whole", withPlanID(text+"\nend\n", id), text+"\nend\n")
		if plan, rest, err := takePlanID(added, []byte(text)); err == nil {
			last, kept := strings.CutPrefix(withPlanID(text+"\n"+tool.GoOn(json.RawMessage(rest)), plan), text+"\n"+tool.CutNotice)
			planAgain, restAgain, err := takePlanID(added, []byte(strings.TrimSuffix(last, "]\n")))
			if !kept || err != nil || planAgain != plan || !bytes.Equal(restAgain, rest) {
				t.Fatalf("%q goes on with %q, %v", text, last, err)
			}
		} else if !fault.Is(err, fault.InvalidRequest) {
			t.Fatalf("%q: %v", text, err)
		}

		var lines []string
		for _, size := range sizes[:min(len(sizes), 8)] {
			lines = append(lines, strings.Repeat("x", 100*int(size))+"\n")
		}
		at, _ := cursor.Decode[listPosition](text)
		at.fit(lines, "")
		joined := ""
		for at = (listPosition{}); at.Page == ""; {
			page, next := at.fit(lines, "next")
			if len(page) > pageBytes && strings.Count(page, "\n") > 1 || page == "" && len(lines) > 0 {
				t.Fatalf("%v gave a page of %d bytes", sizes, len(page))
			}
			joined += page
			at, _ = cursor.Decode[listPosition](next)
		}
		testkit.Equal(t, "pages", joined, strings.Join(lines, ""))
	})
}
