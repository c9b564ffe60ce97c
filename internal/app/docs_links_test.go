package app_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var (
	manualCode    = regexp.MustCompile("(?s)```.*?```|`[^`\n]*`")
	manualLink    = regexp.MustCompile(`\]\(([^)#:]*)(?:#([^)]*))?\)`)
	manualHeading = regexp.MustCompile(`(?m)^#+ (.+)`)
	notInAnchor   = regexp.MustCompile(`[^\w -]`)
)

// hasAnchor reports whether GitHub gives one of a page's headings that anchor.
func hasAnchor(page, anchor string) bool {
	for _, heading := range manualHeading.FindAllStringSubmatch(page, -1) {
		if strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-") == anchor {
			return true
		}
	}
	return false
}

func TestEveryLinkOfTheManualLeadsSomewhere(t *testing.T) {
	t.Parallel()
	pages, err := filepath.Glob("../../docs/*.md")
	if err != nil || len(pages) == 0 {
		t.Fatal("no pages were found: ", err)
	}
	for _, name := range append(pages, "../../README.md") {
		page, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, link := range manualLink.FindAllStringSubmatch(manualCode.ReplaceAllString(string(page), ""), -1) {
			path, anchor := name, link[2]
			if link[1] != "" {
				path = filepath.Join(filepath.Dir(name), link[1])
			}
			if target, err := os.ReadFile(path); err != nil || anchor != "" && !hasAnchor(string(target), anchor) {
				t.Errorf("%s: %s leads nowhere", name, link[0])
			}
		}
	}
}
