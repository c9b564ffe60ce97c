package remote_test

import (
	"testing"

	"github.com/groundplan/groundplan/internal/testing/pgtest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func TestMain(m *testing.M) {
	testkit.SeedProperties()
	pgtest.Main(m)
}
