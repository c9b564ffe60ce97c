package githubfake

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"path"
	"strings"
)

type contentJSON struct {
	Type            string  `json:"type"`
	Target          string  `json:"target,omitempty"`
	Encoding        string  `json:"encoding,omitempty"`
	Size            int     `json:"size"`
	Name            string  `json:"name"`
	Path            string  `json:"path"`
	Content         *string `json:"content,omitempty"`
	SHA             string  `json:"sha"`
	URL             string  `json:"url"`
	GitURL          string  `json:"git_url"`
	HTMLURL         string  `json:"html_url"`
	DownloadURL     *string `json:"download_url"`
	SubmoduleGitURL string  `json:"submodule_git_url,omitempty"`
}

// contentsCall is a call on the contents of one commit.
type contentsCall struct {
	*repoCall
	ref  string // as the client spelled it
	root string // the commit's tree
}

// getContents answers contents/{path}.
func (c *repoCall) getContents(name string) response {
	ref := c.request.URL.Query().Get("ref")
	found, err := c.resolve(ref)
	if err != nil {
		return storeFailure(err, failure(http.StatusNotFound, "No commit found for the ref "+ref))
	}
	call := contentsCall{repoCall: c, ref: cmp.Or(ref, c.state.defaultBranch), root: found.tree}
	resp, err := call.get(name)
	if err != nil {
		return storeFailure(err, notFound())
	}
	return resp
}

func (c contentsCall) get(name string) (response, error) {
	entry, err := c.store.find(c.root, name)
	if err != nil {
		return response{}, err
	}
	if entry.mode == modeTree {
		return c.directory(name, entry.id)
	}
	item, err := c.describe(name, entry)
	if err != nil {
		return response{}, err
	}
	switch entry.mode {
	case modeSubmodule:
		item.Type, item.SubmoduleGitURL = "submodule", c.submoduleURL(name)
		return jsonResponse(item), nil
	case modeSymlink:
		return c.symlink(item)
	default:
		return c.file(item, entry.id)
	}
}

func (c contentsCall) directory(name, treeID string) (response, error) {
	entries, err := c.store.tree(treeID)
	if err != nil {
		return response{}, err
	}
	items := make([]contentJSON, min(len(entries), maxDirEntries))
	for i := range items {
		if items[i], err = c.describe(path.Join(name, entries[i].name), entries[i]); err != nil {
			return response{}, err
		}
	}
	return jsonResponse(items), nil
}

// file answers with a blob's bytes under item's name and id.
func (c contentsCall) file(item contentJSON, blobID string) (response, error) {
	data, refusal, ok := c.readBlob(blobID)
	switch {
	case !ok:
		return refusal, nil
	case c.accepts("raw"):
		return rawResponse(data), nil
	}
	content := ""
	item.Type, item.Size, item.Encoding, item.Content = "file", len(data), "none", &content
	if len(data) <= maxInlineBytes {
		item.Encoding, content = "base64", base64Lines(data)
	}
	return jsonResponse(item), nil
}

// symlink answers with the target's bytes, under the link's own blob id, if the
// target is a regular file of the repository.
func (c contentsCall) symlink(item contentJSON) (response, error) {
	target, err := c.store.blob(item.SHA)
	if err != nil {
		return response{}, err
	}
	switch entry, err := c.store.find(c.root, linkDestination(item.Path, string(target))); {
	case err != nil && !errors.Is(err, errMissing):
		return response{}, err
	case entry.mode == modeFile, entry.mode == modeExecutable:
		return c.file(item, entry.id)
	}
	item.Target = string(target)
	return jsonResponse(item), nil
}

// linkDestination is the path that a link leads to, or "" outside the repository.
func linkDestination(link, target string) string {
	destination := path.Join(path.Dir(link), target)
	if path.IsAbs(target) || strings.HasPrefix(destination+"/", "../") {
		return ""
	}
	return destination
}

// describe returns an entry as a listing shows it.
func (c contentsCall) describe(name string, entry treeEntry) (contentJSON, error) {
	item := contentJSON{
		Type: "file", Name: entry.name, Path: name, SHA: entry.id,
		URL:     c.apiURL("contents/"+name) + "?ref=" + url.QueryEscape(c.ref),
		GitURL:  c.objectURL(kindBlob, entry.id), // for folders too, as recorded
		HTMLURL: c.webURL("blob/" + c.ref + "/" + name),
	}
	switch entry.mode {
	case modeTree:
		item.Type = "dir"
		return item, nil
	case modeSubmodule:
		if c.request.Header.Get("X-GitHub-Api-Version") == apiVersion2026 {
			item.Type = "submodule"
		}
		return item, nil
	case modeSymlink:
		item.Type = "symlink"
	default:
	}
	download := c.webURL("raw/" + c.ref + "/" + name)
	if c.state.private {
		download += "?token=" + c.fake.downloadToken
	}
	obj, err := c.store.header(entry.id)
	item.Size, item.DownloadURL = obj.size, &download
	return item, err
}

// submoduleURL reads .gitmodules, and makes up an address when that has none.
func (c contentsCall) submoduleURL(name string) string {
	var config []byte
	if entry, err := c.store.find(c.root, ".gitmodules"); err == nil {
		config, _ = c.store.blob(entry.id) // an unreadable one names no address
	}
	for section := range strings.SplitSeq(string(config), "[submodule") {
		settings := map[string]string{}
		for line := range strings.Lines(section) {
			key, value, _ := strings.Cut(line, "=")
			settings[strings.TrimSpace(key)] = strings.TrimSpace(value)
		}
		if settings["path"] == name && settings["url"] != "" {
			return settings["url"]
		}
	}
	return "https://example.com/" + c.state.owner.login + "/" + path.Base(name) + ".git"
}
