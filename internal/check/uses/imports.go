package uses

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/repo/symbol"
	"github.com/groundplan/groundplan/internal/repo/syntax"
)

// imported is a module that a file imports, and what it takes from that.
type imported struct {
	// module is as it is written. In Rust it is the whole tree of the statement.
	module string
	names  []importedName
	// alias is what the file calls the module itself. takesAll says that it gets every name without listing them.
	alias    string
	takesAll bool
	// start and end are the statement's offsets.
	start, end int
}

// importedName is a name as its module has it, and as the file calls it.
type importedName struct{ name, as string }

// defaultExport is the name of what a script's module gives to whoever names nothing.
const defaultExport = "default"

const longestImport = 8000

var (
	pythonFrom   = regexp.MustCompile(`^from[ \t]+([.\w]+)[ \t]+import[ \t]*(\([^)]*\)|(?:.*\\\r?\n)*.*)`)
	pythonImport = regexp.MustCompile(`^import[ \t]+([\w., \t]+)`)
	scriptImport = regexp.MustCompile(`^(?:import|export)\s*(?:type\s+)?(?:([\w$]*)[\s,]*(?:\*(?:\s*as\s+([\w$]+))?|\{([^{}]*)\})?\s*from\s*)?["']([^"'\n]+)["']`)
	// scriptLoad is require and import as functions, and the mocks of test runners. scriptBinding is what takes its result.
	scriptLoad    = regexp.MustCompile(`^\w+(?:<[^<>\n]*>)?\(\s*["']([^"'\n]+)["']`)
	scriptBinding = regexp.MustCompile(`(?:\{([^{}]*)\}|([\w$]+))\s*=\s*(?:await\s+)?(?:\w+\.)?$`)
	goImport      = regexp.MustCompile(`^import\s*(\([^)]*\)|.*)`)
	goImportLine  = regexp.MustCompile(`([\w.]+)?[ \t]*"([^"\n]+)"`)
	rustUse       = regexp.MustCompile(`^use\s+([^;]+);`)
	packageImport = regexp.MustCompile(`^(?:import|using|use)[ \t]+(?:static |function |const )?([\w.\\]+\*?)(?:[ \t]+as[ \t]+(\w+))?[ \t]*(?:;|\r?\n|$)`)
	quotedImport  = regexp.MustCompile(`^\w+[ \t(]*["'<]([^"'>\n]+)["'>]`)
	packageLine   = regexp.MustCompile(`^(?:package|namespace)[ \t]+([\w.\\]+)`)
)

// statements calls read with each statement that starts with a word and fits a pattern.
func (f *file) statements(word string, pattern *regexp.Regexp, read func(found imported, parts []string)) {
	const most = 2000
	text, count := f.withStrings(), 0
	for start := range symbol.Occurrences(f.bare(), word) {
		lead := string(syntax.LineBefore(text, start))
		isAtStart := lead == "" || lead == "#" || lead == "global " || strings.HasPrefix(lead, "pub")
		if !isAtStart && pattern != scriptLoad {
			continue
		}
		if count++; count > most {
			return
		}
		if match := pattern.FindSubmatch(statementIn(text[start:])); match != nil {
			parts := make([]string, len(match))
			for i := range match {
				parts[i] = string(match[i])
			}
			read(imported{start: start, end: start + len(match[0])}, parts)
		}
	}
}

// statementIn returns the start of a text: its first line or, if that goes on in the next, as much as an import may take.
func statementIn(text []byte) []byte {
	text = text[:min(len(text), longestImport)]
	line := text[:bytes.IndexByte(text, '\n')+1]
	count := func(sign string) int { return bytes.Count(line, []byte(sign)) }
	if len(line) == 0 || count("(")+count("{") != count(")")+count("}") || bytes.HasSuffix(bytes.TrimSpace(line), []byte(`\`)) {
		return text
	}
	return line
}

func (f *file) readImports() (all []imported) {
	add := func(found imported) { all = append(all, found) }
	switch {
	case f.family == python:
		f.readPythonImports(add)
	case f.family == script:
		f.readScriptImports(add)
	case f.family == golang:
		f.statements("import", goImport, func(statement imported, parts []string) {
			for _, at := range goImportLine.FindAllStringSubmatchIndex(parts[0][len("import"):], -1) {
				text, offset := parts[0][len("import"):], statement.start+len("import")
				alias := text[max(0, at[2]):max(0, at[3])]
				add(imported{module: text[at[4]:at[5]], alias: alias, takesAll: alias == ".", start: offset + at[4], end: offset + at[5]})
			}
		})
	case f.family == rust:
		f.statements("use", rustUse, func(found imported, parts []string) {
			found.module, found.takesAll = parts[1], strings.Contains(parts[1], "*")
			add(found)
		})
	case f.family.hasPackages():
		f.statements(map[family]string{jvm: "import", csharp: "using", php: "use"}[f.family], packageImport, func(found imported, parts []string) {
			found.module = strings.Trim(strings.ReplaceAll(parts[1], `\`, "."), ".")
			if dot := strings.LastIndexByte(found.module, '.'); f.family != csharp {
				name := found.module[dot+1:]
				found.module, found.names = found.module[:max(0, dot)], []importedName{{name, cmp.Or(parts[2], name)}}
			}
			found.takesAll = f.family == csharp || strings.HasSuffix(parts[1], "*")
			add(found)
		})
	default:
		for _, word := range map[family][]string{ruby: {"require", "require_relative"}, cFamily: {"include"}, dart: {"import", "export", "part"}}[f.family] {
			f.statements(word, quotedImport, func(found imported, parts []string) {
				found.module, found.takesAll = parts[1], true
				add(found)
			})
		}
	}
	slices.SortStableFunc(all, func(a, b imported) int { return a.start - b.start })
	return all
}

func (f *file) readPythonImports(add func(imported)) {
	f.statements("from", pythonFrom, func(found imported, parts []string) {
		found.module, found.names, found.takesAll = parts[1], namesIn(parts[2]), strings.Contains(parts[2], "*")
		add(found)
	})
	f.statements("import", pythonImport, func(found imported, parts []string) {
		for _, module := range namesIn(parts[1]) {
			found.module, found.alias = module.name, module.as[strings.LastIndexByte(module.as, '.')+1:]
			add(found)
		}
	})
}

func (f *file) readScriptImports(add func(imported)) {
	for _, word := range []string{"import", "export"} {
		f.statements(word, scriptImport, func(found imported, parts []string) {
			found.module, found.alias, found.names = parts[4], parts[2], namesIn(parts[3])
			found.takesAll = parts[2] == "" && strings.Contains(parts[0], "*")
			if parts[1] != "" {
				found.names = append(found.names, importedName{defaultExport, parts[1]})
			}
			add(found)
		})
	}
	for _, word := range []string{"import", "require", "mock", "doMock", "importActual", "requireActual"} {
		f.statements(word, scriptLoad, func(found imported, parts []string) {
			found.module = parts[1]
			lead := f.bare()[max(0, found.start-longestLine):found.start]
			if bytes.Contains(lead[max(0, len(lead)-len("= await jest.")):], []byte("=")) {
				if binding := scriptBinding.FindSubmatch(lead); binding != nil {
					found.names, found.alias, found.start = namesIn(string(binding[1])), string(binding[2]), found.start-len(binding[0])
				}
			}
			add(found)
		})
	}
}

// namesIn reads a list such as "a, b as c".
func namesIn(list string) (names []importedName) {
	for item := range strings.SplitSeq(list, ",") {
		words := strings.FieldsFunc(item, func(r rune) bool { return !symbol.IsWordRune(r) && r != '.' && r != '$' })
		if len(words) > 1 && words[0] == "type" {
			words = words[1:]
		}
		if len(words) > 0 {
			names = append(names, importedName{words[0], words[len(words)-1]})
		}
	}
	return names
}

// importAt returns the statement that a spot stands in.
func (s spot) importAt() (found imported, exists bool) {
	all := s.imports()
	after, _ := slices.BinarySearchFunc(all, s.start+1, func(i imported, offset int) int { return i.start - offset })
	if after == 0 || all[after-1].end < s.end {
		return found, false
	}
	return all[after-1], true
}

func (s spot) isInImport() bool {
	_, exists := s.importAt()
	return exists
}

// packageName returns that which a file declares, with dots between its parts.
func (f *file) packageName() (name string) {
	for _, word := range []string{"package", "namespace"} {
		f.statements(word, packageLine, func(_ imported, parts []string) { name = cmp.Or(name, strings.ReplaceAll(parts[1], `\`, ".")) })
	}
	return name
}
