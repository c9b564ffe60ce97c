package hook

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/groundplan/groundplan/internal/door/hook/event"
	"github.com/groundplan/groundplan/internal/door/offline"
)

// maxTries is how many times in a row a session's plan is sent back.
const maxTries = 3

// checkProposal checks the plan with which an agent asks to leave plan mode, and sends a wrong one back.
func (c call) checkProposal(ctx context.Context) (reply, error) {
	proposal, err := c.proposal()
	if err != nil {
		return reply{}, err
	}
	files, err := proposal.read()
	if err != nil {
		return reply{}, err
	}
	checker, err := offline.Open(ctx, c.Folder, "", []string{proposal.Path})
	if err != nil {
		return reply{}, err
	}
	defer checker.Close()
	results, err := checker.Check(ctx, files...)
	if err != nil {
		return reply{}, err
	}
	occasion := planning
	if c.Name == "PermissionRequest" { // it is set where a denial of the tool before it goes unheard
		occasion = c.Name
	}
	findings, tries := findingsOf(results, func(string) string { return "" }), c.session.Named("tries of "+occasion)
	if len(c.untold(occasion, proposal.Path, findings)) > 0 && mayTryAgain(tries.Claim) {
		return reply{toModel: "Groundplan checked the plan against the repository, and some of it is wrong or left out. " + howToCorrect +
			" Then propose the whole plan again.\n\n" + listed(findings, "check")}, nil
	}
	tries.Clear()
	c.follow(ctx, proposal)
	if len(findings) > 0 {
		return reply{toUser: "Groundplan found errors that are still in this plan:\n" + listed(findings, "check")}, nil
	}
	c.told(occasion, proposal.Path).Clear() // the session's next plan may make the same mistakes
	return reply{toUser: strings.TrimSpace("Groundplan checked " + offline.Summary(results) + " " + offline.WhatWasChecked(results))}, nil
}

func mayTryAgain(claim func(key string) bool) bool {
	for try := range maxTries {
		if claim(fmt.Sprint(try)) {
			return true
		}
	}
	return false
}

// proposal returns the plan of plan mode. The text in an event lacks the edits that the agent made in the same message, so that is
// used only where there is no file.
func (c call) proposal() (followed, error) {
	inEvent := followed{Plan: event.Plan{Repository: c.Folder}, Text: c.Text}
	if len(c.Files) == 0 && c.Text == "" {
		return inEvent, errors.New("the agent sent neither its text nor its file")
	} else if len(c.Files) == 0 {
		return inEvent, nil
	}
	_, err := offline.ReadFile(c.Files[0])
	if errors.Is(err, fs.ErrNotExist) && c.Text != "" {
		return inEvent, nil
	}
	return followed{Plan: event.Plan{Path: c.Files[0], Repository: c.Folder}}, err
}
