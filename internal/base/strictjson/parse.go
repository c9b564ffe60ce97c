package strictjson

import (
	"bytes"
	jsonv1 "encoding/json"
	"errors"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/groundplan/groundplan/internal/base/fault"
)

const (
	// maxDepth is how many objects and arrays may be around a value.
	maxDepth = 32
	// maxValues is ten times what the largest request has. A value takes far more memory than its text.
	maxValues = 20_000
)

// parser reads JSON into the generic form that schemas validate. All that it reads counts against one maxValues.
type parser struct {
	values int
	// keepsSpelling has numbers read as they were written, in place of float64: as text, 1.10 is not 1.1.
	keepsSpelling bool
}

func parseObject(data []byte) (any, error) {
	data, err := Object(data)
	if err != nil {
		return nil, err
	}
	return new(parser).parse(data, "")
}

// parse reads the value of the field at path. It refuses a repeated key, and a NUL, which PostgreSQL cannot store.
func (p *parser) parse(data []byte, path string) (value any, err error) {
	tokens := jsontext.NewDecoder(bytes.NewBuffer(data))
	for token, err := tokens.ReadToken(); err == nil; token, err = tokens.ReadToken() {
		within, count := tokens.StackIndex(tokens.StackDepth())
		isKey := within == '{' && count%2 == 1
		if !isKey && token.Kind() != '}' && token.Kind() != ']' {
			p.values++
		}
		around := tokens.StackDepth()
		if token.Kind() == '{' || token.Kind() == '[' {
			around--
		}
		switch {
		case around > maxDepth:
			return nil, fault.Invalid("", "The JSON is nested more than %d deep.", maxDepth)
		case p.values > maxValues:
			return nil, fault.Invalid("", "The JSON has more than %d values.", maxValues)
		case token.Kind() == '"' && strings.ContainsRune(token.String(), 0):
			field := joinPointer(path, tokens.StackPointer())
			return nil, fault.Invalid(field, "%q contains a NUL character.", field)
		}
	}
	if err := json.Unmarshal(data, &value); err != nil || !p.keepsSpelling {
		return value, explainJSON(path, err)
	}
	again := jsonv1.NewDecoder(bytes.NewReader(data))
	again.UseNumber()
	var spelled any
	err = again.Decode(&spelled)
	return spelled, err
}

// explainJSON turns the library's error about the value at path into a fault.
func explainJSON(path string, err error) error {
	if number, ok := errors.AsType[*json.SemanticError](err); ok {
		field := joinPointer(path, number.JSONPointer)
		return fault.Invalid(field, "%q is a number out of range.", field)
	}
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	if !ok {
		return err
	}
	if errors.Is(err, jsontext.ErrDuplicateName) {
		field := joinPointer(path, syntax.JSONPointer)
		return fault.Invalid(field, "%q is given twice.", field)
	}
	return fault.Invalid("", "The JSON is broken at byte %d: %s.", syntax.ByteOffset, syntax.Err)
}

func joinPointer(path string, pointer jsontext.Pointer) string {
	for step := range pointer.Tokens() {
		path = join(path, step)
	}
	return path
}
