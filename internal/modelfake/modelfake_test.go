package modelfake

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/internal/testkit"
)

// complaints collects what would fail a test.
type complaints struct {
	testing.TB
	text string
}

func (c *complaints) Errorf(format string, args ...any) { c.text += fmt.Sprintf(format, args...) }

func TestRejections(t *testing.T) {
	const (
		hello  = `{"role":"user","content":[{"type":"text","text":"Hi","cache_control":{}}]}`
		call   = `{"role":"assistant","content":[{"type":"tool_use","id":"a_thought_0","name":"read","input":{}}]}`
		result = `{"role":"user","content":[{"type":"tool_result","tool_use_id":"a_thought_0"}]}`
	)
	for want, c := range map[string]struct{ key, tools, messages string }{
		"invalid API key":    {"wrong", "", hello},
		"unanswered":         {Key, "", hello + "," + call + "," + hello},
		"has no call":        {Key, "", result},
		"non-empty":          {Key, "", `{"role":"user","content":[{"type":"text","text":" "}]}`},
		"missing or altered": {Key, "", hello + "," + call + "," + result},
		"maximum of 4":       {Key, "", strings.Repeat(hello+",", 4) + hello},
		"tool name":          {Key, `{"name":"a b"}`, hello},
		"tool read":          {Key, `{"name":"read","input_schema":{"type":"object","required":1}}`, hello},
	} {
		heard, w := &complaints{TB: t}, httptest.NewRecorder()
		body := fmt.Sprintf(`{"model":"m","max_tokens":1,"stream":true,"tools":[%s],"messages":[%s]}`, c.tools, c.messages)
		r := httptest.NewRequest(http.MethodPost, "/v1/messages", strings.NewReader(body))
		r.Header.Set("X-Api-Key", c.key)
		Start(heard).serve(anthropic{}, w, r)
		testkit.Contains(t, heard.text, want)
		testkit.Equal(t, want, w.Code/100, 4)
	}
}
