//go:build unix

package symbol

import (
	"os"
	"os/signal"
	"syscall"

	"github.com/groundplan/groundplan/internal/base/task"
)

const workerNice = 5

// confine bounds a worker's memory, and has it exit when the time that allowSeconds gave is spent.
func confine() error {
	_ = syscall.Setpriority(syscall.PRIO_PROCESS, 0, workerNice) // the server's own work comes first
	_ = syscall.Setrlimit(syscall.RLIMIT_CORE, &syscall.Rlimit{})
	spent := make(chan os.Signal, 1)
	signal.Notify(spent, syscall.SIGXCPU)
	task.Start(func() error { <-spent; syscall.Exit(exitTimedOut); return nil })
	return lower(syscall.RLIMIT_DATA, workerMemory)
}

// allowSeconds has the kernel signal the process once it has used that much more processor time.
func allowSeconds(seconds int) error {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		return err
	}
	return lower(syscall.RLIMIT_CPU, uint64((usage.Utime.Nano()+usage.Stime.Nano())/1e9)+1+uint64(seconds))
}

// lower sets a soft limit, within the hard one.
func lower(resource int, value uint64) error {
	var limits syscall.Rlimit
	if err := syscall.Getrlimit(resource, &limits); err != nil {
		return err
	}
	limits.Cur = min(value, limits.Max)
	return syscall.Setrlimit(resource, &limits)
}
