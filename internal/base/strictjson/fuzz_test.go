package strictjson_test

import (
	"bytes"
	"encoding/json"
	"regexp"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/base/strictjson"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

const closedSchema = `{"type": "object", "additionalProperties": false, "required": ["name"], "properties": {
	"name": {"type": "string", "minLength": 1, "maxLength": 8},
	"count": {"type": "integer", "minimum": 1, "maximum": 1000},
	"at": {"type": "string", "format": "date-time"},
	"tags": {"type": "array", "maxItems": 2, "items": {"type": "string", "enum": ["a", "b"]}}}}`

type closedFields struct {
	Name  string
	Count int
	At    time.Time
	Tags  []string
}

var (
	replacement = regexp.MustCompile(`(?i)\x{fffd}|\\ufffd`)
	escapedNUL  = regexp.MustCompile(`[^\\](\\\\)*\\u0000`)
)

// FuzzCheck holds that what is accepted means what it means to encoding/json, with nothing repaired,
// and that every refusal blames the caller.
func FuzzCheck(f *testing.F) {
	var closed openapi3.Schema
	if err := json.Unmarshal([]byte(closedSchema), &closed); err != nil {
		f.Fatal(err)
	}
	for _, seed := range []string{
		"", "\xef\xbb\xbf{}", `{"name":"a","count":1e2,"at":"2030-01-31T12:00:00Z","tags":["a"]}`, `{"name":"a","count":null}`,
		`{"a":1,"a":2}`, `{"a":["\ud83d\udcb8","\\ud83d",{"b":1e999}]}`, `{"a":"\ud83d"}`, `{"a":"\u0000"}`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, err := strictjson.Decode[closedFields](&closed, data); err != nil && !fault.Is(err, fault.InvalidRequest) {
			t.Fatalf("%q: %v", data, err)
		}
		checked, err := strictjson.Decode[json.RawMessage](openapi3.NewObjectSchema(), data)
		if err != nil {
			testkit.Equal(t, "the caller's fault", fault.Is(err, fault.InvalidRequest), true)
			return
		}
		var got, want map[string]any
		plain := bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\xef\xbb\xbf")))
		if json.Unmarshal(checked, &got) != nil || len(plain) > 0 && json.Unmarshal(plain, &want) != nil ||
			replacement.Match(checked) && !replacement.Match(data) || escapedNUL.Match(checked) {
			t.Fatalf("%q was accepted as %q", data, checked)
		}
		testkit.Equal(t, "members", got, want)
	})
}
