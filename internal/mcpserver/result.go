package mcpserver

import (
	"context"
	"errors"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/groundplan/groundplan/internal/fault"
	"github.com/groundplan/groundplan/internal/source"
	"github.com/groundplan/groundplan/internal/tool"
)

const failedMessage = "The request failed or ran out of time. Try again shortly."

// textResult is text alone. Some clients show a model only structured content when there is any, and
// others count both forms against their limit.
func textResult(text string, isError bool) *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}, IsError: isError}
}

// refused words an error as the registry words its refusals.
func (d *door) refused(ctx context.Context, writes bool, err error) *mcp.CallToolResult {
	result, opening := tool.Refused{Status: "not-read", Refusal: *d.explain(ctx, err)}, "Nothing was read. "
	if writes {
		result.Status, opening = "not-saved", "Nothing was saved. "
	}
	result.Message = opening + result.Message
	return textResult(result.Text(), true)
}

// explain returns what a caller may be told of an error, and logs what they may not.
func (d *door) explain(ctx context.Context, err error) *source.Refusal {
	if refusal, ok := errors.AsType[*source.Refusal](err); ok {
		if refusal.Cause != "" {
			d.Log.WarnContext(ctx, "MCP request refused", "reason", refusal.Reason, "cause", refusal.Cause)
		}
		return refusal
	}
	failure, isFault := errors.AsType[*fault.Error](err)
	switch {
	case !isFault:
		if !errors.Is(ctx.Err(), context.Canceled) {
			d.Log.ErrorContext(ctx, "MCP request failed", "error", err)
		}
		return source.Refuse(source.Failed, failedMessage)
	case failure.Code == fault.InvalidRequest:
		return source.BadArgument(failure.Field, "%s", failure.Message)
	case failure.Code == fault.Unavailable:
		d.Log.ErrorContext(ctx, "store unavailable", "error", err)
		return source.Refuse(source.StoreUnavailable, "%s", failure.Message)
	}
	return source.Refuse(source.Reason(failure.Code), "%s", failure.Message)
}
