package webhook

import (
	"net/http"
	"time"

	"github.com/groundplan/groundplan/internal/base/retryafter"
)

const (
	// longestHold lets every attempt at a delivery be made within DeliveriesKept.
	longestHold = 12 * time.Hour
	// overloadHold is for a receiver that is overloaded, and does not say for how long.
	overloadHold = 5 * time.Second
)

// Hold is what a receiver asks of all that is sent to it, and not only of the delivery that it answered.
type Hold struct {
	ForGood bool
	Wait    time.Duration
}

// holdAskedBy reads an answer as Standard Webhooks says to.
func holdAskedBy(status int, answer http.Header) Hold {
	wait := retryafter.Wait(answer, time.Now(), longestHold)
	switch {
	case status/100 == 2:
		return Hold{}
	case status == http.StatusGone:
		return Hold{ForGood: true}
	case wait == 0 && (status == http.StatusTooManyRequests || status == http.StatusBadGateway || status == http.StatusGatewayTimeout):
		return Hold{Wait: overloadHold}
	}
	return Hold{Wait: wait}
}
