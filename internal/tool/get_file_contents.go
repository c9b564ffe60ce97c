package tool

import (
	"context"

	"github.com/groundplan/groundplan/internal/source"
)

var getFileContents = define(Tool{
	Name: "get_file_contents",
	Description: `Read a text file or list a folder at the plan's commit. Path "" is the root. ` +
		`A long result is cut: call again with its "next". Status "not-read" means that nothing was read, and says why.`,
	InputSchema: []byte(`{"type": "object", "additionalProperties": false, "required": ["path"], "properties": {
		"path": {"type": "string", "description": "From the repository's root"},` + selectionSchema + `}}`),
}, func(ctx context.Context, c *call, arguments FileArguments) (Result, error) {
	if err := arguments.check(source.PlainPath); err != nil {
		return nil, err
	}
	if err := arguments.CheckCursor(); err != nil {
		return nil, err
	}
	item, err := withAccess(ctx, c, func(access source.Access) (source.Item, error) {
		return c.Reader.Read(ctx, access, arguments.Path)
	})
	if err != nil {
		return nil, err
	}
	return c.present(c.origin(""), arguments, item, nil)
})
