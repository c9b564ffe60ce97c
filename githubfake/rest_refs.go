package githubfake

import "errors"

type namedCommitJSON struct {
	Name   string     `json:"name"`
	Commit objectLink `json:"commit"`
}

func (c *repoCall) listBranches(rest string) response { return c.listRefs("refs/heads/", rest) }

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
