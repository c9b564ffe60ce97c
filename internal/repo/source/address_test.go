package source_test

import (
	"testing"

	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func TestTheRevisionOfAnAddress(t *testing.T) {
	const home = "https://github.com/acme/shop"
	for want, addresses := range map[source.Revision][]source.Address{
		{}: {
			"", "acme/shop", "acme/shop#12", "git@github.com:acme/shop.git", home + "/", home + "#install", home + "?tab=readme-ov-file",
			home + "/commits", home + "/pulls", home + "/issues/12", home + "/releases",
		},
		{RefAndPath: "release/2"}: {
			home + ".git#release/2", home + "/tree/release/2", home + "/tree/release%2F2/", home + "/archive/refs/heads/release/2.zip",
			home + "?ref=release/2", "acme/shop#release/2", "github.com/acme/shop/commits/release/2", home + "/pull/new/release/2",
		},
		{RefAndPath: "next/go.mod"}:              {home + "/blob/next/go.mod#L1", home + "/raw/refs/heads/next/go.mod"},
		{Pull: 12}:                               {home + "/pull/12", home + "/pull/12/files#diff-1"},
		{Other: "a commit"}:                      {home + "/commit/0a1b2c3"},
		{Other: "a tag"}:                         {home + "/releases/tag/v1", home + "/archive/refs/tags/v1.tar.gz"},
		{Other: "a comparison of two revisions"}: {home + "/compare/release/2...next"},
	} {
		for _, address := range addresses {
			testkit.Equal(t, string(address), address.Revision(), want)
		}
	}
}

func TestWhichBranchesLast(t *testing.T) {
	for _, name := range []string{"develop", "release/2.1", "release-1.30", "stable/5.2.x", "3.12", "v2", "1.x", "7-0-stable", "branch-3.5"} {
		testkit.Equal(t, name, source.BaseRef{Branch: name}.IsLasting(), true)
	}
	for _, name := range []string{"", "feature/release", "released-notes", "123", "123-fees", "dev/ada/fees", "relax-limits"} {
		testkit.Equal(t, name, source.BaseRef{Branch: name}.IsLasting(), false)
	}
}
