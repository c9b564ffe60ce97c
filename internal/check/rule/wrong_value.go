package rule

import (
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/code"
	"github.com/groundplan/groundplan/internal/check/setting"
	"github.com/groundplan/groundplan/internal/check/uses"
	"github.com/groundplan/groundplan/internal/repo/symbol"
)

// maxValues is how many of a plan's values are held against the commit.
const maxValues = 100

var wrongValue = &Rule{
	ID: "wrong-value", Severity: citation.Error,
	Doc: "The plan says what a constant or a setting is today, or changes it from some value, and the commit has another. Only a plain " +
		"literal is compared, and a number may be given in another unit. A setting's file must be named in the same sentence. " +
		"The message gives no string, and no value whose name may be a secret's.",
	Seeks: func(pass *Pass) (words []string) {
		for _, value := range pass.values() {
			if name, isName := symbol.ParseName(value.Name); isName && !value.IsProse && value.Is != "" && len(value.Files) == 0 {
				words = append(words, name.Word())
			}
		}
		return words
	},
	Run: func(pass *Pass) {
		for _, value := range pass.values() {
			if value.IsProse || value.Is == "" {
				continue
			}
			found := slices.Concat(pass.settingsOf(value), pass.constantsOf(value))
			mayAgree := func(f foundValue) bool { return !setting.Differ(value.Is, f.is, value.HasUnit) || f.is == value.To }
			if len(found) == 0 || slices.ContainsFunc(found, mayAgree) || pass.sets(value) {
				continue
			}
			name, place := citation.Code(value.Name), citation.Code(found[0].at.String())
			if setting.MayBeShown(value.Name, found[0].is) {
				pass.sayAt(value.At, "%s is %s at %s, not %s.", name, citation.Code(found[0].is), place, citation.Code(value.Is))
			} else {
				pass.sayAt(value.At, "%s has another value at %s.", name, place)
			}
		}
	},
}

// values returns those that the plan says outside the texts that only explain it.
func (p *Pass) values() []claim.Value { return p.Plan.Values[:min(len(p.Plan.Values), maxValues)] }

// foundValue is what a name is at one place. It is "" if that is no literal.
type foundValue struct {
	is string
	at citation.Target
}

func (p *Pass) settingsOf(value claim.Value) (found []foundValue) {
	for _, file := range p.filesAt(value.Text, value.Files) {
		for _, key := range p.keysOf(file) {
			if key.Means(value.Name) {
				found = append(found, foundValue{key.Value, citation.Target{Path: file, StartLine: key.Line, EndLine: key.Line}})
			}
		}
	}
	return found
}

// keysOf returns those of a file of settings, and none for any other.
func (p *Pass) keysOf(file string) []setting.Key {
	if _, isRead := p.keys[file]; !isRead && setting.HasKeys(file) {
		p.keys[file] = setting.Keys(file, p.Text(file))
	}
	return p.keys[file]
}

// constantsOf returns what a name is in the files of its sentence or, if it is written as a constant, wherever it is defined.
func (p *Pass) constantsOf(value claim.Value) (found []foundValue) {
	name, isName := symbol.ParseName(value.Name)
	if !isName {
		return nil
	}
	var definitions []uses.Definition
	for _, file := range p.filesAt(value.Text, value.Files) {
		if d, exists := p.Code.Define(file, name); exists && claim.IsProgram(file) {
			definitions = append(definitions, d)
		}
	}
	if len(value.Files) == 0 && code.IsIdentifier(name.Word()) {
		definitions = slices.DeleteFunc(p.Code.Definers(name), func(d uses.Definition) bool { return d.Owner != "" && strings.ToUpper(d.Name) != d.Name })
	}
	for _, d := range definitions {
		at, lines := citation.Target{Path: d.Path, StartLine: d.Line, EndLine: d.Line}, strings.SplitN(p.Text(d.Path), "\n", d.Line+1)
		if d.IsOverloaded || len(lines) < d.Line {
			return []foundValue{{}}
		}
		found = append(found, foundValue{setting.Constant(string(code.Of(d.Path, []byte(lines[d.Line-1])))), at})
	}
	return found
}

// sets reports whether the plan itself gives a name the value that it speaks of.
func (p *Pass) sets(value claim.Value) bool {
	word := value.Name[strings.LastIndexByte(value.Name, '.')+1:]
	isSetBy := func(other claim.Value) bool {
		return other.Name == value.Name && strings.TrimPrefix(other.To, "v") == strings.TrimPrefix(value.Is, "v")
	}
	return slices.ContainsFunc(p.values(), isSetBy) || slices.ContainsFunc(p.Plan.Listings, func(l claim.Listing) bool {
		_, rest, has := strings.Cut(l.Code, word)
		line, _, _ := strings.Cut(rest, "\n")
		return has && value.To == "" && strings.Contains(line, strings.Trim(value.Is, `"'`))
	})
}
