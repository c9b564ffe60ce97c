package setting

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// IsManifest reports whether a file declares dependencies, by its name.
func IsManifest(file string) bool {
	name := path.Base(file)
	return slices.Contains([]string{"package.json", "go.mod", "Cargo.toml", "pyproject.toml", "Gemfile", "composer.json", "pubspec.yaml"}, name) ||
		strings.HasPrefix(name, "requirements") && strings.HasSuffix(name, ".txt")
}

// Requirement is the versions of a dependency that a manifest allows.
type Requirement struct {
	// Written is as the manifest has it, such as ^18.2.0.
	Written string
	Line    int
	// sign is the operator, and least the version after it.
	sign  string
	least []int
}

// requirement is a line of a manifest that names something and then a version.
var requirement = regexp.MustCompile(`^\s*(?:require |gem |[\w-]+ = \[)?["']?([\w@./-]+)(?:\[[\w, -]*\])?["']?[\s:,]*(?:= (?:\{ *version = )?)?["']?` +
	`((?:(\^|~[>=]?|[>=]=?) ?)?v?(\d+(?:\.\d+)*))([^"'\n]*)`)

// Requirements returns what a manifest says of a dependency.
func Requirements(file, text, name string) (all []Requirement) {
	number := 0
	for line := range strings.Lines(text) {
		number++
		if !strings.Contains(strings.ToLower(line), strings.ToLower(name)) {
			continue
		}
		match := requirement.FindStringSubmatch(line)
		if match == nil || !isSameDependency(match[1], name) {
			continue
		}
		found := Requirement{Written: match[2], Line: number, sign: match[3], least: partsOf(match[4])}
		switch {
		case strings.Contains(match[5], "||"):
			found.least = nil
		case found.sign == "" && path.Base(file) == "Cargo.toml":
			found.sign = "^"
		}
		all = append(all, found)
	}
	return all
}

func isSameDependency(declared, name string) bool {
	return strings.EqualFold(strings.ReplaceAll(declared, "_", "-"), strings.ReplaceAll(name, "_", "-"))
}

func partsOf(version string) (parts []int) {
	for part := range strings.SplitSeq(strings.TrimLeft(version, "^~>=v "), ".") {
		number, err := strconv.Atoi(part)
		if err != nil {
			return nil
		}
		parts = append(parts, number)
	}
	return parts
}

// Allows reports whether a version, or the start of one, may be what is declared or installed.
func (r Requirement) Allows(version string) bool {
	said := partsOf(version)
	shared := min(len(said), len(r.least))
	order := slices.Compare(said[:shared], r.least[:shared])
	switch {
	case order <= 0 || strings.ContainsAny(version[:1], "^~>"):
		return order == 0
	case r.sign == "^" || r.sign == "~>" || r.sign == "~=" || r.sign == "~":
		return said[0] == r.least[0] && (said[0] > 0 || r.sign != "^" || said[1] == r.least[1])
	}
	return strings.HasPrefix(r.sign, ">")
}

// IsVersion reports whether a literal may be a version.
func IsVersion(literal string) bool { return partsOf(literal) != nil }
