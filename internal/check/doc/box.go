package doc

import (
	"regexp"

	"github.com/yuin/goldmark/ast"
)

// box is what a task begins with. Beside " " and "x", tools and editors write "/" for work under way, and "~", "-", "!",
// ">" or "?" with meanings that differ between them, none of which is "done". A star after it marks the task as optional.
var box = regexp.MustCompile(`^\[([ xX/~!>?-])\](?:\\?\*)?(?:\s|$)`)

// Box is the mark at the start of a task.
type Box struct {
	// IsTicked says that the task is done, and IsBegun that it is done or under way.
	IsTicked, IsBegun bool
}

// BoxAt returns the box with which the first line of a list's item starts, if it has one.
func BoxAt(line string) (found Box, exists bool) {
	match := box.FindStringSubmatch(line)
	if match == nil {
		return Box{}, false
	}
	isTicked := match[1] == "x" || match[1] == "X"
	return Box{IsTicked: isTicked, IsBegun: isTicked || match[1] == "/"}, true
}

func (f *finder) boxOf(item ast.Node) (found Box, exists bool) {
	first := item.FirstChild()
	if item.Kind() != ast.KindListItem || first == nil || first.Lines().Len() == 0 ||
		first.Kind() != ast.KindTextBlock && first.Kind() != ast.KindParagraph {
		return Box{}, false
	}
	line := first.Lines().At(0)
	return BoxAt(f.Text[line.Start:line.Stop])
}

// countBoxes adds the boxes that are nested in a block, at any depth, to a step's, and reports whether it found any.
func (f *finder) countBoxes(step *Step, block ast.Node) (foundAny bool) {
	for child := block.FirstChild(); child != nil; child = child.NextSibling() {
		if child.Kind() != ast.KindList && child.Kind() != ast.KindListItem {
			continue
		}
		found, hasBox := f.boxOf(child)
		if hasBox && !found.IsTicked {
			step.OpenBoxes++
		}
		step.Begun = step.Begun || found.IsBegun
		foundAny = f.countBoxes(step, child) || hasBox || foundAny
	}
	return foundAny
}
