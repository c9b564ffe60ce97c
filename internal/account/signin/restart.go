package signin

import (
	"errors"
	"net/url"
)

// StartAddress is where a browser begins to sign in, to end at returnTo.
func StartAddress(returnTo string) string {
	return StartPath + "?returnTo=" + url.QueryEscape(returnTo)
}

// brokenTrip is a failure after a trip's ticket was used up, so that the same address cannot work a second time.
type brokenTrip struct {
	error
	restart string
}

func (b brokenTrip) Unwrap() error { return b.error }

// broken adds the way to begin the ticket's trip again to an error, which may be nil. Connecting begins with a form, so that is
// the page which the person wanted. A host app offers its own way.
func (t Ticket) broken(err error) error {
	switch {
	case err == nil || t.ViaHost:
		return err
	case t.Account != nil:
		return brokenTrip{err, t.ReturnTo}
	}
	return brokenTrip{err, StartAddress(t.ReturnTo)}
}

// RestartOf returns the address at which a trip that failed begins again, or "" for any other error.
func RestartOf(err error) string {
	trip, _ := errors.AsType[brokenTrip](err)
	return trip.restart
}
