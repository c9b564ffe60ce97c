package github

import (
	"strings"

	gh "github.com/google/go-github/v66/github"
)

// IsSigned reports whether signature is the X-Hub-Signature-256 of a webhook's body. The library alone would take SHA-1 too.
func IsSigned(body []byte, signature, secret string) bool {
	return strings.HasPrefix(signature, "sha256=") && gh.ValidateSignature(signature, body, []byte(secret)) == nil
}
