package command

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/groundplan/groundplan/internal/repo/symbol"
)

// Manifest is a kind of file that declares what a program can be asked to run.
type Manifest struct {
	// Noun is what it calls those. Files are the names that it may have, the usual one first.
	Noun  string
	Files []string
	// IsFoundAbove says that the program looks for it in the folders above too.
	IsFoundAbove bool
	read         func(text string) Declared
}

// Declared is what a manifest has.
type Declared struct {
	Names []string
	// IsOpen says that it may have others, which are computed or come from another file.
	IsOpen bool
	// fits reports whether it has a name that is not listed. It may be nil.
	fits func(name string) bool
}

// Has reports whether the manifest may have a name.
func (d Declared) Has(name string) bool {
	return d.IsOpen || slices.Contains(d.Names, name) || d.fits != nil && d.fits(name)
}

// Read returns what one such file declares. Of one that is empty or too long, nothing is known.
func (m *Manifest) Read(text string) Declared {
	const longest = 512 << 10
	if text == "" || len(text) > longest {
		return Declared{IsOpen: true}
	}
	return m.read(strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r", ""))
}

// The manifests.
var (
	Make     = &Manifest{Noun: "target", Files: []string{"Makefile", "makefile", "GNUmakefile"}, read: readMakefile}
	Just     = &Manifest{Noun: "recipe", Files: []string{"justfile", "Justfile", ".justfile"}, IsFoundAbove: true, read: readJustfile}
	Package  = &Manifest{Noun: "script", Files: []string{"package.json"}, IsFoundAbove: true, read: readScripts}
	Composer = &Manifest{Noun: "script", Files: []string{"composer.json"}, read: readScripts}
	Task     = &Manifest{
		Noun: "task", Files: []string{"Taskfile.yml", "Taskfile.yaml", "taskfile.yml", "taskfile.yaml", "Taskfile.dist.yml", "Taskfile.dist.yaml"},
		IsFoundAbove: true, read: readTaskfile,
	}
	Tox = &Manifest{Noun: "environment", Files: []string{"tox.ini", "tox.toml", "pyproject.toml", "setup.cfg"}, IsFoundAbove: true, read: readTox}
)

var (
	makeRule    = regexp.MustCompile(`(?m)^([^\s#:=][^#:=\n]*):(?:[^=\n]|$)`)
	makeInclude = regexp.MustCompile(`(?m)^(?:[ -]*s?include\s+(.*)|\$\((?:eval|foreach|call)|\.DEFAULT\s*:)`)
)

func readMakefile(text string) (declared Declared) {
	var patterns []string
	for _, rule := range makeRule.FindAllStringSubmatch(strings.ReplaceAll(text, "\\\n", " "), -1) {
		for name := range strings.FieldsSeq(rule[1]) {
			if strings.ContainsAny(name, "%$") {
				patterns = append(patterns, name)
			} else if name[0] != '.' {
				declared.Names = append(declared.Names, name)
			}
		}
	}
	for _, include := range makeInclude.FindAllStringSubmatch(text, -1) {
		declared.IsOpen = declared.IsOpen || !strings.Contains(include[1], ".env")
	}
	declared.fits = func(name string) bool {
		return slices.ContainsFunc(patterns, func(pattern string) bool {
			if start, end, hasStem := strings.Cut(pattern, "%"); hasStem && !strings.Contains(pattern, "$") {
				return strings.HasPrefix(name, start) && strings.HasSuffix(name, end)
			}
			return !strings.ContainsAny(pattern, "/.") && strings.Contains(text, name[strings.LastIndexAny(name, "-_")+1:]) // a variable may hold it
		})
	}
	return declared
}

var (
	justRecipe = regexp.MustCompile(`(?m)^(?:(?:alias|mod\??) +([\w-]+)|@?([\w-]+)[^\n]*?:(?:[^=]|$))`)
	justImport = regexp.MustCompile(`(?m)^(?:import\??|set fallback|!include) `)
)

func readJustfile(text string) (declared Declared) {
	for _, recipe := range justRecipe.FindAllStringSubmatch(text, -1) {
		declared.Names = append(declared.Names, recipe[1]+recipe[2])
	}
	declared.IsOpen = justImport.MatchString(text)
	return declared
}

func readScripts(text string) Declared {
	var manifest struct{ Scripts map[string]json.RawMessage }
	err := json.Unmarshal([]byte(text), &manifest)
	return Declared{Names: slices.Sorted(maps.Keys(manifest.Scripts)), IsOpen: err != nil}
}

func readTaskfile(text string) Declared {
	var manifest struct{ Tasks, Includes map[string]yaml.Node }
	err := yaml.Unmarshal([]byte(text), &manifest)
	declared := Declared{Names: slices.Sorted(maps.Keys(manifest.Tasks)), IsOpen: err != nil || strings.Contains(text, "flatten:")}
	declared.fits = func(name string) bool {
		_, isIncluded := manifest.Includes[name]
		hasWildcard := slices.ContainsFunc(declared.Names, func(task string) bool { return strings.Contains(task, "*") })
		mayBeAlias := strings.Contains(text, "aliases:") && strings.Contains(text, name)
		return isIncluded || len(manifest.Includes) > 0 && strings.Contains(name, ":") || hasWildcard || mayBeAlias
	}
	return declared
}

var (
	toxEnvironment = regexp.MustCompile(`(?m)^\[(?:testenv:|(?:tool\.tox\.)?env\.)"?([\w.-]+)"?\]`)
	toxSection     = regexp.MustCompile(`(?m)^\[(?:tox|testenv|tool\.tox|env[._])|^env_?list`)
	// toxPython is a factor that tox knows by itself.
	toxPython = regexp.MustCompile(`^(?:py|pypy|cpython|python)?[\d.]*t?$`)
)

// readTox goes by factors, as tox does: a name is known if each of its parts is a Python or stands somewhere in tox's settings.
func readTox(text string) (declared Declared) {
	first := toxSection.FindStringIndex(text)
	if first == nil {
		return declared
	}
	for _, section := range toxEnvironment.FindAllStringSubmatch(text, -1) {
		declared.Names = append(declared.Names, section[1])
	}
	var factors strings.Builder
	isInList := false
	for line := range strings.Lines(text[first[0]:]) {
		isInList = strings.HasPrefix(line, "envlist") || strings.HasPrefix(line, "env_list") || isInList && strings.ContainsAny(line[:1], " \t\n")
		if condition, _, hasCondition := strings.Cut(line, ": "); isInList || strings.HasPrefix(line, "[testenv") || strings.Contains(line, "env.") {
			factors.WriteString(line)
		} else if hasCondition {
			factors.WriteString(condition + "\n")
		}
	}
	declared.fits = func(name string) bool {
		return !slices.ContainsFunc(strings.Split(name, "-"), func(factor string) bool {
			stem := strings.TrimRight(factor, "0123456789.") // django{42,52} gives django42
			return !toxPython.MatchString(factor) && !symbol.Occurs([]byte(factors.String()), factor) && !strings.Contains(factors.String(), stem+"{")
		})
	}
	return declared
}
