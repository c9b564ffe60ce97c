package oauth

import (
	"net/url"
	"strings"
)

// ResourcePath is the one resource that an MCP client's tokens are for.
const ResourcePath = "/mcp"

// Resource is the address of the MCP server.
func (s *Service) Resource() string { return s.Issuer + ResourcePath }

// checkResource accepts no resource, or ours as clients spell it: in another case, with a slash or a
// query after it, as the bare origin, or by another name of loopback.
func (s *Service) checkResource(resource string) error {
	address, _, _ := strings.Cut(resource, "?")
	origin, _ := strings.CutSuffix(strings.TrimSuffix(address, "/"), ResourcePath)
	origin = strings.ToLower(origin)
	ours := strings.EqualFold(origin, s.Issuer) || origin == OriginAt(s.Issuer, strings.TrimPrefix(origin, "http://"))
	if resource != "" && !ours {
		return refuse("invalid_target", "The only resource is %s.", s.Resource())
	}
	return nil
}

// OriginAt is the service's origin for a request to host. That is the public URL, unless both are on
// loopback with one port: a client refuses a resource that is not spelled as its user typed it.
func OriginAt(publicURL, host string) string {
	public, err := url.Parse(publicURL)
	asked, plain := parsePlain("http://" + host)
	if err == nil && plain && asked.Host == host && isLoopback(public) && isLoopback(asked) && asked.Port() == public.Port() {
		return "http://" + host
	}
	return publicURL
}
