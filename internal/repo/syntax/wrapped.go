//go:build cgo

package syntax

import (
	"regexp"

	sitter "github.com/tree-sitter/go-tree-sitter"
)

// componentWrapper is a callee that takes a component and returns one, such as React.memo.
var componentWrapper = regexp.MustCompile(`^(?:\w+\.)?(?:memo|forwardRef|observer)$`)

// wrappedFunction returns the function that a value of JavaScript such as memo(forwardRef(function Chip() {…})) gives to
// a name, or nil if it gives none. Any call may take a callback, so the function must either be handed to a known
// wrapper, or have a name of its own that it is known by: that of its variable, or any if it is the default export.
func (c *collector) wrappedFunction(value, name *sitter.Node) *sitter.Node {
	var callee *sitter.Node
	for value != nil {
		switch value.Kind() {
		case "call_expression":
			callee = value.ChildByFieldName("function")
			value = firstOperand(value.ChildByFieldName("arguments"))
		case "parenthesized_expression", "as_expression", "satisfies_expression":
			value = firstOperand(value)
		case "arrow_function", "function_expression":
			ownName := value.ChildByFieldName("name")
			isKnownByName := ownName != nil && (name.Kind() == "default" || c.textOf(ownName) == c.textOf(name))
			if isKnownByName || callee != nil && componentWrapper.MatchString(c.textOf(callee)) {
				return value
			}
			return nil
		default:
			return nil
		}
	}
	return nil
}

// firstOperand returns a node's first named child that is no comment, or nil.
func firstOperand(node *sitter.Node) *sitter.Node {
	if node == nil {
		return nil
	}
	child := node.NamedChild(0)
	for child != nil && child.IsExtra() {
		child = child.NextNamedSibling()
	}
	return child
}
