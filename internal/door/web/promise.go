package web

import (
	"github.com/groundplan/groundplan/internal/check/change"
	"github.com/groundplan/groundplan/internal/plan/step"
)

// mostChangesShown keeps the page of a huge plan light. The API has them all.
const mostChangesShown = 400

// promiseView is what a plan was understood to do, by step.
type promiseView struct {
	Groups []promiseGroup
	// Firm counts the firm changes, and Left those that are not shown.
	Firm, Left int
}

// promiseGroup is the changes of one step. Those outside the steps have no title.
type promiseGroup struct {
	Title   string
	Changes []change.Change
}

func promiseOf(changes []change.Change, steps []step.WithPaths) (view promiseView) {
	titles, index := map[string]string{}, map[string]int{}
	for _, s := range steps {
		titles[s.ID] = s.Title
	}
	for i, c := range changes {
		if c.Firm {
			view.Firm++
		}
		if i >= mostChangesShown {
			view.Left++
			continue
		}
		if _, exists := index[c.Step]; !exists {
			index[c.Step], view.Groups = len(view.Groups), append(view.Groups, promiseGroup{Title: titles[c.Step]})
		}
		group := &view.Groups[index[c.Step]]
		group.Changes = append(group.Changes, c)
	}
	return view
}
