package search

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/groundplan/groundplan/internal/repo/filekind"
	"github.com/groundplan/groundplan/internal/repo/snapshot"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// What an overview has room for.
const (
	overviewEntries   = 120
	overviewChildren  = 60 // of one folder
	overviewManifests = 30
	overviewLanguages = 8
)

// documentRoom is how many characters an overview takes of the README, of each file of instructions, and of all together.
type documentRoom struct {
	readme, instructions, all int
	skipsBadges               bool
}

var (
	fullDocuments = documentRoom{readme: 4000, instructions: 4000, all: 12000}
	// briefDocuments are for a model, whose whole overview takes about 2,000 tokens.
	briefDocuments = documentRoom{readme: 900, instructions: 1800, all: 2700, skipsBadges: true}
)

var (
	languages = invert(map[string]string{
		"Go": ".go", "Python": ".py .pyi", "JavaScript": ".js .jsx .mjs .cjs", "TypeScript": ".ts .tsx .mts", "Java": ".java",
		"Kotlin": ".kt .kts", "Rust": ".rs", "C": ".c .h", "C++": ".cc .cpp .cxx .hpp .hh", "C#": ".cs", "F#": ".fs", "Ruby": ".rb",
		"PHP": ".php", "Swift": ".swift", "Objective-C": ".m .mm", "Scala": ".scala", "Dart": ".dart", "Elixir": ".ex .exs",
		"Erlang": ".erl", "Haskell": ".hs", "OCaml": ".ml", "Clojure": ".clj .cljs", "Lua": ".lua", "Perl": ".pl .pm", "R": ".r",
		"Julia": ".jl", "Zig": ".zig", "Shell": ".sh .bash", "PowerShell": ".ps1", "SQL": ".sql", "HTML": ".html", "CSS": ".css .scss .less",
		"Vue": ".vue", "Svelte": ".svelte", "Assembly": ".s .asm", "Terraform": ".tf", "Protocol Buffers": ".proto", "Markdown": ".md .mdx",
	})
	manifests = strings.Fields(`go.mod go.work package.json deno.json pyproject.toml setup.py requirements.txt Cargo.toml pom.xml build.gradle
		build.gradle.kts Gemfile composer.json mix.exs Package.swift pubspec.yaml build.sbt CMakeLists.txt Makefile MODULE.bazel Dockerfile
		docker-compose.yml compose.yaml flake.nix .csproj .sln .gemspec .cabal`)
	agentInstructions = []string{"AGENTS.md", "CLAUDE.md", ".github/copilot-instructions.md", "GEMINI.md", ".cursorrules"}
)

func invert(extensionsOf map[string]string) map[string]string {
	byExtension := map[string]string{}
	for language, extensions := range extensionsOf {
		for extension := range strings.FieldsSeq(extensions) {
			byExtension[extension] = language
		}
	}
	return byExtension
}

func languageOf(file string) string { return languages[strings.ToLower(path.Ext(file))] }

// Overview is a first look at a commit.
type Overview struct {
	TotalFiles int        `json:"totalFiles"`
	Languages  []Language `json:"languages"`
	// Tree is the top of the tree. A folder's Files counts all below it, shown or not.
	Tree      []Branch   `json:"tree"`
	Map       []Folder   `json:"map"`
	Manifests []string   `json:"manifests"`
	Documents []Document `json:"documents"`
	// Omitted counts the entries at the root, and the manifests, for which there was no room.
	Omitted int `json:"omitted,omitempty"`

	Excerpts []source.Excerpt `json:"-"`
}

// Language is how much of a commit's own code is in one language.
type Language struct {
	Name  string `json:"name"`
	Files int    `json:"files"`
	Bytes int64  `json:"bytes"`
}

// Branch is an entry of an overview's tree.
type Branch struct {
	Path  string           `json:"path"`
	Type  source.EntryType `json:"type"`
	Files int              `json:"files,omitempty"`
}

// The kinds of Document.
const (
	Readme            = "readme"
	AgentInstructions = "agent-instructions"
)

// Document is the start of a README, or of a file of instructions for coding agents.
type Document struct {
	Path    string `json:"path"`
	Kind    string `json:"kind"` // Readme or AgentInstructions
	Content string `json:"content"`
	// StartLine is 1, unless a model is spared the badges and pictures with which the file opens.
	StartLine  int             `json:"-"`
	EndLine    int             `json:"endLine"`
	TotalLines int             `json:"totalLines"`
	Encoding   source.Encoding `json:"encoding,omitempty"`
	Redactions int             `json:"redactions,omitempty"`
	// LinkedFrom are the symbolic links, such as AGENTS.md, through which the file was found.
	LinkedFrom []string `json:"linkedFrom,omitempty"`
}

func (d *Document) noteLink(foundAs string) {
	if foundAs != d.Path {
		d.LinkedFrom = append(d.LinkedFrom, foundAs)
	}
}

// Survey returns a commit's overview.
func (r Reader) Survey() Overview {
	in := r.Snapshot
	o := Overview{Map: drawMap(in), Languages: []Language{}, Manifests: []string{}, Documents: []Document{}}
	byName, filesBelow := map[string]Language{}, map[string]int{}
	for _, entry := range in.Tree {
		if entry.Type == source.TypeDir {
			continue
		}
		o.TotalFiles++
		for dir := source.Parent(entry.Path); dir != ""; dir = source.Parent(dir) {
			filesBelow[dir]++
		}
		if filekind.OfPath(entry.Path) == filekind.Derived {
			continue
		}
		extension := strings.ToLower(path.Ext(entry.Path))
		if name := languageOf(entry.Path); name != "" {
			byName[name] = Language{name, byName[name].Files + 1, byName[name].Bytes + entry.Bytes()}
		}
		if slices.Contains(manifests, source.Base(entry.Path)) || slices.Contains(manifests, extension) {
			o.Manifests = append(o.Manifests, entry.Path)
		}
	}
	o.Languages = slices.AppendSeq(o.Languages, maps.Values(byName))
	slices.SortFunc(o.Languages, func(a, b Language) int { return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), cmp.Compare(a.Name, b.Name)) })
	o.Languages = o.Languages[:min(len(o.Languages), overviewLanguages)]
	slices.SortStableFunc(o.Manifests, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	o.Omitted, o.Manifests = max(0, len(o.Manifests)-overviewManifests), o.Manifests[:min(len(o.Manifests), overviewManifests)]
	o.growTree(in.Tree, filesBelow)
	if r.ForModel {
		o.addDocuments(in, briefDocuments)
	} else {
		o.addDocuments(in, fullDocuments)
	}
	return o
}

// growTree shows the root, then opens the folders with the most files while their sub-folders fit.
func (o *Overview) growTree(tree source.Tree, filesBelow map[string]int) {
	o.Tree = []Branch{}
	for closed := []string{""}; len(closed) > 0; {
		dir := closed[0]
		children := tree.Children(dir)
		if dir != "" && o.TotalFiles > overviewEntries {
			children = slices.DeleteFunc(children, func(e source.Entry) bool { return e.Type != source.TypeDir })
		}
		closed = closed[1:]
		if dir == "" && len(children) > overviewEntries {
			slices.SortStableFunc(children, func(a, b source.Entry) int { return filesBelow[b.Path] - filesBelow[a.Path] })
			o.Omitted, children = o.Omitted+len(children)-overviewEntries, children[:overviewEntries]
		}
		if dir != "" && (len(children) > overviewChildren || len(o.Tree)+len(children) > overviewEntries) {
			continue
		}
		for _, child := range children {
			o.Tree = append(o.Tree, Branch{child.Path, child.Type, filesBelow[child.Path]})
			if child.Type == source.TypeDir && filekind.OfPath(child.Path+"/x") != filekind.Derived {
				closed = append(closed, child.Path)
			}
		}
		slices.SortStableFunc(closed, func(a, b string) int { return filesBelow[b] - filesBelow[a] })
	}
	slices.SortFunc(o.Tree, func(a, b Branch) int { return strings.Compare(a.Path, b.Path) })
}

func (o *Overview) addDocuments(in *snapshot.Snapshot, allowed documentRoom) {
	left := allowed.all
	add := func(file, kind string, most int) bool {
		i, exists := in.Follow(file)
		if !exists || in.Files[i].Length == 0 {
			return false
		}
		if shown := slices.IndexFunc(o.Documents, func(d Document) bool { return d.Path == in.Path(i) }); shown >= 0 {
			o.Documents[shown].noteLink(file)
			return true
		}
		document := Document{Path: in.Path(i), Kind: kind, TotalLines: in.Files[i].Lines, Encoding: in.Files[i].Encoding}
		document.noteLink(file)
		text, end, room := in.Checked(i), 0, min(left, most)
		if allowed.skipsBadges {
			text, document.EndLine = afterBadges(text)
		}
		document.StartLine = document.EndLine + 1
		for line := range bytes.Lines(text) {
			if room -= utf8.RuneCount(line); room < 0 {
				break
			}
			end, document.EndLine = end+len(line), document.EndLine+1
		}
		document.Content, left = string(text[:end]), left-end
		if in.Files[i].Redactions > 0 {
			document.Redactions = strings.Count(document.Content, source.Marker)
		}
		o.Documents = append(o.Documents, document)
		if end > 0 {
			o.Excerpts = noteLines(o.Excerpts, in.Tree[i], source.LineRange{Start: document.StartLine, End: document.EndLine}, nil)
		}
		return true
	}
	readmes := slices.DeleteFunc(slices.Concat(in.Tree.Children(""), in.Tree.Children(".github")), func(e source.Entry) bool {
		name := strings.ToLower(source.Base(e.Path))
		return strings.TrimSuffix(name, path.Ext(name)) != "readme"
	})
	_ = slices.ContainsFunc(readmes, func(e source.Entry) bool { return add(e.Path, Readme, allowed.readme) })
	for _, file := range agentInstructions {
		add(file, AgentInstructions, allowed.instructions)
	}
}

var markup = regexp.MustCompile(`<[^<>]*>|\[?!\[[^\]]*\]\([^()]*\)(?:\]\([^()]*\))?|\s+`)

// afterBadges drops the first lines of a text that have only tags and pictures, and says how many they are.
func afterBadges(text []byte) (rest []byte, skipped int) {
	const most = 100
	rest = text
	for line := range bytes.Lines(text) {
		if skipped == most || len(line) > 4*MaxLineChars || len(line) == len(rest) || len(markup.ReplaceAll(line, nil)) > 0 {
			break
		}
		rest, skipped = rest[len(line):], skipped+1
	}
	return rest, skipped
}
