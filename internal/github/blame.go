package github

import (
	"context"
	"net/http"
	"time"

	"github.com/groundplan/groundplan/internal/history"
	"github.com/groundplan/groundplan/internal/source"
)

const blameQuery = `query($owner: String!, $name: String!, $commit: GitObjectID!, $path: String!) {
  repository(owner: $owner, name: $name) {
    databaseId
    object(oid: $commit) { ... on Commit { blame(path: $path) {
      ranges { startingLine endingLine commit { oid author { name date } } }
    } } }
  }
}`

type blameRequest struct {
	Query     string `json:"query"`
	Variables struct {
		Owner  string          `json:"owner"`
		Name   string          `json:"name"`
		Commit source.ObjectID `json:"commit"`
		Path   string          `json:"path"`
	} `json:"variables"`
}

type blameAnswer struct {
	Errors []struct{ Type, Message string }
	Data   struct {
		Repository struct {
			DatabaseID int64
			Object     struct {
				Blame struct {
					Ranges []struct {
						StartingLine, EndingLine int
						Commit                   struct {
							OID    source.ObjectID
							Author struct {
								Name string
								Date time.Time
							}
						}
					}
				}
			}
		}
	}
}

// Blame implements history.GitHub. Only GraphQL has it, which takes a name; the answer's id shows
// whether that is still the same repository.
func (c *Client) Blame(ctx context.Context, access source.Access, path string) ([]history.BlameRange, error) {
	var answer blameAnswer
	err := c.byName(ctx, access, func(repository source.Repository) error {
		body := blameRequest{Query: blameQuery}
		body.Variables.Owner, body.Variables.Name, body.Variables.Commit, body.Variables.Path = repository.Owner, repository.Name, access.Commit, path
		client := c.rest(access.Credential)
		request, err := client.NewRequest(http.MethodPost, c.options.Host.GraphQL, body)
		if err != nil {
			return source.Outage("the request cannot be formed")
		}
		answer = blameAnswer{}
		response, err := client.Do(ctx, request, &answer)
		switch err = classify(response, err); {
		case err != nil:
			return err
		case len(answer.Errors) == 0 && answer.Data.Repository.DatabaseID == access.Repository.ID:
			return nil
		case len(answer.Errors) == 0 || answer.Errors[0].Type == "NOT_FOUND":
			return source.Withdrawn()
		case answer.Errors[0].Type == "RATE_LIMITED":
			return source.Throttled(waitIn(response.Header))
		case answer.Errors[0].Type == "FORBIDDEN":
			return refusalFor(http.StatusForbidden, response.Header, answer.Errors[0].Message)
		}
		return source.Outage("GraphQL answered with an error")
	})
	if err != nil {
		return nil, err
	}
	var ranges []history.BlameRange
	for _, r := range answer.Data.Repository.Object.Blame.Ranges {
		if !r.Commit.OID.Valid() {
			return nil, errGarbled()
		}
		ranges = append(ranges, history.BlameRange{
			LineRange: source.LineRange{Start: r.StartingLine, End: r.EndingLine},
			Commit:    r.Commit.OID, Author: r.Commit.Author.Name, Date: r.Commit.Author.Date.UTC(),
		})
	}
	return ranges, nil
}
