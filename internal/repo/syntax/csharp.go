//go:build cgo

package syntax

import "regexp"

// These find the syntax of C# that is newer than its grammar. The group is the part to rewrite.
var (
	// typeWithoutBody is, for example, "class Stop : Signal;".
	typeWithoutBody = regexp.MustCompile(`(?m)^[ \t]*(?:[a-z]+ )*(?:class|struct|interface) \w(?:[^{};"/]|".*")*(;\s)`)
	extensionBlock  = regexp.MustCompile(`(?m)^[ \t]*(extension)(?:<.*>)?\(.*\)[^;\n]*$`)
)

// rewriteNewCSharp overwrites that syntax with older syntax of the same length. An extension block becomes a class
// named _, which the query passes over, so that its members belong to the class around it.
func rewriteNewCSharp(input []byte) {
	for _, match := range typeWithoutBody.FindAllSubmatchIndex(input, -1) {
		copy(input[match[2]:match[3]], "{}")
	}
	for _, match := range extensionBlock.FindAllSubmatchIndex(input, -1) {
		copy(input[match[2]:match[3]], "class   _")
	}
}
