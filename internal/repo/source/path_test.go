package source_test

import (
	"net/url"
	"path"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func TestMain(m *testing.M) {
	testkit.SeedProperties()
	m.Run()
}

// checkPath holds that an accepted path names the same place after a URL or a file system has had it.
func checkPath(t interface{ Fatalf(string, ...any) }, raw string) {
	got, err := source.PlainPath(raw)
	if err != nil {
		if source.ReasonOf(err) != source.InvalidArguments {
			t.Fatalf("%q: %v", raw, err)
		}
		return
	}
	parsed, err := url.Parse("https://host/" + got)
	if again, _ := source.PlainPath(got); err != nil || again != got || "/"+got != path.Clean("/"+raw) || strings.Contains("/"+raw+"/", "/../") ||
		parsed.Path != "/"+got || path.Clean("/"+got) != "/"+got {
		t.Fatalf("%q was accepted as %q", raw, got)
	}
}

func TestPathProperties(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"/", "/", ".", "..", "a", "[...slug]", "é", " ", "?", "#", "%2e", `\`, "\x00", "\u0085", ":"})
	rapid.Check(t, func(t *rapid.T) { checkPath(t, strings.Join(rapid.SliceOfN(pieces, 0, 6).Draw(t, "pieces"), "")) })
}

func FuzzPath(f *testing.F) {
	for _, seed := range []string{"", "/a/b/", "app/[...slug]/page.tsx", "a/../b", "a%2fb"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, raw string) {
		checkPath(t, raw)
		if repository, err := source.ParseRepository(raw); err == nil && url.PathEscape(repository.Owner+repository.Name) != repository.Owner+repository.Name {
			t.Fatalf("%q was accepted as %v", raw, repository)
		}
	})
}

func TestSecretPaths(t *testing.T) {
	for want, paths := range map[bool]string{
		true: ".env a/.ENV .env.local .env.production.local prod.env .env~ .envrc id_rsa ops/id_ed25519_deploy server.key server.pem " +
			"privkey.pem ca-key.pem a.p12 .npmrc .aws/credentials home/.kube/config terraform.tfstate config/secrets.yml " +
			".github/secrets.yml .github/workflows/.env .github/workflows/secrets.json roles/db/vars/secrets.yml charts/shop/secrets.yaml",
		false: ".env.example .env.local.sample example.env .env.dist .env.d.ts env.go .environment/x id_rsa.pub id_rsa_test.go cert.pem " +
			"ca-bundle.pem public_key.pem keys.go credentials.go src/secrets.ts config docs/key.md .github/workflows/secrets.yml " +
			"roles/db/tasks/secrets.yml charts/shop/templates/secrets.yaml",
	} {
		for file := range strings.FieldsSeq(paths) {
			testkit.Equal(t, file, source.IsSecret(file), want)
		}
	}
}

func TestSuggestionInTheOtherUnicodeForm(t *testing.T) {
	tree := source.Tree{{Path: "cafe\u0301.md"}}
	testkit.Equal(t, "suggestions", tree.Suggest("café.md"), []string{"cafe\u0301.md"})
}

func TestResolvePrefersTheExactSpelling(t *testing.T) {
	const composed, decomposed = "\u00e9", "e\u0301"
	tree := source.NewTree([]source.Entry{
		{Path: "both/" + composed}, {Path: "both/" + decomposed}, {Path: "mac/" + decomposed}, {Path: "pc/" + composed},
		{Path: composed + "/" + decomposed},
	})
	for typed, want := range map[string]string{
		"both/" + composed: "both/" + composed, "both/" + decomposed: "both/" + decomposed,
		"mac/" + composed: "mac/" + decomposed, "pc/" + decomposed: "pc/" + composed,
		composed + "/" + composed: composed + "/" + decomposed, "mac/e": "", "mac/è": "",
	} {
		entry, _ := tree.Resolve(typed)
		testkit.Equal(t, typed, entry.Path, want)
	}
}
