package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"text/tabwriter"
	"time"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/adapter/postgres"
	"github.com/groundplan/groundplan/internal/app"
	"github.com/groundplan/groundplan/internal/base/inert"
	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/config"
	"github.com/groundplan/groundplan/internal/door/offline"
	"github.com/groundplan/groundplan/internal/plan"
)

type accountListCommand struct {
	Format offline.Format `enum:"text,json" default:"text" help:"text or json."`
}

type listedAccount struct {
	ID        account.ID `json:"id"`
	Name      string     `json:"name"`
	Login     string     `json:"login,omitempty"`
	State     string     `json:"state"`
	Plans     int        `json:"plans"`
	CreatedAt time.Time  `json:"createdAt"`
}

func (c accountListCommand) Run(ctx context.Context, settings config.Config) error {
	return withDatabase(ctx, settings, func(db *postgres.DB, _ postgres.Schema) error {
		accounts, err := account.NewService(db).List(ctx)
		if err != nil {
			return err
		}
		listed := []listedAccount{}
		for _, each := range accounts {
			listed = append(listed, listedAccount{each.ID, each.Name, each.Login, stateOf(each.Account), each.Plans, each.CreatedAt.UTC()})
		}
		if c.Format == offline.JSON {
			return offline.PrintJSON(os.Stdout, struct {
				Accounts []listedAccount `json:"accounts"`
			}{listed})
		}
		table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
		_, _ = fmt.Fprintln(table, "ID\tGITHUB\tSTATE\tPLANS\tCREATED\tNAME")
		for _, each := range listed {
			_, _ = fmt.Fprintf(table, "%s\t%s\t%s\t%d\t%s\t%s\n",
				each.ID, each.Login, each.State, each.Plans, each.CreatedAt.Format(time.DateOnly), inert.Line(each.Name))
		}
		return table.Flush()
	})
}

func stateOf(found account.Account) string {
	switch {
	case found.Disabled:
		return "disabled"
	case found.Unlisted:
		return "unlisted"
	}
	return "active"
}

type accountHandOverCommand struct {
	From string   `arg:"" help:"The owner: an account's id, its name or its GitHub login."`
	To   string   `arg:"" help:"The new owner, likewise."`
	Plan []string `placeholder:"ID" help:"Only these plans, by id or address, with their predecessors and successors. By default all."`
}

func (accountHandOverCommand) Help() string {
	return "GitHub is asked whether the new owner can read each plan's repository, and a plan stays where it is if not. " +
		"The former owner keeps no role. The command works while the service runs."
}

func (c accountHandOverCommand) Run(ctx context.Context, settings config.Config) error {
	return withDatabase(ctx, settings, func(db *postgres.DB, _ postgres.Schema) error {
		from, err := account.NewService(db).Find(ctx, c.From)
		if err != nil {
			return err
		}
		to, err := account.NewService(db).Find(ctx, c.To)
		if err != nil {
			return err
		}
		plans, release, err := app.PlansForOperator(settings, db, currentVersion(), terminalLog(settings))
		if err != nil {
			return err
		}
		defer release()
		ids, err := c.chosen(ctx, plans, from.ID)
		if err != nil {
			return err
		}
		isMoved, failures := map[plan.ID]bool{}, error(nil)
		for _, id := range ids {
			if isMoved[id] {
				continue
			}
			handed, err := plans.HandOverAsOperator(ctx, from.ID, id, to.ID)
			if err != nil {
				failures = errors.Join(failures, fmt.Errorf("plan %s of %s: %w", id, from.Name, err))
				continue
			}
			for _, moved := range handed.Plans {
				isMoved[moved] = true
			}
		}
		fmt.Printf("Handed %s of %s to %s.\n", citation.Counted(len(isMoved), "plan"), inert.Line(from.Name), inert.Line(to.Name))
		return failures
	})
}

func (c accountHandOverCommand) chosen(ctx context.Context, plans *plan.Service, owner account.ID) (ids []plan.ID, err error) {
	for _, text := range c.Plan {
		id, err := parsePlanID(text)
		if err != nil {
			return nil, err
		}
		ids = append(ids, id)
	}
	if ids != nil {
		return ids, nil
	}
	all, err := plans.All(ctx, account.Caller{Account: owner, Scopes: []account.Scope{account.ReadPlans}})
	for _, each := range all {
		ids = append(ids, each.ID)
	}
	return ids, err
}
