package mcp

import (
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/groundplan/groundplan/internal/plan/tool"
)

// answerLimit returns how much of an answer the request's client shows its model. It goes by User-Agent, since before the
// revision 2026-07-28 a client names itself only in its first request, and this door keeps no sessions.
func answerLimit(request mcp.Request) tool.AnswerLimit {
	if extra := request.GetExtra(); extra != nil && strings.HasPrefix(extra.Header.Get("User-Agent"), "claude-code/") {
		return tool.ClaudeCode
	}
	return tool.AnyAgent
}
