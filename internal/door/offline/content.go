package offline

import (
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check/doc"
	"github.com/groundplan/groundplan/internal/plan"
)

// Content is what a plan says, in the one form in which a copy on disk and a revision on the service are compared and merged. Its lines
// end in line feeds, its front matter is fenced, and it has no link.
type Content struct {
	doc.Folder
	// Assumptions are ticked if anyone has confirmed them.
	Assumptions []plan.Entry
}

// ContentOf returns that of a document on the service.
func ContentOf(body string, assumptions []plan.Entry) Content {
	content := Content{Folder: doc.Unpack(plan.WithLF(strings.TrimPrefix(body, "\ufeff")))}
	for i, file := range content.Files {
		content.Files[i].Text = bodyOf(file.Text) // somebody may have pasted a whole file there
	}
	for _, assumption := range assumptions {
		content.Assumptions = append(content.Assumptions, plan.Entry{Text: EvenText(assumption.Text), IsTicked: assumption.IsTicked})
	}
	return content
}

// EvenText returns an assumption's text as a file gives it back: without blank space at its ends, or at those of its lines.
func EvenText(text string) string {
	lines := strings.Split(strings.TrimSpace(plan.WithLF(text)), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " \t")
	}
	return strings.Join(lines, "\n")
}

// bodyOf returns a text without its link, and with its front matter fenced.
func bodyOf(text string) string {
	for {
		file := File{text: text}
		if file.front().linkText == "" {
			return file.Body()
		}
		text = file.withoutLink()
	}
}

// IsEmpty reports whether nothing is written, whatever is assumed.
func (c Content) IsEmpty() bool {
	return !slices.ContainsFunc(c.Files, func(file doc.File) bool { return strings.TrimSpace(file.Text) != "" })
}

// IsSame reports whether two contents differ at most in the order of their files, and in the blank space at the ends of those.
func (c Content) IsSame(other Content) bool {
	return slices.Equal(c.Assumptions, other.Assumptions) && c.hasSameFiles(other, plan.IsSameText)
}

func (c Content) saysTheSame(other Content) bool {
	return slices.EqualFunc(c.Assumptions, other.Assumptions, func(a, b plan.Entry) bool { return a.Text == b.Text }) &&
		c.hasSameFiles(other, func(a, b string) bool {
			return plan.Document{Body: strings.TrimSpace(a)}.SaysTheSame(plan.Document{Body: strings.TrimSpace(b)})
		})
}

func (c Content) hasSameFiles(other Content, isSame func(a, b string) bool) bool {
	return len(c.Files) == len(other.Files) && !slices.ContainsFunc(c.Files, func(file doc.File) bool {
		text, exists := other.textOf(file.Name)
		return !exists || !isSame(file.Text, text)
	})
}

func (c Content) textOf(name string) (text string, exists bool) {
	if at := slices.IndexFunc(c.Files, func(file doc.File) bool { return file.Name == name }); at >= 0 {
		return c.Files[at].Text, true
	}
	return "", false
}

// padded is a text in three parts: the blank lines at its start, its whole lines, and the blank space at its end, with the last line end.
type padded struct{ before, lines, after string }

func paddingOf(text string) padded {
	start := len(text) - len(strings.TrimLeft(text, " \t\n"))
	if start == len(text) {
		return padded{after: "\n"}
	}
	start, end := strings.LastIndexByte(text[:start], '\n')+1, len(strings.TrimRight(text, " \t\n"))
	return padded{text[:start], text[start:end] + "\n", text[end:]}
}

// around returns other whole lines with the same padding.
func (p padded) around(lines string) string {
	if lines == "" {
		return ""
	}
	return p.before + strings.TrimSuffix(lines, "\n") + p.after
}
