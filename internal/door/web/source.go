package web

import (
	"cmp"
	"fmt"
	"html/template"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/tool"
	"github.com/groundplan/groundplan/internal/repo/source"
)

const (
	// viewerChars is how much of a file one page shows. It holds 10,000 ordinary lines.
	viewerChars = 600_000
	// An excerpt has about this many lines around those that are cited.
	excerptMargin = 30
	excerptChars  = 120_000
)

// found is a tool's result as a page shows it: one of the two is set.
type found[Result any] struct {
	Result  *Result
	Refusal *tool.Refused
}

// look calls a tool as the person, so that nothing it shows counts as served to the plan.
func look[Result, Arguments any](v visit, name string, arguments Arguments, budget source.Budget) (found[Result], tool.Result, error) {
	var f found[Result]
	result, err := v.Tools.Run(v.r.Context(), v.caller, tool.Request{
		Plan: v.plan.ID, Tool: name, Arguments: tool.Arguments(arguments), Budget: budget,
	})
	if typed, ok := result.(Result); ok {
		f.Result = &typed
	} else if refused, ok := result.(tool.Refused); ok {
		refused.Message = refusedInWords(refused)
		f.Refusal = &refused
		if refused.Reason == source.Preparing {
			v.w.Header().Set("Refresh", "2")
		}
	}
	return f, result, err
}

type crumb struct{ Name, Path string }

type sourcePage struct {
	found[tool.File]
	Path      string
	Crumbs    []crumb
	Directory *tool.Directory
	Blocks    [][]sourceLine
	Marked    source.LineRange
	// Preview is a Markdown file as a document. CanPreview says that the file has one, whether or not it is shown.
	Preview    template.HTML
	CanPreview bool
	OnGitHub   string
}

func (v visit) sourcePage() sourcePage {
	page := sourcePage{Path: strings.Trim(v.text("path"), "/")}
	for dir := page.Path; dir != ""; dir = source.Parent(dir) {
		page.Crumbs = append([]crumb{{source.Base(dir), dir}}, page.Crumbs...)
	}
	page.Marked = source.LineRange{Start: v.number("from"), End: cmp.Or(v.number("to"), v.number("from"))}
	page.OnGitHub = citation.Permalink(v.Plans.GitHubWeb, v.plan.Pin, citation.Target{Path: page.Path})
	return page
}

// Facts says how much of the file is shown, and what was done to it.
func (page sourcePage) Facts() string {
	file := page.Result
	facts := []string{counted(file.TotalLines, "line", "lines"), size(int64(file.Size))}
	if file.TotalLines == 0 {
		facts[0] = "An empty file"
	} else if file.Truncated || file.StartLine > 1 {
		facts[0] = "Lines " + figure(file.StartLine) + "–" + figure(file.EndLine) + " of " + figure(file.TotalLines)
	}
	if file.Encoding != "" {
		facts = append(facts, "decoded from "+string(file.Encoding))
	}
	if file.Redactions > 0 {
		facts = append(facts, counted(file.Redactions, "credential", "credentials")+" hidden")
	}
	return strings.Join(facts, " · ")
}

// MissingLine says that the file ends before a marked line, in the same words as the page's script. It is "" if it does not.
func (page sourcePage) MissingLine() string {
	total, missing := page.Result.TotalLines, page.Marked.End
	if missing <= total {
		return ""
	} else if page.Marked.Start > total {
		missing = page.Marked.Start
	}
	return fmt.Sprintf("The file has no line %d. It ends at line %d.", missing, total)
}

// SkipsTheStart reports whether the file has more than a byte order mark before what is shown.
func (page sourcePage) SkipsTheStart() bool { return page.Result.StartByte > len("\uFEFF") }

// read loads the file or folder. It begins at the first of the lines in starts from which the marked ones are reached.
func (page *sourcePage) read(v visit, selection source.Selection, chars int, starts ...int) (err error) {
	for _, selection.StartLine = range slices.Compact(starts) {
		var result tool.Result
		arguments := tool.FileArguments{Path: page.Path, Selection: selection}
		if page.found, result, err = look[tool.File](v, "get_file_at", arguments, source.Budget{Chars: chars}); err != nil {
			return err
		}
		if directory, ok := result.(tool.Directory); ok {
			directory.Entries = foldersFirst(directory.Entries)
			page.Directory = &directory
		}
		file := page.Result
		if file == nil || !file.Truncated || page.Marked.End < file.EndLine || page.Marked.Start > file.TotalLines {
			break
		}
	}
	return nil
}

func foldersFirst(entries source.Tree) source.Tree {
	place := map[bool]int{false: 1}
	return slices.SortedStableFunc(slices.Values(entries), func(a, b source.Entry) int {
		return place[a.Type == source.TypeDir] - place[b.Type == source.TypeDir]
	})
}

func (page *sourcePage) colour(v visit, text string, firstLine int) error {
	return v.plan.Share().Run(v.r.Context(), func() error {
		page.Blocks = highlight(page.Path, text, firstLine, page.Marked)
		return nil
	})
}

func showSource(v visit) error {
	if v.r.Form.Has("go") { // nothing was offered for what was typed, as when searching is off
		return v.goTo("%s", sourceLink(v.plan.ID, readPlace(v.text("go")).Target))
	}
	page := v.sourcePage()
	starts := []int{0, max(0, page.Marked.Start-50), max(0, page.Marked.Start)}
	if err := page.read(v, source.Selection{Cursor: v.text("cursor")}, viewerChars, starts...); err != nil {
		return err
	}
	if file := page.Result; file != nil {
		isMarkdown := slices.Contains([]string{".md", ".markdown"}, strings.ToLower(path.Ext(page.Path)))
		page.CanPreview = isMarkdown && file.StartLine == 1 && !file.Truncated && len(file.Content) <= plan.MaxBodyChars
		if page.CanPreview && page.Marked.Start == 0 && !v.r.Form.Has("plain") {
			page.Preview = v.markdown(prose{text: file.Content, isDocument: true, path: page.Path}).HTML
		}
		if page.Preview == "" {
			if err := page.colour(v, file.Content, file.StartLine); err != nil {
				return err
			}
		}
	}
	return render(v, http.StatusOK, "source", page)
}

// excerptPart shows cited lines with some around them or, if "bare" is given, alone.
func excerptPart(v visit) error {
	page := v.sourcePage()
	first, margin := max(0, page.Marked.Start), excerptMargin
	if v.r.Form.Has("bare") {
		margin = 0
	}
	selection := source.Selection{EndLine: max(first, page.Marked.End) + margin}
	if first == 0 {
		selection.EndLine = 10 * excerptMargin
	}
	err := page.read(v, selection, excerptChars, max(0, first-10*margin), first)
	if err == nil && page.Refusal != nil && page.Refusal.Field == "startLine" { // the file is far shorter than that
		err = page.read(v, source.Selection{}, excerptChars, 0)
	}
	if file := page.Result; err == nil && file != nil {
		text, skipped := fromTopLevel(file.Content, min(first, file.TotalLines)-margin-file.StartLine)
		err = page.colour(v, text, file.StartLine+skipped)
	}
	if err != nil {
		return err
	}
	return renderPart(v, http.StatusOK, "source", "excerpt", page)
}

// fromTopLevel drops up to that many lines, as far as one that is unindented after a blank one. Colouring that began anywhere
// else might begin within a comment or a string.
func fromTopLevel(text string, most int) (rest string, dropped int) {
	rest, offset, number, afterBlank := text, 0, 0, false
	for line := range strings.Lines(text) {
		if number > most {
			break
		}
		if afterBlank && line[0] > ' ' {
			rest, dropped = text[offset:], number
		}
		offset, number, afterBlank = offset+len(line), number+1, strings.TrimSpace(line) == ""
	}
	return rest, dropped
}

type pagedArguments struct {
	Path   string `json:"path,omitempty"`
	Cursor string `json:"cursor,omitempty"`
}

type historyPage struct {
	found[tool.Log]
	Paging paging
}

func showHistory(v visit) (err error) {
	var page historyPage
	page.found, _, err = look[tool.Log](v, "get_history", pagedArguments{v.text("path"), v.text("cursor")}, source.FullBudget)
	if err != nil {
		return err
	}
	if page.Paging = v.paging(""); page.Result != nil && page.Result.Next != nil {
		page.Paging = v.paging(page.Result.Next.Cursor)
	}
	return render(v, http.StatusOK, "history", page)
}
