package source_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/internal/source"
	"github.com/groundplan/groundplan/internal/testkit"
)

func TestRedaction(t *testing.T) {
	id, secret := testkit.AWSKeyPair(1)
	token, key := testkit.GitHubToken(2), testkit.PrivateKey(3)
	parser := "const begin = \"" + key[0] + "\"\n// " + strings.Repeat("then comes the body, ", 5) + "\nconst end = \"" + key[len(key)-1] + "\"\n"
	url := "postgres://app:" + testkit.Noise(4, "abcdefXYZ0123456789", 14) + "@db.internal.acme.io/shop\n"
	for text, want := range map[string]string{
		"aws_access_key_id = " + id + "\nregion = x\naws_secret_access_key = " + secret + "\n": "aws_access_key_id = [REDACTED]\nregion = x\naws_secret_access_key = [REDACTED]\n",
		"a " + token + "\nurl=x" + token + "x\n":                                               "a [REDACTED]\nurl=x[REDACTED]x\n",
		"before\r\n" + strings.Join(key, "\r\n") + "\r\nafter":                                 "before\r\n" + strings.Repeat("[REDACTED]\r\n", len(key)) + "after",
		parser: parser,
		url:    url,
	} {
		testkit.Equal(t, "standard", source.NewRedactor(source.Standard).Redact(text), want)
	}
	testkit.Contains(t, source.NewRedactor(source.Strict).Redact(url), source.Marker)
}

func TestEveryOneOfManyCredentialsIsHidden(t *testing.T) {
	var text strings.Builder
	for i := range uint64(300) {
		fmt.Fprintf(&text, "é %s\n", testkit.GitHubToken(i))
	}
	testkit.Equal(t, "text", source.NewRedactor(source.Standard).Redact(text.String()), strings.Repeat("é [REDACTED]\n", 300))
}

func TestCredentialDoesNotPrint(t *testing.T) {
	access := source.Access{Credential: source.NewCredential("holder", "hunter2")}
	testkit.Lacks(t, fmt.Sprintf("%v %+v %#v", access, access, access), "hunter2")
}
