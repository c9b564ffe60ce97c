package claim

import (
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
)

var (
	// cursorFence is the info string with which Cursor cites lines.
	cursorFence = pattern(`^(?:\w+[: ])?(\d+):(\d+):(\S.*)$`)
	// namedFence is an info string with a file, such as go:a.go or go title="a.go".
	namedFence = pattern(`^(?:[\w+#-]+(?::|\s+(?:\w+=)?["']?))?([^\s"':]+\.\w+(?:[:#]L?\d[\dL-]*)?)["']?$`)
	// fileComment is a first line that names a file, and perhaps says something of it.
	fileComment = regexp.MustCompile(`^\s*(?://|#|--|/\*|<!--)\s*(?:(?i:file|in|from|current|before|existing)[:\s(]+)*` +
		`([\w@./\[\]-]+\.\w+(?:[:#]L?\d[\d,L–-]*|,? \(?lines? \d[\d, –-]*\)?)?)(.*)`)
	beforeComment = regexp.MustCompile(`(?im)^\s*(?://|#|--)\s*(?:before|old|current(?:ly)?|existing|today|from|was)\b(?: code)?\s*(?:$|[:(—–-].*)`)
	afterComment  = regexp.MustCompile(`(?im)^\s*(?://|#|--)\s*(?:after|new|proposed|to|becomes|change to|replace with|with|updated|fixed|now)\b.*$`)
	// changeComment shows that a block is not as the code stands.
	changeComment = regexp.MustCompile(`(?im)(?://|#|--|/\*)\s*(?:<-+|←|\+)?\s*(?:new|add|added|changed?|modified|insert|remove|updated?)\b`)
	inBrackets    = regexp.MustCompile(`\([^()]{20,}\)`)
	diffHeader    = regexp.MustCompile(`^(?:---|\+\+\+|\*\*\* Update File:) (?:[ab]/)?(\S+)`)
	// makesPath is a command that makes the paths after it, or shows that they will be there.
	makesPath = regexp.MustCompile(`^\s*(?:\$ )?(?:git add|git mv \S+|mv \S+|cp (?:-\w+ )?\S+|mkdir|touch|cat >>?)\s+(.*)`)
	drawnPath = regexp.MustCompile(`^[\s│├└─|+` + "`" + `-]*([\w@.\[\]/-]+)(?:\s+(?:#|//|←|<-|\(|—|-|\[).*)?\s*$`)
)

// notCode are the languages of blocks that hold commands, output or drawings.
var notCode = []string{"console", "text", "txt", "plaintext", "mermaid", "dot", "output", "log", "tree"}

var shells = []string{"sh", "bash", "shell", "zsh"}

// codeBlock ties a block to the file that it shows, and notes the names and paths that it brings in.
func (r *reader) codeBlock(block *ast.FencedCodeBlock, lead *passage, within setting) {
	var code strings.Builder
	for i := range block.Lines().Len() {
		line := block.Lines().At(i)
		code.WriteString(r.text[line.Start:line.Stop])
	}
	info, infoAt := "", 0
	if block.Info != nil {
		infoAt = block.Info.Segment.Start
		info = strings.TrimRight(r.text[infoAt:block.Info.Segment.Stop], " \r")
	}
	language, _, _ := strings.Cut(strings.ToLower(info), " ")
	if language == "diff" || language == "patch" {
		r.diff(block, lead, within)
		return
	}
	shown, proposed, isLabelled := splitAtComments(code.String())
	places, isCited := r.ownPlace(block, info, infoAt)
	words, isIntroduced := "", lead != nil && (strings.HasSuffix(lead.last().words, ":") || len(lead.last().words) < nearBytes/2)
	if isIntroduced {
		words = lead.last().words
	}
	if places == nil && isIntroduced {
		places = lead.onlyPlace()
	}
	isSaidOfToday := saysToday.MatchString(inBrackets.ReplaceAllString(words, "")) && !ordersChange.MatchString(words)
	isOfToday := isLabelled || (asksToFind.MatchString(words) || isSaidOfToday) &&
		(!leadsToChange.MatchString(words) || endsInVerb.MatchString(words))
	if places == nil && isOfToday {
		places = r.impliedPlace(lead, within, extent(block))
	}
	if places == nil || slices.Contains(notCode, language) ||
		slices.Contains(shells, language) && !strings.HasSuffix(r.claims.Mentions[places[0]].Path, "sh") {
		r.proposedCode(code.String(), language)
		return
	}
	place := r.claims.Mentions[places[0]]
	isDescribed := place.Intent != Edit && !within.proposed && !leadsToChange.MatchString(words) && (!isIntroduced || !lead.last().isOrder())
	isStated := isDescribed && language != "" && (place.HasLines() && !place.Proposed || isIntroduced && showsCode.MatchString(words))
	isOfToday = isOfToday && (language != "" || isLabelled ||
		!describesOutput.MatchString(words+" "+firstLine(shown))) // a block with no language may show what is printed
	isUntouched := !changeComment.MatchString(shown)
	quote := Quote{
		Text: shown, Asserted: isCited || (isOfToday || isStated) && isUntouched,
		Likely: isUntouched && (isDescribed || isSaidOfToday || mayAskToFind.MatchString(words) && place.HasLines()),
	}
	if r.quote(places, quote); !quote.Asserted {
		proposed = code.String()
	}
	r.proposedCode(proposed, language)
}

// splitAtComments separates a block that has "// Before" and "// After" in it.
func splitAtComments(code string) (shown, proposed string, isLabelled bool) {
	label := beforeComment.FindStringIndex(code)
	if label == nil || strings.Count(code[:label[0]], "\n") > 1 { // it may follow a comment that names the file
		return code, "", false
	}
	shown = code[label[1]:]
	if end := afterComment.FindStringIndex(shown); end != nil {
		return shown[:end[0]], shown[end[0]:], true
	}
	return shown, "", true
}

// ownPlace adds the mention that a block makes itself. isCited says that its form shows the code as it is.
func (r *reader) ownPlace(block *ast.FencedCodeBlock, info string, infoAt int) (places []int, isCited bool) {
	var ref reference
	m := Mention{Form: InBlock, Place: Span{infoAt, infoAt + len(info)}}
	found := false
	if match := cursorFence.FindStringSubmatchIndex(info); match != nil {
		n := numbers{startAt: Span{infoAt + match[2], infoAt + match[3]}, endAt: Span{infoAt + match[4], infoAt + match[5]}}
		n.Start, n.End = lineNumber(info[match[2]:match[3]]), lineNumber(info[match[4]:match[5]])
		ref.ranges, found, isCited = []numbers{n}, ref.setPath(info[match[6]:], infoAt+match[6]), true
	} else if match := namedFence.FindStringSubmatchIndex(info); match != nil {
		ref, found = readReference(info[match[2]:match[3]], infoAt+match[2])
	} else if block.Lines().Len() > 0 {
		first := block.Lines().At(0)
		line := r.text[first.Start:min(first.Stop, first.Start+maxReferenceBytes)]
		if match := fileComment.FindStringSubmatchIndex(line); match != nil {
			m.Place = Span{first.Start + match[2], first.Start + match[3]}
			ref, found = readReference(strings.TrimRight(line[match[2]:match[3]], ", "), m.Place.Start)
			found = found && isFileName(ref.paths[0])
			m.Proposed = proposal.MatchString(plain(line[match[4]:]))
		}
	}
	if !found {
		return nil, false
	}
	if m.PathAt, m.Style = ref.pathAt, ref.Style; len(ref.ranges) == 0 {
		m.Intent, m.IntentImplied = New, true // a plan heads the code for a new file so
	}
	return r.addEach(m, ref.paths, ref.ranges), isCited
}

// onlyPlace returns the mentions of the place that a passage's last sentence names, if it names just one.
func (p *passage) onlyPlace() (mentions []int) {
	for _, a := range p.atoms {
		if !a.isPlace() || a.sentence < len(p.sentences)-1 {
			continue
		}
		if mentions != nil && !slices.Equal(mentions, a.mentions) && a.form != LinkTarget {
			return nil
		}
		mentions = a.mentions
	}
	return mentions
}

// impliedPlace adds a mention of the file that a block's passage or section is about.
func (r *reader) impliedPlace(lead *passage, within setting, block Span) []int {
	file, isOne := r.onlyFile(lead.passedOn(within).files)
	if !isOne {
		return nil
	}
	return []int{r.add(Mention{
		Path: file.Path, Style: file.Style, Intent: file.Intent, Form: InBlock, Place: Span{block.Start, block.Start},
		Doubts: Doubts{PathImplied: true, IntentImplied: file.IntentImplied},
	})}
}

// diff quotes the context and the removed lines of each file that a diff changes.
func (r *reader) diff(block *ast.FencedCodeBlock, lead *passage, within setting) {
	var (
		places []int
		old    strings.Builder
		isNew  bool
	)
	finishFile := func() {
		if places == nil && lead != nil {
			places = lead.onlyPlace()
		}
		if places == nil {
			places = r.impliedPlace(lead, within, extent(block))
		}
		if places != nil && strings.Trim(old.String(), ".\n ") != "" {
			r.quote(places, Quote{Text: old.String(), Asserted: true})
		}
		old.Reset()
	}
	for i := range block.Lines().Len() {
		segment := block.Lines().At(i)
		line := r.text[segment.Start:segment.Stop]
		switch header := diffHeader.FindStringSubmatchIndex(line); {
		case header != nil && strings.Contains(line[header[2]:header[3]], "/dev/null"):
			if isNew = line[0] == '-'; !isNew && places != nil {
				r.claims.Mentions[places[0]].Intent = Delete
			}
		case header != nil && (line[0] != '+' || isNew):
			if old.Len() > 0 {
				finishFile()
			}
			var ref reference
			if place := (Span{segment.Start + header[2], segment.Start + header[3]}); ref.setPath(line[header[2]:header[3]], place.Start) {
				m := Mention{Form: InBlock, Place: place, PathAt: ref.pathAt, Intent: Edit}
				if isNew {
					m.Intent = New
				}
				places, isNew = r.addEach(m, ref.paths, nil), false
			}
		case header != nil, strings.HasPrefix(line, "diff "), strings.HasPrefix(line, "index "), strings.HasPrefix(line, `\ No`),
			strings.HasPrefix(line, "new file"), strings.HasPrefix(line, "deleted file"), strings.HasPrefix(line, "*** "):
		case strings.HasPrefix(line, "@@"):
			old.WriteString("...\n")
		case strings.HasPrefix(line, "+"):
			r.introduce(line)
		default:
			old.WriteString(strings.TrimPrefix(line, "-"))
		}
	}
	finishFile()
}

// proposedCode notes the words of code that is not in the repository yet, and the paths that it makes or draws.
func (r *reader) proposedCode(code, language string) {
	r.introduce(code)
	isDrawing := strings.Contains(code, "── ") || language == "" || language == "text"
	for line := range strings.Lines(code) {
		if len(line) > maxReferenceBytes {
			continue
		}
		if match := makesPath.FindStringSubmatch(line); match != nil {
			command, _, _ := strings.Cut(match[1], "&&")
			for word := range strings.FieldsSeq(command) {
				r.claims.Created = append(r.claims.Created, strings.Trim(strings.TrimPrefix(word, "./"), `/"'`))
			}
		} else if !isDrawing {
			continue
		} else if match := drawnPath.FindStringSubmatch(line); match != nil && strings.ContainsAny(match[1], "./") {
			r.claims.Created = append(r.claims.Created, strings.Trim(match[1], "/"))
		}
	}
}

// describesOutput is the words before a block, and its first line, where it has what is printed or a list of steps.
var describesOutput = pattern(`\b(?:shows?|prints?|outputs?|displays?|renders?|looks?|flow|layout|structure|format|behaviou?r|order|`,
	`sequence)\b|: \d+\. |[→│┌]`)

func firstLine(text string) string {
	line, _, _ := strings.Cut(text[:min(len(text), nearBytes)], "\n")
	return line
}
