package github

import (
	"bytes"
	"context"

	gh "github.com/google/go-github/v66/github"

	"github.com/groundplan/groundplan/internal/repo/source"
)

// Tree implements gitdata.GitHub.
func (c *Client) Tree(ctx context.Context, access source.Access, id source.ObjectID, recursive bool) ([]source.Entry, bool, error) {
	path := inRepository(access.Repository, "/git/trees/%s", id)
	if recursive {
		path += "?recursive=1"
	}
	var tree gh.Tree
	if _, err := c.get(ctx, access.Credential, path, &tree); err != nil {
		return nil, false, err
	}
	if tree.Entries == nil || tree.Truncated == nil { // an empty body must not pass for an empty tree
		return nil, false, errGarbled()
	}
	entries := make([]source.Entry, len(tree.Entries))
	for i, listed := range tree.Entries {
		entry := source.Entry{
			Path: listed.GetPath(), Type: source.TypeOfMode(listed.GetMode()),
			ID: source.ObjectID(listed.GetSHA()), Executable: listed.GetMode() == "100755",
		}
		if entry.Type == source.TypeFile {
			entry.Size = new(int64(listed.GetSize()))
		}
		if entry.Path == "" || entry.Type == "" || !entry.ID.Valid() {
			return nil, false, errGarbled()
		}
		entries[i] = entry
	}
	return entries, tree.GetTruncated(), nil
}

// Blob implements gitdata.GitHub.
func (c *Client) Blob(ctx context.Context, access source.Access, id source.ObjectID) ([]byte, error) {
	var data bytes.Buffer
	_, err := c.get(ctx, access.Credential, inRepository(access.Repository, "/git/blobs/%s", id), &data,
		withHeader("Accept", "application/vnd.github.raw"))
	return data.Bytes(), err
}

// Authorize implements gitdata.GitHub. The commit needs Contents permission, as the repository
// alone would not.
func (c *Client) Authorize(ctx context.Context, access source.Access) error {
	_, err := c.Parents(ctx, access)
	return err
}

// Parents implements history.GitHub.
func (c *Client) Parents(ctx context.Context, access source.Access) ([]source.ObjectID, error) {
	parents, _, err := getConditional(ctx, c, access.Credential, inRepository(access.Repository, "/git/commits/%s", access.Commit),
		func(found gh.Commit, _ *gh.Response) ([]source.ObjectID, int, error) {
			if found.GetSHA() != string(access.Commit) {
				return nil, 0, errGarbled()
			}
			parents, err := parentIDs(found.Parents)
			return parents, 0, err
		})
	return parents, err
}
