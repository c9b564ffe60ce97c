package offline

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/groundplan/groundplan/internal/base/inert"
	"github.com/groundplan/groundplan/internal/base/task"
	"github.com/groundplan/groundplan/internal/check/citation"
)

const (
	// maxEventBytes has room for the largest plan, escaped.
	maxEventBytes = 8 * MaxFileBytes
	hookPatience  = 20 * time.Second
	// maxListedBytes keeps an answer within the 10,000 characters that Claude Code passes on.
	maxListedBytes = 8000
)

// The events of Claude Code at which a plan can still be sent back.
const (
	preToolUse        = "PreToolUse"
	permissionRequest = "PermissionRequest"
)

// hookEvent is what Claude Code writes to a hook's standard input.
type hookEvent struct {
	Name    string `json:"hook_event_name"`
	Session string `json:"session_id"`
	Folder  string `json:"cwd"`
	Tool    string `json:"tool_name"`
	Input   struct {
		Plan     string `json:"plan"`
		PlanFile string `json:"planFilePath"`
	} `json:"tool_input"`
}

// HookAnswer is what a hook prints. It never allows anything, so a plan that passes is still the user's to approve.
type HookAnswer struct {
	// ToUser is shown to the user, and not to the agent.
	ToUser string  `json:"systemMessage,omitempty"`
	Denial *denial `json:"hookSpecificOutput,omitempty"`
}

// denial stops the call of a tool, and tells the agent why. Each event has its own fields for that.
type denial struct {
	Event              string           `json:"hookEventName"`
	PermissionDecision string           `json:"permissionDecision,omitempty"`
	Reason             string           `json:"permissionDecisionReason,omitempty"`
	Decision           *requestDecision `json:"decision,omitempty"`
}

type requestDecision struct {
	Behavior string `json:"behavior"`
	Message  string `json:"message"`
}

func deny(event, reason string) *denial {
	if event == permissionRequest {
		return &denial{Event: event, Decision: &requestDecision{"deny", reason}}
	}
	return &denial{Event: event, PermissionDecision: "deny", Reason: reason}
}

// ClaudeCodeHook checks the plan with which Claude Code asks to leave plan mode, and sends a wrong one back to the agent.
// It cannot fail: a plan that it could not check goes on to the user, with a word on why.
func ClaudeCodeHook(ctx context.Context, input io.Reader) HookAnswer {
	ctx, cancel := context.WithTimeout(ctx, hookPatience)
	defer cancel()
	var answer HookAnswer
	group, checking := task.WithContext(ctx) // a panic would exit with 2, which Claude Code takes for a denial
	group.Go(func() (err error) {
		answer, err = answerHook(checking, input)
		return err
	})
	if err := group.Wait(); err != nil {
		if ctx.Err() != nil {
			err = fmt.Errorf("it was interrupted, or took over %s", hookPatience)
		}
		return HookAnswer{ToUser: "Groundplan did not check this plan: " + inert.Line(err.Error())}
	}
	return answer
}

func answerHook(ctx context.Context, input io.Reader) (HookAnswer, error) {
	var event hookEvent
	if err := json.NewDecoder(io.LimitReader(input, maxEventBytes)).Decode(&event); err != nil {
		return HookAnswer{}, fmt.Errorf("standard input is not the JSON of a hook, of up to %d MiB: %w", maxEventBytes>>20, err)
	}
	if event.Tool != "ExitPlanMode" {
		return HookAnswer{}, nil
	}
	if event.Name != preToolUse && event.Name != permissionRequest {
		return HookAnswer{}, fmt.Errorf("the hook is set on %q, and belongs on %s", event.Name, preToolUse)
	}
	result, err := event.check(ctx)
	if err != nil {
		return HookAnswer{}, err
	}
	history := denialsOf(event.Session)
	if !result.IsWrong() {
		history.forget()
		return HookAnswer{ToUser: strings.TrimSpace("Groundplan checked " + summary([]Result{result}) + " " + citation.WhatWasChecked(result.Citations))}, nil
	}
	all := result.Diagnostics
	wrong := slices.DeleteFunc(slices.Clone(all), func(d citation.Diagnostic) bool { return d.Severity != citation.Error })
	if !history.allowAnother(wrong) {
		history.forget()
		return HookAnswer{ToUser: "Groundplan found errors that are still in this plan:\n" + listed(wrong)}, nil
	}
	doubts := slices.DeleteFunc(all, func(d citation.Diagnostic) bool { return d.Severity == citation.Error })
	return HookAnswer{Denial: deny(event.Name, "Groundplan checked the plan against the repository, and some of what it says is wrong. "+
		"Read the code, correct each error in the plan along with whatever rested on it, and call ExitPlanMode again. "+
		"A similar path or another place that an error names is only a lead: take it if it is what the plan meant. "+
		"Warnings and notes are only to look over. If you are sure that an error is a false alarm, leave it as it is.\n\n"+
		listed(append(wrong, doubts...)))}, nil
}

func (e hookEvent) check(ctx context.Context) (Result, error) {
	folder, path := cmp.Or(e.Folder, "."), e.Input.PlanFile
	if path != "" && !filepath.IsAbs(path) {
		path = filepath.Join(folder, path)
	}
	file, err := newestPlan(path, e.Input.Plan)
	if err != nil {
		return Result{}, err
	}
	checker, err := Open(ctx, folder, "", []string{path})
	if err != nil {
		return Result{}, err
	}
	defer checker.Close()
	results, err := checker.Check(ctx, file)
	if err != nil {
		return Result{}, err
	}
	return results[0], nil
}

// newestPlan reads the plan's file. The text in the event lacks the edits that the agent made in the same message, so that is
// used only where there is no file.
func newestPlan(path, inEvent string) (File, error) {
	if path == "" && inEvent == "" {
		return File{}, errors.New("this version of Claude Code sent neither its text nor its file")
	}
	file, err := ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) && inEvent != "" {
		return newFile("the plan", []byte(inEvent))
	}
	return file, err
}

func listed(diagnostics []citation.Diagnostic) string {
	var text strings.Builder
	for i, d := range diagnostics {
		line := inert.Line(fmt.Sprintf("%s: %s [%s]", d.Severity, d.Message, d.Rule)) + "\n"
		if d.Line > 0 {
			line = fmt.Sprintf("line %d: %s", d.Line, line)
		}
		if text.Len()+len(line) > maxListedBytes {
			fmt.Fprintf(&text, "and %d more, which `groundplan check` lists.", len(diagnostics)-i)
			break
		}
		text.WriteString(line)
	}
	return strings.TrimSpace(text.String())
}
