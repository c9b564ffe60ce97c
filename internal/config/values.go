package config

import (
	"errors"
	"net/netip"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// List is names with commas or spaces between them. An @ before a name is dropped.
type List []string

// UnmarshalText implements encoding.TextUnmarshaler.
func (l *List) UnmarshalText(text []byte) error {
	for name := range strings.FieldsSeq(strings.ReplaceAll(string(text), ",", " ")) {
		*l = append(*l, strings.TrimPrefix(name, "@"))
	}
	if len(*l) == 0 {
		return errors.New("it names nothing; unset it if that is meant")
	}
	return nil
}

// Switch is on or off.
type Switch bool

// UnmarshalText implements encoding.TextUnmarshaler.
func (s *Switch) UnmarshalText(text []byte) error {
	switch strings.ToLower(string(text)) {
	case "on", "true", "yes", "1":
		*s = true
	case "off", "false", "no", "0":
		*s = false
	default:
		return errors.New("it must be on or off")
	}
	return nil
}

// Size is a number of bytes, written with a unit. Units are powers of 1,024, with or without the i.
type Size int64

var sizeForm = regexp.MustCompile(`^(\d{1,6}(?:\.\d+)?) ?([kmgt])i?b?$`)

// UnmarshalText implements encoding.TextUnmarshaler.
func (s *Size) UnmarshalText(text []byte) error {
	match := sizeForm.FindStringSubmatch(strings.ToLower(string(text)))
	if match == nil {
		return errors.New("it must be a size with a unit, such as 512MiB or 20GiB")
	}
	number, err := strconv.ParseFloat(match[1], 64)
	*s = Size(number * float64(int64(1)<<(10*(1+strings.Index("kmgt", match[2])))))
	return err
}

// Period is a long time, in days or hours. Minutes are refused, since 3m may have been meant as months.
type Period time.Duration

var periodForm = regexp.MustCompile(`^(?:0|(\d{1,5}) ?(?:(d)(?:ays?)?|h(?:ours?)?))$`)

// UnmarshalText implements encoding.TextUnmarshaler.
func (p *Period) UnmarshalText(text []byte) error {
	match := periodForm.FindStringSubmatch(strings.ToLower(string(text)))
	if match == nil {
		return errors.New("it must be up to 99999 whole days or hours, such as 90d or 36h, or 0")
	}
	hours, _ := strconv.Atoi(match[1])
	if match[2] != "" {
		hours *= 24
	}
	*p = Period(time.Duration(hours) * time.Hour)
	return nil
}

// Networks is a List of IP addresses and ranges.
type Networks []netip.Prefix

// UnmarshalText implements encoding.TextUnmarshaler.
func (n *Networks) UnmarshalText(text []byte) error {
	var items List
	_ = items.UnmarshalText(text)
	for _, item := range items {
		network, err := netip.ParsePrefix(item)
		if address, single := netip.ParseAddr(item); single == nil {
			network, err = address.Prefix(address.BitLen())
		}
		if address := network.Addr(); address.Is4In6() { // a request's address is unmapped before it is compared
			network = netip.PrefixFrom(address.Unmap(), network.Bits()-96)
		}
		if err != nil || !network.IsValid() {
			return errors.New("each must be an IP address or a range, such as 10.0.0.0/8")
		}
		*n = append(*n, network)
	}
	return nil
}

// Proxy is the address of an HTTP proxy, with a user name and password if it wants them.
type Proxy struct{ URL *url.URL }

// UnmarshalText implements encoding.TextUnmarshaler. Its error does not quote the text, which may hold a password.
func (p *Proxy) UnmarshalText(text []byte) error {
	address := string(text)
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "http" || parsed.Hostname() == "" || strings.Trim(parsed.Path, "/") != "" {
		return errors.New("it must be an HTTP proxy, such as http://proxy.example.com:3128")
	}
	p.URL = parsed
	return nil
}
