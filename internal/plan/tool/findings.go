package tool

import (
	"fmt"
	"strings"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/plan/overlap"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// What a save says of each of these is as much as one edit_plan can deal with.
const mistakesShown, overlapsShown, leftOutChars = 20, 5, 4000

func writeMistakes(text *strings.Builder, mistakes []citation.Diagnostic) {
	for _, d := range mistakes[:min(len(mistakes), mistakesShown)] {
		fmt.Fprintln(text, d.Sentence())
	}
	if len(mistakes) > mistakesShown {
		fmt.Fprintf(text, "[%d more mistakes are shown once these are settled.]\n", len(mistakes)-mistakesShown)
	}
}

// writeLeftOut gives the reason for the first file that each change breaks, and only the places of the others.
func writeLeftOut(text *strings.Builder, left citation.LeftOut) {
	if len(left.Omissions) == 0 && !left.OmissionsTruncated {
		return
	}
	start, explained := text.Len(), citation.Omission{}
	fmt.Fprint(text, citation.LeftOutHeading)
	for i, o := range left.Omissions {
		if text.Len()-start > leftOutChars {
			fmt.Fprintf(text, "\n[%d more are shown once these are settled.]", len(left.Omissions)-i)
			break
		}
		switch {
		case o.Certain && i > 0 && o.Symbol == explained.Symbol && o.PlanLine == explained.PlanLine && o.Symbol != "":
			fmt.Fprintf(text, " Also %s.", citation.Code(o.Target().String()))
		case o.Certain:
			explained = o
			fmt.Fprintf(text, "\nBreaks: %s", o.Sentence())
		default:
			fmt.Fprintf(text, "\nPerhaps: %s", o.Sentence())
		}
	}
	text.WriteByte('\n')
	if left.OmissionsTruncated {
		fmt.Fprintln(text, citation.MayBeMore+" find_references lists them.")
	}
}

func writeOverlaps(text *strings.Builder, overlaps []overlap.Overlap) {
	for _, o := range overlaps[:min(len(overlaps), overlapsShown)] {
		fmt.Fprintf(text, "It overlaps with the open plan %s, %q. %s\n", o.PlanID, source.Printable(o.Name, 80), o.Reason)
	}
	if len(overlaps) > overlapsShown {
		fmt.Fprintf(text, "[And with %d more.]\n", len(overlaps)-overlapsShown)
	}
}
