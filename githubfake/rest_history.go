package githubfake

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
)

// listCommits answers commits. It walks only one commit past the page, so its
// Link header has no "last".
func (c *repoCall) listCommits() response {
	query, page := c.request.URL.Query(), c.paging(defaultPageSize, maxPageSize)
	start, err := c.resolve(query.Get("sha"))
	if err != nil {
		return storeFailure(err, notFound())
	}
	const maxSkip = 1 << 30 // git keeps the count in 32 bits
	skip := min(int64(page.number-1)*int64(page.size), maxSkip)
	args := []string{fmt.Sprint("--skip=", skip), fmt.Sprint("--max-count=", page.size+1), start.id, "--"}
	if path := strings.Trim(query.Get("path"), "/"); path != "" {
		if checkFiles([]File{{Path: path}}) != nil {
			return jsonResponse([]commitJSON{})
		}
		args = append(args, path)
	}
	ids, err := c.store.revList(args...)
	if err != nil {
		return storeFailure(err, notFound())
	}
	list, err := c.summarizeCommits(ids[:min(len(ids), page.size)])
	if err != nil {
		return storeFailure(err, notFound())
	}
	return jsonResponse(list).with("Link", page.link(len(ids) > page.size, 0))
}

func (c *repoCall) summarizeCommits(ids []string) ([]commitJSON, error) {
	list := make([]commitJSON, len(ids))
	for i, id := range ids {
		found, err := c.store.commit(id)
		if err != nil {
			return nil, err
		}
		list[i] = c.summarizeCommit(found)
	}
	return list, nil
}

type comparisonJSON struct {
	Status       string       `json:"status"`
	Base         commitJSON   `json:"base_commit"`
	MergeBase    commitJSON   `json:"merge_base_commit"`
	AheadBy      int          `json:"ahead_by"`
	BehindBy     int          `json:"behind_by"`
	TotalCommits int          `json:"total_commits"`
	Commits      []commitJSON `json:"commits"`
	Files        []fileDiff   `json:"files,omitzero"`
}

// compare answers compare/BASE...HEAD.
func (c *repoCall) compare(revs string) response {
	baseRev, headRev, _ := strings.Cut(revs, "...")
	if baseRev == "" || headRev == "" {
		return notFound()
	}
	base, baseErr := c.resolve(baseRev)
	head, headErr := c.resolve(headRev)
	if err := errors.Join(baseErr, headErr); err != nil {
		return storeFailure(err, notFound())
	}
	common, err := c.store.mergeBase(base.id, head.id)
	if err != nil {
		return storeFailure(err, failure(http.StatusNotFound, fmt.Sprintf("No common ancestor between %s and %s.", baseRev, headRev)))
	}
	ahead, aheadErr := c.store.revList("--reverse", base.id+".."+head.id, "--")
	behind, behindErr := c.store.revList(head.id+".."+base.id, "--")
	if err := errors.Join(aheadErr, behindErr); err != nil {
		return storeFailure(err, notFound())
	}
	body := comparisonJSON{
		Status: comparisonStatus(len(ahead), len(behind)),
		Base:   c.summarizeCommit(base), MergeBase: c.summarizeCommit(common),
		AheadBy: len(ahead), BehindBy: len(behind), TotalCommits: len(ahead),
	}

	// Unpaged, the list is the newest commits, so that it ends with HEAD.
	from, to, link := max(len(ahead)-maxCompareCommits, 0), len(ahead), ""
	page := c.paging(defaultPageSize, maxPageSize)
	if query := c.request.URL.Query(); query.Has("page") || query.Has("per_page") {
		from, to, link = page.cut(len(ahead))
	}
	if body.Commits, err = c.summarizeCommits(ahead[from:to]); err == nil && page.number == 1 {
		body.Files, err = c.store.diff(common.id, head.id)
		body.Files = body.Files[:min(len(body.Files), maxDiffFiles)]
	}
	if err != nil {
		return storeFailure(err, notFound())
	}
	return jsonResponse(body).with("Link", link)
}

func comparisonStatus(ahead, behind int) string {
	switch {
	case ahead > 0 && behind > 0:
		return "diverged"
	case ahead > 0:
		return "ahead"
	case behind > 0:
		return "behind"
	default:
		return "identical"
	}
}
