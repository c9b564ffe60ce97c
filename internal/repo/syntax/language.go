package syntax

import (
	"path"
	"strings"
)

// Language names a parser.
type Language string

// The languages.
const (
	Go         Language = "Go"
	Markdown   Language = "Markdown"
	Python     Language = "Python"
	JavaScript Language = "JavaScript"
	TypeScript Language = "TypeScript"
	TSX        Language = "TSX"
	Vue        Language = "Vue"
	Svelte     Language = "Svelte"
	Java       Language = "Java"
	Kotlin     Language = "Kotlin"
	CSharp     Language = "C#"
	Rust       Language = "Rust"
	Ruby       Language = "Ruby"
	PHP        Language = "PHP"
	PlainC     Language = "C"
	CPP        Language = "C++"
)

// byEnding has extensions, and whole names of files that have none. A header is read as C++, which takes in nearly all of C.
var byEnding = map[string]Language{
	".go": Go, ".md": Markdown, ".markdown": Markdown, ".mdx": Markdown,
	".py": Python, ".pyi": Python, ".pyw": Python,
	".js": JavaScript, ".jsx": JavaScript, ".mjs": JavaScript, ".cjs": JavaScript,
	".ts": TypeScript, ".mts": TypeScript, ".cts": TypeScript, ".tsx": TSX, ".vue": Vue, ".svelte": Svelte,
	".java": Java, ".kt": Kotlin, ".kts": Kotlin, ".cs": CSharp, ".csx": CSharp, ".rs": Rust, ".php": PHP,
	".rb": Ruby, ".rake": Ruby, ".gemspec": Ruby, "rakefile": Ruby,
	".c": PlainC, ".h": CPP, ".cc": CPP, ".cpp": CPP, ".cxx": CPP, ".c++": CPP,
	".hh": CPP, ".hpp": CPP, ".hxx": CPP, ".h++": CPP, ".inl": CPP, ".ipp": CPP,
}

// LanguageOf returns the language of a file, or "" if this build has no parser for it.
func LanguageOf(file string) Language {
	name := strings.ToLower(path.Base(file))
	if extension := path.Ext(name); extension != "" {
		name = extension
	}
	if language := byEnding[name]; HasGrammars || language == Go || language == Markdown {
		return language
	}
	return ""
}

// Parsed names the languages that this build parses, for a sentence.
func Parsed() string {
	if HasGrammars {
		return "Go, Python, JavaScript, TypeScript, Vue, Svelte, Java, Kotlin, C#, Rust, Ruby, PHP, C, C++ and Markdown"
	}
	return "Go and Markdown"
}
