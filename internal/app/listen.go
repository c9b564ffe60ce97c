package app

import (
	"context"
	"fmt"
	"net"
)

// listen opens the address that a setting names.
func (a *App) listen(ctx context.Context, setting, address string) (net.Listener, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%w; set %s to another address", err, setting)
	}
	a.onClose(func() { _ = listener.Close() })
	return listener, nil
}

// LocalURL reaches this replica from its own machine.
func (a *App) LocalURL() string { return localURL(a.listener) }

// MetricsURL reaches this replica's metrics from its own machine. It is "" if they are off.
func (a *App) MetricsURL() string {
	if a.metricsListener == nil {
		return ""
	}
	return localURL(a.metricsListener) + "/metrics"
}

func localURL(listener net.Listener) string {
	address := *listener.Addr().(*net.TCPAddr) //nolint:forcetypeassert // it listens on TCP
	if address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1)
	}
	return "http://" + address.String()
}
