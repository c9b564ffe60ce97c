package api

import (
	"bufio"
	"cmp"
	"encoding/json"
	"iter"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/groundplan/groundplan/api"
	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/plan"
	"github.com/groundplan/groundplan/internal/plan/export"
	"github.com/groundplan/groundplan/internal/plan/inbox"
	"github.com/groundplan/groundplan/internal/plan/review"
	"github.com/groundplan/groundplan/internal/plan/turn"
)

// ExportMe streams an api.Export, so that its size does not matter. If it fails midway the connection
// is broken off, so a part cannot pass for the whole.
func (s *server) ExportMe(c echo.Context) error {
	exported, err := s.Exports.Open(ctx(c), callerOf(c))
	if err != nil {
		return err
	}
	c.Response().Header().Set(echo.HeaderContentType, echo.MIMEApplicationJSON)
	c.Response().Header().Set(echo.HeaderContentDisposition, `attachment; filename="groundplan-export.json"`)
	out := &jsonStream{Writer: bufio.NewWriter(c.Response()), control: http.NewResponseController(c.Response().Writer)}
	s.writeExport(out, exported)
	switch {
	case out.err == nil:
		return out.Flush()
	case !c.Response().Committed:
		return out.err
	}
	s.Log.ErrorContext(ctx(c), "export broken off", "error", out.err)
	panic(http.ErrAbortHandler)
}

func (s *server) writeExport(out *jsonStream, exported export.Export) {
	writeValue(out, `{"account":`, toAccount(exported.Account))
	writeValue(out, `,"identity":`, api.Identity(exported.Identity))
	writeValue(out, `,"connection":`, toConnection(exported.Connection))
	writeValue(out, `,"keys":`, mapSlice(exported.Keys, toKey))
	writeValue(out, `,"sessions":`, mapSlice(exported.Sessions, func(session account.Session) api.Session { return api.Session(session) }))
	writeValue(out, `,"grants":`, mapSlice(exported.Grants, toGrant))
	writeValue(out, `,"usage":`, s.toUsage(exported.Usage))
	writeValue(out, `,"webhooks":`, mapSlice(exported.Webhooks, toWebhook))
	writeArray(out, `,"plans":`, exported.Plans, func(p export.Plan) {
		writeValue(out, `{"plan":`, toSummary(p.Summary))
		writeArray(out, `,"revisions":`, p.Revisions, func(r plan.Revision) { writeValue(out, "", toRevision(r)) })
		writeValue(out, `,"served":`, toServed(p.Served))
		writeArray(out, `,"reads":`, p.Reads, func(r plan.Read) { writeValue(out, "", toRead(r)) })
		writeArray(out, `,"turns":`, p.Turns, func(t turn.Turn) { writeValue(out, "", toTurn(t)) })
		writeValue(out, `,"steps":`, mapSlice(p.Steps, toStep))
		writeValue(out, `,"sharing":`, toSharing(p.Shares))
		writeArray(out, `,"threads":`, p.Threads, func(t review.Thread) { writeValue(out, "", toThread(t)) })
		writeArray(out, `,"reviews":`, p.Reviews, func(r review.Review) { writeValue(out, "", toReview(r)) })
		out.raw("}")
	})
	writeArray(out, `,"contributions":`, exported.Contributions, func(c review.Contribution) { writeValue(out, "", toContribution(c)) })
	writeArray(out, `,"notifications":`, exported.Notifications, func(n inbox.Notification) { writeValue(out, "", toNotification(n)) })
	out.raw("}\n")
}

// jsonStream writes JSON piece by piece, and nothing after its first error.
type jsonStream struct {
	*bufio.Writer
	control *http.ResponseController
	err     error
}

func (out *jsonStream) raw(text string) {
	if out.err == nil {
		_ = out.control.SetWriteDeadline(time.Now().Add(time.Minute))
		_, out.err = out.WriteString(text)
	}
}

func writeValue[Value any](out *jsonStream, prefix string, value Value) {
	encoded, err := json.Marshal(value)
	out.err = cmp.Or(out.err, err)
	out.raw(prefix + string(encoded))
}

func writeArray[Item any](out *jsonStream, prefix string, items iter.Seq2[Item, error], write func(Item)) {
	out.raw(prefix + "[")
	separator := ""
	for item, err := range items {
		out.err = cmp.Or(out.err, err)
		if out.err != nil {
			return
		}
		out.raw(separator)
		write(item)
		separator = ","
	}
	out.raw("]")
}
