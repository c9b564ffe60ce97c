package offline

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/groundplan/groundplan/internal/check/doc"
)

// maxFolderBytes bounds the Markdown of a folder that is one plan.
const maxFolderBytes = 8 << 20

// filesOf returns the files that a name stands for: itself or, for a folder, all below it that are not hidden, in order.
func filesOf(name string) (files []string, err error) {
	if info, err := os.Stat(name); name == StandardInput || err != nil || !info.IsDir() {
		return []string{name}, nil //nolint:nilerr // reading the file gives the same error
	}
	err = fs.WalkDir(os.DirFS(name), ".", func(path string, entry fs.DirEntry, err error) error {
		switch isHidden := path != "." && strings.HasPrefix(filepath.Base(path), "."); {
		case err != nil:
			return fmt.Errorf("%s: %w", filepath.Join(name, path), withoutPath(err))
		case isHidden && entry.IsDir():
			return fs.SkipDir
		case isHidden || entry.IsDir():
		case len(files) == doc.MaxFolderFiles:
			return fmt.Errorf("%s: a folder is one plan, and may have up to %d files; name the plan's own folder", name, doc.MaxFolderFiles)
		default:
			files = append(files, filepath.Join(name, path))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return files, nil
}

// ReadPlan reads a plan that is one file, or the Markdown files of one that is a folder.
func ReadPlan(name string) (files []File, err error) {
	names, err := filesOf(name)
	if err != nil {
		return nil, err
	}
	size := 0
	for _, each := range names {
		if each != name && !isMarkdown(each) {
			continue
		}
		file, err := ReadFile(each)
		if err != nil {
			return nil, err
		}
		files, size = append(files, file), size+len(file.saved)
		if size > maxFolderBytes {
			return nil, fmt.Errorf("%s: a folder is one plan, and may have up to %d MiB of Markdown", name, maxFolderBytes>>20)
		}
	}
	if files == nil {
		return nil, fmt.Errorf("%s: this folder has no Markdown file", name)
	}
	return files, nil
}

func isMarkdown(name string) bool {
	extension := strings.ToLower(filepath.Ext(name))
	return extension == ".md" || extension == ".markdown"
}
