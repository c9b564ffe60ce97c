package survey

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/groundplan/groundplan/internal/check"
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/doc"
	"github.com/groundplan/groundplan/internal/check/rule"
	"github.com/groundplan/groundplan/internal/repo/clone"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/repo/symbol"
)

// realPlan is a plan as it was first committed, checked against the commit before that.
type realPlan struct {
	listed
	files, own []string
	texts      []*doc.Document
	commit     *remembering
	checker    check.Checker
	checked    checked
}

// checked is a plan's claims, and the report of each of its files.
type checked struct {
	*claim.Plan
	reports  []citation.Report
	subjects []rule.Subject
	outcomes []rule.Outcome
	result   check.Result
}

func openPlan(ctx context.Context, row listed, options Options, parsers *symbol.Parsers) (*realPlan, error) {
	before, err := clone.Open(ctx, filepath.Join(options.Clones, row.repository), row.commit+"^")
	if err != nil {
		return nil, err
	}
	listing, err := before.Git(ctx, "ls-tree", "-r", "-z", "--name-only", row.commit, "--", row.path)
	if err != nil {
		return nil, err
	}
	p := &realPlan{listed: row, own: strings.Split(strings.TrimSuffix(listing, "\x00"), "\x00"), commit: remember(before, options.Cache)}
	for _, file := range p.own {
		if path.Ext(file) != ".md" {
			continue
		}
		text, err := before.Git(ctx, "show", row.commit+":"+file)
		if err != nil {
			return nil, err
		}
		parsed, err := doc.Parse(text)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		p.files, p.texts = append(p.files, file), append(p.texts, parsed)
	}
	p.checker = check.Checker{Commit: p.commit, Parsers: parsers, Redactor: before.Redactor, Repository: path.Base(row.repository)}
	p.checked, err = p.check(ctx, p.texts)
	return p, err
}

func (p *realPlan) check(ctx context.Context, texts []*doc.Document) (checked, error) {
	owner, name, _ := strings.Cut(p.repository, "/")
	site := claim.Site{Host: "github.com", Pin: source.Pin{Repository: source.Repository{Owner: owner, Name: name}, Commit: p.commit.Commit}}
	c := checked{Plan: &claim.Plan{Files: map[int]string{}, Own: p.own}}
	for i, text := range texts {
		c.Add(i, text, site)
		c.Files[i] = p.files[i]
		if isTasks := func(file string) bool { return path.Base(file) == "tasks.md" }; isTasks(p.files[i]) || !slices.ContainsFunc(p.files, isTasks) {
			c.AddSteps(i, text)
		}
	}
	result, err := p.checker.Check(ctx, c.Plan)
	for i := 0; i < len(texts) && err == nil; i++ {
		c.reports, c.subjects, c.outcomes = append(c.reports, result.ReportOf(i)), result.Subjects, result.Outcomes
	}
	c.result = result
	return c, err
}

// isAlarm reports whether a citation fails the check.
func isAlarm(c citation.Citation) bool { return c.State.IsWrong() }

// where names a line of one of the plan's files, as the first columns of a label do.
func (p *realPlan) where(text, line int) string {
	return fmt.Sprintf("%s\t%s\t%s:%d", p.repository, p.listed.commit, p.files[text], line)
}

func (p *realPlan) countAlarms(t *tally, labels map[string]bool) {
	for i, report := range p.checked.reports {
		lines := strings.Split(p.texts[i].Text, "\n")
		for _, c := range report.Citations {
			t.citations++
			key := fmt.Sprintf("%s\t%s\t%s", p.where(i, c.Line), c.Rule, c.String())
			t.detail("citation", key, c.State, c.Intent, c.Symbol, c.Checked)
			if c.Rule != "" {
				t.byRule[c.Rule] = t.byRule[c.Rule].plus(ruleTally{raised: 1})
			}
			isTrue, isLabelled := labels[key]
			switch line := source.Beginning(strings.TrimSpace(lines[c.Line-1]), 500); {
			case isAlarm(c):
				t.byRule[c.Rule] = t.byRule[c.Rule].plus(ruleTally{alarms: 1, wrong: count(!isTrue), unlabelled: count(!isLabelled)})
				t.detail("alarm", key, map[bool]string{true: fmt.Sprint(isTrue), false: "unlabelled"}[isLabelled], c.Problem, line)
			case c.Rule != "":
				t.detail("remark", key, c.Problem, line)
			}
		}
		t.byRule["unknown-name"] = t.byRule["unknown-name"].plus(ruleTally{raised: len(report.UnknownNames)})
	}
}

var (
	anyFile      = regexp.MustCompile(`[\w./-]+\.\w+\b`)
	anyLine      = regexp.MustCompile(`(?i)(?:\b(?:lines?|zeilen?|líneas?|lignes?|linhas?)|строк[аие]|라인) (\d+)|第 ?(\d+) ?行|(\d+) ?(?:行目|번째 줄)`)
	lastOfNumber = regexp.MustCompile(`\d\D*$`)
)

// countReferences finds references without the checker: outside blocks, any word that ends the path of a file, and any "line 12".
func (p *realPlan) countReferences(t *tally) {
	names := map[string][]string{}
	for _, entry := range p.commit.Tree() {
		if entry.Type == source.TypeFile {
			names[source.Base(entry.Path)] = append(names[source.Base(entry.Path)], "/"+entry.Path)
		}
	}
	for i, text := range p.texts {
		covered := p.covered(i)
		prose := outsideBlocks(text)
		note := func(start, end int) {
			t.references++
			if !covered[end-1] {
				t.unrecognised++
				around := strings.ToValidUTF8(prose[max(0, start-70):min(len(prose), end+40)], "")
				t.detail("unrecognised", p.where(i, text.LineAt(start)), prose[start:end], strings.Join(strings.Fields(around), " "))
			}
		}
		for _, at := range anyFile.FindAllStringIndex(prose, -1) {
			word := prose[at[0]:at[1]]
			if slices.ContainsFunc(names[path.Base(word)], func(file string) bool { return strings.HasSuffix(file, "/"+strings.TrimLeft(word, "./")) }) {
				note(at[0], at[1])
			}
		}
		for _, at := range anyLine.FindAllStringIndex(prose, -1) {
			note(at[0], at[0]+lastOfNumber.FindStringIndex(prose[at[0]:at[1]])[0]+1)
		}
	}
}

// outsideBlocks returns a text with its fenced code blanked out. Front matter stays.
func outsideBlocks(text *doc.Document) string {
	prose := []byte(text.Text)
	_ = ast.Walk(text.Root, func(node ast.Node, _ bool) (ast.WalkStatus, error) {
		if node.Kind() == ast.KindFencedCodeBlock && text.StartOf(node) > 0 {
			code := doc.Extent(node)
			copy(prose[code.Start:], strings.Repeat(" ", code.End-code.Start))
		}
		return ast.WalkContinue, nil
	})
	return string(prose)
}

// covered says of each byte of a text whether it is part of a citation.
func (p *realPlan) covered(text int) []bool {
	covered := make([]bool, len(p.texts[text].Text))
	for _, m := range p.checked.Mentions {
		if _, isCited := p.checked.reports[text].Of(m); isCited {
			for _, span := range []doc.Span{m.Place, m.StartAt} {
				copy(covered[span.Start:span.End], slices.Repeat([]bool{true}, span.End-span.Start))
			}
		}
	}
	return covered
}
