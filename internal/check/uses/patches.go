package uses

import (
	"iter"
	"regexp"

	"github.com/groundplan/groundplan/internal/repo/symbol"
)

// patchCall is the start of a call with which a test replaces something of an object by its name.
var patchCall = regexp.MustCompile(`(?:setattr|patch\.object|spyOn)\(\s*(?:\w+\.)*(\w+),\s*["']$|(?:setattr|patch)\(\s*["'](?:\w+\.)+([A-Z]\w*)\.$`)

// patches yields each line that replaces a name in that way, as a use, with the object's own name.
func (f *file) patches(word string) iter.Seq2[Use, string] {
	return func(yield func(Use, string) bool) {
		if f.family != python && f.family != script {
			return
		}
		const longestLead = 150
		count, text := 0, f.withStrings()
		for start := range symbol.Occurrences(text, word) {
			if count++; count > maxPerFile {
				return
			}
			if f.bare()[start] != ' ' { // it is in no string
				continue
			}
			call := patchCall.FindSubmatch(text[max(0, start-longestLead):start])
			if call != nil && !yield(Use{Path: f.path, Line: f.lineOf(start) + 1, Role: Refers}, string(call[1])+string(call[2])) {
				return
			}
		}
	}
}
