// Package strictjson reads JSON from callers. It holds a document to a schema, refuses what
// encoding/json would silently repair, and names the field at fault.
package strictjson

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/getkin/kin-openapi/openapi3"
	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/groundplan/groundplan/internal/base/fault"
)

// Decode stores data in a T if it is valid against schema, or reports a fault.InvalidRequest. A byte
// order mark is dropped, no input is an empty object, and an optional member that is null is absent.
func Decode[T any](schema *openapi3.Schema, data []byte) (T, error) {
	var value T
	object, err := parseObject(data)
	if err != nil {
		return value, err
	}
	if err := checkKeys(schema, object, ""); err != nil {
		return value, err
	}
	if err := schema.VisitJSON(object); err != nil {
		return value, Explain("", err)
	}
	checked, err := json.Marshal(object)
	if err != nil {
		return value, err
	}
	if err := json.Unmarshal(checked, &value); err != nil {
		if impossible, ok := errors.AsType[*time.ParseError](err); ok {
			return value, fault.Invalid("", "%q is not a time that exists.", impossible.Value)
		}
		return value, fmt.Errorf("schema admits a value that %T cannot hold: %w", value, err)
	}
	return value, nil
}

// Object returns data if it is a well-formed JSON object, whatever its members.
func Object(data []byte) ([]byte, error) {
	data = bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\xef\xbb\xbf")))
	switch {
	case len(data) == 0:
		return []byte("{}"), nil
	case !utf8.Valid(data) || bytes.IndexByte(data[:min(2, len(data))], 0) >= 0:
		return nil, fault.Invalid("", "The JSON is not UTF-8. Save or send it as UTF-8.")
	}
	if err := jsonv2.Unmarshal(data, new(jsontext.Value), jsontext.AllowDuplicateNames(true)); err != nil {
		return nil, explainJSON("", err)
	}
	if data[0] != '{' {
		return nil, fault.Invalid("", "The JSON must be an object.")
	}
	return data, nil
}

// checkKeys drops optional nulls, and names the first unknown key with the keys that would do.
func checkKeys(schema *openapi3.Schema, value any, path string) error {
	switch value := value.(type) {
	case []any:
		if schema.Items == nil {
			return nil
		}
		for i, item := range value {
			if err := checkKeys(schema.Items.Value, item, joinIndex(path, i)); err != nil {
				return err
			}
		}
	case map[string]any:
		closed := schema.AdditionalProperties.Has != nil && !*schema.AdditionalProperties.Has
		for _, key := range slices.Sorted(maps.Keys(value)) {
			property, known := schema.Properties[key]
			switch {
			case !known && closed:
				return unknownKey(schema, join(path, key))
			case !known:
			case value[key] == nil && !slices.Contains(schema.Required, key):
				delete(value, key)
			default:
				if err := checkKeys(property.Value, value[key], join(path, key)); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func unknownKey(schema *openapi3.Schema, field string) error {
	if len(schema.Properties) == 0 {
		return fault.Invalid(field, "%q is not accepted: this takes no fields.", field)
	}
	return fault.Invalid(field, "%q is not accepted. The fields are: %s.", field,
		strings.Join(slices.Sorted(maps.Keys(schema.Properties)), ", "))
}

// Explain turns a validation error at or below field into a fault. It never repeats the value,
// which may be a credential.
func Explain(field string, err error) error {
	violation, ok := errors.AsType[*openapi3.SchemaError](err)
	if !ok {
		return fault.Invalid(field, "%q does not have the type or form that is expected.", field)
	}
	for _, step := range violation.JSONPointer() {
		field = join(field, step)
	}
	schema := violation.Schema
	switch violation.SchemaField {
	case "required":
		return fault.Invalid(field, "%q is required.", field)
	case "type", "nullable":
		return fault.Invalid(field, "%q must be of type %s.", field, strings.Join(schema.Type.Slice(), " or "))
	case "format":
		return fault.Invalid(field, "%q must be a %s, such as 2030-01-31T12:00:00Z.", field, schema.Format)
	case "minimum":
		return fault.Invalid(field, "%q must be at least %.0f.", field, *schema.Min)
	case "maximum":
		return fault.Invalid(field, "%q must be at most %.0f.", field, *schema.Max)
	case "maxLength":
		return fault.Invalid(field, "%q is longer than %d characters.", field, *schema.MaxLength)
	case "minLength", "minItems":
		return fault.Invalid(field, "%q must not be empty.", field)
	case "maxItems":
		return fault.Invalid(field, "%q has more than %d items.", field, *schema.MaxItems)
	}
	return fault.Invalid(field, "%q is not valid: %s.", field, violation.Reason)
}

func joinIndex(path string, index int) string { return join(path, strconv.Itoa(index)) }

func join(path, step string) string {
	const longestShown = 100
	if runes := []rune(step); len(runes) > longestShown {
		step = string(runes[:longestShown]) + "…"
	}
	if path == "" {
		return step
	}
	return path + "." + step
}
