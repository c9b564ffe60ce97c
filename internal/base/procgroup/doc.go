// Package procgroup starts and ends a child process as a group, in the way that each system has for it.
package procgroup
