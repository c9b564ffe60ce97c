package ci

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"github.com/groundplan/groundplan/internal/door/planfile"
)

var (
	// notSaid is what a description only quotes, or what its template left in it.
	notSaid = regexp.MustCompile("(?s)<!--.*?-->|```.*?```")
	// planLine is "Plan:" and one word or one link, however it is set off in Markdown.
	planLine = regexp.MustCompile("(?im)^[ \t]*(?:[-*+#]+[ \t]+)?[*_]*plan[*_]*[ \t]*:[*_]*[ \t]*(?:\\[.*\\]\\((\\S+)\\)|[`<]?([^\\s`<>]+?)[`>]?)\\.?[ \t\r]*$")
	// PlanPage matches the address of a plan on a service, and captures its id.
	PlanPage = regexp.MustCompile(`(?i)https?://[^\s<>()]+/plans/([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})`)
	// filePage matches the address of a file or a folder, and captures the revision and the path.
	filePage = regexp.MustCompile(`https?://[^\s<>()]+?/(?:blob|tree)/([^\s<>()#?]*[^\s<>()#?.,;:])`)
)

// description is what a pull request's description says of its plan.
type description struct {
	// hasNoPlan and named are from a line "Plan: none", or one with the path or page of a file or folder.
	hasNoPlan bool
	named     string
	// address is that of a plan on a service.
	address string
	// fileLinks may lead to plans, or to any other file.
	fileLinks []string
}

func readDescription(text string) (said description, err error) {
	text = notSaid.ReplaceAllString(text, "")
	for _, line := range planLine.FindAllStringSubmatch(text, maxPlans) {
		word := line[1] + line[2]
		isAddress := strings.Contains(word, "://")
		switch {
		case strings.EqualFold(word, "none"):
			return description{hasNoPlan: true}, nil
		case filePage.MatchString(word):
			return description{named: word}, nil
		case PlanPage.MatchString(word):
			return description{address: PlanPage.FindString(word)}, nil
		case !isAddress && !strings.EqualFold(word, "n/a") && (planfile.IsMarkdown(word) || strings.Contains(word, "/")):
			return description{named: word}, nil
		}
	}
	ids := map[string]bool{}
	for _, link := range PlanPage.FindAllStringSubmatch(text, -1) {
		said.address, ids[strings.ToLower(link[1])] = link[0], true
	}
	if len(ids) > 1 {
		return said, fmt.Errorf(`the description links to %d plans; put the one that it carries out on a line "Plan: ADDRESS"`, len(ids))
	}
	said.fileLinks = filePage.FindAllString(text, -1)
	return said, nil
}

func unescape(path string) string {
	if plain, err := url.PathUnescape(path); err == nil {
		return plain
	}
	return path
}
