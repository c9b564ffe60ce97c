package githubfake

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/google/go-github/v66/github"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// ToolArguments are the arguments of get_file_contents, the fake's only tool.
type ToolArguments struct {
	Owner  string   `json:"owner"`
	Repo   string   `json:"repo"`
	Path   string   `json:"path,omitempty"`
	Ref    string   `json:"ref,omitempty"`
	SHA    string   `json:"sha,omitempty"`    // overrides Ref
	Fields []string `json:"fields,omitempty"` // trims a listing; V1_0 ignores it
}

func fileContentsTool(version MCPVersion) *mcp.Tool {
	owner, repo, fields := "", "", ""
	if version == V1_10 {
		owner, repo = `,"x-mcp-header":"owner"`, `,"x-mcp-header":"repo"`
		fields = `,"fields":{"type":"array","items":{"type":"string",
			"enum":["type","name","path","size","sha","url","git_url","html_url","download_url"]}}`
	}
	return &mcp.Tool{
		Name:        "get_file_contents",
		Description: "Read a file or list a folder of a repository",
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true},
		InputSchema: json.RawMessage(fmt.Sprintf(`{"type":"object","required":["owner","repo"],"properties":{
			"owner":{"type":"string"%s},"repo":{"type":"string"%s},
			"path":{"type":"string","default":"/"},"ref":{"type":"string"},"sha":{"type":"string"}%s}}`, owner, repo, fields)),
	}
}

// toolCall is one call of get_file_contents.
type toolCall struct {
	ToolArguments
	fake    *Fake
	version MCPVersion
	client  *github.Client
}

func (f *Fake) fileContentsHandler(version MCPVersion) mcp.ToolHandler {
	return func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		outer, ok := ctx.Value(outerRequestKey{}).(*http.Request)
		if !ok {
			return nil, errors.New("githubfake: tool called without an HTTP request")
		}
		client, err := f.innerClient(outer)
		if err != nil {
			return nil, err
		}
		// The SDK detaches ctx, so an inner hang would outlive the client.
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(outer.Context(), cancel)()

		call := &toolCall{fake: f, version: version, client: client}
		return call.run(ctx, req.Params.Arguments), nil
	}
}

func (c *toolCall) run(ctx context.Context, arguments json.RawMessage) *mcp.CallToolResult {
	switch err := json.Unmarshal(arguments, &c.ToolArguments); {
	case err != nil && len(arguments) > 0:
		return toolError("invalid arguments: " + err.Error())
	case c.Owner == "":
		return toolError("missing required parameter: owner")
	case c.Repo == "":
		return toolError("missing required parameter: repo")
	}
	c.Path = strings.TrimPrefix(c.Path, "/")
	if err := c.resolveRef(ctx); err != nil {
		return toolError("failed to resolve git reference: " + err.Error())
	}
	file, listing, err := c.contents(ctx)
	switch {
	case err != nil: // whatever the cause: an outage looks like a missing file
		return c.suggest(ctx)
	case file == nil:
		return c.list(listing)
	case c.version == V1_0:
		return c.oldFile(file)
	default:
		return c.currentFile(ctx, file)
	}
}

// resolveRef leaves the commit in SHA, and in Ref the full ref it came from, if any.
func (c *toolCall) resolveRef(ctx context.Context) error {
	if c.SHA != "" || isObjectID(strings.ToLower(c.Ref)) {
		c.SHA, c.Ref = cmp.Or(c.SHA, c.Ref), ""
		return nil
	}
	candidates := []string{"heads/" + c.Ref, "tags/" + c.Ref}
	switch first, _, qualified := strings.Cut(c.Ref, "/"); {
	case c.Ref == "":
		repo, _, err := c.client.Repositories.Get(ctx, c.Owner, c.Repo)
		if err != nil {
			return fmt.Errorf("failed to get repository info: %w", err)
		}
		candidates = []string{"heads/" + repo.GetDefaultBranch()}
	case qualified && slices.Contains([]string{"refs", "heads", "tags"}, first):
		candidates = []string{c.Ref}
	}
	for _, candidate := range candidates {
		ref, resp, err := c.client.Git.GetRef(ctx, c.Owner, c.Repo, candidate)
		if err == nil {
			c.SHA, c.Ref = ref.GetObject().GetSHA(), ref.GetRef()
			return nil
		}
		if resp == nil || resp.StatusCode != http.StatusNotFound {
			return fmt.Errorf("failed to get reference: %w", err)
		}
	}
	return fmt.Errorf("could not resolve ref %q as a branch or a tag", c.Ref)
}

// contents is go-github's GetContents, but with each version's rule on "..".
func (c *toolCall) contents(ctx context.Context) (file *github.RepositoryContent, listing []*github.RepositoryContent, err error) {
	if slices.Contains(strings.Split(c.Path, "/"), "..") || c.version == V1_0 && strings.Contains(c.Path, "..") {
		return nil, nil, github.ErrPathForbidden
	}
	req, err := c.client.NewRequest(http.MethodGet, fmt.Sprintf("repos/%s/%s/contents/%s?ref=%s",
		c.Owner, c.Repo, escapePath(strings.TrimSuffix(c.Path, "/")), url.QueryEscape(c.SHA)), nil)
	if err != nil {
		return nil, nil, err
	}
	var body bytes.Buffer
	if _, err := c.client.Do(ctx, req, &body); err != nil {
		return nil, nil, err
	}
	if bytes.HasPrefix(body.Bytes(), []byte("[")) {
		err = json.Unmarshal(body.Bytes(), &listing)
	} else {
		err = json.Unmarshal(body.Bytes(), &file)
	}
	return file, listing, err
}

func (c *toolCall) list(listing []*github.RepositoryContent) *mcp.CallToolResult {
	whole := jsonText(listing)
	if c.version == V1_0 || len(c.Fields) == 0 {
		return toolResult(whole)
	}
	var entries []map[string]json.RawMessage
	if err := json.Unmarshal([]byte(whole), &entries); err != nil {
		return toolError("failed to filter directory contents: " + err.Error())
	}
	for _, entry := range entries {
		maps.DeleteFunc(entry, func(field string, _ json.RawMessage) bool { return !slices.Contains(c.Fields, field) })
	}
	return toolResult(jsonText(entries))
}

// suggest offers paths that end as the requested one does, as a success.
func (c *toolCall) suggest(ctx context.Context) *mcp.CallToolResult {
	tree, _, err := c.client.Git.GetTree(ctx, c.Owner, c.Repo, c.SHA, true)
	if err != nil {
		return toolError("failed to get git tree: " + c.version.explain(err))
	}
	var matches []string
	for _, entry := range tree.Entries {
		name := entry.GetPath()
		if entry.GetType() == string(kindTree) {
			name += "/"
		}
		if strings.HasSuffix(entry.GetPath(), c.Path) || strings.HasSuffix(name, c.Path) {
			matches = append(matches, name)
		}
	}
	if len(matches) == 0 {
		return toolError("Failed to get file contents. " +
			"The path does not point to a file or directory, or the file does not exist in the repository.")
	}
	return toolResult(fmt.Sprintf(`Resolved potential matches in the repository tree (resolved refs: {"Ref":%s,"SHA":%s}, `+
		`matching files: %s).`,
		jsonText(c.Ref), jsonText(c.SHA), jsonText(matches[:min(len(matches), maxSuggestions)])))
}

func toolResult(text string, more ...mcp.Content) *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: append([]mcp.Content{&mcp.TextContent{Text: text}}, more...)}
}

func toolError(text string) *mcp.CallToolResult {
	result := toolResult(text)
	result.IsError = true
	return result
}

func jsonText[T any](value T) string { return string(jsonResponse(value).body) }
