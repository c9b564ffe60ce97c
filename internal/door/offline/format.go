package offline

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/groundplan/groundplan/internal/base/inert"
	"github.com/groundplan/groundplan/internal/check/change"
	"github.com/groundplan/groundplan/internal/check/citation"
)

// Format is a way to print results.
type Format string

// The formats.
const (
	Text   Format = "text"   // as a compiler does
	JSON   Format = "json"   // every citation, right or wrong
	GitHub Format = "github" // as annotations of GitHub Actions
	SARIF  Format = "sarif"  // for code scanning
	// Markdown is only for a verdict.
	Markdown Format = "markdown"
)

// changesNamed is how many changes of a kind the text form names. JSON has them all.
const changesNamed = 20

// Print writes results in the format.
func (f Format) Print(to io.Writer, results []Result) error {
	if f == JSON {
		return PrintJSON(to, struct {
			Files []Result `json:"files"`
		}{append([]Result{}, results...)})
	}
	if f == SARIF && len(results) > 0 {
		return PrintJSON(to, sarifOf(results))
	}
	if len(results) == 0 { // "0 errors" would mislead
		return nil
	}
	var text strings.Builder
	for _, result := range results {
		for _, e := range result.Explanations {
			text.WriteString(inert.Line(placeOf(result.File, e.Line)+": explain: "+e.String()) + "\n")
		}
		for _, d := range result.Diagnostics {
			if f == GitHub {
				text.WriteString(annotation(d, cmp.Or(result.inRepository, result.File)) + "\n")
			} else {
				text.WriteString(compilerLine(d, result.File) + "\n")
			}
		}
		for _, line := range change.Summary(result.Changes, changesNamed, citation.Code) {
			if f == Text {
				text.WriteString(inert.Line(placeOf(result.File, 0)+": "+line) + "\n")
			}
		}
	}
	_, err := fmt.Fprintln(to, text.String()+Summary(results))
	return err
}

// PrintJSON writes a value for people and programs to read, and so that it holds no workflow command.
func PrintJSON(to io.Writer, value any) error {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	_, err := to.Write(inert.JSON(encoded.Bytes()))
	return err
}

func placeOf(file string, line int) string {
	if file == StandardInput {
		file = "<stdin>"
	}
	if line > 0 {
		return fmt.Sprintf("%s:%d", file, line)
	}
	return file
}

func compilerLine(d citation.Diagnostic, file string) string {
	return inert.Line(fmt.Sprintf("%s: %s: %s [%s]", placeOf(file, d.Line), d.Severity, d.Message, d.Rule))
}

// These escape as the Actions toolkit does.
var (
	annotationMessage  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	annotationProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// workflowCommand is the one way in which a command is printed. place is escaped already.
func workflowCommand(name, place, title, message string) string {
	return "::" + inert.Line(fmt.Sprintf("%s %stitle=%s::%s", name, place, annotationProperty.Replace(title), annotationMessage.Replace(message)))
}

func annotation(d citation.Diagnostic, file string) string {
	place := ""
	if file != StandardInput {
		place = fmt.Sprintf("file=%s,line=%d,", annotationProperty.Replace(file), max(d.Line, 1))
	}
	return workflowCommand(commandOf(d.Severity), place, d.Rule, d.Message)
}

func commandOf(severity citation.Severity) string {
	if severity == citation.Note {
		return "notice"
	}
	return string(severity)
}
