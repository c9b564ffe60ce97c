package tool

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/base/strictjson"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// maxAdviceBytes is the longest arguments that a refusal repeats.
const maxAdviceBytes = 1200

// leeways are the other ways in which models write an argument, mostly as the tools of their own agents have it.
var leeways = strictjson.Leeways{
	"path":       {OtherNames: []string{"file", "filepath", "filename", "directory", "dir"}},
	"reads":      {OtherNames: []string{"files", "paths"}},
	"startLine":  {OtherNames: []string{"start"}, ZeroIsAbsent: true},
	"endLine":    {OtherNames: []string{"end"}, ZeroIsAbsent: true, Clamp: true},
	"query":      {OtherNames: []string{"pattern", "q"}},
	"glob":       {OtherNames: []string{"pattern", "include", "path", "directory", "dir"}, HasCommas: true},
	"exclude":    {HasCommas: true},
	"regex":      {OtherNames: []string{"isregex"}},
	"ignoreCase": {OtherNames: []string{"caseinsensitive"}},
	"context":    {OtherNames: []string{"contextlines"}, Clamp: true},
	"limit":      {OtherNames: []string{"maxresults", "perpage"}, Clamp: true},
	"name":       {OtherNames: []string{"symbol", "title"}},
	"ref":        {OtherNames: []string{"sha", "branch", "commit"}},
	"repository": {OtherNames: []string{"repo"}},
	"old":        {OtherNames: []string{"oldstring", "oldtext"}},
	"new":        {OtherNames: []string{"newstring", "newtext"}},
	"steps":      {HasCommas: true},
}

// decodeArguments reads arguments that have been converted. An unknown one is refused, with the call that would work.
func decodeArguments[Fields any](c *call, schema *openapi3.Schema, raw []byte) (Fields, error) {
	fields, err := strictjson.Decode[Fields](schema, raw)
	return fields, c.withAdvice(schema, raw, err)
}

// withAdvice adds the call that would work to an error in the arguments.
func (c *call) withAdvice(schema *openapi3.Schema, raw []byte, err error) error {
	if failure, isFault := errors.AsType[*fault.Error](err); isFault {
		return miscalled{fault.Invalid(failure.Field, "%s", failure.Message), c.adviseCall(schema, raw)}
	}
	return err
}

// getFileAtSchema is made apart from its tool, whose definition depends on this file.
var getFileAtSchema = schemaOf(reflect.TypeFor[FileArguments](), "").parsed()

// members are arguments that have not been held to a schema.
type members map[string]json.RawMessage

// adviseCall returns the sentences that say how to make a call that was refused for its arguments'
// names or its path's form. It returns "" if mending those gives no call that would work.
func (c *call) adviseCall(schema *openapi3.Schema, raw []byte) string {
	given, err := strictjson.Decode[members](openapi3.NewObjectSchema(), raw)
	if err != nil {
		return ""
	}
	name, advice := c.tool, ""
	if given["owner"] != nil || given["repo"] != nil {
		advice = " The repository is always the plan's."
	}
	if name == getFileContentsName && (given["ref"] != nil || given["sha"] != nil || given["branch"] != nil || given["commit"] != nil) {
		advice += " This tool reads the plan's commit only."
		name, schema = getFileAtName, getFileAtSchema()
	}
	mended := given.known(schema)
	if !mended.mendPath() {
		return advice
	}
	if _, err := mended.planID(); err != nil && mended[planIDArgument] != nil {
		return advice
	}
	arguments := Arguments(mended)
	if _, err := strictjson.Decode[members](schema, arguments); err != nil {
		return advice
	}
	if len(arguments) > maxAdviceBytes {
		return fmt.Sprintf("%s Call %s with only these arguments: %s.", advice, name, strings.Join(slices.Sorted(maps.Keys(mended)), ", "))
	}
	return advice + " " + c.callInstead(name, arguments)
}

// callInstead ends a refusal's message with the call that it recommends.
func (c *call) callInstead(name string, arguments []byte) string {
	return "Call " + name + " with these arguments: " + string(withPlanID(c.namedPlan, arguments))
}

// known returns the members under the names that the schema has for them, without those that it has none for.
func (m members) known(schema *openapi3.Schema) (known members) {
	converted, _ := strictjson.Convert(schema, leeways, Arguments(m)) // what fails leaves no member
	_ = json.Unmarshal(converted, &known)
	maps.DeleteFunc(known, func(name string, _ json.RawMessage) bool { return schema.Properties[name] == nil })
	return known
}

// mendPath puts the path, if there is one, in the form that tools take. It reports whether that can be done.
func (m members) mendPath() bool {
	var given string
	if m["path"] == nil || json.Unmarshal(m["path"], &given) != nil {
		return true
	}
	cleaned, ok := cleanPath(given)
	m["path"] = Arguments(cleaned)
	return ok
}

// cleanPath resolves the dots, doubled slashes and backslashes of a path, and reports whether the result is within the repository.
func cleanPath(given string) (string, bool) {
	cleaned := path.Clean(strings.TrimLeft(strings.ReplaceAll(given, `\`, "/"), "/"))
	if cleaned == "." {
		return "", true
	}
	_, err := source.LiteralPath(cleaned)
	return cleaned, err == nil
}

// advisePath adds the call that would work to the refusal of a path's form.
func (c *call) advisePath(schema *openapi3.Schema, raw []byte, err error) error {
	refusal, isRefusal := errors.AsType[*source.Refusal](err)
	if !isRefusal || refusal.Reason != source.InvalidArguments || refusal.Field != "path" {
		return err
	}
	var asked struct{ Path string }
	_ = json.Unmarshal(raw, &asked) // they have passed the schema
	if cleaned, _ := cleanPath(asked.Path); cleaned == strings.Trim(asked.Path, "/") {
		return err
	}
	return miscalled{refusal, c.adviseCall(schema, raw)}
}
