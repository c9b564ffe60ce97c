package github

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"strings"

	gh "github.com/google/go-github/v66/github"

	"github.com/groundplan/groundplan/internal/account/connection"
	"github.com/groundplan/groundplan/internal/repo/source"
)

const maxInstallationPages = 10

// Installations implements connection.Lister.
func (c *Client) Installations(ctx context.Context, credential source.Credential) ([]connection.Installation, error) {
	type body struct{ Installations []*gh.Installation }
	var all []connection.Installation
	for number := 1; number <= maxInstallationPages; number++ {
		path := fmt.Sprintf("user/installations?per_page=%d&page=%d", connection.PageSize, number)
		page, _, err := getConditional(ctx, c, credential, path,
			func(listed body, _ *gh.Response) (page []connection.Installation, bytes int, _ error) {
				for _, installation := range listed.Installations {
					page = append(page, connection.Installation{ID: installation.GetID(), AppSlug: installation.GetAppSlug()})
				}
				return page, len(page) * repositoryBytes, nil
			})
		if err != nil {
			return nil, neverAbsent(err)
		}
		all = append(all, page...)
		if len(page) < connection.PageSize {
			break
		}
	}
	return all, nil
}

// GrantedPage implements connection.Lister.
func (c *Client) GrantedPage(ctx context.Context, credential source.Credential, installation int64, number int) (connection.Page, error) {
	type body struct{ Repositories []listedRepository }
	path := fmt.Sprintf("user/installations/%d/repositories?per_page=%d&page=%d", installation, connection.PageSize, number)
	return getPage(ctx, c, credential, path, func(listed body) []listedRepository { return listed.Repositories })
}

// GrantURL implements connection.Lister.
func (c *Client) GrantURL(kind connection.Kind, appSlug string) string {
	web, slug := c.options.Host.Web, cmp.Or(c.options.App.Slug, appSlug)
	resident := strings.HasSuffix(web.Host, ".ghe.com")
	switch {
	case kind == connection.OAuthApp:
		return web.String() + "/settings/connections/applications/" + url.PathEscape(c.options.App.ClientID)
	case kind != connection.GitHubApp:
		return web.String() + "/settings/tokens"
	// On ghe.com an app's address is /apps/OWNER/SLUG, and an installation does not tell its owner.
	case slug == "", resident && c.options.App.Slug == "":
		return web.String() + "/settings/installations"
	case resident, web.Host == "github.com":
		return web.String() + "/apps/" + escapeSegments(slug) + "/installations/new"
	}
	return web.String() + "/github-apps/" + escapeSegments(slug) + "/installations/new"
}
