package tool

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/base/task"
	"github.com/groundplan/groundplan/internal/repo/search"
	"github.com/groundplan/groundplan/internal/repo/snapshot"
	"github.com/groundplan/groundplan/internal/repo/source"
)

const (
	readFilesName = "read_files"
	filesAtOnce   = 8
	// readOverhead is charged for each read's heading and cursor, beside its path.
	readOverhead = 400
	// leastShare lets every read get somewhere, however small the page.
	leastShare = 200
)

type fileRead struct {
	Path      string `json:"path" required:"true"`
	StartLine int    `json:"startLine,omitempty" min:"1" max:"1000000000"`
	EndLine   int    `json:"endLine,omitempty" min:"1" max:"1000000000"`
}

type readFilesArguments struct {
	Reads []fileRead `json:"reads" required:"true" max:"20"`
}

var readFiles = define(Tool{
	Name:        readFilesName,
	Description: "Read several files, line ranges or definitions (path a.go::Store.save, or just ::save) of the plan's commit in one call.",
}, func(ctx context.Context, c *call, arguments readFilesArguments) (Result, error) {
	if len(arguments.Reads) == 0 {
		return nil, source.BadArgument("reads", "Give at least one read.")
	}
	asked := unfetched(arguments.Reads)
	if err := c.locateDefinitions(ctx, asked); err != nil {
		return nil, err
	}
	reads, err := source.Read(ctx, c.plan.Repo(), func(ctx context.Context, access source.Access) ([]fetchedRead, error) {
		return c.fetchAll(ctx, access, asked)
	})
	if err != nil {
		return nil, err
	}
	results, err := c.presentAll(ctx, reads)
	return Results{Origin: c.origin("results"), Results: results}, err
})

// fetchedRead is the item that a read asks for, or why there is none.
type fetchedRead struct {
	arguments FileArguments
	item      source.Item
	err       error
}

func unfetched(asked []fileRead) []fetchedRead {
	reads := make([]fetchedRead, len(asked))
	for i, given := range asked {
		reads[i].arguments = FileArguments{Path: given.Path, Selection: source.Selection{StartLine: given.StartLine, EndLine: given.EndLine}}
	}
	return reads
}

// definitionMark stands between a file and the name of a definition in it, as in a citation.
const definitionMark = "::"

// locateDefinitions gives each read of a definition its file and lines, or the reason that it has none.
func (c *call) locateDefinitions(ctx context.Context, reads []fetchedRead) error {
	isNamed := func(read fetchedRead) bool { return strings.Contains(read.arguments.Path, definitionMark) }
	if !hasSnapshots(c) || !slices.ContainsFunc(reads, isNamed) {
		return nil
	}
	located, err := inSnapshot(ctx, c, func(ctx context.Context, in *snapshot.Snapshot) ([]fetchedRead, error) {
		located := slices.Clone(reads)
		for i, read := range reads {
			if _, isFile := in.Tree.Resolve(read.arguments.Path); isNamed(read) && !isFile {
				located[i] = locate(ctx, c.reading(in), read)
			}
		}
		return located, nil
	})
	copy(reads, located)
	return err
}

func locate(ctx context.Context, reader search.Reader, read fetchedRead) fetchedRead {
	file, name, _ := strings.Cut(read.arguments.Path, definitionMark)
	query, err := search.NewNameQuery(name, "", "", defaultSymbols, "")
	if err == nil {
		file, err = source.LiteralPath(file)
	}
	var found search.Definition
	if err == nil {
		found, err = reader.OnlyDefinition(ctx, query, file)
	}
	if err != nil {
		return fetchedRead{arguments: FileArguments{Path: source.Printable(read.arguments.Path, source.MaxPathChars)}, err: err}
	}
	return fetchedRead{arguments: FileArguments{Path: found.Path, Selection: source.Selection{StartLine: found.StartLine, EndLine: found.EndLine}}}
}

// fetchAll fails as a whole only if GitHub refuses the caller, which is as true of one read as of the others.
func (c *call) fetchAll(ctx context.Context, access source.Access, asked []fetchedRead) ([]fetchedRead, error) {
	reads := slices.Clone(asked)
	group, ctx := task.WithContext(ctx)
	group.SetLimit(filesAtOnce)
	for i, given := range asked {
		read := &reads[i]
		if read.err != nil {
			continue
		}
		if read.err = read.arguments.check(source.PlainPath); read.err != nil {
			read.arguments.Path = source.Printable(given.arguments.Path, source.MaxPathChars)
			continue
		}
		group.Go(func() error {
			read.item, read.err = c.Reader.Read(ctx, access, read.arguments.Path)
			if source.FromGitHub(read.err) && source.ReasonOf(read.err) != source.Failed {
				return read.err
			}
			c.plan.Share().Moved(int64(len(read.item.Data)))
			read.err = c.adviseLargerRead(read.arguments, read.err)
			return nil
		})
	}
	return reads, group.Wait()
}

// presentAll shares one page among the reads. The short ones are whole, and the long ones divide what is left evenly.
func (c *call) presentAll(ctx context.Context, reads []fetchedRead) (_ []part, err error) {
	results, costs := make([]part, len(reads)), make([]int, len(reads))
	room := c.budget.Chars
	for i, read := range reads {
		if results[i], err = c.presentOne(ctx, read, c.budget.Chars); err != nil {
			return nil, err
		}
		costs[i] = results[i].cost(c.budget)
		room -= readOverhead + 2*c.budget.Cost(read.arguments.Path)
	}
	share := max(leastShare, evenShare(costs, room))
	for i, read := range reads {
		if costs[i] > share {
			if results[i], err = c.presentOne(ctx, read, share); err != nil {
				return nil, err
			}
		}
	}
	return results, nil
}

// evenShare returns the most that any one may have, if all the costs are to fit the room.
func evenShare(costs []int, room int) int {
	for i, cost := range slices.Sorted(slices.Values(costs)) {
		if share := room / (len(costs) - i); cost > share {
			return share
		}
		room -= cost
	}
	return slices.Max(costs)
}

// presentOne answers a read in chars of the budget. A refusal is its result.
func (c *call) presentOne(ctx context.Context, read fetchedRead, chars int) (part, error) {
	narrowed, err := *c, read.err
	narrowed.budget.Chars = chars
	var result part
	if err == nil {
		result, err = narrowed.present(ctx, c.origin(""), read.arguments, read.item, nil)
	}
	if refusal, isRefusal := errors.AsType[*source.Refusal](err); isRefusal {
		unread := notRead(refusal)
		unread.Path = read.arguments.Path
		return unread, nil
	}
	return result, err
}

// part is a result that can be one of several under a single heading.
type part interface {
	Result
	writePart(text *strings.Builder)
	// cost is what its source takes of a budget.
	cost(budget source.Budget) int
}

// Results are the answers to several reads, each a File, a Directory or Refused.
type Results struct {
	Origin
	Results []part `json:"results"`
	// It is never cut as a whole. Each result says whether it was.
	More[struct{}]
}

// Outcome implements Result.
func (r Results) Outcome() Outcome {
	whole := r.outcome()
	for i, result := range r.Results {
		outcome := result.Outcome()
		if unread, isRefused := result.(Refused); isRefused {
			whole.Unread = append(whole.Unread, Unread{Index: i, Path: unread.Path, Reason: unread.Reason})
		}
		whole.Excerpts, whole.Served = append(whole.Excerpts, outcome.Excerpts...), append(whole.Served, outcome.Served...)
	}
	return whole
}

// Text implements Result.
func (r Results) Text() string {
	text := r.heading("%s", counted(len(r.Results), "read"))
	r.writeParts(text)
	return text.String()
}

func (r Results) writeParts(text *strings.Builder) {
	for _, result := range r.Results {
		text.WriteString("== ")
		result.writePart(text)
	}
}

func (f File) writePart(text *strings.Builder) {
	fmt.Fprintln(text, f.about())
	writeNumbered(text, f.Content, f.StartLine, f.Skips)
	text.WriteString(f.noticeFor(getFileContentsName))
}

func (d Directory) writePart(text *strings.Builder) {
	fmt.Fprintln(text, d.about())
	var entries strings.Builder
	writeEntries(&entries, d.Entries)
	writeIndented(text, entries.String()) // or a name could pose as the next read's heading
	text.WriteString(d.noticeFor(getFileContentsName))
}

func (r Refused) writePart(text *strings.Builder) { text.WriteString(r.Text()) }

func (f File) cost(budget source.Budget) int { return budget.Cost(f.Content) }

func (d Directory) cost(budget source.Budget) (cost int) {
	for _, entry := range d.Entries {
		cost += budget.EntryCost(entry)
	}
	return cost
}

func (r Refused) cost(budget source.Budget) int { return budget.Cost(r.Text()) }
