package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"
	"unicode"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/internal/base/task"
	"github.com/groundplan/groundplan/internal/door/remote"
	"github.com/groundplan/groundplan/internal/repo/issue"
	"github.com/groundplan/groundplan/internal/repo/source"
)

type planCommand struct {
	Repository string  `arg:"" help:"OWNER/NAME, or the address of the repository, a branch or a pull request; or OWNER/NAME#123 or the address of an issue."`
	Message    string  `arg:"" optional:"" help:"What to build. It may just name an issue, as '#123'."`
	Base       string  `placeholder:"BRANCH" help:"A branch, '#12' for a pull request, or the address of either; by default the default branch."`
	Service    service `embed:""`
}

func (planCommand) Help() string {
	return "Progress goes to standard error and the handoff to standard output. " +
		"Ctrl-C cancels the turn."
}

func (c planCommand) Run(ctx context.Context) error {
	repository, err := source.ParseRepository(c.Repository)
	if err != nil {
		return err
	}
	if named := issue.References(c.Repository); len(named) > 0 {
		c.Message = strings.TrimSpace(fmt.Sprintf("%s#%d %s", repository, named[0].Number, c.Message))
	}
	if strings.TrimSpace(c.Message) == "" {
		return errors.New("say what to build, or name an issue as OWNER/NAME#123")
	}
	named := baseNamedBy(c.Repository)
	if named != "" && c.Base != "" {
		return errors.New("both the address and --base name a base; give the repository as OWNER/NAME")
	}
	client, err := c.Service.connect(ctx)
	if err != nil {
		return err
	}
	plan, err := client.Start(ctx, repository, remote.Bases{Named: named + c.Base}, c.Message)
	if err != nil {
		return err
	}
	queued, err := client.StartTurnWithResponse(ctx, plan.ID, nil, api.TurnRequest{Message: c.Message})
	if err != nil || queued.JSON202 == nil {
		if err == nil { // the plan is empty, and would only be clutter
			_, _ = client.DeletePlanWithResponse(ctx, plan.ID)
		}
		return remote.Failure("start a turn", queued, err)
	}
	tell("Plan %s on %s\n", plan.ID, remote.Place(plan))
	ended, err := follow(ctx, client, plan.ID)
	if ctx.Err() != nil {
		cancelling, cancel := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
		defer cancel()
		_, err = client.CancelTurnWithResponse(cancelling, plan.ID, queued.JSON202.Turn.ID)
		return errors.Join(errors.New("interrupted"), err)
	}
	if err != nil {
		return err
	}
	now, err := client.GetPlanWithResponse(ctx, plan.ID)
	if err != nil || now.JSON200 == nil {
		return remote.Failure("get the plan", now, err)
	}
	if now.JSON200.Plan.Revision == 0 {
		return fmt.Errorf("the model saved no plan. %s", cmp.Or(ended.Message, "If it asked a question, answer it in another turn of that plan."))
	}
	handoff, err := client.GetHandoffWithResponse(ctx, plan.ID, nil)
	if err != nil || handoff.JSONDefault != nil {
		return remote.Failure("get the handoff", handoff, err)
	}
	_, _ = fmt.Fprint(forDocument(os.Stdout), forTerminal(string(handoff.Body)))
	if ended.Status != string(api.TurnStatusCompleted) {
		return fmt.Errorf("the turn ended as %s. %s", ended.Status, ended.Message)
	}
	return nil
}

// follow prints a plan's events until its turn ends, and picks the stream up again if it drops.
func follow(ctx context.Context, client remote.Service, plan api.PlanID) (api.EventData, error) {
	const maxDrops = 30
	var after int64
	progress := forDocument(os.Stderr)
	for drops := 0; drops < maxDrops && ctx.Err() == nil; drops++ {
		stream, err := client.StreamEvents(ctx, plan, &api.StreamEventsParams{After: after})
		if err == nil {
			lines, kind, id := bufio.NewScanner(stream.Body), "", after
			for lines.Buffer(nil, 16<<20); lines.Scan(); {
				switch field, value, _ := strings.Cut(lines.Text(), ": "); field {
				case "id":
					_, _ = fmt.Sscan(value, &id)
				case "event":
					kind = value
				case "data":
					var data api.EventData
					if json.Unmarshal([]byte(value), &data) != nil {
						continue // the stream broke off in this line
					}
					after, drops = id, 0
					if showEvent(progress, kind, data) {
						return data, stream.Body.Close()
					}
				}
			}
			_ = stream.Body.Close()
		}
		_ = task.Sleep(ctx, time.Second)
	}
	return api.EventData{}, errors.New("the event stream was lost; the turn may still be running")
}

func showEvent(to io.Writer, kind string, data api.EventData) (ended bool) {
	var line string
	switch kind {
	case "text.delta":
		line = data.Text
	case "text.reset":
		line = "\n(starting this step again)\n"
	case "turn.waiting":
		line = "\n(" + data.Message + ")\n"
	case "tool.called":
		line = fmt.Sprintf("\n→ %s %s\n", data.Tool, source.Printable(data.Arguments, 100))
	case "tool.finished":
		if data.Reason != "" {
			line = fmt.Sprintf("  %s: %s (%s)\n", data.Tool, data.Status, data.Reason)
		}
	case "plan.saved":
		line = fmt.Sprintf("  saved revision %d\n", data.Revision)
	case "turn.ended":
		line, ended = "\n\n", true
	}
	_, _ = fmt.Fprint(to, forTerminal(line))
	return ended
}

// forTerminal keeps a model's text from sending commands to the terminal.
func forTerminal(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text)
}
