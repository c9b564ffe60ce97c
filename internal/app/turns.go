package app

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/groundplan/groundplan/internal/adapter/model"
	"github.com/groundplan/groundplan/internal/config"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/chat"
	"github.com/groundplan/groundplan/internal/plan/turn"
)

// Model returns the configured model, or nil if there is none.
func Model(settings config.Config) (chat.Model, error) {
	if settings.Model == "" {
		return nil, nil
	}
	return model.New(model.Options{
		Model: settings.Model, URL: settings.ModelURL, Key: settings.ModelKey, AnthropicKey: settings.AnthropicKey, OpenAIKey: settings.OpenAIKey,
		API: settings.ModelAPI, Headers: settings.ModelHeaders, Effort: settings.ModelEffort,
		MaxOutputTokens: settings.ModelOutputTokens, Stall: settings.ModelStall,
	})
}

func (a *App) openTurns(settings config.Config) (err error) {
	a.turns = &turn.Service{
		Store: a.database.DB, Accounts: a.Accounts, Plans: a.Plans, Reviews: a.Reviews, Tools: a.tools, Log: a.log, Instructions: turn.Instructions,
		Limits: turn.Limits{
			Steps: settings.TurnSteps, Time: settings.TurnTime, Tokens: settings.TurnTokens, DailyTokens: settings.DailyTokens,
			ContextTokens: settings.ModelContextTokens, PerAccount: settings.TurnsPerAccount, Lease: settings.TurnLease, Stall: settings.ModelStall,
		},
	}
	if settings.Instructions != "" {
		text, err := os.ReadFile(settings.Instructions)
		a.turns.Instructions = strings.TrimPrefix(string(text), "\ufeff")
		if err == nil && strings.TrimSpace(a.turns.Instructions) == "" {
			err = errors.New("the file is empty")
		}
		if err == nil {
			err = plan.CheckText("the file", a.turns.Instructions, turn.MaxMessageChars)
		}
		if err != nil {
			return fmt.Errorf("GROUNDPLAN_INSTRUCTIONS: %w", err)
		}
	}
	a.turns.Model, err = Model(settings)
	return err
}
