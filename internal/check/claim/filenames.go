package claim

import "strings"

var (
	// programExtensions are those of source code.
	programExtensions = set(`astro bash c cc cjs clj cpp cs cts cxx dart erb erl ex exs go h haml hpp hs java js jsx kt kts lua m
		mjs ml mm mts php pl proto ps1 py pyi r rake rb rs scala sh sql svelte swift ts tsx vue zig zsh`)

	otherExtensions = set(`adoc bat bzl cfg cmake conf csproj css csv env example gemspec gif golden gql gradle graphql hcl htm html
		ini ipynb jpeg jpg json jsonc jsonl less lock md mdx mk mod nix pdf png prisma properties rst ru s sass scss snap sum svg
		tf tmpl toml tpl txt xml yaml yml`)

	// memberNames are extensions that more often end a member, as in process.env and r.cfg.
	memberNames = set(`c cfg conf env example h less lock m mod properties r s sum`)

	wellKnown = set(`.dockerignore .editorconfig .gitattributes .gitignore CODEOWNERS Containerfile Dockerfile
		Gemfile Jenkinsfile Justfile LICENSE Makefile Procfile README Rakefile go.mod go.sum Cargo.lock`)
)

// IsExtension reports whether files commonly end in a word.
func IsExtension(word string) bool { return programExtensions[word] || otherExtensions[word] }

// IsProgramExtension reports whether files of source code end in a word.
func IsProgramExtension(word string) bool { return programExtensions[word] }

// IsWellKnown reports whether a name is a file's in any repository.
func IsWellKnown(name string) bool { return wellKnown[name] }

func set(words string) map[string]bool {
	members := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		members[word] = true
	}
	return members
}
