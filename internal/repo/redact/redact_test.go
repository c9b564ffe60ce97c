package redact_test

import (
	"bytes"
	"cmp"
	"flag"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/groundplan/groundplan/internal/repo/redact"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func TestRedaction(t *testing.T) {
	id, secret := testkit.AWSKeyPair(1)
	token, key := testkit.GitHubToken(2), testkit.PrivateKey(3)
	parser := "const begin = \"" + key[0] + "\"\n// " + strings.Repeat("then comes the body, ", 5) + "\nconst end = \"" + key[len(key)-1] + "\"\n"
	setting := "password = \"" + testkit.Noise(4, "abcdefXYZ0123456789", 14) + "\"\n"
	for text, want := range map[string]string{
		"aws_access_key_id = " + id + "\nregion = x\naws_secret_access_key = " + secret + "\n": "aws_access_key_id = [REDACTED]\nregion = x\naws_secret_access_key = [REDACTED]\n",
		"a " + token + "\nurl=x" + token + "x\n":                                               "a [REDACTED]\nurl=x[REDACTED]x\n",
		"before\r\n" + strings.Join(key, "\r\n") + "\r\nafter":                                 "before\r\n" + strings.Repeat("[REDACTED]\r\n", len(key)) + "after",
		parser:  parser,
		setting: setting,
	} {
		testkit.Equal(t, "standard", redact.New(redact.Standard).Redact(text), want)
	}
	testkit.Contains(t, redact.New(redact.Strict).Redact(setting), source.Marker)
}

func TestEveryOneOfManyCredentialsIsHidden(t *testing.T) {
	var text strings.Builder
	for i := range uint64(300) {
		fmt.Fprintf(&text, "é %s\n", testkit.GitHubToken(i))
	}
	testkit.Equal(t, "text", redact.New(redact.Standard).Redact(text.String()), strings.Repeat("é [REDACTED]\n", 300))
}

func TestPrivateKeyIsHiddenAndCodeAboutKeysIsNot(t *testing.T) {
	key := testkit.PrivateKey(3)
	begin, end, body := key[0], key[len(key)-1], key[1:len(key)-1]
	constant := func(name, marker string) string { return name + ` = "` + marker + "\"\n" }
	method := "def load(self, text):\n    # https://github.com/PyCQA/RSA/commit/" + testkit.Noise(1, "0123456789abcdef", 40) +
		"\n    return AbstractSingletonProxyFactoryBeanForPrivateKeys(text)\n"
	prose := strings.Repeat("then a long way on in the same file, ", 200)
	for name, c := range map[string]struct{ text, want string }{
		"markers as constants":   {constant("BEGIN", begin) + method + constant("END", end), ""},
		"a bare commit id":       {constant("BEGIN", begin) + "# " + testkit.Noise(1, "0123456789abcdef", 40) + "\n" + constant("END", end), ""},
		"a rule and a long name": {constant("BEGIN", begin) + strings.Repeat("/", 80) + "\ndecodeBase64EncodedPrivateKeyWithoutHeaderAndFooter()\n" + constant("END", end), ""},
		"wrapped short":          {begin + ` "` + body[0][:32] + `" "` + body[0][32:] + `" "` + body[1][:32] + `" ` + end, "[REDACTED]"},
		"with no end":            {begin + "\n" + body[0] + "\nAb==\nmore", begin + "\n[REDACTED]\n[REDACTED]\nmore"},
		"after both markers":     {constant("BEGIN", begin) + constant("END", end) + constant("BODY", body[0]), constant("BEGIN", begin) + constant("END", end) + constant("BODY", "[REDACTED]")},
		"in JSON":                {`{"key": "` + strings.Join(key, `\n`) + `\n"}`, `{"key": "[REDACTED]\n"}`},
		"after a lone marker":    {constant("BEGIN", begin) + method + strings.Join(key, " "), constant("BEGIN", begin) + method + "[REDACTED]"},
		"far from its markers":   {begin + prose + body[0] + " " + end, begin + prose + "[REDACTED] " + end},
		"with a filter's word":   {begin + "\nfalse" + strings.Join(body, " ") + end, "[REDACTED]\n[REDACTED]"},
	} {
		testkit.Equal(t, name, redact.New(redact.Standard).Redact(c.text), cmp.Or(c.want, c.text))
	}
}

func tokens(count int, separator string) string {
	var text strings.Builder
	for i := range uint64(count) {
		fmt.Fprintf(&text, "%q%s", testkit.GitHubToken(i), separator)
	}
	return text.String()
}

func TestCrowdOfCredentialsIsHiddenWithItsParts(t *testing.T) {
	id, secret := testkit.AWSKeyPair(1)
	digest := "digest = " + testkit.Noise(1, "0123456789abcdef", 40) + "\n"
	for _, separator := range []string{",", ",\n"} {
		text := digest + tokens(20_000, separator) + "\naws_access_key_id = " + id + "\naws_secret_access_key = " + secret + "\n"
		want := digest + strings.Repeat(`"[REDACTED]"`+separator, 20_000) + "\naws_access_key_id = [REDACTED]\naws_secret_access_key = [REDACTED]\n"
		if redact.New(redact.Standard).Redact(text) != want {
			t.Errorf("separated by %q, not just the credentials are hidden", separator)
		}
	}
}

// FuzzRedactionCost holds the memory that any repeated piece takes to its size and, while fuzzing, the processor
// time too. In a piece, § stands for a token, ¶ for an access key, and ¤ for its secret; each is new every time.
func FuzzRedactionCost(f *testing.F) {
	for _, piece := range []string{
		`"§",`, "§\n", "¶ ¤ ", "¶\nsecret = ¤\n", "-----BEGIN PRIVATE KEY-----", "-----BEGIN PRIVATE KEY-----¤-----END KEY-----",
		`curl -H "Authorization: Bearer ¤" `, "curl -u a:¤ ", "api_key=¤;", "kind: Secret\ndata:\n a: ¤\n", "https://a:¤@b.io/ ",
		"x://a:", "x://a:@@", "x://b.io?pwd=¤&",
	} {
		f.Add(piece, uint8(2), false)
		f.Add(piece, uint8(100), true)
	}
	fuzzing := flag.Lookup("test.fuzzworker").Value.String() == "true"
	f.Fuzz(func(t *testing.T, piece string, size uint8, strict bool) {
		redactor := redact.New(map[bool]redact.Strictness{false: redact.Standard, true: redact.Strict}[strict])
		var text bytes.Buffer
		for i := uint64(0); piece != "" && text.Len() <= int(size)<<10; i += 2 {
			id, secret := testkit.AWSKeyPair(i)
			text.WriteString(strings.NewReplacer("§", testkit.GitHubToken(i), "¶", id, "¤", secret).Replace(piece))
		}
		redactor.Scan("a.yaml", text.Bytes()[:min(text.Len(), 1000)]) // patterns are compiled on first use
		cost := testkit.CostOf(func() { redactor.Scan("a.yaml", text.Bytes()) })
		if cost.Allocated > 200<<20 || fuzzing && cost.Processor > time.Second {
			t.Fatalf("%d bytes took %s and %d MB", text.Len(), cost.Processor, cost.Allocated>>20)
		}
	})
}

func BenchmarkRedactTokens(b *testing.B) {
	redactor := redact.New(redact.Standard)
	redactor.Warm()
	for _, separator := range []string{",", "\n"} {
		for _, count := range []int{200, 600, 2000, 20_000, 200_000} {
			b.Run(fmt.Sprintf("%q/%d", separator, count), func(b *testing.B) {
				b.ReportAllocs()
				for text := []byte(tokens(count, separator)); b.Loop(); {
					redactor.Scan("a.json", text)
				}
			})
		}
	}
}
