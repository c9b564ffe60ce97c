package githubfake

import (
	"context"
	"encoding/base64"
	"fmt"
	"net/http"
	"strings"

	"github.com/google/go-github/v66/github"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// pathNote is how V1_10 describes a symbolic link or a submodule.
type pathNote struct {
	Type         string `json:"type"`
	Path         string `json:"path"`
	SHA          string `json:"sha"`
	Target       string `json:"target,omitempty"`
	ResolvedPath string `json:"resolved_path,omitempty"`
	GitURL       string `json:"git_url,omitempty"`
	Content      string `json:"content,omitempty"`
}

// oldFile answers as V1_0, which takes everything for a file.
func (c *toolCall) oldFile(file *github.RepositoryContent) *mcp.CallToolResult {
	var content string
	if size := file.GetSize(); size > 0 && size < maxInlineBytes {
		var err error
		if content, err = file.GetContent(); err != nil {
			return toolError("failed to decode file content: " + err.Error())
		}
	}
	return toolResult(c.present(file, []byte(content)))
}

// currentFile answers as V1_10, which finds a followed link by its bytes not
// matching its blob id.
func (c *toolCall) currentFile(ctx context.Context, file *github.RepositoryContent) *mcp.CallToolResult {
	const failed = "failed to inspect repository file: "
	note := pathNote{Type: file.GetType(), Path: c.Path, SHA: file.GetSHA(), GitURL: file.GetSubmoduleGitURL()}
	linkNote := func(target, content string) string {
		note.Type, note.Target, note.ResolvedPath, note.Content = "symlink", target, linkDestination(c.Path, target), content
		return jsonText(note)
	}
	switch note.Type {
	case "submodule":
		return toolResult(jsonText(note))
	case "symlink":
		return toolResult(linkNote(file.GetTarget(), "not_returned"))
	}

	content, err := file.GetContent()
	if err != nil {
		return toolError(failed + "failed to decode file content: " + err.Error())
	}
	data := []byte(content)
	message, resource := c.present(file, data)
	if objectID(kindBlob, data) == note.SHA {
		return toolResult(message, resource)
	}
	switch target, _, err := c.client.Git.GetBlobRaw(ctx, c.Owner, c.Repo, note.SHA); {
	case err != nil:
		return toolError(failed + c.version.explain(err))
	case objectID(kindBlob, target) != note.SHA:
		return toolError(failed + fmt.Sprintf("blob returned by the Git Blobs API does not match SHA %q", note.SHA))
	default:
		return toolResult(linkNote(string(target), "dereferenced_target"), resource)
	}
}

// present returns the sentence and the resource for a file.
func (c *toolCall) present(file *github.RepositoryContent, data []byte) (string, mcp.Content) {
	uri := fmt.Sprintf("repo://%s/%s/sha/%s/contents/%s", c.Owner, c.Repo, c.SHA, escapeResourcePath(c.Path))
	size := int64(file.GetSize())
	if size >= maxInlineBytes {
		message := fmt.Sprintf("File %s is too large to display (%d bytes). Use the download URL to fetch the content: %s (SHA: %s)",
			c.Path, size, file.GetDownloadURL(), file.GetSHA())
		return message, &mcp.ResourceLink{URI: uri, Name: file.GetName(), Title: "File: " + c.Path, Size: &size}
	}

	// Sniffing sees 512 bytes, and takes text that starts like a known format for it.
	kind, resource := "binary", &mcp.ResourceContents{URI: uri, MIMEType: http.DetectContentType(data)}
	switch data = c.fake.served(MCP, data); {
	case size == 0:
		kind, resource.MIMEType = "empty", "text/plain"
	case strings.HasPrefix(resource.MIMEType, "text/"):
		kind, resource.Text = "text", string(data)
	case c.version == V1_0:
		resource.Blob = base64.StdEncoding.AppendEncode(nil, data) // and again on the wire
	default:
		resource.Blob = data
	}
	return fmt.Sprintf("successfully downloaded %s file (SHA: %s)", kind, file.GetSHA()), &mcp.EmbeddedResource{Resource: resource}
}

// escapeResourcePath escapes code points where it should escape UTF-8 bytes, as
// the real server does: é becomes %E9.
func escapeResourcePath(path string) string {
	const plain = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~/"
	var escaped []byte
	for _, r := range path {
		if strings.ContainsRune(plain, r) {
			escaped = append(escaped, string(r)...)
			continue
		}
		for shift := 16; shift >= 0; shift -= 8 {
			if r>>shift != 0 || shift == 0 {
				escaped = fmt.Appendf(escaped, "%%%02X", r>>shift&0xff)
			}
		}
	}
	return string(escaped)
}
