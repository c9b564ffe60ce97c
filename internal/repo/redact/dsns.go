package redact

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/groundplan/groundplan/internal/repo/source"
)

// dsn is a form of a database's address that has no "://". Its pattern captures the password, and then the host.
type dsn struct {
	// mark is in every one, and is quicker to look for.
	mark    string
	pattern *regexp.Regexp
}

var dsns = []dsn{
	{"@tcp(", regexp.MustCompile("[\\w.%}-]:([^\\s\"'`]+?)@tcp\\(([^\\s)]*)")},                            // Go's MySQL driver
	{"jdbc:oracle:", regexp.MustCompile("jdbc:oracle:\\w+:[^\\s/@]+/([^\\s\"'`@]+)@/{0,2}([^\\s\"'`]*)")}, // user/password@host
}

// dsnPasswords is urlPasswords for those forms.
func dsnPasswords(text []byte) (passwords []source.Span) {
	for _, form := range dsns {
		if !bytes.Contains(text, []byte(form.mark)) {
			continue
		}
		for _, at := range form.pattern.FindAllSubmatchIndex(text, -1) {
			password, host := string(text[at[2]:at[3]]), hostsFrom(string(text[at[4]:at[5]]))
			isInURL := strings.HasPrefix(password, "//") // which urlPasswords has judged
			if !isInURL && !placeholder.MatchString(password) && !areLocal(host) {
				passwords = append(passwords, source.Span{Start: at[2], End: at[3]})
			}
		}
	}
	return passwords
}
