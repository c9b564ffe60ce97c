package inbox_test

import (
	"testing"

	"github.com/groundplan/groundplan/internal/testing/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }
