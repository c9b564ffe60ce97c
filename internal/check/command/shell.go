// Package command reads the shell in a plan, and says what each command needs of a repository: a target, a script, a test. It runs nothing.
package command

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// The shell's parser recurses, so it gets no script that is longer or more deeply nested than plans have them.
const maxScriptBytes, maxBrackets = 16 << 10, 200

// IsTooLong reports whether a script is not read at all.
func IsTooLong(script string) bool {
	return len(script) > maxScriptBytes || strings.Count(script, "(")+strings.Count(script, "{")+strings.Count(script, "`") > maxBrackets
}

// unknown stands for a word that only running the script would give.
const unknown = "\x00"

// invocation is one program with its arguments.
type invocation struct {
	words []string
	Place
}

// Place is where a command is, and where it runs.
type Place struct {
	// Line counts from 0 within its script.
	Line int
	// Folders are those that it may run in, from wherever the script starts. With none it may run in any.
	Folders []string
}

// invocations returns those of a script in order. A script that is no shell as a whole is read line by line.
func invocations(script string) []invocation {
	if IsTooLong(script) {
		return nil
	}
	var w walker
	if w.read(script) {
		return w.found
	}
	for line := range strings.Lines(script) {
		if !w.read(line) {
			w.folders = nil
		}
		w.firstLine++
	}
	return w.found
}

// walker goes through statements as the shell would.
type walker struct {
	found     []invocation
	firstLine int
	folders   []string
	// hasLeft says that a cd has led out of the repository, or to a folder that only running the script would tell.
	hasLeft bool
}

func (w *walker) read(script string) (isShell bool) {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return false
	}
	for _, statement := range file.Stmts {
		w.walk(statement)
		// A plan often means each line to start at the top, so the next may run there too.
		if _, isAlone := statement.Cmd.(*syntax.CallExpr); !isAlone && len(w.folders) > 0 {
			w.folders = []string{w.folders[0], "."}
		}
	}
	return true
}

// walk leaves out what is allowed to fail, and what runs only under some condition.
func (w *walker) walk(statement *syntax.Stmt) {
	switch command := statement.Cmd.(type) {
	case *syntax.BinaryCmd:
		if command.Op != syntax.OrStmt {
			w.walk(command.X)
			w.walk(command.Y)
		} else {
			w.folders = nil
		}
	case *syntax.Subshell:
		outer, hadLeft := w.folders, w.hasLeft
		for _, inner := range command.Stmts {
			w.walk(inner)
		}
		w.folders, w.hasLeft = outer, hadLeft
	case *syntax.TimeClause:
		if command.Stmt != nil {
			w.walk(command.Stmt)
		}
	case *syntax.CallExpr:
		hasPlaceholder := slices.ContainsFunc(statement.Redirs, func(r *syntax.Redirect) bool { return r.Op == syntax.RdrIn }) // as in <name>
		if !statement.Negated && len(command.Args) > 0 {
			w.call(command, hasPlaceholder)
		}
	}
}

func (w *walker) call(call *syntax.CallExpr, hasPlaceholder bool) {
	words := make([]string, len(call.Args))
	for i, word := range call.Args {
		words[i] = literal(word.Parts)
	}
	switch {
	case words[0] == "popd" || words[0] == "cd" && len(words) == 2 && words[1] == "-":
		w.folders = nil
	case words[0] == "cd" && (len(words) != 2 || hasPlaceholder):
		w.hasLeft = true
	case words[0] == "cd" || words[0] == "pushd" && len(words) == 2:
		w.folders = within(w.folders, words[1])
		w.hasLeft = w.hasLeft || w.folders == nil
	case !hasPlaceholder && !w.hasLeft:
		w.found = append(w.found, invocation{words, Place{w.firstLine + int(call.Pos().Line()) - 1, w.folders}})
	}
}

// within returns the folders that a path leads to from some others, or from the start. It returns none if that is not known.
func within(folders []string, to string) (reached []string) {
	if to == "" || strings.ContainsAny(to[:1], "/~-") || strings.Contains(to, unknown) {
		return nil
	}
	for _, folder := range append(slices.Clip(folders), ".") {
		if joined := path.Join(folder, to); !strings.HasPrefix(joined, "..") && !slices.Contains(reached, joined) && len(reached) < 3 {
			reached = append(reached, joined)
		}
	}
	return reached
}

func literal(parts []syntax.WordPart) (text string) {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text += part.Value
		case *syntax.SglQuoted:
			text += part.Value
		case *syntax.DblQuoted:
			text += literal(part.Parts)
		default:
			text += unknown
		}
	}
	return text
}
