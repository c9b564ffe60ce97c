package claim

import (
	"regexp"
	"strings"

	"github.com/groundplan/groundplan/internal/repo/syntax"
)

var (
	declares = pattern(`^(?:(?:export|pub|async)\s+)*(?:func|def|fn|fun|function)\s`)
	// resultType is what may follow the parameters of a signature.
	resultType = pattern(`^(?:\s*(?:->|:|→|=>)\s*[^=;]*|\s+[(\[*\w][\w\s,.*()\[\]]*)?;?$`)
	// parameter is a name with perhaps a type and a default. A literal or an expression makes the whole a call.
	parameter = regexp.MustCompile(`^(?:\*\*?|&(?:mut )?|\.\.\.|\$)?[A-Za-z_]\w*\??(?:(\s*:\s*\S.*|\s+[\w*&\[.].*)|\s*=.*)?$`)
	literals  = regexp.MustCompile(`^(?:true|false|nil|null|None|True|False|undefined|this|etc)$`)
)

// endOfParameters returns the offset after the first parameter list that follows a name, or 0.
func endOfParameters(code string) int {
	depth, isParameters := 0, false
	for i := range len(code) {
		switch code[i] {
		case '(':
			if depth++; depth == 1 {
				isParameters = i > 0 && (syntax.IsWordByte(code[i-1]) || code[i-1] == '>' || code[i-1] == ']')
			}
		case ')':
			if depth--; depth == 0 && isParameters {
				return i + 1
			}
		}
	}
	return 0
}

// signatureIn returns the parameters that code gives a name, unless it gives none, leaves some out, or is plainly a call.
func signatureIn(code, name string) (parameters []string, typed bool) {
	parameters, _ = syntax.Parameters(code, name)
	for _, written := range parameters {
		match := parameter.FindStringSubmatch(written)
		if match == nil || literals.MatchString(written) || strings.Contains(written, "…") {
			return nil, false
		}
		typed = typed || match[1] != ""
	}
	return parameters, typed
}
