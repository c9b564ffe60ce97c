package setup

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/tailscale/hujson"
)

// settings is a file of JSON, which may have comments. It is edited in place, so that every byte that is not ours stays as it is, and
// what is added is laid out as its neighbours are. A depth is that of a container, where the top has 0.
type settings struct {
	root hujson.Value
	top  *hujson.Object
	// mark is the byte order mark, if the file has one.
	mark            []byte
	indent, lineEnd string
}

func parseSettings(text []byte) (*settings, error) {
	body := bytes.TrimPrefix(text, []byte("\ufeff"))
	s := &settings{mark: text[:len(text)-len(body)], indent: "  ", lineEnd: "\n"}
	if len(bytes.TrimSpace(body)) == 0 {
		body = []byte("{}\n")
	}
	var err error
	if s.root, err = hujson.Parse(body); err != nil {
		return nil, fmt.Errorf("it is not JSON (%w); mend it, and run this again", err)
	}
	if s.top, _ = s.root.Value.(*hujson.Object); s.top == nil {
		return nil, errors.New("it is not a JSON object; mend it, and run this again")
	}
	if bytes.Contains(body, []byte("\r\n")) {
		s.lineEnd = "\r\n"
	}
	if len(s.top.Members) > 0 {
		before := s.top.Members[0].Name.BeforeExtra
		if at := bytes.LastIndexByte(before, '\n'); at >= 0 && len(bytes.TrimSpace(before[at:])) == 0 {
			s.indent = string(before[at+1:])
		}
	}
	return s, nil
}

// text returns the file, or nothing if it holds neither a setting nor a comment.
func (s *settings) text() []byte {
	packed := s.root.Pack()
	if string(bytes.Join(bytes.Fields(packed), nil)) == "{}" {
		return nil
	}
	return slices.Concat(s.mark, packed)
}

func nameOf(member hujson.ObjectMember) string { return member.Name.Value.(hujson.Literal).String() }

// indexOf returns that of a member, or -1. Of two with one name the last counts, as it does for the agents.
func indexOf(object *hujson.Object, name string) int {
	for i, member := range slices.Backward(object.Members) {
		if nameOf(member) == name {
			return i
		}
	}
	return -1
}

// memberOf returns a member's value, or nil.
func memberOf(object *hujson.Object, name string) hujson.ValueTrimmed {
	if at := indexOf(object, name); at >= 0 {
		return object.Members[at].Value.Value
	}
	return nil
}

// child returns the container that is a member of an object, and adds an empty one if there is none.
func child[T *hujson.Object | *hujson.Array](s *settings, object *hujson.Object, depth int, name, empty string) (T, error) {
	if memberOf(object, name) == nil {
		s.addMember(object, depth, name, json.RawMessage(empty))
	}
	container, isContainer := memberOf(object, name).(T)
	if !isContainer {
		return nil, fmt.Errorf("%q is not of the form %s; mend it, and run this again", name, empty)
	}
	return container, nil
}

func (s *settings) newLine(depth int) hujson.Extra {
	return append([]byte(s.lineEnd), bytes.Repeat([]byte(s.indent), depth)...)
}

// laidOut returns a value as it is to stand in a container.
func (s *settings) laidOut(depth int, value json.RawMessage) hujson.Value {
	var indented bytes.Buffer
	_ = json.Indent(&indented, value, "", s.indent) // it is our own JSON
	parsed, _ := hujson.Parse(bytes.ReplaceAll(indented.Bytes(), []byte("\n"), s.newLine(depth+1)))
	return parsed
}

// open returns what is to stand before a new last item, given what stands before the container's closing bracket. A comment there is
// about the item before, so it stays with that.
func (s *settings) open(closing *hujson.Extra, depth int, isEmpty bool) hujson.Extra {
	comment := bytes.TrimRight(*closing, " \t\r\n")
	*closing = (*closing)[len(comment):]
	if isEmpty && len(*closing) == 0 {
		*closing = s.newLine(depth)
	}
	return slices.Concat(comment, s.newLine(depth+1))
}

// shut is the reverse of open: it gives the comments before a removed item to what follows that.
func shut(before hujson.Extra, following *hujson.Extra) {
	if comment := bytes.TrimRight(before, " \t\r\n"); len(comment) > 0 {
		if !bytes.Contains(*following, []byte("\n")) && bytes.Contains(comment, []byte("//")) {
			comment = before // a line's comment needs its end
		}
		*following = slices.Concat(comment, *following)
	}
}

// In hujson, the last item has a comma after it if its AfterExtra is not nil.

func (s *settings) addMember(object *hujson.Object, depth int, name string, value json.RawMessage) {
	member := hujson.ObjectMember{Name: hujson.Value{Value: hujson.String(name)}, Value: s.laidOut(depth, value)}
	member.Name.BeforeExtra, member.Value.BeforeExtra = s.open(&object.AfterExtra, depth, len(object.Members) == 0), hujson.Extra(" ")
	if count := len(object.Members); count > 0 && object.Members[count-1].Value.AfterExtra != nil {
		member.Value.AfterExtra = hujson.Extra{}
	}
	object.Members = append(object.Members, member)
}

func (s *settings) insertElement(array *hujson.Array, depth, at int, value json.RawMessage) {
	element := s.laidOut(depth, value)
	element.BeforeExtra = s.newLine(depth + 1)
	if at == len(array.Elements) {
		element.BeforeExtra = s.open(&array.AfterExtra, depth, at == 0)
		if at > 0 && array.Elements[at-1].AfterExtra != nil {
			element.AfterExtra = hujson.Extra{}
		}
	}
	array.Elements = slices.Insert(array.Elements, at, element)
}

func keepLastComma(removed hujson.Value, nowLast *hujson.Value) {
	if removed.AfterExtra != nil && nowLast.AfterExtra == nil {
		nowLast.AfterExtra = hujson.Extra{}
	}
}

func removeMember(object *hujson.Object, name string) {
	at, following := indexOf(object, name), &object.AfterExtra
	if at < 0 {
		return
	} else if at+1 < len(object.Members) {
		following = &object.Members[at+1].Name.BeforeExtra
	}
	shut(object.Members[at].Name.BeforeExtra, following)
	if at > 0 && at+1 == len(object.Members) {
		keepLastComma(object.Members[at].Value, &object.Members[at-1].Value)
	}
	object.Members = slices.Delete(object.Members, at, at+1)
}

func removeElement(array *hujson.Array, at int) {
	following := &array.AfterExtra
	if at+1 < len(array.Elements) {
		following = &array.Elements[at+1].BeforeExtra
	}
	shut(array.Elements[at].BeforeExtra, following)
	if at > 0 && at+1 == len(array.Elements) {
		keepLastComma(array.Elements[at], &array.Elements[at-1])
	}
	array.Elements = slices.Delete(array.Elements, at, at+1)
}

// removeIfEmpty removes a member that is a container with neither an item nor a comment in it.
func removeIfEmpty(object *hujson.Object, name string) {
	packed := hujson.Value{Value: memberOf(object, name)}.Pack()
	if len(bytes.Trim(packed, "{}[] \t\r\n")) == 0 && bytes.Count(packed, []byte("{"))+bytes.Count(packed, []byte("[")) == 1 {
		removeMember(object, name)
	}
}

// decode reads a value as JSON, without its comments.
func decode[T any](value hujson.Value, into *T) error {
	value = value.Clone()
	value.Standardize()
	return json.Unmarshal(value.Pack(), into)
}

// encode returns the JSON of one of our own types, with "&" and ">" as people write them.
func encode[T any](value T) json.RawMessage {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // they all can be encoded
	return bytes.TrimSpace(text.Bytes())
}

func isSameJSON(value hujson.Value, other json.RawMessage) bool {
	var a, b any
	return decode(value, &a) == nil && json.Unmarshal(other, &b) == nil && reflect.DeepEqual(a, b)
}
