package symbol

import (
	"sync/atomic"
	"syscall"
	"time"

	"github.com/groundplan/groundplan/internal/base/task"
)

// allowedTime is the processor time, in nanoseconds, at which the worker exits. It is 0 until the first file.
var allowedTime atomic.Int64

// confine has a worker exit when the time that allowSeconds gave is spent. Windows sends no signal for that, so it looks each second.
func confine() error {
	task.Start(func() error {
		for range time.Tick(time.Second) {
			used, err := processorTime()
			if allowed := time.Duration(allowedTime.Load()); err == nil && allowed > 0 && used > allowed {
				syscall.Exit(exitTimedOut)
			}
		}
		return nil
	})
	return nil
}

// allowSeconds lets the process use that much more processor time.
func allowSeconds(seconds int) error {
	used, err := processorTime()
	allowedTime.Store(int64(used + time.Duration(seconds)*time.Second))
	return err
}

func processorTime() (time.Duration, error) {
	process, err := syscall.GetCurrentProcess()
	if err != nil {
		return 0, err
	}
	var created, exited, kernel, user syscall.Filetime
	err = syscall.GetProcessTimes(process, &created, &exited, &kernel, &user)
	return lengthOf(kernel) + lengthOf(user), err
}

// lengthOf reads a Filetime that counts ticks of 100 ns, and is no date.
func lengthOf(ticks syscall.Filetime) time.Duration {
	return (time.Duration(ticks.HighDateTime)<<32 | time.Duration(ticks.LowDateTime)) * 100
}
