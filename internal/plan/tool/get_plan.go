package tool

import (
	"context"
	"fmt"
	"hash/crc32"
	"strings"
	"unicode/utf8"

	"github.com/groundplan/groundplan/internal/base/cursor"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/step"
)

// documentPosition is an offset in the text of one revision.
type documentPosition struct {
	Revision int  `json:"r"`
	Offset   uint `json:"o"`
	// Before is a digest of the text up to the offset. Names, approvals and comments change it without a new revision.
	Before uint32 `json:"b"`
}

type planArguments struct {
	Handoff bool   `json:"handoff,omitempty" about:"As Markdown to implement from"`
	Cursor  string `json:"cursor,omitempty" max:"8192"`
}

const (
	getPlanName = "get_plan"
	// commentBytes is the room that open comments have after the plan.
	commentBytes = 20_000
	// partOfDocument opens each page that leaves some of the body or the assumptions unread.
	partOfDocument = "[Only a part of the document follows, and update_plan replaces all of it. Read on before you save.]\n"
)

var getPlan = define(Tool{
	Name:        getPlanName,
	Description: "Read a plan: its commit, revision, body, assumptions, citations that need attention, and open comments.",
	Kind:        OnNamedPlan, ReadsOnlyPlans: true,
}, func(ctx context.Context, c *call, arguments planArguments) (Result, error) {
	p, err := c.plan.Get(ctx)
	if err != nil {
		return nil, err
	}
	if arguments.Handoff {
		return c.handoffPage(ctx, p, arguments.Cursor)
	}
	comments, err := c.Reviews.OpenComments(ctx, c.plan, commentBytes)
	if err != nil {
		return nil, err
	}
	steps, err := c.Steps.List(ctx, c.plan, &p)
	if err != nil {
		return nil, err
	}
	note, document := c.stalenessNote(ctx, arguments.Cursor), documentText(p.Document)
	page, err := documentPage(document+findingsText(p, steps)+comments, p.Revision, arguments.Cursor, c.limit, note+describePlan(p.Summary))
	if err != nil {
		return nil, err
	}
	heading := describePlan(p.Summary)
	if page.end < len(document) { // a save needs the revision, so it is told only with the end of what a save replaces
		heading = describePlanAt(p.Summary, "baseRevision comes with the document's end") + partOfDocument
	}
	if page.next != "" {
		page.text += goOn(c, planArguments{Cursor: page.next}).notice()
	}
	return Prose(note + heading + page.text), nil
})

// stalenessNote opens the first page. It is no part of the text that is paged, since it may change between two calls.
func (c *call) stalenessNote(ctx context.Context, after string) string {
	if after != "" {
		return ""
	}
	return c.Handoffs.StalenessNote(ctx, c.plan)
}

// Handoff returns the first page of a plan's compact handoff. If there are more, it ends with the call that goes on.
func (r *Registry) Handoff(ctx context.Context, h *plan.Handle, limit AnswerLimit) (Prose, error) {
	p, err := h.Get(ctx)
	if err != nil {
		return "", err
	}
	c := &call{Services: &r.services, plan: h, limit: limit}
	return c.handoffPage(ctx, p, "")
}

func (c *call) handoffPage(ctx context.Context, p plan.Plan, after string) (Prose, error) {
	handoff, err := c.Handoffs.Compact(ctx, c.plan, p)
	if err != nil {
		return "", err
	}
	note := c.stalenessNote(ctx, after)
	page, err := documentPage(handoff, p.Revision, after, c.limit, note)
	if page.next != "" {
		page.text += More[planArguments]{Next: &planArguments{Handoff: true, Cursor: page.next}, namedPlan: c.plan.ID}.noticeFor(getPlanName)
	}
	return Prose(note + page.text), err
}

// textPage is a page of a plan's text.
type textPage struct {
	text string
	end  int    // its offset in the whole
	next string // the cursor of the rest, if there is any
}

// documentPage returns the page of a revision's text that starts at a cursor. It leaves room for what stands beside it.
func documentPage(whole string, revision int, after string, limit AnswerLimit, beside string) (textPage, error) {
	at, err := cursor.Decode[documentPosition](after)
	if err != nil {
		return textPage{}, err
	}
	if after != "" && at.Revision != revision {
		return textPage{}, fault.New(fault.Conflict, "The plan has changed to revision %d. Start again without the cursor.", revision)
	}
	digestBefore := func(offset uint) uint32 { return crc32.ChecksumIEEE([]byte(whole[:offset])) }
	if at.Offset >= uint(len(whole)) || at.Before != digestBefore(at.Offset) || !utf8.RuneStart(whole[at.Offset]) {
		return textPage{}, fault.New(fault.Conflict, "The plan's text has moved since the last page. Start again without the cursor.")
	}
	text := limit.beginning(whole[at.Offset:], beside)
	end := at.Offset + uint(len(text))
	if end == uint(len(whole)) {
		return textPage{text: text, end: len(whole)}, nil
	}
	return textPage{endingInLineFeed(text), int(end), cursor.Encode(documentPosition{revision, end, digestBefore(end)})}, nil
}

// documentText has the body as it was saved, for edit_plan to match, and the assumptions as
// update_plan takes them.
func documentText(document plan.Document) string {
	var text strings.Builder
	fmt.Fprintf(&text, "<body>\n%s\n</body>\n<assumptions>\n", document.Body)
	for _, assumption := range document.Assumptions {
		fmt.Fprintf(&text, "%s\n", Arguments(assumption))
	}
	text.WriteString("</assumptions>\n")
	return text.String()
}

// findingsText has what needs attention in a plan, and the count of its steps.
func findingsText(p plan.Plan, steps []step.WithPaths) string {
	var text strings.Builder
	if p.PlainText != "" {
		fmt.Fprintln(&text, p.PlainText)
	}
	for _, problem := range p.Attention() {
		fmt.Fprintf(&text, "Citation %s\n", problem)
	}
	writeMistakes(&text, p.Mistakes)
	writeLeftOut(&text, p.LeftOut)
	writeUnknownNames(&text, p.UnknownNames, len(p.UnknownNames))
	if len(steps) > 0 {
		fmt.Fprintf(&text, "Steps: %d. Closed: %d. get_steps lists them.\n", len(steps), p.Progress.Closed)
	}
	return text.String()
}
