package syntax

import "bytes"

const maxDefinitionBytes = 300 // a longer line is minified or data

// GuessDefined returns the name that a line seems to define, or nil. It knows no one language:
// it looks for a defining keyword, or for a type and a name before a parameter list. It is quick, and safe in any process.
func GuessDefined(line []byte) []byte {
	if len(line) > maxDefinitionBytes {
		return nil
	}
	rest := skipBlanks(line)
	indented := len(rest) < len(line)
	for words, keyword := 0, false; ; words++ {
		n := 0
		for n < len(rest) && (IsWordByte(rest[n]) || rest[n] == '#' && n == 0) {
			n++
		}
		if n == 0 {
			return nil
		}
		word := rest[:n]
		rest = skipBlanks(rest[n:])
		switch string(word) {
		case "func", "def", "defp", "defmodule", "fn", "fun", "function", "class", "struct", "enum", "interface",
			"trait", "type", "module", "impl", "object", "record", "protocol", "namespace", "#define":
			keyword = true
			if string(word) == "func" && len(rest) > 0 && rest[0] == '(' { // a receiver
				rest = skipBlanks(rest[bytes.IndexByte(rest, ')')+1:])
			}
		case "const", "let", "var", "val":
			keyword = !indented || words > 0
		case "new": // Rust's usual constructor, and an operator elsewhere
			if !keyword || len(rest) == 0 || rest[0] != '(' && rest[0] != '<' {
				return nil
			}
			return word
		case "#", "return", "if", "else", "for", "while", "switch", "case", "throw", "raise", "await",
			"yield", "go", "defer", "assert", "import", "from", "with", "elif", "catch", "match":
			return nil
		default:
			if keyword || len(rest) > 0 && rest[0] == '(' && (words > 0 || opensBody(rest)) {
				return word
			}
			if words > 4 {
				return nil
			}
			rest = skipTypeSyntax(rest)
		}
	}
}

func opensBody(rest []byte) bool {
	return bytes.HasSuffix(bytes.TrimSpace(rest), []byte("{")) && bytes.Count(rest, []byte("(")) == 1
}

func skipBlanks(text []byte) []byte { return bytes.TrimLeft(text, " \t") }

// skipTypeSyntax passes what may follow a type's name: the name of a type within it, arguments, array and pointer marks.
func skipTypeSyntax(text []byte) []byte {
	if len(text) > 1 && text[0] == '.' && 'A' <= text[1] && text[1] <= 'Z' {
		if end := bytes.IndexAny(text, " <("); end > 0 && text[end] != '(' {
			text = text[end:]
		}
	}
	for i, depth := 0, 0; i < len(text) && text[0] == '<'; i++ {
		switch text[i] {
		case '<':
			depth++
		case '>':
			depth--
		}
		if depth == 0 {
			text = text[i+1:]
			break
		}
	}
	for len(text) > 0 && (text[0] == '*' || text[0] == '&' || text[0] == '>' || text[0] == ' ') {
		text = text[1:]
	}
	return bytes.TrimPrefix(text, []byte("[] "))
}

// IsWordByte reports whether a byte of UTF-8 can be part of a name.
func IsWordByte(b byte) bool {
	return b == '_' || '0' <= b && b <= '9' || 'a' <= b|0x20 && b|0x20 <= 'z' || b >= 0x80
}

// LineBefore returns up to a few hundred bytes of the line before an offset, without its indentation.
func LineBefore(text []byte, offset int) []byte {
	before := text[max(0, offset-maxDefinitionBytes):offset]
	return skipBlanks(before[bytes.LastIndexByte(before, '\n')+1:])
}

// SeemsToDefine reports whether GuessDefined takes the name at text[start:end] for the one that its line defines.
func SeemsToDefine(text []byte, start, end int) bool {
	from := start - min(start, maxDefinitionBytes)
	from += bytes.LastIndexByte(text[from:start], '\n') + 1
	rest, _, _ := bytes.Cut(text[end:min(len(text), end+maxDefinitionBytes)], []byte("\n"))
	return bytes.Equal(GuessDefined(text[from:end+len(rest)]), text[start:end])
}
