package verify

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/groundplan/groundplan/internal/base/linediff"
	"github.com/groundplan/groundplan/internal/check/change"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/code"
	"github.com/groundplan/groundplan/internal/repo/gitdata"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/repo/symbol"
	"github.com/groundplan/groundplan/internal/repo/syntax"
)

// What one examination reads. Whatever depends on a file that is left unread is unchecked.
const (
	maxFilesRead = 500
	maxBytesRead = 24 << 20
	maxFileBytes = 2 << 20
	maxLinesRead = 600_000
)

// outcome is what some work did about a planned change. The better ones are the greater.
type outcome uint8

const (
	absent outcome = iota
	onlyComments
	contradicted
	unread
	elsewhere
	done
)

// result is an outcome, and where the work is.
type result struct {
	outcome outcome
	// at is the file that has it, and as is the name under which it does, if that is another.
	at *diff
	as string
	// left are the files that still use a name that was renamed.
	left []string
	// isCutShort says that a limit kept something from being examined, which might have given another outcome.
	isCutShort bool
}

func (r result) isFound() bool { return r.outcome >= elsewhere }

// examination is one plan against one piece of work. It counts only if err is nil at the end.
type examination struct {
	Verifier
	*promise
	Work
	// earlier is the examination of the work that this one starts from, or nil.
	earlier *examination

	// diffs are in the order of their paths, and moved has those that were renamed.
	diffs, moved []*diff
	byOld, byNew map[string]*diff
	results      []result // by change
	// meant has the files that each planned path stands for: one, or those of a folder or a pattern.
	meant map[string][]*diff

	filesRead, bytesRead, linesRead int
	matches, comparisons            int
	hasReadAll                      bool
	shown, shownSteps               map[int]bool // by change, and by position
	err                             error
}

// diff is a file that differs.
type diff struct {
	gitdata.Change
	// before and after are nil until the file is read, and stay so if it cannot be. So do the functions below.
	before, after *version
	isAsked       bool
	// isPastLimit says that it was asked for, and that there was no room to read it.
	isPastLimit bool
	class       class
	// subject is the words of what the file is named for.
	subject []string
	// isClaimed says that some planned change accounts for the file.
	isClaimed bool

	edits               func() *linediff.Diff
	follower            func() *linediff.Follower
	gained              func() gains
	changesOnlyComments func() bool
}

// version is a file's text on one side. It has none on the side that lacks it.
type version struct {
	path        string
	text        []byte
	code        code.Code
	words       func() map[string]bool
	definitions func() map[string][]code.Definition

	isParsed bool
	symbols  map[string][]syntax.Symbol // by name
	syntax   *syntax.File
}

func newVersion(path string, text []byte) *version {
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	v := &version{path: path, text: text, code: code.Of(path, text)}
	v.words = sync.OnceValue(func() map[string]bool { return code.WordSet(v.code) })
	v.definitions = sync.OnceValue(v.code.DefinitionsByName)
	return v
}

func (d *diff) isRead() bool { return d != nil && d.after != nil }

// hidesCode reports whether a file is a program that a limit has kept from being read.
func (d *diff) hidesCode() bool {
	return d.isPastLimit && !d.isDeleted() && claim.IsProgram(d.Path()) && d.class != derived
}

func (d *diff) isAdded() bool { return d.Old.Path == "" }

func (d *diff) isDeleted() bool { return d.New.Path == "" }

func (v Verifier) examine(ctx context.Context, plan *promise, work Work, earlier *examination) (*examination, error) {
	e := &examination{
		Verifier: v, promise: plan, Work: work, earlier: earlier, byOld: map[string]*diff{}, byNew: map[string]*diff{},
		results: make([]result, len(plan.Changes)), shown: map[int]bool{}, shownSteps: map[int]bool{},
	}
	for _, file := range work.Files {
		if !plan.Own[file.Old.Path] && !plan.Own[file.New.Path] {
			d := &diff{Change: file, class: classOf(file.Path()), subject: code.Parts(subjectName(file.Path()))}
			if !d.isAdded() && file.Old.Path != file.Path() {
				e.moved = append(e.moved, d)
			}
			e.diffs, e.byOld[file.Old.Path], e.byNew[file.New.Path] = append(e.diffs, d), d, d
		}
	}
	delete(e.byOld, "")
	delete(e.byNew, "")
	if len(e.diffs) == 0 {
		return e, nil
	}
	slices.SortFunc(e.diffs, func(a, b *diff) int { return strings.Compare(a.Path(), b.Path()) })
	e.findFiles(ctx)
	e.findDefinitions(ctx)
	e.lookElsewhere(ctx)
	return e, cmp.Or(e.err, ctx.Err())
}

// each visits the changes of files, or those of definitions, within the caller's share of the processor.
func (e *examination) each(ctx context.Context, ofFiles bool, visit func(c change.Planned, r *result)) {
	meter := e.Share.Meter()
	for i, c := range e.Changes {
		if c.IsOfFile() == ofFiles && e.err == nil && meter.Proceed(ctx) {
			visit(c, &e.results[i])
		}
	}
}

// read fetches both sides of some files at once, as far as the limits allow.
func (e *examination) read(ctx context.Context, diffs ...*diff) {
	var wanted []*diff
	var before, after []source.Entry
	for _, d := range diffs {
		if d == nil || d.isAsked {
			continue
		}
		d.isAsked = true
		isFile := func(entry source.Entry) bool { return entry.Path == "" || entry.Type == source.TypeFile }
		switch {
		case !isFile(d.Old) || !isFile(d.New) || d.IsSecret():
		case e.makeRoom(d.Old, d.New):
			wanted, before, after = append(wanted, d), append(before, d.Old), append(after, d.New)
		default:
			d.isPastLimit = true
		}
	}
	olds, news := e.texts(ctx, e.Before, before), e.texts(ctx, e.After, after)
	meter := e.Share.Meter()
	for _, d := range wanted {
		older, hasOld := olds[d.Old.Path]
		newer, hasNew := news[d.New.Path]
		isBinary := len(older)+len(newer) == 0 && d.New.ID != source.EmptyBlob
		lines := bytes.Count(older, []byte("\n")) + bytes.Count(newer, []byte("\n"))
		fits := max(len(older), len(newer)) <= maxFileBytes && e.linesRead+lines <= maxLinesRead
		d.isPastLimit = !fits
		if (hasOld || d.isAdded()) && (hasNew || d.isDeleted()) && !isBinary && fits && meter.Proceed(ctx) {
			e.linesRead += lines
			d.before, d.after = newVersion(d.Old.Path, older), newVersion(d.New.Path, newer)
			d.edits = sync.OnceValue(func() *linediff.Diff { return linediff.Compare(d.before.text, d.after.text) })
			d.follower = sync.OnceValue(func() *linediff.Follower { return linediff.NewFollower(d.edits()) })
			d.gained, d.changesOnlyComments = sync.OnceValue(d.findGains), sync.OnceValue(d.hasSameCode)
		}
	}
}

// makeRoom counts the sides of one file as read, unless that would pass a limit.
func (e *examination) makeRoom(sides ...source.Entry) bool {
	size := 0
	for _, side := range sides {
		if side.Bytes() > maxFileBytes {
			return false
		}
		size += int(side.Bytes())
	}
	if e.filesRead == maxFilesRead || e.bytesRead+size > maxBytesRead {
		return false
	}
	e.filesRead, e.bytesRead = e.filesRead+1, e.bytesRead+size
	return true
}

func (e *examination) texts(ctx context.Context, commit Commit, entries []source.Entry) (texts map[string][]byte) {
	entries = slices.DeleteFunc(entries, func(entry source.Entry) bool { return entry.Path == "" })
	if len(entries) > 0 && e.err == nil {
		texts, e.err = commit.Texts(ctx, entries)
	}
	return texts
}

// readAll reads the code that the plan does not name too. That is needed only once something is not where it was promised.
func (e *examination) readAll(ctx context.Context) {
	if !e.hasReadAll {
		e.hasReadAll = true
		e.read(ctx, slices.DeleteFunc(slices.Clone(e.diffs), func(d *diff) bool { return d.class > test })...)
	}
}

// parse gives a version its symbols, if its language has a parser.
func (e *examination) parse(ctx context.Context, v *version) {
	if v.isParsed || len(v.text) == 0 || e.err != nil {
		return
	}
	var parsed []symbol.Parsed
	parsed, e.err = e.Parsers.Parse(ctx, e.Share, []symbol.File{symbol.NewFile(v.path, source.BlobID(v.text), v.text)}, time.Minute)
	v.isParsed, v.symbols = true, map[string][]syntax.Symbol{}
	if e.err == nil && parsed[0].File != nil {
		v.syntax = parsed[0].File
		for _, s := range v.syntax.Symbols {
			word := strings.Trim(s.Name, "#$?!")
			v.symbols[word] = append(v.symbols[word], s)
		}
	}
}

// pathNow returns the name that a planned path has where this work starts. Earlier work may have renamed it, or made it under another.
func (e *examination) pathNow(path string) string {
	if e.earlier == nil {
		return path
	}
	if d := e.earlier.byOld[path]; d != nil && !d.isDeleted() {
		return d.New.Path
	}
	for _, i := range e.ofPath[path] {
		if r := e.earlier.results[i]; e.Changes[i].Kind == change.Create && r.isFound() && r.at != nil && r.at.isAdded() {
			return r.at.New.Path
		}
	}
	return path
}

// diffAt returns what this work did to a planned path, or nil.
func (e *examination) diffAt(path string) *diff {
	return cmp.Or(e.byNew[path], e.byOld[path], e.byOld[e.pathNow(path)])
}
