package setup

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func TestThePluginsAreMadeFromTheSameParts(t *testing.T) {
	files, err := Plugins()
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range files {
		path := filepath.Join("../../..", name)
		if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
			t.Fatal(err)
		}
		testkit.Golden(t, path, text)
	}
}
