package tool

import (
	"context"
	"errors"
	"fmt"

	"github.com/groundplan/groundplan/internal/repo/source"
)

const getFileContentsName = "get_file_contents"

type contentsArguments struct {
	Path string `json:"path" required:"true" about:"From the repository's root"`
	source.Selection
}

var getFileContents = define(Tool{
	Name: getFileContentsName,
	Description: `Read a text file or list a folder at the plan's commit. Path "" is the root. ` +
		`A long result is cut: it says how to go on. Status "not-read" means that nothing was read, and says why.`,
}, func(ctx context.Context, c *call, given contentsArguments) (Result, error) {
	arguments := FileArguments{Path: given.Path, Selection: given.Selection}
	if err := arguments.check(source.PlainPath); err != nil {
		return nil, err
	}
	if err := arguments.CheckCursor(); err != nil {
		return nil, err
	}
	item, err := source.Read(ctx, c.plan.Repo(), func(ctx context.Context, access source.Access) (source.Item, error) {
		return c.Reader.Read(ctx, access, arguments.Path)
	})
	if err != nil {
		return nil, c.adviseLargerRead(arguments, err)
	}
	c.plan.Share().Moved(int64(len(item.Data)))
	return c.present(ctx, c.origin(""), arguments, item, nil)
})

// adviseLargerRead points from a file that is too large for get_file_contents to the tool that reads it, if one does.
func (c *call) adviseLargerRead(arguments FileArguments, err error) error {
	refusal, isRefusal := errors.AsType[*source.Refusal](err)
	if !isRefusal || refusal.Reason != source.TooLarge || refusal.Size == 0 {
		return err
	}
	advised := *refusal
	if refusal.Size > source.MaxTextBytes {
		advised.Message += fmt.Sprintf(" %s stops at %d MiB, so no tool reads it.", getFileAtName, source.MaxTextBytes>>20)
	} else {
		advised.Message += " " + c.callInstead(getFileAtName, Arguments(arguments))
	}
	return &advised
}
