package source_test

import (
	"fmt"
	"testing"

	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func TestAnAddressMayNameOnlyTheDefaultBranch(t *testing.T) {
	const home, other = "https://github.com/acme/shop", "a branch, tag or commit other than release/2"
	shop := source.Repository{Owner: "acme", Name: "shop"}
	for _, address := range []source.Address{
		"", "acme/shop", "acme/shop#12", "git@github.com:acme/shop.git", home + ".git#release/2", home + "/", home + "#install",
		home + "?tab=readme-ov-file", home + "/tree/release/2", home + "/tree/release%2F2/src", home + "/blob/HEAD/go.mod#L1",
		home + "/raw/refs/heads/release/2/go.mod", home + "/archive/refs/heads/release/2.zip", home + "/commits", home + "/pulls",
		home + "/issues/12", home + "/releases",
	} {
		testkit.Equal(t, string(address), address.RequireDefaultBranch(shop, "release/2"), nil)
	}
	for address, want := range map[source.Address]string{
		home + "/tree/release": other, home + "/tree/release/20": other, home + "/blob/0a1b2c3/go.mod": other, home + "/commits/next": other,
		home + "/archive/refs/tags/v1.tar.gz": other, home + "?ref=next": other, home + ".git#next": other, "acme/shop#next": other,
		"acme/shop/tree/next": other, "github.com/acme/shop/tree/next": other, home + "/commit/0a1b2c3": "a commit",
		home + "/releases/tag/v1": "a tag", home + "/pull/12/files": "a pull request", home + "/compare/release/2...next": "a comparison",
	} {
		testkit.Contains(t, fmt.Sprint(address, ": ", address.RequireDefaultBranch(shop, "release/2")), "names "+want, "give acme/shop alone")
	}
}
