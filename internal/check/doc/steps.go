package doc

import (
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/util"

	"github.com/groundplan/groundplan/internal/check/lang"
	"github.com/groundplan/groundplan/internal/repo/source"
)

const (
	// MaxSteps is how many steps a plan has. Any after those are only text.
	MaxSteps      = 500
	maxTitleChars = 200
)

// Step is a step as a plan's body has it.
type Step struct {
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
	// Under is the names of the headings and groups that it stands under.
	Under []string `json:"-"`
}

var numberedHeading = regexp.MustCompile(`^[^\pL\pN]*\d+(?:\.\d+)*(?:[.):]?\s|[、．）])`)

// finder goes through the blocks of one body.
type finder struct {
	*Document
	// steps are sure ones. The others count only if there are none, in this order. The labelled begin at a paragraph such as
	// "**Step 1:** …". The grouped are numbered items under the subheadings of a heading such as "Implementation".
	steps, labelled, phases, grouped, otherBoxes []Step
	// nextNumber would go on from the last of the steps, or is 0. Text that is not indented ends a list, but not its numbering.
	nextNumber int
	// title is the plan's one heading of the first level, which is over everything and so tells no steps apart. It may be nil.
	title ast.Node
}

// Steps returns the steps that a body already has, in order: "Step N" and "Task N" headings, the items of task lists, and the
// numbered items or headings under a heading such as "Steps". What is nested in a step is part of it.
func (d *Document) Steps() []Step {
	if _, parts := PartsOf(d.Text); parts != nil {
		return d.stepsOfParts(parts)
	}
	return d.ownSteps()
}

func (d *Document) ownSteps() []Step {
	f := finder{Document: d, title: titleOf(d.Root)}
	var above []heading
	for block := d.Root.FirstChild(); block != nil; block = block.NextSibling() {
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
	for _, found := range [][]Step{f.steps, f.labelled, f.phases, f.grouped, f.otherBoxes} {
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
	h := heading{level: node.Level, isList: f.Lexicon().IsAbout(text, lang.OfSteps), isOthers: f.Lexicon().IsAbout(text, lang.OfNoSteps)}
	if node != f.title {
		h.name = text
	}
	if node.Lines().Len() == 0 || slices.ContainsFunc(above, func(h heading) bool { return h.isStep }) {
		return h
	}
	isUnderList := len(above) > 0 && above[len(above)-1].isList && !above[len(above)-1].isOthers && above[len(above)-1].level > 1
	h.isStep = lang.StepNumber().MatchString(text) || isUnderList && numberedHeading.MatchString(text)
	h.isPhase = lang.PhaseNumber().MatchString(text) && !slices.ContainsFunc(above, func(h heading) bool { return h.isPhase })
	if h.isStep {
		f.steps = append(f.steps, f.section(node, text, namesOf(above)))
	} else if h.isPhase {
		h.isOthers, f.phases = false, append(f.phases, f.section(node, text, namesOf(above)))
	}
	return h
}

// section is the step that a heading begins. Here and below, under is the names of what encloses the steps.
func (f *finder) section(node *ast.Heading, title string, under []string) Step {
	step, hasBoxes := Step{Title: title, Start: f.StartOf(node), End: len(f.Text), Under: under}, false
	for next := node.NextSibling(); next != nil; next = next.NextSibling() {
		if other, isHeading := next.(*ast.Heading); isHeading && other.Level <= node.Level {
			step.End = f.StartOf(next)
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
	return block.Kind() == ast.KindParagraph && isEmphasis && bold.Level == 2 && lang.StepNumber().MatchString(f.textOf(bold))
}

// labelledSection is the step that a label begins. It goes on to the next label or heading.
func (f *finder) labelledSection(label ast.Node, under []string) Step {
	step := Step{Title: f.textOf(label), Start: f.StartOf(label), End: len(f.Text), Under: under}
	for next := label.NextSibling(); next != nil; next = next.NextSibling() {
		if next.Kind() == ast.KindHeading || f.isStepLabel(next) {
			step.End = f.StartOf(next)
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
		nearest.isList = nearest.isList || f.Lexicon().IsAbout(text, lang.OfSteps)
		nearest.isOthers = nearest.isOthers || f.Lexicon().IsAbout(text, lang.OfNoSteps)
		under = append(under, text)
	}
	switch {
	case list.IsOrdered() && f.nextNumber > 1 && list.Start == f.nextNumber:
		f.steps[len(f.steps)-1].End = f.StartOf(list)
		f.numberedSteps(list, under)
	case nearest.isOthers || outer.isOthers:
		f.otherBoxes = append(f.otherBoxes, f.tasks(list, under)...)
	case list.IsOrdered() && nearest.isList:
		f.numberedSteps(list, under)
	default:
		if tasks := f.tasks(list, under); len(tasks) > 0 {
			f.steps, f.nextNumber = append(f.steps, tasks...), 0
		} else if list.IsOrdered() && outer.isList {
			f.grouped = append(f.grouped, f.items(list, under)...)
		}
	}
}

func (f *finder) numberedSteps(list *ast.List, under []string) {
	if items := f.items(list, under); len(items) > 0 {
		f.steps, f.nextNumber = append(f.steps, items...), list.Start+list.ChildCount()
	}
}

// items returns every item of a list.
func (f *finder) items(list *ast.List, under []string) (steps []Step) {
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		if step, hasText := f.item(item, under); hasText {
			steps = append(steps, step)
		}
	}
	return steps
}

// tasks returns the items that have a box, also where plain items group them.
func (f *finder) tasks(list *ast.List, under []string) (steps []Step) {
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		if _, hasBox := f.boxOf(item); hasBox {
			if step, hasText := f.item(item, under); hasText {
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
				steps = append(steps, f.tasks(nested, inGroup)...)
			}
		}
	}
	return steps
}

func (f *finder) item(item ast.Node, under []string) (step Step, hasText bool) {
	if !item.HasChildren() {
		return step, false
	}
	step = Step{Title: box.ReplaceAllString(f.textOf(item.FirstChild()), ""), Start: f.StartOf(item)}
	step.End = max(step.Start, f.EndOf(item))
	own, hasBox := f.boxOf(item)
	step.Begun, step.Under = own.IsBegun, under
	f.countBoxes(&step, item)
	step.Ticked = own.IsTicked && step.OpenBoxes == 0
	return step, !hasBox || step.Title != "" || item.ChildCount() > 1
}

// textOf returns the beginning of a block's text, on one line and without its marks.
func (f *finder) textOf(block ast.Node) string {
	var text strings.Builder
	_ = ast.Walk(block, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if link, isLink := node.(*ast.AutoLink); isLink && entering {
			text.Write(link.Label(f.Source))
		}
		if part, isText := node.(*ast.Text); isText && entering {
			written := part.Segment.Value(f.Source)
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

func (f *finder) complete(steps []Step) []Step {
	for i, step := range steps {
		steps[i].Line, steps[i].Title = f.LineAt(step.Start), source.Printable(step.Title, maxTitleChars)
	}
	return steps
}
