package rule

import (
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/code"
	"github.com/groundplan/groundplan/internal/check/resolve"
	"github.com/groundplan/groundplan/internal/check/setting"
)

var wrongKey = &Rule{
	ID: "wrong-key", Severity: citation.Error,
	Doc: "The plan changes a setting in a file of JSON, YAML, TOML or INI, or says what it is there, and the file has it under another key. " +
		"A key that is like none of the file's may be new, and raises nothing.",
	Run: func(pass *Pass) {
		for _, value := range pass.values() {
			files := pass.filesAt(value.Text, value.Files)
			if len(files) != 1 || value.IsProse || pass.Plan.MayBringIn(value.Name[strings.LastIndexByte(value.Name, '.')+1:]) {
				continue
			}
			keys := pass.keysOf(files[0])
			isMeant := func(key setting.Key) bool {
				return key.Means(value.Name) || key.IsOpaque && strings.HasPrefix(value.Name, strings.TrimSuffix(key.Path, ".<<")+".")
			}
			at := slices.IndexFunc(keys, func(key setting.Key) bool { return isKeyLike(key, value.Name) })
			if at >= 0 && !slices.ContainsFunc(keys, isMeant) {
				pass.sayAt(value.At, "%s has no key %s. It has %s, at line %d.", citation.Code(files[0]), citation.Code(value.Name), citation.Code(keys[at].Path),
					keys[at].Line)
			}
		}
	},
}

// isKeyLike reports whether a key has the same last name as one that is written, or is in the same table and has all of its words.
func isKeyLike(key setting.Key, written string) bool {
	table, last := written[:strings.LastIndexByte(written, '.')+1], written[strings.LastIndexByte(written, '.')+1:]
	own := key.Path[strings.LastIndexByte(key.Path, '.')+1:]
	hasAllOf := func(a, b string) bool {
		return !slices.ContainsFunc(code.Parts(b), func(part string) bool { return !slices.Contains(code.Parts(a), part) })
	}
	isAlike := len(code.Parts(own)) > 0 && (hasAllOf(own, last) || hasAllOf(last, own) && key.Value != "" || resolve.IsTypoOf(own, last))
	return own == last || key.Means(table+own) && isAlike
}
