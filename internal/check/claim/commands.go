package claim

import (
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/groundplan/groundplan/internal/check/doc"
	"github.com/groundplan/groundplan/internal/check/lang"
	"github.com/groundplan/groundplan/internal/repo/filekind"
)

// Command is some shell that a plan means to be run.
type Command struct {
	At
	Script string
	// IsBlock says that it is a block of its own, whose lines follow that of At.
	IsBlock bool
}

// runner matches a line that starts a program whose targets or tests a repository declares, or that takes a file away.
var runner = regexp.MustCompile(`(?m)(?:^|[\s;&(/])(?:make|just|task|npm|pnpm|yarn|bun|composer|tox|pytest|go test|cargo test|jest|vitest|` +
	`mocha|playwright test|node --test|rspec|rails test|phpunit|pest|mix test|flutter test|dart test|mvnw?|gradlew?|git mv|git rm) `)

// noCommand is what a sentence says of a command that is not to be run here.
const noCommand = lang.Example | lang.Maybe | lang.Absent | lang.Elsewhere | lang.Old | lang.Rename | lang.Arrow

// inlineCommands finds the code spans that are commands.
func (r *reader) inlineCommands(p *passage) {
	for i, a := range p.atoms {
		if a.form != CodeSpan || !strings.Contains(a.code, " ") || !runner.MatchString(a.code) {
			continue
		}
		context := p.contextOf(a)
		isOpen := context.IsAside || context.IsDoubted || a.before.Tail(6).Has(lang.Not) || a.after.Head(3).Has(lang.Or) || a.before.Tail(3).Has(lang.Or)
		isMade := a.before.Trim(lang.Atom|listing).Tail(6).Has(lang.Makes|lang.Named|lang.Delete) || a.after.Head(3).Has(lang.New) ||
			p.setting.purpose.Intent == New
		if isMade {
			r.plan.Made = append(r.plan.Made, a.code)
		} else if !isOpen && !a.sentence.says.Is(noCommand) && !r.namesOtherRepository(r.sentenceBefore(p, i)) {
			r.plan.Commands = append(r.plan.Commands, Command{At: r.at(a.place.Start), Script: a.code})
		}
	}
}

// namesOtherRepository reports whether the words that lead to a command are such as "in the billing repository".
func (r *reader) namesOtherRepository(prose string) bool {
	return r.isAbout(prose, lang.OfRepository) && !r.isAbout(prose, lang.OfThisRepository)
}

// opensWithCommand tells shell from the other things that a block without a language may hold.
var opensWithCommand = regexp.MustCompile(`\A(?:\s*#.*\n)*\s*(?:\$ |\./|[A-Z_]+=|[a-z]+ [^|\n]*(?:\n|\z))`)

var prompt = regexp.MustCompile(`(?m)^[ \t]*\$ `)

// commandBlock notes a block of shell. Of a session with prompts, the other lines are what was printed.
func (r *reader) commandBlock(block *ast.FencedCodeBlock, code, language string, lead *passage, within setting) {
	isShell := shells[language] || language == "console" || language == "" && opensWithCommand.MatchString(code)
	if !isShell || within.isAside || within.isDoubted || lead.intro().says.Is(noCommand) || !runner.MatchString(code) {
		return
	}
	if lead != nil && r.namesOtherRepository(string(r.prose[max(lead.whole.Start, lead.whole.End-longestGap):lead.whole.End])) {
		return
	}
	if prompt.MatchString(code) {
		var typed strings.Builder
		for line := range strings.Lines(code) {
			if command, isTyped := strings.CutPrefix(strings.TrimSpace(line), "$ "); isTyped {
				typed.WriteString(command)
			}
			typed.WriteByte('\n')
		}
		code = typed.String()
	}
	r.plan.Commands = append(r.plan.Commands, Command{At: r.at(doc.Extent(block).Start), Script: code, IsBlock: true})
}

// unnamedTests notes an order to write tests, if neither its passage nor its section names a file for them.
func (r *reader) unnamedTests(p *passage) {
	isOrdered := false
	for i, word := range p.words {
		isOfTests := p.words[i+1:].Head(4).Until(clauseEnds | lang.Atom).Has(lang.Test | lang.Named) // "a test for" is Named
		isOrdered = isOrdered || word.Is(lang.Order) && word.Is(lang.Makes) && isOfTests
	}
	if !isOrdered {
		return
	}
	files := slices.Clone(p.setting.files)
	for _, a := range p.atoms {
		files = append(files, a.mentions...)
	}
	isTest := func(i int) bool {
		return r.plan.Mentions[i].Form != InCommand && filekind.OfPath(r.plan.Mentions[i].Path) == filekind.Test
	}
	r.plan.HasUnnamedTests = r.plan.HasUnnamedTests || !slices.ContainsFunc(files, isTest)
}
