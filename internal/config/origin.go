package config

import (
	"errors"
	"net/url"
	"strings"
)

// ParseOrigin returns the origin that text names, as a browser would send it.
func ParseOrigin(text string) (string, error) {
	parsed, err := url.Parse(strings.TrimSpace(text))
	if err != nil || parsed.Scheme != "https" && parsed.Scheme != "http" || parsed.Hostname() == "" ||
		parsed.User != nil || strings.Trim(parsed.Path, "/") != "" || parsed.RawQuery != "" || strings.Contains(parsed.Host, "*") {
		return "", errors.New("it must be an origin without a path, such as https://plans.example.com")
	}
	defaultPort := ":443"
	if parsed.Scheme == "http" {
		defaultPort = ":80"
	}
	return parsed.Scheme + "://" + strings.TrimSuffix(strings.ToLower(parsed.Host), defaultPort), nil
}
