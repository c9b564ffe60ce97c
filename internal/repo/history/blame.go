package history

import (
	"context"

	"github.com/groundplan/groundplan/internal/base/task"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// Blamed is a page of a file's blame.
type Blamed struct {
	Blob       source.ObjectID `json:"blob"`
	TotalLines int             `json:"totalLines"`
	Ranges     []BlameRange    `json:"ranges"`
	// NextLine is where the rest starts, or 0.
	NextLine int `json:"-"`
}

// Blame says which commit last changed each of some lines of a file. Zero bounds are the file's.
func (s *Service) Blame(
	ctx context.Context, access source.Access, path string, lines source.LineRange, budget source.Budget,
) (Blamed, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var ranges []BlameRange
	blamed := task.Start(func() (err error) {
		ranges, err = s.GitHub.Blame(ctx, access, path)
		return err
	})
	// The file is read too, since the source rules decide whether it has lines at all.
	item, err := s.Item(ctx, access, path)
	if err != nil {
		return Blamed{}, err
	}
	if item.IsDir() {
		return Blamed{}, source.BadArgument("path", "The path is a folder. Blame is of one file.").Because(source.FolderBlamed)
	}
	decoded, err := source.Decode(path, item.Data)
	if err != nil {
		return Blamed{}, err
	}
	page := Blamed{Blob: item.Blob, TotalLines: source.CountLines(decoded.Text), Ranges: []BlameRange{}}
	if lines.Start > max(1, page.TotalLines) {
		return Blamed{}, source.PastTheEnd(lines.Start, page.TotalLines)
	}
	if lines.End == 0 || lines.End > page.TotalLines {
		lines.End = page.TotalLines
	}
	if err := <-blamed; err != nil {
		return Blamed{}, err
	}
	if page.TotalLines > 0 && (len(ranges) == 0 || ranges[len(ranges)-1].End < page.TotalLines) {
		return Blamed{}, source.Outage("the blame does not cover the file")
	}
	described, left := map[source.ObjectID]BlameRange{}, budget.Chars
	for _, r := range ranges {
		if r.Start, r.End = max(r.Start, lines.Start), min(r.End, lines.End); r.Start > r.End {
			continue
		}
		commit, known := described[r.Commit]
		if !known {
			commit = BlameRange{Author: source.Printable(s.prose(r.Author), maxAuthorChars), Subject: subjectOf(s.prose(r.Subject))}
			described[r.Commit] = commit
			left -= budget.Cost(commit.Author+commit.Subject) + 50
		}
		if left -= budget.Overhead(150, 20); left < 0 && len(page.Ranges) > 0 {
			page.NextLine = r.Start
			break
		}
		r.Author, r.Subject = commit.Author, commit.Subject
		page.Ranges = append(page.Ranges, r)
	}
	return page, nil
}
