package turn

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/chat"
	"github.com/groundplan/groundplan/internal/plan/tool"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// charsPerToken errs on the short side, as source code does.
const charsPerToken = 3

// request builds the next request to the model, and returns its size in characters.
func (r *run) request(ctx context.Context) (chat.Request, int) {
	r.narrow()
	r.withheld = r.withholding(ctx)
	request := chat.Request{
		System:   fmt.Sprintf("%s\n\nThe plan is on %s, at commit %s.", strings.TrimSpace(r.Instructions), r.plan.Repository, r.plan.Commit),
		Messages: r.messages(r.withheld),
		Tools:    describeTools(r.Tools.List(r.caller, r.plan)),

		Conversation: r.plan.ID.String(),
	}
	return request, sizeOf(request.Messages)
}

func describeTools(tools []*tool.Tool) (described []chat.Tool) {
	for _, offered := range tools {
		described = append(described, chat.Tool{Name: offered.Name, Description: offered.Description, InputSchema: offered.InputSchema})
	}
	return described
}

// withholding returns what stands in for stored source, or "" if GitHub still lets the account read it.
func (r *run) withholding(ctx context.Context) string {
	allowed := r.allowed
	r.allowed = false
	if allowed || !slices.ContainsFunc(r.entries, func(e Entry) bool {
		return e.Seq >= r.window.Output && (e.Briefing != "" || slices.Contains(e.HasSource, true))
	}) {
		return ""
	}
	h, err := r.Plans.Open(ctx, r.caller, r.plan.ID, plan.Reading) // afresh, since the connection may have changed
	if err == nil {
		_, err = source.Read(ctx, h.Repo(), func(context.Context, source.Access) (struct{}, error) { return struct{}{}, nil })
	}
	if err == nil {
		return ""
	}
	reason := source.ReasonOf(err)
	if reason == "" {
		reason = source.Failed
	}
	return fmt.Sprintf("[not-read (%s): this is withheld, because GitHub does not confirm that the account may read the "+
		"repository now.]", reason)
}

func describeDocument(revision int, document plan.Document) string {
	assumptions, _ := json.Marshal(document.Assumptions)
	return asData("plan_document", fmt.Sprintf("The plan as it stands, at revision %d. Its assumptions: %s", revision, assumptions),
		document.Body)
}

// asData encloses text in a tag that the text itself cannot close.
func asData(tag, about, text string) string {
	for strings.Contains(text, "</"+tag) {
		tag += "_"
	}
	return fmt.Sprintf("%s\n<%s>\n%s\n</%[2]s>\n", about, tag, text)
}

func sizeOf(messages []chat.Message) (chars int) {
	for _, message := range messages {
		chars += len(message.Text)
		for _, call := range message.Calls {
			chars += len(call.Arguments)
		}
		for _, result := range message.Results {
			chars += len(result.Text)
		}
	}
	return chars
}
