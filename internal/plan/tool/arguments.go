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

// lenientRanges names the arguments that still have one meaning outside their range.
var lenientRanges = strictjson.Ranges{
	"startLine": {ZeroIsAbsent: true},
	"endLine":   {Clamp: true, ZeroIsAbsent: true},
	"limit":     {Clamp: true},
	"context":   {Clamp: true},
}

// otherNames maps what other tools call an argument, in the form of foldName, to what it may be here.
var otherNames = map[string][]string{
	"file": {"path"}, "filepath": {"path"}, "filename": {"path"}, "directory": {"path", "glob"}, "dir": {"path", "glob"},
	"path": {"glob"}, "include": {"glob"}, "pattern": {"query", "glob"}, "q": {"query"},
	"start": {"startLine"}, "end": {"endLine"}, "maxresults": {"limit"}, "perpage": {"limit"}, "contextlines": {"context"},
	"isregex": {"regex"}, "caseinsensitive": {"ignoreCase"}, "sha": {"ref"}, "branch": {"ref"}, "commit": {"ref"},
}

// decodeArguments reads a tool's arguments as models send them, accepting whatever has one meaning under the
// schema. An unknown argument is refused, with the call that would work.
func decodeArguments[Fields any](c *call, schema *openapi3.Schema, raw []byte) (Fields, error) {
	fields, err := strictjson.DecodeLenient[Fields](schema, lenientRanges, raw)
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
	mended := given.renamed(schema)
	if !mended.mendPath() {
		return advice
	}
	if _, err := mended.planID(); err != nil && mended[planIDArgument] != nil {
		return advice
	}
	arguments := Arguments(mended)
	if _, err := strictjson.DecodeLenient[members](schema, lenientRanges, arguments); err != nil {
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

// renamed returns the members under the names that the schema has for them, without those that it has none for.
func (m members) renamed(schema *openapi3.Schema) members {
	known, renamed := map[string]string{}, members{}
	for name := range schema.Properties {
		known[foldName(name)] = name
	}
	for _, given := range slices.Sorted(maps.Keys(m)) {
		for _, candidate := range append([]string{given}, otherNames[foldName(given)]...) {
			if name, isKnown := known[foldName(candidate)]; isKnown && (name == given || m[name] == nil) {
				renamed[name] = m[given]
				break
			}
		}
	}
	return renamed
}

// foldName makes start_line, StartLine and startLine the same.
func foldName(name string) string {
	return strings.ToLower(strings.NewReplacer("_", "", "-", "").Replace(name))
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
