package web

import (
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/base/merge"
	"github.com/groundplan/groundplan/internal/plan"
)

// overlapField, followed by an overlap's id, names the field that holds the choice for it.
const overlapField = "overlap-"

type editPage struct {
	plan.Draft
	// BaseName is the plan's name when the person began. Only a Name that differs from it renames the plan.
	Name, BaseName string
	// Refused is true if the fields are those of a form that was sent and not saved.
	Refused  bool
	Problem  string
	Overlaps []plan.Overlap
	// Successors are named, since a save does not reach them.
	Successors []plan.ID
}

func editDocument(v visit) error {
	if err := v.plan.Require(plan.Writing); err != nil {
		return err
	}
	p, err := v.plan.Get(v.r.Context())
	if err != nil {
		return err
	}
	page := editPage{Draft: plan.Draft{Base: p.Revision, Document: p.Document}, Name: p.Name, BaseName: p.Name, Successors: p.Successors}
	return render(v, http.StatusOK, "edit", page)
}

// previewPart shows the editor's text as the plan's page would.
func previewPart(v visit) error {
	view, err := v.unsavedDocument(v.draft().Document, nil)
	if err != nil {
		return err
	}
	return renderPart(v, http.StatusOK, "edit", "preview", planPage{Document: *view})
}

// saveDocument gives the person's text back whenever it is not saved.
func saveDocument(v visit) error {
	if err := v.plan.Require(plan.Writing); err != nil {
		return err
	}
	page := editPage{Draft: v.draft(), Name: v.plan.Name, BaseName: v.plan.Name, Refused: true}
	if v.r.PostForm.Has("name") {
		page.Name, page.BaseName = v.text("name"), v.text("base-name")
	}
	err := v.save(page)
	if overlapping, ok := errors.AsType[*plan.OverlapError](err); ok {
		page.Overlaps = overlapping.Overlaps
		return render(v, http.StatusOK, "edit", page)
	}
	if err != nil {
		v, page.Problem = v.problem(err)
		return render(v, http.StatusOK, "edit", page)
	}
	if draft := v.text("draft"); draft != "" { // the browser keeps its copy until it hears this
		return v.goTo("/plans/%s#saved=%s", v.plan.ID, url.QueryEscape(draft))
	}
	return v.goTo("/plans/%s", v.plan.ID)
}

func (v visit) save(page editPage) error {
	if _, err := account.CleanName("name", page.Name); err != nil { // first, so that a bad name leaves nothing half saved
		return err
	}
	if err := v.plan.SaveDraft(v.r.Context(), page.Draft); err != nil {
		return err
	}
	if page.Name == page.BaseName || page.Name == v.plan.Name {
		return nil
	}
	_, err := v.plan.Rename(v.r.Context(), page.Name)
	return err
}

// draft reads the document and the choices from the form.
func (v visit) draft() plan.Draft {
	draft := plan.Draft{Base: v.number("base"), Document: plan.Document{Body: v.text("body")}, Choices: map[string]merge.Choice{}}
	confirmed := slices.Sorted(slices.Values(v.r.PostForm["confirmed"]))
	for i, text := range v.r.PostForm["assumption"] {
		if strings.TrimSpace(text) != "" {
			_, ticked := slices.BinarySearch(confirmed, strconv.Itoa(i))
			draft.Assumptions = append(draft.Assumptions, plan.Assumption{Text: strings.ReplaceAll(text, "\r\n", "\n"), Confirmed: ticked})
		}
	}
	for field := range v.r.PostForm {
		if id, ok := strings.CutPrefix(field, overlapField); ok {
			draft.Choices[id] = merge.Choice(v.text(field))
		}
	}
	return draft
}
