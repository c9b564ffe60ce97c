package model

import (
	"crypto/sha256"
	"encoding/base32"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"github.com/groundplan/groundplan/internal/plan/chat"
)

// native is what a chat.Message's Native holds: all that a server attached to an answer, and wants back.
type native struct {
	// Origin is the server and model that answered. No other is sent any of this.
	Origin string `json:"origin,omitempty"`
	// Prefix is a digest of everything that was sent before the answer. If Bound is set, the server has
	// signed that into the reasoning, and refuses it after anything else.
	Prefix string `json:"prefix,omitempty"`
	Bound  bool   `json:"bound,omitempty"`
	reading

	// Parts are Anthropic's blocks, or the items of a response, in order.
	Parts []part `json:"parts,omitempty"`

	// The rest go back to a compatible server under the names that it used.
	ReasoningContent string            `json:"reasoningContent,omitempty"`
	Reasoning        string            `json:"reasoning,omitempty"`
	ReasoningDetails []reasoningDetail `json:"reasoningDetails,omitempty"`
	Extra            json.RawMessage   `json:"extra,omitempty"`
	CallExtras       []json.RawMessage `json:"callExtras,omitempty"` // beside the calls
}

// part is a piece of reasoning, or the place of a call or of a piece of the message's text.
type part struct {
	Type      string `json:"type"`
	TextBytes int    `json:"textBytes,omitempty"`
	Thinking  string `json:"thinking,omitempty"`
	Signature string `json:"signature,omitempty"`
	Data      string `json:"data,omitempty"` // redacted or encrypted reasoning

	// These are of an item of a response.
	ID      string          `json:"id,omitempty"`
	Phase   string          `json:"phase,omitempty"`
	Summary json.RawMessage `json:"summary,omitempty"`
}

func (n native) encode() json.RawMessage {
	raw, _ := json.Marshal(n) // its raw parts were decoded as JSON
	return raw
}

// conversation is a request, with only those attachments that this server will take back.
type conversation struct {
	name     string
	system   string
	tools    []chat.Tool
	messages []recalled
	// prefix is the digest of all of it, which the answer is bound to.
	prefix string
	// lastStep is how the request before was read, if this one only adds an answer and its calls' results to that.
	lastStep reading
}

type recalled struct {
	chat.Message
	kept native
}

// recall leaves out empty messages, other models' attachments, and bound reasoning that no longer follows what it
// was bound to. Reasoning that is left out changes the digest too, so the blocks that are sent always have
// exactly their own past before them, which is what Anthropic's "preserved thinking" asks.
func recall(request chat.Request, origin string) conversation {
	c, digest := conversation{name: request.Conversation, system: request.System, tools: request.Tools}, sha256.New()
	add := func(texts ...string) {
		for _, text := range texts {
			_, _ = fmt.Fprint(digest, len(text), ":", text)
		}
	}
	prefix := func() string { return hex.EncodeToString(digest.Sum(nil)[:digestBytes]) }
	add(request.System)
	for _, tool := range request.Tools {
		add(tool.Name, tool.Description, string(tool.InputSchema))
	}
	ownCalls := map[string]bool{}
	for _, message := range request.Messages {
		if blank(message.Text) && len(message.Calls) == 0 && len(message.Results) == 0 {
			continue
		}
		var kept native
		isOwn := json.Unmarshal(message.Native, &kept) == nil && kept.Origin == origin
		if !isOwn || kept.Bound && kept.Prefix != prefix() {
			kept = native{}
		}
		if kept.Prefix == prefix() {
			c.lastStep = kept.reading
		} else if message.Role == chat.Assistant || !blank(message.Text) { // servers forget reasoning at a person's message
			c.lastStep = reading{}
		}
		add(string(message.Role), message.Text, kept.Prefix)
		message.Calls, message.Results = slices.Clone(message.Calls), slices.Clone(message.Results)
		for i := range message.Calls {
			call := &message.Calls[i]
			ownCalls[call.ID] = isOwn
			call.ID, call.Name, call.Arguments = portableID(call.ID, isOwn), callName(*call), objectOrEmpty(call.Arguments)
			add(call.ID, call.Name, call.Arguments)
		}
		for i := range message.Results {
			result := &message.Results[i]
			result.CallID = portableID(result.CallID, ownCalls[result.CallID])
			if blank(result.Text) {
				result.Text = "(no output)"
			}
			add(result.CallID, result.Text, strconv.FormatBool(result.IsError))
		}
		c.messages = append(c.messages, recalled{message, kept})
	}
	c.prefix = prefix()
	return c
}

const digestBytes = 12

func digestOf(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:digestBytes])
}

// portableID replaces another model's id of a call with one that every server takes.
func portableID(id string, isOwn bool) string {
	if isOwn {
		return id
	}
	sum := sha256.Sum256([]byte(id))
	return base32.StdEncoding.EncodeToString(sum[:])[:portableIDChars]
}

// piece is a part of an answer, with the text or the call that it stands for.
type piece struct {
	part
	text string
	call chat.Call
}

// pieces returns an answer in the order in which it came. The message's Text and Calls decide what is said.
func (m recalled) pieces() (pieces []piece) {
	text, calls, original := m.Text, m.Calls, 0
	for _, p := range m.kept.Parts {
		original += p.TextBytes
	}
	for _, p := range m.kept.Parts {
		switch {
		case p.Type == textBlock:
			n := len(text) // text that was edited stays in one piece
			if original == len(m.Text) {
				n = min(max(p.TextBytes, 0), n)
			}
			pieces, text = append(pieces, piece{part: p, text: text[:n]}), text[n:]
		case p.Type != callBlock:
			pieces = append(pieces, piece{part: p})
		case len(calls) > 0:
			pieces, calls = append(pieces, piece{part: p, call: calls[0]}), calls[1:]
		}
	}
	pieces = append(pieces, piece{part: part{Type: textBlock}, text: text})
	for _, call := range calls {
		pieces = append(pieces, piece{part: part{Type: callBlock}, call: call})
	}
	return slices.DeleteFunc(pieces, func(p piece) bool { return p.Type == textBlock && blank(p.text) })
}
