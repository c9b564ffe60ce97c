package uses_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/groundplan/groundplan/internal/check/uses"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/repo/symbol"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// countedFiles is a repository in which every file has every word.
type countedFiles struct {
	texts map[string][]byte
	paced int
}

func (c *countedFiles) Tree() source.Tree {
	var entries []source.Entry
	for path := range c.texts {
		entries = append(entries, source.Entry{Path: path, Type: source.TypeFile})
	}
	return source.NewTree(entries)
}

func (c *countedFiles) Holders(words []string) map[string][]string {
	holders := map[string][]string{}
	for _, word := range words {
		holders[word] = slices.Sorted(maps.Keys(c.texts))
	}
	return holders
}

func (c *countedFiles) Skim(files []source.Entry, _ int) map[string][]byte {
	texts := map[string][]byte{}
	for _, file := range files {
		texts[file.Path] = c.texts[file.Path]
	}
	return texts
}

func (c *countedFiles) Pace() { c.paced++ }

func TestTheSearchForUsesIsPacedFileByFile(t *testing.T) {
	const callers = 20
	repository := &countedFiles{texts: map[string][]byte{"till/fee.go": []byte("package till\n\nfunc ServiceFee() {}\n")}}
	for i := range callers {
		repository.texts[fmt.Sprintf("till/caller%d.go", i)] = fmt.Appendf(nil, "package till\n\nfunc Total%d() {\n\tServiceFee()\n}\n", i)
	}
	finder := uses.NewFinder(repository)
	fee, exists := finder.Define("till/fee.go", symbol.Name{Last: "ServiceFee"})
	testkit.Equal(t, "defined", exists, true)
	testkit.Equal(t, "uses", len(finder.Of(fee).Uses), callers)
	testkit.Equal(t, "paced for each file", repository.paced >= callers, true)
}
