package resolve

import (
	"path"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/repo/source"
)

// ignoreRules are the plain rules of a repository's own .gitignore. A path that they cover is made by a build or by its
// user, so no commit has it.
type ignoreRules []string

var alwaysIgnored = ignoreRules{"node_modules", ".git", ".venv", "__pycache__", "site-packages"}

func readIgnoreRules(gitignore string) ignoreRules {
	const mostRules = 500
	rules := slices.Clone(alwaysIgnored)
	for line := range strings.Lines(gitignore) {
		rule := strings.TrimSuffix(strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(line), "**/"), "/*"), "/")
		if rule != "" && rule != "*" && rule[0] != '#' && rule[0] != '!' && len(rules) < mostRules && strings.Count(rule, "*") <= 2 {
			rules = append(rules, rule)
		}
	}
	return rules
}

// IsIgnored reports whether the repository's .gitignore covers a path.
func (r *Resolver) IsIgnored(file string) bool {
	const deepest = 12
	if strings.Count(file, "/") > deepest {
		return false
	}
	for ; file != ""; file = source.Parent(file) {
		name := source.Base(file)
		for _, rule := range r.ignored {
			subject := name
			if strings.Contains(rule, "/") {
				subject, rule = file, strings.TrimPrefix(rule, "/")
			}
			if matches, _ := path.Match(rule, subject); matches || rule == subject {
				return true
			}
		}
	}
	return false
}
