package main

import (
	"context"
	"fmt"
	"net/http"
	"os"

	"github.com/groundplan/groundplan/api"
)

type pullCommand struct {
	Plan    string  `arg:"" name:"id" help:"The plan's id or address."`
	Service service `embed:""`
}

func (pullCommand) Help() string { return "It needs an API key in GROUNDPLAN_KEY." }

func (c pullCommand) Run(ctx context.Context) error {
	id, err := parsePlanID(c.Plan)
	if err != nil {
		return err
	}
	client, err := c.Service.client()
	if err != nil {
		return err
	}
	handoff, err := client.GetHandoffWithResponse(ctx, id, &api.GetHandoffParams{Compact: true})
	if err != nil || handoff.StatusCode() != http.StatusOK {
		return apiError("get the handoff", handoff, err)
	}
	_, err = fmt.Fprint(forDocument(os.Stdout), forTerminal(string(handoff.Body)))
	return err
}
