package tool

import (
	"context"
	"encoding/json"
	"hash/crc32"
	"strings"
	"unicode/utf8"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/groundplan/groundplan/internal/base/cursor"
	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/base/strictjson"
)

// A tool fills its page to the budget, but always takes at least one item, and a single comment or a match with its context
// can be more than an agent shows. This file is what keeps every answer within the agent's limit all the same.

const (
	cursorArgument = "cursor"
	// partPrefix tells the cursor of a part from a tool's own, which has no colon.
	partPrefix = "part:"
	lineGoesOn = "\n[The line above goes on in the next part.]\n"
)

// partPosition is an offset in the text of a page that is too long for one answer.
type partPosition struct {
	Page   string `json:"p,omitempty"` // the tool's own cursor
	Digest uint32 `json:"d"`           // of the page's text
	Offset uint   `json:"o"`
}

// answerPart is a part of a result's text, which stands for the result.
type answerPart struct {
	outcome Outcome
	text    string
}

// Outcome implements Result.
func (p answerPart) Outcome() Outcome { return p.outcome }

// Text implements Result.
func (p answerPart) Text() string { return p.text }

// unfinished returns a part after which some of the result is still unseen. It serves no line, so it verifies no citation.
func unfinished(result Result, text string) answerPart {
	outcome := result.Outcome()
	outcome.Served = nil
	return answerPart{outcome, text}
}

// runWithinLimit runs a tool and, for an agent, returns no more of its answer than the agent shows. A tool that takes a cursor
// is run again for each further part, so that GitHub authorises each. The answer of any other is cut short.
func (c *call) runWithinLimit(ctx context.Context, tool *Tool, arguments []byte) (Result, error) {
	if !c.isAgent {
		return tool.run(ctx, c, arguments)
	}
	given, at, err := takePart(arguments)
	if err != nil {
		return nil, err
	}
	if at.Offset > 0 {
		arguments = given.withCursor(at.Page)
	}
	result, err := tool.run(ctx, c, arguments)
	if err != nil {
		return nil, err
	}
	if !tool.takesCursor {
		return c.limit.cutShort(tool.Name, result), nil
	}
	return c.partOf(result, given, at)
}

// takePart returns a call's arguments, and where in its page the answer is to start.
func takePart(arguments []byte) (members, partPosition, error) {
	given, _ := strictjson.Decode[members](openapi3.NewObjectSchema(), arguments) // the tool refuses what is malformed
	var text string
	_ = json.Unmarshal(given[cursorArgument], &text)
	encoded, isPart := strings.CutPrefix(text, partPrefix)
	if !isPart {
		return given, partPosition{Page: text}, nil
	}
	at, err := cursor.Decode[partPosition](encoded)
	return given, at, err
}

// withCursor encodes the arguments with another cursor.
func (m members) withCursor(text string) []byte {
	changed := members{cursorArgument: Arguments(text)}
	for name, value := range m {
		if name != cursorArgument {
			changed[name] = value
		}
	}
	return Arguments(changed)
}

// partOf returns the part of a result that starts at a position. The last part serves the lines of all.
func (c *call) partOf(result Result, given members, at partPosition) (Result, error) {
	whole, opening := result.Text(), ""
	digest := crc32.ChecksumIEEE([]byte(whole))
	if at.Offset > 0 {
		if at.Digest != digest {
			return nil, fault.New(fault.Conflict, "The answer has changed since its first part. Start again without the cursor.")
		}
		if at.Offset >= uint(len(whole)) || !utf8.RuneStart(whole[at.Offset]) {
			return nil, cursor.Invalid()
		}
		opening = "[The answer goes on.]\n"
		if whole[at.Offset-1] != '\n' {
			opening += "\t" // or the rest of a line of source could pose as the tool's own words
		}
	}
	rest := whole[at.Offset:]
	if c.limit.holds(opening + rest) {
		return answerPart{result.Outcome(), opening + rest}, nil
	}
	noticeAfter := func(part string) string {
		next := given.withCursor(partPrefix + cursor.Encode(partPosition{at.Page, digest, at.Offset + uint(len(part))}))
		return goOn(c, json.RawMessage(next)).notice()
	}
	part := c.limit.beginning(rest, noticeAfter(rest))
	text := opening + endingInLineFeed(part) + noticeAfter(part)
	return c.limit.cutShort(c.tool, unfinished(result, text)), nil // the arguments in the notice may themselves be too long
}

// endingInLineFeed says so if a page stops within a line.
func endingInLineFeed(page string) string {
	if strings.HasSuffix(page, "\n") {
		return page
	}
	return page + lineGoesOn
}

// cutShort returns the named tool's result if the agent shows it whole, and else its beginning.
func (l AnswerLimit) cutShort(name string, result Result) Result {
	whole := result.Text()
	if l.holds(whole) {
		return answerPart{result.Outcome(), whole}
	}
	notice := "[The rest is left out, since the answer is too long."
	switch {
	case result.Outcome().Reason != "":
	case name == updateStep.Name:
		notice += " get_steps with this step gives it all."
	case !Writes(name):
		notice += " Nothing in it counts as read. Ask for less in one call."
	}
	return unfinished(result, strings.TrimSuffix(l.beginning(whole, notice), "\n")+"\n"+notice+"]\n")
}
