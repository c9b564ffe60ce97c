package strictjson

import (
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/go-json-experiment/json/jsontext"
)

// Leeway is how else a member may be written than its schema says.
type Leeway struct {
	// OtherNames are what it may be called, in lower case and without separators. If two members of a schema may be called the same,
	// the later in the alphabet is meant.
	OtherNames []string
	// ZeroIsAbsent reads 0 as if the member were not given.
	ZeroIsAbsent bool
	// Clamp reads a value above the maximum as the maximum.
	Clamp bool
	// HasCommas says that the string is a list with commas, and so may come as a list.
	HasCommas bool
}

// Leeways holds a Leeway for members by their name, at any depth.
type Leeways map[string]Leeway

// Convert prepares for Decode an object from a writer that is loose with names and types. It rewrites what has one meaning under the
// schema, and leaves the rest for Decode to refuse:
//
//   - a name in another case or with other separators, such as start_line for startLine
//   - a number, boolean, array or object sent as a string of JSON, and "#12" for 12
//   - a number or boolean where a string is wanted, which is taken as it was spelled
//   - one object where a list of them is wanted, and a list of one string where a string is
//   - a string where an object has only a string as its one required member
//   - what leeways allows
func Convert(schema *openapi3.Schema, leeways Leeways, data []byte) ([]byte, error) {
	data, err := Object(data)
	if err != nil {
		return nil, err
	}
	c := converter{leeways: leeways, parser: parser{keepsSpelling: true}}
	object, err := c.parser.parse(data, "")
	if err == nil {
		object, err = c.convert(schema, object, "")
	}
	if err != nil {
		return nil, err
	}
	return json.Marshal(object)
}

type converter struct {
	leeways Leeways
	parser  parser
}

// convert returns value in the schema's type. A value that has no such form is left as it is.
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
		c.renameMembers(schema, value)
		err = c.convertMembers(schema, value, path)
	}
	return value, err
}

// reshape wraps or unwraps a value that stands for a string.
func reshape(schema *openapi3.Schema, value any) any {
	if schema.Type.Is(openapi3.TypeString) {
		if list, isList := value.([]any); isList && len(list) == 1 {
			value = list[0]
		}
		if text, isSpelled := spelling(value); isSpelled {
			return text
		}
	}
	if text, isText := value.(string); isText && len(schema.Required) == 1 && schema.Properties[schema.Required[0]].Value.Type.Is(openapi3.TypeString) {
		return map[string]any{schema.Required[0]: text}
	}
	return value
}

// spelling returns a string, number or boolean as text.
func spelling(value any) (text string, isSpelled bool) {
	switch value := value.(type) {
	case string:
		return value, true
	case json.Number:
		return value.String(), true
	case bool:
		return strconv.FormatBool(value), true
	}
	return "", false
}

// unquote returns the value that text spells in JSON, or else text.
func (c *converter) unquote(schema *openapi3.Schema, text, path string) (any, error) {
	spelled := strings.TrimSpace(text)
	switch {
	case schema.Type.Is(openapi3.TypeBoolean):
		spelled = strings.ToLower(spelled) // Python writes True
	case schema.Type.Is(openapi3.TypeInteger):
		spelled = strings.TrimPrefix(spelled, "#")
	}
	if !jsontext.Value(spelled).IsValid(jsontext.AllowDuplicateNames(true)) {
		return text, nil
	}
	return c.parser.parse([]byte(spelled), path)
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

var separators = strings.NewReplacer("_", "", "-", "")

// renameMembers gives each member that the schema does not know the name that it stands for, unless that is given too.
func (c *converter) renameMembers(schema *openapi3.Schema, members map[string]any) {
	meanings := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
		for _, other := range append([]string{strings.ToLower(name)}, c.leeways[name].OtherNames...) {
			meanings[other] = name
		}
	}
	for _, given := range slices.Sorted(maps.Keys(members)) {
		name, isKnown := meanings[strings.ToLower(separators.Replace(given))]
		if schema.Properties[given] == nil && isKnown && members[name] == nil {
			members[name] = members[given]
			delete(members, given)
		}
	}
}

func (c *converter) convertMembers(schema *openapi3.Schema, members map[string]any, path string) (err error) {
	for _, key := range slices.Sorted(maps.Keys(members)) {
		property, leeway := schema.Properties[key], c.leeways[key]
		if property == nil {
			continue
		}
		if list, isList := members[key].([]any); isList && leeway.HasCommas {
			members[key] = withCommas(list)
		}
		if members[key], err = c.convert(property.Value, members[key], join(path, key)); err != nil {
			return err
		}
		spelled, isNumber := members[key].(json.Number)
		number, _ := spelled.Float64() // the parser has refused what is out of range
		switch maximum := property.Value.Max; {
		case !isNumber || number != math.Trunc(number):
		case leeway.ZeroIsAbsent && number == 0:
			delete(members, key)
		case leeway.Clamp && maximum != nil && number > *maximum:
			members[key] = *maximum
		}
	}
	return nil
}

// withCommas joins a list of strings and numbers. Any other list is returned as it is.
func withCommas(list []any) any {
	texts := make([]string, len(list))
	for i, item := range list {
		text, isSpelled := spelling(item)
		if !isSpelled {
			return list
		}
		texts[i] = text
	}
	return strings.Join(texts, ",")
}
