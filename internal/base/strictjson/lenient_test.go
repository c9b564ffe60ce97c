package strictjson_test

import (
	"encoding/json"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/groundplan/groundplan/internal/base/strictjson"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func TestOnlyWhatHasOneMeaningIsConverted(t *testing.T) {
	var schema openapi3.Schema
	testkit.Equal(t, "schema", json.Unmarshal([]byte(`{"type": "object", "properties": {
		"query": {"type": "string"}, "glob": {"type": "string"}, "startLine": {"type": "integer", "maximum": 9},
		"edits": {"type": "array", "items": {"type": "object", "properties": {"old": {"type": "string"}}}}}}`), &schema), nil)
	leeways := strictjson.Leeways{
		"glob": {OtherNames: []string{"pattern"}, HasCommas: true}, "query": {OtherNames: []string{"pattern"}},
		"old": {OtherNames: []string{"oldstring"}}, "startLine": {Clamp: true, ZeroIsAbsent: true},
	}
	for given, want := range map[string]string{
		`{"query": 404}`:                      `{"query":"404"}`,
		`{"query": 1.10}`:                     `{"query":"1.10"}`,
		`{"query": [12345678901234567890]}`:   `{"query":"12345678901234567890"}`,
		`{"query": true}`:                     `{"query":"true"}`,
		`{"query": ["a", "b"]}`:               `{"query":["a","b"]}`,
		`{"glob": ["*.go", 2024]}`:            `{"glob":"*.go,2024"}`,
		`{"glob": ["*.go", {}]}`:              `{"glob":["*.go",{}]}`,
		`{"pattern": "a"}`:                    `{"query":"a"}`,
		`{"pattern": "a", "query": "b"}`:      `{"pattern":"a","query":"b"}`,
		`{"start_line": "#3", "why": 1}`:      `{"startLine":3,"why":1}`,
		`{"start_line": 3, "Start-Line": 4}`:  `{"startLine":4,"start_line":3}`,
		`{"startLine": 1e3}`:                  `{"startLine":9}`,
		`{"startLine": 0}`:                    `{}`,
		`{"edits": "{\"old_string\": 0.50}"}`: `{"edits":[{"old":"0.50"}]}`,
	} {
		converted, err := strictjson.Convert(&schema, leeways, []byte(given))
		testkit.Equal(t, given, err, nil)
		testkit.Equal(t, given, string(converted), want)
	}
}
