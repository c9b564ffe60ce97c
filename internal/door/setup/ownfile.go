package setup

import (
	"bytes"
	_ "embed"
	"fmt"
	"hash/crc32"
	"strings"
)

var (
	//go:embed files/SKILL.md
	skillText string
	//go:embed files/opencode.js
	opencodeText string
)

// ownFile is a file that is ours alone. Its last line has a checksum of the rest, so that a later release can tell a file that it may
// replace from one that somebody has edited.
type ownFile struct {
	name, text string
	// comment is the form of that line, in the file's language.
	comment string
}

var skill = ownFile{"the skill", skillText, "<!-- %s -->"}

func opencodePlugin(program string) ownFile {
	text := strings.Replace(opencodeText, `const program = "groundplan";`, "const program = "+string(encode(program))+";", 1)
	return ownFile{fmt.Sprintf("a plugin, which runs `%s hook opencode`", program), text, "// %s"}
}

func (f ownFile) String() string { return f.name }

func (f ownFile) signed(text string) string {
	signature := fmt.Sprintf("Written by `groundplan setup`, which leaves this file alone once it is edited. %08x", crc32.ChecksumIEEE([]byte(text)))
	return text + "\n" + fmt.Sprintf(f.comment, signature) + "\n"
}

// withLF undoes what Git may do to a file that it checks out.
func withLF(text []byte) string { return string(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))) }

func (f ownFile) isUnedited(text string) bool {
	length := len(text) - len(f.signed(""))
	return text == "" || length >= 0 && text == f.signed(text[:length])
}

func (f ownFile) addTo(text []byte) ([]byte, error) {
	switch {
	case !f.isUnedited(withLF(text)):
		return nil, errNotOurs
	case withLF(text) == f.signed(f.text):
		return text, nil
	}
	return []byte(f.signed(f.text)), nil
}

func (f ownFile) removeFrom(text []byte) ([]byte, error) {
	if !f.isUnedited(withLF(text)) {
		return nil, errNotOurs
	}
	return nil, nil
}
