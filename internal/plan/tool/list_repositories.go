package tool

import (
	"context"
	"fmt"

	"github.com/groundplan/groundplan/internal/base/cursor"
	"github.com/groundplan/groundplan/internal/repo/source"
)

type repositoryArguments struct {
	Query  string `json:"query,omitempty" max:"200" about:"Words in OWNER/NAME"`
	Cursor string `json:"cursor,omitempty" max:"8192"`
}

var listRepositories = define(Tool{
	Name:        "list_repositories",
	Description: "List the GitHub repositories on which a plan can be started, newest push first.",
	Kind:        OnAccount, offered: isUnlimited,
}, func(ctx context.Context, c *call, arguments repositoryArguments) (Result, error) {
	at, err := cursor.Decode[listPosition](arguments.Cursor)
	if err != nil {
		return nil, err
	}
	listing, err := c.Connections.Repositories(ctx, c.caller, arguments.Query, at.Page)
	if err != nil {
		return nil, err
	}
	lines := make([]string, len(listing.Repositories))
	for i, repository := range listing.Repositories {
		visibility := "public"
		if repository.Private {
			visibility = "private"
		}
		lines[i] = fmt.Sprintf("%s (%s)\n", repository.Repository, visibility)
	}
	text, next := at.fit(c.budget, lines, listing.Cursor)
	if text == "" {
		text = "No repositories were found.\n"
	}
	if listing.HiddenBy != "" {
		text += fmt.Sprintf("GitHub left out an organisation because of a policy: %s. %s\n",
			listing.HiddenBy, source.Barred(listing.HiddenBy).Message)
	}
	if next != "" {
		return Prose(text + goOn(c, repositoryArguments{arguments.Query, next}).notice()), nil
	}
	if listing.GrantURL != "" {
		text += fmt.Sprintf("If one is missing, the person can grant it at %s\n", listing.GrantURL)
	}
	return Prose(text), nil
})
