package step

import (
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/util"

	"github.com/groundplan/groundplan/internal/base/markdown"
	"github.com/groundplan/groundplan/internal/repo/source"
)

const (
	// MaxSteps is how many steps a plan has. Any after those are only text.
	MaxSteps      = 500
	maxTitleChars = 200
)

// Written is a step as a plan's body has it.
type Written struct {
	Title string `json:"title"`
	// Start and End are its bytes in the body, with all that belongs to it, and Line is the first of its lines.
	Start int `json:"start"`
	End   int `json:"end"`
	Line  int `json:"line"`
	// Ticked says that it has a box or, for a heading, boxes, and that all in it are ticked. Begun says that one is ticked or
	// marked as under way. OpenBoxes counts those nested in it that are not ticked.
	Ticked    bool `json:"ticked,omitempty"`
	Begun     bool `json:"begun,omitempty"`
	OpenBoxes int  `json:"openBoxes,omitempty"`
	// Words are some of those of its text, sorted, by which it is known again once it is reworded.
	Words []string `json:"words"`
	// Actions are those of its verbs that say what is done, such as "add" and "remove", sorted.
	Actions []string `json:"actions,omitempty"`
	// Section is the words of the headings and groups that it stands under, sorted.
	Section []string `json:"section,omitempty"`

	// under is the names of those, while Find is at work.
	under []string
}

const numberPattern = `\s*#?(?:[A-Z]?\d+(?:\.\d+)*[a-z]?\b|[A-Z]\s*(?:[:.)—–-]|$))`

var (
	stepHeading     = regexp.MustCompile(`^\W*(?:\d+[.)]\s*)?(?i:step|task)` + numberPattern)
	phaseHeading    = regexp.MustCompile(`^\W*(?:\d+[.)]\s*)?(?i:phase|stage|milestone)` + numberPattern)
	numberedHeading = regexp.MustCompile(`^\W*\d+(?:\.\d+)*[.):]?\s`)
	// listHeading is over a plan's steps, and otherHeading over lists that only look like them.
	listHeading  = regexp.MustCompile(`(?i)\b(?:steps|tasks|to-?dos?|implementation|work items|changes)\b|^\W*(?:the )?plan\W*$`)
	otherHeading = regexp.MustCompile(`(?i)criteria|acceptance|definition of done|done when|assumptions|questions|checklist|reproduc|` +
		`verification|test plan|manual test|out of scope|non-goals|next steps|future|follow-up|requirements|goals|risks|notes|` +
		`decisions|rollback|(?:recent|breaking) changes|` +
		`(?:^\W*(?:[\d.)]+ )?|(?:and|&|manual|automated|final) )validation\W*(?:$|steps|plan|and |& )`) // "Input validation" is work
)

// finder goes through the blocks of one body.
type finder struct {
	body   string
	source []byte
	// steps are sure ones. The others count only if there are none, in this order. The labelled begin at a paragraph such as
	// "**Step 1:** …". The grouped are numbered items under the subheadings of a heading such as "Implementation".
	steps, labelled, phases, grouped, otherBoxes []Written
	// nextNumber would go on from the last of the steps, or is 0. Text that is not indented ends a list, but not its numbering.
	nextNumber int
	// title is the plan's one heading of the first level, which is over everything and so tells no steps apart. It may be nil.
	title ast.Node
}

// Find returns the steps that a body already has, in order: "Step N" and "Task N" headings, the items of task lists, and the
// numbered items or headings under a heading such as "Steps". What is nested in a step is part of it.
func Find(body string) []Written {
	text := body
	if rest, hasMark := strings.CutPrefix(body, "\ufeff"); hasMark {
		text = "\n\n\n" + rest // as many bytes as the byte order mark, which would hide a step on the first line
	}
	document, err := markdown.Parse(text)
	if err != nil {
		return nil
	}
	f := finder{body: body, source: document.Source, title: titleOf(document.Root)}
	var above []heading
	for block := document.Root.FirstChild(); block != nil; block = block.NextSibling() {
		switch block := block.(type) {
		case *ast.Heading:
			above = slices.DeleteFunc(above, func(h heading) bool { return h.level >= block.Level })
			above = append(above, f.heading(block, above))
			f.nextNumber = 0
		case *ast.List:
			if !slices.ContainsFunc(above, func(h heading) bool { return h.isStep }) {
				f.list(block, above)
			}
		case *ast.Paragraph:
			if f.isStepLabel(block) && (len(above) == 0 || !above[len(above)-1].isOthers) {
				f.labelled = append(f.labelled, f.labelledSection(block, namesOf(above)))
			}
		}
	}
	for _, found := range [][]Written{f.steps, f.labelled, f.phases, f.grouped, f.otherBoxes} {
		if len(found) > 0 {
			return f.complete(found[:min(len(found), MaxSteps)])
		}
	}
	return nil
}

func titleOf(root ast.Node) (title ast.Node) {
	for block := root.FirstChild(); block != nil; block = block.NextSibling() {
		if heading, isHeading := block.(*ast.Heading); isHeading && heading.Level == 1 {
			if title != nil {
				return nil
			}
			title = heading
		}
	}
	return title
}

// heading is one that the present block is under.
type heading struct {
	// name is its text, or "" for the plan's title.
	name                              string
	level                             int
	isStep, isPhase, isList, isOthers bool
}

func namesOf(headings []heading) (names []string) {
	for _, h := range headings {
		names = append(names, h.name)
	}
	return names
}

func (f *finder) heading(node *ast.Heading, above []heading) heading {
	text := f.textOf(node)
	h := heading{level: node.Level, isList: listHeading.MatchString(text), isOthers: otherHeading.MatchString(text)}
	if node != f.title {
		h.name = text
	}
	if node.Lines().Len() == 0 || slices.ContainsFunc(above, func(h heading) bool { return h.isStep }) {
		return h
	}
	isUnderList := len(above) > 0 && above[len(above)-1].isList && !above[len(above)-1].isOthers && above[len(above)-1].level > 1
	h.isStep = stepHeading.MatchString(text) || isUnderList && numberedHeading.MatchString(text)
	h.isPhase = phaseHeading.MatchString(text) && !slices.ContainsFunc(above, func(h heading) bool { return h.isPhase })
	if h.isStep {
		f.steps = append(f.steps, f.section(node, text, namesOf(above)))
	} else if h.isPhase {
		h.isOthers, f.phases = false, append(f.phases, f.section(node, text, namesOf(above)))
	}
	return h
}

// section is the step that a heading begins. Here and below, under is the names of what encloses the steps.
func (f *finder) section(node *ast.Heading, title string, under []string) Written {
	step, hasBoxes := Written{Title: title, Start: f.startOf(node), End: len(f.body), under: under}, false
	for next := node.NextSibling(); next != nil; next = next.NextSibling() {
		if other, isHeading := next.(*ast.Heading); isHeading && other.Level <= node.Level {
			step.End = f.startOf(next)
			break
		}
		if next.Kind() == ast.KindList && f.countBoxes(&step, next) {
			hasBoxes = true
		}
	}
	step.Ticked = hasBoxes && step.OpenBoxes == 0
	return step
}

// isStepLabel reports whether a block is a paragraph that begins with "Step N" or "Task N" in bold.
func (f *finder) isStepLabel(block ast.Node) bool {
	bold, isEmphasis := block.FirstChild().(*ast.Emphasis)
	return block.Kind() == ast.KindParagraph && isEmphasis && bold.Level == 2 && stepHeading.MatchString(f.textOf(bold))
}

// labelledSection is the step that a label begins. It goes on to the next label or heading.
func (f *finder) labelledSection(label ast.Node, under []string) Written {
	step := Written{Title: f.textOf(label), Start: f.startOf(label), End: len(f.body), under: under}
	for next := label.NextSibling(); next != nil; next = next.NextSibling() {
		if next.Kind() == ast.KindHeading || f.isStepLabel(next) {
			step.End = f.startOf(next)
			break
		}
	}
	return step
}

// list takes the steps of a list that is not nested.
func (f *finder) list(list *ast.List, above []heading) {
	var nearest, outer heading
	under := namesOf(above)
	if len(above) > 0 {
		nearest = above[len(above)-1]
	}
	if len(above) > 1 && above[len(above)-2].level > 1 { // a title is over everything, so it says nothing
		outer = above[len(above)-2]
	}
	if label, isParagraph := list.PreviousSibling().(*ast.Paragraph); isParagraph && len(f.textOf(label)) < 40 { // such as "**Steps:**"
		text := f.textOf(label)
		nearest.isList, nearest.isOthers = nearest.isList || listHeading.MatchString(text), nearest.isOthers || otherHeading.MatchString(text)
		under = append(under, text)
	}
	end := f.endOf(list, len(f.body))
	switch {
	case list.IsOrdered() && f.nextNumber > 1 && list.Start == f.nextNumber:
		f.steps[len(f.steps)-1].End = f.startOf(list)
		f.numberedSteps(list, end, under)
	case nearest.isOthers || outer.isOthers:
		f.otherBoxes = append(f.otherBoxes, f.tasks(list, end, under)...)
	case list.IsOrdered() && nearest.isList:
		f.numberedSteps(list, end, under)
	default:
		if tasks := f.tasks(list, end, under); len(tasks) > 0 {
			f.steps, f.nextNumber = append(f.steps, tasks...), 0
		} else if list.IsOrdered() && outer.isList {
			f.grouped = append(f.grouped, f.items(list, end, under)...)
		}
	}
}

func (f *finder) numberedSteps(list *ast.List, end int, under []string) {
	if items := f.items(list, end, under); len(items) > 0 {
		f.steps, f.nextNumber = append(f.steps, items...), list.Start+list.ChildCount()
	}
}

// items returns every item of a list that ends at a byte.
func (f *finder) items(list *ast.List, end int, under []string) (steps []Written) {
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		if step, hasText := f.item(item, end, under); hasText {
			steps = append(steps, step)
		}
	}
	return steps
}

// tasks returns the items that have a box, also where plain items group them.
func (f *finder) tasks(list *ast.List, end int, under []string) (steps []Written) {
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		if _, hasBox := f.boxOf(item); hasBox {
			if step, hasText := f.item(item, end, under); hasText {
				steps = append(steps, step)
			}
			continue
		}
		inGroup := under
		for child := item.FirstChild(); child != nil; child = child.NextSibling() {
			if child == item.FirstChild() && child.Kind() != ast.KindList && child.NextSibling() != nil {
				inGroup = append(slices.Clip(under), f.textOf(child))
			}
			if nested, isList := child.(*ast.List); isList {
				steps = append(steps, f.tasks(nested, f.endOf(nested, f.endOf(item, end)), inGroup)...)
			}
		}
	}
	return steps
}

func (f *finder) item(item ast.Node, listEnd int, under []string) (step Written, hasText bool) {
	if !item.HasChildren() {
		return step, false
	}
	step = Written{Title: box.ReplaceAllString(f.textOf(item.FirstChild()), ""), Start: f.startOf(item)}
	step.End = max(step.Start, f.endOf(item, listEnd))
	own, hasBox := f.boxOf(item)
	step.Begun, step.under = own.IsBegun, under
	f.countBoxes(&step, item)
	step.Ticked = own.IsTicked && step.OpenBoxes == 0
	return step, !hasBox || step.Title != "" || item.ChildCount() > 1
}

// endOf returns where a block ends, given where its parent does.
func (f *finder) endOf(block ast.Node, parentEnd int) int {
	if next := block.NextSibling(); next != nil {
		return min(parentEnd, f.startOf(next))
	}
	return parentEnd
}

// startOf returns where the line starts on which a block does.
func (f *finder) startOf(block ast.Node) int {
	at := block.Pos()
	if block.Lines().Len() > 0 && block.Kind() != ast.KindFencedCodeBlock {
		at = block.Lines().At(0).Start
	}
	if at < 0 {
		return len(f.body)
	}
	return strings.LastIndexByte(f.body[:at], '\n') + 1
}

// textOf returns the beginning of a block's text, on one line and without its marks.
func (f *finder) textOf(block ast.Node) string {
	var text strings.Builder
	_ = ast.Walk(block, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if link, isLink := node.(*ast.AutoLink); isLink && entering {
			text.Write(link.Label(f.source))
		}
		if part, isText := node.(*ast.Text); isText && entering {
			written := part.Segment.Value(f.source)
			if !part.IsRaw() {
				written = util.UnescapePunctuations(util.ResolveEntityNames(util.ResolveNumericReferences(written)))
			}
			text.Write(written)
			if part.SoftLineBreak() || part.HardLineBreak() {
				text.WriteByte(' ')
			}
		}
		if text.Len() > 8*maxTitleChars {
			return ast.WalkStop, nil
		}
		return ast.WalkContinue, nil
	})
	return strings.Join(strings.Fields(text.String()), " ")
}

func (f *finder) complete(steps []Written) []Written {
	line, counted := 1, 0
	var lastUnder []string
	for i, step := range steps {
		start := max(counted, step.Start)
		line, counted = line+strings.Count(f.body[counted:start], "\n"), start
		steps[i].Line, steps[i].Title = line, source.Printable(step.Title, maxTitleChars)
		steps[i].Words, steps[i].Actions = wordsOf(f.body[step.Start:step.End]), actionsIn(f.body[step.Start:step.End])
		if i > 0 && slices.Equal(step.under, lastUnder) {
			steps[i].Section = steps[i-1].Section
		} else {
			steps[i].Section = sectionOf(step.under)
		}
		steps[i].under, lastUnder = nil, step.under
	}
	return steps
}
