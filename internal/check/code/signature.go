package code

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
)

// Parameter is one of a function's.
type Parameter struct {
	// Type has no white space. It is "" if none is given.
	Name, Type string
	// IsOptional says that a call may leave it out, and IsByName that a call can give it only by its name.
	IsOptional, IsByName bool
}

// Signature is what a function takes, without its receiver.
type Signature struct {
	Parameters []Parameter
	// TakesMore says that it takes any number of further arguments, and TakesAnyName that it takes them by any name.
	TakesMore, TakesAnyName bool
	// hasNamedArguments says that a call in its language may write name=value.
	hasNamedArguments bool
}

var (
	receiverParameter = regexp.MustCompile(`^(?:&\s*(?:'\w+ )?)?(?:mut )?(?:self|cls|this)\b`)
	annotation        = regexp.MustCompile(`^(?:@[\w.]+(?:\(.*?\))?\s+|(?:final|mut|private|public|protected|readonly|val|var) )+`)
	defaultValue      = regexp.MustCompile(`=(?:[^>]|$)`)
	namedArgument     = regexp.MustCompile(`^(\w+)\s*=[^=>]`)
	lastWord          = regexp.MustCompile(`\w+$`)
)

// SignatureOf reads the parameters of a function in the language of a file.
func SignatureOf(file string, written []string) Signature {
	extension := path.Ext(file)
	s, isByName := Signature{hasNamedArguments: extension == ".py" || extension == ".kt"}, false
	for i, text := range written {
		text = annotation.ReplaceAllString(strings.Join(strings.Fields(text), " "), "")
		switch {
		case i == 0 && receiverParameter.MatchString(text), text == "/", strings.HasPrefix(text, "&") && extension == ".rb":
		case strings.HasPrefix(text, "**"):
			s.TakesAnyName = true
		case strings.HasPrefix(text, "*") && (extension == ".py" || extension == ".rb"):
			s.TakesMore, isByName = text != "*", true
		case strings.Contains(text, "...") && !strings.ContainsAny(text, "[{(="), strings.HasPrefix(text, "..."),
			strings.HasPrefix(text, "vararg "), strings.HasPrefix(text, "params "):
			s.TakesMore = true
		default:
			parameter := parameterOf(extension, text)
			parameter.IsByName = isByName
			s.Parameters = append(s.Parameters, parameter)
		}
	}
	if extension == ".go" {
		shareTypes(s.Parameters)
	}
	return s
}

// shareTypes gives each parameter of Go its type. A lone word is a name in "a, b int", and a type in "int, string".
func shareTypes(parameters []Parameter) {
	kind := ""
	for i, p := range slices.Backward(parameters) {
		if kind = cmp.Or(p.Type, kind); kind == "" || p.Name == "" {
			parameters[i], kind = Parameter{Type: cmp.Or(p.Type, p.Name)}, ""
		} else {
			parameters[i].Type = kind
		}
	}
}

func parameterOf(extension, text string) (p Parameter) {
	if end := strings.LastIndexAny(text, "}]"); end > 0 && (text[0] == '{' || text[0] == '[') { // it is taken apart, and has no name
		return Parameter{IsOptional: defaultValue.MatchString(text[end:]) || strings.HasSuffix(text, "= {}")}
	}
	if at := defaultValue.FindStringIndex(text); at != nil {
		text, p.IsOptional = strings.TrimSpace(text[:at[0]]), true
	}
	switch name, kind, hasColon := strings.Cut(text, ":"); {
	case hasColon && !strings.HasPrefix(kind, ":"):
		p.Name, p.Type = strings.TrimSpace(name), kind
	case extension == ".go":
		if p.Name, p.Type, _ = strings.Cut(text, " "); lastWord.FindString(p.Name) != p.Name || p.Name == "chan" {
			p.Name, p.Type = "", text
		}
		return Parameter{Name: p.Name, Type: Squeeze([]byte(p.Type))}
	default:
		p.Name = lastWord.FindString(strings.TrimSuffix(text, "?"))
		p.Type, p.IsOptional = strings.TrimSuffix(strings.TrimSuffix(text, "?"), p.Name), p.IsOptional || strings.HasSuffix(text, "?")
	}
	name, isMarked := strings.CutSuffix(p.Name, "?")
	return Parameter{Name: strings.TrimLeft(name, "_"), Type: Squeeze([]byte(p.Type)), IsOptional: p.IsOptional || isMarked}
}

// Index returns that of the parameter with a name, or -1.
func (s Signature) Index(name string) int {
	return slices.IndexFunc(s.Parameters, func(p Parameter) bool { return p.Name == strings.TrimLeft(name, "_") })
}

// Required counts the parameters that every call must give.
func (s Signature) Required() (count int) {
	for _, p := range s.Parameters {
		if !p.IsOptional {
			count++
		}
	}
	return count
}

// Call is the arguments of one.
type Call struct {
	// Positional counts those without a name. IsOpen says that it spreads a list, or leaves some out with "...".
	Positional int
	Names      []string
	IsOpen     bool
}

// CallOf reads the arguments of a call in the signature's language.
func (s Signature) CallOf(arguments []string) (call Call) {
	for _, argument := range arguments {
		switch named := namedArgument.FindStringSubmatch(argument); {
		case strings.HasPrefix(argument, "..."), strings.HasSuffix(argument, "..."), strings.Contains(argument, "…"),
			strings.HasPrefix(argument, "*") && s.hasNamedArguments:
			call.IsOpen = true
		case named != nil && s.hasNamedArguments:
			call.Names = append(call.Names, named[1])
		default:
			call.Positional++
		}
	}
	return call
}

// Misfit is why a function cannot take a call. The zero value says that it can.
type Misfit struct {
	IsTooMany bool
	// Lacks is a parameter that the call must give, and Unknown a name that it must not.
	Lacks, Unknown string
}

// Misfit holds a call against the signature.
func (s Signature) Misfit(call Call) Misfit {
	for _, name := range call.Names {
		if s.Index(name) < 0 && !s.TakesAnyName {
			return Misfit{Unknown: name}
		}
	}
	if n := call.Positional; !s.TakesMore && (n > len(s.Parameters) || n > 0 && s.Parameters[n-1].IsByName) {
		return Misfit{IsTooMany: true}
	}
	for i, p := range s.Parameters {
		isNamed := slices.ContainsFunc(call.Names, func(name string) bool { return s.Index(name) == i })
		if !p.IsOptional && !call.IsOpen && !isNamed && (i >= call.Positional || p.IsByName) {
			return Misfit{Lacks: cmp.Or(p.Name, "{…}")}
		}
	}
	return Misfit{}
}

// Takes reports whether a call fits the signature.
func (s Signature) Takes(call Call) bool { return s.Misfit(call) == Misfit{} }
