// Package planfile tells which of a repository's files are plans, for the hooks and workflows that are not given one by name.
//
// A hook asks this before the rest of the program has set itself up, so it imports next to nothing.
package planfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// SettingsFile is where a repository names its own plans, at its top.
const SettingsFile = ".groundplan.json"

const (
	maxSettingsBytes = 64 << 10
	// maxFrontMatterBytes is how much of a file is read to see whether it is linked to a plan on a service.
	maxFrontMatterBytes = 16 << 10
)

// The places where the common workflows keep plans, in lower case. Each of usualFolders is one plan if it has one of mainFiles.
var (
	usualFolders = []string{"**/specs/*", "**/openspec/changes/*", "**/openspec/changes/archive/*"}
	mainFiles    = []string{"plan.md", "tasks.md", "proposal.md", "design.md"}
	usualFiles   = []string{
		"plans/**", ".*/**/plans/**", "**/{doc,docs,thoughts,prompts,specs}/**/{plans,*[-_]plans}/**", "docs/plan/**", "plan.md", "**/*.plan.md",
	}
	// notPlans lie in those places too.
	notPlans = []string{"**/{readme,index,agents,claude,gemini}.*", "**/{template,*[-_.]template}.*", "**/{templates,testdata,fixtures,node_modules,vendor}/**"}
)

// archives are where plans go once they are carried out.
const archives = "**/{archive,archived,completed,done,*[-_]done}/**"

// Plan is where a plan lies.
type Plan struct {
	// Path is that of its file or folder, from the top of the repository and with slashes.
	Path string
	// IsArchived says that it has been put away as done, and so describes code that has changed since.
	IsArchived bool
}

// Finder knows where one repository keeps its plans.
type Finder struct {
	files    fs.FS
	patterns []string
}

// NewFinder reads the settings of the repository that has these files, if it has any.
func NewFinder(files fs.FS) (Finder, error) {
	text, err := readStart(files, SettingsFile, maxSettingsBytes+1)
	if errors.Is(err, fs.ErrNotExist) {
		return Finder{files: files}, nil
	} else if err != nil {
		return Finder{}, err
	}
	if len(text) > maxSettingsBytes {
		return Finder{}, fmt.Errorf("%s is larger than %d KiB", SettingsFile, maxSettingsBytes>>10)
	}
	var settings struct {
		Plans []string `json:"plans"`
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&settings); err != nil && !errors.Is(err, io.EOF) {
		return Finder{}, fmt.Errorf(`%s is not JSON of the form {"plans": ["rfcs/*.md"]}: %w`, SettingsFile, err)
	}
	for _, pattern := range settings.Plans {
		if !doublestar.ValidatePattern(pattern) {
			return Finder{}, fmt.Errorf("%s: %q is not a glob; see that its brackets are closed", SettingsFile, pattern)
		}
	}
	return Finder{files, settings.Plans}, nil
}

// IsMarkdown reports whether a file could be a plan, by its name alone.
func IsMarkdown(name string) bool {
	extension := strings.ToLower(path.Ext(name))
	return extension == ".md" || extension == ".markdown"
}

// PlanOf returns the plan that a file is, or is part of. The last of the repository's own patterns that fits decides. Where none does,
// a plan is what lies in a usual place, or is linked to a service.
func (f Finder) PlanOf(file string) (plan Plan, isPlan bool) {
	if !IsMarkdown(file) {
		return Plan{}, false
	}
	place, isNamed := f.named(file)
	if !isNamed {
		place = f.usual(file)
	}
	if !isNamed && place == "" {
		place = f.linked(file)
	}
	return Plan{Path: place, IsArchived: place != "" && matches(archives, strings.ToLower(file))}, place != ""
}

// named applies the repository's patterns. One that ends in a wildcard and a slash fits folders that are each one plan. In any other folder
// that fits, each file is a plan. A pattern that starts with "!" says what is none.
func (f Finder) named(file string) (place string, isNamed bool) {
	for _, written := range slices.Backward(f.patterns) {
		pattern, isNegated := strings.CutPrefix(written, "!")
		isOfFolders := strings.HasSuffix(pattern, "/")
		pattern = strings.TrimPrefix(path.Clean(pattern), "/")
		for candidate := file; candidate != "."; candidate = path.Dir(candidate) {
			switch {
			case !matches(pattern, candidate) || isOfFolders && candidate == file:
			case isNegated:
				return "", true
			case isOfFolders && strings.ContainsAny(path.Base(pattern), "*?[{"):
				return candidate, true
			default:
				return file, true
			}
		}
	}
	return "", false
}

func (f Finder) usual(file string) (place string) {
	for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
		has := func(name string) bool {
			_, err := fs.Stat(f.files, path.Join(folder, name))
			return err == nil
		}
		if matchesAny(usualFolders, folder) && !matchesAny(notPlans, folder+"/plan.md") && slices.ContainsFunc(mainFiles, has) {
			return folder
		}
	}
	if matchesAny(usualFiles, file) && !matchesAny(notPlans, file) {
		return file
	}
	return ""
}

// linked returns a file whose front matter names a plan on a service, or its folder if that is the plan.
func (f Finder) linked(file string) (place string) {
	start, _ := readStart(f.files, file, maxFrontMatterBytes) // what cannot be read is not known to be linked
	fence, rest, _ := strings.Cut(string(start), "\n")
	if fence = strings.TrimSpace(fence); fence != "---" && fence != "+++" {
		return ""
	}
	matter, _, _ := strings.Cut("\n"+rest, "\n"+fence)
	_, link, isLinked := strings.Cut(matter, "\ngroundplan")
	switch link = strings.ReplaceAll(link, " ", ""); {
	case !isLinked || !strings.HasPrefix(link, ":") && !strings.HasPrefix(link, "="):
		return ""
	case path.Dir(file) != "." && (strings.Contains(link, "folder:true") || strings.Contains(link, "folder=true")):
		return path.Dir(file)
	}
	return file
}

func matches(pattern, name string) bool { return doublestar.MatchUnvalidated(pattern, name) }

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return matches(pattern, strings.ToLower(name)) })
}

// readStart returns the first bytes of a regular file, without a byte order mark.
func readStart(files fs.FS, name string, most int64) ([]byte, error) {
	if info, err := fs.Stat(files, name); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", name)
	}
	file, err := files.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(io.LimitReader(file, most))
	return bytes.TrimPrefix(text, []byte("\ufeff")), err
}
