package strictjson

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/go-json-experiment/json/jsontext"
)

// Range is what a whole number that is out of its schema's range is taken to mean.
type Range struct {
	// ZeroIsAbsent reads 0 as if the member were not given.
	ZeroIsAbsent bool
	// Clamp reads a value above the maximum as the maximum.
	Clamp bool
}

// Ranges holds a Range for members by their name. Any other member must be within its schema's range.
type Ranges map[string]Range

// DecodeLenient is Decode for a writer that is loose with types. It first converts each value that
// has one meaning under the schema: a number, boolean, array or object sent as a string of JSON, one
// object where a list of them is wanted, a list of one string where a string is, a string
// where an object has only a string as its one required member, and what ranges allows.
func DecodeLenient[T any](schema *openapi3.Schema, ranges Ranges, data []byte) (T, error) {
	converter := converter{ranges: ranges}
	object, err := parseObject(data)
	if err == nil {
		object, err = converter.convert(schema, object, "")
	}
	if err != nil {
		return *new(T), err
	}
	return decodeParsed[T](schema, object)
}

type converter struct {
	ranges Ranges
	parser parser // of the JSON in strings
}

// convert returns value in the schema's type. A value that has no such form is left for validation to refuse.
func (c *converter) convert(schema *openapi3.Schema, value any, path string) (_ any, err error) {
	if text, isText := value.(string); isText && schema.Type != nil && !schema.Type.Includes(openapi3.TypeString) {
		if value, err = c.unquote(schema, text, path); err != nil {
			return nil, err
		}
	}
	if _, isObject := value.(map[string]any); isObject && schema.Type.Is(openapi3.TypeArray) {
		value = []any{value}
	}
	value = reshape(schema, value)
	switch value := value.(type) {
	case []any:
		err = c.convertItems(schema, value, path)
	case map[string]any:
		err = c.convertMembers(schema, value, path)
	}
	return value, err
}

// reshape wraps or unwraps a value that stands for a string.
func reshape(schema *openapi3.Schema, value any) any {
	wantsText := schema.Type.Is(openapi3.TypeString)
	switch value := value.(type) {
	case []any:
		if wantsText && len(value) == 1 {
			return value[0]
		}
	case string:
		if len(schema.Required) == 1 && schema.Properties[schema.Required[0]].Value.Type.Is(openapi3.TypeString) {
			return map[string]any{schema.Required[0]: value}
		}
	}
	return value
}

// unquote returns the value that text spells in JSON, or else text.
func (c *converter) unquote(schema *openapi3.Schema, text, path string) (any, error) {
	spelled := []byte(strings.TrimSpace(text))
	if schema.Type.Is(openapi3.TypeBoolean) {
		spelled = []byte(strings.ToLower(string(spelled))) // Python writes True
	}
	if !jsontext.Value(spelled).IsValid(jsontext.AllowDuplicateNames(true)) {
		return text, nil
	}
	return c.parser.parse(spelled, path)
}

func (c *converter) convertItems(schema *openapi3.Schema, items []any, path string) (err error) {
	if schema.Items == nil {
		return nil
	}
	for i, item := range items {
		if items[i], err = c.convert(schema.Items.Value, item, joinIndex(path, i)); err != nil {
			return err
		}
	}
	return nil
}

func (c *converter) convertMembers(schema *openapi3.Schema, members map[string]any, path string) (err error) {
	for _, key := range slices.Sorted(maps.Keys(members)) {
		property, known := schema.Properties[key]
		if !known {
			continue
		}
		if members[key], err = c.convert(property.Value, members[key], join(path, key)); err != nil {
			return err
		}
		number, isNumber := members[key].(float64)
		maximum := property.Value.Max
		switch {
		case !isNumber || number != math.Trunc(number):
		case c.ranges[key].ZeroIsAbsent && number == 0:
			delete(members, key)
		case c.ranges[key].Clamp && maximum != nil && number > *maximum:
			members[key] = *maximum
		}
	}
	return nil
}
