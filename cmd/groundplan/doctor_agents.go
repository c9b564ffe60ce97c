package main

import (
	"fmt"
	"strings"

	"github.com/groundplan/groundplan/internal/door/setup"
)

// reportAgents prints a line for each coding agent that is installed, and returns how many there are.
func reportAgents() (count int) {
	program, _ := ownPath() // it is then the name alone
	requests := []setup.Request{{Program: program}}
	if project := currentProject(); project != "" {
		requests = append(requests, setup.Request{Project: project, Program: setup.OnPath})
	}
	for _, agent := range setup.Agents {
		if !agent.IsInstalled() {
			continue
		}
		count++
		status, verdict, found := agent.Status(requests...), "ok", ""
		if len(status.Has) > 0 {
			found = fmt.Sprintf("It has %s. ", strings.Join(status.Has, "; "))
		}
		if len(status.ToDo) > 0 {
			verdict = "todo"
		}
		printFinding(verdict, agent.Name, found+strings.Join(status.ToDo, " "))
	}
	return count
}
