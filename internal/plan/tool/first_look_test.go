package tool

import (
	"testing"

	"github.com/groundplan/groundplan/internal/repo/search"
	"github.com/groundplan/groundplan/internal/repo/syntax"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func TestTheLikelyCodeIsTheBestThatFits(t *testing.T) {
	file := func(path string, lines ...[2]int) search.Ranked {
		ranked := search.Ranked{Path: path}
		for _, span := range lines {
			ranked.Symbols = append(ranked.Symbols, syntax.Symbol{StartLine: span[0], EndLine: span[1]})
		}
		return ranked
	}
	testkit.Equal(t, "short definitions", likelyCode([]search.Ranked{
		file("a_test.go", [2]int{1, 5}), file("a.go", [2]int{10, 20}, [2]int{1, 300}, [2]int{30, 35}),
		file("b.go", [2]int{1, 5}, [2]int{7, 9}), file("c.go", [2]int{1, 5}),
	}), []fileRead{{"a.go", 10, 20}, {"a.go", 30, 35}, {"b.go", 1, 5}})
	testkit.Equal(t, "after one that is too long", likelyCode([]search.Ranked{file("a.go", [2]int{1, 300}, [2]int{310, 315})}), nil)
}
