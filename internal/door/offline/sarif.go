package offline

import (
	"cmp"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/rule"
)

// These are the parts of SARIF 2.1.0 that GitHub's code scanning requires.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver struct {
				Name  string      `json:"name"`
				Rules []sarifRule `json:"rules"`
			} `json:"driver"`
		} `json:"tool"`
		Results []sarifResult `json:"results"`
	}
	sarifRule struct {
		ID       string    `json:"id"`
		Short    sarifText `json:"shortDescription"`
		Full     sarifText `json:"fullDescription"`
		Help     sarifText `json:"help"`
		Defaults struct {
			Level citation.Severity `json:"level"`
		} `json:"defaultConfiguration"`
	}
	sarifResult struct {
		RuleID    string            `json:"ruleId"`
		Level     citation.Severity `json:"level"`
		Message   sarifText         `json:"message"`
		Locations [1]struct {
			Physical struct {
				Artifact struct {
					URI string `json:"uri"`
				} `json:"artifactLocation"`
				Region struct {
					StartLine int `json:"startLine"`
				} `json:"region"`
			} `json:"physicalLocation"`
		} `json:"locations"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
)

// noLinks keeps the plan's text from reading as a link, which SARIF writes as Markdown does.
var noLinks = strings.NewReplacer("](", `\](`)

func sarifOf(results []Result) sarifLog {
	run := sarifRun{Results: []sarifResult{}}
	run.Tool.Driver.Name = "Groundplan"
	for _, r := range rule.All() {
		described := sarifRule{ID: r.ID, Short: sarifText{r.Summary()}, Full: sarifText{r.Doc}, Help: sarifText{r.Doc}}
		described.Defaults.Level = r.Severity
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, described)
	}
	for _, result := range results {
		address := url.URL{Path: filepath.ToSlash(cmp.Or(result.inRepository, result.File))}
		if filepath.IsAbs(address.Path) {
			address.Scheme = "file"
		}
		for _, d := range result.Diagnostics {
			found := sarifResult{RuleID: d.Rule, Level: d.Severity, Message: sarifText{noLinks.Replace(d.Message)}}
			place := &found.Locations[0].Physical
			place.Artifact.URI, place.Region.StartLine = address.String(), max(d.Line, 1)
			run.Results = append(run.Results, found)
		}
	}
	return sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}}
}
