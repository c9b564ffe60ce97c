package web

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/groundplan/groundplan/internal/check/verify"
	"github.com/groundplan/groundplan/internal/plan/coverage"
	"github.com/groundplan/groundplan/internal/repo/gitdata"
	"github.com/groundplan/groundplan/internal/repo/history"
)

// maxFilesListed bounds the changed files that a page names, beside those that the plan names one by one.
const maxFilesListed = 1000

// breakdown is a comparison by step. Each file that changed has its diff in one place, and other steps point there.
type breakdown struct {
	coverage.Coverage
	Sections []*comparedSection
	// Remarks are the findings that are of no one step or file.
	Remarks []verify.Finding
	// Unlisted counts the changed files past maxFilesListed, and Cut those whose diffs are cut short or left out.
	Unlisted, Cut int

	changes map[string]gitdata.Change
	// homes has, for each changed file that is listed, the place with its diff.
	homes map[string]*comparedFile
}

// comparedSection is a step, or some files that no step has.
type comparedSection struct {
	Anchor, Title string
	// Number counts a step from 1, and is 0 for any other section.
	Number int
	Mark   mark
	// Remarks say what a step lacks, or what the files have in common.
	Remarks []string
	Files   []*comparedFile

	// written is a step's title as the plan has it.
	written string
	byPath  map[string]*comparedFile
}

// comparedFile is what one section promises of a file, and what the change did to that.
type comparedFile struct {
	// Path is "" for definitions that the plan gives no file.
	Path     string
	Promises []comparedPromise
	Remarks  []string
	// Kind is "" if the file did not change.
	Kind         history.ChangeKind
	PreviousPath string
	// Either Anchor is set, and the diff is here, or Home is where it is. A file that did not change has neither.
	Anchor string
	Home   *comparedFile
	shownDiff

	Section *comparedSection
}

func breakDown(found coverage.Coverage) *breakdown {
	b := &breakdown{Coverage: found, changes: map[string]gitdata.Change{}, homes: map[string]*comparedFile{}}
	for _, change := range found.Work.Changes {
		b.changes[change.Path()] = change
	}
	steps := map[string]*comparedSection{}
	for i, step := range found.Steps {
		steps[step.ID] = b.addSection(fmt.Sprint("step-", i+1), withoutNumber(step.Title, i+1), markOfStep(step))
		steps[step.ID].Number, steps[step.ID].written = i+1, step.Title
	}
	steps[""] = b.addSection("promised", "Outside the steps", mark{})
	if len(found.Steps) == 0 {
		steps[""].Title = "What the plan promised"
	}
	b.placeOutcomes(steps)
	b.placeOthers()
	b.placeFindings(steps)
	for _, step := range found.Steps {
		if lack := steps[step.ID].lack(step); lack != "" {
			steps[step.ID].Remarks = slices.Insert(steps[step.ID].Remarks, 0, lack)
		}
	}
	b.Sections = slices.DeleteFunc(b.Sections, func(s *comparedSection) bool { return s.Number == 0 && len(s.Files) == 0 })
	b.Unlisted = len(b.changes) - len(b.homes)
	return b
}

func (b *breakdown) addSection(anchor, title string, m mark) *comparedSection {
	section := &comparedSection{Anchor: anchor, Title: title, Mark: m, byPath: map[string]*comparedFile{}}
	b.Sections = append(b.Sections, section)
	return section
}

// fileIn returns a section's entry for a path, which it adds if need be.
func (b *breakdown) fileIn(section *comparedSection, path string) *comparedFile {
	if file := section.byPath[path]; file != nil {
		return file
	}
	file := &comparedFile{Path: path, Section: section}
	if change, isChanged := b.changes[path]; isChanged {
		file.Kind = history.KindOf(change)
		if file.Kind == history.Renamed {
			file.PreviousPath = change.Old.Path
		}
	}
	section.byPath[path], section.Files = file, append(section.Files, file)
	return file
}

// house gives a changed file's diff a place, unless it has one.
func (b *breakdown) house(file *comparedFile) {
	if file.Kind != "" && b.homes[file.Path] == nil {
		b.homes[file.Path], file.Anchor = file, fmt.Sprint("file-", len(b.homes)+1)
	}
}

// placeOutcomes puts each promise under its file. A diff goes to the first step whose work it has or, failing that, that names it.
func (b *breakdown) placeOutcomes(steps map[string]*comparedSection) {
	inSteps := slices.DeleteFunc(slices.Clone(b.Outcomes), func(o verify.Outcome) bool { return o.Step == "" })
	outside := slices.DeleteFunc(slices.Clone(b.Outcomes), func(o verify.Outcome) bool { return o.Step != "" })
	for _, outcome := range slices.Concat(inSteps, outside) {
		paths := outcome.Files
		if len(paths) == 0 {
			paths = []string{outcome.Path}
		}
		for i, path := range paths {
			if i > 0 && (b.homes[path] != nil || len(b.homes) >= maxFilesListed) { // one more of a folder or a pattern
				continue
			}
			file := b.fileIn(steps[outcome.Step], path)
			file.add(outcome)
			if i > 0 || outcome.State == verify.Covered || outcome.State == verify.Elsewhere {
				b.house(file)
			}
		}
	}
	for _, section := range b.Sections {
		for _, file := range section.Files {
			b.house(file)
			if file.Anchor == "" {
				file.Home = b.homes[file.Path]
			}
		}
		slices.SortStableFunc(section.Files, func(a, b *comparedFile) int { return a.urgency() - b.urgency() })
	}
}

// add appends a promise, with the plan's words for it unless the one before has the same.
func (f *comparedFile) add(outcome verify.Outcome) {
	promise := comparedPromise{Outcome: outcome, under: f.Path}
	if last := len(f.Promises) - 1; last < 0 || f.Promises[last].Said != outcome.Said {
		promise.Quote = quoteOf(outcome)
	}
	f.Promises = append(f.Promises, promise)
}

// urgency puts the files that lack something before a step's diffs, and those where nothing happened after them.
func (f *comparedFile) urgency() int {
	switch {
	case slices.ContainsFunc(f.Promises, func(p comparedPromise) bool { return p.IsOwed }):
		return 0
	case f.Kind != "":
		return 1
	}
	return 2
}

// placeOthers lists the changed files that no promise has, the unplanned ones first and in the order of their groups.
func (b *breakdown) placeOthers() {
	unplanned := b.addSection("unplanned", "Not in the plan", mark{toneWarning, counted(len(b.Unplanned), "file", "files")})
	unplanned.Remarks = []string{"The plan does not ask for these changes."}
	company := b.addSection("accompanying", "With the planned files", mark{})
	company.Remarks = []string{"Tests, lock files and uses of changed names that go with what was planned."}
	own := b.addSection("own", "The plan's own files", mark{})
	list := func(section *comparedSection, path string) {
		if b.homes[path] == nil && len(b.homes) < maxFilesListed {
			b.house(b.fileIn(section, path))
		}
	}
	renamed := map[string]string{}
	for path, change := range b.changes {
		if _, isThere := b.changes[change.Old.Path]; !isThere {
			renamed[change.Old.Path] = path
		}
	}
	for _, group := range b.Groups {
		for _, path := range group.Paths {
			list(unplanned, cmp.Or(renamed[path], path)) // a test that was set aside is reported by its old name
		}
	}
	for _, change := range b.Work.Changes {
		if b.Own[change.Old.Path] || b.Own[change.New.Path] {
			list(own, change.Path())
		} else {
			list(company, change.Path())
		}
	}
}

// placeFindings places those that no promise has as its remark.
func (b *breakdown) placeFindings(steps map[string]*comparedSection) {
	isSaid := map[string]bool{}
	for _, outcome := range b.Outcomes {
		isSaid[outcome.Remark] = true
	}
	for _, finding := range b.Findings {
		step := steps[finding.Step]
		switch file := step.byPath[finding.Path]; {
		case isSaid[finding.Message] || finding.Kind == verify.IsUnplanned:
		case finding.Kind == verify.PlaceUnchanged && file != nil:
			file.Remarks = append(file.Remarks, asIt(finding.Message, finding.Path))
		case step.Number > 0:
			step.Remarks = append(step.Remarks, asIt(finding.Message, step.written))
		default:
			b.Remarks = append(b.Remarks, finding)
		}
	}
}

// IsAside reports whether a step is neither asked of the change nor touched by it, so that it starts folded.
func (s *comparedSection) IsAside() bool {
	return s.Number > 0 && s.Mark.Tone == toneNeutral && len(s.Remarks) == 0 &&
		!slices.ContainsFunc(s.Files, func(file *comparedFile) bool { return file.Anchor != "" })
}

// Name is how other sections point to this one.
func (s *comparedSection) Name() string {
	if s.Number > 0 {
		return fmt.Sprint("step ", s.Number)
	}
	return "“" + s.Title + "”"
}
