package main

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/door/remote"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// tour is the demo's walk through the API, as any client would make it.
type tour struct {
	client  *api.ClientWithResponses
	account account.ID
	key     string
	plan    api.PlanID
	steps   int
}

// The tour's arguments for the tools.
type (
	readArguments struct {
		Path    string `json:"path"`
		EndLine int    `json:"endLine,omitempty"`
		SHA     string `json:"sha,omitempty"`
	}
)

func (t *tour) run(ctx context.Context, service, repository string) error {
	user, err := signIn(ctx, service, demoUser)
	if err != nil {
		return err
	}
	t.say("Signed in with GitHub as %s, connected it (%s), and made an API key.", user.Account.Name, user.Connection.Kind)
	t.account, t.key = user.Account.ID, user.key
	if t.client, err = api.NewClientWithResponses(service, api.WithKey(t.key)); err != nil {
		return err
	}
	if err := t.start(ctx, repository); err != nil {
		return err
	}
	return t.read(ctx)
}

func (t *tour) say(format string, args ...any) {
	t.steps++
	fmt.Printf("%d. %s\n", t.steps, fmt.Sprintf(format, args...))
}

func (t *tour) start(ctx context.Context, repository string) error {
	started, err := t.client.StartPlanWithResponse(ctx, nil, api.StartRequest{
		Name: "A first plan", Repository: api.RepositoryName{Owner: demoUser, Name: repository},
	})
	if err != nil || started.JSON201 == nil {
		return remote.Failure("start a plan", started, err)
	}
	pinned := started.JSON201.Plan.Repository
	t.plan = started.JSON201.Plan.ID
	t.say("Started a plan. The server pinned %s/%s · %s @ %s.", pinned.Owner, pinned.Name,
		pinned.Branch, source.ObjectID(pinned.Commit).Short())
	return nil
}

func (t *tour) read(ctx context.Context) error {
	const linesShown = 5
	root, err := callTool[api.DirectoryResult](ctx, t, "get_file_contents", readArguments{})
	if err != nil {
		return err
	}
	if root.Status != "directory" {
		return fmt.Errorf("list the root: the answer is %s", root.Status)
	}
	t.say("Listed the root through GitHub's MCP endpoint (entries: %d).", len(root.Entries))

	readme := slices.IndexFunc(root.Entries, func(e api.Entry) bool { return strings.HasPrefix(strings.ToLower(e.Path), "readme") })
	for _, entry := range slices.Concat(root.Entries[max(readme, 0):], root.Entries) {
		if entry.Type != api.EntryTypeFile || entry.Size == 0 {
			continue
		}
		file, err := callTool[api.FileResult](ctx, t, "get_file_contents", readArguments{Path: entry.Path, EndLine: linesShown})
		if err != nil {
			return err
		}
		if file.Status != "file" {
			continue
		}
		t.say("Read %s, lines %d-%d of %d, checked against blob %s:", file.Path, file.StartLine,
			file.EndLine, file.TotalLines, source.ObjectID(file.Blob).Short())
		for line := range strings.Lines(file.Content) {
			fmt.Println("   │", source.Printable(strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    "), 100))
		}
		break
	}

	for _, ask := range []struct {
		what      string
		arguments readArguments
	}{{".env", readArguments{Path: ".env"}}, {"another commit", readArguments{SHA: "HEAD~1"}}} {
		refused, err := callTool[api.RefusedResult](ctx, t, "get_file_contents", ask.arguments)
		if err != nil {
			return err
		}
		t.say("A read of %s is refused (%s), as it should be.", ask.what, refused.Reason)
	}
	return nil
}

func callTool[Result, Arguments any](ctx context.Context, t *tour, name string, arguments Arguments) (Result, error) {
	var result Result
	body, err := json.Marshal(arguments)
	if err != nil {
		return result, err
	}
	answer, err := t.client.CallToolWithResponse(ctx, t.plan, name, body)
	if err != nil || answer.JSON200 == nil {
		return result, remote.Failure("call "+name, answer, err)
	}
	return result, json.Unmarshal(answer.Body, &result)
}
