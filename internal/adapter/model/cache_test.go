package model

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/internal/plan/chat"
	"github.com/groundplan/groundplan/internal/testing/modelfake"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func TestClaudeIsAskedToCacheThroughOpenRouter(t *testing.T) {
	for provider, want := range map[string][]string{"openrouter": {"0 system", "5 tool", "7 tool"}, "openai": nil, "mistral": nil} {
		s := modelfake.Start(t)
		thinkAndRead(s)
		m, request := open(t, optionsFor(s, provider)), question()
		for range 4 {
			advance(t, m, &request)
		}
		testkit.Equal(t, "the breakpoints at "+provider, lastRequest(s).CacheMarks, want)
	}
}

func TestResponsesOfOneConversationShareACacheKey(t *testing.T) {
	s := modelfake.Start(t)
	keyOf := func(model, conversation string) string {
		o, request := optionsFor(s, "responses"), question()
		o.Model, request.Conversation = model, conversation
		ask(t, open(t, o), request)
		return lastRequest(s).CacheKey
	}
	long := strings.Repeat("one", 40)
	first := keyOf("openai/gpt", long)
	testkit.Equal(t, "a key is sent", first != "", true)
	testkit.Equal(t, "what another replica sends", keyOf("openai/gpt", long), first)
	testkit.Equal(t, "another conversation has the same", keyOf("openai/gpt", long+"more") == first, false)
	testkit.Equal(t, "breakpoints for OpenAI's model", lastRequest(s).CacheMarks, nil)
	keyOf("openai/anthropic/claude-scripted", long)
	testkit.Equal(t, "breakpoints for Claude", lastRequest(s).CacheMarks, []string{"request"})
}

func TestCachingIsNotAskedOfAServerThatRefusesIt(t *testing.T) {
	for api, c := range map[string]struct{ field, stream string }{
		chatAPI:      {"cache_control", `{"choices":[{"delta":{"content":"Yes"},"finish_reason":"stop"}]}`},
		responsesAPI: {"prompt_cache_key", `{"type":"response.failed","response":{"error":{"code":"cyber_policy"}}}`},
	} {
		m := open(t, Options{Model: "openai/claude-behind-a-gateway", API: api, URL: serve(t, func(w http.ResponseWriter, r *http.Request) {
			if body, _ := io.ReadAll(r.Body); strings.Contains(string(body), c.field) {
				http.Error(w, `{"error":{"message":"Unknown parameter: '`+c.field+`'."}}`, http.StatusBadRequest)
				return
			}
			_, _ = io.WriteString(w, "data: "+c.stream+"\n\n")
		})})
		testkit.Equal(t, api, failureOf(t, m).Failure, chat.Adjusted)
		ask(t, m, question())
	}
}
