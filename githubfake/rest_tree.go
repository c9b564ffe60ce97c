package githubfake

import (
	"encoding/base64"
	"errors"
	"net/http"
	"strings"
)

type treeJSON struct {
	SHA       string          `json:"sha"`
	URL       string          `json:"url"`
	Tree      []treeEntryJSON `json:"tree"`
	Truncated bool            `json:"truncated"`
}

type treeEntryJSON struct {
	Path string     `json:"path"`
	Mode gitMode    `json:"mode"`
	Type objectKind `json:"type"`
	SHA  string     `json:"sha"`
	Size *int       `json:"size,omitempty"`
	URL  string     `json:"url,omitempty"`
}

// getTree answers git/trees/{sha} for a tree, a commit or a ref. Given a commit,
// the answer's sha is the commit's and not its tree's.
func (c *repoCall) getTree(rev string) response {
	if rev == "" {
		return notFound()
	}
	id := strings.ToLower(rev)
	treeID := id
	switch found, err := c.resolve(rev); {
	case err == nil:
		id, treeID = found.id, found.tree
	case !errors.Is(err, errMissing):
		return storeFailure(err, notFound())
	}
	walk := treeWalk{
		call:      c,
		recursive: c.request.URL.Query().Has("recursive"), // whatever its value
		limit:     c.fake.options().TreeLimit,
		result:    treeJSON{SHA: id, URL: c.objectURL(kindTree, id), Tree: []treeEntryJSON{}},
	}
	if err := walk.add(treeID, ""); err != nil {
		return storeFailure(err, notFound())
	}
	return jsonResponse(walk.result)
}

type treeWalk struct {
	call      *repoCall
	recursive bool
	limit     int
	bytes     int
	result    treeJSON
}

func (w *treeWalk) add(treeID, prefix string) error {
	const entryOverhead = 110 // an entry's JSON, less its path and URL
	entries, err := w.call.store.tree(treeID)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if w.recursive && (len(w.result.Tree) >= w.limit || w.bytes >= maxTreeBytes) {
			w.result.Truncated = true
			return nil
		}
		item := treeEntryJSON{Path: prefix + entry.name, Mode: entry.mode, Type: entry.mode.kind(), SHA: entry.id}
		if item.Type != kindCommit {
			item.URL = w.call.objectURL(item.Type, entry.id)
		}
		if item.Type == kindBlob {
			obj, err := w.call.store.header(entry.id)
			if err != nil {
				return err
			}
			item.Size = &obj.size
		}
		w.result.Tree = append(w.result.Tree, item)
		w.bytes += entryOverhead + len(item.Path) + len(item.URL)
		if w.recursive && item.Type == kindTree {
			if err := w.add(entry.id, item.Path+"/"); err != nil {
				return err
			}
		}
	}
	return nil
}

// getBlob answers git/blobs/{sha}.
func (c *repoCall) getBlob(id string) response {
	if id = strings.ToLower(id); !isObjectID(id) {
		return failure(http.StatusUnprocessableEntity, "The sha parameter must be exactly 40 characters and contain only [0-9a-f].")
	}
	data, refusal, ok := c.readBlob(id)
	switch {
	case !ok:
		return refusal
	case c.accepts("raw"):
		return rawResponse(data)
	}
	return jsonResponse(struct {
		SHA      string `json:"sha"`
		Size     int    `json:"size"`
		URL      string `json:"url"`
		Content  string `json:"content"`
		Encoding string `json:"encoding"`
	}{id, len(data), c.objectURL(kindBlob, id), base64Lines(data), "base64"})
}

// readBlob returns the bytes to serve for a blob, or else the answer to give.
func (c *repoCall) readBlob(id string) (data []byte, refusal response, ok bool) {
	obj, err := c.store.header(id)
	if obj.size > maxBlobBytes {
		return nil, failure(http.StatusForbidden, "This API returns blobs up to 100 MB in size."), false
	}
	if err == nil {
		data, err = c.store.blob(id)
	}
	if err != nil {
		return nil, storeFailure(err, notFound()), false
	}
	return c.fake.served(c.surface, data), response{}, true
}

func rawResponse(data []byte) response { return bytesResponse("application/vnd.github.raw", data) }

// base64Lines encodes as GitHub does, in lines of 60 characters.
func base64Lines(data []byte) string {
	const lineBytes = 45
	text := make([]byte, 0, (len(data)/lineBytes+1)*61)
	for from := 0; from < len(data); from += lineBytes {
		text = append(base64.StdEncoding.AppendEncode(text, data[from:min(from+lineBytes, len(data))]), '\n')
	}
	return string(text)
}
