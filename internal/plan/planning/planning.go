// Package planning puts together the services that work on a plan, for the doors and the tools.
package planning

import (
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/coverage"
	"github.com/groundplan/groundplan/internal/plan/handoff"
	"github.com/groundplan/groundplan/internal/plan/inbox"
	"github.com/groundplan/groundplan/internal/plan/review"
	"github.com/groundplan/groundplan/internal/plan/step"
	"github.com/groundplan/groundplan/internal/plan/successor"
	"github.com/groundplan/groundplan/internal/plan/watch"
	"github.com/groundplan/groundplan/internal/repo/history"
)

// Store is what each of the services stores.
type Store interface {
	review.Store
	step.Store
	watch.Store
	inbox.Store
}

// Planning is the services. All but Plans and Inbox work only on a handle that Plans has opened.
type Planning struct {
	Plans      *plan.Service
	Reviews    *review.Service
	Steps      *step.Service
	Watch      *watch.Service
	Inbox      *inbox.Service
	Successors *successor.Service
	Handoffs   *handoff.Service
	Verifier   *coverage.Service
}

// New builds the other services on plans, and gives that its keeper of steps.
func New(plans *plan.Service, store Store, github watch.GitHub, commits *history.Service) Planning {
	p := Planning{
		Plans:   plans,
		Reviews: &review.Service{Store: store, Plans: plans},
		Steps:   &step.Service{Store: store},
		Inbox:   &inbox.Service{Store: store, Plans: plans},
	}
	plans.Steps = p.Steps
	p.Watch = &watch.Service{Store: store, Plans: plans, GitHub: github, History: commits, Steps: p.Steps}
	p.Successors = &successor.Service{Plans: plans, Watch: p.Watch, Reviews: p.Reviews, Steps: p.Steps}
	p.Handoffs = &handoff.Service{GitHubWeb: plans.GitHubWeb, Watch: p.Watch, Reviews: p.Reviews, Steps: p.Steps}
	p.Verifier = &coverage.Service{Steps: p.Steps, Checks: plans.Citations, History: commits, Watch: p.Watch}
	return p
}
