package githubfake

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
)

type namedCommitJSON struct {
	Name   string     `json:"name"`
	Commit objectLink `json:"commit"`
}

// getBranches answers the list, or one branch.
func (c *repoCall) getBranches(name string) response {
	if name == "" {
		return c.listRefs("refs/heads/", "")
	}
	found, err := c.store.resolve(branchRef(name))
	if err == nil {
		return jsonResponse(namedCommitJSON{name, objectLink{SHA: found.id, URL: c.apiURL("commits/" + found.id)}})
	}
	later, isRenamed := c.state.renamedBranches[name]
	if !isRenamed || !errors.Is(err, errMissing) {
		return storeFailure(err, notFound())
	}
	moved := url.URL{Path: fmt.Sprintf("%s/repositories/%d/branches/%s", RESTPath, c.state.id, later)}
	location := c.origin + moved.String()
	return errorResponse(http.StatusMovedPermanently, errorJSON{Message: "Moved Permanently", URL: location}).with("Location", location)
}

func (c *repoCall) listTags(rest string) response { return c.listRefs("refs/tags/", rest) }

// listRefs answers a page of the refs under prefix, less any that lead to no commit.
func (c *repoCall) listRefs(prefix, rest string) response {
	if rest != "" {
		return notFound()
	}
	names, err := c.store.refNames(prefix)
	if err != nil {
		return storeFailure(err, notFound())
	}
	from, to, link := c.page(len(names))
	list := make([]namedCommitJSON, 0, to-from)
	for _, name := range names[from:to] {
		switch found, err := c.store.resolve(prefix + name); {
		case err == nil:
			list = append(list, namedCommitJSON{name, objectLink{SHA: found.id, URL: c.apiURL("commits/" + found.id)}})
		case !errors.Is(err, errMissing):
			return storeFailure(err, notFound())
		}
	}
	return jsonResponse(list).with("Link", link)
}
