package strictjson_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/base/strictjson"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func TestARefusalNamesItsKeyOrItsByte(t *testing.T) {
	list := func(items int) string { return `{"a":[{}` + strings.Repeat(",{}", items-1) + "]}" }
	nested := func(arrays int, value string) string {
		return `{"a":` + strings.Repeat("[", arrays) + value + strings.Repeat("]", arrays) + "}"
	}
	schema := openapi3.NewObjectSchema().WithProperty("quoted", openapi3.NewObjectSchema())
	for _, c := range []struct{ json, field, message string }{
		{`{"a":1,"a":2}`, "a", `"a" is given twice.`},
		{`{"a":[0,{"b/c":1,"b\u002fc":2}]}`, "a.1.b/c", `"a.1.b/c" is given twice.`},
		{`{"quoted":"{\"b\":1,\"b\":2}"}`, "quoted.b", `"quoted.b" is given twice.`},
		{`{"a":["\u0000"]}`, "a.0", `"a.0" contains a NUL character.`},
		{`{"a\u0000":1}`, "a\x00", `"a\x00" contains a NUL character.`},
		{`{"a":{"b":1e999}}`, "a.b", `"a.b" is a number out of range.`},
		{`{"a":"\ud83d and more"}`, "", "broken at byte 6: invalid surrogate pair"},
		{`{"a":1} {}`, "", "broken at byte 8"},
		{`{"a": `, "", "broken at byte 5: unexpected EOF"},
		{"{\"a\":\"\xe9\"}", "", "not UTF-8"},
		{`[]`, "", "must be an object"},
		{nested(33, ""), "", "nested more than 32 deep"},
		{nested(32, "0"), "", "nested more than 32 deep"},
		{list(19_999), "", "more than 20000 values"},
	} {
		_, err := strictjson.Convert(schema, nil, []byte(c.json))
		refusal, ok := errors.AsType[*fault.Error](err)
		if !ok {
			t.Fatalf("%.40s: %v", c.json, err)
		}
		testkit.Equal(t, c.message, refusal.Field, c.field)
		testkit.Contains(t, refusal.Message, c.message)
	}
	_, err := strictjson.Decode[any](schema, []byte(list(19_998)))
	testkit.Equal(t, "the most values", err, nil)
	_, err = strictjson.Decode[any](schema, []byte(nested(32, "")))
	testkit.Equal(t, "the deepest value", err, nil)
}
