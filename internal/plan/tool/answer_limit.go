package tool

import (
	"math"
	"strings"

	"github.com/groundplan/groundplan/internal/repo/source"
)

// AnswerLimit is the most text of one answer that an agent shows its model. An agent cuts what is longer, or sets it aside
// in a file, and does not tell the server.
type AnswerLimit struct {
	bytes, lines int
	// byTokens charges dense text more than its bytes, for a limit that could otherwise hold too many tokens.
	byTokens bool
}

// The limits. At its default settings and against a scripted model, Claude Code 2.1.358 showed a whole answer of about 50,000
// characters, Codex 0.177.3 40,000 bytes, Gemini CLI 0.72.0 40,000 characters, Copilot CLI 1.0.102 20,480 bytes, and opencode 1.19.5
// 51,200 bytes in 2,000 lines.
var (
	// AnyAgent is within Copilot CLI's 20,480 bytes and opencode's 2,000 lines. No token is less than a byte, so it is
	// within Claude Code's 25,000 tokens as well.
	AnyAgent = AnswerLimit{bytes: 20_000, lines: 1_990}
	// ClaudeCode is within that agent's 50,000 characters and, by estimate, its 25,000 tokens.
	ClaudeCode = AnswerLimit{bytes: 49_000, lines: math.MaxInt, byTokens: true}
)

// What is kept free around a page, for its heading and the call that goes on. An answer that needs more is sent in parts.
const (
	framingBytes = 1_200
	framingLines = 20
	// A line's number and the tab after it take numberBytes, or numberCost where tokens count.
	numberBytes = 6
	numberCost  = 10
)

// budget is what a tool may fill with numbered lines.
func (l AnswerLimit) budget() source.Budget {
	budget := l.proseBudget()
	budget.PerLine, budget.ElideBase64 = numberBytes, true
	if l.byTokens {
		budget.PerLine = numberCost
	}
	return budget
}

// proseBudget is what a tool may fill with lines that are not numbered.
func (l AnswerLimit) proseBudget() source.Budget {
	return source.Budget{Chars: l.bytes - framingBytes, InBytes: true, ByTokens: l.byTokens}
}

// holds reports whether the agent shows all of an answer.
func (l AnswerLimit) holds(answer string) bool {
	return l.proseBudget().Cost(answer) <= l.bytes && strings.Count(answer, "\n") < l.lines
}

// beginning returns as much of a text as fits one answer with the usual framing and with beside. It ends at a line's end,
// unless the first line alone is too long.
func (l AnswerLimit) beginning(text, beside string) string {
	const least = 1000 // so that a page gets somewhere, however much stands beside it
	budget := l.proseBudget()
	budget.Chars = max(least, budget.Chars-budget.Cost(beside))
	linesLeft, end := max(1, l.lines-framingLines-strings.Count(beside, "\n")), 0
	for line := range strings.Lines(budget.Beginning(text)) {
		if linesLeft == 0 {
			break
		}
		linesLeft, end = linesLeft-1, end+len(line)
	}
	return text[:end]
}
