package doc_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/groundplan/groundplan/internal/check/doc"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func TestAFolderComesBackAsTheSameFiles(t *testing.T) {
	testkit.SeedProperties()
	pieces := rapid.SampledFrom([]string{
		"\n", "\n", "text", "```", "<!-- groundplan: file a.md -->", `<!-- groundplan:\ file b.md -->`, "<!-- groundplan: folder x -->",
	})
	names := rapid.SliceOfNDistinct(rapid.SampledFrom([]string{"plan.md", "tasks.md", "specs/é b/spec.md"}), 1, 3, rapid.ID)
	rapid.Check(t, func(r *rapid.T) {
		folder := doc.Folder{Path: rapid.SampledFrom([]string{"", "specs/001"}).Draw(r, "path")}
		for _, name := range names.Draw(r, "names") {
			folder.Files = append(folder.Files, doc.File{Name: name, Text: strings.Join(rapid.SliceOfN(pieces, 0, 6).Draw(r, name), "")})
		}
		testkit.Equal(t, folder.Pack(), doc.Unpack(folder.Pack()), folder)
		one := doc.Folder{Files: []doc.File{{Text: folder.Files[0].Text}}}
		testkit.Equal(t, one.Pack(), doc.Unpack(one.Pack()), one)
	})
}

func TestAMarkNamesNoFileOutsideItsFolder(t *testing.T) {
	for _, name := range []string{"../a.md", "/a.md", "a/../b.md", ".github/a.md", "a.sh", `..\a.md`, "a\x1b.md"} {
		testkit.Equal(t, name, doc.Unpack("<!-- groundplan: file "+name+" -->\nText\n").IsOneText(), true)
	}
}
