package uses

import (
	"path"
	"strings"

	"github.com/groundplan/groundplan/internal/check/code"
)

// family is the languages that can use each other's definitions, and that name them in the same way.
type family string

// The families whose imports are understood. Any other extension is a family of its own, in which only a name that is defined once counts.
const (
	golang  family = "go"
	python  family = "py"
	script  family = "js"
	rust    family = "rs"
	jvm     family = "java"
	csharp  family = "cs"
	php     family = "php"
	ruby    family = "rb"
	cFamily family = "c"
	dart    family = "dart"
)

func familyOf(file string) family { return family(code.FamilyOf(file)) }

// AreAkin reports whether the code of one file can use that of another.
func AreAkin(a, b string) bool { return familyOf(a) == familyOf(b) }

// hasBareMembers reports whether a method can call another of its type with no receiver.
func (l family) hasBareMembers() bool {
	return l != golang && l != python && l != script && l != rust && l != php
}

// keepsFieldsApart reports whether a type may have a field and a method of one name, which only the brackets of a call tell apart.
func (l family) keepsFieldsApart() bool { return l == rust || l == jvm }

// hasPackages reports whether a file says which package it is in, and others import names from that.
func (l family) hasPackages() bool { return l == jvm || l == csharp || l == php }

// stemOf returns a file's name without its folder and its extension.
func stemOf(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

// ModuleOf returns the path by which a file is imported: its own without the extension, or that of the folder that it stands for.
func ModuleOf(file string) string {
	stem, language := strings.TrimSuffix(stemOf(file), ".d"), familyOf(file)
	if stem == "index" && language == script || stem == "__init__" || stem == "mod" && language == rust {
		return path.Dir(file)
	}
	return path.Join(path.Dir(file), stem)
}
