// Package agents tests Groundplan inside the real coding agents, each talking to a scripted model. The tests have the build tag "agents",
// and .ci/agents/run installs the programs and starts them.
package agents
