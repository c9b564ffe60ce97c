package search

import (
	"errors"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/base/literals"
	"github.com/groundplan/groundplan/internal/base/trigram"
	"github.com/groundplan/groundplan/internal/repo/source"
)

const maxInstructions = 5000 // of a compiled pattern

// pattern is a query, with what is known to be true of every line that it matches.
type pattern struct {
	program *syntax.Prog
	// exact is the query if it is a case-sensitive literal, which needs no further check.
	exact []byte
	// clauses must all hold. One holds when the line has any of its literals.
	clauses []literals.Clause
	run     run
}

func compile(query string, isRegex, ignoreCase bool) (*pattern, error) {
	if strings.Contains(query, "\n") {
		return nil, source.BadArgument("query", "A match is within one line, so the query cannot hold a line break.")
	}
	flags := syntax.Perl &^ syntax.OneLine
	if !isRegex {
		flags |= syntax.Literal
	}
	if ignoreCase {
		flags |= syntax.FoldCase
	}
	tree, err := syntax.Parse(query, flags)
	if broken, ok := errors.AsType[*syntax.Error](err); ok {
		return nil, source.BadArgument("query", "The pattern is not valid RE2 (%s: %s). "+
			"It allows no look-around, back-reference or repeat of over 1,000.",
			broken.Code, source.Printable(broken.Expr, 60)).Because(source.BrokenPattern)
	}
	if err != nil {
		return nil, err
	}
	if !confine(tree) {
		return nil, source.BadArgument("query", `A match is within one line, so the pattern cannot hold \n.`).Because(source.PatternSpansLines)
	}
	program, err := syntax.Compile(tree.Simplify())
	if err != nil || len(program.Inst) > maxInstructions {
		return nil, source.BadArgument("query", "The pattern is too complex. Use smaller repeat counts.")
	}
	p := &pattern{program: program, clauses: literals.Required(tree), run: longestRun(tree).vectorized()}
	if !isRegex && !ignoreCase {
		p.exact = []byte(query)
	}
	return p, nil
}

// confine rewrites a pattern so that in a text of many lines it matches what it would in each alone.
// It reports false for a pattern that spells out a line break.
func confine(re *syntax.Regexp) bool {
	switch re.Op {
	case syntax.OpLiteral:
		return !slices.Contains(re.Rune, '\n')
	case syntax.OpAnyChar:
		re.Op = syntax.OpAnyCharNotNL
	case syntax.OpBeginText:
		re.Op = syntax.OpBeginLine
	case syntax.OpEndText:
		re.Op = syntax.OpEndLine
	}
	return !slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return !confine(sub) })
}

// mayHold returns the chunks of an index block in which every clause may hold.
func (p *pattern) mayHold(block trigram.Block) uint64 {
	chunks := ^uint64(0)
	for _, c := range p.clauses {
		var some uint64
		for _, folded := range c.Folded {
			some |= block.MayHold(folded)
		}
		chunks &= some
	}
	return chunks
}
