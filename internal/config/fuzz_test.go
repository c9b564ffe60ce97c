package config_test

import (
	"net"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/internal/config"
)

// browserOrigin is an origin as a browser writes it: in lower-case ASCII, and with a plain port.
var browserOrigin = regexp.MustCompile(`^https?://(?:[a-z0-9._-]+|\[[0-9a-f:.]+\])(?::([1-9]\d*))?$`)

func checkOrigin(t *testing.T, origin string) {
	match := browserOrigin.FindStringSubmatch(origin)
	if again, _ := config.ParseOrigin(origin); match == nil || again != origin {
		t.Fatalf("no browser sends the origin %q", origin)
	}
	if _, err := strconv.ParseUint("0"+match[1], 10, 16); err != nil {
		t.Fatalf("%q has no valid port", origin)
	}
}

// FuzzLoad gives one setting a value. It is either refused by name, or fit for use.
func FuzzLoad(f *testing.F) {
	var names []string
	for field := range reflect.TypeFor[config.Config]().Fields() {
		names = append(names, field.Tag.Get("env"))
	}
	for _, seed := range []string{
		"LISTEN=8080", "PUBLIC_URL='HTTPS://Plans.example:443/'", "ALLOWED_ORIGINS=http://[::1]:80, https://a.example", "LOG_LEVEL=warn",
		"ALLOWED_USERS=@a, b", "SNAPSHOTS=Off", "SNAPSHOT_DISK=1.5 GiB", "TURN_TIME=1h2m", "TURN_STEPS=9", "TRUSTED_PROXIES=10.0.0.0/8,::1",
		"CHECKOUTS=00000000-0000-0000-0000-000000000001:acme/shop=/src",
		"PUBLIC_URL=http://a:", "PUBLIC_URL=https://a:0443", "PUBLIC_URL=http://a:65536", "ALLOWED_ORIGINS=https://bücher.example",
		"TRUSTED_PROXIES=::ffff:10.0.0.1",
	} {
		name, value, _ := strings.Cut(seed, "=")
		f.Add(uint8(slices.Index(names, "GROUNDPLAN_"+name)), value)
	}
	f.Fuzz(func(t *testing.T, setting uint8, value string) {
		if origin, err := config.ParseOrigin(value); err == nil {
			checkOrigin(t, origin)
		}
		name := names[int(setting)%len(names)]
		got, err := config.Load([]string{name + "=" + value})
		if err != nil {
			if !strings.Contains(err.Error(), name) {
				t.Fatalf("%s=%q: %v", name, value, err)
			}
			return
		}
		for _, origin := range got.AllowedOrigins {
			checkOrigin(t, origin)
		}
		if got.PublicURL != "" {
			checkOrigin(t, got.PublicURL)
		}
		_, _, err = net.SplitHostPort(got.Listen)
		unfit := err != nil || got.SnapshotDisk <= 0 || got.TurnTime <= 0 || got.TurnSteps <= 0
		unfit = unfit || slices.ContainsFunc(got.AllowedUsers, func(user string) bool { return strings.ContainsAny(user, ", \t\n") })
		for _, network := range got.TrustedProxies {
			unfit = unfit || !network.Contains(network.Addr().Unmap()) // the gate unmaps addresses
		}
		for _, checkout := range got.Checkouts {
			unfit = unfit || checkout.Dir == "" || checkout.Repository.Name == ""
		}
		if unfit {
			t.Fatalf("%s=%q was accepted", name, value)
		}
	})
}
