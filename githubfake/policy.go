package githubfake

import (
	"fmt"
	"net/http"
)

// Policy is a reason for GitHub to refuse a repository to those who can see it.
// It applies to every kind of token.
type Policy int

const (
	// NoPolicy refuses nothing.
	NoPolicy Policy = iota
	// SAML answers 403 with X-GitHub-SSO. Lists omit the repository and say so.
	SAML
	// IPAllowList answers 403.
	IPAllowList
	// OAuthAppRestriction answers 403. Lists omit the repository silently.
	OAuthAppRestriction
	// Takedown answers 451 with the block reason "dmca".
	Takedown
	// TermsViolation answers 403 with the block reason "tos".
	TermsViolation
	// NoContentsPermission serves the repository's metadata, and 403 for the rest.
	NoContentsPermission
)

// SetPolicy replaces the repository's policy.
func (r *Repo) SetPolicy(p Policy) { r.fake.locked(func() { r.state.policy = p }) }

// refusal returns the answer that the repository's policy calls for, if any.
func (c *repoCall) refusal(metadataOnly bool) (response, bool) {
	const preamble = "Although you appear to have the correct authorization credentials, the `%s` organization has "
	org := c.state.owner.login
	blocked := func(status int, reason string) response {
		return errorResponse(status, errorJSON{Message: "Repository access blocked", Block: blockJSON{Reason: reason}})
	}
	switch c.state.policy {
	case SAML:
		return failure(http.StatusForbidden, "Resource protected by organization SAML enforcement.").with("X-GitHub-SSO",
			fmt.Sprintf("required; url=%s/orgs/%s/sso?authorization_request=%s", c.origin, org, randomText(32))), true
	case IPAllowList:
		return failure(http.StatusForbidden, fmt.Sprintf(preamble+
			"an IP allow list enabled, and your IP address is not permitted to access this resource.", org)), true
	case OAuthAppRestriction:
		return failure(http.StatusForbidden, fmt.Sprintf(preamble+
			"enabled OAuth App access restrictions, meaning that data access to third-parties is limited.", org)), true
	case Takedown:
		return blocked(http.StatusUnavailableForLegalReasons, "dmca"), true
	case TermsViolation:
		return blocked(http.StatusForbidden, "tos"), true
	case NoContentsPermission:
		return failure(http.StatusForbidden, "Resource not accessible by integration").
			with("X-Accepted-GitHub-Permissions", "contents=read"), !metadataOnly
	default:
		return response{}, false
	}
}
