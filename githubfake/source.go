package githubfake

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/txtar"
)

// Source is where a repository's content comes from. It is read by AddRepo, and
// may be used for any number of repositories.
type Source interface {
	// load is given the default branch that was asked for, if any.
	load(branch string) (seed, error)
}

type sourceFunc func(branch string) (seed, error)

func (load sourceFunc) load(branch string) (seed, error) { return load(branch) }

// seed is a loaded source.
type seed struct {
	branch string
	fill   func(*store) error // nil for an empty repository
	eager  bool               // fill depends on files that may go, or be bad
}

// Files is one commit of the given files. Its id depends on them alone.
func Files(files ...File) Source {
	files = slices.Clone(files)
	return sourceFunc(func(branch string) (seed, error) {
		branch = cmp.Or(branch, "main")
		return seed{branch: branch, fill: func(s *store) error {
			id, err := s.writeCommit(nil, "Initial commit", files)
			if err != nil {
				return err
			}
			return s.setRef(branchRef(branch), id)
		}}, checkFiles(files)
	})
}

// Txtar is one commit of the files in a txtar archive.
func Txtar(archive string) Source {
	var files []File
	for _, file := range txtar.Parse([]byte(archive)).Files {
		files = append(files, Text(file.Name, string(file.Data)))
	}
	return Files(files...)
}

// Path is a [Folder], a [Bundle] or a [Txtar] file, whichever is at path.
func Path(path string) Source {
	return sourceFunc(func(branch string) (seed, error) {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			return Folder(path).load(branch)
		}
		data, err := os.ReadFile(path)
		if err != nil {
			return seed{}, err
		}
		text := string(data)
		switch {
		case strings.HasPrefix(text, "# v2 git bundle\n"), strings.HasPrefix(text, "# v3 git bundle\n"):
			return Bundle(path).load(branch)
		case len(txtar.Parse(data).Files) == 0:
			return seed{}, fmt.Errorf("%s is not a folder, a Git bundle or a txtar archive with files", path)
		}
		return Txtar(text).load(branch)
	})
}

// Bundle is the history, branches and tags in a Git bundle file.
func Bundle(path string) Source {
	return sourceFunc(func(branch string) (seed, error) {
		path, err := filepath.Abs(path)
		if err != nil {
			return seed{}, err
		}
		listing, err := runGit(os.DevNull, "bundle", "list-heads", path)
		if err != nil {
			return seed{}, err
		}
		refs, branches := map[string]string{}, []string{"main", "master"}
		for line := range strings.Lines(listing) {
			id, ref, _ := strings.Cut(strings.TrimSpace(line), " ")
			refs[ref] = id
			if name, ok := strings.CutPrefix(ref, branchRef("")); ok {
				branches = append(branches, name)
			}
		}
		// A bundle does not say which branch its HEAD was on.
		head := refs["HEAD"]
		delete(refs, "HEAD")
		for _, name := range branches {
			if id := refs[branchRef(name)]; id != "" && (head == "" || head == id) {
				head, branch = id, cmp.Or(branch, name)
				break
			}
		}
		branch = cmp.Or(branch, "main")
		refs[branchRef(branch)] = cmp.Or(refs[branchRef(branch)], head)

		return seed{branch: branch, eager: true, fill: func(s *store) error {
			if _, err := runGit(s.dir, "bundle", "unbundle", path); err != nil {
				return err
			}
			for ref, id := range refs {
				if err := s.setRef(ref, id); err != nil {
					return err
				}
			}
			return nil
		}}, nil
	})
}

// Folder serves the Git repository at dir, bare or not, as it is at each
// request. It is never written to: pushes go to the fake's own storage, and hide
// the folder's branch of that name. The merge of a pull request hides it only
// until the folder has pulled that merge. A folder that is not the root of a
// repository is imported as one commit.
func Folder(dir string) Source {
	return sourceFunc(func(branch string) (seed, error) {
		dir, err := filepath.Abs(dir)
		if err != nil {
			return seed{}, err
		}
		switch {
		case exists(dir, ".git"):
			return follow(filepath.Join(dir, ".git"), branch)
		case exists(dir, "HEAD") && exists(dir, "objects") && exists(dir, "refs"):
			return follow(dir, branch)
		}
		files, err := readFolder(os.DirFS(dir))
		if err != nil {
			return seed{}, fmt.Errorf("read %s: %w", dir, err)
		}
		return Files(files...).load(branch)
	})
}

func exists(dir, name string) bool {
	_, err := os.Stat(filepath.Join(dir, name))
	return err == nil
}

// follow seeds a store that borrows the objects and refs of another repository.
func follow(gitDir, branch string) (seed, error) {
	objects, err := runGit(gitDir, "rev-parse", "--path-format=absolute", "--git-path", "objects")
	if err != nil {
		return seed{}, err
	}
	current, _ := runGit(gitDir, "symbolic-ref", "--quiet", "HEAD") // fails when HEAD is detached
	_, err = runGit(gitDir, "show-ref", "--verify", "--quiet", branchRef(branch))
	chosen := err == nil
	branch = cmp.Or(branch, strings.TrimPrefix(current, branchRef("")), "main")

	return seed{branch: branch, eager: true, fill: func(s *store) error {
		s.upstream = &catFile{dir: gitDir}
		s.shallowFile = filepath.Join(filepath.Dir(objects), "shallow")
		if !chosen && branchRef(branch) != current {
			s.headAlias = branchRef(branch)
		}
		return os.WriteFile(filepath.Join(s.dir, "objects", "info", "alternates"), []byte(objects+"\n"), 0o600)
	}}, nil
}

func readFolder(folder fs.FS) ([]File, error) {
	var files []File
	err := fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		switch {
		case err != nil:
			return err
		case strings.EqualFold(entry.Name(), ".git"):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case info.Mode()&fs.ModeSymlink != 0:
			target, err := fs.ReadLink(folder, path)
			files = append(files, Link(path, target))
			return err
		case info.Mode().IsRegular():
			data, err := fs.ReadFile(folder, path)
			file := Text(path, string(data))
			if info.Mode()&0o100 != 0 {
				file.Mode = Executable
			}
			files = append(files, file)
			return err
		}
		return nil
	})
	return files, err
}
