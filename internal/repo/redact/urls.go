package redact

import (
	"bytes"
	"iter"
	"net/netip"
	"regexp"
	"strings"

	"github.com/groundplan/groundplan/internal/repo/source"
)

// The library has a rule for passwords in URLs, but it knows few schemes, and does not tell a developer's own machine from a server.

const (
	// endsURL are the bytes that cannot be part of a URL in code or prose, and endsHosts those that may follow its hosts.
	endsURL   = " \t\r\n\"'`"
	endsHosts = `/?#;)}<>\`

	passwordWord = `(?:password|passwd|pass|pwd|pw|secret|token|key)`
)

var (
	// userName is what stands before a password, with the colon. It may be an email address or a variable.
	userName = regexp.MustCompile(`^(?:\$\{[^}]*\}|\[\w*\]|[^:/?#\[])*:`)
	// port is what follows a colon where that comes after a host, and not after a user.
	port = regexp.MustCompile(`^(?:\d+|(?i:port)|\$\w+|\$?\{[^}]*\}|%\w)[/?#,;)]`)
	// base64Password may have a slash that should have been escaped. A path seldom has both a capital and a digit.
	base64Password = regexp.MustCompile(`^[\w+/]*(?:[A-Z][\w+/]*\d|\d[\w+/]*[A-Z])[\w+/]*=*$`)
	// passwordParameter is how JDBC and libpq take a password.
	passwordParameter = regexp.MustCompile(`(?i)[?&;](?:password|passwd|pwd)=([^&;#]+)`)

	placeholder = regexp.MustCompile(`^(?:` + strings.Join([]string{
		`\$?\{[^:]*\}`, `\$\{\w+:[-?]?\}`, `#\{.*\}`, `[$\\]?\(.*\)`, `<.*>`, `\[.*\]`, // templates, but not with a default value
		`\$[A-Z_][A-Z\d_]*`, `\$\d`, `%[a-z]`, `%\(\w+\)s`, `%[A-Z_]+%`, // variables and formats
		`[^\pL\pN]*`, `[xX]{3,}`, `(?i:redacted)`, // masks
		`(?:[A-Z]+_)+(?i:` + passwordWord + `)`, `\$[a-z_]*` + passwordWord, // the names of settings
		`(?i:[$:]?(?:(?:your|my|the|some|db|database|user|example|api|access)[-_]?)*` + passwordWord + `(?:[-_]?here)?)`,
	}, "|") + `)$`)
)

// urlPasswords returns where the URLs of a text have passwords, other than placeholders and those of local hosts.
func urlPasswords(text []byte) (passwords []source.Span) {
	for span := range afterSchemes(text) {
		if !bytes.ContainsAny(text[span.Start:span.End], "@=") {
			continue
		}
		url := string(text[span.Start:span.End])
		found, hostsAt := passwordsIn(url)
		if len(found) == 0 || areLocal(hostsFrom(url[hostsAt:])) {
			continue
		}
		for _, password := range found {
			if !placeholder.MatchString(url[password.Start:password.End]) {
				passwords = append(passwords, source.Span{Start: span.Start + password.Start, End: span.Start + password.End})
			}
		}
	}
	return passwords
}

// recurrences returns every place of the first few passwords, if they are distinctive. Each takes a pass over the text.
func recurrences(text []byte, passwords []source.Span) []source.Span {
	const mostSought = 10
	if len(passwords) == 0 {
		return nil
	}
	located := newLocator(string(text))
	for _, password := range passwords[:min(len(passwords), mostSought)] {
		located.addAt(password)
	}
	return located.spans
}

// afterSchemes yields each URL from after its "://". One ends where the next starts, so that no byte is read for two of them.
func afterSchemes(text []byte) iter.Seq[source.Span] {
	return func(yield func(source.Span) bool) {
		for _, start := nextScheme(text, 0); start < len(text); {
			end, next := nextScheme(text, start)
			if length := bytes.IndexAny(text[start:end], endsURL); length >= 0 {
				end = start + length
			}
			if !yield(source.Span{Start: start, End: end}) {
				return
			}
			start = next
		}
	}
}

// nextScheme returns the bounds of the first "://" from an offset on, whose slashes JSON may have escaped. Without one, both are
// the text's length.
func nextScheme(text []byte, from int) (start, end int) {
	for {
		skipped := bytes.IndexByte(text[from:], ':')
		if skipped < 0 {
			return len(text), len(text)
		}
		from += skipped
		for _, mark := range []string{"://", `:\/\/`} {
			if bytes.HasPrefix(text[from:], []byte(mark)) {
				return from, from + len(mark)
			}
		}
		from++
	}
}

// passwordsIn returns the passwords of a URL without its scheme, and where its hosts start.
func passwordsIn(url string) (passwords []source.Span, hostsAt int) {
	if password, exists := passwordAfterUser(url); exists {
		passwords, hostsAt = append(passwords, password), password.End+len("@")
	}
	if !strings.Contains(url, "=") {
		return passwords, hostsAt
	}
	for _, match := range passwordParameter.FindAllStringSubmatchIndex(url, -1) {
		value := url[match[2]:match[3]]
		if !strings.Contains(value, "(") { // the sentence or the link that holds the URL may end here
			value = strings.TrimRight(value, `).,\`)
		}
		passwords = append(passwords, source.Span{Start: match[2], End: match[2] + len(value)})
	}
	return passwords, hostsAt
}

// passwordAfterUser finds the password of "user:password@host". People often leave its special characters unescaped, so it
// runs to the last @ before the host.
func passwordAfterUser(url string) (password source.Span, exists bool) {
	if !strings.Contains(url, "@") {
		return password, false
	}
	start := len(userName.FindString(url))
	length := strings.IndexByte(url[start:], '@')
	if start == 0 || length < 0 || port.MatchString(url[start:start+length]) {
		return password, false
	}
	end := start + length
	firstHost, _, _ := strings.Cut(hostsFrom(url[end:]), ",")
	end += strings.LastIndexByte(firstHost, '@')
	isPath := strings.Contains(url[start:end], "/") && !base64Password.MatchString(url[start:end])
	isImageDigest := strings.HasPrefix(url[end:], "@sha256:")
	return source.Span{Start: start, End: end}, !isPath && !isImageDigest
}

// hostsFrom returns the hosts with which a text starts. A database's URL may list several, with commas.
func hostsFrom(text string) string {
	if end := strings.IndexAny(text, endsHosts); end >= 0 {
		return text[:end]
	}
	return text
}

// areLocal reports whether hosts, with their ports, are all the machine that the code runs on. A name such as "db" is not: it may be
// a service in production.
func areLocal(hosts string) bool {
	for host := range strings.SplitSeq(strings.ToLower(strings.TrimRight(hosts, ".,")), ",") {
		name, _, _ := strings.Cut(host, ":")
		if bracketed, isIPv6 := strings.CutPrefix(host, "["); isIPv6 {
			name, _, _ = strings.Cut(bracketed, "]")
		}
		address, _ := netip.ParseAddr(name) // a name gives the zero address, which is neither
		isLocalName := name == "localhost" || strings.HasSuffix(name, ".localhost") || name == "host.docker.internal"
		if !isLocalName && !address.IsLoopback() && !address.IsUnspecified() {
			return false
		}
	}
	return true
}
