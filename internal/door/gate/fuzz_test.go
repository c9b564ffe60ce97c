package gate_test

import (
	"net/http"
	"net/netip"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/internal/door/gate"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// FuzzHeaders holds that a client cannot choose its address, and that only a bearer token is taken for one.
func FuzzHeaders(f *testing.F) {
	for _, seed := range []string{"198.51.100.1, 10.0.0.2", "::ffff:10.0.0.3,", "2001:db8::1%eth0", "bEARER  word ", "Basic word"} {
		f.Add(seed)
	}
	g, err := gate.New(nil, nil, nil, "https://plans.test", gate.Limits{TrustedProxies: []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8")}})
	if err != nil {
		f.Fatal(err)
	}
	address := func(peer string, forwarded ...string) string {
		return g.Address(&http.Request{RemoteAddr: peer, Header: http.Header{"X-Forwarded-For": forwarded}})
	}
	bearer := func(value string) string {
		return gate.Bearer(&http.Request{Header: http.Header{"Authorization": {value}}})
	}
	f.Fuzz(func(t *testing.T, text string) {
		testkit.Equal(t, "without a proxy", address("192.0.2.1:1", text), "192.0.2.1")
		testkit.Equal(t, "behind a proxy", address("10.0.0.1:1", text+", 192.0.2.1"), "192.0.2.1")
		testkit.Equal(t, "behind two", address("10.0.0.1:1", text, "2001:db8::1, 10.0.0.2"), "2001:db8::/64")
		key := address("10.0.0.1:1", text)
		single, _ := netip.ParseAddr(key)
		if network, _ := netip.ParsePrefix(key); !single.Is4() && (network.Bits() != 64 || network != network.Masked()) {
			t.Fatalf("%q gave the key %q", text, key)
		}

		testkit.Equal(t, "token", bearer("Bearer "+text), strings.TrimSpace(text))
		if token := bearer(text); token != "" && !strings.HasPrefix(strings.ToLower(text), "bearer ") {
			t.Fatalf("%q gave the token %q", text, token)
		}
	})
}
