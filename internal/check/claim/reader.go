package claim

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	east "github.com/yuin/goldmark/extension/ast"
)

// frontMatter is about the plan, and not part of it.
var frontMatter = regexp.MustCompile(`\A---\r?\n\w+:(?s:.*?)\n---\r?\n`)

// reader reads one text, block by block.
type reader struct {
	claims *Claims
	text   string
	number int
	site   Site
	first  int // the index of this text's first mention

	frontMatterEnd int

	sections []section
	// lead is the passage just before the present block, if there is one.
	lead *passage
	// names are this text's, with offsets in place of their lines.
	names []Name
}

// section is what a heading says of all that stands under it.
type section struct {
	level int
	setting
}

// setting is what a block inherits from the headings, labels and list items above it.
type setting struct {
	// intent is for a path that opens a passage.
	intent           Intent
	intentImplied    bool
	proposed, hedged bool
	// files are those that the section or the item is about.
	files []subject
}

// subject is a file that later lines and code may belong to.
type subject struct {
	mention int
}

func (r *reader) section() *setting {
	if len(r.sections) == 0 {
		r.sections = []section{{}}
	}
	return &r.sections[len(r.sections)-1].setting
}

// within returns a setting with what it does not say itself taken from the section.
func (r *reader) within(inner setting) setting {
	outer := r.section()
	if inner.intent == "" {
		inner.intent, inner.intentImplied = outer.intent, outer.intentImplied
	}
	if inner.files == nil {
		inner.files = outer.files
	}
	inner.proposed, inner.hedged = inner.proposed || outer.proposed, inner.hedged || outer.hedged
	return inner
}

func (r *reader) blocks(parent ast.Node, inherited setting) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		lead := r.lead
		r.lead = nil
		if node.Pos() < r.frontMatterEnd-1 && node.Pos() >= 0 {
			continue
		}
		switch node := node.(type) {
		case *ast.Heading:
			r.heading(node)
		case *ast.Paragraph, *ast.TextBlock:
			r.lead = r.read(r.inline(node), extent(node), r.within(inherited))
			r.noteSubjects(r.lead)
		case *ast.FencedCodeBlock:
			r.codeBlock(node, lead, r.within(inherited))
		case *ast.List:
			under := lead.passedOn(inherited)
			for item := node.FirstChild(); item != nil; item = item.NextSibling() {
				r.lead = nil
				r.blocks(item, under)
			}
		case *east.Table:
			r.table(node, r.within(lead.passedOn(inherited)))
		case *ast.Blockquote:
			r.blocks(node, inherited)
		case *ast.LinkReferenceDefinition:
			r.read(r.inline(node), extent(node), r.within(inherited))
		}
	}
}

func extent(block ast.Node) Span {
	lines := block.Lines()
	if lines.Len() == 0 {
		return Span{}
	}
	return Span{lines.At(0).Start, lines.At(lines.Len() - 1).Stop}
}

func (r *reader) heading(heading *ast.Heading) {
	for len(r.sections) > 1 && r.sections[len(r.sections)-1].level >= heading.Level {
		r.sections = r.sections[:len(r.sections)-1]
	}
	outer := *r.section()
	outer.files = slices.Clip(outer.files)
	r.lead = r.read(r.inline(heading), extent(heading), outer)
	own := r.lead.passedOn(outer)
	if title := r.lead.last().words; heading.Level > 1 {
		isToday := sectionOfToday.MatchString(title) && !r.lead.last().isOrder()
		own.proposed = !isToday && (outer.proposed || sectionOfChange.MatchString(r.lead.sentences[0].words) || r.lead.last().proposed)
		own.hedged = own.hedged || sectionOfElsewhere.MatchString(title)
	} else {
		own = setting{intent: own.intent, intentImplied: own.intentImplied}
	}
	r.sections = append(r.sections, section{heading.Level, own})
}

// noteSubjects adds the files that a passage labels as those to work on to its section.
func (r *reader) noteSubjects(p *passage) {
	const most = 8
	for _, a := range p.atoms {
		if files := &r.section().files; a.kind == pathAtom && len(a.mentions) > 0 && len(*files) < most && fileLabel.MatchString(p.before(a)) {
			*files = append(*files, subject{a.mentions[0]})
		}
	}
}

// onlyFile returns a mention of the one file that some subjects are of.
func (r *reader) onlyFile(files []subject) (Mention, bool) {
	if len(files) == 0 {
		return Mention{}, false
	}
	first := r.claims.Mentions[files[0].mention]
	return first, !slices.ContainsFunc(files, func(s subject) bool { return r.claims.Mentions[s.mention].Path != first.Path })
}

// add records a mention, and returns its index.
func (r *reader) add(m Mention) int {
	m.Text, m.Intent = r.number, cmp.Or(m.Intent, Evidence)
	r.claims.Mentions = append(r.claims.Mentions, m)
	return len(r.claims.Mentions) - 1
}

// finish puts the mentions in the order of the text, and gives them and the names their lines.
func (r *reader) finish() {
	mentions := r.claims.Mentions[r.first:]
	slices.SortStableFunc(mentions, func(a, b Mention) int { return cmp.Or(a.Place.Start-b.Place.Start, a.Offset()-b.Offset()) })
	line, counted := 1, 0
	lineAt := func(offset int) int {
		line, counted = line+strings.Count(r.text[counted:offset], "\n"), offset
		return line
	}
	for i := range mentions {
		mentions[i].Line = lineAt(mentions[i].Place.Start)
	}
	line, counted = 1, 0
	slices.SortStableFunc(r.names, func(a, b Name) int { return a.Line - b.Line })
	for _, name := range r.names {
		if !r.claims.named[name.Word] {
			r.claims.named[name.Word] = true
			r.claims.Names = append(r.claims.Names, Name{name.Word, r.number, lineAt(name.Line)})
		}
	}
}
