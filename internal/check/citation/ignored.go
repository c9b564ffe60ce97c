package citation

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/repo/source"
)

// ignoreRules are the plain rules of a repository's own .gitignore. A path that they cover is made by a build or by its
// user, so no commit has it.
type ignoreRules []string

var alwaysIgnored = ignoreRules{"node_modules", ".git", ".venv", "__pycache__", "site-packages"}

// ignoreRules reads the .gitignore only if the plan names a path that is not there.
func (c *check) ignoreRules(ctx context.Context) (ignoreRules, error) {
	const mostRules = 500
	entry, exists := c.tree.Find(".gitignore")
	if !exists || !slices.ContainsFunc(c.claims.Mentions, c.isAbsent) {
		return alwaysIgnored, nil
	}
	if err := c.load(ctx, []string{entry.Path}); err != nil || c.files[entry.Path] == nil {
		return alwaysIgnored, err
	}
	rules := slices.Clone(alwaysIgnored)
	for line := range strings.Lines(string(c.files[entry.Path].text)) {
		rule := strings.TrimSuffix(strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(line), "**/"), "/*"), "/")
		if rule != "" && rule != "*" && rule[0] != '#' && rule[0] != '!' && len(rules) < mostRules && strings.Count(rule, "*") <= 2 {
			rules = append(rules, rule)
		}
	}
	return rules, nil
}

func (rules ignoreRules) cover(file string) bool {
	const deepest = 12
	if strings.Count(file, "/") > deepest {
		return false
	}
	for ; file != ""; file = source.Parent(file) {
		name := source.Base(file)
		for _, rule := range rules {
			subject := name
			if strings.Contains(rule, "/") {
				subject, rule = file, strings.TrimPrefix(rule, "/")
			}
			if rule == subject {
				return true
			}
			if matches, _ := path.Match(rule, subject); matches {
				return true
			}
		}
	}
	return false
}
