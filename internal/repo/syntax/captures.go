//go:build cgo

package syntax

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	sitter "github.com/tree-sitter/go-tree-sitter"
)

// chunkBytes is how much text the parser is handed at a time. The binding copies each piece, and keeps it to the end.
const chunkBytes = 8 << 10

// These are the kinds of node, in any of the grammars, that say how far a definition reaches.
var (
	// wrappers belong to the one definition that they hold.
	wrappers = []string{
		"decorated_definition", "export_statement", "ambient_declaration", "template_declaration",
		"lexical_declaration", "variable_declaration",
	}
	annotations = []string{"decorator", "attribute_item", "attribute_list", "annotation", "marker_annotation"}
	bodies      = []string{"function_body", "class_body", "enum_class_body", "block", "field_initializer_list"}
)

func parseWithGrammar(language Language, text []byte) (*found, error) {
	g, err := grammars[language]()
	if err != nil {
		return nil, err
	}
	parser := sitter.NewParser()
	defer parser.Close()
	if err := parser.SetLanguage(g.language); err != nil {
		return nil, err
	}
	input := append(slices.Clip(withoutMacros(language, text)), '\n') // Kotlin's grammar can hang on a last line that has no end
	if language == CSharp {
		rewriteNewCSharp(input)
	}
	tree := parser.ParseWithOptions(func(at int, _ sitter.Point) []byte {
		return input[min(at, len(input)):min(at+chunkBytes, len(input))]
	}, nil, nil)
	defer tree.Close()
	cursor := sitter.NewQueryCursor()
	defer cursor.Close()

	c := &collector{language: language, text: text, captureNames: g.query.CaptureNames(), byName: map[int]claim{}}
	matches := cursor.Matches(g.query, tree.RootNode(), input)
	for match := matches.Next(); match != nil; match = matches.Next() {
		c.take(match)
	}
	c.salvage(tree.RootNode().HasError())
	return &c.found, nil
}

// collector turns the matches of a query into findings.
type collector struct {
	found
	language     Language
	text         []byte
	captureNames []string
	byName       map[int]claim // by where a name ends
}

// claim is a pattern's hold on a name. Of two patterns that define the same name, the earlier in the query counts.
type claim struct {
	pattern uint
	index   int
}

func (c *collector) span(node *sitter.Node) Span {
	return Span{uint32(min(int(node.StartByte()), len(c.text))), uint32(min(int(node.EndByte()), len(c.text)))}
}

func (c *collector) textOf(node *sitter.Node) string {
	span := c.span(node)
	return string(c.text[span.Start:min(span.End, span.Start+maxNameBytes+1)])
}

func (c *collector) take(match *sitter.QueryMatch) {
	var (
		d                          definition
		whole, name, body, wrapped *sitter.Node
	)
	for _, capture := range match.Captures {
		switch node, label := &capture.Node, c.captureNames[capture.Index]; label {
		case "prose":
			c.Prose = append(c.Prose, c.span(node))
		case "import":
			c.Imports = append(c.Imports, c.span(node))
		case "call":
			c.Called = append(c.Called, c.nameEnd(node))
		case "extends":
			c.Extended = append(c.Extended, c.nameEnd(node))
		case "name":
			name = node
		case "qualifier":
			d.qualifier = strings.TrimSuffix(plainName(c.textOf(node)), ".prototype")
		case "value":
			body = node.ChildByFieldName("body")
		case "stub":
			d.isStub = true
		case "wrapped":
			wrapped = node
		default:
			if !strings.HasPrefix(label, "_") {
				whole, d.kind = node, Kind(label)
			}
		}
	}
	if wrapped != nil {
		function := c.wrappedFunction(wrapped, name)
		if function == nil {
			return
		}
		body = function.ChildByFieldName("body")
		ownName := function.ChildByFieldName("name")
		if ownName != nil && name.Kind() == "default" {
			whole, name = function, ownName
		}
	}
	if whole == nil || name == nil || !c.setName(&d, name) {
		return
	}
	c.setExtent(&d, whole, body)
	switch earlier, taken := c.byName[d.nameEnd]; {
	case !taken:
		c.byName[d.nameEnd] = claim{match.PatternIndex, len(c.definitions)}
		c.definitions = append(c.definitions, d)
	case match.PatternIndex < earlier.pattern:
		c.byName[d.nameEnd] = claim{match.PatternIndex, earlier.index}
		c.definitions[earlier.index] = d
	}
}

// nameEnd returns where the name in an expression such as a.b<T> or Base[T] ends.
func (c *collector) nameEnd(node *sitter.Node) uint32 {
	span := c.span(node)
	if span.End == span.Start || !bytes.ContainsAny(c.text[span.End-1:span.End], ">]") {
		return span.End
	}
	depth := 0
	for at := span.End; at > span.Start && span.End-at < maxSignatureBytes; at-- {
		switch c.text[at-1] {
		case '>', ']':
			depth++
		case '<', '[':
			if depth--; depth == 0 {
				return span.Start + uint32(len(bytes.TrimRight(c.text[span.Start:at-1], ": ")))
			}
		}
	}
	return span.End
}

var typeArguments = regexp.MustCompile(`<.*>|^[&*]+(?:'\w+ )?(?:mut |const )?|^dyn `)

// plainName is a type or a path with dots between its parts, and without type arguments.
func plainName(written string) string {
	return strings.NewReplacer("::", ".", `\`, ".").Replace(strings.TrimSpace(typeArguments.ReplaceAllString(written, "")))
}

// setName reports whether the node holds a name.
func (c *collector) setName(d *definition, node *sitter.Node) bool {
	if c.language == PlainC || c.language == CPP {
		if node = c.declaredName(d, node); node == nil {
			return false
		}
	}
	d.name, d.nameEnd = strings.Trim(c.textOf(node), "`'\""), int(c.span(node).End)
	switch {
	case d.kind == scope:
		d.name = plainName(d.name)
		d.name = d.name[strings.LastIndexByte(d.name, '.')+1:]
	case d.kind == Module || d.kind == Class:
		qualified := plainName(d.name)
		if dot := strings.LastIndexByte(qualified, '.'); dot >= 0 && !strings.Contains(qualified, "/") {
			d.qualifier, d.name = qualified[:dot], qualified[dot+1:]
		}
	case c.language == Ruby:
		d.name = strings.TrimPrefix(d.name, ":")
	}
	return !strings.Contains(d.name, "\n")
}

func (c *collector) setExtent(d *definition, node, body *sitter.Node) {
	own := c.span(node)
	d.end, d.signature = int(own.End), c.signatureStart(node)
	if body == nil {
		body = bodyOf(node)
	}
	if body != nil {
		d.bodyFrom = c.headEnd(body)
	} else if d.kind.IsCallable() {
		d.bodyFrom = d.end
	}
	if c.language == Python {
		d.end = int(c.span(lastToken(node)).End)
	}
	if node.Kind() == "file_scoped_namespace_declaration" {
		d.end = len(c.text)
	}
	for parent := node.Parent(); parent != nil && wraps(parent); parent = node.Parent() {
		if node = parent; c.language != Python {
			d.end, d.signature = max(d.end, int(c.span(node).End)), min(d.signature, c.signatureStart(node))
		}
	}
	d.start = int(c.span(node).Start)
	for before := node.PrevNamedSibling(); before != nil; before = before.PrevNamedSibling() {
		if kind := before.Kind(); kind == "decorator" || kind == "attribute_item" {
			d.start = int(c.span(before).Start)
		} else if !before.IsExtra() || c.language != Rust && d.kind != Method {
			break
		}
	}
	if d.kind.IsCallable() && d.end < d.bodyFrom {
		d.bodyFrom = d.end
	}
}

// wraps reports whether a node belongs wholly to the definition in it. "let a = 1, b = 2" belongs to neither.
func wraps(node *sitter.Node) bool {
	kind := node.Kind()
	if !slices.Contains(wrappers, kind) {
		return false
	}
	if kind != "lexical_declaration" && kind != "variable_declaration" {
		return true
	}
	for i := uint(1); i < node.NamedChildCount(); i++ {
		if !node.NamedChild(i).IsExtra() {
			return false
		}
	}
	return true
}

// signatureStart passes over the annotations with which a node opens.
func (c *collector) signatureStart(node *sitter.Node) int {
	start, _ := c.firstPlainChild(node)
	return start
}

func (c *collector) firstPlainChild(node *sitter.Node) (start int, exists bool) {
	for i := range node.ChildCount() {
		child := node.Child(i)
		if child.Kind() == "modifiers" {
			if start, exists := c.firstPlainChild(child); exists {
				return start, true
			}
		} else if !child.IsExtra() && !slices.Contains(annotations, child.Kind()) {
			return int(c.span(child).Start), true
		}
	}
	return int(c.span(node).Start), false
}

func bodyOf(node *sitter.Node) *sitter.Node {
	for i := range min(node.NamedChildCount(), 16) {
		if child := node.NamedChild(i); slices.Contains(bodies, child.Kind()) {
			return child
		}
	}
	return node.ChildByFieldName("body")
}

// headEnd is where the last token before a body ends, so that no comment counts as signature.
func (c *collector) headEnd(body *sitter.Node) int {
	before := body.PrevSibling()
	for before != nil && before.IsExtra() {
		before = before.PrevSibling()
	}
	if before == nil {
		return int(c.span(body).Start)
	}
	return int(c.span(before).End)
}

// lastToken returns the end of a node's own code. A block of Python takes in the comments that follow it.
func lastToken(node *sitter.Node) *sitter.Node {
	for i := node.ChildCount(); i > 0; i-- {
		if child := node.Child(i - 1); !child.IsExtra() {
			return lastToken(child)
		}
	}
	return node
}
