package uses

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check/code"
)

// kinOf returns the types that share a member: its owner, the bases that have it too, and all that extends those.
func (f *Finder) kinOf(d Definition, namesakes []Definition, files []*file) map[string]bool {
	kin := map[string]bool{d.Owner: true}
	if d.at.family == golang {
		return f.kinInGo(d, namesakes)
	}
	for _, base := range d.owner.bases {
		isBase := func(other Definition) bool {
			return other.Owner == base && (d.at.family != rust || other.owner.isInterface)
		}
		if slices.ContainsFunc(namesakes, isBase) {
			kin[base] = true
		}
	}
	delete(kin, "")
	const generations, most = 4, 200
	latest := slices.Sorted(maps.Keys(kin))
	if d.isApart {
		latest = strings.Fields(d.Owner)
	}
	for range generations {
		var found []string
		for _, base := range latest {
			for _, read := range files {
				for _, head := range read.subtypesOf(base) {
					if head.name != "" && !kin[head.name] && len(kin) < most {
						kin[head.name], found = true, append(found, head.name)
					}
				}
			}
		}
		latest = found[:min(len(found), most/10)]
	}
	return kin
}

// subtypesOf returns the types of a file that name another as their base.
func (f *file) subtypesOf(base string) (heads []*typeHead) {
	for s := range f.spots(base) {
		index := s.lineOf(s.start)
		for _, at := range []int{index, s.lines()[index].parent} { // a head may go on in the next line
			if head := f.typeAt(at); head != nil && slices.Contains(head.bases, base) && !slices.Contains(heads, head) {
				heads = append(heads, head)
			}
		}
	}
	return heads
}

// kinInGo returns the owner and, if it is an interface or fits one, that with the other types that have its methods.
func (f *Finder) kinInGo(d Definition, namesakes []Definition) map[string]bool {
	kin, isDistinct := map[string]bool{d.Owner: true}, code.IsIdentifier(d.Name) && !isLibraryName(d.Name)
	all := append([]Definition{d}, slices.DeleteFunc(slices.Clone(namesakes), func(other Definition) bool { return !haveSameTypes(d, other) })...)
	for _, declared := range all {
		if !declared.owner.isInterface {
			continue
		}
		methods := declared.at.requiredOf(declared.owner)
		fits := func(other Definition) bool {
			return isDistinct || !other.owner.isInterface && len(methods) > 1 && !slices.ContainsFunc(methods, func(name string) bool { return !other.at.has(name) })
		}
		if declared.Owner != d.Owner && !fits(d) {
			continue
		}
		if d.isApart && !isDistinct { // a common name may fit by chance
			continue
		}
		kin[declared.Owner] = true
		for _, other := range all {
			if fits(other) && !d.isApart {
				kin[other.Owner] = true
			}
		}
	}
	return kin
}

var packageOfType = regexp.MustCompile(`\w+\.`)

// haveSameTypes reports whether two functions of Go take the same, wherever their types are named from.
func haveSameTypes(a, b Definition) bool {
	return slices.EqualFunc(a.Signature().Parameters, b.Signature().Parameters, func(p, q code.Parameter) bool {
		return p.Type == "" || q.Type == "" || packageOfType.ReplaceAllString(p.Type, "") == packageOfType.ReplaceAllString(q.Type, "")
	})
}

// IsInherited reports whether a base of a member's type has it too, so that its callers do not depend on it.
func (f *Finder) IsInherited(d Definition) bool {
	if d.owner == nil || len(d.owner.bases) == 0 {
		return false
	}
	files, _ := f.readHolders(d.Path, MaxFiles, d.Name)
	return slices.ContainsFunc(files, func(read *file) bool {
		return slices.ContainsFunc(read.definitions(d.Name), func(other Definition) bool {
			return slices.Contains(d.owner.bases, other.Owner) && !other.at.isRequired(other.owner)
		})
	})
}
