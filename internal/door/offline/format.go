package offline

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/groundplan/groundplan/internal/base/inert"
)

// Format is a way to print results.
type Format string

// The formats.
const (
	Text   Format = "text"   // as a compiler does
	JSON   Format = "json"   // every citation, right or wrong
	GitHub Format = "github" // as annotations of GitHub Actions
)

// Print writes results in the format.
func (f Format) Print(to io.Writer, results []Result) error {
	if f == JSON {
		return PrintJSON(to, struct {
			Files []Result `json:"files"`
		}{append([]Result{}, results...)})
	}
	if len(results) == 0 { // "0 errors" would mislead
		return nil
	}
	var text strings.Builder
	for _, result := range results {
		for _, d := range result.diagnostics() {
			if f == GitHub {
				text.WriteString(d.annotation(cmp.Or(result.inRepository, result.File)) + "\n")
			} else {
				text.WriteString(d.compilerLine(result.File) + "\n")
			}
		}
	}
	_, err := fmt.Fprintln(to, text.String()+summary(results))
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

func (d diagnostic) compilerLine(file string) string {
	if file == StandardInput {
		file = "<stdin>"
	}
	if d.line > 0 {
		file = fmt.Sprintf("%s:%d", file, d.line)
	}
	return inert.Line(fmt.Sprintf("%s: %s: %s [%s]", file, d.severity, d.message, d.kind))
}

// Remark is something to say of a change, perhaps at one of its files.
type Remark struct {
	IsError             bool
	Kind, Path, Message string
}

// Line is the remark in a format other than JSON.
func (r Remark) Line(format Format) string {
	level, place := "warning", ""
	if r.IsError {
		level = "error"
	}
	if format != GitHub {
		return inert.Line(fmt.Sprintf("%s: %s [%s]", level, r.Message, r.Kind))
	}
	if r.Path != "" {
		place = "file=" + annotationProperty.Replace(r.Path) + ","
	}
	return workflowCommand(level, place, r.Kind, r.Message)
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

func (d diagnostic) annotation(file string) string {
	command, place := string(d.severity), ""
	if d.severity == severityNote {
		command = "notice"
	}
	if file != StandardInput {
		place = fmt.Sprintf("file=%s,line=%d,", annotationProperty.Replace(file), max(d.line, 1))
	}
	return workflowCommand(command, place, d.kind, d.message)
}
