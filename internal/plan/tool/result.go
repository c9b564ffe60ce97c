package tool

import (
	"fmt"
	"strings"

	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// Conflict is the reason of a write that was made against an older revision.
const Conflict source.Reason = "conflict"

const statusNotRead = "not-read"

// Result is a tool's answer. Its JSON form and its Text say the same.
type Result interface {
	Outcome() Outcome
	// Text is the result as a model is shown it.
	Text() string
}

// Outcome is how a call ended, without any source.
type Outcome struct {
	Status string
	Reason source.Reason // set for a refusal only
	Commit source.ObjectID
	// Excerpts are for the log. Served are those of the plan's commit that the result holds whole, which can verify a citation.
	Excerpts, Served []source.Excerpt
	// Unread are those of several reads that were refused.
	Unread   []Unread
	Revision int // that a write saved
	// QuotesSource says that a write's answer holds words of the repository's, which GitHub has just allowed.
	QuotesSource bool
}

// Unread is one of a call's reads that was refused, while the call as a whole was not.
type Unread struct {
	// Index is its place among the reads that were asked for, from 0.
	Index  int           `json:"index"`
	Path   string        `json:"-"`
	Reason source.Reason `json:"reason"`
}

// Refused is the result of a call that did nothing.
type Refused struct {
	Status string `json:"status"`
	source.Refusal
	Revision *int `json:"revision,omitempty"` // the current one, with Conflict
	// Plain is the refusal's own message. Message adds what only a model can act on, such as which tool to call instead.
	Plain string `json:"-"`
}

// refused is the named tool's result for a call that did nothing.
func refused(name string, refusal *source.Refusal) Refused {
	result := notRead(refusal)
	if Writes(name) {
		result.Status, result.Message = "not-saved", "Nothing was saved. "+refusal.Message
	}
	return result
}

func notRead(refusal *source.Refusal) Refused {
	result := Refused{Status: statusNotRead, Refusal: *refusal, Plain: refusal.Message}
	result.Message = "Nothing was read. " + advised(refusal)
	return result
}

// Outcome implements Result.
func (r Refused) Outcome() Outcome { return Outcome{Status: r.Status, Reason: r.Reason} }

// Text implements Result.
func (r Refused) Text() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s (%s): %s\n", r.Status, r.Reason, r.Message)
	for _, fact := range []struct{ name, value string }{
		{"path", r.Path}, {"field", r.Field}, {"target", r.Target}, {"detail", string(r.Detail)},
		{"suggestions", strings.Join(r.Suggestions, ", ")},
	} {
		if fact.value != "" {
			fmt.Fprintf(&text, "%s: %s\n", fact.name, oneLine(fact.value))
		}
	}
	if r.Size > 0 {
		fmt.Fprintf(&text, "size: %d bytes\n", r.Size)
	}
	return text.String()
}

// Prose is the result of a tool that only agents have, and that holds no source.
type Prose string

// Outcome implements Result.
func (Prose) Outcome() Outcome { return Outcome{Status: "ok"} }

// Text implements Result.
func (p Prose) Text() string { return string(p) }

// Origin opens every result that holds source: what kind it is, and where it is from.
type Origin struct {
	Status string `json:"status"`
	source.Pin
	IsPlanCommit bool `json:"isPlanCommit"`
	WorkingTree  bool `json:"workingTree,omitempty"`
}

func (o Origin) outcome(excerpts ...source.Excerpt) Outcome {
	outcome := Outcome{Status: o.Status, Commit: o.Commit, Excerpts: excerpts}
	for _, excerpt := range excerpts {
		if whole := excerpt.Whole(); o.IsPlanCommit && len(whole.Lines) > 0 {
			outcome.Served = append(outcome.Served, whole)
		}
	}
	return outcome
}

// heading is the first line of a result's text.
func (o Origin) heading(format string, args ...any) *strings.Builder {
	text := &strings.Builder{}
	switch {
	case o.WorkingTree:
		fmt.Fprintf(text, "%s on disk now (NOT the plan's commit): ", o.Repository)
	case o.IsPlanCommit:
		fmt.Fprintf(text, "%s @ %s (the plan's commit): ", o.Repository, o.Commit)
	default:
		fmt.Fprintf(text, "%s @ %s (NOT the plan's commit): ", o.Repository, o.Commit)
	}
	fmt.Fprintf(text, format+"\n", args...)
	return text
}

// More closes a result that can be cut. Next is the complete arguments of the call that goes on.
type More[Fields any] struct {
	Truncated bool    `json:"truncated"`
	Next      *Fields `json:"next,omitempty"`

	namedPlan plan.ID
}

func goOn[Fields any](c *call, next Fields) More[Fields] {
	return More[Fields]{Truncated: true, Next: &next, namedPlan: c.namedPlan}
}

// notice is the last line of a result that was cut, and "" for any other.
func (m More[Fields]) notice() string { return m.noticeFor("this tool again") }

// noticeFor is notice for a result whose rest another tool gives.
func (m More[Fields]) noticeFor(tool string) string {
	if m.Next == nil {
		return ""
	}
	return fmt.Sprintf("[Cut here. For the rest, call %s with %s]\n", tool, withPlanID(m.namedPlan, Arguments(m.Next)))
}

func (m More[Fields]) finish(text *strings.Builder) string { return text.String() + m.notice() }

// oneLine keeps a name from a repository from posing as another line of a result.
func oneLine(name string) string { return source.Printable(name, len(name)) }

// writeIndented does the same for text of several lines, and leaves out long runs of base64.
func writeIndented(text *strings.Builder, content string) {
	for line := range strings.Lines(content) {
		fmt.Fprintf(text, "\t%s\n", source.ElideBase64(strings.TrimSuffix(line, "\n")))
	}
}

// shortID is a commit's id as lists show it to a model. It is long enough to name one commit in the largest repositories.
func shortID(id source.ObjectID) string { return string(id[:min(10, len(id))]) }
