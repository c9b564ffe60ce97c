// Command survey measures the checker on real plans, and fails if it has got worse than its thresholds. It reads local clones, and
// uses no network.
package main

import (
	"context"
	"os"
	"os/signal"

	"github.com/alecthomas/kong"

	"github.com/groundplan/groundplan/internal/testing/survey"
)

const description = `Checks each listed plan against the commit before the one that added it, and plants errors in it.

The exit status is 1 if a threshold is missed. An alarm that has no label counts as false.`

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	var options survey.Options
	parsed := kong.Parse(&options, kong.Name("survey"), kong.Description(description))
	parsed.FatalIfErrorf(survey.Run(ctx, options, os.Stdout))
}
