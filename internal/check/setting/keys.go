package setting

import (
	"errors"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// maxFileBytes and maxDepth bound a file of settings that is read.
const maxFileBytes, maxDepth = 256 << 10, 12

// Key is one of a file of settings.
type Key struct {
	// Path has the names of its tables before its own, with dots between them.
	Path string
	// Value is "" unless it is a single one.
	Value string
	Line  int
	// IsOpaque says that it may hold keys which are not read, as a reference and a table on one line do.
	IsOpaque bool
}

// HasKeys reports whether a file is one of settings, by its name.
func HasKeys(file string) bool {
	return slices.Contains([]string{".json", ".yaml", ".yml", ".toml", ".ini", ".cfg", ".properties"}, path.Ext(file))
}

// Keys returns all that such a file has, or nil if it cannot be read.
func Keys(file, text string) (keys []Key) {
	if len(text) > maxFileBytes {
		return nil
	}
	if extension := path.Ext(file); extension != ".json" && extension != ".yaml" && extension != ".yml" {
		return keysInSections(text)
	}
	for documents := yaml.NewDecoder(strings.NewReader(strings.ReplaceAll(text, "\t", " "))); ; { // YAML reads JSON too, but for its tabs
		var document yaml.Node
		if err := documents.Decode(&document); errors.Is(err, io.EOF) {
			return keys
		} else if err != nil {
			return nil
		}
		keys = appendKeys(keys, "", &document, 0)
	}
}

func appendKeys(keys []Key, prefix string, node *yaml.Node, depth int) []Key {
	const longestPath = 300
	for i, child := range node.Content {
		switch {
		case depth > maxDepth || len(prefix) > longestPath:
		case node.Kind != yaml.MappingNode:
			keys = appendKeys(keys, prefix, child, depth+1)
		case i%2 == 1:
			key := Key{Path: prefix + node.Content[i-1].Value, Line: node.Content[i-1].Line, IsOpaque: child.Kind == yaml.AliasNode}
			if child.Kind == yaml.ScalarNode {
				key.Value = child.Value
			}
			keys = appendKeys(append(keys, key), key.Path+".", child, depth+1)
		}
	}
	return keys
}

var (
	section = regexp.MustCompile(`^\[+([^\[\]=]{1,200})\]+\s*(?:#.*)?$`)
	entry   = regexp.MustCompile(`^([\w."-]+)\s*[=:]\s*("[^"]*"|'[^']*'|[^#;]*)`)
)

// keysInSections reads the lines that TOML, INI and Java's properties have in common.
func keysInSections(text string) (keys []Key) {
	prefix, number := "", 0
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		number++
		if match := section.FindStringSubmatch(line); match != nil {
			prefix = strings.ReplaceAll(match[1], `"`, "") + "."
			keys = append(keys, Key{Path: strings.TrimSuffix(prefix, "."), Line: number})
		} else if match := entry.FindStringSubmatch(line); match != nil {
			key := Key{Path: prefix + strings.ReplaceAll(match[1], `"`, ""), Value: strings.TrimSpace(match[2]), Line: number}
			if strings.ContainsAny(key.Value[:min(1, len(key.Value))], "[{") {
				key.Value, key.IsOpaque = "", true
			}
			keys = append(keys, key)
		}
	}
	return keys
}

// Means reports whether a name that a plan writes is the key's: all of its path, or the end of that.
func (k Key) Means(name string) bool { return k.Path == name || strings.HasSuffix(k.Path, "."+name) }
