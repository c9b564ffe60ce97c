//go:build cgo

package syntax

/*
#include <stddef.h>

void ts_set_allocator(void *(*)(size_t), void *(*)(size_t, size_t), void *(*)(void *, size_t), void (*)(void *));
*/
import "C"

import (
	"embed"
	"fmt"
	"sync"
	"unsafe"

	kotlin "github.com/tree-sitter-grammars/tree-sitter-kotlin/bindings/go"
	sitter "github.com/tree-sitter/go-tree-sitter"
	csharp "github.com/tree-sitter/tree-sitter-c-sharp/bindings/go"
	clang "github.com/tree-sitter/tree-sitter-c/bindings/go"
	cpp "github.com/tree-sitter/tree-sitter-cpp/bindings/go"
	java "github.com/tree-sitter/tree-sitter-java/bindings/go"
	javascript "github.com/tree-sitter/tree-sitter-javascript/bindings/go"
	php "github.com/tree-sitter/tree-sitter-php/bindings/go"
	python "github.com/tree-sitter/tree-sitter-python/bindings/go"
	ruby "github.com/tree-sitter/tree-sitter-ruby/bindings/go"
	rust "github.com/tree-sitter/tree-sitter-rust/bindings/go"
	typescript "github.com/tree-sitter/tree-sitter-typescript/bindings/go"
)

// HasGrammars is true in a build that parses every language.
const HasGrammars = true

// queries say what a definition is in each language. queries/README.md explains their captures.
//
//go:embed queries/*.scm
var queries embed.FS

// grammar is a language's parser and query.
type grammar struct {
	language *sitter.Language
	query    *sitter.Query
}

// grammars compile their queries when first used.
var grammars = map[Language]func() (grammar, error){
	Python:     compiled(python.Language, "python"),
	JavaScript: compiled(javascript.Language, "ecmascript", "javascript", "jsx"),
	TypeScript: compiled(typescript.LanguageTypescript, "ecmascript", "typescript"),
	TSX:        compiled(typescript.LanguageTSX, "ecmascript", "typescript", "jsx"),
	Java:       compiled(java.Language, "java"),
	Kotlin:     compiled(kotlin.Language, "kotlin"),
	CSharp:     compiled(csharp.Language, "csharp"),
	Rust:       compiled(rust.Language, "rust"),
	Ruby:       compiled(ruby.Language, "ruby"),
	PHP:        compiled(php.LanguagePHP, "php"),
	PlainC:     compiled(clang.Language, "c"),
	CPP:        compiled(cpp.Language, "c", "cpp"),
}

// The Go binding sends every allocation through a call back into Go. This gives tree-sitter the C library's own again.
func init() { C.ts_set_allocator(nil, nil, nil, nil) }

func compiled(tables func() unsafe.Pointer, names ...string) func() (grammar, error) {
	return sync.OnceValues(func() (grammar, error) {
		var patterns []byte
		for _, name := range names {
			part, err := queries.ReadFile("queries/" + name + ".scm")
			if err != nil {
				return grammar{}, err
			}
			patterns = append(patterns, part...)
		}
		language := sitter.NewLanguage(tables())
		query, mistake := sitter.NewQuery(language, string(patterns))
		if mistake != nil {
			return grammar{}, fmt.Errorf("compile the queries %v: %w", names, mistake)
		}
		return grammar{language, query}, nil
	})
}
