package mcp

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/groundplan/groundplan/internal/plan/tool"
)

// addTool offers a tool of the registry.
func (d *door) addTool(server *mcp.Server, t *tool.Tool) {
	server.AddTool(&mcp.Tool{Name: t.Name, Description: t.Description, InputSchema: t.AgentSchema, Annotations: annotate(t)},
		func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			result := d.Tools.RunForAgent(ctx, callerOf(ctx), answerLimit(request), t.Name, request.Params.Arguments)
			// The answer is text alone. Some clients show a model only structured content when there is any, and
			// others count both forms against their limit.
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: result.Text()}}, IsError: result.Outcome().Reason != ""}, nil
		})
}

func annotate(t *tool.Tool) *mcp.ToolAnnotations {
	switch {
	case t.Writes() && t.Kind == tool.OnAccount:
		return &mcp.ToolAnnotations{DestructiveHint: new(false)}
	case t.Writes() && !tool.Saves(t.Name):
		return &mcp.ToolAnnotations{DestructiveHint: new(false), OpenWorldHint: new(false)}
	case t.Writes(): // it replaces text, though the old revision is kept, and its baseRevision stops a repeat
		return &mcp.ToolAnnotations{DestructiveHint: new(true), IdempotentHint: true, OpenWorldHint: new(false)}
	case t.ReadsOnlyPlans:
		return &mcp.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true, OpenWorldHint: new(false)}
	}
	return &mcp.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true} // repositories hold what strangers wrote: an open world
}
