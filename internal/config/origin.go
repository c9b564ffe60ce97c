package config

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

var (
	hostForm     = regexp.MustCompile(`^([\w.-]+|\[[[:xdigit:]:.]+\])(?::\d*)?$`)
	defaultPorts = map[string]string{"http": "80", "https": "443"}
)

// ParseOrigin returns the origin that text names, as a browser would send it.
func ParseOrigin(text string) (string, error) {
	parsed, err := url.Parse(strings.TrimSpace(text))
	if err != nil || parsed.Scheme != "https" && parsed.Scheme != "http" || parsed.Hostname() == "" ||
		parsed.User != nil || strings.Trim(parsed.Path, "/") != "" || parsed.RawQuery != "" || strings.Contains(parsed.Host, "*") {
		return "", errors.New("it must be an origin without a path, such as https://plans.example.com")
	}
	match := hostForm.FindStringSubmatch(parsed.Host)
	port, err := strconv.ParseUint(cmp.Or(parsed.Port(), defaultPorts[parsed.Scheme]), 10, 16)
	if match == nil || err != nil || port == 0 {
		return "", errors.New("its host must be in ASCII (xn-- for other letters), and its port from 1 to 65535")
	}
	return strings.TrimSuffix(fmt.Sprintf("%s://%s:%d", parsed.Scheme, strings.ToLower(match[1]), port), ":"+defaultPorts[parsed.Scheme]), nil
}
