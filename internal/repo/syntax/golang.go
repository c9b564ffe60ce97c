package syntax

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"slices"
)

// goFile collects the findings of one Go file. Its positions are taken as offsets, which //line comments do not move.
type goFile struct {
	found
	positions *token.File
}

func parseGo(text []byte) (*found, error) {
	files := token.NewFileSet()
	tree, mistakes := parser.ParseFile(files, "", text, parser.SkipObjectResolution|parser.AllErrors) // a tree with errors is still of use
	if list, ok := errors.AsType[scanner.ErrorList](mistakes); ok && slices.ContainsFunc(list, gaveUp) {
		return nil, ErrTooComplex
	}
	g := &goFile{positions: files.File(tree.FileStart)}
	for _, declaration := range tree.Decls {
		if values, ok := declaration.(*ast.GenDecl); ok {
			g.addValues(values)
		}
	}
	for node := range ast.Preorder(tree) {
		g.visit(node)
	}
	g.addProse(text)
	return &g.found, nil
}

// addProse finds the comments and strings, also where a mistake has kept them out of the tree.
// Each is taken to reach the next token, since the scanner drops carriage returns from its text.
func (g *goFile) addProse(text []byte) {
	var tokens scanner.Scanner
	tokens.Init(g.positions, text, nil, scanner.ScanComments)
	for at, kind, _ := tokens.Scan(); kind != token.EOF; {
		start, isProse := g.offset(at), kind == token.COMMENT || kind == token.STRING || kind == token.CHAR
		at, kind, _ = tokens.Scan()
		for kind == token.SEMICOLON { // an implied one may lie within a comment
			at, kind, _ = tokens.Scan()
		}
		if isProse {
			g.Prose = append(g.Prose, Span{uint32(start), uint32(g.offset(at))})
		}
	}
}

// gaveUp reports whether the parser stopped at a mistake, and left an empty tree.
func gaveUp(mistake *scanner.Error) bool { return mistake.Msg == "exceeded max nesting depth" }

func (g *goFile) offset(at token.Pos) int { return g.positions.Offset(at) }

func (g *goFile) define(kind Kind, name *ast.Ident, whole ast.Node, body token.Pos, qualifier string) {
	if name.Name == "_" {
		return
	}
	d := definition{
		kind: kind, name: name.Name, qualifier: qualifier, nameEnd: g.offset(name.End()),
		start: g.offset(whole.Pos()), signature: g.offset(whole.Pos()), bodyFrom: g.offset(body),
	}
	d.end = max(d.nameEnd, g.offset(whole.End()))
	g.definitions = append(g.definitions, d)
}

// extent is the whole declaration, keyword included, unless that is a group.
func extent(declaration *ast.GenDecl, spec ast.Spec) ast.Node {
	if declaration.Lparen.IsValid() {
		return spec
	}
	return declaration
}

func (g *goFile) addValues(declaration *ast.GenDecl) {
	kind := Variable
	if declaration.Tok == token.CONST {
		kind = Constant
	}
	for _, spec := range declaration.Specs {
		values, ok := spec.(*ast.ValueSpec)
		if !ok {
			continue
		}
		for _, name := range values.Names {
			g.define(kind, name, extent(declaration, spec), token.NoPos, "")
			if name.Name == "_" { // var _ Reader = (*File)(nil) says what File implements
				g.mark(&g.Extended, values.Type)
			}
		}
	}
}

func (g *goFile) visit(node ast.Node) {
	switch node := node.(type) {
	case *ast.FuncDecl:
		receiver := ""
		if node.Recv != nil && len(node.Recv.List) > 0 {
			if name := lastName(node.Recv.List[0].Type); name != nil {
				receiver = name.Name
			}
		}
		g.define(Function, node.Name, node, node.Type.End(), receiver)
	case *ast.GenDecl:
		for _, spec := range node.Specs {
			if named, ok := spec.(*ast.TypeSpec); ok {
				g.addType(named, extent(node, spec))
			}
		}
	case *ast.ImportSpec:
		g.Imports = append(g.Imports, Span{uint32(g.offset(node.Pos())), uint32(g.offset(node.End()))})
	case *ast.CallExpr:
		g.mark(&g.Called, node.Fun)
	}
}

func (g *goFile) addType(spec *ast.TypeSpec, whole ast.Node) {
	var members *ast.FieldList
	memberKind := Field
	switch shape := spec.Type.(type) {
	case *ast.StructType:
		members = shape.Fields
		g.define(Struct, spec.Name, whole, members.Opening, "")
	case *ast.InterfaceType:
		members, memberKind = shape.Methods, Method
		g.define(Interface, spec.Name, whole, members.Opening, "")
	default:
		g.define(Type, spec.Name, whole, spec.End(), "")
		return
	}
	for _, member := range members.List {
		if len(member.Names) == 0 {
			g.mark(&g.Extended, member.Type)
		}
		for _, name := range member.Names {
			g.define(memberKind, name, member, member.Type.End(), "")
		}
	}
}

func (g *goFile) mark(ends *[]uint32, expression ast.Expr) {
	if name := lastName(expression); name != nil {
		*ends = append(*ends, uint32(g.offset(name.End())))
	}
}

// lastName returns the T of *pkg.T[K], or nil for what is no name.
func lastName(expression ast.Expr) *ast.Ident {
	switch e := expression.(type) {
	case *ast.Ident:
		return e
	case *ast.SelectorExpr:
		return e.Sel
	case *ast.StarExpr:
		return lastName(e.X)
	case *ast.ParenExpr:
		return lastName(e.X)
	case *ast.IndexExpr:
		return lastName(e.X)
	case *ast.IndexListExpr:
		return lastName(e.X)
	}
	return nil
}
