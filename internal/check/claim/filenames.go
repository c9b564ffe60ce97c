package claim

import (
	"path"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/repo/source"
)

var (
	// programExtensions are those of source code.
	programExtensions = set(`astro bash c cc cjs clj cpp cs cshtml cts cxx dart elm erb erl ex exs fs gd go groovy h haml hpp hs java jl js jsx kt kts lua m
		mjs ml mm mts php pl proto ps1 py pyi r rake razor rb rs scala sh sol sql svelte swift ts tsx vue zig zsh`)

	otherExtensions = set(`adoc bat bzl cfg cmake conf csproj css csv env example gemspec gif golden gql gradle graphql hcl htm html
		ini ipynb jpeg jpg json jsonc jsonl less lock md mdx mk mod nix pdf png prisma properties props rst ru s sass scss sln snap sum svg
		tf tmpl toml tpl txt bpmn pest templ typ tex hurl heex hbs ejs njk j2 jinja liquid twig plist xcconfig resx ftl arb glsl wgsl webp ico
		xaml xml yaml yml`)

	// memberNames are extensions that more often end a member, as in process.env and r.cfg.
	memberNames = set(`c cfg conf env example fs h less lock m mod properties props r s sum`)

	wellKnown = set(`.dockerignore .editorconfig .gitattributes .gitignore CODEOWNERS Containerfile Dockerfile
		Gemfile Jenkinsfile Justfile LICENSE Makefile Procfile Rakefile go.mod go.sum Cargo.lock Cargo.toml
		Gemfile.lock package.json package-lock.json tsconfig.json composer.json setup.cfg tox.ini pytest.ini pyproject.toml requirements.txt
		pom.xml build.gradle CMakeLists.txt .env.example`)
)

// IsFileName reports whether the last name of a path is more likely a file's than a folder's or a member's.
func IsFileName(file string) bool {
	name := source.Base(file)
	extension := Extension(name)
	isMember := memberNames[extension] && name == file
	return IsWellKnown(name) || IsExtension(extension) && !isMember && name != "."+extension && !strings.Contains(name, " ")
}

// Extension returns that of a path, without the dot.
func Extension(file string) string { return strings.TrimPrefix(path.Ext(file), ".") }

// IsDocument reports whether a file is prose.
func IsDocument(file string) bool {
	return slices.Contains([]string{"md", "mdx", "txt", "rst", "html"}, Extension(file))
}

// IsExtension reports whether files commonly end in a word.
func IsExtension(word string) bool { return programExtensions[word] || otherExtensions[word] }

// IsProgram reports whether a file is source code.
func IsProgram(file string) bool { return programExtensions[Extension(file)] }

// IsWellKnown reports whether a name is a file's in any repository.
func IsWellKnown(name string) bool { return wellKnown[name] }

func set(words string) map[string]bool {
	members := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		members[word] = true
	}
	return members
}
