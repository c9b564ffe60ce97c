package review

import (
	"regexp"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/account"
)

// MaxMentions is how many people one comment or review may mention.
const MaxMentions = 50

// A match of code is there only to be passed over. A mention that goes on with a slash or a dot is a package or a file.
var mentionOrCode = regexp.MustCompile("(?s)```.*?```|`[^`\n]*`|(?:^|[^\\w/.`])@(" + account.LoginPattern + `)([/.]\w|\w)?`)

// Mentions returns, in lower case, the logins that a text has after an @ outside code. It stops at one more than MaxMentions.
func Mentions(text string) (logins []string) {
	for _, match := range mentionOrCode.FindAllStringSubmatch(text, -1) {
		login := strings.ToLower(match[1])
		if login != "" && match[2] == "" && len(logins) <= MaxMentions && !slices.Contains(logins, login) {
			logins = append(logins, login)
		}
	}
	return logins
}
