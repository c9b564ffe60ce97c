package code

import (
	"path"
	"strings"
)

// families has the extensions of files that can hold the same code and use each other's names.
var families = byMember(
	"js jsx mjs cjs ts tsx mts cts vue svelte astro",
	"c h cc cpp cxx c++ hh hpp hxx h++ inl ipp m mm",
	"java kt kts scala groovy",
	"py pyi", "cs razor", "rb rake", "ex exs", "yaml yml", "md mdx markdown", "css scss less",
)

func byMember(lists ...string) map[string]string {
	first := map[string]string{}
	for _, list := range lists {
		members := strings.Fields(list)
		for _, member := range members {
			first[member] = members[0]
		}
	}
	return first
}

// FamilyOf returns the first extension of a file's family, such as "js" for a.tsx, or its own if it has no family.
func FamilyOf(file string) string {
	extension := strings.TrimPrefix(path.Ext(file), ".")
	if family, isKnown := families[extension]; isKnown {
		return family
	}
	return extension
}
