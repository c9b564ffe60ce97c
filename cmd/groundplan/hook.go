package main

import (
	"context"
	"encoding/json"
	"os"

	"github.com/groundplan/groundplan/internal/door/hook"
	"github.com/groundplan/groundplan/internal/door/hook/early"
	"github.com/groundplan/groundplan/internal/door/hook/event"
)

type hookCommand struct {
	Agent event.Agent `arg:"" enum:"claude-code,codex,gemini,copilot,opencode" help:"claude-code, codex, gemini, copilot or opencode."`
}

func (hookCommand) Help() string {
	return "It reads one of the agent's events from standard input, and exits with 0 whatever it finds. `groundplan setup` installs it."
}

func (c hookCommand) Run(ctx context.Context) error {
	var answer hook.Answer
	if given, err := early.Event(c.Agent); err != nil {
		answer = hook.NotChecked(err)
	} else {
		answer = hook.Respond(ctx, given)
	}
	if answer == (hook.Answer{}) {
		return nil
	}
	return json.NewEncoder(os.Stdout).Encode(answer)
}
