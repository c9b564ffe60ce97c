package remote

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// Bases are those from which a plan may start.
type Bases struct {
	// Named is a branch, "#12" or an address, as the user gave it. It must exist.
	Named string
	// Likely are tried in order if none is named. The default branch comes after them.
	Likely []string
}

// startAnswer is the answer of a route that starts a plan.
type startAnswer struct {
	Answer
	started *api.PlanAnswer
}

// Start starts a plan that is named by the beginning of a text.
func (s Service) Start(ctx context.Context, repository source.Repository, bases Bases, about string) (api.Plan, error) {
	return s.startOnFirst(ctx, "start a plan", bases, func(base api.BaseRequest) (startAnswer, error) {
		answer, err := s.StartPlanWithResponse(ctx, nil, api.StartRequest{
			Name:       source.Printable(strings.Join(strings.Fields(about), " "), 80),
			Repository: api.RepositoryName{Owner: repository.Owner, Name: repository.Name}, Base: base,
		})
		if err != nil {
			return startAnswer{}, err
		}
		return startAnswer{answer, answer.JSON201}, nil
	})
}

func (s Service) startSuccessor(ctx context.Context, id api.PlanID, bases Bases) (api.Plan, error) {
	return s.startOnFirst(ctx, "start the successor", bases, func(base api.BaseRequest) (startAnswer, error) {
		answer, err := s.StartSuccessorWithResponse(ctx, id, nil, api.SuccessorRequest{Base: base})
		if err != nil {
			return startAnswer{}, err
		}
		return startAnswer{answer, answer.JSON201}, nil
	})
}

// startOnFirst goes on to the next base for as long as GitHub has no such branch.
func (s Service) startOnFirst(ctx context.Context, doing string, bases Bases, start func(api.BaseRequest) (startAnswer, error)) (api.Plan, error) {
	names := []string{bases.Named}
	if bases.Named == "" {
		names = nil
		for _, name := range bases.Likely {
			names = append(names, "refs/heads/"+name) // so that no name is read as a pull request or an address
		}
		names = append(names, "")
	}
	for i := 0; ; i++ {
		answer, err := start(api.BaseRequest{Branch: names[i]})
		switch {
		case err == nil && answer.started != nil:
			return answer.started.Plan, nil
		case err != nil || i == len(names)-1 || answer.StatusCode() != http.StatusBadRequest:
			return api.Plan{}, s.Explain(ctx, doing, answer, err)
		}
	}
}

// StartsFrom reports whether a plan's base is the one that the user has named.
func StartsFrom(p api.Plan, named string) bool {
	branch, pull := p.Repository.Branch, p.Base.Pull
	if revision := source.Address(named).Revision(); strings.Contains(named, "://") || strings.HasPrefix(named, repositoryOf(p).String()) {
		return pull != 0 && revision.Pull == pull || strings.HasPrefix(revision.RefAndPath+"/", branch+"/")
	}
	return slices.Contains([]string{branch, "refs/heads/" + branch, "origin/" + branch, fmt.Sprint("#", pull)}, strings.TrimSpace(named))
}
