package web

import (
	"cmp"
	"net/http"

	"github.com/groundplan/groundplan/internal/plan"
)

type revisionsPage struct {
	Revisions []plan.Revision
	Paging    paging
	Cursor    string
	// Body and Assumptions lead from the revision Base to Number.
	Base, Number      int
	Body, Assumptions []patchLine
	// Document is set in their place if the revision is to be read.
	Document *documentView
	// IsMarked says that the document has the changes from Base marked in it.
	IsMarked bool
	// IsRestoring says that Base is the current revision, and Number the one that would replace it.
	IsRestoring bool
}

func showRevisions(v visit) error {
	ctx := v.r.Context()
	page := revisionsPage{Number: cmp.Or(v.number("number"), v.plan.Revision), IsRestoring: v.r.Form.Has("restore"), Cursor: v.text("cursor")}
	switch page.Base = page.Number - 1; {
	case page.IsRestoring:
		page.Base = v.plan.Revision
	case v.text("base") != "":
		page.Base = v.number("base")
	}
	revisions, next, err := v.plan.Revisions(ctx, page.Cursor)
	switch page.Revisions, page.Paging = revisions, v.paging(next); {
	case err != nil || page.Number == 0:
	case v.r.Form.Has("read"):
		page.IsMarked = v.r.Form.Has("marked")
		page.Document, err = v.revisionAsDocument(page)
	default:
		var difference plan.Difference
		if difference, err = v.plan.Compare(ctx, page.Base, page.Number); err == nil {
			err = v.plan.Share().Run(ctx, func() error {
				page.Body, page.Assumptions = patchLines(difference.Body), patchLines(difference.Assumptions)
				return nil
			})
		}
	}
	if err != nil {
		return err
	}
	return render(v, http.StatusOK, "revisions", page)
}

func (v visit) revisionAsDocument(page revisionsPage) (*documentView, error) {
	revision, err := v.plan.RevisionAt(v.r.Context(), page.Number)
	if err != nil {
		return nil, err
	}
	if !page.IsMarked {
		return v.unsavedDocument(revision.Document, nil)
	}
	var base plan.Revision
	if page.Base > 0 {
		if base, err = v.plan.RevisionAt(v.r.Context(), page.Base); err != nil {
			return nil, err
		}
	}
	return v.unsavedDocument(revision.Document, &base.Document)
}
