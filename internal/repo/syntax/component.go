package syntax

import (
	"bytes"
	"regexp"
)

var (
	// markupPart is a comment, a tag that is only quoted, or a script, whose groups are its attributes and its code.
	markupPart = regexp.MustCompile(`(?s)<!--.*?-->|["'\x60]<script|<script(\s(?:"[^"]*"|'[^']*'|[^"'/>])*|)>(.*?)(?:</script\s*>|\z)`)
	// typedScript finds the attribute that makes a script TypeScript. The group is the x of tsx.
	typedScript = regexp.MustCompile(`\slang\s*=\s*["']?(?:typescript|ts(x)?)\b`)
)

// parseComponent reads each script of a Vue or Svelte file. Of the markup around them it knows only the comments, so any
// other name there is a use.
func parseComponent(text []byte) (*found, error) {
	all := &found{}
	for _, part := range markupPart.FindAllSubmatchIndex(text, -1) {
		if bytes.HasPrefix(text[part[0]:], []byte("<!--")) {
			all.Prose = append(all.Prose, Span{uint32(part[0]), uint32(part[1])})
		}
		if part[4] < 0 {
			continue
		}
		attributes, code := text[part[2]:part[3]], text[part[4]:part[5]]
		script, err := parseWithGrammar(scriptLanguage(attributes), code)
		if err != nil {
			return nil, err
		}
		all.add(script, part[4])
	}
	return all, nil
}

func scriptLanguage(attributes []byte) Language {
	match := typedScript.FindSubmatch(attributes)
	switch {
	case match == nil:
		return JavaScript
	case match[1] == nil:
		return TypeScript
	}
	return TSX
}

// add takes in what was found in the part of the text that starts at an offset.
func (f *found) add(part *found, offset int) {
	for _, d := range part.definitions {
		d.start += offset
		d.end += offset
		d.nameEnd += offset
		d.signature += offset
		if d.bodyFrom != 0 {
			d.bodyFrom += offset
		}
		f.definitions = append(f.definitions, d)
	}
	shift := uint32(offset)
	for _, span := range part.Prose {
		f.Prose = append(f.Prose, Span{span.Start + shift, span.End + shift})
	}
	for _, span := range part.Imports {
		f.Imports = append(f.Imports, Span{span.Start + shift, span.End + shift})
	}
	for _, end := range part.Called {
		f.Called = append(f.Called, end+shift)
	}
	for _, end := range part.Extended {
		f.Extended = append(f.Extended, end+shift)
	}
}
