package githubfake

import (
	"fmt"
	"hash/maphash"
	"net/http"
	"strings"
)

// The values of X-GitHub-Api-Version.
const (
	apiVersion2022 = "2022-11-28"
	apiVersion2026 = "2026-03-10"
)

// call is an authenticated REST request.
type call struct {
	credential
	fake    *Fake
	request *http.Request
	surface Surface
	origin  string
}

func (f *Fake) serveREST(w http.ResponseWriter, r *http.Request, surface Surface) {
	c := &call{fake: f, request: r, surface: surface, origin: origin(r)}
	path, underAPI := strings.CutPrefix(r.URL.Path+"/", RESTPath+"/")
	path = strings.TrimRight(path, "/")
	token := bearerToken(r.Header)

	switch version := r.Header.Get("X-GitHub-Api-Version"); {
	case !underAPI:
		notFound().write(w)
	case r.UserAgent() == "":
		failure(http.StatusForbidden,
			"Request forbidden by administrative rules. Please make sure your request has a User-Agent header.").write(w)
	case version != "" && version != apiVersion2022 && version != apiVersion2026:
		failure(http.StatusBadRequest, fmt.Sprintf("The API version %q is not supported.", version)).write(w)
	case strings.HasPrefix(path, "applications/"):
		f.revokeForApp(r, strings.TrimPrefix(path, "applications/")).write(w)
	case !c.authenticate(token):
		failure(http.StatusUnauthorized, "Bad credentials").write(w)
	default:
		resp, cost := c.answer(path, token)
		c.user.spend(coreQuota, cost).setHeaders(resp.header, coreQuota)
		if c.scoped {
			resp.header.Set("X-OAuth-Scopes", strings.Join(c.scopes, ", "))
		}
		if surface == REST && strings.Contains(path, "/git/trees/") && strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
			resp = resp.compressed()
		}
		resp.write(w)
	}
}

// authenticate lets a request with no credential through as nobody.
func (c *call) authenticate(token string) (ok bool) {
	if c.request.Header.Get("Authorization") == "" {
		c.user = c.fake.anonymous
		return true
	}
	c.fake.locked(func() {
		c.credential, ok = c.fake.tokens[token]
		if c.lag > 0 {
			c.lag--
			c.fake.tokens[token], ok = c.credential, false
		}
	})
	return ok && !c.expired()
}

// answer returns the response, and how much quota it costs.
func (c *call) answer(path, token string) (resp response, cost int) {
	if path == "rate_limit" {
		return c.getRateLimit(), 0
	}
	if refusal, limited := c.user.limited(); limited {
		return refusal, 0
	}
	if resp = c.route(path); resp.status != http.StatusOK || !c.isRead() {
		return resp, 1
	}
	var hash maphash.Hash
	hash.SetSeed(c.fake.etagSeed)
	_, _ = hash.WriteString(token + "\n" + resp.header.Get("Link")) // a maphash never fails
	_, _ = hash.Write(resp.body)
	etag := fmt.Sprintf(`"%016x"`, hash.Sum64())
	resp.header.Set("ETag", "W/"+etag)
	resp.header.Set("Cache-Control", "private, max-age=60, s-maxage=60")
	resp.header.Set("Vary", "Accept, Authorization")
	if strings.Contains(c.request.Header.Get("If-None-Match"), etag) {
		return resp.withStatus(http.StatusNotModified), 0
	}
	return resp, 1
}

// route works on the decoded path, so %2F and / are alike in a branch name.
func (c *call) route(path string) response {
	first, rest, _ := strings.Cut(path, "/")
	switch {
	case first == "repos":
		return c.routeByName(rest)
	case first == "repositories":
		return c.routeByID(rest)
	case !c.isRead():
		return notFound()
	case first == "user" && c.user == c.fake.anonymous:
		return failure(http.StatusUnauthorized, "Requires authentication")
	case first == "user" && c.workflow != nil:
		return failure(http.StatusForbidden, "Resource not accessible by integration")
	case path == "user":
		return c.getUser()
	case first == "users":
		return c.getUserNamed(rest)
	case path == "user/repos":
		return c.listRepos()
	case strings.HasPrefix(path, "user/installations"):
		return c.routeInstallations(strings.TrimPrefix(path, "user/installations"))
	case strings.HasPrefix(path, "user/memberships/orgs/"):
		return c.getMembership(strings.TrimPrefix(path, "user/memberships/orgs/"))
	case path == "meta":
		return jsonResponse(struct {
			Password bool   `json:"verifiable_password_authentication"`
			Version  string `json:"installed_version"`
		}{Version: "githubfake"})
	case path == "": // github-mcp-server reads a classic token's scopes here
		return jsonResponse(struct {
			User string `json:"current_user_url"`
		}{c.origin + RESTPath + "/user"})
	}
	return notFound()
}

func (c *call) isRead() bool {
	return c.request.Method == http.MethodGet || c.request.Method == http.MethodHead
}

// accepts reports whether the client asked for a GitHub media type, such as "raw".
func (c *call) accepts(media string) bool {
	accept := c.request.Header.Get("Accept")
	return strings.Contains(accept, "vnd.github."+media) || strings.Contains(accept, "vnd.github.v3."+media)
}

func (c *call) getRateLimit() response {
	var body struct {
		Resources struct {
			Core rate `json:"core"`
		} `json:"resources"`
		Rate rate `json:"rate"`
	}
	body.Rate = c.user.spend(coreQuota, 0)
	body.Resources.Core = body.Rate
	return jsonResponse(body)
}
