package claim

import (
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/groundplan/groundplan/internal/check/doc"
	"github.com/groundplan/groundplan/internal/check/lang"
)

var (
	// cursorFence is the info string with which Cursor cites lines.
	cursorFence = regexp.MustCompile(`^(?:\w+[: ])?(\d+):(\d+):(\S.*)$`)
	// namedFence is an info string with a file, such as go:a.go or go title="a.go".
	namedFence = regexp.MustCompile(`^(?:[\w+#-]+(?::|\s+(?:\w+=)?["']?))?([^\s"':]+\.\w+(?:[:#]L?\d[\dL-]*)?)["']?$`)
	// fileComment is a first line that names a file after at most a label, and perhaps says something of it.
	fileComment = regexp.MustCompile(`^\s*(?://|#|--|/\*|<!--)\s*(?:\pL+[:：\s(]+){0,2}` +
		`([\w@./\[\]()$-]+\.\w+(?:[:#]L?\d[\d,L–-]*|,? \(?lines? \d[\d, –-]*\)?)?)(.*)`)
	// comment captures what a line's comment says, after any arrow that points to the code.
	comment     = regexp.MustCompile(`(?m)(?:^|\s)(?://|#|--|/\*)[ \t]*(?:<-+|←|\+)?[ \t]*(.{0,40})`)
	pieceOfCode = regexp.MustCompile(`[=…;{]|\.\.\.|\w\(`)

	// notCode are the languages of blocks that hold commands, output or drawings.
	notCode = set(`console text txt plaintext mermaid dot output log tree`)
	shells  = set(`sh bash shell zsh`)
)

// codeBlock ties a block to the file that it shows, and notes the names and paths that it brings in.
func (r *reader) codeBlock(block *ast.FencedCodeBlock, lead *passage, within setting) {
	code, info := string(block.Lines().Value(r.document.Source)), doc.Span{}
	if block.Info != nil {
		info.Start = block.Info.Segment.Start
		info.End = info.Start + len(strings.TrimRight(r.text[info.Start:block.Info.Segment.Stop], " \r"))
	}
	language, _, _ := strings.Cut(strings.ToLower(info.In(r.text)), " ")
	if language == "diff" || language == "patch" {
		r.diff(block, lead, within)
		return
	}
	r.commandBlock(block, code, language, lead, within)
	shown := r.readComments(code)
	places, isCited := r.ownPlace(block, info, within)
	intro := lead.intro()
	if places == nil && intro.words != nil {
		places = lead.onlyPlace()
	}
	isOfToday := shown.isLabelled || intro.showsToday()
	if places == nil && isOfToday {
		places = r.guessedPlace(lead, within, block)
	}
	if places == nil || notCode[language] || shells[language] && !strings.HasSuffix(r.plan.Mentions[places[0]].Path, "sh") {
		r.proposedCode(block, code, language, within)
		if !isOfToday {
			r.listing(block, code, language, nil, lead, within)
		}
		return
	}
	place := r.plan.Mentions[places[0]]
	isDescribed := place.Intent != Edit && within.stance != Proposed && !intro.leadsToChange() && !intro.asksForChange()
	isStated := isDescribed && language != "" && (place.HasLines() && place.Stance != Proposed || intro.leadsToCode()) ||
		place.HasLines() && language != "" && (place.Stance == Current && within.stance == Current && !intro.says.Is(lang.Example) ||
			place.Form == InBlock && place.Sentence.Is(lang.See|lang.From)) // "SOURCE: a.go:3-9"
	isOfToday = isOfToday && (language != "" || shown.isLabelled) // a block with no language may be an outline, or what is printed
	isLikely := intro.speaksOfToday() || intro.showsToday() || place.HasLines() && isDescribed
	quote := Quote{
		Text: shown.code, At: doc.Extent(block).Start, Verbatim: isCited || isOfToday,
		Asserted: isCited || (isOfToday || isStated) && !shown.isChanged, Likely: isLikely && !shown.isChanged,
	}
	r.quote(places, quote)
	if quote.Asserted {
		code = shown.proposed
	}
	r.proposedCode(block, code, language, within)
	r.listing(block, code, language, places, lead, within)
}

// intro is the sentence that leads to a block. It has no words if there is none.
type intro struct{ sentence }

func (p *passage) intro() intro {
	const short = 12
	if p == nil || !p.last().words.Last().Is(lang.Colon) && len(p.last().words) > short {
		return intro{}
	}
	return intro{*p.last()}
}

// leadsToChange reports whether the words announce code that is to be, or only a sketch.
func (in intro) leadsToChange() bool {
	return in.says.Is(lang.To|lang.With|lang.Will|lang.Named|lang.Makes|lang.Edit|lang.Example|lang.Sketch|lang.Arrow) ||
		in.says.Is(lang.Like) && in.words.Last().Is(lang.Colon) ||
		in.words.Skip(opening).First().Is(lang.About)
}

// speaksOfToday reports whether the words end with today's code, and not with what takes its place.
func (in intro) speaksOfToday() bool {
	words := in.words.Outside()
	if len(in.words) < 8 { // as in "a.go (current)"
		words = in.words
	}
	// In "add it after the existing check" and "replace the old code with" today's code is only a landmark.
	isLandmark := in.says.Is(lang.Makes|lang.Like) || words.Has(lang.About) || words.Since(lang.Today|lang.Old).Has(lang.With|lang.To|lang.Named)
	isLandmark = isLandmark || isOrder(words) && !in.says.Is(lang.Find)
	const start, end = 4, 8 // in the middle of a long sentence the word is of something else
	return (words.Head(start).Union() | words.Tail(end).Union()).Is(lang.Today|lang.Old) && !isLandmark && (in.words.Last().Is(lang.Colon) || !in.isProposal)
}

// showsToday reports whether the words say that the block is the code as it stands: "currently:", "find this:", "… replace:".
func (in intro) showsToday() bool {
	words := in.words.Outside().Trim(lang.Colon)
	endsInVerb := words.Trim(lang.Article).Last().Is(lang.Find) && in.words.Last().Is(lang.Colon)
	order := words.Skip(opening)
	asksToFind := order.First().Is(lang.Find) && !order.First().Is(lang.Edit|lang.From) &&
		order.SkipOne().Only(lang.Article|lang.Thing|lang.Line|lang.Atom|lang.In|lang.About|lang.Comma)
	// As in "a.go:3, the following line:".
	endsInLine := words.Last().Is(lang.Line) && in.words.Last().Is(lang.Colon) && !in.isProposal && !in.says.Is(lang.Makes|lang.About)
	return endsInVerb || asksToFind || endsInLine || in.speaksOfToday() && !in.leadsToChange()
}

// leadsToCode reports whether the words end as "a.go reads:" and "in a.go:" do.
func (in intro) leadsToCode() bool {
	words := in.words.Trim(lang.Colon).Trim(lang.Atom | lang.Comma)
	return in.words.Last().Is(lang.Colon) && words.Last().Is(lang.Is|lang.Has|lang.Use|lang.In|lang.From)
}

// shownCode is a block as its own comments describe it.
type shownCode struct {
	// code is all of it, unless "// Before" and "// After" part it from what is proposed. Then isLabelled is set.
	code, proposed string
	isLabelled     bool
	// isChanged says that a comment marks a line as new or changed.
	isChanged bool
}

func (r *reader) readComments(code string) shownCode {
	shown, start := shownCode{code: code}, 0
	for _, at := range comment.FindAllStringSubmatchIndex(code, -1) {
		words := r.document.Lexicon().Append(nil, code[at[2]:at[3]])
		isLabel := words.Skip(lang.Thing).SkipOne().Skip(lang.Thing).First().Is(clauseEnds)
		holdsCode := pieceOfCode.MatchString(code[at[2]:at[3]])
		switch first := words.First(); {
		case isLabel && holdsCode && first.Is(lang.Old|lang.Today): // the old code is in the comment, so the rest is the new
			shown.isChanged = true
		case !shown.isLabelled && isLabel && first.Is(lang.Old|lang.Today|lang.From) && strings.Count(code[:at[2]], "\n") <= 1:
			line, _, _ := strings.Cut(code[at[2]:], "\n")
			start = at[2] + len(line)
			shown = shownCode{code: code[start:], isLabelled: true}
		case shown.isLabelled && at[0] >= start && first.Is(lang.About|lang.Will|lang.To|lang.With|lang.Edit|lang.Named):
			shown.code, shown.proposed = code[start:at[0]], code[at[0]:]
			return shown
		case first.Is(lang.Action) && !words.Has(lang.Article): // "Extend this pattern" marks no line
			shown.isChanged = true
		}
	}
	return shown
}

// ownPlace adds the mention that a block makes itself. isCited says that its form shows the code as it is.
func (r *reader) ownPlace(block *ast.FencedCodeBlock, info doc.Span, within setting) (places []int, isCited bool) {
	var ref reference
	m, isPath := Mention{Form: InBlock, Place: info, Context: Context{IsAside: within.isAside, IsDoubted: within.isDoubted}}, false
	written := info.In(r.text)
	if match := cursorFence.FindStringSubmatchIndex(written); match != nil {
		ref = readLines(written[match[2]:match[3]]+"-"+written[match[4]:match[5]], info.Start+match[2])
		isPath, isCited = ref.setPath(written[match[6]:], info.Start+match[6]), true
	} else if match := namedFence.FindStringSubmatchIndex(written); match != nil {
		ref, isPath = readReference(written[match[2]:match[3]], info.Start+match[2])
	} else if block.Lines().Len() > 0 {
		first := block.Lines().At(0)
		line := r.text[first.Start:min(first.Stop, first.Start+maxReferenceBytes)]
		if match := fileComment.FindStringSubmatchIndex(line); match != nil {
			m.Place = doc.Between(first.Start+match[2], first.Start+match[3])
			ref, isPath = readReference(strings.TrimRight(m.Place.In(r.text), ", "), m.Place.Start)
			isPath = isPath && IsFileName(ref.paths[0])
			remark := newSentence(r.document.Lexicon().Append(nil, line[:match[2]]+" "+line[match[4]:]).Skip(clauseEnds), r.document.Lexicon())
			m.Sentence = remark.says
			if remark.isProposal {
				m.Stance = Proposed
			}
		}
	}
	if !isPath {
		return nil, false
	}
	m.PathAt, m.Style = ref.pathAt, ref.Style
	if len(ref.ranges) == 0 {
		m.Purpose = Purpose{New, Suspected} // a plan heads the code for a new file so
	}
	return r.add(m, ref.paths, ref.ranges), isCited
}

// onlyPlace returns the mentions of the place that a passage's last sentence names, if it names just one.
func (p *passage) onlyPlace() (mentions []int) {
	for _, a := range p.atoms {
		if !a.isPlace() || a.sentence != p.last() {
			continue
		}
		if mentions != nil && !slices.Equal(mentions, a.mentions) && a.form != LinkTarget {
			return nil
		}
		mentions = a.mentions
	}
	return mentions
}

// guessedPlace adds a mention of the file that a block's passage or section is about.
func (r *reader) guessedPlace(lead *passage, within setting, block ast.Node) []int {
	m, exists := r.guess(nil, lead.passedOn(within))
	if !exists {
		return nil
	}
	m.Form, m.PathAt, m.Place = InBlock, doc.Span{}, doc.Between(doc.Extent(block).Start, doc.Extent(block).Start)
	return r.add(m, []string{m.Path}, nil)
}
