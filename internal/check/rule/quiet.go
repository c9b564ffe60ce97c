package rule

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/evidence"
	"github.com/groundplan/groundplan/internal/check/lang"
	"github.com/groundplan/groundplan/internal/check/resolve"
	"github.com/groundplan/groundplan/internal/repo/filekind"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// Reason is one for which some rules keep quiet.
type Reason struct {
	ID    string
	Rules []string
	// Disowns says that the mention is then no citation at all. Otherwise a later rule may still speak.
	Disowns bool
	// Doc ends a sentence that starts "It keeps quiet, because".
	Doc     string
	applies func(*Pass, *Subject) bool
}

var (
	ofAbsence = []string{"unchecked", "language", "missing", "unmarked"}
	ofText    = []string{"unchecked", "language", "ambiguous", "out-of-range", "mismatch", "signature-mismatch", "quote-mismatch", "unconfirmed", "nearly"}
	ofNames   = []string{"language", "mismatch", "signature-mismatch", "unconfirmed"}
)

const (
	disowns, keeps = true, false
	many           = 3
)

// Reasons are tried in order, and the first that applies counts.
var Reasons = []*Reason{
	{"done", []string{"missing", "unmarked", "exists", "out-of-range", "mismatch", "signature-mismatch", "quote-mismatch", "unconfirmed", "nearly"},
		disowns, "a successor has marked it as work that is done", func(_ *Pass, s *Subject) bool { return s.IsDone }},
	{"not-a-path", ofAbsence, disowns, "it is written as a name, the ending of names, a route, a branch or a path outside the repository",
		unlessEvident(func(p *Pass, s *Subject) bool { return !p.Paths.SeemsOurs(s.Mention, s.Meant.Path) })},
	{"named-elsewhere", ofAbsence, disowns, "only lines or code are written here, and the file is judged where it is named",
		func(_ *Pass, s *Subject) bool { return isAbsent(s) && s.Naming != claim.Named }},
	{"link-text", ofAbsence, disowns, "it is the text of a link, whose target says where it leads",
		func(p *Pass, s *Subject) bool {
			return isAbsent(s) && !s.LinkLabel.IsEmpty() && s.LinkLabel.Holds(s.Place) && !p.Paths.IsRooted(s.Meant.Path)
		}},
	{"placeholder", ofAbsence, disowns, "part of it stands for any name",
		unlessEvident(func(_ *Pass, s *Subject) bool {
			return resolve.IsPlaceholder(s.Meant.Path)
		})},
	{"import", ofAbsence, disowns, "it is written as a program imports it",
		unlessEvident(func(p *Pass, s *Subject) bool { return p.Paths.IsImport(s.Mention, s.Meant.Path) })},
	{"gitignored", ofAbsence, disowns, "`.gitignore` covers it, so no commit has it",
		unlessEvident(func(p *Pass, s *Subject) bool { return p.Paths.IsIgnored(s.Meant.Path) })},
	{"denied", ofAbsence, disowns, "the plan says that it is not there, or strikes it out", unlessEvident(func(_ *Pass, s *Subject) bool {
		lead := s.Before.Trim(lang.Atom | lang.Comma | lang.And | lang.Or).Trim(lang.Article | lang.Of | lang.File | lang.Today | lang.Action | lang.Has)
		isSaid := lead.Last().Is(lang.Not|lang.Absent) || s.After.Skip(lang.Atom|lang.Comma|lang.And|lang.Or).Head(5).Has(lang.Absent)
		return isSaid && !s.HasLines() || s.Before.Has(lang.Strike) && s.After.Has(lang.Strike)
	})},
	{"example", ofAbsence, disowns, "it is given as an example", unlessEvident(func(_ *Pass, s *Subject) bool {
		return !s.HasLines() && !s.States(claim.Edit, claim.Delete) && (s.Before.Since(lang.Close).Has(lang.Example) || s.After.Head(2).Has(lang.Example))
	})},
	{"run-time", ofAbsence, disowns, "it is a file that a program writes or is given", unlessEvident(func(p *Pass, s *Subject) bool {
		file := s.Meant.Path
		isData := !claim.IsProgram(file) && !claim.IsWellKnown(file) && !s.AssertsText() && !s.States(claim.Edit, claim.Delete)
		isPlaced := p.Paths.IsFolder(source.Parent(file))
		return isData && !isPlaced && (s.Sentence.Is(lang.Runtime) || s.Form != claim.CodeSpan && slices.Contains(writtenByPrograms, claim.Extension(file)))
	})},
	{"elsewhere", slices.Concat(ofAbsence, ofText), disowns, "its sentence speaks of a dependency or of another repository",
		func(p *Pass, s *Subject) bool {
			isOursInFull := s.Meant.Path == s.Path && p.Paths.IsFolder(source.Parent(s.Path))
			return s.Sentence.Is(lang.Elsewhere) && s.Commit == "" && !isOursInFull && !p.isEvident(s) && s.Facts.Fit(s.Mention) != evidence.FitsFile
		}},

	{"may-be-new", []string{"missing"}, keeps, "it stands where a new file might, and nothing says that it is there today",
		unlessPresumed(func(_ *Pass, s *Subject) bool {
			return s.Stance == claim.Proposed || s.Intent == claim.New || s.Form == claim.InCommand
		})},
	{"doubted", []string{"missing"}, keeps, "the plan is unsure of it, or names it among what is gone or not planned",
		unlessPresumed(func(_ *Pass, s *Subject) bool {
			return s.IsAside || s.Sentence.Is(lang.Maybe|lang.Example|lang.Runtime|lang.Absent|lang.Old|lang.Elsewhere) || s.Before.Last().Is(lang.Or) ||
				s.After.Head(2).Has(lang.Or)
		})},
	{"planning-document", []string{"missing"}, keeps, "it is a document that may be committed together with the plan",
		unlessEvident(func(_ *Pass, s *Subject) bool {
			return planningDocument.MatchString(s.Meant.Path) && !s.States(claim.Edit)
		})},
	{"folder", []string{"missing"}, keeps, "it has no extension, so it may be a folder that is yet to be made, or a name of another kind",
		unlessPresumed(func(_ *Pass, s *Subject) bool {
			return claim.Extension(s.Path) == "" && !claim.IsWellKnown(source.Base(s.Path))
		})},
	{"bare-name", []string{"missing"}, keeps, "it has no folder and no label, and is written in prose or is no source code",
		unlessEvident(func(_ *Pass, s *Subject) bool {
			isLabelled := s.HasLines() || s.States(claim.Edit, claim.Delete) && (s.Before.Last().Is(lang.Colon) || claim.IsProgram(s.Path))
			return !strings.Contains(s.Path, "/") && !isLabelled && (s.Form == claim.Prose || !claim.IsProgram(s.Path) && !claim.IsWellKnown(s.Path))
		})},
	{"many-absent", []string{"missing"}, keeps, "the plan names three or more paths that are not there, and its heading does not say that this is today's code",
		unlessPresumed(func(p *Pass, s *Subject) bool {
			return p.absent >= many && (s.Stance == claim.Unclear || s.Stance == claim.Current && (!strings.Contains(s.Path, "/") || claim.IsDocument(s.Path)))
		})},
	{"another-tree", []string{"missing"}, keeps, "the plan has three or more paths in no folder of this repository, so it speaks of another tree",
		unlessEvident(func(p *Pass, s *Subject) bool { return p.strangers >= many && p.isStranger(s) })},
	{"read-elsewhere", []string{"missing"}, keeps, "nothing here is like it, and it is written as a file of a dependency or of another repository is",
		unlessEvident(func(p *Pass, s *Subject) bool {
			isBuilt := filekind.OfPath(s.Path) == filekind.Derived || strings.HasSuffix(s.Path, ".d.ts")
			isRead := strings.Contains(s.Path, "/") || s.HasLines() && p.isReadOften[s.Path]
			return (isBuilt || isRead && !p.Paths.HasNamesake(s.Path)) && !p.Paths.IsRooted(s.Meant.Path) &&
				(!s.States(claim.Edit, claim.Delete) || !p.Paths.IsOurKind(s.Path))
		})},
	{"new-folder-nearby", []string{"exists"}, keeps, "it is a bare name, which may be of a file in another folder",
		func(p *Pass, s *Subject) bool {
			isOfAnyFolder := p.Paths.MakesFolder || p.Paths.Namesakes(s.Path) > 1 || s.Before.Last().Is(lang.Article|lang.File)
			return !strings.Contains(s.Path, "/") && isOfAnyFolder
		}},
	{"made-again", []string{"exists"}, keeps, "the plan deletes it first, or its folder",
		func(p *Pass, s *Subject) bool {
			return p.isDeletedBefore(s, s.Meant.Path) || p.isDeletedBefore(s, source.Parent(s.Meant.Path))
		}},

	{"hash", []string{"unchecked"}, disowns, "nothing says that it is a commit, and it may be a hash of anything",
		func(_ *Pass, s *Subject) bool {
			return s.Commit != "" && (!s.Before.Trim(lang.Colon|lang.Open).Last().Is(lang.Commit) || s.Sentence.Is(lang.Elsewhere|lang.Example))
		}},
	{"port", ofText, disowns, "a number after a colon is more likely a port or a minute here", func(_ *Pass, s *Subject) bool {
		const lowestUsual = 3000
		isPort := s.Sentence.Is(lang.Port) || s.Lines.Start == 0 || s.Lines.Start >= max(lowestUsual, 2*s.Facts.TotalLines)
		return s.Naming != claim.Named && s.Facts.Range == evidence.Lost && s.EndAt.IsEmpty() && isPort
	}},
	{"count", ofText, disowns, "the number follows a word that only happens to be a folder's name", func(p *Pass, s *Subject) bool {
		return s.Facts.Range == evidence.Lost && !strings.Contains(s.Path, "/") && p.Paths.IsFolder(s.Facts.Path)
	}},
	{"guessed-file", ofText, disowns, "its file is only guessed, and nothing bears the guess out", func(_ *Pass, s *Subject) bool {
		fit, name, code := s.Facts.Fit(s.Mention), s.Facts.Name, s.Facts.Code
		isNowhere := name.Elsewhere != nil && s.HasLines() && (len(name.Elsewhere.Files) < evidence.FilesTried || name.IsOnly) ||
			code.Verdict == evidence.Lost && code.At == nil && s.Naming == claim.Guessed && s.Quote.Verbatim
		// No file that the section names has so many lines, and the sentence does not give them to something else.
		isPastAll := fit == evidence.FitsNothing && (len(s.OrPaths) == 0 || s.States(claim.Edit)) && s.Naming == claim.Guessed &&
			!s.After.First().Is(lang.Of|lang.In|lang.From) && !s.Before.Last().Is(lang.Own)
		return s.IsGuess() && (len(s.Alike) > 0 || fit != evidence.FitsFile && fit != evidence.FitsClaim && !isNowhere && !isPastAll)
	}},
	{"kind-of-file", []string{"ambiguous"}, keeps, "no lines are cited, and the name is that of a kind of file, as `index.ts` is",
		func(p *Pass, s *Subject) bool {
			const mostMeant = 4
			return !s.HasLines() && (len(s.Alike) > mostMeant || s.Form != claim.CodeSpan || !claim.IsProgram(s.Path) || !s.States(claim.Edit, claim.Delete))
		}},
	{"not-asserted", ofNames, keeps, "the name is denied, only stands near the place, or is what the change will put there",
		func(_ *Pass, s *Subject) bool {
			return hasWrongName(s) && !s.Symbol.Asserted && !s.Facts.HasLostName(s.Mention)
		}},
	{"introduced", ofNames, keeps, "the plan brings the name in itself", (*Pass).introduces},
	{"in-comment", ofNames, keeps, "the file has the word in a comment, and no other file defines it",
		func(_ *Pass, s *Subject) bool {
			return s.Facts.Name.InComment && s.Facts.Name.At == nil && s.Symbol.Role != claim.Definition
		}},
	{"own-name", []string{"mismatch"}, keeps, "no file has the name, and the plan uses it again or gives it to a file of tests, as it would a new one",
		func(p *Pass, s *Subject) bool {
			name, word := s.Facts.Name, s.Symbol.Word()
			isNowhere := name.Elsewhere != nil && len(name.Elsewhere.Files) == 0
			isNewTest := !s.HasLines() && filekind.OfPath(s.Facts.Path) == filekind.Test
			return isNowhere && s.Stance != claim.Current && (p.Plan.Introduced[word] || p.Plan.Uses[word] > 1 || isNewTest)
		}},
	{"weak-tie", []string{"mismatch"}, keeps, "no lines are cited, and the name is one of a list, is a common word, or is given to a file that is no source code",
		func(_ *Pass, s *Subject) bool {
			return !s.HasLines() && !s.Symbol.Addressed && (s.Symbol.IsWeak || !claim.IsProgram(s.Facts.Path))
		}},
	{"other-case", []string{"mismatch"}, keeps, "the file has the name with other capitals, as the code that is generated from it may",
		func(_ *Pass, s *Subject) bool { return s.Facts.Name.InOtherCase }},
	{"file-of-section", []string{"quote-mismatch"}, keeps, "the block names no file, and is not much like the one that its section is about",
		func(_ *Pass, s *Subject) bool {
			return s.IsGuess() && !s.HasLines() && s.Facts.Code.At == nil && !s.Facts.Code.IsCopy
		}},
}

var planningDocument = regexp.MustCompile(`(?:(?:^|/)(?:plans?|specs|brainstorms|thoughts|research|tickets|ideation|reports|openspec)/|` +
	`\d{4}-?\d\d-?\d\d)(?:[^.]*|.*\.md)$`)

// writtenByPrograms are the extensions of files that a path more often means at run time than in a commit.
var writtenByPrograms = []string{"json", "jsonl", "env", "lock", "txt", "csv", "png", "pdf", "svg", "html"}

func (p *Pass) reasonFor(s *Subject) *Reason {
	for _, reason := range Reasons {
		if slices.Contains(reason.Rules, p.rule.ID) && reason.applies(p, s) {
			return reason
		}
	}
	return nil
}

// introduces reports whether a name that a file lacks is one that the plan may be putting there. The plan's code also has names
// that it only changes, and a sentence that takes one for granted has the wrong file if another defines it.
func (p *Pass) introduces(s *Subject) bool {
	name := s.Facts.Name
	isDefined := name.At != nil || name.SeemsDefined
	switch {
	case name.Verdict != evidence.Lost:
		return false
	case !s.Symbol.Asserted, !isDefined && s.Stance == claim.Proposed && s.Sentence.Is(lang.Makes) && !s.HasLines() && !s.After.First().Is(lang.Own):
		return p.Plan.MayBringIn(s.Symbol.Word())
	}
	isOfAnotherFile := isDefined && s.Symbol.Role != claim.Use && s.Symbol.Role != claim.Import
	return p.Plan.Introduced[s.Symbol.Word()] && s.Stance == claim.Proposed && !s.HasLines() && !isOfAnotherFile
}

func isAbsent(s *Subject) bool { return s.Meant.Standing == resolve.Absent && s.Commit == "" }

func hasWrongName(s *Subject) bool { return s.Facts.Name.Verdict.IsWrong() || s.Facts.Signature != "" }

// unlessEvident limits a reason to the absent paths that are not evidently wrong.
func unlessEvident(applies func(*Pass, *Subject) bool) func(*Pass, *Subject) bool {
	return func(p *Pass, s *Subject) bool { return isAbsent(s) && applies(p, s) && !p.isEvident(s) }
}

// unlessPresumed limits a reason further, to the absent paths that the plan does not plainly take to be there.
func unlessPresumed(applies func(*Pass, *Subject) bool) func(*Pass, *Subject) bool {
	return unlessEvident(func(p *Pass, s *Subject) bool {
		return !s.HasLines() && !s.LinesFollow && !s.States(claim.Edit, claim.Delete) &&
			!s.Before.Trim(lang.Article|lang.File).Last().Is(lang.Today) && applies(p, s)
	})
}

// isEvident reports whether an absent path is wrong whatever its sentence says: a tool wrote it as a citation, it was one in an
// earlier plan, or it is a letter away from a file that is there.
func (p *Pass) isEvident(s *Subject) bool {
	return isAbsent(s) && s.Naming == claim.Named && s.Meant.Path != "" &&
		(s.Form == claim.Permalink || s.Form == claim.Marker || !s.Note.IsEmpty() || p.Paths.IsSlip(s.Mention, s.Meant.Path))
}

func (p *Pass) isDeletedBefore(s *Subject, file string) bool {
	deletion := p.firstDeleted[file]
	return deletion != nil && cmp.Or(deletion.Text-s.Text, deletion.Place.Start-s.Place.Start) < 0
}

func (p *Pass) isStranger(s *Subject) bool {
	dir := source.Parent(s.Meant.Path)
	return isAbsent(s) && !s.Meant.IsGlob && s.Submodule == "" && !p.Paths.IsFolder(dir) && (dir != "" || claim.IsProgram(s.Path))
}

// survey works out what the reasons need to know of the plan as a whole.
func (p *Pass) survey() {
	isCounted, lastLines := map[string]bool{}, map[string]source.LineRange{}
	p.isReadOften, p.firstDeleted = map[string]bool{}, map[string]*Subject{}
	for i, s := range p.Subjects {
		if s.Intent == claim.Delete && s.Meant.Path != "" && p.firstDeleted[s.Meant.Path] == nil {
			p.firstDeleted[s.Meant.Path] = &p.Subjects[i]
		}
		if name := source.Base(s.Path); isAbsent(&s) && s.HasLines() {
			last, isCited := lastLines[name]
			lastLines[name], p.isReadOften[name] = s.Lines, p.isReadOften[name] || isCited && last != s.Lines
		}
		if file := s.Meant.Path; s.Meant.Standing != resolve.Present && !isCounted[file] && p.Paths.SeemsOurs(s.Mention, file) && !p.isEvident(&s) {
			isCounted[file], p.absent = true, p.absent+1
			if p.isStranger(&p.Subjects[i]) {
				p.strangers++
			}
		}
	}
}
