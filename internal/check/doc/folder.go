package doc

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// MaxFolderFiles is how many files a folder that is one plan may have.
const MaxFolderFiles = 500

// A plan that is a folder is one text on the service. A line such as these stands before each of its files, and the first says where
// the folder lies in the repository.
//
//	<!-- groundplan: folder specs/001-fees -->
//	<!-- groundplan: file tasks.md -->
var folderMark = regexp.MustCompile(`(?m)^<!-- groundplan:(\\*) (folder|file) (.+) -->[ \t\r]*(?:\n|\z)`)

// Folder is the files of a plan's text. A text that marks none is one file without a name.
type Folder struct {
	// Path is where it lies in the repository, or "" if that is not known.
	Path  string
	Files []File
}

// File is one of a folder's. Its Name is from the folder, with slashes.
type File struct{ Name, Text string }

// Part is where a text has one of its files, without the line that marks it.
type Part struct {
	Name string
	Span
}

// IsPartName reports whether a folder that is a plan may have a file of that name: one in Markdown, within it, and not hidden.
func IsPartName(name string) bool {
	extension := strings.ToLower(path.Ext(name))
	return isMarkable(name) && (extension == ".md" || extension == ".markdown") && !strings.Contains("/"+name, "/.")
}

func isMarkable(name string) bool {
	const maxBytes = 1000
	return fs.ValidPath(name) && len(name) <= maxBytes && !strings.Contains(name, "-->") && !strings.Contains(name, `\`) &&
		!strings.ContainsFunc(name, unicode.IsControl)
}

// FileMarkedBy returns the name of the file that a line stands before, or "".
func FileMarkedBy(line string) string {
	if mark := folderMark.FindStringSubmatch(line); mark != nil && mark[1] == "" && mark[2] == "file" && IsPartName(mark[3]) {
		return mark[3]
	}
	return ""
}

// FolderMarkedBy returns the path of the folder that a line gives, or "".
func FolderMarkedBy(line string) string {
	if mark := folderMark.FindStringSubmatch(line); mark != nil && mark[1] == "" && mark[2] == "folder" && isMarkable(mark[3]) {
		return mark[3]
	}
	return ""
}

// PartsOf returns where the folder lies that a text is, and its parts in order. It has none unless the text is a folder.
func PartsOf(text string) (folder string, parts []Part) {
	if !strings.Contains(text, "<!-- groundplan: file ") {
		return "", nil
	}
	for _, at := range folderMark.FindAllStringSubmatchIndex(text, -1) {
		switch kind, name := text[at[4]:at[5]], text[at[6]:at[7]]; {
		case at[2] != at[3]: // it is escaped
		case kind == "folder" && parts == nil && isMarkable(name):
			folder = name
		case kind == "file" && IsPartName(name) && len(parts) < MaxFolderFiles:
			if last := len(parts) - 1; last >= 0 {
				parts[last].End = at[0]
			}
			parts = append(parts, Part{name, Span{at[1], len(text)}})
		}
	}
	return folder, parts
}

// Unpack returns the files of a text whose lines end in line feeds. What somebody has typed above the first belongs to that, and a
// file that is marked twice has both texts.
func Unpack(text string) Folder {
	where, parts := PartsOf(text)
	if parts == nil {
		return Folder{Files: []File{{Text: UnescapeMarks(text, folderMark)}}}
	}
	folder := Folder{Path: where}
	for i, part := range parts {
		own := strings.TrimPrefix(text[part.Start:part.End], "\n")
		if i < len(parts)-1 {
			own = strings.TrimSuffix(own, "\n")
		}
		if above := strings.TrimSpace(folderMark.ReplaceAllString(text[:parts[0].Start], "")); i == 0 && above != "" {
			own = above + "\n\n" + own
		}
		own = UnescapeMarks(own, folderMark)
		// Some file systems do not tell the cases apart.
		if at := slices.IndexFunc(folder.Files, func(f File) bool { return strings.EqualFold(f.Name, part.Name) }); at >= 0 {
			folder.Files[at].Text = WithLastLineEnded(folder.Files[at].Text) + "\n" + own
		} else {
			folder.Files = append(folder.Files, File{part.Name, own})
		}
	}
	return folder
}

// IsOneText reports whether it is a plain text, and no folder.
func (f Folder) IsOneText() bool { return len(f.Files) == 1 && f.Files[0].Name == "" }

// Pack reverses Unpack.
func (f Folder) Pack() string {
	if f.IsOneText() {
		return EscapeMarks(f.Files[0].Text, folderMark)
	}
	var text strings.Builder
	if isMarkable(f.Path) {
		text.WriteString("<!-- groundplan: folder " + f.Path + " -->\n")
	}
	for i, file := range f.Files {
		if i > 0 {
			text.WriteString("\n")
		}
		text.WriteString("<!-- groundplan: file " + file.Name + " -->\n\n" + EscapeMarks(file.Text, folderMark))
	}
	return text.String()
}

// WithLastLineEnded adds a line feed to a text whose last line has none.
func WithLastLineEnded(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}

const markOpening = "<!-- groundplan:"

// EscapeMarks keeps the lines that match a mark from being taken for one, with a backslash after its colon. The pattern must match
// any number of those.
func EscapeMarks(text string, mark *regexp.Regexp) string {
	return mark.ReplaceAllStringFunc(text, func(line string) string { return strings.Replace(line, markOpening, markOpening+`\`, 1) })
}

// UnescapeMarks reverses EscapeMarks.
func UnescapeMarks(text string, mark *regexp.Regexp) string {
	return mark.ReplaceAllStringFunc(text, func(line string) string { return strings.Replace(line, markOpening+`\`, markOpening, 1) })
}

// HoldsSteps reports whether a file is the one in which the tools that write a plan as a folder keep its steps.
func HoldsSteps(name string) bool { return path.Base(name) == "tasks.md" }

// stepsOfParts finds the steps of a folder as they are found in its files: in those that hold the steps, or else in each.
func (d *Document) stepsOfParts(parts []Part) (steps []Step) {
	hasTasks := slices.ContainsFunc(parts, func(part Part) bool { return HoldsSteps(part.Name) })
	for _, part := range parts {
		if hasTasks && !HoldsSteps(part.Name) {
			continue
		}
		file, err := Parse(d.Text[part.Start:part.End])
		if err != nil {
			continue
		}
		for _, step := range file.ownSteps() {
			step.Start, step.End = part.Start+step.Start, part.Start+step.End
			step.Line = d.LineAt(step.Start)
			steps = append(steps, step)
		}
	}
	return steps[:min(len(steps), MaxSteps)]
}
