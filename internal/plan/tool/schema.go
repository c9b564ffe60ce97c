package tool

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/getkin/kin-openapi/openapi3"
)

// schema is the flat JSON Schema that every model provider accepts. It is derived here, because the libraries
// that infer one write type arrays or reorder the members, and a model writes arguments in the order it is shown them.
type schema struct {
	Type                 string     `json:"type"`
	AdditionalProperties *bool      `json:"additionalProperties,omitempty"`
	Required             []string   `json:"required,omitempty"`
	Minimum              *int       `json:"minimum,omitempty"`
	Maximum              *int       `json:"maximum,omitempty"`
	MinLength            *int       `json:"minLength,omitempty"`
	MaxLength            *int       `json:"maxLength,omitempty"`
	MaxItems             *int       `json:"maxItems,omitempty"`
	Description          string     `json:"description,omitempty"`
	Items                *schema    `json:"items,omitempty"`
	Properties           properties `json:"properties,omitzero"`
}

type property struct {
	name   string
	schema schema
}

// properties keep the order of their struct's fields.
type properties []property

func (p properties) MarshalJSON() ([]byte, error) {
	members := make([][]byte, len(p))
	for i, member := range p {
		members[i] = fmt.Appendf(nil, "%q:%s", member.name, Arguments(member.schema))
	}
	return fmt.Appendf(nil, "{%s}", bytes.Join(members, []byte(","))), nil
}

// schemaOf describes a type of arguments. Beside its json tag a field may have the tags required:"true", about
// for its description, and min and max, which bound a number, a string's length or a list's.
func schemaOf(t reflect.Type, tag reflect.StructTag) schema {
	bound := func(name string) *int {
		if n, err := strconv.Atoi(tag.Get(name)); err == nil {
			return &n
		}
		return nil
	}
	s := schema{Description: tag.Get("about")}
	switch t.Kind() {
	case reflect.Pointer:
		return schemaOf(t.Elem(), tag)
	case reflect.Bool:
		s.Type = "boolean"
	case reflect.Int:
		s.Type, s.Minimum, s.Maximum = "integer", bound("min"), bound("max")
	case reflect.String:
		s.Type, s.MinLength, s.MaxLength = "string", bound("min"), bound("max")
	case reflect.Slice:
		s.Type, s.MaxItems, s.Items = "array", bound("max"), new(schemaOf(t.Elem(), ""))
	default:
		s.Type, s.AdditionalProperties, s.Properties = "object", new(false), properties{}
		for _, field := range reflect.VisibleFields(t) {
			if field.Anonymous {
				continue
			}
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			s.Properties = append(s.Properties, property{name, schemaOf(field.Type, field.Tag)})
			if field.Tag.Get("required") == "true" {
				s.Required = append(s.Required, name)
			}
		}
	}
	return s
}

// withPlanID is the schema for an agent, which names the plan in each call, and the revision in each save.
func (s schema) withPlanID(saves bool) schema {
	required := []string{planIDArgument}
	if saves {
		required = append(required, "baseRevision")
	}
	s.Required = append(required, s.Required...)
	s.Properties = append(properties{{planIDArgument, schema{Type: "string"}}}, s.Properties...)
	return s
}

// withoutFarBounds leaves out the bounds that no sensible call comes near. They still hold, but an agent may send every tool's schema
// with each request to its model.
func (s schema) withoutFarBounds() schema {
	const far = 10_000
	s.MinLength, s.MaxLength, s.Minimum = nil, nil, nil
	if s.Maximum != nil && *s.Maximum > far {
		s.Maximum = nil
	}
	if s.Items != nil {
		s.Items = new(s.Items.withoutFarBounds())
	}
	s.Properties = slices.Clone(s.Properties)
	for i, member := range s.Properties {
		s.Properties[i].schema = member.schema.withoutFarBounds()
	}
	return s
}

// parsed is the schema in the form that arguments are held to.
func (s schema) parsed() func() *openapi3.Schema {
	return sync.OnceValue(func() *openapi3.Schema { // not sooner, since every command would wait for it
		var parsed openapi3.Schema
		_ = json.Unmarshal(Arguments(s), &parsed) // it was just encoded
		return &parsed
	})
}
